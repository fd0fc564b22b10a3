"""Small worked cases for a user's file. Each is built so that one mistake alone can fail it."""

import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from agents.own.learner import OwnLearner, OwnSettings
from agents.own.minds import is_number
from agents.own.script import Script, ScriptError
from agents.own.terms import QTable, State, Step
from game.base import Game
from game.errors import QscopeError, clean, quoted, unknown
from game.registry import make_game

ALPHA, GAMMA, EPSILON, OLD, REWARD = 0.5, 0.9, 0.15, 0.4, 1.0
MOVES = ("left", "right", "up")
Row = Mapping[str, float]


class Failed(QscopeError):
    """The first thing that is wrong with the file."""


class Case(NamedTuple):
    title: str
    ahead: tuple[float, float, float]  # Q(s′,·). The next move is left
    legal: int = 3  # how many of those moves may be played there
    opponent_next: bool = False

    @property
    def row(self) -> Row:
        return dict(zip(MOVES, self.ahead, strict=True))

    @property
    def moves(self) -> tuple[str, ...]:
        return MOVES[: self.legal]


CASES = (
    Case("A reward, and nothing known of what follows", (0, 0, 0)),
    Case("A next state that is worth something", (2, 2, 2)),
    Case("The last move of a game", (2, 2, 2), legal=0),
    Case("A next move that is not the best", (1, 3, 2)),
    Case("An illegal move with a high value", (2, 2, 8), legal=2),
    Case("Every next move is bad", (-2, -2, -2)),
    Case("The opponent moves next", (1, 3, 2), opponent_next=True),
)


def _expected(values: list[float]) -> float:
    return (1 - EPSILON) * max(values) + EPSILON * sum(values) / len(values)


METHODS: dict[str, tuple[str, Callable[[list[float]], float]]] = {
    "q-learning": ("the max of Q(s′,·)", max),
    "sarsa": ("Q(s′,a′), of step.next_move", lambda values: values[0]),
    "expected-sarsa": ("the mean of Q(s′,·) under ε-greedy play", _expected),
}


def _after(ahead: float, gamma: float = GAMMA) -> float:
    return OLD + ALPHA * (REWARD + gamma * ahead - OLD)


def _slips(case: Case, method: str, ahead: float) -> Iterator[tuple[float, str]]:
    """What each usual mistake would give."""
    wanted, look = METHODS[method]
    right, values = _after(ahead), list(case.ahead[: case.legal])
    target, sign = REWARD + GAMMA * ahead, -1 if case.opponent_next else 1
    yield OLD, "Q did not change. Assign to Q[step.state][step.move]; a returned value is ignored."
    yield 2 * OLD - right, "The sign of the update is wrong: Q must move towards the target."
    yield target, "The step size α is missing."
    yield OLD + ALPHA * target, "The old value is not subtracted: δ = target − Q(s,a)."
    yield right - OLD, "The change replaces Q(s,a); it must be added to it."
    if not case.legal:
        yield _after(2), "It bootstraps past the end. When step.done, the target is the reward."
        return
    yield _after(ahead, 1), "The discount γ is missing."
    yield (
        _after(0),
        "The next state is left out." if max(values) > 0 else "A max must not start from 0.",
    )
    if case.opponent_next:
        yield _after(-ahead), "The opponent's value is not negated. Its gain is the mover's loss."
        yield _after(-min(values)), "Negate after taking the opponent's best, not before."
    else:
        yield _after(-ahead), "The next value is negated, though the same player moves next."
    for everything in (look, max):
        yield (
            _after(everything(list(case.ahead))),
            (
                "An illegal move is not masked: look only at step.next_moves."
                if case.legal < len(MOVES)
                else f"It takes the max, where {method} takes {wanted}."
            ),
        )
    for other, (taken, way) in METHODS.items():
        yield (
            _after(sign * way(values)),
            (
                f"It takes {taken}, where {method} takes {wanted}. "
                f'If that is meant, write METHOD = "{other}".'
            ),
        )


def _game(script: Script) -> Game:
    return make_game(script.names.get("GAME", "tictactoe"))


def _try(script: Script, case: Case, method: str) -> None:
    q, state, following = QTable(MOVES, 100), State(1), State(2)
    state.moves, following.moves, done = MOVES, case.moves, not case.legal
    state.position = following.position = _game(script).start()
    q[state]["right"], q[following] = OLD, dict(case.row)
    next_move = None if done else MOVES[0]
    step = Step(
        state, "right", REWARD, following, case.moves, next_move, done, case.opponent_next, EPSILON
    )
    try:
        script.run(script.names["update"], q, step, ALPHA, GAMMA)
    except ScriptError as error:
        hint = "Perhaps it bootstraps past the end: when step.done there is no next move.\n" * done
        raise Failed(f"{case.title}.\n{hint}{error}") from None
    got = q[state]["right"]
    if not is_number(got):
        raise Failed(f"{case.title}.\nQ(s,a) became {quoted(got)}, which is not a number.")
    ahead = 0 if done else METHODS[method][1](list(case.ahead[: case.legal]))
    ahead = -ahead if case.opponent_next else ahead
    if math.isclose(got, _after(ahead), abs_tol=1e-6):
        return
    causes = (why for value, why in _slips(case, method, ahead) if abs(value - got) < 1e-6)
    shown = ", ".join(
        f"{m} {v:g}{' (illegal)' * (m not in case.moves)}" for m, v in case.row.items()
    )
    raise Failed(
        f"{case.title}.\n{next(causes, 'This is none of the usual mistakes.')}\n"
        f"Given: Q(s,a) = {OLD}, r = {REWARD:g}, α = {ALPHA}, γ = {GAMMA}, ε = {EPSILON}; "
        + ("the game is over.\n" if done else f"Q(s′,·): {shown}; a′ = {next_move}.\n")
        + f"Wanted: {OLD} + {ALPHA} × ({REWARD:g} + {GAMMA} × {ahead:g} − {OLD})"
        f" = {_after(ahead):g}\nYours:  {got:g}"
    )


def check(path: Path) -> Iterator[str]:
    """Yields the title of each check that passes. Raises Failed at the first that does not."""
    try:
        script = Script(path)
    except ScriptError as error:
        raise Failed(f"Loading the file.\n{error}") from None
    method = clean(str(script.names.get("METHOD", "q-learning")))
    if method not in (*METHODS, "other"):
        raise unknown("METHOD", method, [*METHODS, "other"])
    for case in () if "Agent" in script.names or method == "other" else CASES:
        _try(script, case, method)
        yield case.title
    game = _game(script)
    title = f"Playing {game.name}"
    try:
        learner = OwnLearner.of(path)(game, OwnSettings(), 0)
        learner.decide(game.start())
        if learner.mind.can_learn:
            learner.advance(500)
            learner.pack()
        else:
            learner.face(learner)
            for _ in range(100):
                learner.practice.restart_idle()
                lanes = learner.practice.lanes
                moves = learner.act(lanes.states, lanes.seats, lanes.rng)
                learner.practice.step(moves * 0, moves, 0.0)
    except QscopeError as error:
        raise Failed(f"{title}.\n{error}") from None
    yield title
