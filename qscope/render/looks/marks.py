"""Crosses and noughts on a grid."""

from pygame import FRect

from game.base import Game
from qscope.render import theme
from qscope.render.canvas import Canvas, Point
from qscope.render.looks.base import BoardLook
from qscope.render.theme import Colour


class Marks(BoardLook):
    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        self.lay_out_square(area, min(area.size) * (0.04 if miniature else 0.065))
        self.radius = self.pitch * 0.25

    def draw_board(self, canvas: Canvas) -> None:
        canvas.fill(self.box, theme.PANEL, min(12, self.pitch * 0.2))
        side = self.pitch * 0.94
        for cell in range(self.game.move_count):
            x, y = self.centre(cell)
            canvas.fill(FRect(x - side / 2, y - side / 2, side, side), theme.CONTROL, side * 0.08)
        if not self.miniature:
            self.draw_coordinates(canvas, (self.origin[0] - self.box.left) * 0.55, theme.MUTED)

    def draw_piece(
        self, canvas: Canvas, centre: Point, seat: int, opacity: float = 1, size: float = 1
    ) -> None:
        (x, y), reach, line = centre, self.pitch * 0.23 * size, self.pitch * 0.085
        colour = theme.mix(theme.CONTROL, theme.MARKS[seat], round(opacity * 4) / 4)
        if seat:
            canvas.ring(centre, reach * 1.27, colour, line)
        else:
            for rise in (reach, -reach):
                canvas.stroke((x - reach, y - rise), (x + reach, y + rise), colour, line)

    def mark_place(self, cell: int) -> Point:
        x, y = self.centre(cell)
        return x + self.pitch * 0.35, y - self.pitch * 0.35

    def mark_colour(self, seat: int) -> Colour:
        return theme.MARKS[seat]

    def line_colour(self) -> Colour:
        return theme.ACCENT
