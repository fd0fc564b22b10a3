"""Ratings, and matches that are the same wherever their batches are played."""

import numpy as np
import pytest

import qscope
from qscope.lab import arena, cores
from qscope.lab.ratings import elo


def test_a_score_of_76_percent_is_200_points_and_a_clean_sweep_is_finite():
    ratings, _ = elo(np.array([[0, 75_975], [24_025, 0]]))
    assert ratings == pytest.approx([100, -100], abs=0.1)
    ratings, margins = elo(np.array([[0, 10, 10], [0, 0, 10], [0, 0, 0]]))
    assert ratings[0] > ratings[1] > ratings[2] and np.isfinite(margins).all()


def test_the_intervals_cover_the_true_ratings_19_times_in_20():
    rng, true = np.random.default_rng(0), np.array([150, 0, -30, -120])
    odds, covered = 1 / (1 + 10 ** ((true - true[:, None]) / 400)), []
    for _ in range(400):
        wins = np.triu(rng.binomial(60, odds), 1)
        ratings, margins = elo(wins + np.tril(60 - wins.T, -1))
        covered.append(abs(ratings - true) < margins)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_other_processes_give_the_same_table_and_every_replay(tmp_path, monkeypatch):
    game, names = qscope.make_game("tictactoe"), ["random", "mcts:20", "random"]
    *_, here = arena.run_arena(game, names, 41, seed=3)
    monkeypatch.setattr(arena, "ALONE", -1)
    monkeypatch.setattr(arena, "cores", lambda: 2)
    try:
        *_, there = arena.run_arena(game, names, 41, seed=3, record=tmp_path)
    finally:
        cores.end_processes()
    assert (here.wins == there.wins).all() and (here.games == 41 - 41 * np.eye(3)).all()
    assert len(list(tmp_path.glob("*.json"))) == 123 and here.ranking[0][0] == 1
