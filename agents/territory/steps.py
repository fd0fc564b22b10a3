"""A batch of the territory learner's moves, and the returns that follow from them."""

from typing import Any, NamedTuple

import numpy as np

from agents.territory import sight
from game.base import Game
from game.compiled import Floats, Planes


class Steps(NamedTuple):
    """Arrays of [round, lane], each from the mover's side."""

    planes: Planes
    komi: Floats
    policy: Floats  # π⁺
    ahead: Floats  # the outlook after the move that was played; the truth, if that ended the game
    signs: Floats  # the factor for the next round's outlook: 1, −1, or 0 if there is none

    def part(self, index: Any) -> "Steps":
        return Steps(*(column[index] for column in self))


def make_steps(game: Game, rounds: int, lanes: int) -> Steps:
    cells = game.move_count - 1
    return Steps(
        np.zeros((rounds, lanes, cells, sight.PLANES), np.uint8),
        *(
            np.zeros((rounds, lanes, *each), np.float32)
            for each in ((), [cells + 1], [cells + 1], ())
        ),
    )


def outlook_returns(ahead: Floats, signs: Floats, gamma: float, lam: float) -> Floats:
    """G = (1 − λ)·outlook(s′) + λ·G′. The discount applies to the value alone."""
    returns = ahead.copy()
    for now in range(len(ahead) - 2, -1, -1):
        sign = signs[now, :, None]
        returns[now] += lam * np.abs(sign) * (sign * returns[now + 1] - ahead[now])
        returns[now, signs[now] != 0, -1] *= gamma
    return returns
