"""What a user's code is given."""

from typing import NamedTuple

from game.compiled import Ints
from game.position import Position


class State(int):
    """A number that stands for a position, and so a key for a table. It knows more, if asked."""

    moves: tuple[str, ...] = ()  # those to choose among; none once the game is over
    seat = 0  # whose choice it is
    position: Position

    @property
    def board(self) -> Ints:
        return self.position.board


class Step(NamedTuple):
    state: State
    move: str
    reward: float  # for whoever made the move
    next_state: State
    next_moves: tuple[str, ...]
    next_move: str | None  # the one that will be played there
    done: bool
    opponent_next: bool  # the next state is the opponent's, and so are its values
    epsilon: float


class QTable(dict[int, dict[str, float]]):
    """Q[state][move], for every move of the game, legal or not. When full it forgets the oldest."""

    def __init__(self, moves: tuple[str, ...], most: int) -> None:
        self.blank, self.most = dict.fromkeys(moves, 0.0), most

    def __missing__(self, state: int) -> dict[str, float]:
        if len(self) >= self.most:
            for old in list(self)[: 1 + self.most // 8]:
                del self[old]
        row = self[int(state)] = self.blank.copy()
        return row
