"""`mcts:N` beside OpenSpiel's C++ MCTSBot: simulations a second on one core, and games at equal N.

python benchmarks/search.py
"""

from timing import rate, report  # isort: skip

import numpy as np
import pyspiel

import qscope

SEARCHES = [("connect4", "connect_four", 1000, 400), ("go:9", "go(board_size=9)", 200, 400)]


def bot(peer, simulations, seed):
    """One random rollout, c = 2, and its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(peer, evaluator, 2, simulations, 1000, True, seed, False)


def score(game, peer, simulations, games):
    """Where OpenSpiel's Go stops at its cap or would repeat a position, the board is counted."""
    state = peer.new_initial_state()
    names = {a: state.action_to_string(a).split()[-1].lower() for a in state.legal_actions()}
    if game.family == "connect4":
        names = dict(enumerate(game.move_names))
    actions, points = {name: action for action, name in names.items()}, 0.0
    for number in range(games):
        ours, theirs = (
            qscope.load_agent(f"mcts:{simulations}", game, seed=number),
            bot(peer, simulations, number),
        )
        position, state, seat = game.start(), peer.new_initial_state(), number % 2
        while not state.is_terminal():
            move = ours.choose(position) if position.to_move == seat else names[theirs.step(state)]
            if move not in position.legal_moves():
                break
            position = position.play(move)
            state.apply_action(actions[move])
        count = None if position.is_over else game.count(position)
        first = count.black - count.white if count else position.returns[0]
        points += (1 + np.sign(-first if seat else first)) / 2
    return points / games


def speeds(game, peer, simulations=1000):
    ours, theirs = qscope.load_agent(f"mcts:{simulations}", game, seed=0), bot(peer, simulations, 0)
    return (
        rate(lambda: ours.choose(game.start()) and simulations),
        rate(lambda: theirs.mcts_search(peer.new_initial_state()) and simulations),
    )


if __name__ == "__main__":
    for name, theirs, simulations, games in SEARCHES:
        game, peer = qscope.make_game(name), pyspiel.load_game(theirs)
        own, other = speeds(game, peer)
        report(f"{name} simulations", own, OpenSpiel=other)
        share = score(game, peer, simulations, games)
        print(
            f"  at N = {simulations}, Qscope scores {share:.1%} in {games} games",
            flush=True,
        )
