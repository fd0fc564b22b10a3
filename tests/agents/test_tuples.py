"""n-tuples, and search guided by any learner."""

import random

import numpy as np
import pytest

import qscope
from game.errors import QscopeError
from game.rules import TO_MOVE


def value_by_hand(learner, position):
    """From the whole board, with nothing kept up from move to move."""
    game, (cells, tables) = learner.game, learner.layout
    kinds = np.array([game.rules.cell_kind(position.state, c) for c in range(position.board.size)])
    digits = game.cell_kinds ** np.arange(cells.shape[1])
    picked = tables * digits[-1] * game.cell_kinds + kinds[cells] @ digits
    return np.tanh(learner.net.weights[1 - position.state[TO_MOVE], picked].sum())


@pytest.mark.parametrize("name", ["connect4", "hex:4,swap=1", "othello:6", "go:5", "gomoku:7"])
def test_scoring_only_the_changed_cells_gives_the_whole_boards_value(name):
    learner = qscope.train(name, "linear-td", steps=0, seed=0, margin=0)._player
    weights, rng = learner.net.weights, random.Random(0)
    weights[:] = np.random.default_rng(0).normal(0, 0.03, weights.shape)
    for _ in range(3):
        position = learner.game.start()
        while not position.is_over and position.ply < 40:
            for move, value in learner.analyze(position).moves.items():
                after = position.play(move)
                exact = after.returns[position.to_move]
                expected = exact if after.is_over else value_by_hand(learner, after)
                assert value.q is None or value.q == pytest.approx(expected, abs=1e-4)
            position = position.play(rng.choice(position.legal_moves()))


def test_it_learns_connect_four_and_values_mirror_images_alike():
    game = qscope.make_game("connect4")
    agent = qscope.train(game, "linear-td", steps=600_000, seed=0)
    assert qscope.play_match(game, agent, "mcts:30", games=100, seed=0).score > 0.75
    left, right = (agent.analyze(game.start().play(a).play(b)) for a, b in ("23", "65"))
    assert [left[c].q for c in "1234567"] == pytest.approx(
        [right[c].q for c in "7654321"], abs=1e-5
    )


def test_on_several_threads_it_learns_and_can_be_saved(tmp_path):
    learner = qscope.train("tictactoe", "linear-td", steps=0, seed=0)._player
    learner.threads = 3
    learner.advance(300_000)
    agent = qscope.Agent(learner)
    agent.save(tmp_path / "a")
    assert qscope.play_match("tictactoe", tmp_path / "a", "perfect", games=200, seed=0).losses == 0


@pytest.mark.parametrize("method", ["q-learning", "linear-td", "dqn", "reinforce"])
def test_search_proves_a_win_and_makes_a_novice_much_stronger(method):
    game = qscope.make_game("tictactoe")
    bare = qscope.train(game, method, steps=200, seed=0)
    searching = qscope.load_agent(bare, search=400)
    values = searching._player.analyze(game.start().play("a1").play("b1"))
    assert values.moves[values.best[0]].q == 1 and values.line[0] == values.best[0]
    end = game.start().play("a1").play("b1")
    for move in values.line:
        end = end.play(move)
    assert end.returns == (1, -1)
    assert qscope.play_match(game, searching, bare, games=20, seed=0).score > 0.75


def test_a_search_spends_its_simulations_and_is_named_by_them(tmp_path):
    qscope.train("connect4", "linear-td", steps=5000, seed=0).save(tmp_path / "a.safetensors")
    agent = qscope.load_agent(f"{tmp_path / 'a.safetensors'}@50")
    assert agent.name == "a@50"
    assert sum(value.visits for value in agent.analyze(agent.game.start()).values()) == 50
    with pytest.raises(QscopeError, match="cannot guide"):
        qscope.load_agent("random", "connect4", search=5)
    with pytest.raises(QscopeError, match="two-player board"):
        qscope.load_agent(qscope.train("grid", "sarsa", steps=1), search=5)


def test_it_learns_to_attack_and_defend_in_gomoku():
    """Untrained, it already takes a win in one, and so beats random play."""
    blank, agent = (qscope.train("gomoku", "linear-td", steps=n, seed=0) for n in (0, 30_000))
    assert qscope.play_match("gomoku", agent, blank, games=40, seed=0).score > 0.9
