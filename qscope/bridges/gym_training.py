"""Training a table on any Gymnasium environment with discrete states and actions."""

import warnings
from typing import Any

import gymnasium
from gymnasium import spaces

from agents.practice import Practice, note_ending
from game.chance import draw_seed
from game.compiled import Ints
from game.errors import QscopeError
from game.external import MOST_ACTIONS, OBSERVED, External, Spaces


def _make(label: str) -> gymnasium.Env[Any, Any]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # the error says it again
            return gymnasium.make(label, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise QscopeError(f"Gymnasium cannot make {label}: {error}") from None


def _ranges(space: spaces.Space[Any], label: str) -> list[tuple[int, int]]:
    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return list(zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True))
    if isinstance(space, spaces.Tuple) and all(isinstance(p, spaces.Discrete) for p in space):
        return [part for member in space for part in _ranges(member, label)]
    raise QscopeError(
        f"A table needs discrete states, and those of {label} are a {type(space).__name__}."
    )


def external_game(label: str) -> External:
    with _make(label) as env:
        states, action = _ranges(env.observation_space, label), env.action_space
    if not (isinstance(action, spaces.Discrete) and action.n <= MOST_ACTIONS and len(states) < 62):
        raise QscopeError(
            f"{label} needs a Discrete space of at most {MOST_ACTIONS:,} actions, "
            "and under 62 parts to a state."
        )
    return External(label, Spaces(state=states, action=_ranges(action, label)[0]))


class GymPractice(Practice):
    """Each lane is one environment. The learner's kernels read its states like any game's."""

    game: External

    def __init__(self, blank: Practice) -> None:
        """Takes over `blank`'s arrays. An episode that was in progress cannot be taken up again."""
        self.__dict__ |= blank.__dict__
        self.lanes.idle[:] = True
        self._envs = [_make(self.game.label) for _ in self.lanes.idle]
        self._seeded = False

    @property
    def all_compiled(self) -> bool:
        return False

    def restart_idle(self, opening: int = 0) -> None:
        lanes, which = self.lanes, self.lanes.idle.nonzero()[0]
        if len(which):
            seeds = [None if self._seeded else draw_seed(lanes.rng) for _ in which]
            starts = [
                self._envs[lane].reset(seed=seed)[0]
                for lane, seed in zip(which, seeds, strict=True)
            ]
            lanes.states[which, OBSERVED] = lanes.seeds[which] = self.game.numbers(starts)
            lanes.idle[which], lanes.totals[which], self._seeded = False, 0.0, True
            lanes.episodes[0] += len(which)

    def step(self, which: Ints, moves: Ints, margin: float) -> None:
        lanes, actions = self.lanes, (moves + self.game.spaces.action[0]).tolist()
        steps = [
            self._envs[lane].step(action)
            for lane, action in zip(which.tolist(), actions, strict=True)
        ]
        observations, rewards, ended, cut_off, _ = zip(*steps, strict=True)
        lanes.states[which, OBSERVED] = lanes.seeds[which] = self.game.numbers(observations)
        self.rewards[which], lanes.idle[which] = rewards, ended
        lanes.totals[which] += rewards
        self.signs[which] = ~lanes.idle[which]  # one that is only cut off still bootstraps
        lanes.idle[which] |= cut_off
        for lane in which[lanes.idle[which]].tolist():
            note_ending(lanes, lane)
