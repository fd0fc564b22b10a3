"""What must hold for every registered game."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.chance import make_rng
from game.errors import QscopeError
from game.registry import GAMES, make_game

VARIANTS = ["go:7,handicap=3", "hex:4,swap=on", "othello:6", "gomoku:7", "grid:lake", "grid:windy"]
every_game = pytest.mark.parametrize("family", [*GAMES, *VARIANTS])


def random_line(game, seed):
    rng, positions, moves = random.Random(seed), [game.start()], []
    while not (positions[-1].is_over or positions[-1].is_cut_off):
        moves.append(rng.choices(positions[-1].legal_moves(), k=1 + game.simultaneous))
        positions.append(positions[-1].play(*moves[-1], rng=rng))
    return positions, moves


@every_game
@given(seed=st.integers())
def test_a_random_game_ends_with_a_zero_sum_result(family, seed):
    positions, moves = random_line(make_game(family), seed)
    final = positions[-1]
    assert len(final.returns) == len(final.game.seats)
    assert [position.ply for position in positions] == list(range(len(moves) + 1))
    if not final.game.solo:
        assert sum(final.returns) == 0 and final.legal_moves() == []
        assert final.game.ending(final)
        with pytest.raises(QscopeError, match="over"):
            final.play(*moves[-1])


@every_game
def test_a_network_sees_zeros_and_ones_and_a_key_tells_positions_apart(family):
    game, boards = make_game(family), {}
    for seed in range(5):
        for position in random_line(game, seed)[0][:-1]:
            planes = np.full((game.planes, game.view[0] * game.view[1]), 7, np.uint8)
            game.rules.observe(position.state, position.to_move, planes)
            assert planes.max() <= 1
            key = game.rules.key(position.state, position.to_move)
            assert boards.setdefault(key, planes.tobytes()) == planes.tobytes()


@every_game
def test_the_outcomes_of_a_move_are_what_playing_it_gives(family):
    game = make_game(family)
    for position in random_line(game, 4)[0][: 0 if game.simultaneous else -1][:20]:
        move = position.legal_moves()[0]
        outcomes, played = position.outcomes(move), position.play(move)
        assert sum(chance for chance, _, _ in outcomes) == pytest.approx(1)
        assert (str(played), played.returns) in [(str(p), p.returns) for _, p, _ in outcomes]


@every_game
def test_playing_leaves_the_position_as_it_was(family):
    positions, moves = random_line(make_game(family), 0)
    for position, move in zip(positions, moves, strict=False):
        before = position.state
        position.play(*move)
        position.state[:] = 0
        assert (position.state == before).all()


@every_game
def test_only_legal_moves_can_be_played_or_drawn(family):
    game, rng = make_game(family), make_rng(0)
    for position in random_line(game, 1)[0][:-1]:
        legal = position.legal_moves()
        sensible = np.flatnonzero(game.move_mask(position.state[None], sensible=True)[0])
        assert len(sensible) and {game.move_names[move] for move in sensible} <= set(legal)
        assert game.move_names[game.rules.random_move(position.state, game.scratch, rng)] in legal
        assert game.rules.playout_move(position.state, game.scratch, rng) in sensible
        for move in set(game.move_names) - set(legal):
            with pytest.raises(QscopeError, match="cannot be played"):
                position.play(move)


@every_game
def test_random_moves_are_uniform(family):
    game, rng = make_game(family), make_rng(0)
    line = random_line(game, 2)[0]
    position = line[len(line) // 2]
    state, scratch, count = position.state, game.scratch, len(position.legal_moves())
    drawn = np.bincount([game.rules.random_move(state, scratch, rng) for _ in range(400 * count)])
    assert np.count_nonzero(drawn) == count
    assert drawn[drawn > 0].min() > 320 and drawn.max() < 480


@every_game
def test_symmetries_give_the_same_game(family):
    game = make_game(family.partition(",handicap")[0])
    positions, moves = random_line(game, 3)
    assert (game.symmetries()[0][1] == np.arange(game.move_count)).all()
    for cells, order in game.symmetries()[1:]:
        position, turned = game.start(), np.argsort(order)
        for move in moves:
            position = position.play(*(game.move_names[turned[game.read_move(m)]] for m in move))
        assert position.returns == positions[-1].returns
        if not game.simultaneous:
            assert (position.board.ravel() == positions[-1].board.ravel()[cells]).all()


@every_game
def test_a_game_is_rebuilt_from_its_name_or_a_pickle(family):
    game = make_game(f"  {family.upper()} ")
    assert make_game(game.name) == game == pickle.loads(pickle.dumps(game))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("conect4", "Did you mean 'connect4'"),
        ("chess", "Choose from: tictactoe"),
        ("go:4", "from 5 to 19"),
        ("go:9.5", "whole number"),
        ("go:", "whole number"),
        ("go:nan", "whole number"),
        ("go:9,comi=3", "Did you mean 'komi'"),
        ("go:9,komi=6,5", "twice"),
        ("go:9,komi=0.3", "multiple of 0.5"),
        ("go:8,handicap=5", "from 2 to 4"),
        ("othello:7", "multiple of 2"),
        ("grid:clif", "Did you mean 'cliff'"),
        ("grid:none.yaml", "No such file"),
        ("gym:Taxi-v4", "only be trained"),
        ("rps:0", "from 1 to"),
        ("connect4:8", "no size"),
    ],
)
def test_a_bad_name_is_explained(name, message):
    with pytest.raises(QscopeError, match=message):
        make_game(name)


def test_options_are_read_from_the_name_or_from_keywords():
    assert make_game("GO: 13, Komi = 6.5").name == "go:13,komi=6.5"
    assert make_game("go", size=13, komi=6.5).name == "go:13,komi=6.5"
