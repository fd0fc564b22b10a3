import re
from pathlib import Path

import pytest

from game.grid_map import read_map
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


def test_the_example_map_is_valid():
    (example,) = blocks(ROOT / "docs" / "gridworlds.md", "yaml")
    assert read_map(example, "the docs", "").shape == (3, 7)
