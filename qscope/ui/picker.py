"""The first screen: a picture of each game, one click from playing, watching or learning."""

import math
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect

from game.base import Game
from game.errors import QscopeError
from game.registry import GAMES, make_game
from qscope.lab.scene import Frame, Scene
from qscope.lab.unfinished import Unfinished, recall
from qscope.render import theme
from qscope.render.canvas import centred, columns, cut_bottom, cut_right, cut_top
from qscope.render.looks import make_look
from qscope.ui.choices import has_options, option_menus
from qscope.ui.controls import ROW, Button
from qscope.ui.popups import Shortcut
from qscope.ui.preferences import preferences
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
        for family in self.games.keys() & preferences.games.keys():
            with suppress(QscopeError):
                if (game := make_game(preferences.games[family])).family == family:
                    self.games[family] = game
        self.left = recall()

    def choose(self, game: Game) -> None:
        self.games[game.family], preferences.games[game.family] = game, game.name

    def enter(self) -> None:
        self.left = recall()

    def _draw_offer(self, row: FRect, left: Unfinished) -> None:
        kind, play = GAMES.get(left.game.partition(":")[0]), self.window.play
        in_hand = play.view and play.view.recording == left.path and not play.failure
        action = partial(self.window.show, "Play") if in_hand else partial(self.window.resume, left)
        label = f"Go on with {kind.family_title if kind else 'your game'}, move {left.ply + 1}"
        box = cut_right(row, self.gui.canvas.width(label, bold=True) + 32, gap=16)
        button = Button(label, action, "You left this game unfinished.", True)
        self.gui.button(box.inflate(0, ROW - box.height), button, "Go on")

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut(str(number), f"Play {game.title}", partial(self.window.start_play, game))
            for number, game in enumerate(self.games.values(), 1)
        ]

    def draw(self, area: FRect) -> None:
        canvas, rows = self.gui.canvas, math.ceil(len(self.games) / ACROSS)
        page = centred(area, min(area.width - 8, 1360), min(area.height, 70 + 400 * rows))
        row = cut_top(page, 44, gap=14)
        if self.left:
            self._draw_offer(row, self.left)
        taken = canvas.text("Pick a game", (row.left + 2, row.centery), 30, bold=True)
        pitch = "An agent learns it before your eyes. See why it moves as it does, then play it."
        pitch *= canvas.width(pitch, 17) < row.width - taken - 24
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
            Button(
                "Play",
                play,
                "Play the champion or, on a board that has none, an agent that learns first.",
                True,
            ),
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
                self.choose,
            )
        else:
            canvas.paragraph(game.summary, cut_bottom(inner, 36, gap=2), 13)
        canvas.text(game.family_title, cut_bottom(inner, 26, gap=10).midleft, 20, bold=True)
        picture = typical_scene(game)
        make_look(picture.game, inner, miniature=True).draw(canvas, Frame(picture))
