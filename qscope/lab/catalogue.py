"""Looking after the saved replays: finding, renaming and deleting them."""

import os
from contextlib import suppress
from pathlib import Path
from time import perf_counter, time

from game.errors import QscopeError, explained
from qscope.formats.files import free_path
from qscope.formats.replay_file import SUFFIX, read_labels, read_replay, save_replay
from qscope.lab.library import replays_folder, saved_replays

KEPT_DAYS = 30  # in the folder of deleted replays


class Catalogue:
    def __init__(self) -> None:
        self._labels: dict[tuple[Path, int], tuple[str, str]] = {}  # family, and words to search
        self._paths: list[Path] = []  # of the search under way,
        self._done: list[tuple[str, str]] = []  # and their labels so far

    def _read(self, path: Path) -> tuple[str, str]:
        with suppress(OSError, QscopeError):
            key = path, path.stat().st_ctime_ns
            if key not in self._labels:
                found = read_labels(path)
                words = " ".join(
                    str(found.get(n, "")) for n in ("game", "title", "players", "date")
                )
                self._labels[key] = str(found.get("game")).partition(":")[0], words.casefold()
            return self._labels[key]
        return "", ""

    def find(self, family: str, words: str, seconds: float) -> list[Path] | None:
        """Those of this game, or of any, that have all the words. None means: ask again."""
        deadline, self._paths = perf_counter() + seconds, self._paths or saved_replays()
        while len(self._done) < len(self._paths):
            self._done.append(self._read(self._paths[len(self._done)]))
            if perf_counter() > deadline:
                return None
        labelled, wanted = zip(self._paths, self._done, strict=True), words.casefold().split()
        self._paths, self._done = [], []
        return [
            path
            for path, (game, text) in labelled
            if family in ("", game) and all(word in text for word in wanted)
        ]


def rename_replay(path: Path, title: str) -> None:
    """It keeps its place in the list."""
    replay = read_replay(path)
    replay.title = title.strip()
    with explained("write", path):
        before = path.stat()
        save_replay(replay, path)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def delete_replay(path: Path) -> Path:
    """Move it aside, for `restore_replay`. What was deleted long ago goes for good."""
    folder = replays_folder() / "deleted"
    with explained("delete", path):
        folder.mkdir(exist_ok=True)
        for old in folder.glob(f"*-*{SUFFIX}"):
            day = old.name.partition("-")[0]
            if day.isdecimal() and int(day) < time() / 86400 - KEPT_DAYS - 1:
                old.unlink(missing_ok=True)
        return path.rename(free_path(folder, f"{int(time() / 86400)}-{path.stem}", SUFFIX))


def restore_replay(deleted: Path) -> Path:
    with explained("restore", deleted):
        return deleted.rename(free_path(replays_folder(), deleted.stem.partition("-")[2], SUFFIX))
