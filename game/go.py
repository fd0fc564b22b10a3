"""Go, and the counting of a game in which dead stones are still on the board."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from game.base import Game, Option, board_size
from game.boards import names_from_bottom, square_symmetries, stone_hash
from game.chance import make_rng
from game.compiled import Ints, kernel
from game.errors import QscopeError
from game.go_rules import CAPTURES, COLOUR, GAME_LIMIT, HASH, HEAD, PASSES, REACH, GoRules
from game.position import Position
from game.rules import EMPTY, FIRST, OVER, PLY, SECOND, TO_MOVE, copy_state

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


@kernel
def _recover_moves(rules: GoRules, last: Ints, states: Ints, scratch: Ints, moves: Ints) -> bool:
    """Find the moves from `states[0]` that give the boards whose hashes `last` remembers."""
    state, trial = states[0], states[1]
    for ply in range(len(moves)):
        wanted, moves[ply] = last[rules.history + ply + 1], -1
        if state[OVER]:
            return False
        for move in scratch[: rules.legal_moves(state, scratch)]:
            if state[HASH] ^ stone_hash(move, FIRST + state[TO_MOVE]) == wanted:
                moves[ply] = move
        for move in scratch[: rules.legal_moves(state, scratch) * (moves[ply] < 0)]:
            copy_state(state, trial)
            rules.play(trial, move)
            moves[ply] = move if trial[HASH] == wanted else moves[ply]
        if moves[ply] < 0:
            return False
        rules.play(state, moves[ply])
    return bool(state[HASH] == last[HASH] and state[TO_MOVE] == last[TO_MOVE])


def most_handicap(size: int) -> int:
    return 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9


def handicap_cells(size: int, count: int) -> list[int]:
    """The fixed placement. Raises QscopeError if the board has none for so many stones."""
    rules = Go(size=size, handicap=count).rules
    return [GoRules.handicap_move.py_func(rules, number) for number in range(count)]  # type: ignore[attr-defined]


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
    editable = True
    seats = ("Black", "White")

    rules: GoRules
    planes = 6
    seat_planes = 1

    def __init__(self, **values: float) -> None:
        super().__init__(**values)
        size = int(self.values["size"])
        handicap = int(self.values["handicap"])
        most = most_handicap(size)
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

    def may_force(self, position: Position, move: int) -> bool:
        free = move == self.rules.size**2 or position.board.flat[move] == EMPTY
        return bool(free) and position.ply < GAME_LIMIT * self.rules.size**2

    def stones_played(self, position: Position) -> list[tuple[int, int]]:
        """Each (seat, move) that led here, handicap first.

        Of a game that has been edited, the stones, and then a last move that was a pass or a ko.
        """
        moves, first = np.zeros(position.ply, np.int64), self.start()
        board, seat = first.board.ravel(), first.to_move
        if not _recover_moves(self.rules, position.state, self.new_states(2), self.scratch, moves):
            board, seat = position.board.ravel(), 1 - position.to_move
            moves = np.array(self._take_back(position, board), np.int64)
        stones = [(colour - FIRST, cell) for cell, colour in enumerate(board.tolist()) if colour]
        return stones + [((seat + n) % 2, move) for n, move in enumerate(moves.tolist())]

    def _take_back(self, position: Position, board: Ints) -> list[int]:
        """Undo on `board` a last move that passed or took one stone, and return it."""
        last, state, victim = position.last_cell, position.state, FIRST + position.to_move
        if last is None:
            return [len(board)] * self.just_passed(position)
        before = state[self.rules.history + position.ply - 1]
        for cell in np.flatnonzero(board == EMPTY).tolist():
            if before ^ stone_hash(last, 3 - victim) ^ stone_hash(cell, victim) == state[HASH]:
                board[last], board[cell] = EMPTY, victim
                return [last]
        return []

    def just_passed(self, position: Position) -> bool:
        return bool(position.state[PASSES])

    def wins_by_passing(self, position: Position) -> bool:
        """Whether a pass ends the game in a win, both as it stands and with dead stones lifted."""
        if not self.just_passed(position):
            return False
        counts = (self.count(position, dead) for dead in ((), self.likely_dead(position)))
        return all((c.black - c.white) * (1 - 2 * position.to_move) > 0 for c in counts)

    def is_needless(self, position: Position, move: str) -> bool:
        """Whether the other has passed, and the point of this move is settled anyway."""
        return self.just_passed(position) and (
            move == "pass" or bool(self.likely_owners(position)[self.read_move(move)])
        )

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
