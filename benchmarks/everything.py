"""Time every game, learner and interface, and print the worst gaps first.

    python benchmarks/everything.py [PART...]      training, learning, environments, files, window

A gap is how many times slower something is than its yardstick. Python's speed is the yardstick of
the command line and the window; ten times the usual cost, of ten times the size; and a stated
budget, of the rest. `learning` lists the pairings that need over a second to learn visibly.
"""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ |= {"SDL_VIDEODRIVER": "dummy", "OMP_NUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "1"}

import gymnasium
import numpy as np
from window import first_frame, wait_for

import qscope
from agents.registry import LEARNERS, why_little
from game.registry import GAMES
from qscope.cli import main
from qscope.lab.learning import FULL_SPEED, LearnSession
from qscope.lab.library import replays_folder
from qscope.lab.reviewing import Place
from qscope.lab.training import SELF_PLAY
from qscope.lab.worker import Link
from qscope.ui.window import Window

SECONDS = 1.0
FRAME = 1 / 60
gaps = []


def note(what, cost, yardstick, against):
    gaps.append(
        (cost / yardstick, f"{what}: {cost * 1000:.4g} ms, {against} {yardstick * 1000:.4g}")
    )


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def both_sizes(what, usual, large, budget, times=10):
    usual(), large()
    small, big = timed(usual), timed(large)
    note(what, small, budget, "budget")
    note(f"{what}, at {times:.0f} times the size", big, times * small, "in proportion")


def by_command(game, method):
    printed = io.StringIO()
    line = f"train {game.name} {method} --seconds {SECONDS} --seed 0 --json"
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        main(line.split())
    result = json.loads(printed.getvalue())
    Path(result["path"]).unlink()
    return result["seconds"] / result["steps"]


def by_window(game, method, seconds=SECONDS):
    session = LearnSession(
        Link(lambda message: None, lambda: False), game, SELF_PLAY, [(method, {})]
    )
    session.set_speed(FULL_SPEED)
    began, learner = time.perf_counter(), session.runs[0].learner
    while time.perf_counter() < began + seconds and not learner.finished:
        session.tick()
    return (time.perf_counter() - began) / learner.steps


def pairings():
    for game in map(qscope.make_game, GAMES):
        yield from ((game, name) for name, way in LEARNERS.items() if not way.family.why_not(game))


def in_python(game, method, seconds):
    began = time.perf_counter()
    agent = qscope.train(game, method, seconds=seconds, seed=0)
    return agent, (time.perf_counter() - began) / agent.steps


def training():
    for game, method in pairings():
        by_window(game, method, SECONDS / 4)  # compiles
        name = f"{game.name} {method}, 1,000 moves"
        agent, python = in_python(game, method, SECONDS)
        if agent._player.finished:
            continue
        if not LEARNERS[method].family.networked:  # a network's cost does not grow as it learns
            short = in_python(game, method, SECONDS / 10)[1]
            note(f"{name} of a run ten times as long", 1000 * python, 1000 * short, "short run")
        for interface, way in (("command line", by_command), ("window", by_window)):
            note(f"{name}, {interface}", 1000 * way(game, method), 1000 * python, "Python")


def has_learned(game, method, seconds):
    """On a board it scores 70% against its untrained self; elsewhere its return has risen."""
    rival = "biased:rock" if game.simultaneous else None
    blank = qscope.train(game, method, steps=0, seed=0)
    agent = qscope.train(game, method, seconds=seconds, seed=0, opponent=rival)
    if not (game.solo or game.simultaneous):
        return qscope.play_match(game, agent, blank, games=100, seed=0).score >= 0.7
    before, after = (
        qscope.play_match(game, one, rival or "random", games=40, seed=0).mean_returns[0]
        for one in ("random" if agent._player.adapts else blank, agent)
    )
    return after > before + max(0.3, abs(before) / 2)


def learning():
    for game, method in pairings():
        if LEARNERS[method].family.networked or not why_little(method, game):
            enough = next((s for s in (1, 4, 12, 40) if has_learned(game, method, s)), None)
            if enough != 1:
                outcome = f"has learned after {enough} s" if enough else "HAS NOT LEARNED in 40 s"
                print(game.name, method, outcome, flush=True)


def environments():
    for family in GAMES:
        env = gymnasium.make(f"qscope/{family}{'-cliff' * (family == 'grid')}-v0")

        def walk(steps, env=env):
            env.reset(seed=0)
            for _ in range(steps):
                if any(env.step(int(env.unwrapped.action_masks().argmax()))[2:4]):
                    env.reset()

        both_sizes(
            f"{family}, 1,000 Gymnasium steps", lambda: walk(1000), lambda: walk(10_000), 0.05
        )


def recorded(game, folder):
    qscope.play_match(game, "mcts:30", "mcts:30", games=1, seed=0, record=folder)
    return next(folder.glob("*.json"))


def files():
    for game, method, steps in (
        ("connect4", "q-learning", 50_000),
        ("connect4", "linear-td", 10**5),
        ("go:9", "dqn", 2000),
    ):
        pair = [qscope.train(game, method, steps=n, seed=0) for n in (steps, 10 * steps)]
        paths = [Path(f"{n}.safetensors") for n in range(2)]
        saves = (
            lambda a=a, p=p: a.save(p, overwrite=True) for a, p in zip(pair, paths, strict=True)
        )
        both_sizes(f"saving {game} {method}", *saves, 0.5)
        both_sizes(
            f"loading {game} {method}", *(lambda p=p: qscope.load_agent(p) for p in paths), 0.5
        )
    for usual, large in (("rps:20", "rps:200"), ("go:9", "go:17")):
        paths = [recorded(game, Path(game.replace(":", ""))) for game in (usual, large)]
        times = paths[1].stat().st_size / paths[0].stat().st_size
        loads = (lambda p=p: qscope.load_replay(p) for p in paths)
        both_sizes(f"loading a replay of {usual}", *loads, 0.1, times)
        for kind in ("gif", "png", "json", *["sgf"] * usual.startswith("go")):
            exports = (
                lambda r=r, kind=kind: qscope.export_replay(r, f"out.{kind}", overwrite=True)
                for r in map(qscope.load_replay, paths)
            )
            both_sizes(f"exporting {usual} as {kind}", *exports, 3 if kind == "gif" else 0.3, times)


def frames(shown, what):
    times = [timed(lambda: (shown.update(0), shown.draw())) for _ in range(100)]
    note(f"{what}, the slowest frame but one in 100", np.sort(times)[-2], FRAME, "budget")


def window():
    note("launch to first frame", min(first_frame() for _ in range(3)), 1, "budget")
    command = [sys.executable, "-m", "timeit", "-n1", "-r1", "import qscope"]
    note("import qscope", timed(lambda: subprocess.check_output(command)), 1, "budget")
    shown = Window((1440, 900))
    frames(shown, "Games")
    for name in (*GAMES, "go:19"):
        game = qscope.make_game(name)
        shown.start_play(game)
        wait_for(shown, lambda: shown.play.view and not shown.play.view.thinking)
        frames(shown, f"Play {name}")
        shown.learn.views = []
        shown.start_learn(game, "q-learning")
        wait_for(shown, lambda: shown.learn.ready)
        frames(shown, f"Learn {name}")
        shown.learn.worker.abandon()
    shown.show("Arena")
    shown.arena.start()
    wait_for(shown, lambda: not shown.arena.running)
    frames(shown, "Arena")
    shown.show("Lessons")
    wait_for(shown, lambda: shown.lessons.finished)
    frames(shown, "Lessons")
    content, made = recorded("go:9", Path("one")).read_bytes(), 0
    shown.start_replay(Place(recorded("go:19", Path("large"))), 200)
    wait_for(shown, lambda: shown.replays.board.frame)
    for count in (1000, 10_000):
        (replays_folder() / f"{count}.json").write_bytes(content)
        for number in range(made, count):
            (replays_folder() / f"copy-{number}.json").hardlink_to(
                replays_folder() / f"{count}.json"
            )
        made = count
        shown.show("Games")
        cost = timed(lambda: (shown.show("Replays"), shown.draw()))
        note(f"opening Replays with {count:,} games", cost, 0.2, "budget")
        frames(shown, f"Replays with {count:,} games")
        shown.replays.list.filter("words", "mcts")
        cost = timed(lambda: wait_for(shown, lambda: not shown.replays.list.searching))
        note(f"searching {count:,} replays", cost, 1, "budget")
        shown.replays.list.filter("words", "")
    shown.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QSCOPE_HOME"] = folder
        os.chdir(folder)
        for part in (training, learning, environments, files, window):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()
    print("\n".join(f"{gap:6.2f}×  {text}" for gap, text in sorted(gaps, reverse=True)))
