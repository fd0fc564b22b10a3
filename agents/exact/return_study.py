"""The n-step returns of a fixed policy on a gridworld, sampled with its estimates held still."""

from typing import Any

import numpy as np

from agents.exact.model import Model, list_states
from agents.learner import Learner
from agents.td.returns import STEP, Steps, n_step_returns
from game.chance import uniform
from game.compiled import Doubles, Ints, inner, kernel

MOST_STARTS = 50


@inner
def _walk(model: Model, odds: Doubles, values: Doubles, state: int, steps: Steps, rng: Ints) -> int:
    """Fill `steps` from `state` until the episode ends or they are full. Says how many."""
    for t in range(len(steps)):
        left, drawn = uniform(rng), (0, 0)
        for move in range(odds.shape[1]):
            for number, outcome in enumerate(model.outcomes[state, move]):
                if left >= 0 and odds[state, move] * outcome["chance"] > 0:
                    left, drawn = left - odds[state, move] * outcome["chance"], (move, number)
        outcome, step = model.outcomes[state, drawn[0], drawn[1]], steps[t]
        state, step["reward"], step["sign"] = outcome["next"], outcome["reward"], outcome["sign"]
        step["ahead"] = outcome["sign"] * values[state]
        if not outcome["sign"]:
            return t + 1
    return len(steps)


@kernel
def _sample(
    model: Model,
    policy: tuple[Doubles, Doubles, float],
    starts: Ints,
    steps: Steps,
    rng: Ints,
    returns: Doubles,
) -> None:
    odds, values, gamma = policy
    for row, start in enumerate(starts):
        for episode in range(returns.shape[1]):
            length = _walk(model, odds, values, start, steps, rng)
            n_step_returns(steps[:length], gamma, returns[row, episode])


def sample_returns(learner: Learner[Any], episodes: int, longest: int) -> tuple[Ints, Doubles]:
    """States spread over the map, and G⁽ⁿ⁾ from each as [state, episode, n − 1]."""
    model = list_states(learner.game)
    values = learner.state_values(model.states, model.seats).astype(float)
    values = np.nan_to_num(values, nan=getattr(learner.settings, "start_value", 0.0))
    policy = learner.habits(model.states, model.seats), values, learner.settings.gamma
    starts = np.arange(0, len(values), -(-len(values) // MOST_STARTS))
    returns = np.empty((len(starts), episodes, longest))
    _sample(model, policy, starts, np.zeros(longest, STEP), learner.rng, returns)
    return model.states[starts], returns
