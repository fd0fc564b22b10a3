"""Go, and the counting of a game in which dead stones are still on the board."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from game.base import Game, Option
from game.boards import names_from_bottom, square_symmetries
from game.chance import make_rng
from game.compiled import Ints, kernel
from game.go_rules import CAPTURES, COLOUR, GAME_LIMIT, HEAD, PASSES, REACH, GoRules
from game.position import Position
from game.rules import EMPTY, FIRST, OVER, PLY, SECOND, copy_state

PLAYOUTS = 400
CERTAIN = 0.6  # the mean ownership, from −1 to 1, at which a point counts as settled


@dataclass(frozen=True)
class Count:
    owners: Ints  # a board of 0 nobody's, 1 Black's, 2 White's
    black: float
    white: float  # komi included


@kernel
def _play_out(rules: GoRules, root: Ints, state: Ints, rng: Ints, owned: Ints) -> None:
    """Finish the game at random many times; add 1 where Black ends up owning, −1 for White."""
    for _ in range(PLAYOUTS):
        copy_state(root, state)
        if state[PLY] < GAME_LIMIT * rules.size**2:
            state[OVER] = state[PASSES] = 0
        while not state[OVER]:
            rules.play(state, rules.playout_move(state, owned, rng))
        for move in range(len(owned)):
            reach = state[rules.point(move) + REACH]
            owned[move] += int(reach == FIRST) - int(reach == SECOND)


class Go(Game):
    family = "go"
    family_title = "Go"
    summary = (
        "Surround stones to capture them. Two passes end the game; "
        "the larger area, stones plus territory, wins."
    )
    look = "stones"
    picture = (
        "........./...XO..../..XXO.O../...XO..../..X.XO.../....XO.O./..X.XXO../....XOO../........."
    )
    options = (
        Option("size", "Size", 9, 5, 19),
        Option("komi", "Komi", 7.5, -150, 150, step=0.5, offered=(0, 0.5, 5.5, 6.5, 7, 7.5)),
    )
    seats = ("Black", "White")

    rules: GoRules
    planes = 6
    seat_planes = 1

    def __init__(self, **values: float) -> None:
        super().__init__(**values)
        size = int(self.values["size"])
        self.rules = GoRules.of(size, float(self.values["komi"]))
        self.state_size = self.rules.state_size()
        self.shape = (size, size)
        self.move_names = (*names_from_bottom(size), "pass")
        self.move_cap = 3 * size * size
        self.state_count = 3 ** (size * size)
        self._points = np.array([GoRules.point.py_func(self.rules, m) for m in range(size * size)])  # type: ignore[attr-defined]

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        return square_symmetries(self.rules.size, self.move_count)

    def why_illegal(self, position: Position, move: int) -> str:
        if position.board.flat[move] != EMPTY:
            return "that point is taken"
        if self.rules.is_suicide(position.state, self._points[move]):
            return "the stone would have no liberty (suicide)"
        return "it would repeat an earlier position (ko)"

    def captures(self, position: Position) -> tuple[int, int]:
        """How many stones each player has taken."""
        black, white = position.state[CAPTURES : CAPTURES + 2].tolist()
        return black, white

    def group(self, position: Position, cell: int) -> frozenset[int]:
        """The cells of the group at `cell`; none if it is empty."""
        state = position.state
        heads = np.where(state[self._points + COLOUR] == EMPTY, 0, state[self._points + HEAD])
        return frozenset(np.flatnonzero((heads == heads[cell]) & (heads > 0)).tolist())

    def count(self, position: Position, dead: Collection[int] = ()) -> Count:
        """Score the board as it stands, with the stones on the cells in `dead` lifted."""
        state = position.state
        state[self._points[list(dead)] + COLOUR] = EMPTY
        self.rules.count_area(state)
        owners = (state[self._points + REACH] % 3).reshape(self.shape)
        black, white = (float(np.sum(owners == colour)) for colour in (FIRST, SECOND))
        return Count(owners, black, white + self.rules.komi)

    def likely_owners(self, position: Position) -> Ints:
        """For each cell, the colour that nearly always ends up with it in random play, or 0."""
        owned = np.zeros(len(self._points), np.int64)
        _play_out(self.rules, position.state, position.state, make_rng(0), owned)
        return np.select([owned > CERTAIN * PLAYOUTS, owned < -CERTAIN * PLAYOUTS], [FIRST, SECOND])

    def likely_dead(self, position: Position) -> frozenset[int]:
        """A first guess at the dead stones, for the players to correct."""
        lost = position.board.flatten() == 3 - self.likely_owners(position)
        groups = {self.group(position, cell) for cell in np.flatnonzero(lost).tolist()}
        return frozenset().union(*(group for group in groups if lost[list(group)].mean() > 0.5))
