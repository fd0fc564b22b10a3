"""Is it learning? Test matches and readings taken during a run, without disturbing it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from agents.exact.exploitability import exploitability
from agents.exact.truth import Gauge
from agents.learner import Learner
from agents.player import Player
from agents.practice import ENDED, RETURNS
from agents.registry import make_built_in
from game.base import Game
from game.chance import make_rng
from game.compiled import Ints
from qscope.lab.insight import Oracle
from qscope.lab.match import Series

SHARE = 0.15  # of the time goes to test matches
BURST = 0.06  # seconds of testing at a stretch
PAUSE = 0.25  # seconds between points, at least
EPISODES = 10  # behind each point of the return in training, at least
MOST_POINTS = 240
GREEDY, EXPLORING = "greedy", "in training"  # the returns of a game for one

READINGS = {
    "exploitability": (
        "Exploitability",
        "Its distance from the equilibrium: what an opponent who knew its policy would win a "
        "throw, 0 at best and 1 at worst.",
    ),
    "distance": (
        "Distance from the truth",
        "The root mean square gap between its values and the exact ones, those of {truth}.",
    ),
    "regret": (
        "Value lost a move",
        "What its move gives away on average, by the exact values of {truth}.",
    ),
    "change": ("Largest change", "The most that the latest sweep changed any value."),
    "moved": ("Change in Q", "The mean size of the change that your code made to Q(s,a)."),
    "td_error": ("TD error", "The mean size of δ, the gap between a Q-value and its target."),
    "loss": ("Loss", "Half the mean squared gap between the network's Q-values and their targets."),
    "value_loss": ("Value loss", "Half the mean squared error of its guess at the return."),
    "epsilon": ("Exploration ε", "The chance of playing a move at random."),
    "entropy": ("Entropy", "How spread out its policy is; 0 means always one move."),
}

Points = list[tuple[float, float]]


@dataclass
class Curve:
    """Points of (moves learned from, value). Neighbours are averaged to keep it short."""

    points: Points = field(default_factory=list)
    merged: int = 1  # readings in each point
    filling: int = 0  # readings in the last point, while it is incomplete

    def add(self, steps: float, value: float) -> None:
        if self.filling:
            mean = self.points.pop()[1]
            value = mean + (value - mean) / (self.filling + 1)
        self.points.append((steps, value))
        self.filling = (self.filling + 1) % self.merged
        if len(self.points) > MOST_POINTS and not self.filling:
            first, *rest = self.points
            pairs = zip(rest[::2], rest[1::2], strict=True)
            self.points = [first, *((b[0], (a[1] + b[1]) / 2) for a, b in pairs)]
            self.merged *= 2

    def cut(self, steps: int) -> None:
        """Drop what came after this moment, and be as fine-grained as what is left allows."""
        self.points, self.filling = [point for point in self.points if point[0] <= steps], 0
        self.merged = 1 if len(self.points) < MOST_POINTS / 2 else self.merged


def named_curves(
    game: Game, runs: Mapping[str, tuple[Mapping[str, Points], Mapping[str, Points]]]
) -> dict[str, dict[str, Points]]:
    """From each run's scores and readings: the curves by measure, and then by run."""
    found: dict[str, dict[str, Points]] = {}
    prefixes = "Return, " if game.solo else "Score against ", ""
    titles = {name: title for name, (title, _) in READINGS.items()} | {"states": "States seen"}
    for run, kinds in runs.items():
        for prefix, curves in zip(prefixes, kinds, strict=True):
            for name, points in curves.items():
                if points and (prefix or name in titles):
                    found.setdefault(prefix + titles.get(name, name), {})[run] = points
    return found


class TrainingReturns:
    def __init__(self) -> None:
        self._learner: Learner[Any] | None = None
        self._ended = self._total = 0.0

    def mean(self, learner: Learner[Any], least: int) -> float | None:
        """Over its episodes since the last mean, once there are at least this many."""
        if learner is not self._learner:
            self._learner, self._ended, self._total = learner, 0.0, 0.0
        ended, total = learner.practice.lanes.ended[ENDED : RETURNS + 1].tolist()
        if ended - self._ended < least:
            return None
        mean = (total - self._total) / (ended - self._ended)
        self._ended, self._total = ended, total
        return float(mean)


class Monitor:
    def __init__(self, learner: Learner[Any], oracle: Oracle) -> None:
        game = learner.game
        self.learner, self.oracle = learner, oracle
        self._probes: Ints | None = None
        self._gauge: Gauge | None = None
        self.rng = make_rng(learner.seed, stream=2)
        names = ["random", "mcts:100" if game.move_count < 50 else "mcts:30"]
        if game.simultaneous:
            names = [f"biased:{move}" for move in game.move_names]
        self.rivals: list[Player] = [make_built_in(name, game) for name in names]
        self.games = 2 * max(2, min(100, 2000 // game.move_cap))
        if game.solo:
            self.rivals, self.games = [learner], 100
            names = [GREEDY, EXPLORING][: 1 + learner.plays_games]
            if learner.predicts and learner.plays_games:  # its policy never changes
                self.rivals, names = [], [EXPLORING]
        self.scores = {name: Curve() for name in names}
        self.readings: dict[str, Curve] = {}
        self._returns = TrainingReturns()
        self._series: list[Series] = []
        self._tested_at = self._read_at = -1
        self._free_at = self._next_reading = 0.0

    def watch(self, learner: Learner[Any], oracle: Oracle) -> None:
        """Go on with a learner that has been changed, or has taken the last one's place."""
        self._probes = self._probes if oracle is self.oracle else None
        self.learner, self.oracle, self._series = learner, oracle, []
        self.rivals = [learner] if learner.game.solo and self.rivals else self.rivals

    def cut(self, steps: int) -> None:
        for curve in (*self.scores.values(), *self.readings.values()):
            curve.cut(steps)

    def stop(self) -> None:
        self._series, self._tested_at = [], self.learner.steps
        self._read_at = self._tested_at

    def work(self) -> bool:
        """Test a little if it is time to. Returns whether a curve has grown."""
        began = perf_counter()
        grown = began >= self._next_reading and self._read()
        if began >= self._free_at and (self._series or self._tested_at != self.learner.steps):
            grown |= self._test(began + BURST)
            rest = min(perf_counter() - began, 2 * BURST) * (1 / SHARE - 1)
            self._free_at = perf_counter() + (rest if self._series else max(rest, PAUSE))
        return grown

    @property
    def behind(self) -> bool:
        """Whether the learner has changed since its last test began."""
        return bool(self._series) or {self._tested_at, self._read_at} != {self.learner.steps}

    def catch_up(self) -> None:
        """Add a point to every curve, now."""
        self._series = []
        self._read()
        self._test(np.inf)

    def take_baseline(self, seconds: float) -> None:
        """Test the learner before it has learned anything, if that takes no longer than this."""
        self._distances(0)  # compiles
        self._distances(seconds)
        self._read()
        for rival in self.rivals:
            Series(self.learner.game, (self.learner, rival), 2, self.rng).advance()  # compiles
        self._test(perf_counter() + seconds)

    def _read(self) -> bool:
        learner = self.learner
        if self._read_at == learner.steps:
            return False
        self._read_at, began = learner.steps, perf_counter()
        readings = learner.readings() | {"states": learner.states_seen} | self._distances(BURST / 2)
        if learner.game.simultaneous and not learner.adapts:
            readings["exploitability"] = exploitability(learner)
        if learner.game.solo and (recent := self._returns.mean(learner, EPISODES)) is not None:
            self.scores[EXPLORING].add(learner.steps, recent)
        for name, value in readings.items():
            if np.isfinite(value):
                self.readings.setdefault(name, Curve()).add(learner.steps, value)
        self._next_reading = perf_counter() + max(PAUSE, min(BURST, perf_counter() - began) / SHARE)
        return True

    def _distances(self, seconds: float) -> dict[str, float]:
        """None until the solver, given this much more time, has its answers."""
        if self.oracle.truth is None or self.learner.game.simultaneous:
            return {}
        if self._probes is None:
            self._probes, self._gauge = self.oracle.truth.probes(), None
        if not self._gauge and (truth := self.oracle.knows(self._probes, seconds)):
            self._gauge = Gauge(truth, self._probes)
        return self._gauge.read(self.learner) if self._gauge else {}

    def _test(self, deadline: float) -> bool:
        game, grown = self.learner.game, False
        if not self._series:
            self._tested_at = self.learner.steps
            self._series = [
                Series(game, (self.learner, rival), self.games, self.rng) for rival in self.rivals
            ]
        while self._series and perf_counter() < deadline:
            if not self._series[0].advance():
                self._note(self._series.pop(0))
                grown = True
        return grown

    def _note(self, series: Series) -> None:
        game, steps, returns = series.game, self.learner.steps, series.returns
        if game.solo:
            self.scores[GREEDY].add(steps, returns.mean())
            return
        # Rock-paper-scissors is scored by the throw, which shows a small edge sooner.
        gains = returns[0] / game.move_cap if game.simultaneous else np.sign(returns[0])
        self.scores[series.players[1].name].add(steps, (1 + gains.mean()) / 2)
