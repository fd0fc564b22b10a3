"""Seeded random games must agree with OpenSpiel's move by move."""

import random

import pytest

from game.registry import make_game

pyspiel = pytest.importorskip("pyspiel")


def rows_from_the_bottom(size):
    return [(size - 1 - move // size) * size + move % size for move in range(size**2)] + [size**2]


@pytest.mark.parametrize(
    ("ours", "theirs", "games"),
    [
        ("tictactoe", "tic_tac_toe", 2000),
        ("connect4", "connect_four", 2000),
        ("othello", "othello", 2000),
        ("gomoku:7", "gomoku(size=7)", 1500),
        ("gomoku", "gomoku", 500),
        ("hex:3,swap=on", "hex(board_size=3,swap=true)", 1000),
        ("hex:7,swap=on", "hex(board_size=7,swap=true)", 700),
        ("hex:13", "hex(board_size=13)", 300),
        ("go:5", "go(board_size=5)", 1500),
        ("go:9,komi=6.5", "go(board_size=9,komi=6.5)", 500),
        ("go:19", "go(board_size=19)", 20),
    ],
)
def test_legal_moves_end_and_result_agree(ours, theirs, games):
    game, peer, rng = make_game(ours), pyspiel.load_game(theirs), random.Random(0)
    is_go = game.family == "go"
    order = rows_from_the_bottom(game.shape[0]) if is_go else range(game.move_count)
    names = [game.move_names[move] for move in order]
    finished = 0
    for _ in range(games):
        position, state, boards = game.start(), peer.new_initial_state(), set()
        while not (state.is_terminal() or position.is_over):
            assert position.to_move == state.current_player()
            legal = set(position.legal_moves())
            shared = [action for action in state.legal_actions() if names[action] in legal]
            assert len(shared) == len(legal)
            if is_go:
                boards.add(str(state).partition("\n")[2])
            # OpenSpiel forbids only simple ko, so what else it allows must repeat a position.
            for action in {*state.legal_actions()} - {*shared}:
                assert is_go and str(state.child(action)).partition("\n")[2] in boards
            action = rng.choice(shared)
            state.apply_action(action)
            position = position.play(names[action])
        if is_go and not position.is_over:  # OpenSpiel stops there and counts
            assert position.ply == peer.max_game_length()
            count = game.count(position)
            assert (count.black > count.white) == (state.returns()[0] > 0)
        else:
            assert position.is_over and state.is_terminal()
            assert list(position.returns) == state.returns()
            finished += 1
    assert finished >= games // 10
