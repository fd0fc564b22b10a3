import random
from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import QscopeError
from game.registry import make_game


def pictured(picture, to_move="X", komi=7.5):
    rows = picture.split()
    game, cells = make_game("go", size=len(rows), komi=komi), "".join(rows)
    stones = [
        [m for m, held in zip(game.move_names, cells, strict=False) if held == c] for c in "XO"
    ]
    moves = [move for pair in zip_longest(*stones, fillvalue="pass") for move in pair]
    if to_move == "O":
        moves = moves[:-1] if moves[-1] == "pass" else [*moves, "pass"]
    position = game.start()
    for move in moves:
        position = position.play(move)
    assert drawn(position) == rows
    return position


def drawn(position):
    return str(position).replace(" ", "").split()


def test_a1_is_bottom_left_and_there_is_no_column_i():
    position = make_game("go").start().play("A1").play("j9")
    assert (position.board[8, 0], position.board[0, 8]) == (1, 2)
    with pytest.raises(QscopeError, match="a1 to j9"):
        position.play("i5")


def test_ko_cannot_be_retaken_until_the_board_has_changed():
    taken = pictured(".XO.. XO.O. .XO.. ..... .....").play("c4")
    assert drawn(taken) == [".XO..", "X.XO.", ".XO..", ".....", "....."]
    with pytest.raises(QscopeError, match="ko"):
        taken.play("b4")
    assert taken.play("a1").play("e1").play("b4").board[1, 2] == 0


def test_snapback_is_no_ko():
    thrown_in = pictured("..OX. OOOX. XXX.. ..... .....").play("b5")
    assert drawn(thrown_in.play("a5")) == ["O.OX.", "OOOX.", "XXX..", ".....", "....."]
    assert drawn(thrown_in.play("a5").play("b5")) == [".X.X.", "...X.", "XXX..", ".....", "....."]


def test_suicide_is_refused_unless_it_captures():
    with pytest.raises(QscopeError, match="suicide"):
        pictured("X.O.. OO... ..... ..... .....").play("b5")
    assert drawn(pictured(".OX.. OX... X.... ..... .....").play("a5"))[:2] == ["X.X..", ".X..."]


def test_area_is_stones_and_surrounded_points_and_komi_can_tie():
    for komi, returns in ((7.5, (-1, 1)), (5, (0, 0)), (0.5, (1, -1))):
        final = pictured("..XO. ..XO. ..XO. ..XO. ..XO.", komi=komi).play("pass").play("pass")
        assert final.is_over and final.returns == returns


def test_shared_liberties_in_seki_are_nobodys():
    position = pictured(".XO.. OXO.. OXO.. .XO.. XXO..")
    count = position.game.count(position)
    assert (count.black, count.white - 7.5, count.owners[0, 0], count.owners[3, 0]) == (6, 17, 0, 0)


def test_dead_stones_are_guessed_and_lifted():
    position = pictured(".X.XO.O XXXXOOO .O.XO.. ...XOOO XXXXO.O .X.XOO. XXXXO.O")
    game = position.game
    assert game.likely_dead(position) == game.group(position, 15) == {15}
    assert (game.count(position).black, game.count(position, {15}).black) == (22, 28)


def test_sensible_moves_spare_own_eyes_and_pass_only_at_the_end():
    def sensible(position):
        mask = position.game.move_mask(position.state[None], sensible=True)[0]
        return [position.game.move_names[move] for move in np.flatnonzero(mask)]

    assert sensible(pictured(".XXO. XXXOO .XXO. XXXOO XXOOO")) == ["pass"]
    assert sensible(pictured(".XXO. XXXOO .XXO. XXXOO XX.OO")) == ["c1"]


def plain_play(board, size, cell, colour):
    """The rules again, slowly and obviously. Returns None for suicide."""

    def chain(board, start):
        stones, liberties = [start], set()
        for stone in stones:
            for near in around(stone):
                if board[near] == 0:
                    liberties.add(near)
                elif board[near] == board[start] and near not in stones:
                    stones.append(near)
        return stones, liberties

    def around(at):
        r, c = divmod(at, size)
        nears = ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
        return [r * size + c for r, c in nears if 0 <= r < size and 0 <= c < size]

    board = [*board[:cell], colour, *board[cell + 1 :]]
    for near in around(cell):
        if board[near] == 3 - colour and not (found := chain(board, near))[1]:
            for stone in found[0]:
                board[stone] = 0
    return tuple(board) if chain(board, cell)[1] else None


@given(seed=st.integers(), size=st.sampled_from([5, 6]))
def test_legal_moves_match_a_plain_reading_of_the_rules(seed, size):
    game, rng = make_game("go", size=size), random.Random(seed)
    position, board = game.start(), (0,) * size**2
    seen = {board}
    while not position.is_over and position.ply < 150:
        empty = [cell for cell, held in enumerate(board) if not held]
        after = {
            game.move_names[c]: plain_play(board, size, c, position.to_move + 1) for c in empty
        }
        legal = {move: result for move, result in after.items() if result and result not in seen}
        assert position.legal_moves() == [*legal, "pass"]
        move = rng.choice([*legal, "pass"] if rng.random() < 0.3 or not legal else [*legal])
        position, board = position.play(move), legal.get(move, board)
        seen.add(board)
        assert tuple(position.board.ravel()) == board


def test_a_network_sees_true_liberty_counts():
    position = pictured("XO... X.... ..OO. ..O.. ....X")
    planes = np.zeros((6, 25), np.uint8)
    position.game.rules.observe(position.state, 0, planes)
    assert np.flatnonzero(planes[2]).tolist() == []
    assert np.flatnonzero(planes[3]).tolist() == [0, 1, 5, 24]
    position.game.rules.observe(position.play("b4").state, 1, planes)
    assert (
        np.flatnonzero(planes[2]).tolist() == [1] == np.flatnonzero(planes[0] & planes[2]).tolist()
    )


def test_superko_forbids_a_longer_cycle_that_simple_ko_allows():
    # Black sends two stones and White takes them; taking one back would restore the first board.
    sent = pictured(".X.O. XOO.. ..... ..... .....").play("c5")
    taken = sent.play("a5")
    assert drawn(taken)[:2] == ["O..O.", "XOO.."]
    with pytest.raises(QscopeError, match="repeat"):
        taken.play("b5")
    assert drawn(taken.play("e1").play("a1").play("b5"))[0] == ".X.O."


@pytest.mark.parametrize(
    ("name", "stones"),
    [
        ("go:19,handicap=2", "d4 q16"),
        ("go:13,handicap=3", "d10 k10 d4"),
        ("go:7,handicap=4", "c5 e5 c3 e3"),
        ("go:19,handicap=5", "d16 q16 k10 d4 q4"),
        ("go:19,handicap=6", "d16 q16 d10 q10 d4 q4"),
        ("go:9,handicap=9", "c7 e7 g7 c5 e5 g5 c3 e3 g3"),
    ],
)
def test_handicap_stones_stand_where_gnu_go_puts_them_and_white_begins(name, stones):
    start = make_game(name).start()
    assert {start.game.move_names[cell] for cell in np.flatnonzero(start.board)} == {
        *stones.split()
    }
    assert start.to_move == 1 and start.board.max() == 1
