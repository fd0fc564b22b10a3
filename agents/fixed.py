"""Agents that play by fixed odds."""

import numpy as np

from agents.player import Assessment, Player
from game.base import Game
from game.compiled import Ints


class RandomPlayer(Player):
    """Every legal move is as likely as any other, except that a `favourite` is three times so."""

    kind = "fixed"

    def __init__(self, game: Game, seed: int | None = None, favourite: str | None = None) -> None:
        self.odds = np.ones(game.move_count, np.float32)
        name = "random"
        if favourite is not None:
            move = game.read_move(favourite)
            self.odds[move] = 3
            name = f"biased:{game.move_names[move]}"
        super().__init__(game, name, seed)

    def reply(self, state: Ints, seat: int, rng: Ints) -> int:
        if self.name == "random":
            return self.game.rules.random_move(state, self.game.scratch, rng)
        return super().reply(state, seat, rng)

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        legal = self.game.move_mask(states, sensible=False)
        odds = legal * self.odds
        return Assessment(legal, odds / odds.sum(axis=1, keepdims=True))
