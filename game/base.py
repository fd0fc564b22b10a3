"""A game as Python sees it: its compiled rules, and the names and facts that go with them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from game.compiled import Doubles, Flags, Ints
from game.errors import QscopeError, clean, quoted, unknown
from game.position import Position
from game.rules import TO_MOVE, Rules, joint_move, mark_moves, play_each, read_keys, start

Moves = TypeVar("Moves", int, Ints)
LISTABLE = 20_000  # states
SWITCHES = {"on": "1", "true": "1", "yes": "1", "off": "0", "false": "0", "no": "0"}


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
    binding: bool = False  # an agent learned with one value cannot play with another
    words: Callable[[float], str] = "{:g}".format  # a value as a menu shows it

    def read(self, game: str, value: object) -> float:
        try:
            number = float(SWITCHES.get(clean(str(value)), str(value)))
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


def board_size(default: int, low: int, high: int, step: int = 1) -> Option:
    return Option(
        "size", "Size", default, low, high, step, binding=True, words="{0:g}×{0:g}".format
    )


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
    by_chance: ClassVar[bool] = False  # a move may have several `outcomes`
    endless: ClassVar[bool] = False  # it need never end, so any play of it stops at `move_cap`
    editable: ClassVar[bool] = False  # its rules can `arrange` a board
    keeps_score: ClassVar[bool] = False  # its rules have a `margin`
    opening_plies: ClassVar[int] = 4  # random moves that vary a match between predictable agents

    rules: Rules
    state_size: int
    shape: tuple[int, int]  # rows, columns
    planes: int = 2
    cell_kinds: int = 3
    seat_planes: int = 0  # the last planes, if any, that say only which seat is to move
    move_names: tuple[str, ...]
    move_cap: int  # training games are cut off after this many moves
    state_count: int  # at most this many states

    def __init__(self, **values: float) -> None:
        self.values = {option.name: option.default for option in self.options} | values
        self.worked_out: dict[str, Any] = {}  # what agents have derived from the rules, to share

    @classmethod
    def configure(cls, given: Mapping[str, object]) -> "Game":
        """The game with these options, as a user typed them. Raises QscopeError for a bad one."""
        options = {option.name: option for option in cls.options}
        if given and not options:
            raise QscopeError(f"{cls.family} has no size or options; write just '{cls.family}'.")
        for name in given.keys() - options.keys():
            raise unknown(f"{cls.family} option", name, options)
        return cls(**{name: options[name].read(cls.family, given[name]) for name in given})

    @classmethod
    def parse(cls, detail: str | None, options: Mapping[str, object]) -> "Game":
        """The game from what follows the colon in its name, and from further options."""
        given: dict[str, object] = {}
        for part in () if detail is None else clean(detail).split(","):
            option, _, value = part.rpartition("=")
            option = option.strip() or (cls.options[0].name if cls.options else "size")
            if option in given:
                raise QscopeError(f"The {option} is given twice; write it like 'go:9,komi=6.5'.")
            given[option] = value.strip()
        return cls.configure({**given, **options})

    @classmethod
    def restore(cls, name: str, source: str | None) -> "Game":
        return cls.parse(name.partition(":")[2] or None, {})

    @property
    def source(self) -> str | None:
        """What, besides its name, a file must keep to `restore` this game."""
        return None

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
        return ":".join(
            [self.family, *(f"{self.values[o.name]:g}" for o in self.options if o.binding)]
        )

    @property
    def short_name(self) -> str:
        """For the names of files."""
        return f"{self.family}{self.shape[0]}" if "size" in self.values else self.board_name

    @property
    def variants(self) -> list[str]:
        """The refinements of a preset that apply, in order: the sizes up to its own."""
        return [str(size) for size in range(1, int(self.values.get("size", 0)) + 1)]

    @property
    def solo(self) -> bool:
        return len(self.seats) == 1

    @property
    def listable(self) -> bool:
        """Whether every state, and where each move leads from it, can be written out."""
        return self.state_count <= LISTABLE and not self.simultaneous

    @property
    def view(self) -> tuple[int, int]:
        """The rows and columns of each plane that a network sees."""
        return self.shape

    @property
    def moves_are_cells(self) -> bool:
        """Whether the moves are the cells in order, then at most one more, such as a pass."""
        cells = self.shape[0] * self.shape[1]
        return not (self.simultaneous or self.solo) and 0 <= self.move_count - cells <= 1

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
        names = sorted(set(self.move_names) - {"pass", "swap"}, key=lambda name: (len(name), name))
        raise QscopeError(
            f"{quoted(text)} is not a move of {self.title}; its points run from {names[0]} to "
            f"{names[-1]}."
        )

    def joint(self, first: Moves, second: Moves) -> Moves:
        """`joint_move` from Python, for two moves or two arrays of them."""
        return joint_move.py_func(0, first, second, self.move_count)  # type: ignore[attr-defined, no-any-return]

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

    @cached_property
    def scratch(self) -> Ints:
        """Room for a list of moves, good for one call of a kernel. Kernels hold the GIL."""
        return np.empty(self.move_count + 1, np.int64)

    def move_mask(self, states: Ints, sensible: bool) -> Flags:
        """For each state, which moves are legal or, more narrowly, sensible."""
        marks = np.zeros((len(states), self.move_count), np.bool_)
        mark_moves(self.rules, states, sensible, self.scratch, marks)
        return marks

    def keys(self, states: Ints, seats: Ints | None = None) -> Ints:
        """Each state's key, as `seats` see it, or else as its mover does."""
        keys = np.empty(len(states), np.int64)
        read_keys(self.rules, states, states[:, TO_MOVE].copy() if seats is None else seats, keys)
        return keys

    def played(self, states: Ints, moves: Ints) -> tuple[Ints, Doubles]:
        """The states after one legal move in each, and the first player's rewards."""
        after, rewards = states.copy(), np.zeros(len(states))
        play_each(self.rules, after, np.arange(len(states)), np.ascontiguousarray(moves), rewards)
        return after, rewards

    def children(self, states: Ints, marks: Flags) -> tuple[tuple[Ints, ...], Ints, Doubles]:
        """Each marked move's place in `marks`, the state after it, and its mover's reward."""
        rows, moves = places = np.nonzero(marks)
        after, rewards = self.played(states[rows], moves)
        return places, after, rewards * (1 - 2 * states[rows, TO_MOVE])

    def branches(self, states: Ints, moves: Ints) -> list[tuple[float, Ints, Doubles]]:
        """`played`, after its probability, for each outcome that a move can have."""
        return [(1.0, *self.played(states, moves))]

    def symmetries(self) -> list[tuple[Ints, Ints]]:
        """Pairs of (cell order, move order) that turn a position into one that plays the same."""
        return [(np.arange(self.view[0] * self.view[1]), np.arange(self.move_count))]

    def remembering(self, memory: int) -> "Game":
        """This game as seen by an agent that recalls `memory` rounds. Boards hide nothing."""
        return self

    def may_force(self, position: Position, move: int) -> bool:
        """Whether a record may hold this move, though our rules forbid it."""
        return False

    def why_illegal(self, position: Position, move: int) -> str:
        return "that place is taken"

    def winning_line(self, position: Position) -> tuple[int, ...]:
        """The cells that decided a finished game, in order."""
        return ()

    def ending(self, position: Position) -> str:
        """In a few words, how a finished game ended."""
        line = self.winning_line(position)
        return f"{len(line)} in a row" if line else "The board is full"

    def facts(self, position: Position) -> str:
        """In a few words, what the board itself doesn't show."""
        return ""

    def outcomes(self, position: Position, move: int) -> list[tuple[float, Position, float]]:
        """Each (probability, next position, first player's reward) of a move, possible or not."""
        return [
            (chance, Position(self, after, position.returns[0] + reward.item()), reward.item())
            for chance, (after,), (reward,) in self.branches(position.state[None], np.array([move]))
        ]

    def outcome(self, state: Ints) -> int:
        """Which of its `outcomes` the last move had."""
        return 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.name, self.source) == (other.name, other.source)

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.configure, (self.values,)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"
