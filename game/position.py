"""One immutable moment of a game."""

from collections.abc import Mapping
from itertools import compress
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from game.compiled import Ints, kernel
from game.errors import QscopeError, quoted
from game.rules import CHANCE, LAST_CELL, NO_CELL, OVER, PLY, TO_MOVE, Rules, read_board

if TYPE_CHECKING:
    from game.base import Game

_FRESH = Random()


@kernel
def _mark_legal(rules: Rules, state: Ints, scratch: Ints, legal: bytearray) -> None:
    for index in range(0 if state[OVER] else rules.legal_moves(state, scratch)):
        legal[scratch[index]] = 1


@kernel
def _advance(rules: Rules, state: Ints, move: int, scratch: Ints, legal: bytearray) -> float:
    """Play, and mark the next legal moves: calling a kernel costs more than either."""
    reward = rules.play(state, move)
    _mark_legal(rules, state, scratch, legal)
    return reward


class Position:
    """`play` gives a new position and leaves this one as it is."""

    __slots__ = ("_legal", "_state", "_total", "game")

    def __init__(self, game: "Game", state: Ints, total: float = 0.0) -> None:
        """`state` is not copied and must never change. `total` is the first player's return."""
        self.game = game
        self._state = state
        self._total = total
        self._legal: bytearray | None = None

    @property
    def state(self) -> Ints:
        """A copy of the array that the compiled rules work on."""
        return self._state.copy()

    @property
    def to_move(self) -> int:
        return self._state.item(TO_MOVE)

    @property
    def seats_due(self) -> list[int]:
        """The seats that must decide now."""
        return [] if self.is_over else [0, 1] if self.game.simultaneous else [self.to_move]

    @property
    def is_over(self) -> bool:
        return bool(self._state.item(OVER))

    @property
    def is_cut_off(self) -> bool:
        """Whether a game that need never end has used up its moves."""
        return self.game.endless and self.ply >= self.game.move_cap and not self.is_over

    @property
    def ply(self) -> int:
        """How many moves have been played; simultaneous moves count as one."""
        return self._state.item(PLY)

    @property
    def last_cell(self) -> int | None:
        """Where the last move landed, counting along the rows from the top left."""
        cell = self._state.item(LAST_CELL)
        return cell if cell >= 0 else None

    @property
    def returns(self) -> tuple[float, ...]:
        """Each player's total reward so far."""
        return (self._total, 0.0 - self._total)[: len(self.game.seats)]

    @property
    def board(self) -> Ints:
        """Top row first: 0 empty, 1 first player, 2 second."""
        if self.game.simultaneous:
            raise QscopeError(f"{self.game.title} has no board.")
        board = np.empty(self.game.shape, np.int64)
        read_board(self.game.rules, self._state, board.reshape(-1))
        return board

    def _legal_mask(self) -> bytearray:
        if self._legal is None:
            legal = bytearray(self.game.move_count)
            _mark_legal(self.game.rules, self._state, self.game.scratch, legal)
            self._legal = legal
        return self._legal

    def legal_moves(self) -> list[str]:
        return list(compress(self.game.move_names, self._legal or self._legal_mask()))

    def outcomes(self, move: str) -> list[tuple[float, "Position", float]]:
        """Each (probability, next position, first player's reward) that a move can lead to."""
        self.play(move)  # raises if it cannot be played
        return [found for found in self.game.outcomes(self, self.game.read_move(move)) if found[0]]

    def play(self, *moves: str, rng: "np.random.Generator | Random | None" = None) -> "Position":
        """The position after a move, or after one move a player where they move at once.

        Where chance acts it draws on `rng`, or on fresh randomness.
        Raises QscopeError, with the reason, for a move that cannot be played.
        """
        game, legal = self.game, self._legal or self._legal_mask()
        move = (
            game.move_numbers.get(moves[0]) if len(moves) == 1 and type(moves[0]) is str else None
        )
        if move is None or not legal[move] or game.simultaneous:
            move = self._read(moves)
        state, legal = self._state.copy(), bytearray(len(legal))
        if game.by_chance:
            state[CHANCE] = int((rng or _FRESH).random() * 2**53)
        after = Position(
            game, state, self._total + _advance(game.rules, state, move, game.scratch, legal)
        )
        after._legal = legal
        return after

    def forced(self, move: str) -> "Position":
        """`play`, for a record made under other rules: in Go, even a repetition or a suicide."""
        number, state = self.game.read_move(move), self.state
        if not self.game.may_force(self, number):
            return self.play(move)
        return Position(self.game, state, self.game.rules.force(state, number))

    def edited(self, stones: Mapping[str, int], to_move: int | None = None) -> "Position":
        """With these cells set to 0, 1 or 2, and perhaps another player to move."""
        if not self.game.editable:
            raise QscopeError(f"A position of {self.game.title} cannot be set up.")
        board, state = self.board.ravel(), self.state
        for name, colour in stones.items():
            if (cell := self.game.read_move(name)) >= len(board):
                raise QscopeError(f"No stone can stand on {quoted(name)}.")
            board[cell] = colour
        state[TO_MOVE], state[OVER] = self.to_move if to_move is None else to_move, False
        self.game.rules.arrange(state, board)
        state[LAST_CELL] = NO_CELL if stones else self._state[LAST_CELL]
        return Position(self.game, state)

    def _read(self, moves: tuple[str, ...]) -> int:
        game = self.game
        if self.is_over:
            raise QscopeError("The game is over, so no move can be played.")
        if len(moves) != 1 + game.simultaneous:
            wanted = "one move for each player" if game.simultaneous else "one move"
            raise QscopeError(f"{game.title} takes {wanted} at a time, not {len(moves)}.")
        move = game.read_move(moves[0])
        if game.simultaneous:
            return game.joint(move, game.read_move(moves[1]))
        if not self._legal_mask()[move]:
            reason = game.why_illegal(self, move)
            raise QscopeError(f"{game.move_names[move]} cannot be played: {reason}.")
        return move

    def __repr__(self) -> str:
        return f"<Position of {self.game.name} after {self.ply} moves>"

    def __str__(self) -> str:
        if self.game.simultaneous:
            return repr(self)
        return "\n".join(" ".join(".XO"[held] for held in row) for row in self.board)
