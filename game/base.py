"""A game as Python sees it: its compiled rules, and the names and facts that go with them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from game.compiled import Flags, Ints
from game.errors import QscopeError, clean, quoted, unknown
from game.position import Position
from game.rules import Rules, mark_moves, start


@dataclass(frozen=True)
class Option:
    """A number that varies a game. A game's first option is the N in `name:N`."""

    name: str
    label: str
    default: float
    low: float
    high: float
    step: float = 1
    offered: tuple[float, ...] = ()  # the window's menu, where not every value belongs in it

    def read(self, game: str, value: object) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = np.nan
        if not (self.low <= number <= self.high and number % self.step == 0):
            kind = "a whole number" if self.step == 1 else f"a multiple of {self.step:g}"
            raise QscopeError(
                f"{game}'s {self.name} must be {kind} from {self.low:g} to {self.high:g}, "
                f"not {quoted(value)}."
            )
        return number

    @property
    def menu(self) -> tuple[float, ...]:
        return self.offered or tuple(np.arange(self.low, self.high + self.step, self.step).tolist())


class Game:
    """One game with its options fixed. Making one compiles nothing; `start` does."""

    family: ClassVar[str]
    family_title: ClassVar[str]
    summary: ClassVar[str]  # the rules in a sentence or two
    look: ClassVar[str]  # which kind of board draws it
    picture: ClassVar[str] = ""  # a typical position, rows of . X O, for the picker
    options: ClassVar[tuple[Option, ...]] = ()
    seats: ClassVar[tuple[str, ...]]
    simultaneous: ClassVar[bool] = False
    opening_plies: ClassVar[int] = 4  # random moves that vary a match between predictable agents

    rules: Rules
    state_size: int
    shape: tuple[int, int]  # rows, columns
    planes: int = 2
    seat_planes: int = 0  # the last planes, if any, that say only which seat is to move
    move_names: tuple[str, ...]
    move_cap: int  # training games are cut off after this many moves
    state_count: int  # at most this many states

    def __init__(self, **values: float) -> None:
        self.values = {option.name: option.default for option in self.options} | values

    @classmethod
    def configure(cls, given: Mapping[str, object]) -> "Game":
        """The game with these options, as a user typed them. Raises QscopeError for a bad one."""
        options = {option.name: option for option in cls.options}
        if given and not options:
            raise QscopeError(f"{cls.family} has no size or options; write just '{cls.family}'.")
        for name in given.keys() - options.keys():
            raise unknown(f"{cls.family} option", name, options)
        return cls(**{name: options[name].read(cls.family, given[name]) for name in given})

    @property
    def name(self) -> str:
        """The name that makes this game again, such as `go:9,komi=6.5`."""
        if not self.options:
            return self.family
        first, *others = self.options
        changed = [o.name for o in others if self.values[o.name] != o.default]
        rest = "".join(f",{name}={self.values[name]:g}" for name in changed)
        return f"{self.family}:{self.values[first.name]:g}{rest}"

    @property
    def board_name(self) -> str:
        """Games with one board name can share agents."""
        return f"{self.family}:{self.shape[0]}" if "size" in self.values else self.family

    @property
    def title(self) -> str:
        rows, columns = self.shape
        sized = "size" in self.values
        return f"{self.family_title} {columns}×{rows}" if sized else self.family_title

    @property
    def move_count(self) -> int:
        return len(self.move_names)

    @cached_property
    def move_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.move_names)}

    def read_move(self, text: object) -> int:
        """The number of a move as a user typed it, whether or not it is legal now."""
        number = self.move_numbers.get(clean(str(text)))
        if number is not None:
            return number
        if self.move_count <= 9:
            raise unknown("move", str(text), self.move_names)
        names = sorted(set(self.move_names) - {"pass"}, key=lambda name: (len(name), name))
        raise QscopeError(
            f"{quoted(text)} is not a move of {self.title}; its points run from {names[0]} to "
            f"{names[-1]}."
        )

    def new_states(self, count: int) -> Ints:
        """`count` copies of the starting state, one a row."""
        return np.tile(self._first_state, (count, 1))

    @cached_property
    def _first_state(self) -> Ints:
        state = np.empty(self.state_size, np.int64)
        start(self.rules, state)
        return state

    def start(self) -> Position:
        return Position(self, self._first_state)

    def scratch(self) -> Ints:
        """Room for a list of moves."""
        return np.empty(self.move_count + 1, np.int64)

    def move_mask(self, states: Ints, sensible: bool) -> Flags:
        """For each state, which moves are legal or, more narrowly, sensible."""
        marks = np.zeros((len(states), self.move_count), np.bool_)
        mark_moves(self.rules, states, sensible, self.scratch(), marks)
        return marks

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        """Pairs of (cell order, move order) that turn a position into one that plays the same."""
        return [(np.arange(self.shape[0] * self.shape[1]), np.arange(self.move_count))]

    def remembering(self, memory: int) -> "Game":
        """This game as seen by an agent that recalls `memory` rounds. Boards hide nothing."""
        return self

    def why_illegal(self, position: Position, move: int) -> str:
        return "that place is taken"

    def winning_line(self, position: Position) -> tuple[int, ...]:
        """The cells that decided a finished game, in order."""
        return ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.configure, (self.values,)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"
