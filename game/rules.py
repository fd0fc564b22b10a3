"""What every game's compiled rules offer. Play, training and search all go through these methods.

A *state* is a flat int64 array: the header slots below, then whatever the game needs. A *move* is
a number from 0. Where both players move at once, `play` takes the `joint_move` of the two.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.chance import below
from game.compiled import Flags, Ints, Planes, expose_methods, inline, kernel

CHANCE = 0  # a random generator: where chance acts, `play` draws from the state itself
TO_MOVE = 1
OVER = 2
PLY = 3  # moves played so far
LAST_CELL = 4  # where the last move landed, or NO_CELL
HEADER = 5  # the first slot that belongs to the game

NO_CELL = -1
EMPTY, FIRST, SECOND = 0, 1, 2  # what a cell holds


class NoParameters(NamedTuple):
    unused: int = 0  # numba cannot call a method on an empty tuple


class Rules:
    """A game's rules are a named tuple of its parameters that also derives from this class.

    Kernels call the methods just as Python does; numba compiles a kernel once for each class.
    It tells classes apart by name alone, so each needs a name of its own.
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        expose_methods(cls)

    def legal_moves(self, state: Ints, moves: Ints) -> int:
        """Write the legal moves of an unfinished game to `moves` in rising order; say how many."""
        raise NotImplementedError

    def play(self, state: Ints, move: int) -> float:
        """Make a legal move in place. Returns the first player's reward; the other loses it."""
        raise NotImplementedError

    def key(self, state: Ints, seat: int) -> int:
        """A number that stands for the state in a table. Saved agents depend on it."""
        raise NotImplementedError

    def cell(self, state: Ints, index: int) -> int:
        """What a cell holds, counting along the rows from the top left."""
        raise NotImplementedError

    @kernel
    def set_up(self, state: Ints) -> None:
        """Turn a zeroed state into the starting position."""

    def arrange(self, state: Ints, board: Ints) -> None:
        """Make the cells hold `board`, as a record of a game may."""
        raise NotImplementedError

    @kernel
    def force(self, state: Ints, move: int) -> float:
        """`play` for a record that was made under other rules."""
        return self.play(state, move)

    @kernel
    def observe(self, state: Ints, seat: int, planes: Planes) -> None:
        """Fill `planes[plane, cell]` with what a network sees. Saved agents depend on it."""
        for index in range(planes.shape[1]):
            held = self.cell(state, index)
            planes[0, index] = held == FIRST + seat
            planes[1, index] = held == SECOND - seat

    @kernel
    def cell_kind(self, state: Ints, index: int) -> int:
        """Which of the `cell_kinds` an n-tuple sees in a cell. Saved agents depend on it."""
        return self.cell(state, index)

    @kernel
    def changed_cells(self, before: Ints, after: Ints, cells: Ints) -> int:
        """List the cells whose kind one move has changed, and perhaps others; say how many."""
        count = 0
        for index in range(len(cells)):
            cells[count] = index
            count += self.cell_kind(before, index) != self.cell_kind(after, index)
        return count

    @kernel
    def sensible_moves(self, state: Ints, moves: Ints) -> int:
        """The legal moves that learners and search choose among: at least one, usually all."""
        return self.legal_moves(state, moves)

    @kernel
    def random_move(self, state: Ints, scratch: Ints, rng: Ints) -> int:
        """Any legal move, each as likely as the others."""
        return int(scratch[below(rng, self.legal_moves(state, scratch))])

    @kernel
    def playout_move(self, state: Ints, scratch: Ints, rng: Ints) -> int:
        """Any sensible move, each as likely as the others."""
        return self.random_move(state, scratch, rng)

    @kernel
    def margin(self, state: Ints) -> float:
        """The first player's lead in a finished game, from −1 to 1, where a game keeps a score."""
        return 0.0


@inline
def view_of(seat: int) -> float:
    """The factor that turns the first player's reward into this seat's."""
    return 1.0 - 2.0 * seat


@inline
def joint_move(seat: int, own: int, other: int, move_count: int) -> int:
    """The one number for two simultaneous moves, `own` being the move of `seat`."""
    return own * move_count + other if seat == 0 else other * move_count + own


@inline
def end_turn(state: Ints, cell: int, won: bool, full: bool) -> float:
    """Close a move that landed on `cell`; returns the reward. A win counts before a full board."""
    mover = state[TO_MOVE]
    state[TO_MOVE] = 1 - mover
    state[PLY] += 1
    state[LAST_CELL] = cell
    state[OVER] = won or full
    return view_of(mover) if won else 0.0


@inline
def copy_state(source: NDArray[Any], target: NDArray[Any]) -> None:
    for slot in range(len(source)):
        target[slot] = source[slot]


@kernel
def start(rules: Rules, state: Ints) -> None:
    for slot in range(len(state)):
        state[slot] = 0
    state[LAST_CELL] = NO_CELL
    rules.set_up(state)


@kernel
def read_board(rules: Rules, state: Ints, cells: Ints) -> None:
    for index in range(len(cells)):
        cells[index] = rules.cell(state, index)


@inline
def is_legal(rules: Rules, state: Ints, move: int, scratch: Ints) -> bool:
    found = False
    for index in range(rules.legal_moves(state, scratch)):
        found |= scratch[index] == move
    return found


@kernel
def mark_moves(rules: Rules, states: Ints, sensible: bool, scratch: Ints, marks: Flags) -> None:
    """Set `marks[game, move]` for the legal moves, or only the sensible ones, of each state."""
    for game in range(len(states)):
        if sensible:
            count = rules.sensible_moves(states[game], scratch)
        else:
            count = rules.legal_moves(states[game], scratch)
        for index in range(count):
            marks[game, scratch[index]] = True


@kernel
def read_keys(rules: Rules, states: Ints, seats: Ints, keys: Ints) -> None:
    for game in range(len(states)):
        keys[game] = rules.key(states[game], seats[game])


@kernel
def play_each(
    rules: Rules, states: Ints, which: Ints, moves: Ints, totals: NDArray[np.float64]
) -> None:
    """Play one move in each of the states `which`, adding the rewards to their `totals`."""
    for index, game in enumerate(which):
        totals[game] += rules.play(states[game], moves[index])
