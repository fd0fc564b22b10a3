"""Three small problems that each make one point, with the learners that make it.

None is a game: in each, what matters is the features or the approximator that it prescribes.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from agents.settings import DiscountSettings, Settings, choice, discount_setting, setting
from agents.td.updates import RUNAWAY, td_update
from game.chance import below, make_rng, uniform
from game.compiled import Doubles, Ints, inner, kernel

S = TypeVar("S", bound=Settings)
RUNNING_AWAY = 20  # values this many times their first size are diverging


def _alpha(default: float) -> Any:
    return setting(
        default, "Step size α", "How far each update goes.", slider=(1e-5, 0.1), log=True
    )


class Problem(ABC, Generic[S]):
    settings_class: type[S]
    measures: ClassVar[tuple[str, ...]]
    unit: ClassVar[str]  # of `advance`
    diverged = False

    def __init__(self, settings: S, seed: int) -> None:
        self.settings, self.rng = settings, make_rng(seed)

    @abstractmethod
    def advance(self, count: int) -> dict[str, float]:
        """Learn for this much longer. Returns its `measures`."""

    def _size(self, values: Doubles, at_first: float) -> dict[str, float]:
        size = float(np.linalg.norm(np.clip(values, -RUNAWAY, RUNAWAY)))
        self.diverged |= not size < RUNNING_AWAY * at_first
        return {"size": size if size < RUNAWAY else math.nan}


class StarSettings(Settings):
    gamma: float = discount_setting(0.99)
    alpha: float = _alpha(0.01)
    form: str = choice(
        "actions",
        "Form",
        "Q-learning from sampled moves, or expected sweeps of off-policy TD on the states' values.",
        ("actions", "states"),
    )


# The star's solid move leads to the last state, and its dashed move to any of the other six.
STAR = np.block([[2 * np.eye(6), np.zeros((6, 1)), np.ones((6, 1))], [np.zeros(6), 1, 2]])
DASHED, SOLID = range(2)


@inner
def _dot(features: Doubles, weights: Doubles) -> float:
    total = 0.0
    for index in range(len(weights)):
        total += features[index] * weights[index]
    return total


@kernel
def _star_q_learning(
    features: Doubles, weights: Doubles, alpha: float, gamma: float, steps: int, rng: Ints, at: Ints
) -> None:
    for _ in range(steps):
        after = below(rng, 7)  # it takes the solid move one time in seven
        move = SOLID if after == 6 else DASHED
        best = max(_dot(features[after, DASHED], weights), _dot(features[after, SOLID], weights))
        update = td_update(_dot(features[at[0], move], weights), 0.0, best, alpha, gamma)
        for index in range(len(weights)):
            weights[index] += alpha * update.delta * features[at[0], move, index]
        at[0] = after


class Star(Problem[StarSettings]):
    """Baird's: every reward is 0, weights of 0 would be exact, and yet they run away."""

    settings_class = StarSettings
    measures = ("size",)
    unit = "updates"

    def __init__(self, settings: StarSettings, seed: int) -> None:
        super().__init__(settings, seed)
        self.weights = np.array([1, 1, 1, 1, 1, 1, 10, 1, *[0] * 7], float)
        self._features = np.zeros((7, 2, 15))  # each dashed move has a weight of its own
        self._features[:, SOLID, :8], self._features[:, DASHED, 8:] = STAR, np.eye(7)
        self._at, self._first = (
            np.zeros(1, np.int64),
            float(np.linalg.norm(STAR @ self.weights[:8])),
        )

    def advance(self, count: int) -> dict[str, float]:
        now, solid = self.settings, self.weights[:8]
        with np.errstate(all="ignore"):
            if now.form == "actions":
                run = now.alpha, now.gamma, count, self.rng, self._at
                _star_q_learning(self._features, self.weights, *run)
            else:
                sweep = np.eye(8) + now.alpha / 7 * STAR.T @ (now.gamma * STAR[6] - STAR)
                solid[:] = np.linalg.matrix_power(sweep, count) @ solid
            return self._size(STAR @ solid, self._first)


class SpiralSettings(Settings):
    gamma: float = discount_setting(0.9)
    alpha: float = _alpha(2e-4)
    sampled: bool = setting(False, "Sampled", "Learn from one move at a time, not their mean.")


SPIRAL_MOVES = np.array([[1, 0, 1], [1, 1, 0], [0, 1, 1]]) / 2
SPIRAL_TURN = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / 2
SPIRAL_START = np.array([10.0, -7.0, -3.0])
GROWTH, SPIN = 0.05, math.sqrt(3) / 2


@kernel
def _spiral_values(theta: float, values: Doubles, slopes: Doubles) -> None:
    """v = exp(θ·(B + 0.05·I))·v₀ and its derivative. B turns the plane of v₀ at the rate SPIN."""
    scale, cosine, sine = math.exp(GROWTH * theta), math.cos(SPIN * theta), math.sin(SPIN * theta)
    for state in range(3):
        start, turned = SPIRAL_START[state], _dot(SPIRAL_TURN[state], SPIRAL_START) / SPIN
        values[state] = scale * (cosine * start + sine * turned)
        slopes[state] = GROWTH * values[state] + scale * SPIN * (cosine * turned - sine * start)


@kernel
def _spiral_td(
    theta: float, rates: tuple[float, float], sampled: bool, steps: int, rng: Ints, work: Doubles
) -> float:
    (alpha, gamma), values, slopes = rates, work[0], work[1]
    for _ in range(steps):
        _spiral_values(theta, values, slopes)
        if sampled:
            state = int(work[2, 0])
            work[2, 0] = after = (state + 2 * below(rng, 2)) % 3
            theta += alpha * (gamma * values[after] - values[state]) * slopes[state]
        else:
            for state in range(3):
                delta = gamma * _dot(SPIRAL_MOVES[state], values) - values[state]
                theta += alpha * delta * slopes[state] / 3
        if (
            not abs(values[0]) + abs(values[1]) < RUNNING_AWAY * 30
        ):  # further out, a step overshoots
            break
    _spiral_values(theta, values, slopes)
    return theta


class Spiral(Problem[SpiralSettings]):
    """Tsitsiklis and Van Roy's: on-policy TD with one parameter θ, and no reward, spirals out.

    There is one move, so Sarsa and Q-learning make the very same update.
    """

    settings_class = SpiralSettings
    measures = ("size",)
    unit = "updates"

    def __init__(self, settings: SpiralSettings, seed: int) -> None:
        super().__init__(settings, seed)
        self.theta, self._work = 0.0, np.zeros((3, 3))

    def advance(self, count: int) -> dict[str, float]:
        now = self.settings
        if self.diverged:
            return {"size": math.nan}
        rates = now.alpha, now.gamma
        self.theta = _spiral_td(self.theta, rates, now.sampled, count, self.rng, self._work)
        return self._size(self._work[0], float(np.linalg.norm(SPIRAL_START)))


class CorridorSettings(DiscountSettings):
    alpha: float = _alpha(2e-4)
    baseline: bool = setting(False, "Baseline", "Subtract a learned value from each return.")
    right: float = setting(0.1, "P(right)", "The policy that it starts from.", (0.01, 0.99))


LONGEST_WALK = 2000
BASELINE_RATE = 0.01
THETA, BASELINE, RETURNS, GRADIENTS, SQUARES = range(5)


@kernel
def _corridor_reinforce(
    run: Doubles, now: tuple[float, float, bool], episodes: int, rng: Ints, went: Ints
) -> None:
    alpha, gamma, baseline = now
    for _ in range(episodes):
        right, cell, length = 1 / (1 + math.exp(-run[THETA])), 0, 0
        while cell < 3 and length < len(went):
            went[length] = uniform(rng) < right
            cell = max(0, cell + (1 if went[length] != (cell == 1) else -1))
            length += 1
        gradient = total = 0.0
        known = run[BASELINE] * baseline
        for t in range(length - 1, -1, -1):
            total = gamma * total - 1
            gradient += (total - known) * (went[t] - right)  # the last factor is ∇log π
            run[BASELINE] += BASELINE_RATE * (total - run[BASELINE])
        run[THETA] = min(4.6, max(-4.6, run[THETA] + alpha * gradient))  # P(right) from 1% to 99%
        run[RETURNS] -= length
        run[GRADIENTS] += gradient
        run[SQUARES] += gradient**2


class Corridor(Problem[CorridorSettings]):
    """Sutton and Barto's short one: three cells that look alike, and the middle one swaps left and
    right. Each move costs 1, and only a policy that tosses a coin ever gets through.
    """

    settings_class = CorridorSettings
    measures = ("return", "gradient_variance", "right")
    unit = "episodes"

    def __init__(self, settings: CorridorSettings, seed: int) -> None:
        super().__init__(settings, seed)
        self._run, self._went = np.zeros(SQUARES + 1), np.zeros(LONGEST_WALK, np.int64)
        self._run[THETA] = math.log(settings.right / (1 - settings.right))

    def advance(self, count: int) -> dict[str, float]:
        now, run = self.settings, self._run
        run[RETURNS:] = 0
        _corridor_reinforce(run, (now.alpha, now.gamma, now.baseline), count, self.rng, self._went)
        returns, gradients, squares = run[RETURNS:].tolist()
        return {
            "return": returns / count if count else math.nan,
            "gradient_variance": (squares - gradients**2 / count) / (count - 1)
            if count > 1
            else math.nan,
            "right": 1 / (1 + math.exp(-run[THETA])),
        }


PROBLEMS: dict[str, type[Problem[Any]]] = {"star": Star, "spiral": Spiral, "corridor": Corridor}
