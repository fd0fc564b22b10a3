import json
import os
import random
import signal
import time

import pytest

import qscope
from game.errors import QscopeError
from qscope.formats.files import write_atomically
from qscope.lab import catalogue, unfinished
from qscope.lab.library import replays_folder, saved_replays
from qscope.ui.preferences import load_preferences, preferences, save_preferences


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_kill_at_any_moment_of_a_save_leaves_the_old_file_or_the_new(tmp_path):
    path, versions, rng = (
        tmp_path / "file",
        [bytes([n]) * 2**21 for n in range(2)],
        random.Random(0),
    )
    path.write_bytes(versions[0])
    found = set()
    for round_ in range(24):
        if (child := os.fork()) == 0:
            try:
                while True:
                    write_atomically(path, versions[round_ % 2])
            finally:
                os._exit(1)
        time.sleep(rng.uniform(0, 0.04))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        found.add(path.read_bytes())
    assert found <= set(versions)


def test_an_unwritable_home_is_named(home):
    home.write_text("a file is in the way")
    with pytest.raises(QscopeError, match=r"Cannot \w+ .*home"):
        qscope.play_match("tictactoe", "random", "random", games=1, record=replays_folder())


def test_two_windows_keep_each_others_settings_and_a_newer_file_is_left_alone(home):
    load_preferences()
    preferences.light = True
    write_atomically(
        home / "settings.json", b'{"format": "qscope-settings", "version": 1, "level": 2}'
    )
    save_preferences()
    load_preferences()
    assert (preferences.light, preferences.level) == (True, 2)
    (home / "settings.json").write_text(newer := '{"format": "qscope-settings", "version": 99}')
    with pytest.raises(QscopeError, match="upgrade Qscope"):
        load_preferences()
    preferences.large = True
    save_preferences()
    assert (home / "settings.json").read_text() == newer and not preferences.light


def test_two_windows_never_take_one_name(monkeypatch):
    """Each looks for a free name before the other has written."""
    from qscope.formats import files, replay_file

    replay, taken = qscope.Replay(qscope.make_game("tictactoe"), ("a", "b")), []
    real = files.os.fsync

    def the_other_writes(descriptor):
        monkeypatch.setattr(files.os, "fsync", real)
        taken.append(replay_file.add_replay(replay, replays_folder()))

    monkeypatch.setattr(files.os, "fsync", the_other_writes)
    taken.append(replay_file.add_replay(replay, replays_folder()))
    assert sorted(taken) == sorted(saved_replays()) and len(set(taken)) == 2


def test_replays_are_found_renamed_deleted_and_brought_back():
    for game in ("tictactoe", "connect4"):
        qscope.play_match(game, "random", "mcts:3", games=2, seed=0, record=replays_folder())
    index, before = catalogue.Catalogue(), saved_replays()
    assert len(index.find("connect4", "", 9)) == 2 and not index.find("", "lucky", 9)
    catalogue.rename_replay(before[2], "My Lucky Game")
    assert index.find("", "lucky MCTS", 9) == [before[2]]
    deleted = catalogue.delete_replay(before[2])
    assert len(saved_replays()) == 3
    assert catalogue.restore_replay(deleted) == before[2] and saved_replays() == before


def test_an_unfinished_game_never_brings_a_command_with_it(home):
    write_atomically(replays_folder() / "a.json", b"{}")
    unfinished.remember(replays_folder() / "a.json", "go:9", None, ["human", "gtp:gnugo"], 3)
    assert json.loads((home / "unfinished.json").read_text())["version"] == 1
    assert unfinished.recall().seats == ["human", ""]
