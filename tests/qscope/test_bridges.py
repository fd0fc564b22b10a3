import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import qscope
from game.errors import QscopeError
from game.registry import GAMES
from qscope.cli import main

TWO_PLAYER = [family for family, kind in GAMES.items() if len(kind.seats) == 2]
# Advice that PettingZoo's checker gives to every board game but its own, which it lists by name.
pytestmark = pytest.mark.filterwarnings("ignore:Observation:UserWarning")


@pytest.mark.parametrize("name", [*GAMES, "go-5", "othello-6", "grid-lake", "rps-5"])
def test_gymnasiums_checker_passes(name):
    env = gymnasium.make(f"qscope/{name}-v0", render_mode="rgb_array", seat="random")
    check_env(env.unwrapped)
    env.reset(seed=0)
    picture = env.render()
    assert picture.shape == (512, 512, 3) and len(np.unique(picture)) > 20


@pytest.mark.parametrize("name", [*TWO_PLAYER, "hex:3,swap=on", "go:7,handicap=2"])
def test_pettingzoos_checkers_pass(name):
    api_test(qscope.pettingzoo_env(name), num_cycles=300)
    seed_test(lambda: qscope.pettingzoo_env(name), num_cycles=100)
    env = qscope.pettingzoo_env(name, render_mode="rgb_array")
    assert env.render().shape == (512, 512, 3)


@pytest.mark.parametrize("seat", [0, 1])
def test_rewards_and_planes_are_from_the_chosen_seat(seat):
    env = gymnasium.make("qscope/connect4-v0", opponent="mcts:300", seat=seat)
    planes, info = env.reset(seed=0)
    assert (planes[0].sum(), planes[1].sum()) == (0, seat)
    env.action_space.seed(0)
    over = False
    while not over:
        assert (info["action_mask"] == env.unwrapped.action_masks()).all()
        _, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert reward == -1 and "illegal_move" not in info


def test_an_illegal_action_loses_and_an_impossible_one_is_an_error():
    env = gymnasium.make("qscope/tictactoe-v0", seat=1)
    _, info = env.reset(seed=0)
    with pytest.raises(QscopeError, match="from 0 to 8"):
        env.step(9)
    assert env.step(int(np.argmin(info["action_mask"])))[1:3] == (-1, True)
    zoo = qscope.pettingzoo_env("tictactoe")
    zoo.step(4)
    zoo.step(4)
    assert zoo.rewards == {"player_0": 1, "player_1": -1} and all(zoo.terminations.values())


def test_a_pending_throw_cannot_be_seen():
    seen = []
    for throw in range(3):
        env = qscope.pettingzoo_env("rps")
        env.step(throw)
        seen.append(env.last()[0]["observation"].tobytes())
        env.step(0)
        assert env.rewards["player_0"] == (0, 1, -1)[throw]
    assert len(set(seen)) == 1


def test_a_grid_is_truncated_and_not_terminated_at_its_cap():
    env = gymnasium.make("qscope/grid-cliff-v0")
    assert env.reset(seed=0)[0] == 36
    steps = [env.step(3)[:4] for _ in range(480)]
    assert steps[-2:] == [(36, -1, False, False), (36, -1, False, True)]


def test_q_learning_solves_gymnasiums_own_cliff(tmp_path):
    qscope.train("gym:CliffWalking-v1", "q-learning", steps=60_000, seed=0, alpha=0.5).save(
        tmp_path / "a"
    )
    agent, env = qscope.load_agent(tmp_path / "a"), gymnasium.make("CliffWalking-v1")
    observation, _ = env.reset()
    for _ in range(13):
        observation, _, over, _, _ = env.step(agent.act(observation))
    assert over
    with pytest.raises(QscopeError, match="not an observation"):
        agent.act(48)
    assert (
        qscope.train("gym:CliffWalking-v1", "q-learning", steps=5, resume=tmp_path / "a").steps
        == 60_005
    )


def test_a_state_may_have_parts_and_a_seed_repeats_the_run():
    first, second = (
        qscope.train("gym:Blackjack-v1", "q-learning", steps=20_000, seed=1) for _ in "ab"
    )
    position = first.game.position((20, 10, 0))
    assert first.analyze(position) == second.analyze(position) and first.act((20, 10, 0)) == 0


class Treadmill(gymnasium.Env):
    observation_space, action_space = (
        gymnasium.spaces.Discrete(1, start=3),
        gymnasium.spaces.Discrete(1, start=-1),
    )

    def reset(self, seed=None, options=None):
        return 3, {}

    def step(self, action):
        assert action == -1
        return 3, 1.0, False, False, {}


def test_a_truncated_episode_still_bootstraps():
    gymnasium.register("Treadmill-v0", Treadmill, max_episode_steps=1)
    agent = qscope.train("gym:Treadmill-v0", "q-learning", steps=2000, gamma=0.5)
    assert agent.analyze(agent.game.position(3))["-1"].q == pytest.approx(2)


def test_the_command_line_trains_on_taxi(capsys):
    with pytest.raises(SystemExit):
        main("train gym:Taxi-v4 q-learning --steps 200000 --seed 0 --json".split())
    assert json.loads(capsys.readouterr().out)["recent_return"] > -20


@pytest.mark.parametrize(
    ("name", "learner", "message"),
    [
        ("gym:CartPole-v1", "q-learning", "discrete states"),
        ("gym:Taxy-v4", "q-learning", "cannot make Taxy-v4"),
        ("gym:a:b:c", "q-learning", "cannot make"),
        ("gym:Taxi-v4", "dqn", "use a table"),
    ],
)
def test_an_unfit_environment_is_explained(name, learner, message):
    with pytest.raises(QscopeError, match=message):
        qscope.train(name, learner, steps=1)
