"""`qscope check`."""

import json
import sys
import traceback
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import Annotated

import typer

from agents.own import check as cases
from agents.own.script import is_script
from game.documents import SHIPPED
from game.errors import QscopeError
from qscope.cli.common import AsJson
from qscope.formats.files import write_atomically

PATIENCE = 5.0  # seconds inside the user's file at a stretch


def _run(path: Path, passed: list[str]) -> str:
    """The first thing wrong, if any. It runs in a thread, in case it never ends."""
    errors: list[Exception] = []

    def work() -> None:
        try:
            for title in cases.check(path):
                passed.append(title)
        except Exception as error:
            errors.append(error)

    thread, call, since = Thread(target=work, daemon=True), None, monotonic()
    thread.start()
    while thread.is_alive():
        frame = sys._current_frames().get(thread.ident or 0)
        stack = traceback.walk_stack(frame) if frame else ()
        own = [(f, line) for f, line in stack if f.f_code.co_filename == str(path)]
        if not own or own[-1][0] is not call:
            call, since = own[-1][0] if own else None, monotonic()
        elif monotonic() > since + PATIENCE:
            return f"An endless loop?\nAfter {PATIENCE:g} s it is still at line {own[0][1]}."
        thread.join(0.05)
    if errors and not isinstance(errors[0], cases.Failed):
        raise errors[0]
    return str(errors[0]) if errors else ""


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE.py")],
    new: Annotated[bool, typer.Option("--new", help="First write a template there.")] = False,
    as_json: AsJson = False,
) -> int:
    """Run your own learner on small worked cases. The exit status is 1 if one fails."""
    if not is_script(str(file)):
        raise QscopeError(f"{file} must end in .py.")
    if new and file.exists():
        raise QscopeError(f"{file} already exists; choose another name.")
    if new:
        write_atomically(file, (SHIPPED / "assets" / "templates" / "learner.py").read_bytes())
    passed: list[str] = []
    output = sys.stdout  # an endless loop would leave it redirected
    failure = _run(file, passed)
    lines = [f"ok      {title}" for title in passed]
    lines.append("WRONG   " + failure.replace("\n", "\n        ") if failure else "All is well.")
    result = {"passed": passed, "failed": failure or None}
    print(json.dumps(result) if as_json else "\n".join(lines), file=output)
    return int(bool(failure))
