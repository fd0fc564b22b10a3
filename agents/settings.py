"""A learner's settings are one class. Sliders, `--set`, YAML and the docs all come from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from game.base import Game
from game.documents import key_name
from game.errors import QscopeError, quoted, unknown

# The kinds of game to which a setting can be limited
BOARDS = "two-player board games"
SCORED = "games won by a margin"
REPEATED = "rps"
CELLS = "games whose moves are the cells of the board"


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
) -> Any:
    """Declare a setting that may take any value in `span`.

    `slider` narrows what the window offers, and `log` spaces it by ratios. A setting that is not
    `live` shapes the learner, so it holds for a whole run. `only` limits it to a kind of game.
    """
    low, high = slider or span
    extra: dict[str, Any] = {"low": low, "high": high, "log": log, "live": live, "only": only}
    bounds: dict[str, Any] = {} if isinstance(default, bool) else {"ge": span[0], "le": span[1]}
    return Field(default, title=label, description=meaning, json_schema_extra=extra, **bounds)


@dataclass(frozen=True)
class Knob:
    """One setting as the window needs it, which cannot import a learner to ask."""

    name: str
    label: str
    meaning: str
    kind: type
    low: float
    high: float
    log: bool
    live: bool
    only: str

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

    gamma: float = setting(1.0, "Discount γ", "How much a reward one move later is worth.")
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
    memory: int = setting(
        1,
        "Throws remembered",
        "How many past throws make the state.",
        (0, 4),
        live=False,
        only=REPEATED,
    )

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Self:
        """Settings from names and values as users type them. Raises QscopeError for a bad one."""
        values = {key_name(name): value for name, value in given.items()}
        for name, value in values.items():
            if name not in cls.model_fields:
                raise unknown("setting", name, cls.model_fields)
            if isinstance(value, bool) and cls.model_fields[name].annotation is not bool:
                raise cls._refusal(name, value)
        try:
            return cls(**{name: cls._number(name, value) for name, value in values.items()})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise cls._refusal(name, values[name]) from None

    @classmethod
    def _number(cls, name: str, value: Any) -> Any:
        """Text such as `1e6` is a fine whole number, though pydantic reads it only as a float."""
        if not isinstance(value, str):
            return value
        try:
            return float(value)
        except ValueError:
            return value.strip()

    @classmethod
    def allowed(cls, name: str) -> str:
        field = cls.model_fields[name]
        if field.annotation is bool:
            return "true or false"
        low, high = field.metadata[0].ge, field.metadata[1].le
        if field.annotation is int:
            return f"a whole number from {low:,.0f} to {high:,.0f}"
        return f"a number from {low:g} to {high:g}"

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
        first = {"epsilon": 0, "entropy": 0, "alpha": 1, "gamma": 2, "lam": 3}
        return sorted(knobs, key=lambda knob: (not knob.live, first.get(knob.name, 9)))


class EpsilonSettings(Settings):
    epsilon: float = setting(0.1, "Exploration ε", "The chance of playing a move at random.")
    explore_steps: int = setting(
        0,
        "Moves for ε to settle",
        "ε starts at 1 and falls to its set value over this many moves.",
        (0, 10**12),
        slider=(0, 10**8),
        log=True,
    )
