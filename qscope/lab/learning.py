"""A training run in the window, from one move at a time to full speed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from agents.settings import Knob
from agents.table import FORGOTTEN
from agents.values import Decision, Update
from game.base import Game
from qscope.formats.agent_file import may_write, save_agent
from qscope.lab.compiling import Stopwatch
from qscope.lab.field import Field, whole_field
from qscope.lab.library import new_agent_path
from qscope.lab.monitor import Monitor, Points
from qscope.lab.scene import Frame, make_frame, make_scene
from qscope.lab.training import MOST_STEPS, Plan, set_opponent
from qscope.lab.worker import Link, Session

FOLLOWED = 30  # up to this many moves a second, the board shows the very moves it learns from
FULL_SPEED = math.inf
SLICE = 0.03  # seconds of learning between looks at the mail
STATUS_EVERY = 0.2
FINAL_PAUSE = 1.2  # a sample game's last position stays this long


@dataclass(frozen=True)
class LearnSetup:
    knobs: Sequence[Knob]
    settings: Mapping[str, float]
    seconds: float  # the preset's training time


@dataclass(frozen=True)
class LearnStatus:
    steps: int
    episodes: int
    states: int
    forgetting: bool  # the table is full, so `states` is an estimate
    lanes: int
    epsilon: float
    rate: float  # moves a second
    seconds: float  # spent learning
    elapsed: float  # seconds not paused


@dataclass(frozen=True)
class LearnFrame:
    frame: Frame
    players: Sequence[str]
    sample: bool  # a game played for show, not one that it learns from
    update: Update | None = None


@dataclass(frozen=True)
class LearnCharts:
    scores: Mapping[str, Points]
    readings: Mapping[str, Points]
    games: int  # behind each score


@dataclass(frozen=True)
class Saved:
    path: Path


class LearnSession(Session):
    def __init__(
        self, link: Link, game: Game, method: str, opponent: str, settings: Mapping[str, float]
    ) -> None:
        super().__init__(link)
        self.learner, budget = Plan(game, method, settings=settings).prepare()
        self.opponent = set_opponent(self.learner, opponent)
        self.speed = 0.0  # moves a second in each lane; 0 is paused
        self.watch = Stopwatch()
        self.path: Path | None = None
        self.monitor = Monitor(self.learner)
        self.monitor.take_baseline(seconds=1.0)
        self._owed = self._rate = self._elapsed = 0.0
        self._paced_at = self._reported_at = self._sample_due = perf_counter()
        self._reported_steps = 0
        now = self.learner.settings
        link.send(LearnSetup(now.knobs(game), now.model_dump(), budget.seconds))
        self._send_charts()
        self._send_status()
        self._new_sample()

    def set_speed(self, speed: float) -> None:
        self.speed, self._owed, self._paced_at = speed, 1.0, perf_counter()
        self._send_status()

    def adjust(self, changes: Mapping[str, float]) -> None:
        self.learner.adjust(changes)
        self._send_status()

    def face(self, opponent: str) -> None:
        self.opponent = set_opponent(self.learner, opponent)
        self._send_status()

    def change_map(self, game: Game) -> None:
        self.learner.change_rules(game)
        self._new_sample()

    def save(self) -> None:
        if self.path is None or not may_write(self.learner, self.path):
            self.path = new_agent_path(self.learner)
        save_agent(self.learner, self.path)
        self._send_status()
        self.link.send(Saved(self.path))

    def step(self, to_the_end: bool = False) -> None:
        """Learn from one move of the game on show, or from the rest of that game."""
        with self.watch.running():
            step = self.learner.step()
            while to_the_end and not self.learner.practice.lanes.idle[0]:
                step = self.learner.step()
        after, seat = step.after, step.decision.seat
        game = after.game
        seat = seat if game.simultaneous else after.to_move
        values = (
            {} if after.is_over else {seat: self.learner.analyze(after, seat, self.learner.epsilon)}
        )
        landed = after if game.simultaneous or game.solo else step.before.play(step.decision.move)
        frame = make_frame(make_scene(after), values, [step.decision], [landed], self._field())
        self.link.send(
            LearnFrame(frame, self._players(step.decision.seat), sample=False, update=step.update)
        )
        self._send_status()

    def tick(self) -> float | None:
        now = perf_counter()
        self._owed = min(self._owed + (now - self._paced_at) * self.speed, max(1, self.speed / 4))
        self._elapsed += now - self._paced_at if self.speed else 0
        self._paced_at = now
        if self.speed > FOLLOWED:
            self._learn_a_slice(now)
            if now >= self._sample_due:
                self._move_sample()
        elif self.speed and self._owed >= 1:
            self._owed -= 1
            self.step()
        if self.monitor.work():
            self._send_charts()
        if self.speed and now - self._reported_at >= STATUS_EVERY:
            self._send_status()
        if not self.speed:
            return 0.05 if self.monitor.behind else None
        return 0 if self._owed >= 1 or self.speed == FULL_SPEED else 0.015

    def _learn_a_slice(self, now: float) -> None:
        learner, before = self.learner, self.learner.steps
        steps = MOST_STEPS if self.speed == FULL_SPEED else int(self._owed * learner.lanes_in_use)
        with self.watch.running():
            learner.advance(steps, now + SLICE)
        self._owed = (
            0
            if self.speed == FULL_SPEED
            else self._owed - (learner.steps - before) / learner.lanes_in_use
        )

    def _new_sample(self) -> None:
        self._positions = [self.learner.game.start()]
        self._decisions: list[Decision] = []
        self._seat = self.learner.episodes % len(self.learner.game.seats)  # the learner's
        self._show_sample()

    def _move_sample(self) -> None:
        position = self._positions[-1]
        if not self._next or position.ply >= position.game.move_cap:
            self._new_sample()
            return
        self._positions = [position, position.play(*(made.move for made in self._next))]
        self._decisions = [*self._decisions[-1:], *self._next]
        self._show_sample()

    def _show_sample(self) -> None:
        learner, position = self.learner, self._positions[-1]
        self._next, values = [], {}
        for seat in position.seats_due:
            own = learner.decide(position, seat, learner.epsilon, training=True)
            rival = self.opponent if seat != self._seat else None
            self._next.append(rival.decide(position, seat) if rival else own)
            if own.values and not (rival and position.game.simultaneous):
                values[seat] = own.values
        frame = make_frame(
            make_scene(position), values, self._decisions, self._positions, self._field()
        )
        self.link.send(LearnFrame(frame, self._players(self._seat), sample=True))
        pause = min(0.6, max(0.12, 15 / position.game.move_cap))
        self._sample_due = perf_counter() + (FINAL_PAUSE if position.is_over else pause)

    def _field(self) -> Field | None:
        return whole_field(self.learner, self.learner.game, self.learner.epsilon)

    def _players(self, seat: int) -> list[str]:
        """Who sits where, when the learner has `seat`."""
        own, rival = self.learner.name, (self.opponent or self.learner).name
        return [rival, own] if seat else [own, rival]

    def _send_status(self) -> None:
        learner, now = self.learner, perf_counter()
        if (elapsed := now - self._reported_at) >= STATUS_EVERY:
            latest = (learner.steps - self._reported_steps) / elapsed
            self._rate += (latest - self._rate) * (min(1.0, elapsed / 2) if self._rate else 1)
            self._reported_at, self._reported_steps = now, learner.steps
        status = LearnStatus(
            steps=learner.steps,
            episodes=learner.episodes,
            states=learner.states_seen,
            forgetting=bool(learner.table.counts[FORGOTTEN]),
            lanes=learner.lanes_in_use,
            epsilon=learner.epsilon,
            rate=self._rate if self.speed else 0.0,
            seconds=self.watch.seconds,
            elapsed=self._elapsed,
        )
        self.link.send(status)

    def _send_charts(self) -> None:
        monitor = self.monitor
        scores = {name: curve.points for name, curve in monitor.scores.items()}
        readings = {name: curve.points for name, curve in monitor.readings.items()}
        self.link.send(LearnCharts(scores, readings, monitor.games))
