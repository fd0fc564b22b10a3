import json
import signal
from pathlib import Path

import pytest

import qscope
from agents.td.methods import QLearning
from qscope.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as ended:
            main(line.split())
        out, err = capsys.readouterr()
        return ended.value.code or 0, out, err

    return run


def test_train_list_and_match_by_name(run):
    names = [
        json.loads(run("train TicTacToe Q-Learning --steps 900000 --json")[1])["agent"]
        for _ in "ab"
    ]
    assert names == ["tictactoe-q-learning", "tictactoe-q-learning-2"]
    assert {saved["name"] for saved in json.loads(run("list --json")[1])["saved"]} == set(names)
    assert names[1] in run("list")[1]
    results = json.loads(
        run(f"match tictactoe {names[0].upper()} random mcts:5 --games 50 --json")[1]
    )["results"]
    assert len(results) == 3 and results[0]["score"] > 0.8


def test_training_writes_curves_and_keeps_sample_games_that_export(run):
    line = (
        "train tictactoe q-learning --steps 9000 --out a.safetensors --curves a.csv --curves a.png"
    )
    assert run(line)[0] == 0 and Path("a.png").stat().st_size
    rows = [row.split(",") for row in Path("a.csv").read_text("utf-8-sig").splitlines()]
    steps = [row[2] for row in rows if row[:2] == ["q-learning", "Score against random"]]
    assert (steps[0], steps[-1]) == ("0", "9000") and len(steps) > 6
    assert run("replay a.safetensors --number 4 --export last.json")[0] == 0
    assert qscope.load_replay("last.json").title == "After 9,000 moves of learning"
    assert run("replay last.json --export last.txt")[0] == 2


def test_check_writes_a_template_and_fails_with_status_1(run):
    assert run("check mine.py --new")[0] == 0 and run("check mine.py --new")[0] == 2
    Path("mine.py").write_text("def update(Q, step, alpha, gamma): print('hello')")
    status, out, _ = run("check mine.py --json")
    assert status == 1 and "Q did not change" in json.loads(out)["failed"]


def test_set_overrides_the_config_which_overrides_the_preset(run):
    Path("my.yaml").write_text("alpha: 0.11\ngamma: 0.22\nseconds: 0.05")
    result = json.loads(
        run("train tictactoe q-learning --config my.yaml --set Gamma=0.33 --json")[1]
    )
    settings = qscope.load_agent(result["agent"])._player.settings
    assert (settings.epsilon, settings.alpha, settings.gamma) == (0.3, 0.11, 0.33)
    assert 0.05 <= result["seconds"] < 2


def test_resume_goes_on_against_the_same_opponent(run):
    run("train rps q-learning --steps 100 --vs biased:rock --out a.st")
    assert run("train rps q-learning --steps 50 --resume a.st --out a.st")[0] == 0
    agent = qscope.load_agent("a.st")
    assert (agent.steps, agent._player.opponent_name) == (150, "biased:rock")


def test_ctrl_c_keeps_what_was_learned(run, monkeypatch):
    work = QLearning._work

    def interrupted(self, *limits):
        work(self, *limits)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(QLearning, "_work", interrupted)
    result = json.loads(run("train connect4 q-learning --seconds 600 --json")[1])
    assert result["interrupted"] and qscope.load_agent(result["path"]).steps == result["steps"] > 0


def test_out_never_silently_replaces_a_file(run):
    Path("notes.txt").write_text("precious")
    assert run("train tictactoe q-learning --steps 5 --out notes.txt")[0] == 2
    assert Path("notes.txt").read_text() == "precious"
    assert run("train tictactoe q-learning --steps 5 --out notes.txt --overwrite")[0] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train tictactoo dqn", "Did you mean 'tictactoe'"),
        ("train rps dnq", "Did you mean 'dqn'"),
        ("train rps q-learning --set epsilom=1", "Did you mean 'epsilon'"),
        ("train rps q-learning --set epsilon", "KEY=VALUE"),
        ("train connect4 q-learning --set memory=2", "only to rps"),
        ("train rps q-learning --seconds 1 --steps 1", "not both"),
        ("train rps q-learning --seconds nan", "above 0"),
        ("train rps q-learning --steps many", "--steps"),
        ("train rps q-learning --seed -1", "seed"),
        ("train rps q-learning --config none.yaml", "No such file"),
        ("train rps q-learning --out .", "is a folder"),
        ("train rps dqn --device abacus", "not available"),
        ("train go:19 reinforce --set games=8192", "above the limit"),
        ("train go:19 dqn --set blocks=0 --set filters=256 --set hidden=2048", "above the limit"),
        ("match rps random", "from two to"),
        ("match rps random randon", "Did you mean 'random'"),
        ("match rps random dqn", "qscope train rps:20 dqn"),
        ("match rps random mcts:0", "from 1 to"),
        ("match rps random random --games 0", "number of games"),
        ("play connect4 --vs nobody", "Unknown agent"),
        ("watch connect4 biased:9", "Unknown move"),
        ("learn go:99 dqn", "from 5 to 19"),
        ("replay none.json", "No such file"),
        ("trian", "train"),
    ],
)
def test_a_mistake_is_one_line_and_status_two(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
