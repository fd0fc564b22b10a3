"""Hex. The first player joins top and bottom, the second left and right.

With the swap rule, the second player may answer the first move with `swap`: that stone is then
mirrored in the long diagonal and changes colour, and the first player moves again.
"""

from game.base import Game, Option, board_size
from game.boards import names_from_top, square_symmetries
from game.compiled import Ints, Planes, inline, kernel
from game.placing import COLOUR, EDGES, PARENT, PlacingRules, at, state_size
from game.position import Position
from game.rules import EMPTY, FIRST, LAST_CELL, SECOND, TO_MOVE, end_turn

NEIGHBOURS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
BOTH_EDGES = 3


@inline
def _root(state: Ints, cell: int) -> int:
    while state[at(cell) + PARENT] != cell:
        cell = state[at(cell) + PARENT]
    return cell


class HexRules(PlacingRules):
    @kernel
    def play(self, state: Ints, move: int) -> float:
        colour, size = FIRST + state[TO_MOVE], self.size
        if move == size * size:
            move = state[LAST_CELL] % size * size + state[LAST_CELL] // size
            self.set_up(state)
        self.put(state, move, colour)
        row, column = divmod(move, size)
        along = row if colour == FIRST else column
        edges, root = int(along == 0) | 2 * int(along == size - 1), move
        for down, right in NEIGHBOURS:
            r, c = row + down, column + right
            if 0 <= r < size and 0 <= c < size and state[at(r * size + c) + COLOUR] == colour:
                other = _root(state, r * size + c)
                edges |= state[at(other) + EDGES]
                state[at(root) + PARENT] = root = other
        state[at(root) + PARENT], state[at(root) + EDGES] = root, edges
        return end_turn(state, move, edges == BOTH_EDGES, False)

    @kernel
    def observe(self, state: Ints, seat: int, planes: Planes) -> None:
        """Own stones, the other's, stones joined to an edge, playing downwards, playing across."""
        for cell in range(self.size**2):
            held = state[at(cell) + COLOUR]
            planes[0, cell] = held == FIRST + seat
            planes[1, cell] = held == SECOND - seat
            planes[2, cell] = held != EMPTY and state[at(_root(state, cell)) + EDGES] != 0
            planes[3, cell] = seat == 0
            planes[4, cell] = seat == 1


class Hex(Game):
    family = "hex"
    family_title = "Hex"
    summary = "Join your two edges with a chain of stones: Red top and bottom, Blue left and right."
    look = "hexes"
    picture = "...X./.OXO./.OX../OX.../....."
    options = (
        board_size(7, 3, 13),
        Option(
            "swap", "Swap rule", 0, 0, 1, binding=True, words=lambda on: "Swap" if on else "No swap"
        ),
    )
    editable = True
    seats = ("Red", "Blue")
    opening_plies = 2
    planes = 5

    def __init__(self, **values: float) -> None:
        super().__init__(**values)
        size, swap = int(self.values["size"]), bool(self.values["swap"])
        self.rules = HexRules(size, swap)
        self.state_size = state_size(size)
        self.shape = (size, size)
        self.move_names = names_from_top(size) + ("swap",) * swap
        self.move_cap = size * size + 1
        self.state_count = 3 ** (size * size)

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        return square_symmetries(self.shape[0], self.move_count)[0:3:2]  # as it is, and a half turn

    def why_illegal(self, position: Position, move: int) -> str:
        if self.move_names[move] == "swap":
            return "only the second move of a game may be a swap"
        return super().why_illegal(position, move)

    def winning_line(self, position: Position) -> tuple[int, ...]:
        """A shortest chain between the winner's edges."""
        board, size, winner = position.board, self.shape[0], 1 - position.to_move
        own = {
            divmod(cell, size) for cell in range(size * size) if board.flat[cell] == FIRST + winner
        }
        chains = [[place] for place in sorted(own) if place[winner] == 0]
        for chain in chains:
            if chain[-1][winner] == size - 1:
                return tuple(row * size + column for row, column in chain)
            nears = own & {
                (chain[-1][0] + down, chain[-1][1] + right) for down, right in NEIGHBOURS
            }
            own -= nears
            chains += [[*chain, near] for near in sorted(nears)]
        return ()

    def ending(self, position: Position) -> str:
        return (
            "Top and bottom are joined" if position.returns[0] > 0 else "Left and right are joined"
        )
