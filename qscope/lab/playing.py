"""A game in the window: any mix of humans and agents, recorded as it goes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from time import monotonic

from agents.exploration import Exploration
from agents.player import Forfeit, Player
from agents.values import Decision, MoveValues
from game.base import Game
from game.chance import fresh_seed, make_rng
from game.errors import QscopeError
from game.go import Go
from game.rps import THROWS, payoff
from qscope.formats.replay import Replay
from qscope.formats.replay_file import add_replay, read_labels, save_replay
from qscope.lab import unfinished
from qscope.lab.beating import Pursuit
from qscope.lab.field import recorded_field, whole_field
from qscope.lab.insight import SOLVING, Oracle
from qscope.lab.library import replays_folder
from qscope.lab.mistakes import Mistake, costliest
from qscope.lab.reviewing import Place
from qscope.lab.scene import Entry, Frame, make_frame, make_scene
from qscope.lab.seating import HUMAN, Seating
from qscope.lab.slices import SLICE
from qscope.lab.worker import Link, Problem, Session

SHORT = 60  # moves, up to which a human's game is saved at every one
SAVE_EVERY = 1.0  # seconds
REPLY_DELAY = 0.45  # seconds before an agent answers a human, so that each move can be seen


@dataclass(frozen=True)
class PlayView:
    frame: Frame
    log: Sequence[Entry]
    has_learner: bool
    can_search: bool
    waiting_for: int | None  # the human seat that may move now
    thinking: bool
    committed: frozenset[int]  # the seats whose hidden move is locked in
    marking: bool  # Go has ended, and dead stones may be marked
    hint: tuple[str, str] | None  # a move, and who suggests it
    recording: Path | None
    mistakes: Sequence[Mistake] | None  # the humans' costliest, once the game is over


@dataclass(frozen=True)
class Start:
    """A game to go on with."""

    place: Place
    ply: int
    resumes: bool = False  # it is the same game, and so keeps its record

    def replay(self, new: Replay) -> Replay:
        """`new`, with the moves so far, and saying who made them."""
        past = self.place.replay().until(self.ply)
        if self.resumes:
            pairs = zip(past.players, new.players, strict=True)
            players = tuple(
                old if old.endswith(now) else f"{old}, then {now}" for old, now in pairs
            )
            return replace(past, players=players)
        past.comments[len(past.turns)] = f"Played on from a game of {' and '.join(past.players)}."
        return replace(past, players=new.players, seed=new.seed, date=new.date, title="", facts={})


class PlaySession(Session):
    def __init__(
        self,
        link: Link,
        game: Game,
        seats: Sequence[str],
        epsilon: float,
        delay: float,
        search: int = 0,
        start: Start | None = None,
    ) -> None:
        super().__init__(link)
        self.game, self.epsilon, self.delay, self.paused = game, epsilon, delay, False
        self.path: Path | None = None
        self.patient = False
        self.unsaved, self.saved_at = False, 0.0
        self.seating = Seating(game, seats, search, self._give_way)
        self.humans = self.seating.humans
        self.oracle = Oracle(
            game, self.agents.get(0, self.seating.adviser) if game.solo else self.seating.adviser
        )
        self.truthful = self.solving = False
        self.pursuit = Pursuit(link)
        self.new_game(start)

    @property
    def agents(self) -> dict[int, Player]:
        return self.seating.agents

    def _give_way(self) -> None:
        if not self.patient:
            self.link.give_way()

    def new_game(self, start: Start | None = None) -> None:
        self._record()
        self.replay = Replay(self.game, self.seating.players, fresh_seed())
        self.replay = start.replay(self.replay) if start else self.replay
        for stream, player in enumerate((self.seating.search, *self.agents.values())):
            player.rng = make_rng(self.replay.seed, stream)
        self.positions = list(replace(self.replay).positions)
        self.log = [Entry.of(made) for made in self.replay.decisions]
        self.luck = Random(self.replay.seed)
        self.path = start.place.path if start and start.resumes else None
        self._arrive(news=False)

    def _arrive(self, news: bool = True) -> None:
        """Take up the latest position. Going back is no `news`: the record waits for a move."""
        self.position = self.positions[-1]
        self.pending: dict[int, Decision] = {}
        self.advice: MoveValues | None = None
        self.suggestion: tuple[str, str] | None = None
        self.wants_hint = self.wants_step = False
        self.marking = isinstance(self.game, Go) and self.position.is_over and bool(self.humans)
        counts = self.marking or any(agent.outside for agent in self.agents.values())
        self.dead: frozenset[int] = frozenset()
        if counts and self.position.is_over and isinstance(self.game, Go):
            self.dead = self.game.likely_dead(self.position)
        self.arrived_at = monotonic()
        self._changed(news)

    @property
    def due(self) -> list[int]:
        """The seats that must decide now."""
        stopped = self.position.is_cut_off or self.replay.resigned is not None
        return [] if stopped else self.position.seats_due

    @property
    def undecided(self) -> list[int]:
        """Agents come first: they commit before any human moves."""
        seats = [seat for seat in self.due if seat not in self.pending]
        return sorted(seats, key=lambda seat: seat not in self.agents)

    @property
    def waiting_for(self) -> int | None:
        return next((seat for seat in self.undecided[:1] if seat in self.humans), None)

    def _changed(self, news: bool = True) -> None:
        self.replay.dead = tuple(self.game.move_names[cell] for cell in sorted(self.dead))
        self.unsaved = news and bool(self.replay.decisions)
        if not self.due or (self.humans and self.position.ply < SHORT):
            self._record()
        self._publish()

    def _record(self) -> None:
        if self.unsaved:
            self.unsaved, self.saved_at = False, monotonic()
            try:
                if self.path:
                    with suppress(QscopeError):  # it may have been renamed meanwhile
                        self.replay.title = str(read_labels(self.path).get("title", ""))
                    save_replay(self.replay, self.path)
                self.path = self.path or add_replay(self.replay, replays_folder())
                if self.due and self.humans:
                    game, seats = self.game, [*self.seating.names, HUMAN][:2]
                    unfinished.remember(self.path, game.name, game.source, seats, self.position.ply)
                else:
                    unfinished.forget(self.path)
            except QscopeError as error:
                self.link.send(Problem(f"This game is not being recorded. {error}", fatal=False))

    def close(self) -> None:
        self._record()
        for agent in self.agents.values():
            agent.close()

    def _publish(self) -> None:
        values = {seat: made.values for seat, made in self.pending.items() if made.values}
        if self.advice:
            values[self.position.to_move] = self.advice
        scene = make_scene(self.position, self.dead, self.replay.resigned, self.replay.forfeit)
        viewer = self.agents.get(0, self.seating.adviser)
        everywhere = whole_field(viewer, self.game, Exploration(self.epsilon * bool(self.agents)))
        everywhere = everywhere or recorded_field(self.positions, self.replay.decisions)
        values = values if self.due else {}
        frame = make_frame(scene, values, self.replay.decisions, self.positions, everywhere)
        insight = self.oracle.insight(self.position, values, everywhere) if self.truthful else None
        self.solving = bool(insight and insight.note == SOLVING)
        judged = self.humans and not (self.due or self.marking or self.game.simultaneous)
        view = PlayView(
            frame=replace(frame, insight=insight),
            log=self.log,
            has_learner=any(agent.learns for agent in self.agents.values()),
            can_search=self.seating.can_search,
            waiting_for=self.waiting_for,
            thinking=any(seat in self.agents for seat in self.undecided),
            committed=frozenset(self.pending),
            marking=self.marking,
            hint=self.suggestion,
            recording=self.path,
            mistakes=costliest(self.replay.decisions, self.humans) if judged else None,
        )
        self.link.send(view)

    def want_truth(self, wanted: bool) -> None:
        self.truthful = wanted
        self._publish()

    def beat(self, seat: int) -> None:
        self.pursuit.begin(self.agents.get(seat, self.seating.adviser), self.game)

    def stop_beating(self) -> None:
        self.pursuit.stop()

    def tick(self) -> float | None:
        self.patient = True  # an interruption would end the pursuit
        pursued, self.patient = self.pursuit.go_on(SLICE), False
        if pursued:
            return 0
        for seat in self.undecided:
            if seat in self.agents:
                self._ask(seat)
        if self.waiting_for is not None:
            self._advise(self.waiting_for)
        if self.solving and self.oracle.has_answer(self.position, SLICE):
            self._publish()
        waits = [0.0] * self.solving
        if self.due and not self.undecided and (self.wants_step or not self.paused):
            delay = REPLY_DELAY if self.humans else self.delay
            waits.append(0 if self.wants_step else self.arrived_at + delay - monotonic())
            if waits[-1] <= 0:
                self._commit()
        if self.unsaved:
            waits.append(self.saved_at + SAVE_EVERY - monotonic())
            if waits[-1] <= 0:
                self._record()
        return min(waits, default=None)

    def _ask(self, seat: int) -> None:
        try:
            self.pending[seat] = self._decide(seat)
        except Forfeit as loss:
            self.replay.resigned, self.replay.forfeit = seat, loss.args[0]
            if self.replay.forfeit:
                self.link.send(Problem(self.replay.forfeit, fatal=False))
            self._changed()
        else:
            self._publish()

    def _decide(self, seat: int) -> Decision:
        decision = self.agents[seat].decide(self.position, seat, Exploration(self.epsilon))
        if (
            isinstance(self.game, Go)
            and self.humans
            and not self.agents[seat].outside
            and self._should_pass(self.game, decision.move)
        ):
            note = "You passed, and it is ready to count."
            return replace(decision, move="pass", explored=None, note=note)
        return decision

    def _should_pass(self, game: Go, move: str) -> bool:
        """After a human's pass an agent may make one more move, and only on an unsettled point."""
        passes = [entry.move == "pass" for entry in self.log[::-2][:2]]
        if move == "pass" or passes[:1] != [True]:
            return False
        return passes == [True, True] or game.is_needless(self.position, move)

    def _advise(self, seat: int) -> None:
        if self.advice is None and not self.game.simultaneous:
            self.advice = self.seating.adviser.analyze(self.position)
            self._publish()
        if self.wants_hint:
            self.suggestion, self.wants_hint = self._best_move(seat), False
            self._publish()

    def _best_move(self, seat: int) -> tuple[str, str]:
        if self.advice:
            values = self.advice if self.advice.best else self.seating.search.analyze(self.position)
            return next(iter(values.moves)), values.source
        # The answer to the agent's odds. Its locked-in throw stays secret.
        rival = self.pending[1 - seat].values
        assert rival is not None
        odds = [rival.moves[throw].probability for throw in THROWS]
        gains = [sum(p * payoff(own, other) for other, p in enumerate(odds)) for own in range(3)]
        return THROWS[gains.index(max(gains))], f"the odds of {rival.source}"

    def _commit(self) -> None:
        turn = [self.pending[seat] for seat in self.due]
        after = self.position.play(*(decision.move for decision in turn), rng=self.luck)
        if self.game.by_chance:
            turn = [replace(turn[0], outcome=self.game.outcome(after.state))]
        self.positions.append(after)
        self.replay.decisions += turn
        self.log += map(Entry.of, turn)
        self._arrive()

    def play(self, ply: int, move: str) -> None:
        """A human's move. A click meant for an earlier position is dropped."""
        seat = self.waiting_for
        if seat is None or ply != self.position.ply:
            return
        if not self.game.simultaneous:
            self.position.play(move)
            if self.advice is None and self.seating.advice_is_quick:
                self.patient = True  # the human was quicker than the advice; the record needs it
                self.advice, self.patient = self.seating.adviser.analyze(self.position), False
        self.pending[seat] = Decision(seat, move, self.advice)
        if self.undecided:
            self._publish()
        else:
            self._commit()

    def undo(self) -> None:
        """Go back to the last decision of a human or, when watching, by one move."""
        self._record()
        if not self.due and not self.marking:
            self.path = None  # a finished game keeps its own record
        if self.replay.resigned is None:
            turns = self.replay.turns
            own = [n for n, turn in enumerate(turns) if any(d.seat in self.humans for d in turn)]
            self._rewind((own or [len(turns)])[-1] if self.humans else max(0, len(turns) - 1))
        self.replay.resigned, self.replay.forfeit = None, ""
        self._arrive(news=False)

    def _rewind(self, ply: int) -> None:
        kept = ply * (1 + self.game.simultaneous)
        del self.positions[ply + 1 :], self.replay.decisions[kept:], self.log[kept:]
        past = self.replay.until(ply)
        self.replay.edits, self.replay.comments = past.edits, past.comments

    def resign(self) -> None:
        if self.due and self.humans and not self.game.solo:
            self.replay.resigned = self.humans[0] if self.waiting_for is None else self.waiting_for
            self._changed()

    def hint(self) -> None:
        self.wants_hint = bool(self.agents) or not self.game.simultaneous

    def toggle_dead(self, cell: int) -> None:
        if self.marking and isinstance(self.game, Go):
            self.dead ^= self.game.group(self.position, cell)
            self._changed()

    def accept_score(self) -> None:
        self.marking = False
        self._publish()

    def step(self) -> None:
        self.wants_step = True

    def set_pace(self, paused: bool, delay: float) -> None:
        self.paused, self.delay = paused, delay

    def set_epsilon(self, epsilon: float) -> None:
        """Agents that have not yet moved decide again."""
        self.epsilon = epsilon
        self.pending = {
            seat: made
            for seat, made in self.pending.items()
            if seat in self.humans or not self.agents[seat].learns
        }

    def reseat(self, seats: Sequence[str], simulations: int) -> None:
        """Another search or level. Agents that have not yet moved decide again."""
        self.seating.seat(seats, simulations)
        self.replay.players = self.replay.players if self.replay.decisions else self.seating.players
        self.pending = {seat: made for seat, made in self.pending.items() if seat in self.humans}
        self.advice = self.suggestion = None
        self._publish()
