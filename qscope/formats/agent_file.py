"""Agent files: safetensors arrays, with a JSON header that says whose they are."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from agents.learner import Learner
from agents.own.script import ScriptError
from agents.registry import learner_name, method_of
from game.base import Game
from game.documents import SHIPPED
from game.errors import QscopeError, explained
from game.registry import restore_game
from qscope.formats.files import Stamp, check_stamp, damaged, write_atomically

VERSION = 3
SUFFIX = ".safetensors"

# The ids of the files that each learner came from or wrote. It may replace only those.
_own_files: WeakKeyDictionary[Learner[Any], set[str]] = WeakKeyDictionary()


class Header(Stamp):
    id: str
    game: str
    source: str | None = None  # what the game's name leaves out, such as a map
    learner: str
    settings: dict[str, bool | int | float | str]
    seed: int
    steps: int
    opponent: str | None
    needs_code: bool = False  # it holds only the memory of an Agent that a user wrote

    @cached_property
    def played(self) -> Game:
        return restore_game(self.game, self.source)


def read_header(path: Path) -> Header:
    try:
        with explained("read", path), path.open("rb"), safe_open(path, "numpy") as file:
            text = (file.metadata() or {}).get("qscope", "")
    except SafetensorError:
        raise QscopeError(f"{path} is not a Qscope agent, or is cut short.") from None
    check_stamp(path, text, "agent", VERSION)
    try:
        header = Header.model_validate_json(text)
        header.played  # noqa: B018
        if header.learner != "own":
            header.learner = learner_name(header.learner, header.played)
    except (ValidationError, QscopeError) as error:
        raise damaged(path, error) from None
    return header


def _upgraded(header: Header, arrays: dict[str, Any]) -> dict[str, Any]:
    """Version 1's only table was Q-learning's, which never chooses a move ahead of time."""
    if header.version == 1 and header.learner == "q-learning":
        lanes = len(arrays["moves"])
        arrays |= {"upcoming": np.full(lanes, -1), "explored": np.zeros((lanes, 2), np.bool_)}
    return arrays


def read_album(path: Path) -> dict[int, bytes]:
    """Its sample games, the earliest first."""
    read_header(path)
    with safe_open(path, "numpy") as file:
        names = [name for name in file.keys() if re.fullmatch(r"album\.\d{1,18}", name)]  # noqa: SIM118
        return dict(sorted((int(name[6:]), file.get_tensor(name).tobytes()) for name in names))


def load_learner(path: Path, script: Path | None = None) -> Learner[Any]:
    """The learner as it was saved, named after its file. Its opponent is not loaded.

    `script` is the user's own code for it, which the file itself can never name.
    """
    header = read_header(path)
    if script and header.learner != "own":
        raise QscopeError(f"{path} was trained by {header.learner}, not by a .py file.")
    kind = method_of(str(script or header.learner)).load(header.played)
    try:
        learner = kind(header.played, kind.settings_class.read(header.settings), header.seed)
        learner.unpack(_upgraded(header, load_file(path)))
    except ScriptError:
        raise
    except QscopeError as error:
        raise (
            QscopeError(f"Cannot open {path}. {error}")
            if header.learner == "own"
            else damaged(path, error)
        ) from None
    except (ValueError, LookupError, TypeError, SafetensorError) as error:
        raise damaged(path, error) from None
    learner.album = read_album(path)
    learner.name, learner.opponent_name = path.stem, header.opponent
    _own_files[learner] = {header.id}
    return learner


def may_write(learner: Learner[Any], path: Path) -> bool:
    """Whether `path` is free, or holds an earlier state of this very learner."""
    with explained("write", path):
        if not path.exists():
            return True
    with suppress(QscopeError):
        return read_header(path).id in _own_files.get(learner, ())
    return False


def save_agent(
    learner: Learner[Any], path: Path, overwrite: bool = False, slim: bool = False
) -> None:
    album = {f"album.{n}": np.frombuffer(page, np.uint8) for n, page in learner.album.items()}
    packed = learner.pack_slim() if slim else {**learner.pack(), **album}
    arrays = {name: np.asarray(array, order="C") for name, array in packed.items()}
    header = Header(
        format="qscope-agent",
        version=VERSION,
        id=uuid4().hex,
        game=learner.game.name,
        source=learner.game.source,
        learner=learner.method,
        settings=learner.settings.model_dump(),
        seed=learner.seed,
        steps=learner.steps,
        opponent=learner.opponent_name,
        needs_code="own.memory" in arrays,
    )
    content = save(arrays, {"qscope": header.model_dump_json()})
    if path.resolve().is_relative_to(SHIPPED / "assets") and not overwrite and path.exists():
        raise QscopeError(f"{path} is part of Qscope; choose another name.")
    replaces = overwrite or os.path.lexists(path)
    if not (overwrite or may_write(learner, path)):
        raise QscopeError(f"{path} already exists; choose another name, or pass overwrite=True.")
    write_atomically(path, content, replaces)
    _own_files.setdefault(learner, set()).add(header.id)
