"""What agents tell the rest of the program: plain data, cheap to send to the window."""

from dataclasses import dataclass
from typing import NamedTuple


class MoveValue(NamedTuple):
    """What an agent makes of one move. What it doesn't have is None."""

    q: float | None  # the return that the mover expects
    probability: float  # of the move being played
    visits: int | None  # times tried in training or, for a search, in its simulations


@dataclass(frozen=True)
class MoveValues:
    """An agent's view of every legal move of one seat."""

    moves: dict[str, MoveValue]  # the most liked first
    best: tuple[str, ...]  # empty when it likes them all alike
    source: str  # the agent's name
    kind: str  # what they rest on: "q", "policy", "prediction", "search", "exact" or "fixed"
    line: tuple[str, ...] = ()  # the moves that a search expects
    value: float | None = None  # V(s), where it has that apart from Q

    @property
    def outlook(self) -> float | None:
        """The return that the mover expects."""
        return next(iter(self.moves.values())).q if self.value is None else self.value


@dataclass(frozen=True)
class Decision:
    seat: int
    move: str
    values: MoveValues | None = None
    explored: bool | None = None  # None unless a learner chose the move
    note: str = ""
    outcome: int = 0  # where chance acts: which of the move's outcomes came about


class Update(NamedTuple):
    """The terms of one learning step, as the code that learned wrote them."""

    reward: float
    ahead: float  # the value of the next state, from the mover's side
    target: float
    delta: float
    old: float
    new: float
    alpha: float
    gamma: float
