import re

import numpy as np
import pytest

import qscope
from agents.own.check import Failed, check
from agents.own.script import ScriptError
from game.documents import SHIPPED
from game.errors import QscopeError
from qscope.formats.lesson_file import read_lesson

TEMPLATE = (SHIPPED / "assets" / "templates" / "learner.py").read_text(encoding="utf-8")
MAX = "max(Q[step.next_state][move] for move in step.next_moves)"
COUNTER = """
class Agent:
    def __init__(self, game):
        self.memory = {}
    def values(self, state):
        return {move: self.memory.get((state, move), 0) for move in state.moves}
    def learn(self, step, alpha, gamma):
        self.memory[step.state, step.move] = __import__("numpy").float32(step.reward)
"""


@pytest.fixture
def write(tmp_path):
    def write(source=TEMPLATE, *changes):
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        return tmp_path / "mine.py"

    return write


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (("] += alpha", "] -= alpha"), "sign of the update.*Wanted.*= 0.7\nYours:  0.1"),
        (("if not step.done:", "if True:"), "bootstraps past the end.*max"),
        (("not step.done", "True", MAX, "max(Q[step.next_state].values())"), "past the end.*1.6"),
        ((MAX, "max(Q[step.next_state].values())"), "illegal move is not masked"),
        (("gamma * ahead", "ahead"), "discount γ is missing"),
        (('METHOD = "q-learning"', 'METHOD = "Sarsa"'), "takes the max, where sarsa"),
        ((MAX, "Q[step.next_state][step.next_move]"), 'write METHOD = "sarsa"'),
        (("ahead = -ahead", "pass"), "opponent's value is not negated"),
        ((MAX, f"max(0, {MAX})"), "must not start from 0"),
        (("def update(", "def update(("), "Loading the file.*SyntaxError"),
    ],
)
def test_check_names_the_first_thing_wrong(write, changes, message):
    with pytest.raises(Failed, match=re.compile(message, re.DOTALL)):
        list(check(write(TEMPLATE, *changes)))


def test_right_files_pass(write):
    assert len(list(check(write()))) == 8
    sarsa = '"q-learning"', '"sarsa"', MAX, "Q[step.next_state][step.next_move]"
    assert len(list(check(write(TEMPLATE, *sarsa)))) == 8
    assert list(
        check(
            write("class Agent:\n def __init__(s, g): pass\n def choose(s, t): return t.moves[0]")
        )
    )


def test_it_learns_the_cliff_and_its_saved_table_plays_without_the_code(write, tmp_path):
    path = write()
    whole = qscope.train("grid:cliff", str(path), steps=12_000, seed=0)
    qscope.train("grid:cliff", str(path), steps=5000, seed=0).save(tmp_path / "a.safetensors")
    resumed = qscope.train("grid:cliff", str(path), steps=7000, resume=tmp_path / "a.safetensors")
    assert np.array_equal(*(a._player.pack()["own.values"] for a in (whole, resumed)))
    resumed.save(tmp_path / "a.safetensors")
    path.unlink()
    result = qscope.play_match("grid:cliff", tmp_path / "a.safetensors", "champion", games=1)
    assert result.mean_returns == (-13, -13)


def test_a_whole_agent_is_saved_as_data_and_needs_its_file_named(write, tmp_path):
    path, saved = write(COUNTER), tmp_path / "a.safetensors"
    agent = qscope.train("tictactoe", str(path), steps=500, seed=0)
    agent.save(saved)
    again = qscope.load_agent(f"{path}+{saved}", "tictactoe")
    assert again._player.mind.agent.memory == agent._player.mind.agent.memory != {}
    with pytest.raises(QscopeError, match=r"FILE.py\+SAVED"):
        qscope.load_agent(saved)


@pytest.mark.parametrize("body", ["1 / 0", "raise SystemExit"])
def test_an_exception_shows_only_the_users_lines(write, body):
    with pytest.raises(ScriptError) as raised:
        qscope.train("tictactoe", str(write(TEMPLATE, "ahead = 0.0", body)), steps=5)
    assert re.findall(r'File ".*/(.*)", line 20', str(raised.value)) == ["mine.py"]
    assert str(raised.value).count("File") == 1


def test_no_file_can_have_code_run(write, tmp_path):
    mark = tmp_path / "ran"
    path = write(f"open({str(mark)!r}, 'w').close()\n{TEMPLATE}")
    agent = qscope.train("tictactoe", "q-learning", steps=9, seed=0)
    lesson = "title: t\ntext: t\nfigures:\n- {title: t, show: distance, episodes: 9, runs: [%s]}"
    for name in (str(path), f"{path}@5", f"{path}+x", f"gtp:touch {mark}"):
        agent._player.opponent_name = name
        agent.save(tmp_path / "a.safetensors")
        with pytest.raises(QscopeError, match="may not start"):
            qscope.train("tictactoe", "q-learning", steps=9, resume=tmp_path / "a.safetensors")
        (tmp_path / "a.yaml").write_text(f"policy: {name}")
        with pytest.raises(QscopeError, match="would run code"):
            qscope.train("tictactoe", "sarsa", steps=9, config=tmp_path / "a.yaml")
        for run, message in (
            (f"learner: sarsa, opponent: '{name}'", "run code"),
            (f"learner: '{name}'", "Unknown learner"),
        ):
            (tmp_path / "a.yaml").write_text(lesson % f"{{game: tictactoe, {run}}}")
            with pytest.raises(QscopeError, match=message):
                read_lesson(tmp_path / "a.yaml")
    assert not mark.exists()
