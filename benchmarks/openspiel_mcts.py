"""Games against OpenSpiel's C++ MCTSBot."""

import numpy as np
import pyspiel

PEERS = {
    "connect4": "connect_four",
    "othello": "othello",
    "hex": "hex(board_size=7)",
    "gomoku": "gomoku(size=15)",
}


def bot(peer, simulations, seed):
    """One random rollout, c = 2, and its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(peer, evaluator, 2, simulations, 1000, True, seed, False)


def score(make_agent, game, peer, simulations, games):
    """Where OpenSpiel's Go stops at its cap or would repeat a position, the board is counted."""
    state = peer.new_initial_state()
    names = {a: state.action_to_string(a).split()[-1].lower() for a in state.legal_actions()}
    if game.family != "go":
        names = dict(enumerate(game.move_names))
    actions, points = {name: action for action, name in names.items()}, 0.0
    for number in range(games):
        ours, theirs = make_agent(seed=number), bot(peer, simulations, number)
        position, state, seat = game.start(), peer.new_initial_state(), number % 2
        while not state.is_terminal():
            move = ours.choose(position) if position.to_move == seat else names[theirs.step(state)]
            if move not in position.legal_moves():
                break
            position = position.play(move)
            state.apply_action(actions[move])
        assert game.family == "go" or position.returns[0] == state.returns()[0]
        count = None if position.is_over else game.count(position)
        first = count.black - count.white if count else position.returns[0]
        points += (1 + np.sign(-first if seat else first)) / 2
    return points / games


def against_mcts_1000(agent, games=400):
    peer = pyspiel.load_game(PEERS[agent.game.family])
    return score(lambda seed: agent, agent.game, peer, 1000, games)
