"""Lesson files: a few sentences, and the experiments whose figures go with them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from agents.registry import learner_name, runs_code
from agents.textbook import PROBLEMS
from game.base import SWITCHES, Game
from game.documents import (
    SHIPPED,
    LineError,
    blaming,
    check_keys,
    check_version,
    document,
    entries,
    items,
    key_name,
    line_of,
    read_limited,
    text_of,
)
from game.errors import QscopeError, clean, explained, quoted, unknown, whole_number
from game.registry import make_game
from qscope.formats.files import home

VERSION = 1
SUFFIX = ".yaml"
MOST_BYTES = 64 * 1024
MOST_FIGURES, MOST_RUNS, MOST_VARIED, MOST_SEEDS, MOST_POINTS = 12, 8, 30, 1000, 500
MOST_BUDGET = 10**9
MOST_READINGS = 2 * 10**6  # of one figure: runs × varied values × seeds × points

LESSON_KEYS = ("version", "title", "text", "try", "settings", "columns", "figures")
FIGURE_KEYS = (
    "title",
    "note",
    "show",
    "game",
    "steps",
    "episodes",
    "seeds",
    "points",
    "settings",
    "vary",
    "range",
    "log",
    "runs",
)

Values = Mapping[str, str]


@dataclass(frozen=True)
class RunPlan:
    line: int
    label: str
    learner: str  # or, with no game, a textbook problem
    game: Game | None
    settings: Values
    opponent: str | None = None
    until: int | None = None  # the move from which it plays itself instead
    dashed: bool = False


@dataclass(frozen=True)
class FigurePlan:
    line: int
    title: str
    note: str
    show: str
    runs: Sequence[RunPlan]
    budget: int
    by_episodes: bool
    seeds: int
    points: int | None
    settings: Values
    vary: tuple[str, Sequence[float]] | None
    span: tuple[float, float] | None
    log: str  # the axes that go by ratios: "", "x", "y" or "xy"


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    text: str
    tries: Sequence[str]
    settings: Values  # each is a control in the window
    settings_line: int
    columns: int
    figures: Sequence[FigurePlan]

    @property
    def name(self) -> str:
        return lesson_name(self.path)


def _words(node: yaml.Node | None) -> str:
    return "" if node is None else " ".join(text_of(node).split())


def _need(found: Mapping[str, yaml.Node], name: str, line: int) -> yaml.Node:
    if name not in found:
        raise LineError(line, f"'{name}' is missing.")
    return found[name]


def _count(found: Mapping[str, yaml.Node], name: str, low: int, high: int) -> int | None:
    if name not in found:
        return None
    with blaming(found[name]):
        number = _number(found[name])
        return whole_number(name, int(number) if number % 1 == 0 else number, low, high)


def _number(node: yaml.Node) -> float:
    try:
        if math.isfinite(number := float(text_of(node).replace("−", "-"))):
            return number
    except ValueError:
        pass
    raise LineError(line_of(node), f"this must be a number, not {quoted(text_of(node))}.")


def _some(node: yaml.Node, what: str, most: int) -> list[yaml.Node]:
    if not 1 <= len(found := items(node)) <= most:
        raise LineError(line_of(node), f"give from 1 to {most} {what}, not {len(found)}.")
    return found


def _settings(node: yaml.Node | None) -> Values:
    return {name: text_of(value) for name, value in ({} if node is None else entries(node)).items()}


def _beside(name: str, folder: Path) -> str:
    """A file that a lesson names lies beside it."""
    return str(folder / name) if Path(name).suffix else name


def _game(node: yaml.Node, folder: Path) -> Game:
    family, colon, detail = _words(node).partition(":")
    with blaming(node):
        return make_game(
            family
            + colon
            + (_beside(detail.strip(), folder) if clean(family) == "grid" else detail)
        )


def _read_run(node: yaml.Node, game: Game | None, folder: Path) -> RunPlan:
    found, line = entries(node), line_of(node)
    game = _game(found.pop("game"), folder) if "game" in found else game
    with blaming(node):
        if "problem" in found:
            learner, game = clean(_words(found.pop("problem"))), None
            if learner not in PROBLEMS:
                raise unknown("problem", learner, PROBLEMS)
        elif game is None or "learner" not in found:
            raise QscopeError("a run needs a learner, and a game of its own or of its figure.")
        else:
            learner = learner_name(_words(found.pop("learner")), game)
        dashed = SWITCHES.get(clean(_words(found.pop("dashed", None)) or "no"))
        if dashed is None:
            raise QscopeError("dashed must be true or false.")
    label = _words(found.pop("label", None)) or learner
    opponent = (
        _beside(_words(found.pop("opponent")), folder) if game and "opponent" in found else None
    )
    if opponent and runs_code(opponent):
        raise LineError(line, f"a lesson may not run code, as {quoted(opponent)} would.")
    until = _count(found, "until", 1, MOST_BUDGET) if opponent else None
    settings = {
        name: text_of(value) for name, value in found.items() if name != "until" or not until
    }
    return RunPlan(line, label, learner, game, settings, opponent, until, dashed == "1")


def _read_figure(node: yaml.Node, folder: Path) -> FigurePlan:
    found, line = entries(node), line_of(node)
    check_keys(found, "figure entry", FIGURE_KEYS)
    game = _game(found["game"], folder) if "game" in found else None
    runs = [
        _read_run(run, game, folder) for run in _some(_need(found, "runs", line), "runs", MOST_RUNS)
    ]
    steps, episodes = (_count(found, name, 1, MOST_BUDGET) for name in ("steps", "episodes"))
    if (steps is None) == (episodes is None):
        raise LineError(line, "give a figure either steps or episodes.")
    vary = span = None
    if "vary" in found:
        if len(varied := entries(found["vary"])) != 1:
            raise LineError(line_of(found["vary"]), "vary one setting, as {alpha: [0.1, 0.2]}.")
        ((name, values),) = varied.items()
        vary = name, sorted(map(_number, _some(values, "values", MOST_VARIED)))
    if "range" in found:
        ends = [_number(end) for end in items(found["range"])]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise LineError(line_of(found["range"]), "write the range as [lowest, highest].")
        span = ends[0], ends[1]
    log = clean(_words(found.get("log")))
    if log not in ("", "x", "y", "xy") or ("y" in log and span and span[0] <= 0):
        raise LineError(line_of(found["log"]), "log must be x, y or xy, on a range above 0.")
    seeds, points = (
        _count(found, "seeds", 1, MOST_SEEDS) or 20,
        _count(found, "points", 1, MOST_POINTS),
    )
    if len(runs) * len(vary[1] if vary else "1") * seeds * (points or 50) > MOST_READINGS:
        raise LineError(line, f"runs × values × seeds × points is above {MOST_READINGS:,}.")
    return FigurePlan(
        line=line,
        title=_words(found.get("title")),
        note=_words(found.get("note")),
        show=key_name(_words(_need(found, "show", line))),
        runs=runs,
        budget=steps or episodes or 0,
        by_episodes=steps is None,
        seeds=seeds,
        points=points,
        settings=_settings(found.get("settings")),
        vary=vary,
        span=span,
        log=log,
    )


def read_lesson(path: Path) -> Lesson:
    """Raises QscopeError, naming the line. Settings are checked later, by their learners."""
    with document(read_limited(path, MOST_BYTES), path) as found:
        check_version(found.get("version"), VERSION)
        check_keys(found, "lesson entry", LESSON_KEYS)
        figures = _some(_need(found, "figures", 1), "figures", MOST_FIGURES)
        return Lesson(
            path=path,
            title=_words(found.get("title")) or path.stem,
            text=text_of(found["text"]).strip() if "text" in found else "",
            tries=[
                _words(item)
                for item in (_some(found["try"], "things", 20) if "try" in found else ())
            ],
            settings=_settings(found.get("settings")),
            settings_line=line_of(found["settings"]) if "settings" in found else 1,
            columns=_count(found, "columns", 1, 4) or min(2, -(-len(figures) // 2)),
            figures=[_read_figure(figure, path.parent) for figure in figures],
        )


def lesson_name(path: Path) -> str:
    """A number in front only orders the list."""
    number, dash, rest = path.stem.partition("-")
    return rest if number.isdecimal() and dash and rest else path.stem


def lessons_folder() -> Path:
    return home() / "lessons"


def lesson_paths() -> list[Path]:
    """The shipped lessons, then the user's own."""
    with explained("read", lessons_folder()):
        folders = SHIPPED / "configs" / "lessons", lessons_folder()
        return [path for folder in folders for path in sorted(folder.glob(f"*{SUFFIX}"))]


def find_lesson(name: str) -> Path:
    """By path, by name, or by its number in the list."""
    path, known = Path(name.strip()).expanduser(), lesson_paths()
    if path.suffix or len(path.parts) > 1:
        return path
    for number, path in reversed(list(enumerate(known, 1))):
        if clean(name) in (str(number), clean(path.stem), clean(lesson_name(path))):
            return path
    raise unknown("lesson", name, map(lesson_name, known))
