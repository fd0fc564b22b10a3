"""Each game as a Gymnasium environment, with any agent as the opponent."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from game.base import Game
from game.errors import QscopeError, quoted
from game.registry import make_game
from game.rules import joint_move
from qscope.api import AgentLike, player_of
from qscope.bridges.episode import RENDER_MODES, Episode


class GameEnv(gymnasium.Env[Any, int]):
    """`seat` is 0, 1 or "random". Further keywords are the game's options, such as `komi`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        game: Game | str,
        opponent: AgentLike | None = None,
        seat: int | str = 0,
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        self.game = game = make_game(game, **options)
        if game.solo and opponent is not None:
            raise QscopeError(f"{game.name} is a game for one; leave the opponent out.")
        if seat not in (*range(len(game.seats)), "random"):
            raise QscopeError(f"{game.name} has no seat {quoted(seat)}; use 0, 1 or 'random'.")
        self.opponent = player_of(opponent or "random", game)
        self.opponent.check_plays(game)
        self.render_mode, self._seat_wanted, self.seat = render_mode, seat, 0
        self._episode = Episode(game, render_mode)
        self._rng = np.zeros(1, np.int64)
        self._mask = np.zeros(game.move_count, np.int8)
        self._running = False
        self.action_space = spaces.Discrete(game.move_count)  # type: ignore[assignment]
        self.observation_space = (
            spaces.Discrete(game.state_count) if game.solo else self._episode.plane_space()
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        chance, self._rng[0] = self.np_random.integers(2**63, size=2)
        wanted = self._seat_wanted
        self.seat = int(chance % len(self.game.seats)) if wanted == "random" else int(wanted)
        self._episode.reset(chance)
        self._running = True
        self._let_opponent_move()
        return self._observe()

    def _opponents_move(self) -> int:
        return self.opponent.reply(self._episode.state, 1 - self.seat, self._rng)

    def _let_opponent_move(self) -> None:
        episode = self._episode
        while not (self.game.simultaneous or episode.is_over or episode.to_move == self.seat):
            episode.play(self._opponents_move())

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        planes, self._mask = self._episode.observe(self.seat)
        seen = self.game.rules.key(self._episode.state, 0) if self.game.solo else planes
        return seen, {"action_mask": self._mask, "seat": self.seat}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if not self._running:
            raise QscopeError("The episode is over, or has not begun; call reset().")
        move, before = episode.read_action(action), episode.total
        if self.game.simultaneous:
            move = joint_move(self.seat, move, self._opponents_move(), episode.move_count)
        reward = episode.play(move)
        if reward is None:
            self._running = False
            seen, info = self._observe()
            return seen, -1.0, True, False, info | {"illegal_move": True}
        if not self.game.solo:
            self._let_opponent_move()
            reward = before - episode.total if self.seat else episode.total - before
        over = episode.is_over
        cut_off = not over and episode.is_cut_off
        self._running = not (over or cut_off)
        seen, info = self._observe()
        return seen, reward, over, cut_off, info

    def action_masks(self) -> NDArray[np.bool_]:
        return self._mask.astype(np.bool_)

    def render(self) -> Any:
        return self._episode.picture() if self.render_mode else None
