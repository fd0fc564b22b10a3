"""What the commands share: their options, progress bars and tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from agents.registry import LEARNERS
from game.documents import key_name
from game.errors import QscopeError, quoted
from qscope.lab.compiling import on_compile

GameName = Annotated[str, typer.Argument(metavar="GAME", help="Such as connect4 or go:9.")]
LearnerName = Annotated[
    str, typer.Argument(metavar="LEARNER", help=", ".join(LEARNERS) + ", or FILE.py.")
]
Seed = Annotated[int | None, typer.Option(help="Makes the result repeatable.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a file of that name.")]


def _console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress(label: str) -> Iterator[Callable[[float, str], None]]:
    """A bar that appears with the first report, so that an early error stands alone."""
    console = _console(stderr=True)
    text = TextColumn("{task.description}", markup=False)
    columns = (text, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=console.is_terminal)
    task = bar.add_task(label, total=1)

    def show(description: str, part: float | None = None) -> None:
        bar.update(task, description=description, completed=part)
        bar.start()

    try:
        with on_compile(lambda: show("Compiling, this once")):
            yield lambda part, note: show(label + note, part)
    finally:
        if bar.live.is_started:
            bar.stop()


def show_table(title: str, columns: tuple[str, ...], rows: list[tuple[object, ...]]) -> None:
    table = Table(*columns, title=title, title_justify="left", box=None, title_style="bold")
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*map(str, row))
    _console().print(table, "")


def read_assignments(assignments: list[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise QscopeError(
                f"--set takes KEY=VALUE, such as alpha=0.1, not {quoted(assignment)}."
            )
        settings[key_name(name)] = value
    return settings
