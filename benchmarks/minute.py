"""A minute's agent against MCTS-1000: `python benchmarks/minute.py GAME LEARNER [GAMES]`."""

import sys

from openspiel_mcts import against_mcts_1000

import qscope

if __name__ == "__main__":
    game, learner, games = [*sys.argv[1:], "400"][:3]
    agents = [qscope.train(game, learner, seconds=60, seed=seed) for seed in (1, 2, 3)]
    for agent in agents:
        share = against_mcts_1000(agent, int(games))
        print(f"{game} {learner}, {agent.steps:,} moves: {share:.1%}", flush=True)
