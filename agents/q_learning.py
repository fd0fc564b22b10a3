"""Q-learning with a table:  δ = r + γ·max Q(s′,·) − Q(s,a),  then  Q(s,a) ← Q(s,a) + α·δ."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.exploration import best_of, epsilon_greedy, falling
from agents.learner import Learner
from agents.player import Assessment
from agents.practice import Lanes, apply, begin, close_step
from agents.settings import EpsilonSettings, setting
from agents.table import MISSING, Arrays, Table, claim, count_visit, find, look_up, make_table
from agents.values import Update
from game.base import Game
from game.compiled import Flags, Floats, Ints, inline, kernel
from game.rules import Rules, view_of

ERROR_SUM, ERROR_COUNT = len(Update._fields), len(Update._fields) + 1  # slots after an Update's


class QSettings(EpsilonSettings):
    alpha: float = setting(0.3, "Step size α", "How far each update moves Q towards its target.")
    table_mb: int = setting(
        64,
        "Table size, MB",
        "The memory limit. A full table forgets its least used states.",
        (1, 8192),
        slider=(1, 512),
        log=True,
        live=False,
    )


class Rates(NamedTuple):
    alpha: float
    gamma: float
    epsilon: float
    explore_steps: int
    margin: float


@inline
def q_update(old: float, reward: float, ahead: float, alpha: float, gamma: float) -> Update:
    """`ahead` is max Q(s′,·) as the mover sees it: negated if the other player moves next."""
    target = reward + gamma * ahead
    delta = target - old
    return Update(reward, ahead, target, delta, old, old + alpha * delta, alpha, gamma)


@inline
def _look_ahead(rules: Rules, table: Table, lanes: Lanes, lane: int) -> tuple[float, int]:
    """max Q(s′,·) over the sensible moves, and how many of them are now listed in the scratch."""
    count = rules.sensible_moves(lanes.states[lane], lanes.scratch)
    row = find(table, rules.key(lanes.states[lane], lanes.seats[lane]))
    return 0.0 if row == MISSING else best_of(table.q[row], lanes.scratch, count), count


@inline
def _learn(table: Table, row: int, move: int, reward: float, ahead: float, rates: Rates) -> Update:
    update = q_update(np.float64(table.q[row, move]), reward, ahead, rates.alpha, rates.gamma)
    table.q[row, move] = update.new
    count_visit(table, row, move)
    return update


@inline
def _note(log: NDArray[np.float64], update: Update) -> None:
    for slot in range(len(update)):
        log[slot] = update[slot]


@kernel
def _play_itself(
    rules: Rules,
    table: Table,
    lanes: Lanes,
    rates: Rates,
    first_step: int,
    steps: int,
    moves: Ints,
    explored: Flags,
    log: NDArray[np.float64],
) -> None:
    """The whole loop of self-play, in the first lane."""
    state, count, errors = lanes.states[0], 0, 0.0
    for step in range(first_step, first_step + steps):
        if lanes.idle[0] or step == first_step:
            if lanes.idle[0]:
                begin(rules, lanes, 0, 0)
            count = rules.sensible_moves(state, lanes.scratch)
        seat = lanes.seats[0]
        row = claim(table, rules.key(state, seat))
        epsilon = falling(rates.epsilon, rates.explore_steps, step)
        moves[0], explored[0] = epsilon_greedy(
            table.q[row], lanes.scratch, count, epsilon, lanes.rng
        )
        reward = view_of(seat) * apply(rules, lanes, 0, moves[0], rates.margin)
        sign, best = close_step(lanes, 0, True), 0.0
        if sign:
            best, count = _look_ahead(rules, table, lanes, 0)
        update = _learn(table, row, moves[0], reward, sign * best, rates)
        errors += abs(update.delta)
    _note(log, update)
    log[ERROR_SUM] += errors
    log[ERROR_COUNT] += steps


@kernel
def _read_keys(rules: Rules, lanes: Lanes, keys: Ints) -> None:
    for lane in range(len(keys)):
        keys[lane] = rules.key(lanes.states[lane], lanes.seats[lane])


@kernel
def _learn_round(
    rules: Rules,
    table: Table,
    lanes: Lanes,
    rates: Rates,
    span: tuple[int, int],
    taken: tuple[Ints, Ints, Floats, Floats],
    log: NDArray[np.float64],
) -> None:
    """Update from the steps that the lanes in `span` have just taken."""
    keys, moves, rewards, signs = taken
    for lane in range(span[0], span[1]):
        ahead = signs[lane] * _look_ahead(rules, table, lanes, lane)[0] if signs[lane] else 0.0
        row = claim(table, keys[lane])
        update = _learn(table, row, moves[lane], np.float64(rewards[lane]), ahead, rates)
        if lane == 0:
            _note(log, update)
        log[ERROR_SUM] += abs(update.delta)
        log[ERROR_COUNT] += 1


class QLearning(Learner[QSettings]):
    method = "q-learning"
    kind = "q"
    settings_class = QSettings

    def __init__(self, game: Game, settings: QSettings, seed: int) -> None:
        super().__init__(game, settings, seed)
        self.table = make_table(self.game, settings.table_mb, with_q=True)
        self._keys = np.zeros(settings.games, np.int64)  # of the states that the round started in
        self._log = np.zeros(ERROR_COUNT + 1)

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        q, visits = look_up(self.game.rules, self.table, states, seats)
        learned = np.where(visits > 0, q, np.float32(np.nan))
        return Assessment(self.game.move_mask(states, sensible=True), q, learned, visits)

    @property
    def lanes_in_use(self) -> int:
        return 1 if self.practice.all_compiled else len(self.moves)

    @property
    def _rates(self) -> Rates:
        now = self.settings
        return Rates(now.alpha, now.gamma, now.epsilon, now.explore_steps, now.margin)

    def _line_up(self) -> Ints:
        if not self.practice.all_compiled:
            return super()._line_up()
        if self.practice.lanes.idle[0]:
            begin(self.game.rules, self.practice.lanes, 0, 0)
        return np.zeros(1, np.int64)

    def _work(self, most: int) -> None:
        if not self.practice.all_compiled:
            super()._work(most)
            return
        steps = min(most, 500_000 // self.game.move_count)  # a few milliseconds
        run = (self.game.rules, self.table, self.practice.lanes, self._rates)
        _play_itself(*run, self.steps, steps, self.moves, self.explored, self._log)
        self.steps += steps

    def _play_round(self) -> int:
        which, lanes = self._line_up(), self.practice.lanes
        _read_keys(self.game.rules, lanes, self._keys)
        view = self.assess(lanes.states, lanes.seats, lanes.rng)
        self.moves, self.explored = self.pick(view, lanes.rng, self.epsilon)
        self.practice.step(which, self.moves, self.settings.margin)
        return len(which)

    def _absorb(self, count: int) -> None:
        first = len(self.moves) - self._uncounted
        taken = (self._keys, self.moves, self.practice.rewards, self.practice.signs)
        run = (self.game.rules, self.table, self.practice.lanes, self._rates)
        _learn_round(*run, (first, first + count), taken, self._log)

    def last_update(self) -> Update:
        return Update(*self._log[:ERROR_SUM].tolist())

    def readings(self) -> dict[str, float]:
        total, count = self._log[ERROR_SUM:].tolist()
        if count <= min(500, self.steps / 50):  # too few for a mean; they count towards the next
            return {"epsilon": self.epsilon}
        self._log[ERROR_SUM:] = 0
        return {"epsilon": self.epsilon, "td_error": total / count}

    def pack(self) -> Arrays:
        return {**super().pack(), "keys": self._keys}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self._keys[...] = arrays["keys"]
