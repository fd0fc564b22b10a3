import pytest

import qscope
from game.errors import QscopeError


def test_seats_alternate_and_predictable_agents_get_varied_openings(tmp_path):
    agent = qscope.train("connect4", "dqn", steps=0, seed=0)
    result = qscope.play_match("connect4", agent, agent, games=40, seed=0, record=tmp_path)
    games = [qscope.load_replay(path).moves for path in sorted(tmp_path.glob("*.json"))]
    assert [moves[:4] for moves in games[::2]] == [moves[:4] for moves in games[1::2]]
    assert len(set(map(tuple, games))) >= 18
    assert result.games == 40 and result.score == pytest.approx(0.5, abs=0.05)


def test_the_score_is_the_first_agents_from_either_seat(tmp_path):
    result = qscope.play_match("connect4", "mcts:200", "random", games=30, seed=0, record=tmp_path)
    replays = [qscope.load_replay(path) for path in tmp_path.glob("*.json")]
    assert sum(replay.players[0] == "random" for replay in replays) == 15
    assert result.wins == sum(
        r.positions[-1].returns[r.players.index("mcts:200")] > 0 for r in replays
    )
    assert (
        result.score > 0.9 > 0.1 > qscope.play_match("connect4", "random", "mcts:200", 30, 0).score
    )


def test_a_seed_repeats_a_match_whether_or_not_it_is_recorded(tmp_path):
    def result(seed, record=None):
        return qscope.play_match("rps:5", "random", "biased:rock", 101, seed, record)

    assert result(1) == result(1, tmp_path)
    assert (result(1).wins, result(1).draws) != (result(2).wins, result(2).draws)


def test_an_agent_plays_only_its_own_game():
    agent = qscope.load_agent("random", "go:5")
    with pytest.raises(QscopeError, match="plays go:5, not go:7"):
        qscope.play_match("go:7", agent, "random")
    with pytest.raises(QscopeError, match="plays go:5, not tictactoe"):
        agent.choose(qscope.make_game("tictactoe").start())
