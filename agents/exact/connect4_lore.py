"""What makes Connect Four quick to prove: threats, a pairing strategy, and a book of openings."""

from typing import NamedTuple

import numpy as np

from agents.exact.proof import DRAW, NO, UNDECIDED, WIN, YES, Lore
from game.boards import has_run, ones
from game.compiled import Ints, inline, inner, kernel
from game.connect4 import COLUMNS, DISCS, ROWS, STRIDE
from game.documents import SHIPPED
from game.rules import PLY, TO_MOVE, Rules

BOOK = SHIPPED / "assets" / "connect4-openings.npy"  # written by tools/opening_book.py
BOOK_PLIES = 6
MIRRORED_PLIES = 14  # later, a position's mirror image hardly ever turns up

COLUMN = (1 << ROWS) - 1
BOTTOM = sum(1 << STRIDE * column for column in range(COLUMNS))
BOARD = BOTTOM * COLUMN
ODD_ROWS = BOTTOM * 0b010101  # counting from 1 at the bottom
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)


@inner
def _threats(own: int, taken: int) -> int:
    """The empty cells that would complete a four."""
    cells = own << 1 & own << 2 & own << 3
    for step in (STRIDE - 1, STRIDE, STRIDE + 1):
        cells |= own << step & own << 2 * step & (own << 3 * step | own >> step)
        cells |= own >> step & own >> 2 * step & (own >> 3 * step | own << step)
    return cells & BOARD & ~taken


@inner
def _playable(taken: int) -> int:
    return taken + BOTTOM & BOARD


@inner
def _safe_cells(other: int, taken: int) -> int:
    """The playable cells after which the other player cannot win at once."""
    threats = _threats(other, taken)
    forced = _playable(taken) & threats
    if forced & forced - 1:
        return 0
    return (forced or _playable(taken)) & ~(threats >> 1)


@inner
def _rows_of_four(cells: int) -> int:
    """The left ends of the horizontal fours."""
    return cells & cells >> STRIDE & cells >> 2 * STRIDE & cells >> 3 * STRIDE


@inner
def _ceiling(first: int, taken: int) -> int:
    """The most that the first player, to move, can get against a pairing strategy.

    The second player answers each disc on an odd row with one on top of it, and each other disc
    with another playable cell of an even row. That leaves it every even-row cell not yet playable.
    """
    first |= ODD_ROWS & ~taken | _playable(taken)
    second = BOARD & ~first
    for step in (1, STRIDE - 1, STRIDE + 1):
        if first & first >> step & first >> 2 * step & first >> 3 * step:
            return WIN
    too_late = _rows_of_four(second)  # a four right above one of these is never completed
    for _ in range(ROWS - 1):
        too_late |= too_late << 1 & BOARD
    if _rows_of_four(first) & ~too_late:
        return WIN
    return DRAW - has_run(second, STRIDE, 4)


@inline
def shared_key(state: Ints) -> int:
    """One key for a position and its mirror image."""
    key, mirrored = state[DISCS] + (state[DISCS] | state[DISCS + 1]), 0
    for column in range(COLUMNS):
        mirrored = mirrored << STRIDE | key >> STRIDE * column & 2**STRIDE - 1
    return int(min(key, mirrored))


class _Book(NamedTuple):
    entries: Ints  # in rising order: four times a position's key, plus its value, plus 1


class ConnectFourLore(_Book, Lore):
    @kernel
    def identify(self, rules: Rules, state: Ints) -> int:
        return shared_key(state) if state[PLY] <= MIRRORED_PLIES else rules.key(state, 0)

    @kernel
    def foresee(self, state: Ints, move: int) -> int:
        disc = _playable(state[DISCS] | state[DISCS + 1]) & COLUMN << STRIDE * move
        key = state[DISCS] + (state[DISCS] | state[DISCS + 1]) + disc * (2 - state[TO_MOVE])
        return int(key)

    @kernel
    def judge(self, state: Ints, goal: int) -> int:
        own, other = state[DISCS + state[TO_MOVE]], state[DISCS + 1 - state[TO_MOVE]]
        taken = own | other
        if _threats(own, taken) & _playable(taken):
            return YES
        safe = _safe_cells(other, taken)
        if not safe or (state[TO_MOVE] == 0 and _ceiling(own, taken) < goal):
            return NO
        while safe and state[TO_MOVE] == 1:
            if -_ceiling(other, taken | safe & -safe) >= goal:
                return YES
            safe &= safe - 1
        if state[PLY] <= BOOK_PLIES:
            key = shared_key(state)
            place = np.searchsorted(self.entries, 4 * key)
            if place < len(self.entries) and self.entries[place] >> 2 == key:
                return YES if (self.entries[place] & 3) - 1 >= goal else NO
        return UNDECIDED

    @kernel
    def candidates(self, rules: Rules, state: Ints, moves: Ints) -> int:
        """The safe moves, by the number of threats that they leave."""
        own, other = state[DISCS + state[TO_MOVE]], state[DISCS + 1 - state[TO_MOVE]]
        safe, count = _safe_cells(other, own | other), 0
        for column in CENTRE_FIRST:
            disc = safe & COLUMN << STRIDE * column
            if disc:
                worth, place = ones(_threats(own | disc, own | other | disc)), count
                while place > 0 and moves[place - 1] >> 3 < worth:
                    moves[place], place = moves[place - 1], place - 1
                moves[place], count = worth << 3 | column, count + 1
        for place in range(count):
            moves[place] &= 7
        return count
