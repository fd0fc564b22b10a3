from collections import Counter
from functools import cache, reduce

import pytest

from game.errors import QscopeError
from game.registry import make_game


def after(name, moves):
    return reduce(lambda position, move: position.play(move), moves, make_game(name).start())


def test_tictactoe_has_the_known_positions_and_games():
    game, positions = make_game("tictactoe"), {}

    def key_of(position):
        key = game.rules.key(position.state, 0)
        positions[key] = position
        return key

    @cache
    def results(key):
        position = positions[key]
        if position.is_over:
            return Counter([position.returns[0]])
        return sum((results(key_of(position.play(m))) for m in position.legal_moves()), Counter())

    assert results(key_of(game.start())) == {1: 131_184, -1: 77_904, 0: 46_080}
    assert len(positions) == 5478
    assert sum(not position.is_over for position in positions.values()) == game.state_count


def test_a_win_with_the_last_square_is_a_win():
    final = after("tictactoe", ["a1", "b1", "c1", "a2", "b2", "c2", "b3", "a3", "c3"])
    assert final.returns == (1, -1)
    assert final.game.winning_line(final) == (0, 4, 8)


def test_moves_are_read_in_any_case_and_a1_is_top_left():
    assert after("tictactoe", [" A1 ", "c1"]).board.tolist() == [[1, 0, 2], [0, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("moves", "line"),
    [
        ("1122334", (35, 36, 37, 38)),
        ("1212121", (14, 21, 28, 35)),
        ("12233434474", (17, 23, 29, 35)),
        ("76655454414", (17, 25, 33, 41)),
    ],
)
def test_connect_four_wins_in_every_direction(moves, line):
    final = after("connect4", moves)
    assert final.returns == (1, -1)
    assert final.game.winning_line(final) == line


def test_a_full_column_is_refused_and_a_run_does_not_wrap_into_the_next():
    position = after("connect4", "21212111517")
    assert not position.is_over
    with pytest.raises(QscopeError, match="column is full"):
        position.play("1")


def test_rock_paper_scissors_pays_each_throw():
    position = make_game("rps:3").start().play("rock", "scissors")
    assert (position.returns, position.to_move) == ((1, -1), 0)
    position = position.play("paper", "paper").play("rock", "paper")
    assert position.is_over and position.returns == (0, 0)
    assert position.game.recent_throws(position) == [(0, 2), (1, 1), (0, 1)]


def test_both_throws_are_needed_at_once():
    with pytest.raises(QscopeError, match="one move for each player"):
        make_game("rps").start().play("rock")


def test_a_throwers_state_is_the_remembered_throws_from_its_own_side():
    def key(memory, seat, *rounds):
        game = make_game("rps").remembering(memory)
        position = reduce(lambda at, pair: at.play(*pair.split()), rounds, game.start())
        return game.rules.key(position.state, seat)

    assert (
        key(1, 0, "rock rock", "rock paper") == key(1, 0, "rock paper") == key(1, 1, "paper rock")
    )
    assert key(2, 0, "rock rock", "rock paper") != key(2, 0, "paper rock", "rock paper")
    assert key(0, 0, "rock paper") == key(0, 0)
