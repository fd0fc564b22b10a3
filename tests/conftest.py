import gc
import os

import pytest
from hypothesis import settings

from qscope.lab.worker import COLLECT_AFTER
from qscope.ui.choices import SCRIPTS
from qscope.ui.dialogs import FileDialog

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["OMP_NUM_THREADS"] = "1"  # torch's threads slow to a crawl on a busy machine
gc.set_threshold(COLLECT_AFTER)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own agents and replays."""
    monkeypatch.setenv("QSCOPE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(FileDialog, "latest", None)
    SCRIPTS.clear()
    return tmp_path / "home"
