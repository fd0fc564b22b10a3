"""A game's session, driven directly with no process or window around it."""

import pytest

import qscope
from game.errors import QscopeError
from qscope.lab import playing, seating
from qscope.lab.library import saved_replays
from qscope.lab.playing import PlaySession
from qscope.lab.seating import HUMAN
from qscope.lab.worker import Interrupted, Link


class Table:
    def __init__(self, game, *seats, epsilon=0.0):
        self.messages, self.mail = [], False
        link = Link(self.messages.append, lambda: self.mail)
        self.session = PlaySession(link, qscope.make_game(game), seats, epsilon, 0.0)
        self.settle()

    @property
    def view(self):
        return self.messages[-1]

    @property
    def moves(self):
        return [entry.move for entry in self.view.log]

    def settle(self):
        while (wait := self.session.tick()) is not None and wait <= 0:
            pass

    def do(self, method, *arguments):
        getattr(self.session, method)(*arguments)
        self.settle()

    def play(self, moves):
        for move in moves.split():
            self.do("play", self.view.frame.scene.ply, move)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(playing, "REPLY_DELAY", 0)
    monkeypatch.setattr(seating, "ADVISER_SIMULATIONS", 200)


def test_undo_takes_back_the_reply_too_and_a_stale_click_is_dropped():
    table = Table("connect4", HUMAN, "random")
    table.play("4 4")
    table.do("play", 0, "1")
    assert len(table.moves) == 4
    table.do("undo")
    assert len(table.moves) == 2 and table.view.waiting_for == 0


def test_an_unfinished_game_is_recorded_on_closing():
    table = Table("tictactoe", HUMAN, HUMAN)
    table.play("a1 b2 c3")
    table.session.close()
    (path,) = saved_replays()
    assert qscope.load_replay(path).moves == ["a1", "b2", "c3"]


def test_undoing_a_finished_game_keeps_its_record():
    table = Table("tictactoe", HUMAN, HUMAN)
    table.play("a1 b1 a2 b2 a3")
    assert table.view.frame.scene.line == (0, 3, 6)
    table.do("undo")
    table.play("c3 b3")
    assert sorted(qscope.load_replay(path).moves[-1] for path in saved_replays()) == ["a3", "b3"]


def test_resigning_ends_the_game_and_is_recorded():
    table = Table("connect4", "random", HUMAN)
    table.do("resign")
    assert table.view.frame.scene.result == (0, "Yellow resigned")
    assert qscope.load_replay(table.view.recording).resigned == 1


def test_a_hint_blocks_a_threat_even_against_a_random_player():
    table = Table("tictactoe", HUMAN, HUMAN)
    table.play("a1 b2 a2")
    table.do("hint")
    assert table.view.hint[0] == "a3"


def test_the_agent_commits_before_the_human_throws_and_does_not_show_it():
    table = Table("rps:60", HUMAN, "random")
    for throw in ["rock", "paper", "scissors"] * 20:
        assert table.view.committed == {1}
        assert len(table.view.log) == 2 * table.view.frame.scene.ply
        committed = table.session.pending[1].move
        table.play(throw)
        assert table.moves[-2:] == [throw, committed]


def test_an_agent_plays_at_most_one_stone_after_a_humans_pass():
    table = Table("go:9", HUMAN, "mcts:20")
    table.play("e5 pass pass")
    assert table.view.marking and table.moves[-2:] == ["pass", "pass"] and len(table.moves) <= 6


def test_marking_dead_stones_changes_the_score_and_the_record():
    table = Table("go:5,komi=0.5", HUMAN, HUMAN)
    table.play("c1 d1 c2 d2 c3 d3 c4 d4 c5 d5 pass a3 pass pass")
    if 10 not in table.view.frame.scene.dead:
        table.do("toggle_dead", 10)
    for cell in table.view.frame.scene.dead - {10}:
        if cell in table.view.frame.scene.dead:
            table.do("toggle_dead", cell)
    assert table.view.frame.scene.result == (0, "By 4.5: Black 15, White 10 + 0.5")
    assert qscope.load_replay(table.view.recording).dead == ("a3",)
    table.do("toggle_dead", 10)
    table.do("accept_score")
    assert table.view.frame.scene.result.winner == 1 and not table.view.marking


def test_an_illegal_move_says_why_and_changes_nothing():
    table = Table("go:5", HUMAN, HUMAN)
    table.play("a2 e5 b1")
    with pytest.raises(QscopeError, match="suicide"):
        table.play("a1")
    table.play("c3")
    assert table.moves == ["a2", "e5", "b1", "c3"]


def test_a_watched_game_records_values_and_exploration(tmp_path):
    path = tmp_path / "agent.safetensors"
    qscope.train("connect4", "dqn", steps=0, seed=0).save(path)
    table = Table("connect4", str(path), str(path), epsilon=1.0)
    decisions = qscope.load_replay(table.view.recording).decisions
    assert any(made.explored for made in decisions)
    assert all(
        made.explored == (made.move not in made.values.best)
        for made in decisions
        if made.values.best
    )


def test_a_search_gives_way_to_a_waiting_request():
    table = Table("go:9", HUMAN, "mcts:100")
    table.session.play(0, "e5")
    table.mail = True
    with pytest.raises(Interrupted):
        table.session.tick()
    table.mail = False
    table.settle()
    assert len(table.moves) == 2


def test_undoing_alone_writes_no_second_record():
    table = Table("tictactoe", HUMAN, HUMAN)
    table.play("a1 b1 a2 b2 a3")
    table.do("undo")
    table.session.close()
    assert len(saved_replays()) == 1


def test_a_move_made_before_the_advice_is_ready_still_gets_its_values():
    table = Table("connect4", HUMAN, HUMAN)
    table.mail = True
    table.session.play(0, "4")
    table.session.play(1, "4")
    assert all(made.values for made in table.session.replay.decisions)


def test_two_humans_throwing_get_no_hint():
    table = Table("rps", HUMAN, HUMAN)
    table.do("hint")
    table.play("rock paper")
    assert table.view.hint is None and table.view.frame.scene.wins == (0, 1)
