"""The champions' strength: `python benchmarks/champions.py PART [ARGUMENT...]`.

levels              each level against the one below, and the time of a reply
mcts GAME [GAMES]   against OpenSpiel's MCTS-1000
pons SOLVED.tsv     mistakes in Connect Four
gnugo [FIRST LAST]  these games of the 100 against GNU Go
"""

import csv
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from connect4 import mistakes
from openspiel_mcts import against_mcts_1000

import qscope

GNU_GO = "gtp:gnugo --mode gtp --level 10 --chinese-rules --capture-all-dead --seed {}"


def slowest_reply(game):
    champion, rival = (qscope.load_agent("champion", game, level=n, seed=0) for n in (5, 3))
    position, times = champion.game.start(), []
    champion.choose(position)
    while not position.is_over and position.ply < 60:
        began = time.perf_counter()
        position = position.play((champion, rival)[position.to_move].choose(position))
        times.append(time.perf_counter() - began)
    return max(times)


def levels(*games):
    """The top pair plays fewer games, since each takes seconds."""
    for game in games or ("tictactoe", "connect4", "othello", "hex", "gomoku", "go"):
        names = ["random", *(f"champion:{level}" for level in range(1, 6))]
        counts = [4000] * 5 if game == "tictactoe" else [200, 200, 200, 40, 10]
        scores = [
            qscope.play_match(game, stronger, weaker, games=count, seed=0).score
            for (weaker, stronger), count in zip(pairwise(names), counts, strict=True)
        ]
        print(
            game, *(f"{s:.0%}" for s in scores), f"{slowest_reply(game) * 1000:.0f} ms", flush=True
        )
    for game, rival in () if games else (("rps:100", "biased:paper"), ("grid:maze", "random")):
        results = (qscope.play_match(game, f"champion:{n}", rival, 100, 0) for n in range(1, 6))
        print(game, *(f"{result.mean_returns[0]:.2f}" for result in results), flush=True)


def mcts(game, games=400):
    champion = qscope.load_agent("champion", game, seed=0)
    print(f"{game}: {against_mcts_1000(champion, int(games)):.1%} of {games} games")


def pons(path):
    rows = list(csv.DictReader(Path(path).read_text().splitlines(), delimiter="\t"))
    for search in (0, None):
        print(search, mistakes(qscope.load_agent("champion", "connect4", search=search), rows))


def gnugo(first=0, last=100, agent="champion"):
    """From the empty board, with a seed for each game, and counted as it stands."""
    game = qscope.make_game("go:9")
    ours, leads, played = qscope.load_agent(agent, game, seed=0), [], set()
    for number in range(int(first), int(last)):
        theirs, seat = qscope.load_agent(GNU_GO.format(1 + number), game), number % 2
        position = game.start()
        try:
            while not position.is_over:
                position = position.play(
                    (ours if position.to_move == seat else theirs).choose(position)
                )
            count = game.count(position)
            leads.append((count.black - count.white) * (1 - 2 * seat))
        except qscope.QscopeError as error:
            assert "resigns" in str(error), error
            leads.append(np.inf)
        played.add(position.board.tobytes())
        print(f"game {number}, as {game.seats[seat]}: {leads[-1]:+}", flush=True)
    print(f"{np.mean(np.array(leads) > 0):.0%} of {len(leads)} games, {len(played)} different")


if __name__ == "__main__":
    {"levels": levels, "mcts": mcts, "pons": pons, "gnugo": gnugo}[sys.argv[1]](*sys.argv[2:])
