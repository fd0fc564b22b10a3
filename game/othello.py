"""Othello. Each player's discs are one bitboard, eight bits a row; 6×6 uses a corner of it."""

from typing import NamedTuple

import numpy as np

from game.base import Game, board_size
from game.boards import names_from_top, ones, square_symmetries
from game.chance import below, scramble
from game.compiled import Ints, Planes, inline, kernel
from game.position import Position
from game.rules import FIRST, HEADER, NO_CELL, OVER, SECOND, TO_MOVE, Rules, end_turn

DISCS = HEADER  # two slots, one a player
PLAYABLE = HEADER + 2  # where the mover may play

STEPS = (1, 7, 8, 9)  # along a row, a diagonal, a column, the other diagonal
INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E  # discs in the outer columns are never flipped sideways


@inline
def _shift(bits: int, step: int) -> int:
    moved = np.uint64(bits) << np.uint64(step) if step > 0 else np.uint64(bits) >> np.uint64(-step)
    return int(np.int64(moved))


@inline
def _run_from(start: int, other: int, step: int) -> int:
    """The unbroken discs of `other` that follow any bit of `start` in one direction."""
    other &= -1 if abs(step) == 8 else INNER_COLUMNS
    run = _shift(start, step) & other
    for _ in range(5):
        run |= _shift(run, step) & other
    return run


class _Parameters(NamedTuple):
    size: int
    area: int  # a bit for each cell of the board


class OthelloRules(_Parameters, Rules):
    @inline
    def bit_of(self, cell: int) -> int:
        return 1 << (cell + cell // self.size * (8 - self.size))

    @inline
    def lowest_cell(self, bits: int) -> int:
        index = ones(~bits & (bits - 1))
        return index // 8 * self.size + index % 8

    @inline
    def playable(self, own: int, other: int) -> int:
        ends = 0
        for step in STEPS:
            ends |= _shift(_run_from(own, other, step), step)
            ends |= _shift(_run_from(own, other, -step), -step)
        return ends & self.area & ~(own | other)

    @kernel
    def set_up(self, state: Ints) -> None:
        corner = (self.size // 2 - 1) * 9  # the upper left of the four middle cells
        state[DISCS], state[DISCS + 1] = 0x102 << corner, 0x201 << corner
        state[PLAYABLE] = self.playable(state[DISCS], state[DISCS + 1])

    @kernel
    def arrange(self, state: Ints, board: Ints) -> None:
        state[DISCS] = state[DISCS + 1] = 0
        for cell in range(len(board)):
            if board[cell]:
                state[DISCS + board[cell] - FIRST] |= self.bit_of(cell)
        own, other = state[DISCS + state[TO_MOVE]], state[DISCS + 1 - state[TO_MOVE]]
        state[PLAYABLE] = self.playable(own, other)
        state[OVER] = not state[PLAYABLE] and not self.playable(other, own)

    @kernel
    def legal_moves(self, state: Ints, moves: Ints) -> int:
        bits, count = state[PLAYABLE], 0
        moves[0] = self.size**2  # a pass, if there is nothing else
        while bits:
            moves[count] = self.lowest_cell(bits)
            bits, count = bits & (bits - 1), count + 1
        return max(count, 1)

    @kernel
    def random_move(self, state: Ints, scratch: Ints, rng: Ints) -> int:
        bits = state[PLAYABLE]
        for _ in range(below(rng, ones(bits))):
            bits &= bits - 1
        return self.lowest_cell(bits) if bits else self.size**2

    @kernel
    def play(self, state: Ints, move: int) -> float:
        mine, theirs = DISCS + state[TO_MOVE], DISCS + 1 - state[TO_MOVE]
        own, other, passing = state[mine], state[theirs], move == self.size**2
        if not passing:
            disc, flipped = self.bit_of(move), 0
            for step in STEPS:
                for way in (step, -step):
                    run = _run_from(disc, other, way)
                    flipped |= run if _shift(run, way) & own else 0
            own, other = own | disc | flipped, other & ~flipped
        state[mine], state[theirs], state[PLAYABLE] = own, other, self.playable(other, own)
        stuck = not state[PLAYABLE] and not self.playable(own, other)
        end_turn(state, NO_CELL if passing else move, False, stuck)
        return float(np.sign(self.margin(state))) if state[OVER] else 0.0

    @kernel
    def margin(self, state: Ints) -> float:
        return float((ones(state[DISCS]) - ones(state[DISCS + 1])) / self.size**2)

    @kernel
    def key(self, state: Ints, seat: int) -> int:
        return int(state[DISCS] ^ np.int64(scramble(state[DISCS + 1])) + state[TO_MOVE])

    @kernel
    def cell(self, state: Ints, index: int) -> int:
        bit = self.bit_of(index)
        return FIRST if state[DISCS] & bit else SECOND if state[DISCS + 1] & bit else 0

    @kernel
    def changed_cells(self, before: Ints, after: Ints, cells: Ints) -> int:
        bits, count = before[DISCS] ^ after[DISCS] | before[DISCS + 1] ^ after[DISCS + 1], 0
        while bits:
            cells[count] = self.lowest_cell(bits)
            bits, count = bits & (bits - 1), count + 1
        return count

    @kernel
    def observe(self, state: Ints, seat: int, planes: Planes) -> None:
        """Own discs, the other's, where the mover may play, and all ones."""
        for index in range(planes.shape[1]):
            bit = self.bit_of(index)
            planes[0, index] = state[DISCS + seat] & bit != 0
            planes[1, index] = state[DISCS + 1 - seat] & bit != 0
            planes[2, index] = state[PLAYABLE] & bit != 0
            planes[3, index] = 1


class Othello(Game):
    family = "othello"
    family_title = "Othello"
    summary = (
        "Place a disc so that it traps a line of the other's, which all turn over. "
        "Pass only if you must. More discs wins."
    )
    look = "felt"
    picture = "......../......../..XO.O../..XXOO../..OXXO../...OXX../....X.../........"
    options = (board_size(8, 6, 8, step=2),)
    editable = True
    seats = ("Black", "White")
    keeps_score = True
    planes = 4

    def __init__(self, **values: float) -> None:
        super().__init__(**values)
        size = int(self.values["size"])
        area = int.from_bytes(bytes([2**size - 1] * size).ljust(8, b"\0"), "little", signed=True)
        self.rules = OthelloRules(size, area)
        self.state_size = PLAYABLE + 1
        self.shape = (size, size)
        self.move_names = (*names_from_top(size), "pass")
        self.move_cap = 2 * size * size
        self.state_count = 3 ** (size * size)

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        """Those that leave the starting position as it is."""
        return square_symmetries(self.shape[0], self.move_count)[::2]

    def why_illegal(self, position: Position, move: int) -> str:
        if self.move_names[move] == "pass":
            return "you may pass only when you have no move"
        if position.board.flat[move]:
            return super().why_illegal(position, move)
        return "it would turn no disc over"

    def facts(self, position: Position) -> str:
        return "discs {}–{}".format(*self._discs(position))

    def ending(self, position: Position) -> str:
        return "{1} discs to {0}".format(*sorted(self._discs(position)))

    def _discs(self, position: Position) -> list[int]:
        return [int(np.sum(position.board == colour)) for colour in (FIRST, SECOND)]
