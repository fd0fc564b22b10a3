"""A learner's settings are one class. Sliders, `--set`, YAML and the docs all come from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from game.base import Game
from game.documents import key_name
from game.errors import QscopeError, clean, quoted, unknown

# The kinds of game to which a setting can be limited
BOARDS = "two-player board games"
SCORED = "games won by a margin"
REPEATED = "rps"
CELLS = "games whose moves are the cells of the board"

LEARNED = "learned"  # the `policy` of a learner that is not predicting


def setting(
    default: float,
    label: str,
    meaning: str,
    span: tuple[float, float] = (0, 1),
    *,
    slider: tuple[float, float] | None = None,
    log: bool = False,
    live: bool = True,
    only: str = "",
    when: tuple[str, str] | None = None,
) -> Any:
    """Declare a setting that may take any value in `span`.

    `slider` narrows what the window offers, and `log` spaces it by ratios. A setting that is not
    `live` shapes the learner, so it holds for a whole run. `only` limits it to a kind of game, and
    `when` to one value of another setting.
    """
    low, high = slider or span
    extra: dict[str, Any] = {"low": low, "high": high, "log": log, "live": live, "only": only}
    extra["when"] = when
    bounds: dict[str, Any] = {} if isinstance(default, bool) else {"ge": span[0], "le": span[1]}
    return Field(default, title=label, description=meaning, json_schema_extra=extra, **bounds)


def choice(
    default: str,
    label: str,
    meaning: str,
    options: tuple[str, ...] = (),
    *,
    live: bool = True,
    when: tuple[str, str] | None = None,
) -> Any:
    """Declare a setting that is one of `options` or, with none, the name of an agent."""
    extra: dict[str, Any] = {"options": options, "live": live, "when": when}
    return Field(default, title=label, description=meaning, json_schema_extra=extra, min_length=1)


def discount_setting(default: float) -> Any:
    return setting(default, "Discount γ", "How much a reward one move later is worth.")


def decay_setting() -> Any:
    return setting(
        0,
        "Moves for α to halve",
        "After n moves the step size is α / (1 + n / this). 0 keeps it constant.",
        (0, 10**12),
        slider=(0, 10**8),
        log=True,
    )


def return_setting(default: float, when: tuple[str, str] | None = None) -> Any:
    meaning = "0 looks one move ahead; nearer 1, targets lean on what really followed."
    return setting(default, "Return λ", meaning, when=when)


def memory_setting() -> Any:
    meaning = "How many past throws make the state."
    return setting(1, "Throws remembered", meaning, (0, 4), live=False, only=REPEATED)


def opening_setting() -> Any:
    return setting(
        0,
        "Random opening moves",
        "Half of the games start with up to this many random moves, for variety.",
        (0, 1000),
        slider=(0, 40),
        only=BOARDS,
    )


@dataclass(frozen=True)
class Knob:
    """One setting as the window needs it, which cannot import a learner to ask."""

    name: str
    label: str
    meaning: str
    kind: type
    live: bool
    when: tuple[str, str] | None
    low: float = 0
    high: float = 1
    log: bool = False
    only: str = ""
    options: tuple[str, ...] = ()

    def matters_with(self, settings: Mapping[str, object]) -> bool:
        return self.when is None or settings.get(self.when[0], self.when[1]) == self.when[1]

    def matters_in(self, game: Game) -> bool:
        return {
            "": True,
            BOARDS: not (game.simultaneous or game.solo),
            SCORED: game.keeps_score,
            REPEATED: game.simultaneous,
            CELLS: game.moves_are_cells,
        }[self.only]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Self:
        """Settings from names and values as users type them. Raises QscopeError for a bad one."""
        values = {key_name(name): value for name, value in given.items()}
        for name, value in values.items():
            if name not in cls.model_fields:
                raise unknown("setting", name, cls.model_fields)
            if isinstance(value, bool) and cls.model_fields[name].annotation is not bool:
                raise cls._refusal(name, value)
            options = cls._options(name)
            if options and clean(str(value)) not in options:
                raise cls._refusal(name, value)
        try:
            return cls(**{name: cls._number(name, value) for name, value in values.items()})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise cls._refusal(name, values[name]) from None

    @classmethod
    def _number(cls, name: str, value: Any) -> Any:
        """Text such as `1e6` is a fine whole number, though pydantic reads it only as a float."""
        if cls.model_fields[name].annotation is str:
            text = str(value).strip()
            return clean(text) if clean(text) in (*cls._options(name), LEARNED) else text
        if not isinstance(value, str):
            return value
        try:
            return float(value)
        except ValueError:
            return value.strip()

    @classmethod
    def _options(cls, name: str) -> tuple[str, ...]:
        extra: Any = cls.model_fields[name].json_schema_extra
        return tuple(extra.get("options", ()))

    @classmethod
    def allowed(cls, name: str) -> str:
        field = cls.model_fields[name]
        if field.annotation is bool:
            return "true or false"
        if field.annotation is str:
            return " or ".join(cls._options(name) or (LEARNED, "an agent"))
        low, high = field.metadata[0].ge, field.metadata[1].le
        if field.annotation is int:
            return f"a whole number from {low:,.0f} to {high:,.0f}"
        return f"a number from {low:,.12g} to {high:,.12g}"

    @classmethod
    def _refusal(cls, name: str, value: object) -> QscopeError:
        return QscopeError(f"The setting {name} must be {cls.allowed(name)}, not {quoted(value)}.")

    def changed(self, changes: Mapping[str, object]) -> Self:
        return self.read({**self.model_dump(), **changes})

    @classmethod
    def knobs(cls, game: Game | None = None) -> list[Knob]:
        """The settings that matter in `game`, or all of them, the most used first."""
        knobs = []
        for name, field in cls.model_fields.items():
            extra: Any = field.json_schema_extra
            kind: Any = field.annotation
            knob = Knob(name, str(field.title), str(field.description), kind, **extra)
            if game is None or knob.matters_in(game):
                knobs.append(knob)
        first = {"epsilon": 0, "entropy": 0, "alpha": 1, "gamma": 2, "lam": 3, "n": 3, "policy": 3}
        first |= {
            "decay_steps": 4,
            "weighting": 4,
            "target": 4,
            "temperature": 5,
            "bonus": 5,
            "start_value": 5,
        }
        return sorted(knobs, key=lambda knob: (not knob.live, first.get(knob.name, 9)))


class DiscountSettings(Settings):
    gamma: float = discount_setting(1.0)


class PracticeSettings(DiscountSettings):
    """Of every learner that plays games."""

    margin: float = setting(
        0.0,
        "Reward for the margin",
        "The share of the final reward that comes from the size of the win, not the win itself.",
        only=SCORED,
    )
    games: int = setting(
        256,
        "Games at once",
        "Games played side by side. A table that takes turns with itself needs only one.",
        (1, 8192),
        log=True,
        live=False,
    )
    memory: int = memory_setting()


CONTROL = ("policy", LEARNED)


class ExplorationSettings(PracticeSettings):
    """Ways to explore, which combine. For one of the others alone, set ε to 0."""

    epsilon: float = setting(
        0.1, "Exploration ε", "The chance of playing a move at random.", when=CONTROL
    )
    explore_steps: int = setting(
        0,
        "Moves for ε to settle",
        "ε starts at 1 and falls to its set value over this many moves.",
        (0, 10**12),
        slider=(0, 10**8),
        log=True,
        when=CONTROL,
    )
    temperature: float = setting(
        0.0,
        "Boltzmann temperature",
        "Above 0, moves are drawn in proportion to exp(Q / this). For this alone, set ε to 0.",
        (0, 10**6),
        slider=(0, 2),
        when=CONTROL,
    )
    bonus: float = setting(
        0.0,
        "Count bonus",
        "When choosing, a move tried n times counts as Q + this / √(1 + n).",
        (0, 10**6),
        slider=(0, 5),
        when=CONTROL,
    )


class OptimismSettings(ExplorationSettings):
    start_value: float = setting(
        0.0,
        "Start value",
        "Every value before it is learned. Set it above any real return, and optimism tries "
        "every move.",
        (-(10**6), 10**6),
        slider=(-2, 2),
        live=False,
    )
