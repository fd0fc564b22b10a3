"""Opening any file that holds games: a replay, an SGF collection, or an agent's sample games."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path

from game.errors import QscopeError, whole_number
from qscope.formats import agent_file, sgf_in
from qscope.formats.files import damaged
from qscope.formats.replay import Replay
from qscope.formats.replay_file import SUFFIX, from_json_text, read_replay

Shelf = Sequence[Callable[[], Replay]]  # a game is read only when it is wanted
OPENS = (SUFFIX, sgf_in.SUFFIX, agent_file.SUFFIX)


def shelf_of(album: Sequence[bytes], path: Path) -> Shelf:
    if not album:
        raise QscopeError(f"{path} holds no sample games; the window and 'qscope train' keep them.")
    return [partial(from_json_text, page, path) for page in album]


def open_shelf(path: Path) -> Shelf:
    if path.suffix.lower() == agent_file.SUFFIX:
        return shelf_of(list(agent_file.read_album(path).values()), path)
    if path.suffix.lower() == sgf_in.SUFFIX:
        return sgf_in.read_collection(path)
    return [partial(read_replay, path)]


def take(shelf: Shelf, number: int) -> Replay:
    """Games are numbered from 1."""
    return shelf[whole_number("The game's number", number, 1, len(shelf)) - 1]()


def checked(replay: Replay, path: Path) -> Replay:
    try:
        replay.positions  # noqa: B018
    except QscopeError as error:
        raise damaged(path, error) from None
    return replay


def load_replay(path: str | PathLike[str], number: int = 1) -> Replay:
    """Open a replay or an SGF file; `number` picks a game of a collection.

    Raises QscopeError if it is damaged or holds an impossible move.
    """
    return checked(take(open_shelf(Path(path)), number), Path(path))
