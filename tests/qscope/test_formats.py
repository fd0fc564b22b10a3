import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import qscope
from agents.registry import LEARNERS
from agents.td.learner import TableSettings
from game.errors import QscopeError
from game.registry import GAMES
from qscope.formats.config import preset, read_config
from qscope.formats.files import write_atomically

with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "mine.safetensors"
    qscope.train("tictactoe", "q-learning", steps=5000, seed=0).save(path)
    return path


def rewrite(path, header=None, **arrays):
    with safe_open(path, "numpy") as file:
        old = json.loads(file.metadata()["qscope"])
    save_file(load_file(path) | arrays, path, {"qscope": json.dumps(old | (header or {}))})


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "dqn", "reinforce", "ppo"])
def test_a_loaded_agent_thinks_as_the_saved_one(method, tmp_path):
    agent = qscope.train("go:5,komi=2.5", method, steps=3000, seed=0, games=16)
    agent.save(tmp_path / "a.safetensors")
    loaded = qscope.load_agent(tmp_path / "a.safetensors")
    assert (loaded.steps, loaded.game.name) == (3000, "go:5,komi=2.5")
    assert loaded.analyze(agent.game.start()) == agent.analyze(agent.game.start())


def test_only_an_agents_own_file_is_replaced(saved):
    before = saved.read_bytes()
    other, first, second = (
        qscope.train("tictactoe", "q-learning", steps=9, resume=resume)
        for resume in (None, saved, saved)
    )
    with pytest.raises(QscopeError, match="already exists"):
        other.save(saved)
    assert saved.read_bytes() == before
    first.save(saved)
    first.save(saved)
    with pytest.raises(QscopeError, match="already exists"):
        second.save(saved)
    other.save(saved, overwrite=True)
    assert qscope.load_agent(saved).steps == 9


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "file"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(QscopeError, match="No space left"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "cut short"),
        (lambda path: path.write_text("hello"), "not a Qscope agent"),
        (lambda path: save_file({"w": np.zeros(2)}, path), "not a Qscope agent"),
        (lambda path: path.unlink(), "No such file"),
        (lambda path: rewrite(path, {"version": 99}), "upgrade Qscope"),
        (lambda path: rewrite(path, {"game": "connect4"}), "plays connect4, not tictactoe"),
        (lambda path: rewrite(path, {"settings": {"table_mb": 10**9}}), "table_mb"),
        (lambda path: rewrite(path, moves=np.full(256, 99)), "damaged"),
        (lambda path: rewrite(path, **{"practice.plies": np.full(256, 5)}), "break the rules"),
        (lambda path: rewrite(path, **{"table.rows": np.array([10**9])}), "damaged"),
    ],
)
def test_a_bad_agent_file_is_explained(saved, damage, message):
    damage(saved)
    with pytest.raises(QscopeError, match=message):
        qscope.load_agent(saved, "tictactoe")


def recorded(folder, name, seed=0):
    result = qscope.play_match(name, "mcts:5", "random", games=1, seed=seed, record=folder)
    return result, max(folder.glob("*.json"), key=lambda path: path.stat().st_mtime_ns)


@pytest.mark.parametrize(
    "name", ["tictactoe", "connect4", "go:5", "rps:6", "hex:3,swap=1", "othello:6"]
)
@settings(with_fixtures, max_examples=8)
@given(seed=st.integers(0, 10**6))
def test_a_replay_reads_back_whole(name, seed, tmp_path):
    result, path = recorded(tmp_path / str(seed), name, seed)
    replay = qscope.load_replay(path)
    assert (replay.players, replay.seed) == (("mcts:5", "random"), seed)
    assert np.sign(replay.positions[-1].returns[0]) == result.wins - result.losses
    assert len(replay.moves) == len(replay.positions) - 1
    assert all(made.move in made.values.moves for made in replay.decisions)
    qscope.export_replay(replay, tmp_path / "again.json", overwrite=True)
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "upgrade Qscope"),
        ({"format": "other"}, "not a Qscope replay"),
        ({"game": "chess"}, "Unknown game"),
        ({"players": ["one"]}, "needs 2 players"),
        ({"dead": ["z9"]}, "dead stone"),
        ({"decisions": [{"seat": 0, "move": "a1"}, {"seat": 1, "move": "a1"}]}, "move 2: a1"),
        ({"decisions": [{"seat": 1, "move": "a1"}]}, "out of turn"),
        ({"decisions": [{"seat": 0}]}, "decisions.0.move"),
    ],
)
def test_a_bad_replay_is_explained(change, message, tmp_path):
    _, path = recorded(tmp_path, "tictactoe")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(QscopeError, match=message):
        qscope.load_replay(path)


def test_a_mangled_replay_is_read_or_refused_and_nothing_else(tmp_path):
    _, path = recorded(tmp_path, "tictactoe")
    clean, rng, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(400):
        at = rng.randrange(len(clean))
        path.write_bytes(
            clean[:at] + rng.choice([b"", b"9", b'"', b"null,"]) + clean[at + rng.randrange(6) :]
        )
        try:
            assert qscope.load_replay(path).positions[0].ply == 0
        except QscopeError as error:
            assert "\n" not in str(error)
            refused += 1
    assert refused > 100


def config_of(folder, content):
    path = Path(folder, "config.yaml")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    config = read_config(path, TableSettings)
    return TableSettings.read(config.settings), config.seconds


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffalpha: 0.001\r\nexplore_steps: 10000\r\nseconds: 5\r\n",
        "# mine\n\nAlpha: 1e-3   \nEXPLORE-STEPS: 1e4\nseconds: '5'\nversion: 1",
        "alpha: .001\nexplore_steps: 010000\nseconds: 5.0".encode("utf-16"),
        '{"alpha": 0.001, "explore_steps": 10_000, "seconds": 5}',
    ],
)
def test_a_config_as_people_type_it_reads_like_a_clean_one(content, tmp_path):
    assert config_of(tmp_path, content) == (TableSettings(alpha=0.001, explore_steps=10000), 5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gamma: 1\nalhpa: 0.1", "line 2: Unknown setting 'alhpa'. Did you mean 'alpha'"),
        ("alpha: 0,5", "line 1: The setting alpha must be a number from 0 to 1"),
        ("alpha: 2", "from 0 to 1"),
        ("alpha: nan", "from 0 to 1"),
        ("alpha:", "from 0 to 1"),
        ("games: 1.5", "whole number"),
        ("alpha: 0.1\nALPHA: 0.2", "line 2: alpha is given twice"),
        ("alpha=0.1", "one entry a line"),
        ("alpha: [1", "not valid YAML"),
        ("alpha: !!python/object/apply:os.getcwd []", "single value"),
        ("version: 2", "reads version 1"),
        ("seconds: -1", "above 0"),
        (b"\xe9\x00\x01", "not YAML text"),
        (b"#" * 70_000, "larger than the limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_config_is_explained(content, message, tmp_path):
    with pytest.raises(QscopeError, match=message):
        config_of(tmp_path, content)


@pytest.mark.parametrize("family", GAMES)
@pytest.mark.parametrize("method", LEARNERS)
def test_every_pairing_has_a_preset(family, method):
    game = qscope.make_game(family)
    assert LEARNERS[method].family.why_not(game) or preset(game, method).settings
