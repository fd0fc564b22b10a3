"""What the window remembers from one start to the next."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from agents.champion import LEVELS
from game.documents import read_limited
from game.errors import QscopeError
from qscope.formats.files import Stamp, check_stamp, damaged, home, write_atomically

VERSION = 1
Side = Annotated[int, Field(ge=1, le=20_000)]


class Preferences(Stamp):
    format: str = "qscope-settings"
    version: int = VERSION
    light: bool = False
    large: bool = False  # text, as for a projector
    level: int = Field(default=LEVELS, ge=1, le=LEVELS)  # the champion's
    showing: Literal["Always", "After my move", "Off"] = "Always"
    size: tuple[Side, Side] | None = None  # of the window
    games: dict[str, str] = Field(default_factory=dict)  # the picker's choice of options, by family


def _path() -> Path:
    return home() / "settings.json"


def _read() -> Preferences:
    path = _path()
    with suppress(OSError):
        if path.exists():
            text = read_limited(path, 2**16).decode("utf-8-sig", "replace")
            check_stamp(path, text, "settings", VERSION)
            try:
                return Preferences.model_validate_json(text)
            except ValueError as error:
                raise damaged(path, error) from None
    return Preferences()


preferences = Preferences()
_as_loaded: dict[str, object] = {}


def load_preferences() -> None:
    """If it raises QscopeError, the defaults hold."""
    found = Preferences()
    try:
        found = _read()
    finally:
        preferences.__dict__.update(found.__dict__)
        _as_loaded.update(preferences.model_dump())


def save_preferences() -> None:
    """Only what this window has changed, so that another's changes stay, as does a file that
    cannot be read."""
    now = preferences.model_dump()
    if changes := {name: value for name, value in now.items() if value != _as_loaded.get(name)}:
        _as_loaded.update(now)
        with suppress(QscopeError):
            write_atomically(_path(), _read().model_copy(update=changes).model_dump_json().encode())
