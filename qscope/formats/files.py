"""Where files live, and how they are read and written safely."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

import platformdirs
from pydantic import BaseModel, ValidationError

from game.errors import QscopeError, explained


def home() -> Path:
    """The folder of saved agents and replays."""
    chosen = os.environ.get("QSCOPE_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("qscope", False)


class Taken(QscopeError):
    """A file of that name exists."""


def _move_unless_taken(draft: Path, path: Path) -> None:
    """A hard link is the one way to name a whole file without replacing another."""
    try:
        path.hardlink_to(draft)
    except OSError:
        if os.path.lexists(path):
            raise Taken(f"{path} already exists; choose another name.") from None
        draft.replace(path)  # a memory stick has no links


def write_atomically(path: Path, content: bytes, replace: bool = True) -> None:
    """Whatever happens, `path` holds either what it held before or all of `content`."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            (Path.replace if replace else _move_unless_taken)(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write_new(folder: Path, stem: str, suffix: str, content: bytes) -> Path:
    """Under a `free_path`, or the next one if another process gets there first."""
    while True:
        with suppress(Taken):
            write_atomically(path := free_path(folder, stem, suffix), content, replace=False)
            return path


def check_writable(path: Path) -> None:
    """Raise now what writing `path` after a long run would raise then."""
    with explained("write", path):
        if path.is_dir():
            raise QscopeError(f"{path} is a folder; name a file in it.")
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()


def file_stem(*words: str) -> str:
    """A name that every file system takes."""
    return re.sub(r"[^a-z0-9]+", "-", "-".join(words).lower()).strip("-")[:120]


def as_cell(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """`stem`, or else `stem-2`, `stem-3` and so on: the first that names no file."""
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    with explained("read", folder):
        return next(path for path in paths if not os.path.lexists(path))


def newest_first(folder: Path, suffix: str) -> list[Path]:
    dated = []
    with explained("read", folder), suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                if entry.name.endswith(suffix):
                    dated.append((entry.stat(follow_symlinks=False).st_mtime, entry.name))
    return [folder / name for _, name in sorted(dated, reverse=True)]


class Stamp(BaseModel):
    """How every JSON record of ours begins."""

    format: str
    version: int


def check_stamp(path: Path, text: str | bytes, kind: str, version: int) -> None:
    """Raise unless `text` is a record of this `kind` that this release can read."""
    try:
        stamp = Stamp.model_validate_json(text)
    except ValidationError:
        raise QscopeError(f"{path} is not a Qscope {kind}, or is damaged.") from None
    if stamp.format != f"qscope-{kind}":
        raise QscopeError(f"{path} is not a Qscope {kind}.")
    if stamp.version > version:
        raise QscopeError(
            f"{path} has format version {stamp.version}, and this Qscope reads up to {version}; "
            "upgrade Qscope to open it."
        )


def damaged(path: Path, error: Exception) -> QscopeError:
    cause = str(error).partition("\n")[0]
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    elif isinstance(error, KeyError):
        cause = f"{cause} is missing"
    return QscopeError(f"{path} is damaged: {cause.rstrip('.')}.")


def saved_at(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
