"""Memory over a long time of learning and watching: `python benchmarks/soak.py [MINUTES]`.

It needs a display.
"""

import os
import sys
import tempfile
import time

from window import memory, wait_for

import qscope
from qscope.ui.window import Window


def main(minutes):
    window = Window((1440, 900))
    play = window.play
    window.start_watch(qscope.make_game("go"), ["champion:3", "champion:4"])
    window.start_learn(qscope.make_game("connect4"), "dqn", "q-learning")
    wait_for(window, lambda: window.learn.ready and play.view)
    play.delay = 0.1
    for minute in range(1, minutes + 1):
        for tab in ("Learn", "Play"):
            window.show(tab)
            until = time.monotonic() + 30
            while time.monotonic() < until:
                if window.update(0.05):
                    window.draw()
                    time.sleep(0.05)
                if play.view and play.view.frame.scene.result:
                    play.new_game()
                    play.view = None
        print(
            f"{minute} min, {window.learn.focus.status.steps:,} moves: {memory():.0f} MB",
            flush=True,
        )
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["QSCOPE_HOME"] = home
        main(int(sys.argv[1]) if sys.argv[1:] else 30)
