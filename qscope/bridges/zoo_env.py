"""Each two-player game as a PettingZoo environment of the turn-by-turn (AEC) kind."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from game.base import Game
from game.errors import QscopeError
from qscope.bridges.episode import RENDER_MODES, Episode

AGENTS = ("player_0", "player_1")
SEATS = {agent: seat for seat, agent in enumerate(AGENTS)}


class ZooEnv(AECEnv):  # type: ignore[misc]
    """Where both move at once, the first player's move stays hidden until the second has moved."""

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__()
        if game.solo:
            raise QscopeError(f"{game.name} is a game for one; use it through Gymnasium.")
        self.game, self.render_mode = game, render_mode
        self.metadata = {
            "name": f"qscope_{game.short_name}_v0",
            "render_modes": RENDER_MODES,
            "render_fps": 4,
            "is_parallelizable": game.simultaneous,
        }
        self._episode = Episode(game, render_mode)
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(game.move_count) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._episode.plane_space(),
                action_mask=spaces.Box(0, 1, (game.move_count,), np.int8),
            )
            for agent in AGENTS
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episode.reset()
        self._hidden: int | None = None
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self._episode.to_move]
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, Any]:
        planes, mask = self._episode.observe(SEATS[agent])
        return {"observation": planes, "action_mask": mask}

    def step(self, action: Any) -> None:
        episode, agent = self._episode, self.agent_selection
        if not self.agents:
            raise QscopeError("The game is over; call reset().")
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        move, seat = episode.read_action(action), SEATS[agent]
        reward: float | None = 0.0
        if not self.game.simultaneous:
            reward = episode.play(move)
        elif self._hidden is None:
            self._hidden = move
        else:
            reward, self._hidden = episode.play(self.game.joint(self._hidden, move)), None
        if reward is None or episode.is_over:
            self.terminations = dict.fromkeys(AGENTS, True)
        if reward is None:
            reward, self.infos[agent] = 1.0 if seat else -1.0, {"illegal_move": True}
        self.rewards = {AGENTS[0]: reward, AGENTS[1]: 0.0 - reward}
        self._cumulative_rewards[agent] = 0.0
        if reward:
            self._accumulate_rewards()
        self.agent_selection = AGENTS[1 if self._hidden is not None else episode.to_move]

    def render(self) -> Any:
        return self._episode.picture() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""
