"""Prediction: learning the value of a fixed policy, where control learns a better policy."""

from typing import NamedTuple

import numpy as np

from agents.player import Assessment
from agents.settings import LEARNED, Settings, choice
from agents.table import Arrays
from game.base import Game
from game.compiled import Floats, Ints, inner, kernel


class PredictionSettings(Settings):
    policy: str = choice(
        LEARNED,
        "Policy",
        "Name an agent to follow its policy and predict the value of each state, V(s), "
        "instead of learning to play.",
        live=False,
    )


class Odds(NamedTuple):
    """A fixed policy, written out so that kernels can follow it and a saved agent can keep it."""

    keys: Ints  # of states, in rising order
    rows: Floats  # [state, move], and then one row for every other state

    @classmethod
    def everywhere(cls, odds: Floats) -> "Odds":
        return cls(np.zeros(0, np.int64), odds[None].astype(np.float32))

    @classmethod
    def unpack(cls, game: Game, arrays: Arrays) -> "Odds":
        keys = arrays["keys"].astype(np.int64).ravel()
        rows = arrays["rows"].astype(np.float32).reshape(len(keys) + 1, game.move_count)
        if not ((rows >= 0) & (rows < 1e6)).all():
            raise ValueError("its fixed policy is impossible")
        return cls(keys, rows)

    def view(self, game: Game, states: Ints, seats: Ints) -> Assessment:
        considered = game.move_mask(states, sensible=True)
        found = np.empty(len(states), np.int64)
        _find_all(self, game.keys(states, seats), found)
        return Assessment(considered, self.rows[found] * considered)


@inner
def odds_row(odds: Odds, key: int) -> int:
    row = np.searchsorted(odds.keys, key)
    return int(row) if row < len(odds.keys) and odds.keys[row] == key else len(odds.keys)


@kernel
def _find_all(odds: Odds, keys: Ints, found: Ints) -> None:
    for index, key in enumerate(keys):
        found[index] = odds_row(odds, key)
