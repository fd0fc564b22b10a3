"""Uniformly random play and environment steps, beside OpenSpiel, Pgx and PettingZoo, on one core.

python benchmarks/random_play.py
"""

from timing import rate, report  # isort: skip

import random
from functools import partial

import gymnasium
import jax
import numba
import numpy as np
import pettingzoo
import pgx
import pyspiel
from pgx.experimental import auto_reset

import qscope
from game.chance import make_rng
from game.rules import OVER, PLY, copy_state

GAMES = [  # ours, OpenSpiel's, Pgx's
    ("tictactoe", "tic_tac_toe", "tic_tac_toe"),
    ("connect4", "connect_four", "connect_four"),
    ("go:9", "go(board_size=9)", "go_9x9"),
    ("go:19", "go(board_size=19)", "go_19x19"),
    ("othello", "othello", "othello"),
    ("hex:11", "hex(board_size=11)", "hex"),
]
ENVIRONMENTS = [  # ours, PettingZoo's, its options
    ("tictactoe", "classic/tictactoe-v3", {}),
    ("connect4", "classic/connect_four-v3", {}),
    ("go:9", "classic/go-v6", {"board_size": 9}),
    ("go:19", "classic/go-v6", {"board_size": 19}),
]


@numba.njit(_nrt=False)
def play_games(rules, first, state, scratch, rng, games, cap):
    moves = 0
    for _ in range(games):
        copy_state(first, state)
        while not state[OVER] and state[PLY] < cap:
            rules.play(state, rules.random_move(state, scratch, rng))
        moves += state[PLY]
    return moves


def compiled(game, cap):
    first = game.start().state
    return rate(
        partial(play_games, game.rules, first, first.copy(), game.scratch, make_rng(0), 2000, cap)
    )


def positions(game, cap):
    def one_game():
        position = game.start()
        while position.ply < cap and (moves := position.legal_moves()):
            position = position.play(random.choice(moves))
        return position.ply

    return rate(one_game)


def openspiel_from_python(peer, lengths):
    def one_game():
        state = peer.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        lengths.append(state.move_number())
        return lengths[-1]

    return rate(one_game)


def openspiel_rollouts(peer, mean_length, rollouts=200):
    """A search of one simulation is just the C++ rollouts of its root."""
    bot = pyspiel.MCTSBot(
        peer, pyspiel.RandomRolloutEvaluator(rollouts, 0), 2, 1, 100, False, 0, False
    )
    return rate(lambda: bot.mcts_search(peer.new_initial_state()) and rollouts * mean_length)


def pgx_batch(name, batch=1024):
    env, steps = pgx.make(name), 2 if name.startswith("go") else 64
    step = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def run(state, key):
        def one(state, key):
            action = jax.random.categorical(key, jax.numpy.log(state.legal_action_mask))
            return step(state, action, jax.random.split(key, batch)), None

        key, used = jax.random.split(key)
        return jax.lax.scan(one, state, jax.random.split(used, steps))[0], key

    key = jax.random.PRNGKey(0)
    carried = [jax.jit(jax.vmap(env.init))(jax.random.split(key, batch)), key]

    def work():
        carried[:] = jax.block_until_ready(run(*carried))
        return batch * steps

    return rate(work)


def legal_action(mask):
    return random.choice(np.flatnonzero(mask))


def zoo_steps(env):
    def one_game():
        env.reset()
        steps = 0
        for _ in env.agent_iter(700):
            seen, _, over, cut_off, _ = env.last()
            env.step(None if over or cut_off else legal_action(seen["action_mask"]))
            steps += not (over or cut_off)
        return steps

    return rate(one_game)


def gym_steps(name):
    env = gymnasium.make(f"qscope/{name.replace(':', '-')}-v0")

    def one_game():
        (_, info), steps, over = env.reset(), 0, False
        while not over:
            _, _, over, _, info = env.step(legal_action(info["action_mask"]))
            steps += 1
        return steps

    return rate(one_game)


if __name__ == "__main__":
    for ours, spiel, jaxed in GAMES:
        game, peer, lengths = qscope.make_game(ours), pyspiel.load_game(spiel), []
        cap, from_python = peer.max_game_length(), openspiel_from_python(peer, lengths)
        rollouts = openspiel_rollouts(peer, np.mean(lengths))
        report(
            f"{ours} random moves", compiled(game, cap), OpenSpiel=rollouts, Pgx=pgx_batch(jaxed)
        )
        report(f"{ours} moves from Python", positions(game, cap), OpenSpiel=from_python)
    for ours, theirs, options in ENVIRONMENTS:
        peer = zoo_steps(pettingzoo.make("aec", theirs, **options))
        report(f"{ours} PettingZoo steps", zoo_steps(qscope.pettingzoo_env(ours)), PettingZoo=peer)
        print(f"{ours} Gymnasium steps, each with a random reply: {gym_steps(ours):,.0f}/s")
