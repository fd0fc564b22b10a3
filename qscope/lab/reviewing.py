"""Recorded games in the window: summaries for the list, and any moment of an open one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from game.errors import QscopeError
from qscope.formats.replay import Replay, load_replay
from qscope.lab.field import recorded_field
from qscope.lab.scene import Entry, Frame, Scene, make_frame, make_scene
from qscope.lab.worker import Link, Session


@dataclass(frozen=True)
class Summary:
    path: Path
    final: Scene
    players: tuple[str, ...]
    date: datetime


@dataclass(frozen=True)
class Unreadable:
    path: Path
    reason: str


@dataclass(frozen=True)
class Opened:
    summary: Summary
    log: Sequence[Entry]


@dataclass(frozen=True)
class Moment:
    frame: Frame


def _scene(replay: Replay, ply: int) -> Scene:
    if ply < len(replay.positions) - 1:
        return make_scene(replay.positions[ply])
    dead = [replay.game.read_move(name) for name in replay.dead]
    return make_scene(replay.positions[-1], dead, replay.resigned)


def _summary(path: Path, replay: Replay) -> Summary:
    return Summary(path, _scene(replay, len(replay.positions)), replay.players, replay.date)


class ReviewSession(Session):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.replay: Replay | None = None
        self.wanted: list[Path] = []
        self.ply: int | None = None

    def summarize(self, paths: Sequence[Path]) -> None:
        """Only the rows in view are asked for, so a long list opens as fast as a short one."""
        self.wanted = list(paths)

    def open_replay(self, path: Path) -> None:
        self.replay = load_replay(path)
        log = [Entry.of(decision) for decision in self.replay.decisions]
        self.link.send(Opened(_summary(path, self.replay), log))
        self.show(0)

    def show(self, ply: int) -> None:
        self.ply = ply

    def tick(self) -> float | None:
        if self.replay and self.ply is not None:
            replay, ply, self.ply = self.replay, self.ply, None
            size = 1 + replay.game.simultaneous
            due = replay.decisions[ply * size : (ply + 1) * size]
            values = {made.seat: made.values for made in due if made.values}
            past = replay.decisions[: ply * size], replay.positions[: ply + 1]
            everywhere = recorded_field(past[1], replay.decisions)
            self.link.send(Moment(make_frame(_scene(replay, ply), values, *past, everywhere)))
        elif self.wanted:
            path = self.wanted.pop(0)
            try:
                self.link.send(_summary(path, load_replay(path)))
            except QscopeError as error:
                self.link.send(Unreadable(path, str(error).replace(str(path), "The file")))
        return 0 if self.wanted else None
