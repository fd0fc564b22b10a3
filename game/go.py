"""Go, and the counting of a game in which dead stones are still on the board."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from game.base import Game, Option, board_size
from game.boards import names_from_bottom, square_symmetries
from game.chance import make_rng
from game.compiled import Ints, kernel
from game.errors import QscopeError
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
        board_size(9, 5, 19),
        Option(
            "komi",
            "Komi",
            7.5,
            -150,
            150,
            0.5,
            (0, 0.5, 5.5, 6.5, 7, 7.5),
            words="Komi {:g}".format,
        ),
        Option("handicap", "Handicap stones", 0, 0, 9, words=lambda n: f"H{n:g}" if n else "Even"),
    )
    keeps_score = True
    seats = ("Black", "White")

    rules: GoRules
    planes = 6
    seat_planes = 1

    def __init__(self, **values: float) -> None:
        super().__init__(**values)
        size = int(self.values["size"])
        handicap = int(self.values["handicap"])
        most = 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9
        if handicap == 1 or handicap > most:
            allowed = f"0, or from 2 to {most}" if most else "0"
            raise QscopeError(f"On {size}×{size} the handicap must be {allowed}, not {handicap}.")
        self.rules = GoRules.of(size, float(self.values["komi"]), handicap)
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

    def facts(self, position: Position) -> str:
        black, white = position.state[CAPTURES : CAPTURES + 2].tolist()
        return f"komi {self.rules.komi:g} · captures {black}–{white}"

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
