"""The numbers of move sequences of each length, against the published ones."""

import numpy as np
import pytest

from game.registry import make_game
from game.rules import OVER, play_each


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("connect4", [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]),
        ("othello", [4, 12, 56, 244, 1396, 8200, 55092]),
    ],
)
def test_sequences_by_depth(name, counts):
    game, found = make_game(name), []
    states = game.new_states(1)
    while True:
        parents, moves = map(np.ascontiguousarray, game.move_mask(states, sensible=False).nonzero())
        found.append(len(moves))
        if len(found) == len(counts):
            break
        states = states[parents]
        play_each(game.rules, states, np.arange(len(moves)), moves, np.zeros(len(moves)))
        states = states[states[:, OVER] == 0]
    assert found == counts
