"""The Learn tab's runs, one or two side by side, from one move at a time to full speed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import methodcaller
from pathlib import Path
from time import perf_counter

from game.base import Game
from game.chance import fresh_seed
from game.errors import QscopeError
from game.grid import Grid
from game.position import Position
from qscope.formats.agent_file import read_header
from qscope.lab.beating import Pursuit
from qscope.lab.history import Change
from qscope.lab.pin import Pin
from qscope.lab.run import RATE_EVERY, Run
from qscope.lab.slices import SLICE
from qscope.lab.training import MOST_STEPS, Plan, find_opponent
from qscope.lab.worker import Link, Session

FOLLOWED = 30  # up to this many moves a second, the board shows the very moves it learns from
FULL_SPEED = math.inf
LEAD = 0.02  # a run that is compared may get this far ahead of the other


@dataclass(frozen=True)
class Saved:
    path: Path
    agent: str  # the name by which it plays


@dataclass(frozen=True)
class Album:
    pages: tuple[bytes, ...]


class LearnSession(Session):
    def __init__(
        self,
        link: Link,
        game: Game,
        opponent: str,
        learners: Sequence[tuple[str, Mapping[str, object]]],
    ) -> None:
        """`learners` are methods with their settings. They share one seed."""
        super().__init__(link)
        seed = fresh_seed()
        self.runs = [
            Run(number, Plan(game, method, seed=seed, opponent=opponent, settings=settings))
            for number, (method, settings) in enumerate(learners)
        ]
        self.speed = 0.0  # moves a second in each lane; 0 is paused
        self.truthful = False  # whether the window is showing the truth
        self.pursuit = Pursuit(link)
        self._owed = self._elapsed = 0.0
        for run in self.runs:
            run.monitor.take_baseline(seconds=1.0)
        self._paced_at = self._reported_at = perf_counter()
        for run in self.runs:
            self._send_news(run)
            self._new_sample(run)

    def set_speed(self, speed: float) -> None:
        self.speed, self._owed, self._paced_at = speed, 1.0, perf_counter()
        if speed:
            self.pursuit.stop()
        self._send_status()

    def want_truth(self, wanted: bool) -> None:
        self.truthful = wanted
        for run in self.runs:
            self._send_frame(run)

    def adjust(self, number: int, changes: Mapping[str, object]) -> None:
        self._change(self.runs[number], methodcaller("adjust", changes))

    def face(self, opponent: str) -> None:
        before = self.runs[0].learner
        previous = methodcaller("face", before.opponent, before.opponent_name)
        try:
            for run in self.runs:
                self._change(run, methodcaller("face", *find_opponent(opponent, before.game)))
        except QscopeError:
            self._change(self.runs[0], previous)
            self.link.send(self.runs[0].setup())
            raise

    def change_map(self, game: Game) -> None:
        for run in self.runs:
            self._change(run, methodcaller("change_rules", game))
            self._new_sample(run)

    def _change(self, run: Run, change: Change) -> None:
        sought = any(run.seeking for run in self.runs)
        self.pursuit.stop()
        self._arrive()
        run.change(change)
        if sought:
            self.link.send(run.setup())
        if self.truthful:
            self._send_frame(run)
        self._send_status()

    def rewind(self, steps: int) -> None:
        self.speed = 0.0
        self.pursuit.stop()
        for run in self.runs:
            run.seek(steps)

    def _arrive(self) -> None:
        """Finish a rewind that is still on its way."""
        while any(run.seeking for run in self.runs):
            self._seek()

    def pin(self, number: int, serial: int, seat: int, move: str, cell: int | None) -> None:
        """Follow a move of the frame with this serial number or, on a grid, of any cell."""
        position = self.runs[number].stage.positions.get(serial)
        game = self.runs[number].learner.game
        if isinstance(game, Grid) and cell is not None:
            position = Position(game, game.every_state()[cell])
        if position is None or move not in position.legal_moves():
            return
        for run in self.runs:
            run.pin = Pin(position, seat, move, run.history)
            with run.surviving():
                run.pin.follow(run.learner)
            self.link.send(run.charts())

    def unpin(self) -> None:
        for run in self.runs:
            run.pin = None
            self.link.send(run.charts())

    def save(self, number: int) -> None:
        self._arrive()
        path = self.runs[number].save()
        self._send_status()
        code = getattr(self.runs[number].learner, "path", None)
        self.link.send(Saved(path, f"{code}+{path}" if read_header(path).needs_code else str(path)))

    def show_album(self, number: int) -> None:
        self._arrive()
        self.link.send(Album(tuple(self.runs[number].sample_games().values())))

    def beat(self, number: int) -> None:
        self._arrive()
        learner = self.runs[number].learner
        self.speed = 0.0
        self.pursuit.begin(learner, learner.game)

    def stop_beating(self) -> None:
        self.pursuit.stop()

    def step(self, to_the_end: bool = False) -> None:
        """Learn from one move of the game on show, or from the rest of that game."""
        self._arrive()
        self.pursuit.stop()
        for run in self.runs:
            if run.can_learn:
                run.step(to_the_end)
                self._send_frame(run)
                self.link.send(run.charts())
        self._send_status()

    def tick(self) -> float | None:
        if self.pursuit.go_on(SLICE):
            return 0
        if any(run.seeking for run in self.runs):
            self._seek()
            return 0
        now, learning = perf_counter(), any(run.can_learn for run in self.runs)
        self._owed = min(self._owed + (now - self._paced_at) * self.speed, max(1, self.speed / 4))
        self._elapsed += now - self._paced_at if self.speed and learning else 0
        self._paced_at = now
        if self.speed > FOLLOWED and learning:
            self._learn_a_slice(now)
        elif self.speed and self._owed >= 1 and learning:
            self._owed -= 1
            self.step()
        busy = [self._attend(run) for run in self.runs]
        if self.speed and now - self._reported_at >= RATE_EVERY:
            self._send_status()
        if any(busy) or (self.speed and learning and (self._owed >= 1 or self.speed == FULL_SPEED)):
            return 0
        if self.speed:
            return 0.015 if learning else 0.05
        return 0.05 if any(run.monitor.behind and not run.rewound for run in self.runs) else None

    def _seek(self) -> None:
        for run in self.runs:
            if run.seeking:
                run.seek_further()
                if not run.seeking:
                    self._send_news(run)
                    self._show_latest(run)
        self._send_status()

    def _learn_a_slice(self, now: float) -> None:
        """Runs that are compared keep level in moves, so the slower sets the pace."""
        runs = sorted((run for run in self.runs if run.can_learn), key=lambda r: r.learner.steps)
        first, lanes = runs[0].learner.steps, max(run.learner.lanes_in_use for run in runs)
        goal = MOST_STEPS if self.speed == FULL_SPEED else first + int(self._owed * lanes)
        if len(runs) > 1:
            goal = min(goal, first + max(4 * lanes, int(LEAD * first)))
        for run in runs:
            run.advance(max(0, goal - run.learner.steps), perf_counter() + SLICE / len(runs))
        done = min(run.learner.steps for run in runs) - first
        self._owed = 0 if self.speed == FULL_SPEED else self._owed - done / lanes

    def _attend(self, run: Run) -> bool:
        """Keep its board and charts up to date. Says whether there is more to do at once."""
        if run.trouble:
            if run.monitor.behind:
                run.monitor.stop()
                self._show_latest(run)
            return False
        with run.surviving():
            idle = self.speed > FOLLOWED or (self.speed and not run.can_learn)
            if idle and run.stage.is_due:
                run.stage.move_sample(run.learner)
                self._send_frame(run)
            if run.stage.solving and run.monitor.oracle.has_answer(run.stage.position, SLICE):
                self._send_frame(run)
            recalled = bool(run.pin and run.pin.recall_more())
            if (not run.rewound and run.monitor.work()) or recalled:
                if run.pin:
                    run.pin.follow(run.learner)
                self.link.send(run.charts())
            return recalled or run.stage.solving
        self._send_status()
        return False

    def _new_sample(self, run: Run) -> None:
        with run.surviving():
            run.stage.new_sample(run.learner)
        self._send_frame(run)

    def _send_news(self, run: Run) -> None:
        self.link.send(run.setup())
        self.link.send(run.charts())
        self.link.send(run.status(bool(self.speed), self._elapsed))

    def _show_latest(self, run: Run) -> None:
        with run.surviving():
            run.stage.show_latest(run.learner)
        self._send_frame(run)

    def _send_frame(self, run: Run) -> None:
        self.link.send(run.stage.enlightened(run.monitor.oracle if self.truthful else None))

    def _send_status(self) -> None:
        self._reported_at = perf_counter()
        for run in self.runs:
            self.link.send(run.status(bool(self.speed), self._elapsed))
