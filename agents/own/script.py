"""Running a user's .py file, and telling of what goes wrong in it."""

import ast
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from game.documents import read_limited
from game.errors import QscopeError

SUFFIX = ".py"
JOIN = ".py+"  # FILE.py+SAVED is an Agent of that file, with what it learned before
MOST_BYTES = 2**20
Result = TypeVar("Result")


class ScriptError(QscopeError):
    """The message has several lines: it is the traceback."""


def is_script(name: str) -> bool:
    return name.strip().lower().endswith(SUFFIX)


def split_script(name: str) -> tuple[Path | None, str]:
    """The file that an agent's name asks to have run, if any, and the saved agent after it."""
    code, join, saved = name.strip().partition(JOIN)
    if join:
        return Path(code + SUFFIX), saved
    return (Path(name.strip()), "") if is_script(name) else (None, name)


def defines(path: Path) -> set[str]:
    """The names of its functions and classes, found without running it."""
    source = read_limited(path, MOST_BYTES)
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        nodes = ast.walk(ast.parse(source))
        return {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return set()


def learns(path: Path) -> bool:
    names = defines(path)
    return "learn" in names if "Agent" in names else "update" in names


class Script:
    def __init__(self, path: Path) -> None:
        self.path, source = path, read_limited(path, MOST_BYTES)
        module = sys.modules[f"your_{path.stem}"] = ModuleType(f"your_{path.stem}")
        module.__file__ = str(path)
        if str(path.resolve().parent) not in sys.path:
            sys.path.append(str(path.resolve().parent))  # for the modules beside it
        self.names: dict[str, Any] = vars(module)
        self.run(lambda: exec(compile(source, str(path), "exec"), self.names))
        if not callable(self.names.get("Agent", self.names.get("update"))):
            raise QscopeError(
                f"{path} defines neither update(Q, step, alpha, gamma) nor a class Agent. "
                "'qscope check NEW.py --new' writes one to start from."
            )

    def run(self, function: Callable[..., Result], *arguments: object) -> Result:
        """What it prints goes to standard error, since standard output may be for a result."""
        try:
            with redirect_stdout(sys.stderr):
                return function(*arguments)
        except (Exception, SystemExit) as error:
            told = traceback.TracebackException.from_exception(error)
            own = [frame for frame in told.stack if frame.filename == str(self.path)]
            told.stack[:] = own[-6:]
            raise ScriptError(
                f"{self.path.name} failed.\n{''.join(told.format(chain=False)).rstrip()}"
            ) from None
