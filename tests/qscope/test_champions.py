from itertools import pairwise

import gymnasium
import pytest

import qscope
from agents.exact.exploits import find_exploit
from game.errors import QscopeError
from game.registry import GAMES
from qscope.lab.champions import FOLDER
from qscope.lab.slices import finish


def test_they_weigh_at_most_25_mb():
    assert 0 < sum(path.stat().st_size for path in FOLDER.iterdir()) < 25e6


@pytest.mark.parametrize("family", GAMES)
def test_every_game_has_one_that_beats_a_weak_rival(family):
    champion = qscope.load_agent("champion", family, search=0)
    rival = "biased:rock" if family == "rps" else "random"
    assert qscope.play_match(family, champion, rival, games=40, seed=0).score > 0.7


def test_it_blocks_an_open_three_in_gomoku_without_search():
    champion = qscope.load_agent("champion", "gomoku", search=0)
    position = champion.game.start()
    for move in ("g8", "c3", "h8", "n12", "j8"):
        position = position.play(move)
    assert champion.choose(position) in ("f8", "k8")


def test_the_levels_are_in_order():
    levels = [qscope.load_agent("champion", "connect4", level=level) for level in (1, 2, 3, 4)]
    for weaker, stronger in pairwise(levels):
        assert qscope.play_match("connect4", stronger, weaker, games=100, seed=0).score > 0.55


def test_tic_tac_toe_never_loses():
    champion = qscope.load_agent("champion", "tictactoe")
    assert finish(find_exploit(champion._player, champion.game)).decisions is None


@pytest.mark.parametrize("name", ["go:5", "go:13,komi=0.5"])
def test_one_network_plays_every_size_of_go(name):
    assert qscope.play_match(name, "champion:3", "random", games=4, seed=0).score == 1


def test_it_takes_a_won_game_of_go_by_passing():
    game = qscope.make_game("go:5")
    position = game.start().edited({f"{c}{r}": 1 for c in "bd" for r in "12345"}, 1).play("pass")
    assert qscope.load_agent("champion:4", game, seed=0).analyze(position)["pass"].q == 1


def test_it_is_a_gymnasium_opponent_and_its_training_can_go_on():
    env = gymnasium.make("qscope/tictactoe-v0", opponent="champion:1")
    assert env.reset(seed=0)[0].shape == env.observation_space.shape
    steps = qscope.load_agent("champion", "connect4").steps
    assert qscope.train("connect4", "linear-td", steps=9, resume="champion").steps == steps + 9


@pytest.mark.parametrize(
    ("name", "game", "more", "message"),
    [
        ("champion", "hex:9", {}, "plays hex:7"),
        ("champion", None, {}, "Say which game"),
        ("champion", "connect4", {"level": 6}, "from 1 to 5"),
        ("random", "connect4", {"level": 2}, "level goes with"),
    ],
)
def test_a_champion_that_does_not_exist_is_explained(name, game, more, message):
    with pytest.raises(QscopeError, match=message):
        qscope.load_agent(name, game, **more)
