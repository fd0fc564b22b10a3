"""Random clicks, keys and resizes over every screen: `python tools/monkey.py [COUNT [SEED]]`.

It works in a scratch folder with an empty PATH, and cannot leave that folder in a file dialog.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import pygame

from qscope.lab.worker import Problem
from qscope.ui.window import Window

KEYS = [*"uphxnvqweyitgmso?1234", "space", "right", "left", "up", "down", "return", "tab", "escape"]
KEYS += ["home", "end", "delete", "backspace"]
SIZES = [(1024, 640), (1100, 900), (1440, 900), (1900, 700)]
WAYS_OUT = ("Up", "Home")


def _post(kind: int, **fields: object) -> None:
    pygame.event.post(pygame.Event(kind, fields))


def _act(window: Window, rng: Random) -> None:
    regions, dice = window.gui.pointer.regions, rng.random()
    top = max((n for n, region in enumerate(regions) if region.blocks), default=0)
    live = [r for r in regions[top:] if (r.click or r.drag or r.scroll) and r.box.height]
    live = [
        r for r in live if r.name not in WAYS_OUT and not (r.name.endswith(" tab") and dice > 0.4)
    ]
    if dice < 0.004:
        window.native.size = rng.choice(SIZES)
    elif dice < 0.25 or not live:
        key = rng.choice(KEYS)
        letter = key * (len(key) == 1)
        _post(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=0, unicode=letter)
        _post(pygame.TEXTINPUT, text=letter)
    else:
        box = rng.choice(live).box.inflate(-2, -2)
        start, end = (
            (
                rng.uniform(box.left, box.right) / window.units,
                rng.uniform(box.top, box.bottom) / window.units,
            )
            for _ in range(2)
        )
        _post(pygame.MOUSEMOTION, pos=start)
        if dice < 0.3:
            _post(pygame.MOUSEWHEEL, precise_y=rng.uniform(-9, 9))
            return
        _post(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        _post(pygame.MOUSEMOTION, pos=end)
        _post(pygame.MOUSEBUTTONUP, pos=end, button=1)


def play_about(window: Window, count: int, seed: int) -> Counter[str]:
    """Returns the actions on each screen. Raises whatever the window or a worker does."""
    rng, visits = Random(seed), Counter[str]()
    for screen in window.worker_screens:

        def receive(message: object, forward=screen.receive) -> None:  # type: ignore[no-untyped-def]
            if isinstance(message, Problem) and "inside Qscope" in message.text:
                raise AssertionError(message.text)
            forward(message)

        screen.receive = receive  # type: ignore[method-assign]
    for _ in range(count):
        _act(window, rng)
        window.update(patience=0)
        window.draw()
        visits[type(window.screen).__name__] += 1
        if rng.random() < 0.2:
            window.update(patience=0.02)
    return visits


if __name__ == "__main__":
    count, seed = [*map(int, sys.argv[1:]), *(100_000, 0)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "QSCOPE_HOME": str(Path(folder, "home")),
            "PATH": "",
            "SDL_VIDEODRIVER": "dummy",
        }
        os.chdir(folder)
        opened = Window(SIZES[0])
        try:
            print(dict(play_about(opened, count, seed)))
        finally:
            opened.close()
