"""A shipped agent at one of five levels. The lower ones search less, or not at all, and slip."""

from dataclasses import replace
from typing import Any

import numpy as np

from agents.exploration import GREEDY, Exploration
from agents.learner import Learner
from agents.player import Assessment, Player
from agents.searching import Searching, can_guide
from agents.values import Decision, MoveValues
from game.base import Game
from game.compiled import Doubles, Flags, Ints
from game.go import Go
from game.position import Position

SLIPS = (0.6, 0.3, 0.12, 0.03, 0.0)  # by level: the chance of a move at random
LEVELS = len(SLIPS)
LIGHT_SEARCH = 30  # simulations at the level below the top
FULL_SEARCH = {  # at the default size; fewer on a larger board
    "tictactoe": 10_000,
    "connect4": 60_000,
    "othello": 20_000,
    "hex": 15_000,
    "gomoku": 3000,
    "go": 3000,
}
HABIT = np.array([0.7, 0.2, 0.1], np.float32)  # its slips in rock-paper-scissors can be learned


class Champion(Player):
    def __init__(self, learner: Learner[Any], game: Game, level: int, seed: int | None) -> None:
        super().__init__(game, "champion" if level == LEVELS else f"champion:{level}", seed)
        self.learner, self.level, self.slip = learner, level, SLIPS[level - 1]
        self.mind: Player = learner
        self.simulations = 0
        if level >= LEVELS - 1 and can_guide(learner, game):
            full = int(FULL_SEARCH[game.family] * min(1, type(game)().move_count / game.move_count))
            self.simulations = full if level == LEVELS else LIGHT_SEARCH
            self.mind = Searching(learner, game, self.simulations, seed)
        self.kind, self.steps, self.repeats = self.mind.kind, learner.steps, True
        self.adapts, self.most_at_once = learner.adapts, learner.most_at_once

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        self.mind.between_slices, self.mind.seconds = self.between_slices, self.seconds
        view = self.mind.assess(states, seats, rng)
        if self.mind is self.learner and not self.learner.states_seen:
            view = view._replace(visits=None)  # its file leaves the counts out
        if self.game.simultaneous:
            return view._replace(preferences=view[1] + self.slip * (HABIT - view[1]))
        for row, state in enumerate(states):
            if isinstance(self.game, Go) and self.game.wins_by_passing(Position(self.game, state)):
                view.considered[row, -1], view.preferences[row, -1] = True, 2**30
                if view.q is not None:
                    view.q[row, -1] = 1
        return view

    def _slipping(self, way: Exploration) -> Exploration:
        return way if self.game.simultaneous else way._replace(epsilon=self.slip)

    def samples(self, training: bool = False) -> bool:
        return self.game.simultaneous

    def pick(
        self, view: Assessment, rng: Ints, way: Exploration = GREEDY, training: bool = False
    ) -> tuple[Ints, Flags]:
        return super().pick(view, rng, self._slipping(way), training)

    def chances(
        self, view: Assessment, way: Exploration = GREEDY, sampling: bool | None = None
    ) -> Doubles:
        return super().chances(view, self._slipping(way), sampling)

    def decision(
        self, values: MoveValues, seat: int, move: int, explored: bool | np.bool_
    ) -> Decision:
        made = super().decision(values, seat, move, explored)
        if not explored or self.game.simultaneous:
            return made
        note = f"A slip: at level {self.level}, {self.slip:.0%} of its moves are at random."
        return replace(made, explored=True, note=note)

    def explain(self, state: Ints, seat: int) -> str:
        told = self.learner.explain(state, seat)
        return (
            f"{told} But {self.slip:.0%} of its throws are habit." if told and self.slip else told
        )
