"""Black and white stones on the lines of a wooden board."""

from itertools import product

import numpy as np
from pygame import FRect

from game.base import Game
from qscope.lab.scene import Frame
from qscope.render import sprites, theme
from qscope.render.canvas import Canvas, Point
from qscope.render.looks.base import BoardLook
from qscope.render.theme import Colour


def star_points(size: int) -> set[tuple[int, int]]:
    edge, middle = (3 if size >= 13 else 2), size // 2
    lines = [edge, size - 1 - edge] if size > 7 else []
    if size % 2 == 0:
        return set(product(lines, lines))
    lines += [middle] if size > 13 else []
    return {*product(lines, lines), (middle, middle)}


class Stones(BoardLook):
    faint = theme.WOOD_INK
    ground = theme.WOOD

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        self.lay_out_square(area, min(area.size) * 0.02 if miniature else 25)
        self.radius = self.pitch * (0.42 if self.pitch > 45 else 0.48)

    def draw_board(self, canvas: Canvas) -> None:
        size = self.game.shape[0]
        canvas.fill(self.box, theme.WOOD, min(10, self.box.width * 0.05))
        ink = theme.WOOD_INK if self.pitch > 12 else theme.mix(theme.WOOD, theme.WOOD_INK, 0.3)
        for line in range(size):
            canvas.rule(self.centre(line), self.centre(line + size * (size - 1)), ink)
            canvas.rule(self.centre(line * size), self.centre(line * size + size - 1), ink)
        for row, column in star_points(size):
            canvas.disc(self.centre(row * size + column), min(4.5, self.pitch * 0.1), ink)
        if not self.miniature:
            self.draw_coordinates(canvas, 13, ink)

    def draw_piece(
        self, canvas: Canvas, centre: Point, seat: int, opacity: float = 1, size: float = 1
    ) -> None:
        radius, lift = self.pitch * 0.475 * size, self.pitch * 0.04
        if opacity == 1:
            canvas.disc((centre[0] + lift, centre[1] + lift * 1.3), radius, theme.SHADOW, 0.25)
        stone = sprites.ball(canvas.across(radius), theme.STONES[seat], theme.STONE_GLINTS[seat])
        canvas.picture(stone, centre, opacity)

    def mark_colour(self, seat: int) -> Colour:
        return theme.STONES[1 - seat]

    def line_colour(self) -> Colour:
        return theme.DISCS[0]

    def draw_marks(self, canvas: Canvas, frame: Frame) -> None:
        super().draw_marks(canvas, frame)
        scene, side = frame.scene, self.pitch * 0.3
        if scene.owners is None:
            return
        for cell in np.flatnonzero((scene.owners > 0) & (scene.owners != scene.board)).tolist():
            square = FRect(0, 0, side, side)
            square.center = self.centre(cell)
            canvas.fill(square, theme.STONES[scene.owners.flat[cell] - 1], side * 0.15)
