"""Dynamic programming: sweeps of the Bellman equation over every state. No game is ever played.

A step is one *backup*, the update of one state from the values of the states that follow it.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from agents.account import Account, Line
from agents.exact.model import ABSENT, Model, back_up, model_of, uniform_policy
from agents.learner import Learner, Step
from agents.player import Assessment, Player
from agents.prediction import Odds, PredictionSettings
from agents.settings import DiscountSettings, setting
from agents.table import Arrays, make_table
from game.base import Game
from game.compiled import Doubles, Floats, Ints, inner, kernel
from game.errors import QscopeError
from game.position import Position

EVALUATING, IMPROVING, OPTIMISING, SETTLED = range(4)  # what a sweep does
# Where a run stands: the next state, the sweeps made and since the last improvement, and the phase
STATE, SWEEPS, RECENT_SWEEPS, PHASE = range(4)
# The largest change in this sweep and in the last; and the latest backup, then its V(s′) by outcome
CHANGE, LAST_CHANGE, DID, OLD, NEW, BEST_MOVE, AHEAD = range(7)


class PlanSettings(DiscountSettings):
    tolerance: float = setting(
        1e-6,
        "Tolerance",
        "The values have settled once no sweep changes any by more than this.",
        (1e-12, 1),
        slider=(1e-9, 1),
        log=True,
    )


class PolicyIterationSettings(PredictionSettings, PlanSettings):
    sweeps: int = setting(
        20,
        "Sweeps to evaluate",
        "The policy is improved after this many sweeps, or sooner if its values settle.",
        (1, 10**6),
        slider=(1, 1000),
        log=True,
        when=("policy", "learned"),
    )


class Plan(NamedTuple):
    values: Doubles
    q: Doubles  # as of each state's latest backup
    policy: Doubles
    cursor: Ints
    log: Doubles


@inner
def _make_greedy(plan: Plan, model: Model, state: int, best: float) -> None:
    """Share the probability among the best moves."""
    ties, least = 0, best - 1e-9 * abs(best)
    for move in range(plan.q.shape[1]):
        plan.policy[state, move] = model.legal[state, move] and plan.q[state, move] >= least
        ties += plan.policy[state, move] > 0
    for move in range(plan.q.shape[1]):
        plan.policy[state, move] /= ties


@inner
def _end_sweep(plan: Plan, tolerance: float, sweeps: int) -> None:
    """`sweeps` is the most that an evaluation takes, or 0 if the policy is never improved."""
    cursor, log = plan.cursor, plan.log
    still = log[CHANGE] <= tolerance
    cursor[STATE], cursor[SWEEPS] = 0, cursor[SWEEPS] + 1
    cursor[RECENT_SWEEPS] += 1
    if cursor[PHASE] == IMPROVING:
        cursor[PHASE] = SETTLED if still and log[LAST_CHANGE] <= tolerance else EVALUATING
        cursor[RECENT_SWEEPS] = 0
    elif cursor[PHASE] == EVALUATING and sweeps:
        cursor[PHASE] = IMPROVING if still or cursor[RECENT_SWEEPS] >= sweeps else EVALUATING
    elif still:
        cursor[PHASE] = SETTLED
    log[LAST_CHANGE], log[CHANGE] = log[CHANGE], 0.0


@kernel
def _sweep(
    model: Model, plan: Plan, gamma: float, tolerance: float, sweeps: int, goal: tuple[int, int]
) -> int:
    """Make at most so many backups, and stop at so many sweeps. Returns the backups made."""
    cursor, log = plan.cursor, plan.log
    for done in range(goal[0]):
        state, phase = cursor[STATE], cursor[PHASE]
        if phase == SETTLED or cursor[SWEEPS] >= goal[1]:
            return done
        best, mean = back_up(model, state, plan.values, gamma, plan.policy, plan.q)
        old, new = mean if phase == IMPROVING else plan.values[state], best
        if phase == EVALUATING:
            new = mean
        for move in range(plan.q.shape[1] - 1, -1, -1):
            log[BEST_MOVE] = move if plan.q[state, move] == best else log[BEST_MOVE]
        for number, outcome in enumerate(model.outcomes[state, int(log[BEST_MOVE])]):
            log[AHEAD + number] = outcome["sign"] * plan.values[outcome["next"]]
        if phase != EVALUATING:
            _make_greedy(plan, model, state, best)
        if phase != IMPROVING:
            plan.values[state] = new
        log[CHANGE], log[DID], log[OLD], log[NEW] = (
            max(log[CHANGE], abs(new - old)),
            phase,
            old,
            new,
        )
        cursor[STATE] += 1
        if cursor[STATE] == len(plan.values):
            _end_sweep(plan, tolerance, sweeps)
    return goal[0]


P = TypeVar("P", bound=PlanSettings)


class Planner(Learner[P]):
    kind = "q"
    plays_games = False
    first_phase: ClassVar[int]

    def __init__(self, game: Game, settings: P, seed: int) -> None:
        self.model = model = model_of(game, None)
        self._plan = self._blank_plan(model)
        self._plan.cursor[PHASE] = self.first_phase
        super().__init__(game, settings, seed)
        self.table = make_table(game, 1)  # it stays empty, as no move is ever tried
        self._backed_up = False

    @staticmethod
    def _blank_plan(model: Model) -> Plan:
        count, moves = model.legal.shape
        cursor, log = np.zeros(PHASE + 1, np.int64), np.zeros(AHEAD + moves)
        q = np.full((count, moves), np.nan)
        return Plan(np.zeros(count), q, uniform_policy(model), cursor, log)

    @property
    def _sweeps_to_evaluate(self) -> int:
        return 0

    @property
    def finished(self) -> bool:
        return bool(self._plan.cursor[PHASE] == SETTLED)

    @property
    def episodes(self) -> int:
        return int(self._plan.cursor[SWEEPS])

    episodes_ended = episodes

    @property
    def states_seen(self) -> int:
        return int(np.isfinite(self._plan.q).any(1).sum())

    def forget_games(self) -> None:
        """Whatever changed, the values must settle anew."""
        self._plan.cursor[[STATE, RECENT_SWEEPS, PHASE]] = 0, 0, self.first_phase
        self._plan.log[CHANGE], self._backed_up = 0, False

    def adjust(self, changes: Mapping[str, object]) -> None:
        before = self.settings
        super().adjust(changes)
        if self.settings.gamma != before.gamma or (self.finished and self.settings != before):
            self.forget_games()

    def face(self, opponent: Player | None, name: str | None = None) -> None:
        if opponent and opponent.kind == "search":
            raise QscopeError(
                f"{self.method} must know the odds of every reply, and {opponent.name} searches "
                "anew each time; choose another opponent."
            )
        super().face(opponent, name)
        self.model = model_of(self.game, opponent)

    def follow(self, policy: Odds) -> None:
        super().follow(policy)
        view = policy.view(self.game, self.model.states, self.model.seats)
        self._plan.policy[:] = self.chances(view)

    def change_rules(self, game: Game) -> None:
        super().change_rules(game)
        old, old_plan = self.model, self._plan
        self.model = model_of(game, self.opponent)
        self._plan = self._blank_plan(self.model)._replace(cursor=old_plan.cursor)
        numbers = old.find(self.model.keys)
        for array, before in zip(self._plan[:3], old_plan, strict=False):
            array[numbers != ABSENT] = before[numbers[numbers != ABSENT]]
        if self.policy:
            self.follow(self.policy)

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        numbers, plan = self.model.find(self.game.keys(states, seats)), self._plan
        listed = (numbers != ABSENT)[:, None]
        q = np.where(listed, plan.q[numbers], np.nan).astype(np.float32)
        liking = np.where(listed, plan.policy[numbers], 1).astype(np.float32)
        values = np.where(np.isfinite(q).any(1), plan.values[numbers], np.nan).astype(np.float32)
        return Assessment(self.game.move_mask(states, sensible=True), liking, q, None, values)

    def state_values(self, states: Ints, seats: Ints) -> Floats:
        return np.asarray(self.assess(states, seats, self.rng).values)

    def _work(self, most: int, episodes: int) -> None:
        now, goal = self.settings, (min(most, 20_000), episodes)
        sweeps = self._sweeps_to_evaluate
        self.steps += _sweep(self.model, self._plan, now.gamma, now.tolerance, sweeps, goal)
        self._backed_up = True

    def _latest(self) -> int:
        return int(self._plan.cursor[STATE] - 1) % len(self.model.states)

    def step(self, to_the_end: bool = False) -> Step:
        """One backup, or the rest of the sweep."""
        self.advance(len(self.model.states) - int(self._plan.cursor[STATE]) if to_the_end else 1)
        return Step(self.latest_position(), None, self.latest_position(), None)

    def latest_position(self) -> Position:
        return Position(self.game, self.model.states[self._latest() * self._backed_up])

    def account(self) -> Account:
        if not self._backed_up:
            return Account("Each backup will be shown here, with its numbers.")
        state, plan, log = self._latest(), self._plan, self._plan.log.tolist()
        outcomes, q = self.model.outcomes[state], plan.q[state][self.model.legal[state]].tolist()
        move = int(log[BEST_MOVE])
        terms = [
            (float(outcome["chance"]), float(outcome["reward"]), self.settings.gamma, ahead)
            for outcome, ahead in zip(outcomes[move], log[AHEAD:], strict=False)
            if outcome["chance"]
        ]
        working, numbers = _series("{} × ({} + {} × {})", " + ", terms, 3)
        lines = [Line("Q(s,a) = Σ p·(r + γ·V(s′))", working, numbers, plan.q[state, move])]
        if log[DID] == EVALUATING:
            pairs = zip(plan.policy[state][self.model.legal[state]].tolist(), q, strict=True)
            working, numbers = _series("{} × {}", " + ", [pair for pair in pairs if pair[0]], 4)
            lines.append(Line("V(s) ← Σ π(a)·Q(s,a)", working, numbers, log[NEW]))
        else:
            working, numbers = _series("{}", ", ", [(value,) for value in q], 9)
            name = (
                "π(s) ← the moves with max Q(s,·)" if log[DID] == IMPROVING else "V(s) ← max Q(s,·)"
            )
            lines.append(Line(name, f"max({working})", numbers, log[NEW]))
        what = "gain over the old policy" if log[DID] == IMPROVING else "change"
        lines.append(Line(f"The {what}", "{} − {}", (log[NEW], log[OLD]), log[NEW] - log[OLD]))
        before = self.latest_position()
        tried = self.game.move_names if self.game.solo else [self.game.move_names[move]]
        after = [position for name in tried for _, position, _ in before.outcomes(name)]
        sweep = self.episodes + bool(plan.cursor[STATE])
        doing = {EVALUATING: " evaluates the policy", IMPROVING: " improves the policy"}
        doing_now = doing.get(int(log[DID]), "")
        note = f"Sweep {sweep:,}{doing_now}: state {state + 1:,} of {len(plan.q):,}."
        return Account(note, lines, before, move, after)

    def readings(self) -> dict[str, float]:
        return {"change": float(self._plan.log[LAST_CHANGE])} if self.episodes else {}

    def pack(self) -> Arrays:
        return {**super().pack(), **{f"plan.{k}": v for k, v in self._plan._asdict().items()}}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        for name, array in self._plan._asdict().items():
            array[...] = arrays[f"plan.{name}"]
        cursor, best = self._plan.cursor, self._plan.log[BEST_MOVE]
        placed = 0 <= cursor[STATE] < len(self._plan.q) and 0 <= best < self.game.move_count
        if not (placed and 0 <= cursor[PHASE] <= SETTLED):
            raise ValueError("its sweep is impossible")


def _series(
    term: str, between: str, numbers: Sequence[tuple[float, ...]], most: int
) -> tuple[str, tuple[float, ...]]:
    """A sum or list written out, with its middle left out if it is long."""
    if len(numbers) > most:
        return between.join([term, "…", term]), (*numbers[0], *numbers[-1])
    return between.join([term] * len(numbers)), tuple(n for group in numbers for n in group)


class PolicyIteration(Planner[PolicyIterationSettings]):
    """Evaluate, V(s) ← Σ π(a)·Q(s,a); then improve, π(s) ← argmax Q(s,·); and again."""

    method = "policy-iteration"
    settings_class = PolicyIterationSettings
    first_phase = EVALUATING

    @property
    def _sweeps_to_evaluate(self) -> int:
        return 0 if self.predicts else self.settings.sweeps


class ValueIteration(Planner[PlanSettings]):
    """V(s) ← max Q(s,·), where Q(s,a) = Σ p·(r + γ·V(s′))."""

    method = "value-iteration"
    settings_class = PlanSettings
    first_phase = OPTIMISING
