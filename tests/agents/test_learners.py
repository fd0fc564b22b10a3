"""Every learner, on every game."""

from functools import cache

import numpy as np
import pytest

import qscope
from agents.exact.exploitability import exploitability
from agents.exploration import Exploration
from agents.registry import LEARNERS, PLANNER, make_built_in, why_little
from game.errors import QscopeError
from game.registry import make_game
from qscope.formats.agent_file import load_learner, save_agent
from qscope.lab.training import Plan, set_opponent

SMALL_GAMES = [
    "tictactoe",
    "connect4",
    "go:5",
    "rps:7",
    "hex:4,swap=1",
    "othello:6",
    "grid:lake",
]
PLAYERS = [name for name, way in LEARNERS.items() if way.family is not PLANNER]


def able(name, methods=LEARNERS):
    return [m for m in methods if not LEARNERS[m].family.why_not(make_game(name))]


def every_learner(name):
    return pytest.mark.parametrize("method", able(name, PLAYERS))


def fresh(name, method, opponent=None, **settings):
    family = LEARNERS[method].family
    settings |= {} if family is PLANNER else {"games": 6}
    settings |= {"batch": 32} if family.networked else {}
    return Plan(make_game(name), method, seed=3, opponent=opponent, settings=settings).prepare()[0]


def assert_same(one, other):
    first, second = one.pack(), other.pack()
    assert first.keys() == second.keys()
    for name in first:
        assert np.array_equal(first[name], second[name], equal_nan=True), name


@pytest.mark.parametrize(
    ("name", "opponent", "method"),
    [
        (name, opponent, method)
        for opponent, names in ((None, SMALL_GAMES), ("random", ["tictactoe", "rps:7"]))
        for name in names
        for method in able(name)
        if name in ("tictactoe", "rps:7", "grid:lake")
        or method in ("sarsa", "dqn", "reinforce")
        or (name, method) in (("hex:4,swap=1", "linear-td"), ("go:5", "mirror-pg"))
        or method == "territory-td"
    ],
)
def test_a_seed_gives_one_agent_however_the_run_is_sliced_or_saved(
    name, method, opponent, tmp_path
):
    whole, pieces = fresh(name, method, opponent), fresh(name, method, opponent)
    whole.advance(1501)
    for steps in (1, 7, 250):
        pieces.advance(steps)
    pieces.step()
    pieces.decide(pieces.game.start(), way=Exploration(0.5))
    pieces.advance(701 - pieces.steps)
    save_agent(pieces, tmp_path / "half")
    resumed = load_learner(tmp_path / "half")
    set_opponent(resumed, resumed.opponent_name)
    while resumed.steps < 1501 and not resumed.finished:
        resumed.advance(1501 - resumed.steps, deadline=0)
    assert whole.steps == 1501
    assert_same(whole, resumed)


def test_resuming_keeps_the_replay_buffer_the_target_network_and_the_schedule(tmp_path):
    extras = {"replay": 400, "target_steps": 300, "double": True, "explore_steps": 1500}
    whole, half = fresh("tictactoe", "dqn", **extras), fresh("tictactoe", "dqn", **extras)
    whole.advance(2000)
    half.advance(905)
    save_agent(half, tmp_path / "half")
    resumed = load_learner(tmp_path / "half")
    resumed.advance(1095)
    assert_same(whole, resumed)


@pytest.mark.parametrize("method", ["q-learning", "dqn", "reinforce"])
@pytest.mark.parametrize("name", SMALL_GAMES)
def test_values_cover_exactly_the_legal_moves(name, method):
    learner = fresh(name, method)
    learner.advance(600)
    for _ in range(60):
        before, decision, _, _ = learner.step()
        values = decision.values.moves
        assert sorted(values) == sorted(before.legal_moves())
        assert sum(value.probability for value in values.values()) == pytest.approx(1)
        assert values[decision.move].probability > 0
        if method == "reinforce":
            assert all(value.q is None for value in values.values())


@every_learner("tictactoe")
def test_visits_count_every_move_tried(method):
    learner = fresh("tictactoe", method)
    learner.advance(600)
    assert int(learner.table.visits.sum()) == pytest.approx(600, abs=6)


def test_a_learner_that_cannot_learn_a_game_says_why():
    for name, method, why in (
        ("go", "value-iteration", "too many states"),
        ("rps", "policy-iteration", "Both throw at once"),
        ("rps", "linear-td", "a board or a map"),
        ("hex", "adaptive-q", "repeated game"),
    ):
        with pytest.raises(QscopeError, match=why):
            qscope.train(name, method)


def test_a_move_never_tried_has_no_q_rather_than_zero():
    learner = fresh("connect4", "q-learning")
    learner.advance(1)
    values = learner.analyze(learner.game.start()).moves.values()
    assert sorted((value.visits, value.q) for value in values if value.visits) == [(1, 0)]
    assert [value.q for value in values if not value.visits] == [None] * 6


def can_be_beaten(agent, seat):
    """Whether any line beats it, whichever of its equally good moves it picks."""
    game, positions = agent.game, {}

    def beaten_at(position):
        key = game.rules.key(position.state, 0)
        positions[key] = position
        return search(key)

    @cache
    def search(key):
        position = positions[key]
        if position.is_over:
            return position.returns[seat] < 0
        moves = position.legal_moves()
        if position.to_move == seat:
            moves = [move for move, value in agent.analyze(position).items() if value.probability]
        return any(beaten_at(position.play(move)) for move in moves)

    return beaten_at(game.start())


def test_q_learning_becomes_unbeatable_at_tictactoe():
    assert can_be_beaten(qscope.train("tictactoe", "q-learning", steps=5000, seed=0), 1)
    agent = qscope.train("tictactoe", "q-learning", steps=5_000_000, seed=0)
    assert not can_be_beaten(agent, 0) and not can_be_beaten(agent, 1)


@pytest.mark.parametrize("method", ["dqn", "reinforce", "actor-critic", "ppo", "mirror-pg"])
def test_a_network_learns_tictactoe_by_self_play(method):
    def score(steps):
        agent = qscope.train("tictactoe", method, steps=steps, seed=0)
        return qscope.play_match("tictactoe", agent, "mcts:200", games=200, seed=0).score

    assert score(0) < 0.15 and score(150_000 if method == "ppo" else 400_000) > 0.35


@pytest.mark.parametrize("method", [m for m in able("rps") if m != "adaptive-q"])
def test_each_learner_answers_a_rock_player_with_paper(method):
    agent = qscope.train("rps", method, steps=80_000, seed=0, opponent="biased:rock")
    assert qscope.play_match("rps", agent, "biased:rock", games=100, seed=0).score > 0.8
    assert next(iter(agent.analyze(agent.game.start().play("rock", "rock"), seat=1))) == "paper"


def test_exploitability_is_the_best_responses_gain():
    game = make_game("rps")
    assert exploitability(make_built_in("random", game)) == pytest.approx(0, abs=1e-6)
    assert exploitability(make_built_in("biased:rock", game)) == pytest.approx(0.4)
    greedy = fresh("rps", "q-learning", memory=2)
    greedy.advance(20_000)
    assert exploitability(greedy) == pytest.approx(1)


@every_learner("tictactoe")
def test_the_opponent_and_settings_can_change_during_a_run(method):
    learner = fresh("tictactoe", method)
    learner.advance(100)
    set_opponent(learner, "biased:a1")
    learner.adjust({"alpha": 0})
    start = learner.game.start()
    before = {m: (v.q or 0, v.probability) for m, v in learner.analyze(start).moves.items()}
    learner.advance(2000)
    after = {m: (v.q or 0, v.probability) for m, v in learner.analyze(start).moves.items()}
    assert after == before and learner.opponent_name == "biased:a1"
    with pytest.raises(QscopeError, match="cannot change"):
        learner.adjust({"games": 7})


def test_search_finds_a_forced_win_and_blocks_a_threat():
    game = make_game("connect4")
    search = make_built_in("mcts:2000", game, seed=0)
    position = game.start().play("3").play("3").play("4").play("4")
    values = search.analyze(position)
    assert values.best[0] in ("2", "5") and values.moves[values.best[0]].q == 1
    assert search.choose(game.start().play("1").play("7").play("1").play("7").play("1")) == "1"


def test_only_a_network_is_called_slow_on_a_large_board(tmp_path):
    game, own = make_game("go:9"), tmp_path / "mine.py"
    own.write_text("def update(Q, step, alpha, gamma): pass")
    assert "network" in why_little("dqn", game) and "network" in why_little("territory-td", game)
    assert "network" not in why_little(str(own), game)
