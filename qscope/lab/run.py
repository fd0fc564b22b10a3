"""One learner in the Learn tab, with its past, its charts and its board."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from agents.learner import Diverged, Learner
from agents.registry import method_of
from agents.settings import Knob
from agents.table import FORGOTTEN
from game.base import Game
from qscope.formats.agent_file import may_write, save_agent
from qscope.lab.album import Pages, keep_sample, next_milestone
from qscope.lab.compiling import Stopwatch
from qscope.lab.history import Change, History
from qscope.lab.insight import Oracle
from qscope.lab.library import new_agent_path
from qscope.lab.monitor import Monitor, Points
from qscope.lab.pin import Pin, Pinned
from qscope.lab.slices import SLICE
from qscope.lab.stage import Stage
from qscope.lab.training import SELF_PLAY, Plan

RATE_EVERY = 0.2


@dataclass(frozen=True)
class LearnSetup:
    run: int
    game: Game
    opponent: str
    knobs: Sequence[Knob]
    settings: Mapping[str, Any]
    seconds: float  # the preset's training time
    seed: int


@dataclass(frozen=True)
class LearnStatus:
    run: int
    steps: int
    furthest: int  # more than `steps` once it has been rewound
    episodes: int
    states: int
    forgetting: bool  # the table is full, so `states` is an estimate
    lanes: int
    epsilon: float
    rate: float  # moves a second
    seconds: float  # spent learning
    elapsed: float  # seconds not paused
    finished: bool
    trouble: str  # how it diverged, if it has
    seeking: bool


@dataclass(frozen=True)
class LearnCharts:
    run: int
    scores: Mapping[str, Points]
    readings: Mapping[str, Points]
    games: int  # behind each score
    truth: str  # what the distance is from
    pinned: Pinned | None


class Run:
    def __init__(self, number: int, plan: Plan) -> None:
        self.number = number
        self.learner, self.budget = plan.prepare()
        self.learner.inspected = True
        rewinds = method_of(self.learner.method).family.rewinds
        self.history = History(self.learner) if rewinds else None
        self.watch, self.stage = Stopwatch(), Stage(number)
        self.monitor = Monitor(self.learner, self._new_oracle())
        self.pin: Pin | None = None
        self.album: Pages = {}
        self.path: Path | None = None
        self.furthest, self.trouble = 0, ""
        self.seeking: Iterator[Learner[Any]] | None = None
        self._rate, self._rated_at, self._rated_steps = 0.0, perf_counter(), 0

    def _new_oracle(self) -> Oracle:
        return Oracle(self.learner.game, self.learner, self.learner.opponent)

    @property
    def can_learn(self) -> bool:
        return not (self.trouble or self.learner.finished)

    @property
    def rewound(self) -> bool:
        return bool(self.seeking) or self.learner.steps < self.furthest

    def _go_on_from_here(self) -> None:
        if self.history and self.rewound:
            self.seeking = None
            self.history.forget_the_future(self.learner)
            self.monitor.cut(self.learner.steps)
            if self.pin:
                self.pin.cut(self.learner.steps)
            self.furthest = self.learner.steps

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """A run that diverges stops, and stays to be looked at."""
        try:
            yield
        except Diverged as error:
            self.trouble, self.seeking = str(error), None
        self.furthest = max(self.furthest, self.learner.steps)

    def advance(self, steps: int, deadline: float) -> None:
        self._go_on_from_here()
        keep_sample(self.learner, self.album)
        steps = min(steps, next_milestone(self.learner.steps) - self.learner.steps)
        with self.surviving(), self.watch.running():
            self.learner.advance(steps, deadline)
        if self.history and not self.trouble:
            self.history.keep(self.learner)

    def step(self, to_the_end: bool) -> None:
        self._go_on_from_here()
        keep_sample(self.learner, self.album)
        with self.surviving():
            with self.watch.running():
                step = self.learner.step(to_the_end)
            self.stage.show_step(self.learner, step)
            if self.history:
                self.history.keep(self.learner)
            if self.pin:
                self.pin.follow(self.learner)

    def change(self, change: Change) -> None:
        self._go_on_from_here()
        problem = self._problem()
        with self.surviving():
            if self.history:
                self.history.make(change, self.learner)
            else:
                change(self.learner)
        if problem != self._problem():
            self.monitor.watch(self.learner, self._new_oracle())

    def _problem(self) -> tuple[object, ...]:
        """What the truth depends on."""
        return (
            self.learner.game,
            getattr(self.learner.settings, "gamma", 1),
            self.learner.opponent_name,
        )

    def seek(self, steps: int) -> None:
        if self.history:
            self.trouble = ""
            self.seeking = self.history.go_to(min(steps, self.furthest), self.learner, SLICE)

    def seek_further(self) -> None:
        problem, oracle = self._problem(), self.monitor.oracle
        with self.surviving():
            deadline = perf_counter() + SLICE
            for self.learner in self.seeking or ():  # noqa: B020
                if perf_counter() > deadline:
                    break
            else:
                self.seeking = None
        self.monitor.watch(
            self.learner, oracle if problem == self._problem() else self._new_oracle()
        )

    def sample_games(self) -> Pages:
        """Up to the present moment. Those after a moment rewound to stay until it goes on."""
        pages = dict(self.album)
        keep_sample(self.learner, pages, latest=True)
        return pages

    def save(self) -> Path:
        self.learner.album = self.sample_games()
        if self.path is None or not may_write(self.learner, self.path):
            self.path = new_agent_path(self.learner)
        save_agent(self.learner, self.path)
        return self.path

    def setup(self) -> LearnSetup:
        learner = self.learner
        now, opponent = learner.settings, learner.opponent_name or SELF_PLAY
        knobs, seconds = now.knobs(learner.game), self.budget.seconds
        return LearnSetup(
            self.number, learner.game, opponent, knobs, now.model_dump(), seconds, learner.seed
        )

    def status(self, running: bool, elapsed: float) -> LearnStatus:
        learner, now = self.learner, perf_counter()
        if (since := now - self._rated_at) >= RATE_EVERY or not running:
            latest = max(0, learner.steps - self._rated_steps) / since * running
            self._rate += (latest - self._rate) * (
                min(1.0, since / 2) if self._rate * running else 1
            )
            self._rated_at, self._rated_steps = now, learner.steps
        return LearnStatus(
            run=self.number,
            steps=learner.steps,
            furthest=self.furthest,
            episodes=learner.episodes,
            states=learner.states_seen,
            forgetting=bool(learner.table.counts[FORGOTTEN]),
            lanes=learner.lanes_in_use,
            epsilon=learner.exploration.epsilon,
            rate=self._rate * self.can_learn,
            seconds=self.watch.seconds,
            elapsed=elapsed,
            finished=learner.finished,
            trouble=self.trouble,
            seeking=bool(self.seeking),
        )

    def charts(self) -> LearnCharts:
        monitor, steps, truth = self.monitor, self.learner.steps, self.monitor.oracle.truth
        scores, readings = (
            {name: [p for p in curve.points if p[0] <= steps] for name, curve in curves.items()}
            for curves in (monitor.scores, monitor.readings)
        )
        if not truth:  # the map or γ has changed, and there is none any more
            readings = {k: v for k, v in readings.items() if k not in ("distance", "regret")}
        pinned = self.pin.report(self.learner, monitor.oracle) if self.pin else None
        about = truth.about if truth else ""
        return LearnCharts(self.number, scores, readings, monitor.games, about, pinned)
