"""A game written out in full: every state that can be reached, and where each move may lead."""

from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.player import Player
from agents.prediction import Odds
from game.base import Game
from game.compiled import Doubles, Flags, Ints, inner, kernel
from game.errors import QscopeError
from game.rules import OVER, PLY, TO_MOVE

ABSENT = -1
MOST_BACKUPS = 5e8  # outcomes looked at, before values that still change are taken to be endless
SLICE = 2e6

# The reward is the mover's. The sign is 1; −1 if the other player moves next; 0 at the end.
OUTCOME = np.dtype(
    [("chance", np.float64), ("reward", np.float64), ("sign", np.float64), ("next", np.int64)]
)


class Model(NamedTuple):
    states: Ints  # the unfinished ones: in order of play on a board, in reading order on a grid
    keys: Ints
    by_key: Ints  # the states' numbers, in rising order of key
    legal: Flags  # [state, move]
    outcomes: NDArray[Any]  # [state, move, outcome]

    @property
    def seats(self) -> Ints:
        return self.states[:, TO_MOVE].copy()

    def find(self, keys: Ints) -> Ints:
        """The number of each key's state, or ABSENT."""
        places = np.searchsorted(self.keys, keys, sorter=self.by_key)
        numbers = self.by_key[np.minimum(places, len(self.keys) - 1)]
        return np.where(self.keys[numbers] == keys, numbers, ABSENT)

    def against(self, odds: Doubles) -> "Model":
        """With each move followed by a reply drawn from `odds`, for a board game."""
        move = self.outcomes[:, :, 0, None]
        reply, answered = self.outcomes[move["next"][:, :, 0], :, 0], move["sign"] != 0
        joined = np.zeros(reply.shape, OUTCOME)
        joined["chance"] = move["chance"] * odds[move["next"][:, :, 0]]
        joined["reward"] = move["reward"] - answered * reply["reward"]
        joined["sign"], joined["next"] = move["sign"] * reply["sign"], reply["next"]
        return self._replace(outcomes=joined)


def list_states(game: Game) -> Model:
    """Only for a game that is `listable`. The result is kept with the game, and must not change."""
    if "model" not in game.worked_out:
        game.worked_out["model"] = _list_states(game)
    return game.worked_out["model"]  # type: ignore[no-any-return]


def _list_states(game: Game) -> Model:
    levels = [game.new_states(1)]
    seen = set(game.keys(levels[0]).tolist())
    while len(levels[-1]):
        rows, moves = np.nonzero(game.move_mask(levels[-1], sensible=False))
        reached = [after for chance, after, _ in game.branches(levels[-1][rows], moves) if chance]
        states = np.concatenate(reached)
        states = states[states[:, OVER] == 0]
        new = {key: row for row, key in enumerate(game.keys(states).tolist()) if key not in seen}
        seen |= new.keys()
        levels.append(states[list(new.values())])
    states = np.concatenate(levels)
    states[:, PLY] *= not game.solo
    states = states[np.lexsort((game.keys(states), states[:, PLY]))]
    keys, legal = game.keys(states), game.move_mask(states, sensible=False)
    rows, moves = np.nonzero(legal)
    branches = [branch for branch in game.branches(states[rows], moves) if branch[0]]
    outcomes = np.zeros((*legal.shape, len(branches)), OUTCOME)
    model, movers = Model(states, keys, np.argsort(keys), legal, outcomes), states[rows, TO_MOVE]
    for number, (chance, after, rewards) in enumerate(branches):
        found, going = np.zeros(len(rows), OUTCOME), after[:, OVER] == 0
        found["chance"], found["reward"] = chance, rewards * (1 - 2 * movers)
        found["sign"] = going * np.where(after[:, TO_MOVE] == movers, 1, -1)
        found["next"] = going * model.find(game.keys(after))
        outcomes[rows, moves, number] = found
    return model


def model_of(game: Game, opponent: Player | None) -> Model:
    """The game as one who plays both seats meets it, or as one who faces `opponent` does."""
    model = list_states(game)
    return model.against(opponent.habits(model.states, model.seats)) if opponent else model


def write_out(player: Player, game: Game) -> Odds:
    """The policy of `player`, for a learner to predict."""
    if player.odds is not None:
        return Odds.everywhere(player.odds)
    if not game.listable or player.kind == "search":
        raise QscopeError(
            f"The policy of {player.name} cannot be written out for {game.name}; "
            "follow one with fixed odds, such as random."
        )
    model = list_states(game)
    rows = player.habits(model.states, model.seats)[model.by_key]
    return Odds(
        model.keys[model.by_key], np.vstack([rows, np.ones_like(rows[0])], dtype=np.float32)
    )


@inner
def look_ahead(outcomes: NDArray[Any], values: Doubles, gamma: float) -> float:
    """Q(s,a) = Σ p·(r + γ·V(s′)) over the outcomes of one move."""
    total = 0.0
    for outcome in outcomes:
        ahead = outcome["sign"] * values[outcome["next"]]
        total += outcome["chance"] * (outcome["reward"] + gamma * ahead)
    return total


@inner
def back_up(
    model: Model, state: int, values: Doubles, gamma: float, policy: Doubles, q: Doubles
) -> tuple[float, float]:
    """Fill Q(s,·). Returns max Q(s,·), and Σ π·Q(s,·) under `policy`."""
    best, mean = -np.inf, 0.0
    for move in range(model.legal.shape[1]):
        if model.legal[state, move]:
            q[state, move] = look_ahead(model.outcomes[state, move], values, gamma)
            best, mean = max(best, q[state, move]), mean + policy[state, move] * q[state, move]
    return best, mean


@kernel
def _settle(
    model: Model,
    gamma: float,
    greed: float,
    policy: Doubles,
    sweeps: int,
    values: Doubles,
    q: Doubles,
) -> bool:
    """Sweep there and back until the values stand still, which it reports, or time is up."""
    for _ in range(sweeps):
        settled = True
        for turn in range(1 - len(values), len(values)):
            best, mean = back_up(model, abs(turn), values, gamma, policy, q)
            value = greed * best + (1 - greed) * mean
            settled &= abs(value - values[abs(turn)]) <= 1e-12 * abs(value)
            values[abs(turn)] = value
        if settled:
            return True
    return False


def uniform_policy(model: Model) -> Doubles:
    return np.asarray(model.legal / model.legal.sum(1, keepdims=True))


def solve(
    model: Model, gamma: float, policy: Doubles | None = None, greed: float = 1.0
) -> Generator[None, None, tuple[Doubles, Doubles]]:
    """The exact V and Q, yielding while it works. Q is NaN for an illegal move.

    They are those of playing best with chance `greed`, and otherwise by `policy` or at random.
    Raises QscopeError if they do not settle.
    """
    values, q = np.zeros(len(model.states)), np.full(model.legal.shape, np.nan)
    policy = uniform_policy(model) if policy is None else policy
    cost = 2 * model.outcomes.size
    sweeps = max(1, int(SLICE / cost))
    for _ in range(int(MOST_BACKUPS / (sweeps * cost))):
        if _settle(model, float(gamma), float(greed), policy, sweeps, values, q):
            return values, q
        yield
    raise QscopeError(f"With γ = {gamma:g} the exact values do not settle here; lower γ.")
