"""The first screen: a picture of each game, one click from playing, watching or learning."""

import math
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect

from game.base import Game
from game.registry import GAMES, make_game
from qscope.lab.scene import Frame, Scene
from qscope.render import theme
from qscope.render.canvas import centred, columns, cut_bottom, cut_top
from qscope.render.looks import make_look
from qscope.ui.choices import has_options, option_menus
from qscope.ui.controls import ROW, Button
from qscope.ui.popups import Shortcut
from qscope.ui.screen import Screen

if TYPE_CHECKING:
    from qscope.ui.window import Window

ACROSS = 4


@cache
def typical_scene(game: Game) -> Scene:
    rows = game.picture.split("/")
    board = np.array([[".XO".index(held) for held in row] for row in rows], np.int64)
    pictured = make_game(game.family, size=len(rows)) if "size" in game.values else game
    return Scene(pictured, board, throws=[(2, 1)])


class Picker(Screen):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.games = {family: make_game(family) for family in GAMES}

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut(str(number), f"Play {game.title}", partial(self.window.start_play, game))
            for number, game in enumerate(self.games.values(), 1)
        ]

    def draw(self, area: FRect) -> None:
        canvas, rows = self.gui.canvas, math.ceil(len(self.games) / ACROSS)
        page = centred(area, min(area.width - 8, 1360), min(area.height, 70 + 400 * rows))
        row = cut_top(page, 44, gap=14)
        taken = canvas.text("Pick a game", (row.left + 2, row.centery), 30, bold=True)
        pitch = "An agent learns it before your eyes. See why it moves as it does, then play it."
        canvas.text(pitch, (row.left + taken + 24, row.centery + 3), 17, theme.MUTED)
        height = (page.height + 16) / rows - 16
        boxes = [box for _ in range(rows) for box in columns(cut_top(page, height, 16), ACROSS, 16)]
        for box, game in zip(boxes, list(self.games.values()), strict=False):
            self._draw_card(box, game)

    def _draw_card(self, box: FRect, game: Game) -> None:
        gui, window, canvas = self.gui, self.window, self.gui.canvas
        play = partial(window.start_play, game)
        hovered = gui.clickable(f"{game.family} card", box, play, game.summary)
        canvas.card(box, theme.PANEL, theme.ACCENT if hovered else theme.PANEL, 14, 1.5)
        inner = box.inflate(-28, -28)
        buttons = (
            Button("Play", play, "Play an agent. If there is none yet, one learns first.", True),
            Button("Watch", partial(window.start_watch, game), "Watch an agent play itself."),
            Button(
                "Learn",
                partial(window.start_learn, game),
                "Train an agent, with every setting at hand.",
            ),
        )
        for place, button in zip(
            columns(cut_bottom(inner, ROW, gap=8), 3, 6), buttons, strict=True
        ):
            gui.button(place, button, f"{button.label} {game.family}")
        if has_options(game):
            option_menus(
                gui,
                cut_bottom(inner, 32, gap=6),
                game,
                partial(self.games.__setitem__, game.family),
            )
        else:
            canvas.paragraph(game.summary, cut_bottom(inner, 36, gap=2), 13)
        canvas.text(game.family_title, cut_bottom(inner, 26, gap=10).midleft, 20, bold=True)
        picture = typical_scene(game)
        make_look(picture.game, inner, miniature=True).draw(canvas, Frame(picture))
