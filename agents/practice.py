"""The games that a learner practises on: many at once, each in its own *lane*.

From the learner's side a step is one move of its own, and then whatever happens until it next has
to decide. Against an opponent that includes the reply. In self-play the learner decides for both
seats, so the next state belongs to the other seat, and its value changes sign.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.table import Arrays
from game.base import Game
from game.chance import below, draw_seed
from game.compiled import Flags, Floats, Ints, inline, inner, kernel
from game.position import Position
from game.rules import (
    CHANCE,
    LAST_CELL,
    OVER,
    PLY,
    TO_MOVE,
    Rules,
    is_legal,
    joint_move,
    start,
    view_of,
)

Opponent = Callable[[Ints, Ints, Ints], Ints]  # (states, seats, rng) to moves

RECENT = 32
ENDED, RETURNS = RECENT, RECENT + 1  # slots after the ring: how many games ended, and their sum


class Lanes(NamedTuple):
    states: Ints
    seats: Ints  # the seat that the learner decides for
    idle: Flags  # the game has ended or been cut off, and the lane waits for a new one
    totals: NDArray[np.float64]  # the first player's return
    seeds: Ints  # the game's chance, and
    played: NDArray[np.int16]  # its moves: from these two a saved run rebuilds the state
    episodes: Ints  # one slot: the games begun
    ended: NDArray[np.float64]  # a ring of the returns of the latest games
    rng: Ints
    scratch: Ints
    move_cap: int


@inner
def shaped(rules: Rules, state: Ints, reward: float, margin: float) -> float:
    """A reward, of which the share `margin` is for the score if the game is over."""
    return reward + margin * (rules.margin(state) - reward) if margin and state[OVER] else reward


@inner
def apply(rules: Rules, lanes: Lanes, lane: int, move: int, margin: float) -> float:
    """Play a move. Returns the first player's `shaped` reward."""
    state = lanes.states[lane]
    lanes.played[lane, state[PLY]] = move
    reward = rules.play(state, move)
    lanes.totals[lane] += reward
    return shaped(rules, state, reward, margin)


@inline
def note_ending(lanes: Lanes, lane: int) -> None:
    lanes.ended[int(lanes.ended[ENDED]) % RECENT] = lanes.totals[lane]
    lanes.ended[ENDED] += 1
    lanes.ended[RETURNS] += lanes.totals[lane]


@inner
def close_step(lanes: Lanes, lane: int, both_seats: bool) -> float:
    """End a step. Returns the factor for the next state's value: 1, −1, or 0 if the game is over.

    A game that is merely cut off keeps its factor, since it would have gone on.
    """
    state, mover = lanes.states[lane], lanes.seats[lane]
    lanes.idle[lane] = state[OVER] or state[PLY] >= lanes.move_cap
    if lanes.idle[lane]:
        note_ending(lanes, lane)
    if state[OVER]:
        return 0.0
    if both_seats:
        lanes.seats[lane] = state[TO_MOVE]
    return 1.0 if lanes.seats[lane] == mover else -1.0


@inner
def _reset(rules: Rules, lanes: Lanes, lane: int) -> None:
    start(rules, lanes.states[lane])
    lanes.states[lane, CHANCE] = lanes.seeds[lane]
    lanes.totals[lane] = 0.0


@inner
def begin(rules: Rules, lanes: Lanes, lane: int, opening: int) -> None:
    """Start a game. Half of them start with up to `opening` random moves."""
    state = lanes.states[lane]
    while lanes.idle[lane]:
        lanes.seeds[lane] = draw_seed(lanes.rng)
        _reset(rules, lanes, lane)
        for _ in range(max(0, below(lanes.rng, 2 * opening + 1) - opening)):
            if not state[OVER]:
                apply(rules, lanes, lane, rules.playout_move(state, lanes.scratch, lanes.rng), 0.0)
        lanes.idle[lane] = state[OVER]
    lanes.seats[lane] = state[TO_MOVE]
    lanes.episodes[0] += 1


@kernel
def _begin_all(rules: Rules, lanes: Lanes, which: Ints, opening: int, seat_count: int) -> None:
    for lane in which:
        begin(rules, lanes, lane, opening)
        if seat_count:
            lanes.seats[lane] = below(lanes.rng, seat_count)


@kernel
def _apply_all(
    rules: Rules, lanes: Lanes, which: Ints, moves: Ints, margin: float, rewards: Floats
) -> None:
    for index, lane in enumerate(which):
        reward = apply(rules, lanes, lane, moves[index], margin)
        rewards[lane] += reward * view_of(lanes.seats[lane])


@kernel
def _join_all(lanes: Lanes, which: Ints, moves: Ints, others: Ints, move_count: int) -> None:
    for index, lane in enumerate(which):
        others[index] = joint_move(lanes.seats[lane], moves[index], others[index], move_count)


@kernel
def _close_all(lanes: Lanes, which: Ints, both_seats: bool, signs: Floats) -> None:
    for lane in which:
        signs[lane] = close_step(lanes, lane, both_seats)


@kernel
def _rebuild(rules: Rules, lanes: Lanes, plies: Ints, joint_moves: int) -> bool:
    """Replay each lane's moves; False if one is illegal."""
    for lane in range(len(plies)):
        _reset(rules, lanes, lane)
        state = lanes.states[lane]
        for move in lanes.played[lane, : plies[lane]]:
            legal = 0 <= move < joint_moves or is_legal(rules, state, move, lanes.scratch)
            if state[OVER] or not legal:
                return False
            apply(rules, lanes, lane, np.int64(move), 0.0)  # type: ignore[arg-type]
        if not lanes.idle[lane] and (state[OVER] or state[PLY] > lanes.move_cap):
            return False
    return True


@kernel
def _retrace(rules: Rules, lanes: Lanes, state: Ints, cells: Ints) -> float:
    """Play the first lane's moves again, noting each position's last cell. Returns the total."""
    start(rules, state)
    state[CHANCE], cells[0], total = lanes.seeds[0], state[LAST_CELL], 0.0
    for ply in range(1, len(cells)):
        total += rules.play(state, np.int64(lanes.played[0, ply - 1]))  # type: ignore[arg-type]
        cells[ply] = state[LAST_CELL]
    return total


class Practice:
    def __init__(self, game: Game, count: int, rng: Ints) -> None:
        self.game = game
        self.opponent: Opponent | None = None  # with none, the learner takes every turn
        self.rewards = np.zeros(count, np.float32)  # of each lane's latest step, for the learner
        self.signs = np.zeros(count, np.float32)  # see close_step
        self.lanes = Lanes(
            states=game.new_states(count),
            seats=np.zeros(count, np.int64),
            idle=np.ones(count, np.bool_),
            totals=np.zeros(count),
            seeds=np.zeros(count, np.int64),
            played=np.zeros((count, game.move_cap + 2), np.int16),
            episodes=np.zeros(1, np.int64),
            ended=np.zeros(RETURNS + 1),
            rng=rng,
            scratch=game.scratch,
            move_cap=game.move_cap,
        )

    @property
    def all_compiled(self) -> bool:
        """Whether a kernel can play whole games with no help from Python."""
        return self.opponent is None

    def recent_return(self) -> float | None:
        """The first player's mean return over the latest games, exploration and all."""
        count = min(RECENT, int(self.lanes.ended[ENDED]))
        return float(self.lanes.ended[:count].mean()) if count else None

    def position(self, lane: int) -> Position:
        return Position(self.game, self.lanes.states[lane].copy(), float(self.lanes.totals[lane]))

    def retrace(self, ply: int) -> tuple[Position, list[int]]:
        """The first lane's game as it was at `ply`, and the last cell of each position up to it."""
        (state,), cells = self.game.new_states(1), np.zeros(ply + 1, np.int64)
        total = _retrace(self.game.rules, self.lanes, state, cells)
        return Position(self.game, state, total), cells.tolist()

    def move_at(self, ply: int) -> int:
        """The learner's move at `ply` of the first lane's game."""
        move = int(self.lanes.played[0, ply])
        both = divmod(move, self.game.move_count)
        return int(both[self.lanes.seats[0]]) if self.game.simultaneous else move

    def longest_opening(self, wanted: int) -> int:
        return 0 if self.game.simultaneous else min(wanted, self.game.move_cap // 2)

    def restart_first(self, opening: int = 0) -> None:
        if self.lanes.idle[0]:
            _begin_all(
                self.game.rules, self.lanes, np.zeros(1, np.int64), self.longest_opening(opening), 0
            )

    def restart_idle(self, opening: int = 0) -> None:
        """Start a game in every idle lane, and bring it to the learner's first turn."""
        opening = self.longest_opening(opening)
        seat_count = len(self.game.seats) if self.opponent else 0
        while len(which := np.flatnonzero(self.lanes.idle)):
            _begin_all(self.game.rules, self.lanes, which, opening, seat_count)
            if self.opponent and not self.game.simultaneous:
                self._reply(self.opponent, which, 0.0)
                self.lanes.idle[which] = self.lanes.states[which, OVER]

    def step(self, which: Ints, moves: Ints, margin: float) -> None:
        """Play the learner's `moves` in the lanes `which`; sets their `rewards` and `signs`."""
        lanes, game = self.lanes, self.game
        if self.opponent and game.simultaneous:
            joint = self.opponent(lanes.states[which], 1 - lanes.seats[which], lanes.rng)
            _join_all(lanes, which, moves, joint, game.move_count)
            moves = joint
        self.rewards[which] = 0
        _apply_all(game.rules, lanes, which, moves, margin, self.rewards)
        if self.opponent and not game.simultaneous:
            self._reply(self.opponent, which, margin)
        _close_all(lanes, which, self.opponent is None, self.signs)

    def _reply(self, opponent: Opponent, which: Ints, margin: float) -> None:
        states, seats = self.lanes.states, self.lanes.seats
        while True:
            which = which[(states[which, OVER] == 0) & (states[which, TO_MOVE] != seats[which])]
            if not len(which):
                return
            moves = opponent(states[which], 1 - seats[which], self.lanes.rng)
            _apply_all(self.game.rules, self.lanes, which, moves, margin, self.rewards)

    def _kept(self) -> Arrays:
        names = ("seats", "idle", "seeds", "played", "episodes", "rng")
        kept = {name: getattr(self.lanes, name) for name in names}
        return kept | {"rewards": self.rewards, "signs": self.signs}

    def pack(self) -> Arrays:
        return {**self._kept(), "plies": self.lanes.states[:, PLY].copy()}

    def unpack(self, arrays: Arrays) -> None:
        """States are rebuilt by the rules, since compiled code must never trust a file's."""
        for name, array in self._kept().items():
            array[...] = arrays[name]
        plies = np.zeros_like(self.lanes.seats)
        plies[...] = arrays["plies"]
        joint_moves = self.game.move_count**2 * self.game.simultaneous
        seated = np.isin(self.lanes.seats, range(len(self.game.seats))).all()
        if not (seated and _rebuild(self.game.rules, self.lanes, plies, joint_moves)):
            raise ValueError("its games in progress break the rules")
