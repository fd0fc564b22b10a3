"""The commands that open the window, or else export what it would show."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from agents.registry import is_learner, learner_name
from game.base import Game
from game.errors import QscopeError
from game.registry import make_game
from qscope.cli.common import GameName, LearnerName, Overwrite, progress, read_assignments
from qscope.formats.files import check_writable
from qscope.formats.lesson_file import find_lesson, lesson_paths, read_lesson
from qscope.formats.records import checked, open_shelf, take
from qscope.lab import library
from qscope.lab.lessons.experiment import run_lesson
from qscope.lab.reviewing import Place


def _open_window(start: Callable[[Any], None] = lambda window: None) -> None:
    from qscope.ui.window import run

    run(start)


def _seat(name: str, game: Game) -> str:
    """An agent for the window, where a learner's name means one that learns on the spot."""
    if is_learner(name):
        return learner_name(name, game, typed=True)
    library.check_agent(name, game)
    return name.strip()


def window(context: typer.Context) -> None:
    """Watch agents learn board games, then play them. With no command, opens the window."""
    if context.invoked_subcommand is None:
        _open_window()


def play(
    game: GameName,
    vs: Annotated[str | None, typer.Option(help="An agent, or a learner to train first.")] = None,
) -> None:
    """Open the window, straight into a game."""
    chosen = make_game(game)
    rival = None if vs is None else _seat(vs, chosen)
    _open_window(lambda window: window.start_play(chosen, rival))


def watch(
    game: GameName,
    agent: Annotated[str, typer.Argument(metavar="AGENT")],
    other: Annotated[str | None, typer.Argument(metavar="[AGENT]")] = None,
) -> None:
    """Watch two agents play, or one against itself."""
    chosen = make_game(game)
    seats = _seat(agent, chosen), _seat(agent if other is None else other, chosen)
    _open_window(lambda window: window.start_watch(chosen, seats))


def learn(
    game: GameName,
    learner: LearnerName,
    beside: Annotated[str | None, typer.Option(help="A second learner, on the same seed.")] = None,
) -> None:
    """Open the window on an agent that learns live."""
    chosen = make_game(game)
    methods = [
        learner_name(name, chosen, typed=True) for name in (learner, beside) if name is not None
    ]
    _open_window(lambda window: window.start_learn(chosen, *methods))


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay, SGF or agent file.")],
    export: Annotated[
        Path | None, typer.Option(metavar="OUT", help="A .gif, .png, .sgf or .json; no window.")
    ] = None,
    overlay: Annotated[str, typer.Option(help="In a picture: q, policy, visits or none.")] = "q",
    move: Annotated[int | None, typer.Option(help="Stop after this many moves.")] = None,
    number: Annotated[int, typer.Option(help="Which game of a collection.")] = 1,
    light: Annotated[bool, typer.Option("--light", help="A picture in the light theme.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Open a recorded game in the window, or export it."""
    game = take(open_shelf(file), number)
    if export is None:
        _open_window(lambda window: window.start_replay(Place(file, number), move or 0))
        return
    from qscope.render.export import export_replay
    from qscope.render.theme import use

    use(light)
    export_replay(checked(game, file), export, overlay, move, overwrite)
    print(export)


def lesson(
    name: Annotated[str | None, typer.Argument(help="Its name or number, or a file.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a PNG and a CSV, with no window.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The first of the seeds of an export.")] = 0,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Move one of an export's controls."),
    ] = None,
) -> None:
    """Open a lesson, or export its figures. With --export and no name, every lesson's."""
    lessons = [read_lesson(path) for path in ([find_lesson(name)] if name else ())]
    if export is None:
        if seed or assignments:
            raise QscopeError("--seed and --set go with --export; the window has its own controls.")
        _open_window(lambda window: window.start_lesson(lessons[0].path if lessons else None))
        return
    from qscope.render.lesson_export import export_lesson

    changes = read_assignments(assignments or [])
    check_writable(export / "lesson.png")
    for chosen in lessons or map(read_lesson, lesson_paths()):
        with progress(chosen.name) as report:
            outcomes = run_lesson(chosen, changes, seed, lambda part: report(part, ""))
        for figure, outcome in zip(chosen.figures, outcomes, strict=True):
            if outcome.warning:
                print(f"{figure.title}: {outcome.warning}.", file=sys.stderr)
        print(*export_lesson(chosen, outcomes, changes, export), sep="\n")
