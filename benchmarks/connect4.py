"""Connect Four agents after a minute: `python benchmarks/connect4.py SOLVED.tsv [LEARNER...]`.

The file holds Pascal Pons' benchmark positions: `set`, `moves`, then a score for each column.
A mistake is a move whose sign is worse than the best one's. Perfect play is BitBully's.
"""

import csv
import random
import sys
from collections import defaultdict
from pathlib import Path

import bitbully
import numpy as np
from openspiel_mcts import against_mcts_1000
from solver import GAME, after

import qscope

SEEDS, SECONDS, GAMES = (1, 2, 3), 60, 400


def mistakes(agent, rows):
    by_set = defaultdict(list)
    for row in rows:
        signs = {c: np.sign(int(row[f"c{c}"])) for c in "1234567" if row[f"c{c}"] != "x"}
        by_set[row["set"]].append(signs[agent.choose(after(row["moves"]))] < max(signs.values()))
    each = ", ".join(f"{name} {np.mean(wrong):.1%}" for name, wrong in by_set.items())
    return f"{np.mean(list(by_set.values())):.2%} mistakes ({each})"


def wins_against_perfect_play(agent):
    """Moving first, against a random choice among the longest defences."""
    peer, rng, known, wins = bitbully.BitBully(), random.Random(0), {}, 0
    for _ in range(GAMES):
        position, moves = GAME.start(), ()
        while not position.is_over:
            if position.to_move and moves not in known:
                scores = peer.score_all_moves(bitbully.Board([int(m) - 1 for m in moves]))
                known[moves] = [str(c + 1) for c in scores if scores[c] == max(scores.values())]
            move = rng.choice(known[moves]) if position.to_move else agent.choose(position)
            position, moves = position.play(move), (*moves, move)
        wins += position.returns[0] > 0
    return wins / GAMES


if __name__ == "__main__":
    rows = list(csv.DictReader(Path(sys.argv[1]).read_text().splitlines(), delimiter="\t"))
    for learner in sys.argv[2:] or ["linear-td"]:
        for seed in SEEDS:
            agent = qscope.train(GAME, learner, seconds=SECONDS, seed=seed)
            print(f"{learner}, seed {seed}, {agent.steps:,} moves: {mistakes(agent, rows)}")
            if learner == "linear-td":
                print(f"  beats perfect play in {wins_against_perfect_play(agent):.1%}")
                print(f"  600 simulations: {mistakes(qscope.load_agent(agent, search=600), rows)}")
            share = against_mcts_1000(agent, GAMES)
            print(f"  against MCTS-1000: {share:.1%}", flush=True)
        if learner == "linear-td":
            blank = qscope.load_agent(qscope.train(GAME, learner, steps=0), search=600)
            print(f"untrained, 600 simulations: {mistakes(blank, rows)}")
