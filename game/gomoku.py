"""Gomoku, freestyle: five or more in a row wins."""

from game.base import Game, board_size
from game.boards import DIRECTIONS, names_from_bottom, run_through, square_symmetries
from game.compiled import Ints, kernel
from game.placing import COLOUR, FREE, PlacingRules, at, state_size
from game.position import Position
from game.rules import FIRST, TO_MOVE, end_turn

RUN = 5


class GomokuRules(PlacingRules):
    @kernel
    def play(self, state: Ints, move: int) -> float:
        colour, size = FIRST + state[TO_MOVE], self.size
        self.put(state, move, colour)
        row, column = divmod(move, size)
        won = False
        for down, right in DIRECTIONS:
            run = 1
            for way in (-1, 1):
                r, c = row + way * down, column + way * right
                while (
                    0 <= r < size and 0 <= c < size and state[at(r * size + c) + COLOUR] == colour
                ):
                    run, r, c = run + 1, r + way * down, c + way * right
            won |= run >= RUN
        return end_turn(state, move, won, state[FREE] == 0)


class Gomoku(Game):
    family = "gomoku"
    family_title = "Gomoku"
    summary = (
        "Take turns to place a stone. Five or more in a row wins: across, up or on a diagonal."
    )
    look = "stones"
    picture = (
        "........./........./...O..X../...OOX.../...XXO.../...XO..../..X....../........./........."
    )
    options = (board_size(15, 7, 19),)
    editable = True
    seats = ("Black", "White")

    def __init__(self, **values: float) -> None:
        super().__init__(**values)
        size = int(self.values["size"])
        self.rules = GomokuRules(size)
        self.state_size = state_size(size)
        self.shape = (size, size)
        self.move_names = names_from_bottom(size)
        self.move_cap = size * size
        self.state_count = 3 ** (size * size)

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        return square_symmetries(self.shape[0], self.move_count)

    def may_force(self, position: Position, move: int) -> bool:
        """Under other rules, six in a row does not end the game."""
        return not position.board.flat[move]

    def winning_line(self, position: Position) -> tuple[int, ...]:
        return run_through(position.board, position.last_cell, RUN)
