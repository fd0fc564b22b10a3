"""The command line. A user's mistake is one line on standard error and exit status 2."""

import io
import sys
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from agents.own.script import ScriptError
from game.errors import QscopeError
from qscope.cli import checking, screens, tables, training
from qscope.lab.champions import CHAMPION


def gtp(agent: Annotated[str, typer.Argument(metavar="[AGENT]")] = CHAMPION) -> None:
    """Be a Go engine, speaking GTP on standard input and output."""
    from qscope.bridges.gtp import Server

    # Not sys.stdin itself: Python cannot exit while another thread is reading that.
    lines = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    with suppress(BrokenPipeError):
        Server(agent, sys.stdout).serve(lines)


app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(screens.window)
for command in (
    screens.play,
    screens.watch,
    screens.learn,
    training.train,
    tables.match,
    screens.replay,
    screens.lesson,
    gtp,
    checking.check,
):
    app.command()(command)
app.command("list")(tables.list_all)


def _fail(message: str) -> NoReturn:
    print(f"qscope: {' '.join(message.splitlines())}", file=sys.stderr)
    sys.exit(2)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(arguments, "qscope", standalone_mode=False))
    except ScriptError as error:
        print(f"qscope: {error}", file=sys.stderr)
        sys.exit(2)
    except QscopeError as error:
        _fail(str(error))
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See 'qscope --help'.")
