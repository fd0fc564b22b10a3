"""One game in progress, changed in place: what the Gymnasium and PettingZoo environments share."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from game.base import Game
from game.compiled import Ints, Planes, kernel
from game.errors import QscopeError, quoted, unknown
from game.position import Position
from game.rules import CHANCE, OVER, PLY, TO_MOVE, Rules, is_legal
from qscope.lab.scene import Frame, make_scene

RENDER_MODES = ["rgb_array"]
PICTURE = 512  # pixels a side


@kernel
def _observe(
    rules: Rules,
    state: Ints,
    seat: int,
    moving: bool,
    scratch: Ints,
    planes: Planes,
    mask: NDArray[np.int8],
) -> None:
    rules.observe(state, seat, planes)
    if moving and not state[OVER]:
        for index in range(rules.legal_moves(state, scratch)):
            mask[scratch[index]] = 1


@kernel
def _play_if_legal(rules: Rules, state: Ints, move: int, scratch: Ints) -> float:
    """The reward, or NaN for an illegal move."""
    return rules.play(state, move) if is_legal(rules, state, move, scratch) else np.nan


class Episode:
    def __init__(self, game: Game, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", str(render_mode), RENDER_MODES)
        self.game, self.rules, self.move_count = game, game.rules, game.move_count
        self.shape = (game.planes, *game.view)
        self._planes = np.zeros((game.planes, game.view[0] * game.view[1]), np.uint8)
        self._boards = self._planes.reshape(self.shape)
        self._first = game.start().state
        self.state = self._first.copy()
        self.total = 0.0  # the first player's

    def plane_space(self) -> spaces.Box:
        return spaces.Box(0, 1, self.shape, np.float32)

    def reset(self, chance: int = 0) -> None:
        self.state[:], self.total = self._first, 0.0
        self.state[CHANCE] = chance

    @property
    def to_move(self) -> int:
        return self.state.item(TO_MOVE)

    @property
    def is_over(self) -> bool:
        return bool(self.state.item(OVER))

    @property
    def is_cut_off(self) -> bool:
        return self.game.endless and self.state.item(PLY) >= self.game.move_cap

    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """The planes from this seat's side, and the moves that it may make now."""
        mask = np.zeros(self.move_count, np.int8)
        moving = self.game.simultaneous or seat == self.to_move
        _observe(self.rules, self.state, seat, moving, self.game.scratch, self._planes, mask)
        return self._boards.astype(np.float32), mask

    def read_action(self, action: Any) -> int:
        try:
            if 0 <= (move := operator.index(action)) < self.move_count:
                return move
        except TypeError:
            pass
        raise QscopeError(
            f"An action is a whole number from 0 to {self.move_count - 1}, not {quoted(action)}."
        )

    def play(self, move: int) -> float | None:
        """The first player's reward, or None for an illegal move, which changes nothing."""
        if self.game.simultaneous:
            reward = self.rules.play(self.state, move)
        else:
            reward = _play_if_legal(self.rules, self.state, move, self.game.scratch)
        if reward != reward:
            return None
        self.total += reward
        return reward

    def position(self) -> Position:
        return Position(self.game, self.state.copy(), self.total)

    def picture(self) -> NDArray[np.uint8]:
        from qscope.render.picture import picture_of  # pygame is loaded only for those who render

        return picture_of(Frame(make_scene(self.position())), PICTURE)
