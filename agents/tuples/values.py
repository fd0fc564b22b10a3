"""V(s) = tanh Σ weights, for the player who has just moved, and so the value of each move.

What a tuple's cells hold, read as the digits of a number, picks its weight. Those numbers are kept
up as cells change, so scoring a move costs only the tuples that it touches.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.practice import shaped
from agents.tuples.layout import Layout
from game.base import Game
from game.compiled import Floats, Ints, inner, kernel
from game.rules import OVER, TO_MOVE, Rules, copy_state, view_of

Indices = NDArray[np.uint32]


class Net(NamedTuple):
    weights: Floats  # [mover, weight]
    firsts: Indices  # a cell's uses are those from its entry here to the next cell's
    tuples: Indices  # for each use: the tuple,
    digits: Indices  # and the cell's place value in it


class Reader(NamedTuple):
    """One thread's view of the board that it last looked at."""

    kinds: Ints  # of each cell
    picked: Indices  # each tuple's weight
    current: Floats
    shifts: Indices  # all 0 between moves
    changed: Ints
    after: Ints  # a state
    q: Floats


def table_size(game: Game, layout: Layout) -> int:
    return int(game.cell_kinds ** layout.cells.shape[1])


def make_net(game: Game, layout: Layout) -> Net:
    cells, length = layout.cells.ravel(), layout.cells.shape[1]
    order = np.argsort(cells, kind="stable")
    return Net(
        np.zeros((2, (layout.tables.max() + 1) * table_size(game, layout)), np.float32),
        np.searchsorted(cells[order], np.arange(math.prod(game.shape) + 1)).astype(np.uint32),
        (order // length).astype(np.uint32),
        (game.cell_kinds ** (order % length)).astype(np.uint32),
    )


def make_reader(game: Game, layout: Layout) -> Reader:
    count, cells = len(layout.cells), math.prod(game.shape)
    return Reader(
        kinds=np.zeros(cells, np.int64),
        picked=(layout.tables * table_size(game, layout)).astype(np.uint32),
        current=np.zeros(count, np.float32),
        shifts=np.zeros(count, np.uint32),
        changed=np.zeros(cells, np.int64),
        after=game.start().state,
        q=np.zeros(game.move_count, np.float32),
    )


@inner
def _shift(net: Net, cell: int, change: int, indices: Indices) -> None:
    for use in range(net.firsts[cell], net.firsts[cell + 1]):
        indices[net.tuples[use]] += np.uint32(change) * net.digits[use]


@inner
def look_at(rules: Rules, net: Net, reader: Reader, state: Ints) -> None:
    """Bring `picked` up to date with this board."""
    for cell in range(len(reader.kinds)):
        kind = rules.cell_kind(state, cell)
        if kind != reader.kinds[cell]:
            _shift(net, cell, kind - reader.kinds[cell], reader.picked)
            reader.kinds[cell] = kind


@kernel
def score_moves(
    rules: Rules, net: Net, reader: Reader, state: Ints, moves: Ints, margin: float
) -> None:
    """Set `q[move]` for these moves. One that ends the game is worth its reward."""
    look_at(rules, net, reader, state)
    weights, after, base = net.weights[state[TO_MOVE]], reader.after, np.float32(0)
    for number in range(len(reader.picked)):
        reader.current[number] = weights[reader.picked[number]]
        base += reader.current[number]
    for move in moves:
        copy_state(state, after)
        reward = rules.play(after, move)
        if after[OVER]:
            reader.q[move] = view_of(state[TO_MOVE]) * shaped(rules, after, reward, margin)
            continue
        count, total = rules.changed_cells(state, after, reader.changed), base
        for cell in reader.changed[:count]:
            _shift(net, cell, rules.cell_kind(after, cell) - reader.kinds[cell], reader.shifts)
        for cell in reader.changed[:count]:
            for number in net.tuples[net.firsts[cell] : net.firsts[cell + 1]]:
                index = np.uint32(reader.picked[number] + reader.shifts[number])
                total += weights[index] - reader.current[number]
                reader.shifts[number] = 0
        reader.q[move] = squash(total)


@inner
def squash(total: np.float32) -> float:
    """tanh, by one exponential, which is quicker."""
    return 1 - 2 / (1 + math.exp(2 * min(float(total), 20.0)))


@kernel
def score_all(
    rules: Rules, net: Net, reader: Reader, states: Ints, margin: float, scratch: Ints, q: Floats
) -> None:
    for row in range(len(states)):
        moves = scratch[: rules.sensible_moves(states[row], scratch)]
        score_moves(rules, net, reader, states[row], moves, margin)
        for move in moves:
            q[row, move] = reader.q[move]
