"""What games share in which a stone, once placed on any free cell, stays for good.

After the header, a state holds the board's hash, a record for each cell, and the free cells' list.
"""

from typing import NamedTuple

from game.boards import stone_hash
from game.chance import below
from game.compiled import Ints, inline, kernel
from game.rules import EMPTY, FIRST, HEADER, LAST_CELL, OVER, PLY, TO_MOVE, Rules

HASH = HEADER
FREE = HEADER + 1  # the length of the list of free cells
CELLS = HEADER + 2

# A cell's record
COLOUR = 0
PLACE = 1  # where a free cell stands in the list
PARENT = 2  # for a game that tracks groups: another stone of the group, or this one at its root
EDGES = 3  # at a group's root: a bit for each of its player's edges that it touches
RECORD = 4


@inline
def at(cell: int) -> int:
    """The slot where a cell's record starts."""
    return CELLS + RECORD * cell


def state_size(size: int) -> int:
    return CELLS + (RECORD + 1) * size * size


class Placing(NamedTuple):
    size: int
    swap: bool = False  # whether the second move may take over the first


class PlacingRules(Placing, Rules):
    @kernel
    def set_up(self, state: Ints) -> None:
        cells = self.size**2
        state[HASH], state[FREE] = 0, cells
        for cell in range(cells):
            state[at(cell) + COLOUR] = EMPTY
            state[at(cell) + PLACE] = state[at(cells) + cell] = cell

    @kernel
    def arrange(self, state: Ints, board: Ints) -> None:
        self.set_up(state)
        ply, mover, over = state[PLY], state[TO_MOVE], False
        for cell in range(len(board)):
            if board[cell] != EMPTY:
                state[TO_MOVE] = board[cell] - FIRST
                self.play(state, cell)
                over |= state[OVER] != 0
        state[PLY], state[TO_MOVE], state[OVER] = ply, mover, over

    @inline
    def put(self, state: Ints, cell: int, colour: int) -> None:
        state[at(cell) + COLOUR] = colour
        state[HASH] ^= stone_hash(cell, colour)
        state[FREE] -= 1
        free, place = at(self.size**2), state[at(cell) + PLACE]
        last = state[free + place] = state[free + state[FREE]]
        state[at(last) + PLACE] = place

    @inline
    def may_swap(self, state: Ints) -> bool:
        return bool(
            self.swap
            and state[PLY] == 1
            and state[FREE] == self.size**2 - 1
            and state[TO_MOVE] == 1
            and state[LAST_CELL] >= 0
        )

    @kernel
    def legal_moves(self, state: Ints, moves: Ints) -> int:
        count = 0
        for cell in range(self.size**2):
            moves[count] = cell
            count += state[at(cell) + COLOUR] == EMPTY
        moves[count] = self.size**2
        return count + self.may_swap(state)

    @kernel
    def random_move(self, state: Ints, scratch: Ints, rng: Ints) -> int:
        place = below(rng, state[FREE] + self.may_swap(state))
        return int(state[at(self.size**2) + place]) if place < state[FREE] else self.size**2

    @kernel
    def key(self, state: Ints, seat: int) -> int:
        # Only after a swap is the second player to move among an even number of stones.
        swapped = state[TO_MOVE] & ~(self.size**2 - state[FREE])
        return int(state[HASH] ^ swapped)

    @kernel
    def changed_cells(self, before: Ints, after: Ints, cells: Ints) -> int:
        cells[0], cells[1] = after[LAST_CELL], before[LAST_CELL]
        return 1 + int(before[FREE] == after[FREE] and cells[0] != cells[1])  # a swap moves a stone

    @kernel
    def cell(self, state: Ints, index: int) -> int:
        return int(state[at(index) + COLOUR])
