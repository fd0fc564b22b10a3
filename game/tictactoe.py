"""Tic-tac-toe. Each player's marks are one bitboard, four bits a row."""

from game.base import Game
from game.boards import has_run, names_from_top, run_through, square_symmetries
from game.compiled import Ints, inline, kernel
from game.position import Position
from game.rules import HEADER, PLY, TO_MOVE, NoParameters, Rules, end_turn

MARKS = HEADER  # two slots, one a player


@inline
def _bit(cell: int) -> int:
    return cell + cell // 3


class TicTacToeRules(NoParameters, Rules):
    @kernel
    def legal_moves(self, state: Ints, moves: Ints) -> int:
        free = ~(state[MARKS] | state[MARKS + 1])
        count = 0
        for cell in range(9):
            moves[count] = cell
            count += free >> _bit(cell) & 1
        return count

    @kernel
    def play(self, state: Ints, move: int) -> float:
        own = MARKS + state[TO_MOVE]
        state[own] |= 1 << _bit(move)
        return end_turn(state, move, has_run(state[own], 4, 3), state[PLY] == 8)

    @kernel
    def key(self, state: Ints, seat: int) -> int:
        return int(state[MARKS] | state[MARKS + 1] << 12)

    @kernel
    def cell(self, state: Ints, index: int) -> int:
        bit = _bit(index)
        return int((state[MARKS] >> bit & 1) + 2 * (state[MARKS + 1] >> bit & 1))


class TicTacToe(Game):
    family = "tictactoe"
    family_title = "Tic-tac-toe"
    summary = "Take turns to mark a square. Three in a row wins."
    look = "marks"
    picture = "X.O/.XO/..X"
    seats = ("X", "O")
    opening_plies = 1  # any first move keeps the draw; a random second one may not

    rules = TicTacToeRules()
    state_size = MARKS + 2
    shape = (3, 3)
    move_names = names_from_top(3)
    move_cap = 9
    state_count = 4520  # the positions in which someone is to move

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        return square_symmetries(3, 9)

    def winning_line(self, position: Position) -> tuple[int, ...]:
        return run_through(position.board, position.last_cell, 3)
