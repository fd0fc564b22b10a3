"""The game as a GTP controller sees it: either colour may play at any time."""

import re

import numpy as np

from game.errors import QscopeError
from game.go import Go, handicap_cells, most_handicap
from game.position import Position
from qscope.formats.replay import Replay

SYNTAX = "syntax error"
ILLEGAL = "illegal move"
COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}


class Refusal(Exception):
    """A command fails. The text is the protocol's."""


def read_colour(word: str) -> int:
    if word.lower() not in COLOURS:
        raise Refusal(SYNTAX)
    return COLOURS[word.lower()]


def read_number(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", word):
        raise Refusal(SYNTAX)
    return int(word)


def vertex(move: str) -> str:
    return move if move == "pass" else move.upper()


class Board:
    def __init__(self, game: Go) -> None:
        self.game = game
        self.positions = [game.start()]

    @property
    def now(self) -> Position:
        return self.positions[-1]

    def change_komi(self, game: Go) -> None:
        self.game, self.positions = game, [Position(game, p.state) for p in self.positions]

    def load(self, replay: Replay, moves: int) -> None:
        self.positions = replay.positions[: moves + 1]

    def turn_of(self, seat: int) -> Position:
        due = self.now.to_move == seat and not self.now.is_over
        return self.now if due else self.now.edited({}, seat)

    def play(self, seat: int, move: str) -> None:
        """A long repetition is let through, since the controller's rules may allow it."""
        if not re.fullmatch(r"pass|[a-hj-z][0-9]{1,2}", move := move.lower()):
            raise Refusal(SYNTAX)
        try:
            after = self.turn_of(seat).forced(move)
        except QscopeError:
            raise Refusal(ILLEGAL) from None
        if move != "pass":
            retakes = any(np.array_equal(after.board, p.board) for p in self.positions[-2:-1])
            if retakes or not after.board.flat[self.game.move_numbers[move]]:
                raise Refusal(ILLEGAL)
        self.positions.append(after)

    def undo(self) -> None:
        if len(self.positions) == 1:
            raise Refusal("cannot undo")
        self.positions.pop()

    def check_empty(self) -> None:
        if self.now.board.any():
            raise Refusal("board not empty")

    def fixed_points(self, count: int) -> list[str]:
        if not 2 <= count <= most_handicap(self.game.rules.size):
            raise Refusal("invalid number of stones")
        return [self.game.move_names[cell] for cell in handicap_cells(self.game.rules.size, count)]

    def place_handicap(self, points: list[str]) -> str:
        cells = self.game.move_names[:-1]
        if not (2 <= len({*points}) == len(points) < len(cells) and {*points} <= {*cells}):
            raise Refusal("bad vertex list")
        self.positions = [self.game.start().edited(dict.fromkeys(points, 1), 1)]
        return " ".join(map(vertex, points))

    def score(self) -> str:
        count = self.game.count(self.now, self.game.likely_dead(self.now))
        lead = count.black - count.white
        return f"{'BW'[lead < 0]}+{abs(lead):g}" if lead else "0"

    def groups(self, status: str) -> str:
        """One a line. It cannot tell seki, and calls such stones alive."""
        if status not in ("alive", "dead", "seki"):
            raise Refusal(SYNTAX)
        dead, stones = self.game.likely_dead(self.now), np.flatnonzero(self.now.board).tolist()
        cells = [cell for cell in stones if status == ("dead" if cell in dead else "alive")]
        groups = sorted({tuple(sorted(self.game.group(self.now, cell))) for cell in cells})
        return "\n".join(" ".join(vertex(self.game.move_names[c]) for c in g) for g in groups)

    def picture(self) -> str:
        size = self.game.rules.size
        letters = "   " + " ".join(name[0].upper() for name in self.game.move_names[:size])
        rows = [f"{size - n:2} {row}" for n, row in enumerate(str(self.now).splitlines())]
        return "\n".join(["", letters, *rows, letters])
