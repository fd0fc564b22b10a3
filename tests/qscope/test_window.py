"""The real screens and workers, driven by posted events."""

import multiprocessing
import subprocess
import sys
from multiprocessing.connection import wait
from multiprocessing.context import SpawnProcess
from pathlib import Path
from time import monotonic

import pygame
import pytest

import qscope
from agents.registry import LEARNERS
from qscope.lab.library import saved_agents, saved_maps, saved_replays
from qscope.lab.reviewing import Place
from qscope.lab.worker import Worker
from qscope.render import theme
from qscope.render.overlays import POLICY, Q
from qscope.ui import learn
from qscope.ui import screen as screen_module
from qscope.ui.window import Window
from tools import monkey
from tools.forking import Forked


class User:
    def __init__(self, window):
        self.window = window
        self.look()

    def look(self):
        self.window.update(patience=0)
        self.window.draw()

    def until(self, condition):
        deadline = monotonic() + 60
        while not condition():
            assert monotonic() < deadline and not getattr(self.window.screen, "failure", "")
            if self.window.update(patience=0.02):
                self.window.draw()
        self.look()

    def find(self, name):
        regions = self.window.gui.pointer.regions
        return next((r for r in regions[::-1] if r.name == name and (r.click or r.drag)), None)

    def click_at(self, x, y):
        pos = x / self.window.units, y / self.window.units
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=pos))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=pos, button=1))
        self.look()

    def click(self, name, along=0.5):
        self.until(lambda: self.find(name))
        box = self.find(name).box
        self.click_at(box.left + (box.width - 1) * along, box.centery)

    def choose(self, menu, label):
        self.click(menu)
        self.click(f"choose {label}")

    def press(self, name):
        key = pygame.key.key_code(name)
        pygame.event.post(
            pygame.Event(pygame.KEYDOWN, key=key, mod=0, unicode=name[: len(name) == 1])
        )
        self.look()

    def type(self, text):
        self.look()
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))
        self.press("return")

    def move(self, move):
        play = self.window.play
        self.until(lambda: play.view and play.view.waiting_for is not None)
        ply = play.view.frame.scene.ply
        self.click_at(*play.board.look.place(move, play.view.waiting_for))
        self.until(lambda: play.view.frame.scene.ply > ply)

    def colour_at(self, x, y):
        return self.window.native.get_surface().get_at(
            (int(x / self.window.units), int(y / self.window.units))
        )[:3]


@pytest.fixture
def user(monkeypatch):
    monkeypatch.setattr("qscope.lab.worker.SpawnProcess", Forked)
    window = Window((1440, 900))
    yield User(window)
    window.close()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("family", "methods"),
    [
        ("tictactoe", ["q-learning", "dqn", "reinforce"]),
        ("connect4", ["linear-td"]),
        ("go", ["dqn"]),
        ("hex", ["q-learning"]),
        ("rps", ["reinforce"]),
    ],
)
def test_a_newcomer_trains_a_learner_plays_it_and_replays_the_game(user, family, methods):
    window, play, replays = user.window, user.window.play, user.window.replays
    if family == "go":
        user.choose("go size", "5×5")
    user.click(f"Learn {family}")
    for number, method in enumerate(methods, 1):
        entry = LEARNERS[method]
        user.click("Learn tab")
        user.choose("learner", entry.title)
        user.until(lambda: window.learn.ready and window.learn.focus.status.steps > 300)
        user.click("Play against it")
        user.until(lambda: window.screen is play and play.view and play.view.frame.values)
        assert Path(play.seats[1]).stem.endswith(method)
        assert play.board.overlay is (POLICY if method == "reinforce" else Q)
        (values,) = play.view.frame.values.values()
        user.move(next(iter(values.moves)))
        user.until(lambda: len(play.view.log) == 2)
        assert play.view.log[1].explored is not None
        user.click("Resign")
        user.click("Replay")
        user.click("End")
        user.until(lambda: replays.board.frame.scene.result)
        assert replays.opened.log == [pytest.approx(entry, abs=1e-4) for entry in play.view.log]
        assert len(saved_replays()) == number


def test_a_map_is_painted_while_learning_then_saved_walked_and_replayed(user):
    window, learn, play = user.window, user.window.learn, user.window.play
    user.click("Learn grid")
    user.click("Edit the map")
    user.click("Goal")
    user.click_at(*learn.board.look.centre(12))
    user.click("Reward")
    user.click_at(*learn.board.look.centre(24))
    user.click("Speed", along=1)
    user.until(lambda: learn.focus.shown.frame.everywhere.q[36, 0] > 4)
    user.click("Games tab")
    user.click("Learn hex")
    assert window.question.title == "Keep this map?"
    user.click("Cancel")
    user.click("Save map")
    (path,) = saved_maps()
    plan = qscope.make_game(f"grid:{path}").plan
    assert (plan.cells[12], plan.cell_rewards) == ("G", {24: 5})
    user.click("Walk it yourself")
    user.until(lambda: play.view and play.view.frame.everywhere)
    for ply in (1, 2):
        user.press("up")
        user.until(lambda ply=ply: play.view.frame.scene.ply == ply)
    assert play.view.frame.scene.total == 4
    path.unlink()
    user.click("Replay")
    user.click("End")
    user.until(lambda: window.replays.board.frame.scene.result)
    for key in "qwet":
        user.press(key)
    assert window.replays.board.overlay.title == "Values"


def test_one_click_trains_an_opponent_on_the_spot_and_next_time_it_is_ready(user):
    play = user.window.play
    user.click("Play tictactoe")
    user.choose("seat 1", "New Q-learning")
    user.until(lambda: play.warm_up and play.warm_up.ready and play.warm_up.focus.status.steps)
    user.until(lambda: play.view and play.view.frame.values)
    (agent,) = saved_agents()
    assert agent.header.steps > 0 and play.seats[1] == str(agent.path)
    user.press("escape")
    user.choose("hex size", "3×3")
    user.click("Play hex")
    user.click("Start now")
    user.until(lambda: play.view)
    user.press("escape")
    user.click("Watch hex")
    assert play.warm_up is None and play.seats == [str(saved_agents()[0].path)] * 2


def test_values_are_drawn_always_after_my_move_or_never(user):
    play = user.window.play
    user.window.start_play(qscope.make_game("connect4"), "mcts:100")
    user.until(lambda: play.view and play.view.frame.values)

    def badge_shows():
        x, y = play.board.look.place("1", 0)
        return user.colour_at(x - play.board.look.radius * 0.85, y) != theme.BACKGROUND

    assert badge_shows()
    user.click("After my move")
    assert not badge_shows()
    user.move("4")
    assert badge_shows()
    user.click("Off")
    assert not badge_shows()


def test_watching_pauses_and_steps(user):
    play = user.window.play
    user.window.start_watch(qscope.make_game("connect4"), ["random", "random"])
    user.click("Step")
    user.until(lambda: play.view.log)
    moves = len(play.view.log)
    user.press("right")
    user.until(lambda: len(play.view.log) == moves + 1)
    user.click("Speed", along=1)
    user.click("Run")
    user.until(lambda: play.view.frame.scene.result and play.view.recording)
    user.click("Replay")
    user.click("scrub", along=0.5)
    replays = user.window.replays
    user.until(lambda: replays.board.frame.scene.ply == replays.ply > 0)
    user.click("Speed", along=1)
    user.press("space")
    user.until(lambda: replays.board.frame.scene.result)


def test_sliders_act_at_once_and_a_step_is_one_move(user):
    screen = user.window.learn
    user.click("Learn tictactoe")
    user.click("Exploration ε", along=1)
    user.until(lambda: screen.ready and screen.focus.status.epsilon == 1)
    user.click("Step size α", along=0)
    user.click("Step")
    user.until(lambda: not screen.focus.shown.sample and not screen.focus.status.rate)
    assert screen.focus.shown.inspection.lines[-1].numbers[1] == 0
    user.click("Save")
    user.until(saved_agents)
    steps = saved_agents()[0].header.steps
    user.click("Step")
    user.until(lambda: screen.focus.status.steps > steps)
    assert screen.focus.status.steps == steps + 1


def test_two_runs_are_compared_pinned_rewound_changed_and_resumed(user):
    screen = user.window.learn
    user.click("Learn grid")
    user.until(lambda: screen.ready)
    user.choose("beside", "Sarsa(λ)")
    user.until(lambda: len(screen.views) == 2 and screen.speed)
    user.click("Speed", along=0.9)
    user.until(lambda: min(view.status.steps for view in screen.views) > 20_000)
    user.click("Pause")
    assert screen.views[0].setup.seed == screen.views[1].setup.seed
    x, y = screen.board.look.centre(36)
    user.click_at(x, y - screen.board.look.pitch / 3)
    user.until(lambda: screen.focus.charts.pinned and len(screen.focus.charts.pinned.points) > 1)
    assert (screen.focus.charts.pinned.move, screen.focus.charts.pinned.exact) == ("up", -13)
    user.click("Error")
    user.until(lambda: screen.board.frame.insight and screen.board.frame.insight.error.everywhere)
    assert screen.board.frame.insight.error.everywhere.q[36, 0] == pytest.approx(0, abs=0.01)

    user.click("Save")
    user.until(lambda: user.window.notice and " and " in user.window.notice.text)
    user.click("timeline", along=0.2)
    user.until(lambda: [view.status.steps for view in screen.views] == [screen.sought] * 2)
    assert 0 < screen.sought < screen.focus.status.furthest
    user.click("Second")
    user.click("Exploration ε", along=1)
    user.click("Step")
    user.until(lambda: screen.focus.status.furthest == screen.sought + 1)
    assert [view.status.epsilon for view in screen.views] == [0.1, 1]
    user.until(lambda: screen.focus.shown.inspection.reach)


def test_planning_steps_by_backup_or_by_sweep_and_the_menu_says_where_it_cannot(user):
    screen = user.window.learn
    user.window.start_learn(qscope.make_game("grid:cliff"), "value-iteration")
    user.click("Sweep")
    user.until(lambda: not screen.focus.shown.sample and not screen.focus.status.rate)
    user.click("Sweep")
    user.click("Backup")
    user.until(lambda: screen.focus.status.steps % 37 == 1)
    user.click("Speed", along=1)
    user.click("Run")
    user.until(lambda: screen.focus.status.finished)
    user.click("Show me a better route")
    user.until(lambda: user.window.question)
    assert "cannot be beaten" in user.window.question.text
    user.click("Close")
    user.choose("game", "Rock-paper-scissors")
    user.click("learner")
    refused = {c.value: c.detail for c in user.window.gui.menu.choices if not c.enabled}
    assert "Both throw" in refused["value-iteration"] and not user.find("choose Value iteration")


def test_a_run_that_diverges_says_so_and_can_be_rewound(user):
    screen = user.window.learn
    wild = {"alpha": 1, "lam": 1, "decay_steps": 0}
    screen.begin(qscope.make_game("grid:cliff"), "sarsa-lambda", settings=[wild])
    user.window.show("Learn")
    user.click("Speed", along=1)
    user.until(lambda: screen.focus.status.trouble)
    user.click("timeline", along=0)
    user.until(lambda: screen.focus.status.steps == 0 and not screen.focus.status.trouble)
    user.click("Step size α", along=0)
    user.click("Run")
    user.until(lambda: screen.focus.status.steps > 100_000)


def test_a_weak_agent_is_shown_the_truth_and_then_beaten(user, home):
    play, replays = user.window.play, user.window.replays
    qscope.train("tictactoe", "q-learning", steps=3000, seed=0).save(home / "weak.safetensors")
    user.window.start_play(qscope.make_game("tictactoe"), str(home / "weak.safetensors"))
    user.click("Truth")
    user.until(lambda: play.view.frame.insight and play.view.frame.insight.exact.values)
    assert {value.q for value in play.view.frame.insight.exact.values[0].moves.values()} == {0}
    user.click("Show me how to beat it")
    user.until(lambda: user.window.screen is replays and replays.ply > 0)
    summary = replays.opened.summary
    assert summary.players[summary.final.result.winner] == "challenger"


def test_a_lesson_answers_its_slider_exports_and_opens_in_learn(user, home):
    screen = user.window.lessons
    user.click("Lessons tab")
    user.click("lesson 4")
    user.until(lambda: screen.finished)
    assert screen.outcomes[0].drawing.series[0].mean[-1] < -40
    user.click("Exploration ε", along=0)
    user.until(lambda: screen.finished)
    assert screen.outcomes[0].drawing.series[0].mean[-1] == -13
    user.click("Export")
    assert sorted(path.name for path in (home / "exports").iterdir()) == ["cliff.csv", "cliff.png"]
    user.click("Copy it, to write your own")
    user.until(lambda: screen.path.parent == home / "lessons" and screen.finished)
    user.click("Watch it in Learn")
    user.until(lambda: user.window.learn.ready)
    assert user.window.learn.methods == ["q-learning", "sarsa"]


def test_search_is_turned_on_in_mid_game_and_says_what_it_expects(user, home):
    play = user.window.play
    qscope.train("tictactoe", "linear-td", steps=3000, seed=0).save(home / "a.safetensors")
    user.window.start_play(qscope.make_game("tictactoe"), str(home / "a.safetensors"))
    user.move("a1")
    user.until(lambda: len(play.view.log) == 2)
    assert play.view.frame.recent[-1].values.kind == "q"
    user.click("Search", along=0.5)
    user.until(lambda: any(seen.kind == "search" for seen in play.view.frame.values.values()))
    (values,) = play.view.frame.values.values()
    assert values.source == "a@100" and values.line[0] in values.best


def test_the_arena_rates_its_agents_keeps_their_games_and_can_be_stopped(user):
    arena = user.window.arena
    user.click("Arena tab")
    user.choose("game", "Tic-tac-toe")
    user.click("mcts:1000")
    user.click("Perfect")
    user.click("Champion, level 3")
    user.click("Start the match")
    user.until(lambda: arena.standings and not arena.running)
    assert arena.standings.names[arena.standings.ranking[-1][0]] == "random"
    assert len(saved_replays()) == 60
    user.click("mcts:10000")
    user.click("Games for each pair", along=1)
    user.click("Start the match")
    user.until(lambda: arena.standings and arena.standings.progress)
    user.click("Stop")
    user.until(lambda: not arena.worker.process.is_alive())
    assert arena.standings.progress < 1


def test_closing_offers_to_keep_an_unsaved_agent(user, monkeypatch):
    monkeypatch.setattr(learn, "WORTH_KEEPING", 0)
    user.click("Learn tictactoe")
    user.until(lambda: user.window.learn.ready and user.window.learn.focus.status.steps)
    pygame.event.post(pygame.Event(pygame.QUIT))
    user.look()
    user.click("Save")
    user.until(lambda: not user.window.is_open)
    assert len(saved_agents()) == 1


def test_nothing_more_is_heard_of_a_session_that_its_own_message_ended():
    worker, heard = Worker(lambda: None), []
    for message in ("saved", "stale"):
        worker._inbox.put((worker._token, message))
    for message in worker.receive():
        heard.append(message)
        worker.abandon()
    assert heard == ["saved"]


def test_a_dead_worker_or_a_bad_file_gives_a_message_and_the_window_lives(user, home):
    window = user.window
    window.start_play(qscope.make_game("tictactoe"), "random")
    user.move("b2")
    window.play.worker.process.kill()
    user.until(lambda: window.play.failure)
    user.click("Start again")
    user.move("a1")
    (home / "replays").mkdir(parents=True, exist_ok=True)
    (home / "replays" / "bad.json").write_text("{")
    window.start_replay(Place(home / "replays" / "bad.json"))
    user.until(lambda: window.replays.failure)
    assert "not a Qscope replay" in window.replays.failure


def test_every_control_lies_inside_the_window_and_clear_of_the_others(user):
    window = user.window
    game = qscope.make_game("go:19")
    for start, ready in (
        (lambda: None, "Play go"),
        (lambda: window.start_play(game, "random"), "Pass"),
        (lambda: window.start_learn(game, "q-learning"), "Step"),
        (lambda: window.start_learn(qscope.make_game("grid"), "sarsa", "q-lambda"), "timeline"),
        (lambda: window.start_learn(qscope.make_game("rps"), "sarsa", "adaptive-q"), "timeline"),
        (lambda: window.start_lesson(None), "Export"),
        (lambda: window.show("Arena"), "Start the match"),
    ):
        start()
        user.look()
        user.until(lambda ready=ready: user.find(ready))
        for size in ((3840, 2160), (1024, 640)):
            window.native.size = size
            user.look()
            assert window.native.get_surface().size == size
            live = [r for r in window.gui.pointer.regions if r.click or r.drag]
            boxes = [r.box.inflate(-1, -1) for r in live if r.box.height and "card" not in r.name]
            assert all(window.gui.canvas.box.contains(box) for box in boxes)
            assert all(len(box.collidelistall(boxes)) == 1 for box in boxes)


def test_a_notice_covers_no_control(user):
    user.window.native.size = 1024, 640
    user.window.notify("Saved as tictactoe-q-learning.")
    user.look()
    controls = [r.box for r in user.window.gui.pointer.regions if r.click and r.box.height < 60]
    assert len(user.find("notice").box.collidelistall(controls)) == 1  # itself


def test_the_question_mark_lists_the_shortcuts(user):
    user.press("?")
    assert user.find("Close")
    user.press("1")
    user.press("escape")
    assert not user.find("Close") and user.window.screen is user.window.tabs["Games"]


def test_a_monkey_raises_nothing(user, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("qscope.lab.worker.SpawnProcess", SpawnProcess)  # which capfd can hear
    assert len(monkey.play_about(user.window, 300, seed=0)) > 3
    assert "Traceback" not in capfd.readouterr().err


def test_a_game_against_the_champion_is_left_resumed_lost_and_studied(user, tmp_path):
    window, play, replays = user.window, user.window.play, user.window.replays
    user.click("Play tictactoe")
    user.click("Champion's level", along=0.75)
    assert play.seats == ["human", "champion:4"]
    user.click("Champion's level", along=1)
    user.move("a2")
    user.until(lambda: len(play.view.log) == 2)
    play.worker.process.kill()
    user.until(lambda: play.failure)
    play.failure, play.view = "", None
    user.press("escape")
    user.click("Go on")
    user.until(lambda: play.view and len(play.view.log) == 2)
    while not play.view.frame.scene.result:
        user.until(lambda: play.view.frame.values or play.view.frame.scene.result)
        for values in play.view.frame.values.values():
            moves = len(play.view.log)
            user.move(list(values.moves)[-1])
            user.until(lambda moves=moves: len(play.view.log) == moves + 2)
    (path,), worst = saved_replays(), play.view.mistakes[0]
    user.click(f"mistake {worst.index}")
    user.until(lambda: replays.opened and replays.ply == worst.index)
    user.choose("analyst", "mcts:1000")
    user.until(lambda: replays.analysis and len(replays.analysis.log) == replays.last)
    user.click("outlook", along=0)
    user.click("Next mistake")
    assert replays.ply == worst.index
    user.click("Export…")
    user.type(str(tmp_path / "a.png"))
    user.until((tmp_path / "a.png").exists)
    original = path.read_bytes()
    user.click("Play on from here")
    user.until(lambda: window.screen is play and play.view and not play.view.frame.scene.result)
    user.move(worst.better)
    user.until(lambda: len(saved_replays()) == 2)
    assert path.read_bytes() == original


def test_a_dropped_sgf_file_shows_its_variations(user, tmp_path):
    replays = user.window.replays
    (tmp_path / "a.sgf").write_text("(;SZ[5]C[围棋](;B[aa])(;B[bb];W[cc]))(;SZ[7])", "utf-8")
    pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(tmp_path / "a.sgf")))
    user.click("variation 1")
    user.until(lambda: replays.last == 2 and replays.board.frame.scene.board[1, 1] == 1)
    user.click("→")
    user.until(lambda: replays.opened and replays.opened.summary.final.game.shape == (7, 7))


def test_a_users_file_fails_hangs_is_stopped_and_reloads(user, tmp_path, monkeypatch):
    monkeypatch.setattr(screen_module, "STUCK", 0.5)
    screen, path = user.window.learn, tmp_path / "mine.py"
    path.write_text("def update(Q, step, alpha, gamma):\n    1 / 0")
    user.click("Learn tictactoe")
    user.choose("learner", "Your own .py file…")
    user.type(str(path))
    user.until(lambda: "ZeroDivisionError" in screen.failure)
    path.write_text("def update(Q, step, alpha, gamma):\n    while True: pass")
    user.look()
    user.until(lambda: screen.ready and user.find("Stop"))
    user.click("Stop")
    assert wait([screen.worker.process.sentinel], 30)  # join would race with the worker's own
    path.write_text("def update(Q, step, alpha, gamma):\n    Q[step.state][step.move] = 1")
    user.look()
    user.until(lambda: screen.ready and screen.focus.status.steps > 600)
    user.click("Growing up")
    user.until(lambda: user.window.replays.opened and user.window.replays.games >= 2)


def test_the_windows_process_neither_compiles_nor_imports_torch():
    script = """
import sys, numba.core.event, qscope
from qscope.ui.window import Window
with numba.core.event.install_recorder("numba:compiler_lock") as compiled:
    window = Window()
    window.start_learn(qscope.make_game("tictactoe"), "dqn")
    for start, ready in (
        (lambda: None, lambda: window.learn.ready),
        (lambda: window.start_play(qscope.make_game("rps"), "mcts:9"), lambda: window.play.view),
    ):
        start()
        while not ready():
            window.update()
        window.draw()
    window.close()
print(len(compiled.buffer), "torch" in sys.modules)
"""
    root = Path(qscope.__file__).parent.parent
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=root, text=True, timeout=120
    )
    assert output.split() == ["0", "False"]
