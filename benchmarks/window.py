"""The window's start-up, frame times, idle cost and memory. Needs a display of 1440×900 or more.

python benchmarks/window.py
"""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

import qscope
from qscope.lab.learning import FULL_SPEED
from qscope.lab.library import saved_replays
from qscope.lab.reviewing import Place
from qscope.render.overlays import OVERLAYS
from qscope.ui.window import FRAME_RATE, Window

MAIN = Path(__file__).parent.parent / "main.py"
FIRST_FRAME = f"""
import os, runpy, time
from qscope.ui.window import Window
draw = Window.draw
def draw_and_leave(window):
    draw(window)
    print(time.time(), flush=True)
    os._exit(0)
Window.draw = draw_and_leave
runpy.run_path({str(MAIN)!r}, run_name="__main__")
"""


def first_frame():
    began = time.time()
    return float(subprocess.check_output([sys.executable, "-c", FIRST_FRAME])) - began


def family(process):
    return [process, *process.children(recursive=True)]


def memory():
    """Of all the processes, with shared pages counted once where the system can tell."""
    usages = [member.memory_full_info() for member in family(psutil.Process())]
    return sum(getattr(usage, "pss", usage.rss) for usage in usages) / 1e6


def idle_share(*arguments, settle=12, seconds=10):
    process = psutil.Popen([sys.executable, MAIN, *arguments])
    time.sleep(settle)

    def used():
        return sum(sum(member.cpu_times()[:2]) for member in family(process))

    before = used()
    time.sleep(seconds)
    share = (used() - before) / seconds
    process.terminate()
    process.wait()
    return share


def wait_for(window, condition):
    while not condition():
        if window.update(0.05):
            window.draw()


def frame_times(window, seconds=10):
    """Every frame is drawn, as when the pointer never rests, through each overlay in turn."""
    times, began = [], time.perf_counter()
    while (start := time.perf_counter()) < began + seconds:
        window.screen.board.choose(OVERLAYS[int(len(OVERLAYS) * (start - began) / seconds)])
        window.update(0)
        window.draw()
        times.append(time.perf_counter() - start)
        time.sleep(max(0, 1 / FRAME_RATE - times[-1]))
    return np.array(times) * 1000


def largest_map():
    path = Path(os.environ["QSCOPE_HOME"], "128.yaml")
    rows = ["S" + "." * 127, *["." * 128] * 126, "." * 127 + "G"]
    path.write_text("rewards: {floor: -1}\nmap: |\n" + "".join(f"  {row}\n" for row in rows))
    return path


def main():
    print(f"first frame: {statistics.median(first_frame() for _ in range(5)):.2f} s")
    print(f"idle on the picker: {idle_share(settle=4):.1%} of a core")
    print(f"idle in a game: {idle_share('play', 'go', '--vs', 'mcts:100'):.1%} of a core")
    window = Window((1440, 900))
    gc.freeze()
    learn = window.learn
    for game, method in (
        ("tictactoe", "q-learning"),
        ("rps", "reinforce"),
        ("connect4", "dqn"),
        ("go:9", "dqn"),
        ("grid:cliff", "q-learning"),
        (f"grid:{largest_map()}", "q-learning"),
        ("hex:13", "dqn"),
        ("go:19", "q-learning"),
        ("go:19", "reinforce"),
        ("go:19", "dqn"),
    ):
        learn.views = []  # nothing here is worth the question whether to save it
        window.start_learn(qscope.make_game(game), method)
        wait_for(window, lambda: learn.ready)
        learn.set_speed(FULL_SPEED)
        times = frame_times(window)
        print(
            f"{learn.game.short_name} {method}: median frame {np.median(times):.1f} ms, 99% under "
            f"{np.percentile(times, 99):.1f} ms, "
            f"{learn.focus.status.rate:,.0f} moves/s, {memory():.0f} MB",
            flush=True,
        )
    learn.save(lambda agent: window.start_watch(learn.game, [agent] * 2))
    wait_for(window, lambda: window.play.view and window.play.view.recording)
    window.start_replay(Place(saved_replays()[0]))
    wait_for(window, lambda: window.replays.board.frame)
    print(f"go:19 dqn learning, playing and in a replay at once: {memory():.0f} MB")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["QSCOPE_HOME"] = home
        main()
