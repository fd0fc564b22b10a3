"""Files saved by each released format version must open, whole, for ever. Never rewrite them."""

import json
import shutil
from pathlib import Path

import pytest

import qscope
from game.documents import SHIPPED
from qscope.formats.replay_file import VERSION
from qscope.lab.unfinished import recall
from qscope.ui.preferences import load_preferences, preferences

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".safetensors")])
def test_an_agent_thinks_as_it_did_and_can_go_on(name):
    agent, expected = qscope.load_agent(HERE / name), EXPECTED[name]
    start = agent.game.start()
    values = agent.analyze(start.play(*expected["after"]) if expected["after"] else start)
    for move, (q, probability, visits) in expected["values"].items():
        # Convolutions run in bfloat16 on some machines only.
        assert values[move].q == pytest.approx(q, abs=0.02)
        assert values[move].visits == visits
        assert q is not None or values[move].probability == pytest.approx(probability, abs=0.02)
    method = Path(name).stem.removeprefix(f"{agent.game.short_name}-")
    method = str(SHIPPED / "assets/templates/learner.py") if method == "own" else method
    assert qscope.train(agent.game, method, steps=200, resume=HERE / name).steps == 501


def test_an_agent_for_a_gymnasium_environment_opens():
    agent = qscope.load_agent(HERE / "1" / "blackjack.gym")
    assert (agent.game.name, agent.steps) == ("gym:Blackjack-v1", 300)
    assert agent.act((20, 10, 0)) in (0, 1)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".json")])
def test_a_replay_reads_as_it_did(name, tmp_path):
    replay = qscope.load_replay(HERE / name)
    final = replay.positions[-1]
    found = {"moves": replay.moves, "returns": final.returns, "last_cell": final.last_cell}
    assert json.loads(json.dumps(found)) == EXPECTED[name]
    qscope.export_replay(replay, tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(
        (HERE / name).read_bytes()
    ) | {"version": VERSION}


def test_settings_an_unfinished_game_and_sample_games_open(home):
    (home / "replays").mkdir(parents=True)
    for name, folder in (("settings", home), ("unfinished", home), ("go5", home / "replays")):
        shutil.copy(HERE / "3" / f"{name}.json", folder)
    load_preferences()
    assert preferences.model_dump(mode="json") == json.loads((home / "settings.json").read_text())
    assert qscope.load_replay(recall().path).variation(1).moves == ["b4", "d2"]
    assert qscope.load_replay(HERE / "3" / "go5-territory-td.safetensors").positions[-1].is_over
