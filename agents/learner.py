"""What every learner shares: its practice games, its count of visits, and being paused or saved.

A run advances in *rounds*, one move in each lane. A round is played whole and then counted off
move by move, so a seed gives the same agent however the steps are sliced.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from time import perf_counter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from agents import table
from agents.exploration import falling
from agents.player import Player
from agents.practice import Practice
from agents.settings import EpsilonSettings, Settings
from agents.table import Arrays, Table
from agents.values import Decision, Update
from game.base import Game
from game.chance import make_rng
from game.compiled import Ints
from game.errors import QscopeError
from game.position import Position

S = TypeVar("S", bound=Settings)
MAX_BYTES = 512 * 2**20  # for each of: games in progress, experience, a network


class Step(NamedTuple):
    """One step of the first lane, for those who watch."""

    before: Position
    decision: Decision
    after: Position
    update: Update | None


def section(arrays: Arrays, prefix: str) -> Arrays:
    """The arrays named `prefix.something`, by their `something`."""
    return {
        name.partition(".")[2]: a for name, a in arrays.items() if name.startswith(f"{prefix}.")
    }


def prefixed(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def check_size(what: str, size: float, cure: str) -> None:
    if size > MAX_BYTES:
        raise QscopeError(
            f"{what} would take {size / 2**20:,.0f} MB, above the limit of {MAX_BYTES >> 20} MB; "
            f"lower {cure}."
        )


class Learner(Player, Generic[S]):
    method: ClassVar[str]
    settings_class: type[S]
    learns = True
    table: Table

    def __init__(self, game: Game, settings: S, seed: int) -> None:
        super().__init__(game.remembering(settings.memory), self.method, seed)
        games = settings.games
        check_size("The games", games * (8 * game.state_size + 2 * game.move_cap), "'games'")
        self.settings = settings
        self.seed = seed
        self.opponent_name: str | None = None
        self.practice = Practice(self.game, games, make_rng(seed))
        self.moves = np.zeros(games, np.int64)  # each lane's latest
        self.explored = np.zeros(games, np.bool_)
        self._uncounted = 0  # moves of the latest round
        self._homework: Iterator[None] | None = None  # learning that must precede the next round
        self.face(None)

    @abstractmethod
    def _play_round(self) -> int:
        """Play one move in each active lane; say in how many."""

    @abstractmethod
    def _absorb(self, count: int) -> None:
        """Learn from the next `count` of the round's `_uncounted` moves."""

    @abstractmethod
    def readings(self) -> dict[str, float]:
        """Named numbers for the charts, averaged since the last call."""

    def _line_up(self) -> Ints:
        """Start games as needed; returns the lanes of the next round."""
        self.practice.restart_idle()
        return np.arange(len(self.moves))

    def last_update(self) -> Update | None:
        """The first lane's latest update, for a learner that makes one at every move."""
        return None

    def use_device(self, device: str) -> None:
        if device not in ("auto", "cpu"):
            raise QscopeError(f"{self.method} runs on the CPU only; leave the device out.")

    @property
    def lanes_in_use(self) -> int:
        return len(self.moves)

    @property
    def episodes(self) -> int:
        return int(self.practice.lanes.episodes[0])

    @property
    def states_seen(self) -> int:
        return table.states_seen(self.table)

    @property
    def epsilon(self) -> float:
        """The exploration rate at this point of the run."""
        if isinstance(self.settings, EpsilonSettings):
            return falling(self.settings.epsilon, self.settings.explore_steps, self.steps)
        return 0.0

    def _act_exploring(self, states: Ints, seats: Ints, rng: Ints) -> Ints:
        return self.pick(self.assess(states, seats, rng), rng, self.epsilon, training=True)[0]

    def face(self, opponent: Player | None, name: str | None = None) -> None:
        """Practise against `opponent`, known as `name`, from now on; None means self-play."""
        if opponent is not None:
            if self.game.solo:
                raise QscopeError(f"{self.game.name} is a game for one; leave the opponent out.")
            opponent.check_plays(self.game)
            name = name or opponent.name
        if name != self.opponent_name:
            self._abandon_games()
        self.opponent_name = name
        mirror = self._act_exploring if self.game.simultaneous else None
        self.practice.opponent = mirror if opponent is None else opponent.act

    def change_rules(self, game: Game) -> None:
        """Go on, knowing what it knows, in a changed game of the same size."""
        self.check_plays(game)
        self._abandon_games()
        self.game = self.practice.game = game
        self.practice.lanes.states[:] = game.new_states(1)

    def _abandon_games(self) -> None:
        self.advance(self._uncounted)
        self.practice.lanes.idle[:] = True

    def adjust(self, changes: Mapping[str, object]) -> None:
        """Change settings in the middle of a run."""
        settings = self.settings.changed(changes)
        for knob in settings.knobs():
            if not knob.live and getattr(settings, knob.name) != getattr(self.settings, knob.name):
                raise QscopeError(f"{knob.name} cannot change during a run; start a new one.")
        self.settings = settings

    def advance(self, steps: int, deadline: float = math.inf) -> None:
        """Learn from `steps` more moves, or stop soon after `perf_counter()` passes `deadline`."""
        goal = self.steps + steps
        while self._homework or self.steps < goal:
            if self._homework is None:
                self._work(goal - self.steps)
            elif next(self._homework, "done"):
                self._homework = None
            if perf_counter() >= deadline:
                return

    def _work(self, most: int) -> None:
        """A short piece of the run, of at most `most` moves."""
        self._uncounted = self._uncounted or self._play_round()
        count = min(most, self._uncounted)
        self._absorb(count)
        self._uncounted -= count
        self.steps += count

    def step(self) -> Step:
        """Advance just far enough for the first lane to make one move."""
        self.advance(self._uncounted)
        while (lanes := self._line_up())[0] != 0:
            self.advance(len(lanes))
        before, seat = self.practice.position(0), int(self.practice.lanes.seats[0])
        values = self.analyze(before, seat, self.epsilon)
        self.advance(len(lanes))
        decision = self.decision(values, seat, self.moves[0], self.explored[0])
        return Step(before, decision, self.practice.position(0), self.last_update())

    def pack(self) -> Arrays:
        """Everything it knows, and all that it needs to go on as if it had never stopped."""
        self.advance(0)
        return {
            "progress": np.array([self.steps, self._uncounted], np.int64),
            "moves": self.moves,
            **prefixed("table", table.pack(self.table)),
            **prefixed("practice", self.practice.pack()),
        }

    def unpack(self, arrays: Arrays) -> None:
        """Become the learner that packed `arrays`. Raises ValueError or LookupError if unfit."""
        self.steps, self._uncounted = (int(number) for number in arrays["progress"])
        self.moves[...] = arrays["moves"]
        moves_exist = np.isin(self.moves, range(self.game.move_count)).all()
        if not (
            moves_exist and 0 <= self._uncounted <= len(self.moves) and 0 <= self.steps < 2**62
        ):
            raise ValueError("its latest round is impossible")
        table.unpack(self.table, section(arrays, "table"))
        self.practice.unpack(section(arrays, "practice"))
