import io
import re
import shutil
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest

import qscope
from game.errors import QscopeError
from qscope.bridges.gtp import Server

FAKE = """
import sys, time
for line in sys.stdin:
    reply = ""
    if line.startswith("genmove"):
        reply = {"illegal": "Z99", "resigns": "resign", "passes": "PASS"}.get(sys.argv[1], "")
        if sys.argv[1] == "dies":
            sys.exit()
        time.sleep(60 * (sys.argv[1] == "hangs"))
    print(f"a banner\\r\\n= {reply}\\r\\n\\r", flush=True)
"""


class Controller:
    def __init__(self, agent):
        self.output = io.StringIO()
        self.server = Server(agent, self.output)

    def __call__(self, *lines):
        self.output.seek(0)
        self.output.truncate()
        for line in lines:
            self.server.answer(line)
        return [reply.rstrip() for reply in self.output.getvalue().split("\n\n")[:-1]]


@pytest.fixture
def send():
    controller = Controller("mcts:30")
    controller("boardsize 9")
    return controller


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        ("7\tprotocol_version\r # hello", "=7 2"),
        ("# only a comment;;known_command undo", "= true"),
        ("3 dance", "?3 unknown command"),
        ("boardsize 25", "? unacceptable size"),
        ("boardsize nine", "? syntax error"),
        ("komi nan", "? syntax error"),
        ("play b", "? syntax error"),
        ("play B e5;play white E5", "? illegal move"),
        ("play b k9", "? illegal move"),
        ("play b a2;play b b1;play w a1", "? illegal move"),
        ("play b a2;play b b1;play w b2;play w c1;play w a3;play w a1;play b a2", "? illegal move"),
        ("play b e5;undo;undo", "? cannot undo"),
        ("play b pass;play w pass;play b e5;komi 0.5;final_score", "= B+80.5"),
        ("fixed_handicap 3", "= C3 G7 C7"),
        ("fixed_handicap 10", "? invalid number of stones"),
        ("play b a1;fixed_handicap 2", "? board not empty"),
        ("set_free_handicap a1 a1", "? bad vertex list"),
        ("set_free_handicap a1 B2;undo", "? cannot undo"),
        ("loadsgf nowhere.sgf", "? cannot load file"),
        ("time_settings 60 10 5;time_left b 3 1", "="),
    ],
)
def test_replies_are_the_protocols(send, lines, reply):
    assert send(*lines.split(";"))[-1] == reply


def test_it_loads_a_record_shows_it_and_plays_on(send, tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[5]KM[2];B[aa];W[bb];B[cc])")
    assert send(f"loadsgf {tmp_path / 'a.sgf'} 3") == ["= black"]
    assert send("showboard")[0].splitlines()[2:4] == [" 5 X . . . .", " 4 . O . . ."]
    assert re.fullmatch(r"= [A-E][1-5]", send("genmove w")[0])
    assert len(send("clear_board", "place_free_handicap 6")[1].split()) == 7


def test_analysis_streams_until_the_next_command(send):
    Timer(0.4, send.server.inbox.put, ["name"]).start()
    (reply,) = send("4 lz-analyze b 5")
    first, *lines = reply.splitlines()
    move = r"info move \w+ visits \d+ winrate \d+ prior \d+ lcb \d+ order \d+ pv( \w+)+?"
    assert first.strip() == "=4" and lines
    assert all(re.fullmatch(f"{move}( {move})*", line) for line in lines)
    assert re.search(r"\nplay [A-J]\d$", send("lz-genmove_analyze b 10")[0])


def test_as_a_program_it_writes_only_protocol():
    main = Path(qscope.__file__).parent.parent / "main.py"
    done = subprocess.run(
        [sys.executable, main, "gtp", "random"],
        input=b"\xff\n1 name\r\nquit\nname\n",
        capture_output=True,
    )
    assert (done.stdout, done.returncode) == (b"? unknown command\n\n=1 Qscope\n\n= \n\n", 0)


@pytest.fixture
def engine(tmp_path, monkeypatch):
    monkeypatch.setenv("QSCOPE_GTP_SECONDS", "1")
    (tmp_path / "an engine.py").write_text(FAKE)
    return f'gtp:"{sys.executable}" "{tmp_path / "an engine.py"}" '


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("dies", "stopped running"),
        ("hangs", "no answer"),
        ("illegal", "illegal move"),
        ("resigns", ""),
    ],
)
def test_a_failing_engine_loses_that_game_and_the_record_is_kept(engine, way, message, tmp_path):
    result = qscope.play_match("go:5", "random", engine + way, games=1, record=tmp_path)
    replay = qscope.load_replay(next(tmp_path.glob("*.json")))
    assert result.wins == 1 and len(result.forfeits) == bool(message)
    assert replay.resigned == 1 and message in replay.forfeit and len(replay.moves) == 1


def test_the_moves_are_recovered_from_a_position_for_an_engine(tmp_path):
    qscope.play_match("go:7,handicap=2", "random", "random", games=1, seed=1, record=tmp_path)
    replay = qscope.load_replay(next(tmp_path.glob("*.json")))
    told = replay.game.stones_played(replay.positions[-2])
    assert [replay.game.move_names[move] for _, move in told] == ["e5", "c3", *replay.moves[:-1]]


def test_an_engine_is_shown_the_ko_in_a_game_that_was_set_up():
    game = qscope.make_game("go:5")
    position = game.start().edited({"a2": 1, "b1": 1, "b2": 2, "a3": 2}, 1).play("a1")
    told = [(seat, game.move_names[move]) for seat, move in game.stones_played(position)]
    assert told[-1] == (1, "a1") and (0, "a2") in told


def test_a_missing_program_is_named():
    with pytest.raises(QscopeError, match="no program 'no-such-engine'"):
        qscope.load_agent("gtp:no-such-engine --gtp", "go")


@pytest.mark.skipif(not shutil.which("gnugo"), reason="GNU Go is not installed")
def test_gnu_go_beats_random_play_once_dead_stones_are_lifted():
    result = qscope.play_match("go:7", "gtp:gnugo --mode gtp --level 1", "random", games=2, seed=0)
    assert (result.wins, result.forfeits) == (2, ())
