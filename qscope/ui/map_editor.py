"""Painting a gridworld's cells and rewards while an agent is learning it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect, Vector2

from game.grid import Grid
from game.grid_map import GOAL, KINDS, WALL, GridMap
from qscope.formats.files import file_stem, free_path, write_atomically
from qscope.lab.library import maps_folder
from qscope.render import theme
from qscope.render.canvas import Point, cut_top
from qscope.render.looks.tiles import Tiles
from qscope.render.words import plain
from qscope.ui.controls import ROW, Button, Choice, Gui

REWARD = "reward"
EDITED = "edited"
AMOUNTS = [
    Choice(value, plain(value, sign=True))
    for value in (
        -100,
        -50,
        -20,
        -10,
        -5,
        -2,
        -1,
        -0.5,
        -0.1,
        0,
        0.1,
        0.5,
        1,
        2,
        5,
        10,
        20,
        50,
        100,
    )
]


class MapEditor:
    def __init__(self, gui: Gui, changed: Callable[[Grid], None]) -> None:
        self.gui, self.changed = gui, changed
        self.is_open = False
        self.brush, self.amount = WALL, 5.0
        self.path: Path | None = None  # the file that this editing has been saved to
        self.earlier: list[GridMap] = []  # the map before each stroke
        self._last: Point | None = None

    def _change(self, game: Grid, plan: GridMap) -> None:
        if plan != game.plan:
            name = f"{plan.name.removesuffix(f' ({EDITED})')} ({EDITED})"
            self.changed(Grid(replace(plan, name=name), EDITED))

    def paint(self, game: Grid, look: Tiles, at: Point) -> None:
        """Paint every cell from where the pointer last was, so that a quick stroke has no gaps."""
        if self._last is None:
            self.earlier.append(game.plan)
        start, self._last, plan = self._last or at, at, game.plan
        steps = math.ceil(2 * math.dist(start, at) / look.pitch)
        for step in range(steps + 1):
            x, y = Vector2(start).lerp(at, step / steps if steps else 1)
            if (cell := look.cell_at((x, y))) is not None:
                plan = (
                    plan.rewarding(cell, self.amount)
                    if self.brush == REWARD
                    else plan.painted(cell, self.brush)
                )
        self._change(game, plan)

    def reset(self) -> None:
        self.is_open, self.path, self.earlier = False, None, []

    def undo(self, game: Grid) -> None:
        self._change(game, self.earlier.pop())

    def save(self, game: Grid) -> Path:
        """As a new file the first time, so that no other map is ever replaced."""
        path = self.path or free_path(
            maps_folder(),
            file_stem("my", game.title.removesuffix(f"({EDITED})").removeprefix("my-")),
            ".yaml",
        )
        plan = replace(game.plan, name=path.stem)
        write_atomically(path, plan.text().encode(), replace=self.path is not None)
        self.path = path
        self.changed(Grid(plan, str(path)))
        return path

    def draw(self, column: FRect, game: Grid, save: Callable[[], object]) -> None:
        gui = self.gui
        if self.gui.pointer.held is None:
            self._last = None
        gui.canvas.caption("Paint with", cut_top(column, 16, gap=6).midleft)
        brushes = [
            Button(
                name.capitalize(), partial(setattr, self, "brush", kind), primary=kind == self.brush
            )
            for kind, name in (*KINDS.items(), (REWARD, REWARD))
        ]
        undo = Button(
            "Undo", partial(self.undo, game) if self.earlier else None, "Take back a stroke."
        )
        for row in (brushes[:3], brushes[3:6], [*brushes[6:], undo]):
            gui.buttons(cut_top(column, 32, gap=8), row)

        def choose(amount: float) -> None:
            self.brush, self.amount = REWARD, float(amount)

        def slide(share: float) -> None:
            self._change(game, replace(game.plan, slip=round(share * 20) / 20))

        tip = "What a cell painted with Reward pays each time it is reached."
        gui.stepped_slider(
            cut_top(column, 40, gap=8), "Reward to paint", AMOUNTS, self.amount, choose, tip
        )
        tip = "The chance that a step goes sideways instead."
        gui.slider(
            cut_top(column, 40, gap=12), "Slip", f"{game.plan.slip:.2f}", game.plan.slip, slide, tip
        )
        buttons = [
            Button(
                "Save map", save if game.label == EDITED else None, "Keep it in the list of maps."
            ),
            Button("Done", partial(setattr, self, "is_open", False), "Back to the settings."),
        ]
        gui.buttons(cut_top(column, ROW, gap=8), buttons)
        if GOAL not in game.plan.cells:
            gui.canvas.text("This map has no goal.", cut_top(column, 18).midleft, 14, theme.ALERT)
