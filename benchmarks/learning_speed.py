"""Moves learned from a second, beside OpenSpiel, Stable-Baselines3 and a NumPy loop, on one core.

python benchmarks/learning_speed.py
"""

from timing import rate, report  # isort: skip

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import gymnasium
import numpy as np
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner
from open_spiel.python.pytorch.dqn import DQN
from open_spiel.python.pytorch.policy_gradient import PolicyGradient
from sb3_contrib import MaskablePPO

import qscope

SECONDS = 3
MAIN = Path(__file__).parent.parent / "main.py"


def ours(game, learner, **options):
    return qscope.train(game, learner, seconds=SECONDS, seed=0, **options).steps / SECONDS


def from_the_command_line(game, learner):
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, MAIN, "train", game, learner, "--seconds", f"{SECONDS}", "--json"]
        done = subprocess.run([*line, "--out", Path(folder, "a")], capture_output=True, check=True)
    result = json.loads(done.stdout)
    return result["steps"] / result["seconds"]


def openspiel(name, kind):
    """Self-play with the agent's default settings."""
    env = rl_environment.Environment(name)
    actions, size = env.action_spec()["num_actions"], env.observation_spec()["info_state"][0]
    agents = [
        QLearner(seat, actions) if kind is QLearner else kind(seat, size, actions)
        for seat in (0, 1)
    ]

    def one_game():
        moment, moves = env.reset(), 0
        while not moment.last():
            action = agents[moment.observations["current_player"]].step(moment).action
            moment, moves = env.step([action]), moves + 1
        for agent in agents:
            agent.step(moment)
        return moves

    return rate(one_game, SECONDS)


def numpy_loop(name):
    env = gymnasium.make(name)
    q = np.zeros((env.observation_space.n, env.action_space.n))

    def one_episode():
        (state, _), moves, over, cut_off = env.reset(), 0, False, False
        while not (over or cut_off):
            action = (
                random.randrange(q.shape[1]) if random.random() < 0.1 else int(q[state].argmax())
            )
            after, reward, over, cut_off, _ = env.step(action)
            q[state, action] += 0.5 * (reward + (0 if over else q[after].max()) - q[state, action])
            state, moves = after, moves + 1
        return moves

    return rate(one_episode, SECONDS)


def maskable_ppo():
    model = MaskablePPO("MlpPolicy", gymnasium.make("qscope/connect4-v0"), seed=0)
    return rate(lambda: model.learn(2048, reset_num_timesteps=False) and 2048, SECONDS)


if __name__ == "__main__":
    for game, theirs, learner, kind in (
        ("tictactoe", "tic_tac_toe", "q-learning", QLearner),
        ("tictactoe", "tic_tac_toe", "dqn", DQN),
        ("connect4", "connect_four", "dqn", DQN),
        ("connect4", "connect_four", "reinforce", PolicyGradient),
        ("go:9", "go(board_size=9)", "dqn", DQN),
    ):
        report(f"{game} {learner}", ours(game, learner), OpenSpiel=openspiel(theirs, kind))
        print(f"  from the command line: {from_the_command_line(game, learner):,.0f}/s")
    against_random = ours("connect4", "reinforce", opponent="random")
    report("connect4 reinforce against random", against_random, MaskablePPO=maskable_ppo())
    report(
        "grid:cliff q-learning",
        ours("grid:cliff", "q-learning"),
        NumPy=numpy_loop("CliffWalking-v1"),
    )
    report("gym:Taxi-v4 q-learning", ours("gym:Taxi-v4", "q-learning"), NumPy=numpy_loop("Taxi-v4"))
