"""What every learner shares: its practice games, its count of visits, and being paused or saved.

A run advances in *rounds*, one move in each lane. A round is played whole and then counted off
move by move, so a seed gives the same agent however the steps are sliced.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from agents import table
from agents.account import Account
from agents.exploration import GREEDY, Exploration, falling
from agents.player import Player
from agents.practice import ENDED, Practice
from agents.prediction import Odds
from agents.settings import LEARNED, ExplorationSettings, Settings
from agents.table import Arrays, Table
from agents.values import Decision, Update
from game.base import Game
from game.chance import make_rng
from game.compiled import Floats, Ints
from game.errors import QscopeError
from game.position import Position

S = TypeVar("S", bound=Settings)
MAX_BYTES = 512 * 2**20  # for each of: games in progress, experience, a network
NEVER = 2**62


class Diverged(QscopeError):
    def __init__(self, learner: "Learner[Any]") -> None:
        super().__init__(
            f"{learner.name} has diverged after {learner.steps:,} moves: its values grow without "
            "bound. Try a smaller alpha."
        )


class Step(NamedTuple):
    """One step of the first lane, for those who watch."""

    before: Position
    decision: Decision | None  # a planner makes none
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
    whole_loop: ClassVar[bool] = False  # it has a kernel for self-play
    plays_games: ClassVar[bool] = True
    policy: Odds | None = None  # the one that it predicts
    threads = 1  # with more, a run need not repeat exactly
    inspected = False  # whether someone will ask for its `account`

    def __init__(self, game: Game, settings: S, seed: int) -> None:
        super().__init__(game.remembering(getattr(settings, "memory", 1)), self.method, seed)
        games = getattr(settings, "games", 1)
        check_size("The games", games * (8 * game.state_size + 2 * game.move_cap), "'games'")
        self.settings = settings
        self.predicts = getattr(settings, "policy", LEARNED) != LEARNED
        self.kind = "prediction" if self.predicts else self.kind
        self.seed = seed
        self.album: dict[int, bytes] = {}  # sample games for its file, by its steps at the time
        self.opponent: Player | None = None
        self.opponent_name: str | None = None
        self.practice = Practice(self.game, games, make_rng(seed))
        self.moves = np.zeros(games, np.int64)  # each lane's latest
        self.explored = np.zeros(games, np.bool_)
        self._uncounted = 0  # moves of the latest round
        self._homework: Iterator[None] | None = None  # learning that must precede the next round
        self.face(None)

    def _play_round(self) -> int:
        """Play one move in each active lane; say in how many."""
        raise NotImplementedError

    def _absorb(self, count: int) -> None:
        """Learn from the next `count` of the round's `_uncounted` moves."""
        raise NotImplementedError

    @abstractmethod
    def account(self) -> Account:
        """Its latest update, for the inspector."""

    @abstractmethod
    def readings(self) -> dict[str, float]:
        """Named numbers for the charts, averaged since the last call."""

    def _line_up(self) -> Ints:
        """Start games as needed; returns the lanes of the next round."""
        opening = getattr(self.settings, "opening", 0)
        if self._alone:
            self.practice.restart_first(opening)
            return np.zeros(1, np.int64)
        self.practice.restart_idle(opening)
        return np.arange(len(self.moves))

    def _waits_for_others(self) -> bool:
        """Whether the first lane's game has ended, but is learned from only when the rest have."""
        return False

    def _upcoming(self) -> int | None:
        """The first lane's next move, if it has been chosen already."""
        return None

    def afresh(self, seed: int) -> Self:
        """One that has learned nothing, with these settings, this opponent and this policy."""
        twin = type(self)(self.game, self.settings, seed)
        twin.face(self.opponent, self.opponent_name)
        if self.policy:
            twin.follow(self.policy)
        return twin

    def moved_to(self, game: Game) -> Self:
        """One that knows what this one does, on a board of another size."""
        raise QscopeError(f"{self.name} plays {self.game.name}, not {game.name}.")

    def follow(self, policy: Odds) -> None:
        """Predict the values of this policy."""
        self.policy = policy

    def state_values(self, states: Ints, seats: Ints) -> Floats:
        """In prediction, V(s) alone, which can be much quicker than a whole assessment."""
        return self.assess(states, seats, self.rng).outlook

    def latest_position(self) -> Position:
        """Where its latest step, which `account` tells of, has left it."""
        return self.practice.position(0)

    def last_update(self) -> Update | None:
        """The first lane's latest update, for a learner that makes one at every move."""
        return None

    def use_device(self, device: str) -> None:
        if device not in ("auto", "cpu"):
            raise QscopeError(f"{self.method} runs on the CPU only; leave the device out.")

    @property
    def _alone(self) -> bool:
        """Whether a kernel plays whole games, in the first lane."""
        return self.whole_loop and self.practice.all_compiled

    @property
    def lanes_in_use(self) -> int:
        return 1 if self._alone else len(self.moves)

    @property
    def episodes(self) -> int:
        return int(self.practice.lanes.episodes[0])

    @property
    def episodes_ended(self) -> int:
        """Since it was made or loaded."""
        return int(self.practice.lanes.ended[ENDED])

    @property
    def finished(self) -> bool:
        """Whether it has nothing left to learn."""
        return False

    @property
    def states_seen(self) -> int:
        return table.states_seen(self.table)

    @property
    def exploration(self) -> Exploration:
        """How it explores at this point of the run."""
        now = self.settings
        if self.predicts or not isinstance(now, ExplorationSettings):
            return GREEDY
        epsilon = falling(now.epsilon, now.explore_steps, self.steps)
        return Exploration(epsilon, now.temperature, now.bonus)

    def _act_exploring(self, states: Ints, seats: Ints, rng: Ints) -> Ints:
        return self.pick(self.assess(states, seats, rng), rng, self.exploration, training=True)[0]

    def face(self, opponent: Player | None, name: str | None = None) -> None:
        """Practise against `opponent`, known as `name`, from now on; None means self-play."""
        if opponent is not None:
            if self.game.solo:
                raise QscopeError(f"{self.game.name} is a game for one; leave the opponent out.")
            opponent.check_plays(self.game)
            if opponent.slow:
                raise QscopeError(
                    f"{opponent.name} can take seconds over a move of {self.game.name}, which is "
                    "too slow to practise against; try mcts:1000."
                )
            name = name or opponent.name
        if name != self.opponent_name:
            self._abandon_games()
        self.opponent, self.opponent_name = opponent, name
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
        self.forget_games()

    def forget_games(self) -> None:
        """The games in progress cannot go on."""
        self.practice.lanes.idle[:] = True

    def adjust(self, changes: Mapping[str, object]) -> None:
        """Change settings in the middle of a run."""
        settings = self.settings.changed(changes)
        for knob in settings.knobs():
            if not knob.live and getattr(settings, knob.name) != getattr(self.settings, knob.name):
                raise QscopeError(f"{knob.name} cannot change during a run; start a new one.")
        self.settings = settings

    def advance(self, steps: int, deadline: float = math.inf, episodes: int = NEVER) -> None:
        """Learn from `steps` more moves, or stop soon after `perf_counter()` passes `deadline`.

        It stops too once `episodes_ended` reaches `episodes`.
        """
        goal = self.steps + steps
        while self._homework or (
            self.steps < goal and self.episodes_ended < episodes and not self.finished
        ):
            if self._homework is None:
                self._work(goal - self.steps, episodes)
            elif next(self._homework, "done"):
                self._homework = None
            if perf_counter() >= deadline:
                return

    def _work(self, most: int, episodes: int) -> None:
        """A short piece of the run, of at most `most` moves."""
        self._uncounted = self._uncounted or self._play_round()
        count = min(most, self._uncounted)
        self._absorb(count)
        self._uncounted -= count
        self.steps += count

    def step(self, to_the_end: bool = False) -> Step:
        """Advance just far enough for the first lane to make one move, or to finish its game."""
        self.advance(self._uncounted)
        while True:
            while (lanes := self._line_up())[0] != 0:
                self.advance(len(lanes))
            before, seat = self.practice.position(0), int(self.practice.lanes.seats[0])
            values = self.analyze(before, seat, self.exploration)
            early = self._upcoming() is not None
            self.advance(len(lanes))
            if not to_the_end or self.practice.lanes.idle[0]:
                break
        decision = self.decision(values, seat, self.moves[0], self.explored[0])
        if early and not decision.explored and decision.move not in (values.best or values.moves):
            decision = replace(
                decision, note="It was the best when chosen, before the last update."
            )
        step = Step(before, decision, self.practice.position(0), self.last_update())
        while self._waits_for_others():
            self.advance(len(self._line_up()))
        return step

    def pack(self) -> Arrays:
        """Everything it knows, and all that it needs to go on as if it had never stopped."""
        self.advance(0)
        return {
            "progress": np.array([self.steps, self._uncounted], np.int64),
            "moves": self.moves,
            **prefixed("table", table.pack(self.table)),
            **prefixed("practice", self.practice.pack()),
            **prefixed("policy", self.policy._asdict() if self.policy else {}),
        }

    def _knowledge(self) -> Arrays:
        """The part of `pack` that it needs in order to play, perhaps rounded."""
        return self.pack()

    def pack_slim(self) -> Arrays:
        """As small as it can be. A run goes on from it, though not as if it had never stopped."""
        blank = type(self)(self.game, self.settings, self.seed)
        if self.policy:
            blank.follow(self.policy)
        return {**blank.pack(), "progress": np.array([self.steps, 0]), **self._knowledge()}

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
        if self.predicts:
            self.follow(Odds.unpack(self.game, section(arrays, "policy")))
