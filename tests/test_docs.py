import re
from pathlib import Path

import pytest

from agents.own.check import check
from game.grid_map import read_map
from qscope.formats.lesson_file import read_lesson
from qscope.lab.lessons.experiment import run_lesson
from tools import settings_page

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_settings_page_is_up_to_date():
    assert settings_page.PAGE.read_text(encoding="utf-8") == settings_page.page()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/environments.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples, names = blocks(ROOT / page, "python"), {}
    assert examples
    for example in examples:
        if "sb3_contrib" not in example:  # benchmarks/maskable_ppo.py runs that one
            exec(example, names)


def test_the_example_lesson_runs(tmp_path):
    (example,) = blocks(ROOT / "docs" / "lessons.md", "yaml")
    (tmp_path / "mine.yaml").write_text(example, encoding="utf-8")
    (outcome,) = run_lesson(read_lesson(tmp_path / "mine.yaml"), {"lam": 0}, 0)
    plain, traced = outcome.drawing.series
    assert plain.mean[-1] < plain.mean[0] and plain.mean == pytest.approx(traced.mean)


def test_the_example_map_is_valid():
    (example,) = blocks(ROOT / "docs" / "gridworlds.md", "yaml")
    assert read_map(example, "the docs", "").shape == (3, 7)


def test_the_example_learners_pass_their_check(tmp_path):
    for example in blocks(ROOT / "docs" / "own-learner.md", "python"):
        (tmp_path / "mine.py").write_text(example, encoding="utf-8")
        assert list(check(tmp_path / "mine.py"))[-1] == "Playing tictactoe"


def test_the_example_game_can_be_won(monkeypatch):
    """Uncompiled, since only a file in the checkout can be cached."""
    (example,), names = blocks(ROOT / "docs" / "own-game.md", "python"), {}
    monkeypatch.setattr("game.compiled.kernel", lambda function: function)
    exec(example, names)
    game = names["Trio"]()
    (state,) = game.new_states(1)
    assert [game.rules.play(state, move) for move in (0, 1, 5, 2, 10)] == [0, 0, 0, 0, 1]


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (path or page.name)
            assert target.exists(), (page.name, path)
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
