"""The human's latest unfinished game, to be offered again."""

from contextlib import suppress
from pathlib import Path

from pydantic import Field

from agents.registry import runs_code
from game.documents import read_limited
from game.errors import QscopeError
from qscope.formats.files import Stamp, check_stamp, home, write_atomically
from qscope.lab.library import replays_folder

VERSION = 1


class Unfinished(Stamp):
    file: str = Field(pattern=r"^[\w-]+\.json$")  # among the replays
    game: str
    source: str | None
    seats: list[str] = Field(min_length=2, max_length=2)
    ply: int

    @property
    def path(self) -> Path:
        return replays_folder() / self.file


def _note() -> Path:
    return home() / "unfinished.json"


def remember(path: Path, game: str, source: str | None, seats: list[str], ply: int) -> None:
    note = Unfinished(
        format="qscope-game",
        version=VERSION,
        file=path.name,
        game=game,
        source=source,
        seats=seats,
        ply=ply,
    )
    write_atomically(_note(), note.model_dump_json().encode())


def recall() -> Unfinished | None:
    """A seat that would run a program comes back empty: only the user may name one."""
    with suppress(ValueError):
        text = read_limited(_note(), 2**20)
        check_stamp(_note(), text, "game", VERSION)
        note = Unfinished.model_validate_json(text)
        note.seats = ["" if runs_code(seat) else seat for seat in note.seats]
        return note if note.path.exists() else None
    return None


def forget(path: Path) -> None:
    """If this is the game that is remembered."""
    with suppress(OSError, QscopeError):
        if (note := recall()) and note.file == path.name:
            _note().unlink()
