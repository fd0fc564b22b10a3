"""What every agent is: something that assesses positions, many at a time."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from agents.exploration import GREEDY, Exploration, fill_all_chances, pick
from agents.values import Decision, MoveValue, MoveValues
from game.base import Game
from game.chance import make_rng
from game.compiled import Doubles, Flags, Floats, Ints
from game.errors import QscopeError, quoted, whole_number
from game.position import Position


class Assessment(NamedTuple):
    """Arrays of [position, move]. What the agent doesn't have is None, or NaN for a single Q."""

    considered: Flags
    preferences: Floats  # the highest is its best move; for a policy, the probabilities
    q: Floats | None = None
    visits: Ints | None = None
    values: Floats | None = None  # V(s), one a position, where it has them apart from Q
    lines: Ints | None = None  # of a search: the moves that it expects, then −1

    @property
    def outlook(self) -> Floats:
        """What it expects of each position, or NaN."""
        if self.values is not None:
            return self.values
        if self.q is None:
            return np.full(len(self.considered), np.nan, np.float32)
        return np.asarray(np.fmax.reduce(np.where(self.considered, self.q, np.nan), axis=1))

    def for_kernels(self) -> tuple[Flags, Floats, Ints]:
        visits = np.zeros(self.considered.shape, np.int64) if self.visits is None else self.visits
        return self.considered, self.preferences, visits


class Forfeit(QscopeError):
    """An outside program has lost its game without a move. With no message, it has resigned."""

    def __str__(self) -> str:
        return self.args[0] or "The engine resigns."


BY_ODDS = ("policy", "prediction", "fixed")  # the kinds whose preferences are probabilities


class Player(ABC):
    kind: str  # as in MoveValues
    learns: ClassVar[bool] = False
    steps = 0
    adapts = False  # it learns within a match, so the state alone does not fix its move
    most_at_once = 1024  # games that it can follow
    repeats = False  # a search that makes the same moves every time
    slow = False  # it may take seconds over one position
    outside = False  # another program, which may `Forfeit`
    seconds = math.inf  # a search stops early after this long, and then need not repeat exactly
    odds: Floats | None = None  # of each move, if they are the same in every position

    def __init__(self, game: Game, name: str, seed: int | None = None) -> None:
        self.game = game
        self.name = name
        self.rng = make_rng(seed, stream=1)
        self.between_slices: Callable[[], None] = lambda: None  # may raise to abandon long thought

    @abstractmethod
    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        """Its view of each unfinished state, for the seat that is to decide there."""

    def samples(self, training: bool = False) -> bool:
        """Whether it draws its moves from its policy rather than playing its best one."""
        return self.kind in BY_ODDS and (
            self.kind != "policy" or training or self.game.simultaneous
        )

    def pick(
        self, view: Assessment, rng: Ints, way: Exploration = GREEDY, training: bool = False
    ) -> tuple[Ints, Flags]:
        """A move for each position, and whether it was an exploring one."""
        moves, explored = np.empty(len(view.considered), np.int64), np.empty(len(view[0]), np.bool_)
        way, room = way._replace(sampling=self.samples(training)), np.empty(self.game.move_count)
        pick(view.for_kernels(), way, rng, self.game.scratch, room, moves, explored)
        return moves, explored

    def act(self, states: Ints, seats: Ints, rng: Ints) -> Ints:
        return self.pick(self.assess(states, seats, rng), rng)[0]

    def reply(self, state: Ints, seat: int, rng: Ints) -> int:
        """`act` for a single state."""
        return int(self.act(state[None], np.array([seat], np.int64), rng)[0])

    def chances(
        self, view: Assessment, way: Exploration = GREEDY, sampling: bool | None = None
    ) -> Doubles:
        """The probability of each move being played. A policy is sampled, unless said otherwise."""
        way = way._replace(sampling=self.samples(training=True) if sampling is None else sampling)
        chances = np.zeros(view.considered.shape)
        fill_all_chances(view.for_kernels(), way, self.game.scratch, chances)
        return chances

    def habits(self, states: Ints, seats: Ints) -> Doubles:
        """The probability of each move being played in a match."""
        return self.chances(self.assess(states, seats, make_rng(0)), sampling=self.samples())

    def describe(
        self, view: Assessment, row: int, state: Ints, way: Exploration = GREEDY
    ) -> MoveValues:
        """One row of an assessment, by move name, with the chances of play."""
        considered = view.considered[row]
        liking = np.where(considered, view.preferences[row], -np.inf).astype(float)
        best = considered & (liking == liking.max())
        alone = (None if part is None else part[row : row + 1] for part in view)
        (chances,) = self.chances(Assessment(*alone), way)  # type: ignore[arg-type]
        legal = np.flatnonzero(self.game.move_mask(state[None], sensible=False)[0])
        worth = liking if view.q is None else np.nan_to_num(view.q[row])  # it orders equal likings
        order = legal[np.lexsort((-worth[legal], -liking[legal]))]
        absent = [None] * len(order)
        q = (
            np.where(considered, view.q[row], np.nan)[order].tolist()
            if view.q is not None
            else absent
        )
        visits = view.visits[row, order].tolist() if view.visits is not None else absent
        names = [self.game.move_names[move] for move in order.tolist()]
        columns = zip(names, q, chances[order].tolist(), visits, strict=True)
        moves = {name: MoveValue(v if v == v else None, p, n) for name, v, p, n in columns}
        ties = int(best.sum())
        indifferent = ties == considered.sum() > 1
        line = [] if view.lines is None else view.lines[row].tolist()
        expected = tuple(self.game.move_names[move] for move in line if move >= 0)
        best_names = () if indifferent else tuple(names[:ties])
        value = None if view.values is None or self.kind != "policy" else float(view.values[row])
        return MoveValues(moves, best_names, self.name, self.kind, expected, value)

    def decision(
        self, values: MoveValues, seat: int, move: int, explored: bool | np.bool_
    ) -> Decision:
        name = self.game.move_names[move]
        explores = self.learns and self.kind != "prediction" and not self.adapts
        return Decision(seat, name, values, bool(explored) if explores else None)

    def analyze(
        self, position: Position, seat: int | None = None, way: Exploration = GREEDY
    ) -> MoveValues:
        states, seats = self._as_batch(position, seat)
        return self.describe(self.assess(states, seats, self.rng), 0, states[0], way)

    def value(self, position: Position, seat: int | None = None) -> float | None:
        outlook = float(self.assess(*self._as_batch(position, seat), self.rng).outlook[0])
        return None if np.isnan(outlook) else outlook

    def choose(self, position: Position, seat: int | None = None) -> str:
        return self.game.move_names[int(self.act(*self._as_batch(position, seat), self.rng)[0])]

    def decide(
        self,
        position: Position,
        seat: int | None = None,
        way: Exploration = GREEDY,
        training: bool = False,
    ) -> Decision:
        """Choose a move, and say what lay behind it. Only learners explore."""
        way = way if self.learns else GREEDY
        states, seats = self._as_batch(position, seat)
        view = self.assess(states, seats, self.rng)
        moves, explored = self.pick(view, self.rng, way, training)
        values = self.describe(view, 0, states[0], way)
        decision = self.decision(values, int(seats[0]), moves[0], explored[0])
        return replace(decision, note=decision.note or self.explain(states[0], decision.seat))

    def explain(self, state: Ints, seat: int) -> str:
        """Why it moves as it does here, where its values don't say."""
        return ""

    def close(self) -> None:  # noqa: B027
        """End any process that it has started. It starts another if it is asked again."""

    def check_plays(self, game: Game) -> None:
        """What was learned may be tried under other rules; a search needs the true ones."""
        if game is self.game or game == self.game:
            return
        if self.kind in ("search", "exact") or game.board_name != self.game.board_name:
            raise QscopeError(f"{self.name} plays {self.game.name}, not {game.name}.")

    def _as_batch(self, position: Position, seat: int | None) -> tuple[Ints, Ints]:
        if not isinstance(position, Position):
            raise QscopeError(
                f"A position is needed, such as game.start(), not {quoted(position)}."
            )
        self.check_plays(position.game)
        if position.is_over:
            raise QscopeError("The game is over, so there is no move to choose.")
        seat = (
            position.to_move
            if seat is None
            else whole_number("The seat", seat, 0, len(self.game.seats) - 1)
        )
        if seat != position.to_move and not self.game.simultaneous:
            raise QscopeError(f"It is seat {position.to_move}'s turn, not seat {seat}'s.")
        return position.state[None], np.array([seat], np.int64)
