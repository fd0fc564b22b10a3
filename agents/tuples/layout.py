"""Which cells make up each n-tuple. Tuples that are images of each other share their weights."""

from typing import NamedTuple

import numpy as np

from game.base import Game
from game.boards import DIRECTIONS, square_symmetries
from game.chance import below, make_rng
from game.compiled import Flags, Ints
from game.gomoku import Gomoku
from game.hex import NEIGHBOURS, Hex
from game.othello import Othello

AROUND = (*DIRECTIONS, *((-down, -right) for down, right in DIRECTIONS))
FEWEST_STONES = 3  # in a pattern of Gomoku's that is learned


class Layout(NamedTuple):
    cells: Ints  # [tuple, place]
    tables: Ints  # each tuple's table of weights


def _lines(game: Game, length: int) -> Layout:
    """Every straight run, both ways. One is as good as another, so there is a single table."""
    size, steps = game.shape[0], np.arange(length)
    runs = [
        (row + down * steps) * size + column + right * steps
        for row, column in np.ndindex(game.shape)
        for down, right in AROUND
        if 0 <= row + down * (length - 1) < size and 0 <= column + right * (length - 1) < size
    ]
    return Layout(np.array(runs, np.int64), np.zeros(len(runs), np.int64))


def _walks(game: Game, length: int, coverage: int) -> Layout:
    """Random walks, each from a cell that few have crossed yet. Every run has the same ones."""
    (rows, columns), rng = game.shape, make_rng(0)
    ways = NEIGHBOURS if isinstance(game, Hex) else AROUND
    symmetries = square_symmetries(rows, 0) if isinstance(game, Othello) else game.symmetries()
    crossed, found = np.zeros(rows * columns, np.int64), []
    while crossed.mean() < coverage:
        rarest = np.flatnonzero(crossed == crossed.min())
        walk = [int(rarest[below(rng, len(rarest))])]
        row, column = divmod(walk[0], columns)
        while len(walk) < length:
            down, right = ways[below(rng, len(ways))]
            if 0 <= row + down < rows and 0 <= column + right < columns:
                row, column = row + down, column + right
                walk += {row * columns + column} - {*walk}
        found += [order[walk] for order, _ in symmetries]
        np.add.at(crossed, found[-len(symmetries) :], 1)
    return Layout(np.array(found, np.int64), np.arange(len(found)) // len(symmetries))


def lay_out(game: Game, length: int, coverage: int) -> Layout:
    rows, columns = game.shape
    if isinstance(game, Gomoku):
        return _lines(game, min(length, rows))
    return _walks(game, min(length, rows * columns), coverage)


def idle_patterns(game: Game, layout: Layout) -> Flags:
    """All of Gomoku's lines share a table, so a nearly empty pattern counts hundreds of times in
    one position. Its weight would overshoot at each update, and drown those that matter."""
    if not isinstance(game, Gomoku):
        return np.zeros(0, np.bool_)
    stones = np.zeros(1, np.int64)
    for _ in range(layout.cells.shape[1]):
        stones = np.concatenate([stones, stones + 1, stones + 1])
    return np.tile(stones < min(FEWEST_STONES, stones.max()), layout.tables.max() + 1)
