"""Discs dropped into an upright rack. A move is a column, and its value is shown above it."""

import numpy as np
from pygame import FRect

from game.base import Game
from qscope.lab.scene import Scene
from qscope.render import theme
from qscope.render.canvas import Canvas, Point, centred
from qscope.render.looks.base import BoardLook
from qscope.render.theme import Colour


class Discs(BoardLook):
    seconds = 0.3

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        rows, columns = game.shape
        above, below = (0.0, 0.15) if miniature else (1.0, 0.36)
        width, height = columns + 0.3, above + 0.15 + rows + below
        self.pitch = pitch = min(area.width / width, area.height / height)
        self.box = centred(area, width * pitch, height * pitch)
        self.rack = FRect(
            self.box.left, self.box.top + above * pitch, self.box.width, (height - above) * pitch
        )
        self.origin = self.rack.left + 0.15 * pitch, self.rack.top + 0.15 * pitch
        self.radius = pitch * 0.38

    def place(self, move: str, seat: int) -> Point:
        return self.centre(self.game.move_numbers[move])[0], self.box.top + 0.46 * self.pitch

    def move_at(self, point: Point) -> tuple[str, int | None] | None:
        return super().move_at((point[0], self.origin[1])) if self.box.collidepoint(point) else None

    def covers(self, scene: Scene, move: str) -> bool:
        return False

    def draw_board(self, canvas: Canvas) -> None:
        canvas.fill(self.rack, theme.RACK, self.pitch * 0.2)
        for cell in range(self.game.shape[0] * self.game.shape[1]):
            canvas.disc(self.centre(cell), self.pitch * 0.42, theme.BACKGROUND)
        for column, name in enumerate(() if self.miniature else self.game.move_names):
            at = self.centre(column)[0], self.rack.bottom - 0.2 * self.pitch
            canvas.text(name, at, 13, theme.mix(theme.RACK, theme.WHITE, 0.75), align="centre")

    def draw_piece(
        self, canvas: Canvas, centre: Point, seat: int, opacity: float = 1, size: float = 1
    ) -> None:
        colour = theme.DISCS[seat]
        canvas.disc(centre, self.pitch * 0.4, colour, opacity)
        rim = theme.mix(colour, theme.SHADOW, 0.16)
        canvas.ring(centre, self.pitch * 0.3, rim, self.pitch * 0.035, opacity=opacity)

    def draw_arrival(self, canvas: Canvas, cell: int, seat: int, progress: float) -> None:
        x, bottom = self.centre(cell)
        top = self.origin[1] - 0.6 * self.pitch
        self.draw_piece(canvas, (x, top + (bottom - top) * progress**2), seat)

    def preview(self, canvas: Canvas, scene: Scene, move: str, seat: int) -> None:
        column = self.game.move_numbers[move]
        row = int(np.flatnonzero(scene.board[:, column] == 0)[-1])
        self.draw_piece(canvas, self.centre(row * self.game.shape[1] + column), seat, 0.45)

    def mark_colour(self, seat: int) -> Colour:
        return theme.ink_on(theme.DISCS[seat])
