"""Recorded games in the window: summaries for the list, and any moment of an open one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from agents.player import Player
from agents.values import MoveValues
from game.errors import QscopeError
from qscope.formats.records import Shelf, checked, load_replay, open_shelf, shelf_of, take
from qscope.formats.replay import Branch, Replay
from qscope.lab.catalogue import Catalogue, rename_replay
from qscope.lab.field import whole_field
from qscope.lab.mistakes import SERIOUS, Mistake, find_mistakes
from qscope.lab.moments import final_scene, frame_at
from qscope.lab.naming import named_player
from qscope.lab.scene import Entry, Frame, Scene
from qscope.lab.slices import SLICE
from qscope.lab.worker import Link, Problem, Session


class Place(NamedTuple):
    """Where a line of play is to be found."""

    path: Path
    number: int = 1  # the game, in a collection
    line: int = 0
    album: tuple[bytes, ...] = ()  # sample games that are in no file; `path` then only names them

    def shelf(self) -> Shelf:
        return shelf_of(self.album, self.path) if self.album else open_shelf(self.path)

    def replay(self) -> Replay:
        return checked(take(self.shelf(), self.number).variation(self.line), self.path)


@dataclass(frozen=True)
class Summary:
    path: Path
    final: Scene
    players: tuple[str, ...]
    date: str
    title: str


@dataclass(frozen=True)
class Unreadable:
    path: Path
    reason: str


@dataclass(frozen=True)
class Found:
    """The saved replays that a filter lets through."""

    paths: list[Path]


@dataclass(frozen=True)
class Shelved:
    games: int  # in the file that is being opened


@dataclass(frozen=True)
class Opened:
    place: Place
    summary: Summary
    log: Sequence[Entry]
    mistakes: Sequence[Mistake]
    comments: Mapping[int, str]
    branches: Mapping[int, Sequence[Branch]]
    facts: Mapping[str, str]


@dataclass(frozen=True)
class Moment:
    frame: Frame
    analysed: Frame | None  # the same, with the analyst's values


@dataclass(frozen=True)
class Analysis:
    log: Sequence[Entry]  # so far
    mistakes: Sequence[Mistake]


def _summary(path: Path, replay: Replay) -> Summary:
    date = replay.facts.get("DT", "") if replay.imported else f"{replay.date:%d %b %H:%M}"
    return Summary(path, final_scene(replay), replay.players, date, replay.title)


class ReviewSession(Session):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.whole: Replay | None = None  # with its variations
        self.replay: Replay | None = None  # the line on show
        self.place: Place | None = None
        self.shelf: Shelf = ()
        self.wanted: list[Path] = []
        self.catalogue = Catalogue()
        self.filter: tuple[str, str] | None = None
        self.ply, self.stale = 0, False
        self.analyst: Player | None = None
        self.views: dict[int, MoveValues | None] = {}  # the analyst's, by decision

    def summarize(self, paths: Sequence[Path]) -> None:
        """Only the rows in view are asked for, so a long list opens as fast as a short one."""
        self.wanted = list(paths)

    def find(self, family: str, words: str) -> None:
        self.filter = family, words

    def rename(self, path: Path, title: str) -> None:
        rename_replay(path, title)
        self.wanted.insert(0, path)
        if self.place and self.place.path == path:
            self.open_replay(self.place, self.ply)

    def open_replay(self, place: Place, ply: int) -> None:
        """Another game of the same collection, or another line of the same game, is quicker."""
        old, self.place, self.replay = self.place, None, None
        try:
            if not (old and old != place and (old.path, old.album) == (place.path, place.album)):
                self.shelf, old = place.shelf(), None
            self.link.send(Shelved(len(self.shelf)))
            if not (old and self.whole and old.number == place.number):
                self.whole = take(self.shelf, place.number)
                self.analyst = None
            replay = checked(self.whole.variation(place.line), place.path)
        except QscopeError as error:
            self.link.send(Problem(str(error), fatal=True))
            return
        self.place, self.replay, self.views = place, replay, {}
        decisions = replay.decisions
        recorded = [] if replay.game.simultaneous else [made.values for made in decisions]
        opened = Opened(
            place,
            _summary(place.path, replay),
            [Entry.of(made) for made in decisions],
            find_mistakes(decisions, recorded, SERIOUS),
            replay.comments,
            self.whole.branches(place.line),
            replay.facts,
        )
        self.link.send(opened)
        self.show(ply)

    def show(self, ply: int) -> None:
        self.ply, self.stale = ply, True

    def analyse(self, name: str) -> None:
        """With no name, stop."""
        self.close()
        self.analyst, self.views, self.stale = None, {}, True
        if name and self.replay:
            self.analyst = named_player(name, self.replay.game, 0)
            self.analyst.between_slices = self.link.give_way

    def close(self) -> None:
        if self.analyst:
            self.analyst.close()

    def _due(self, replay: Replay) -> range:
        """The decisions of the moment on show."""
        size = 1 + replay.game.simultaneous
        return range(self.ply * size, min(len(replay.decisions), (self.ply + 1) * size))

    def frames(self, replay: Replay) -> Moment:
        self.ply = min(self.ply, len(replay.positions) - 1)
        frame, analysed = frame_at(replay, self.ply), None
        if self.analyst:
            views = ((replay.decisions[n].seat, self.views.get(n)) for n in self._due(replay))
            values = {seat: view for seat, view in views if view}
            everywhere = whole_field(self.analyst, replay.game)
            analysed = replace(frame, values=values, everywhere=everywhere)
        return Moment(frame, analysed)

    def as_analysed(self, replay: Replay) -> Replay:
        """With the analyst's values, as far as it has come."""
        made = [replace(d, values=self.views.get(n)) for n, d in enumerate(replay.decisions)]
        return replace(replay, decisions=made)

    def _analyse_more(self, replay: Replay, analyst: Player) -> None:
        """The moment on show first, and then the game from its start."""
        deadline, size = perf_counter() + SLICE, 1 + replay.game.simultaneous
        for index in (*self._due(replay), *range(len(replay.decisions))):
            if index not in self.views and perf_counter() < deadline:
                position, seat = replay.positions[index // size], replay.decisions[index].seat
                self.views[index] = None if position.is_over else analyst.analyze(position, seat)
                self.stale |= index in self._due(replay)
        decisions = self.as_analysed(replay).decisions
        done = next((n for n in range(len(decisions)) if n not in self.views), len(decisions))
        views = [] if replay.game.simultaneous else [made.values for made in decisions[:done]]
        log = [Entry.of(made) for made in decisions[:done]]
        self.link.send(Analysis(log, find_mistakes(decisions, views, SERIOUS)))

    def tick(self) -> float | None:
        replay = self.replay
        if replay and self.stale:
            self.stale = False
            self.link.send(self.frames(replay))
        elif self.filter:
            if (paths := self.catalogue.find(*self.filter, SLICE)) is not None:
                self.filter = None
                self.link.send(Found(paths))
        elif self.wanted:
            path = self.wanted.pop(0)
            try:
                self.link.send(_summary(path, load_replay(path)))
            except QscopeError as error:
                self.link.send(Unreadable(path, str(error).replace(str(path), "The file")))
        elif replay and self.analyst and len(self.views) < len(replay.decisions):
            try:
                self._analyse_more(replay, self.analyst)
            except QscopeError as error:
                self.analyst = None
                self.link.send(Problem(f"The analysis has stopped. {error}", fatal=False))
        else:
            return None
        return 0
