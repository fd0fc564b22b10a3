"""Two-sided discs on the squares of a green cloth."""

import pygame
from pygame import FRect

from game.base import Game
from qscope.render import sprites, theme
from qscope.render.canvas import Canvas, Point
from qscope.render.looks.base import BoardLook
from qscope.render.theme import Colour


class Felt(BoardLook):
    seconds = 0.3
    faint = theme.FELT_LIGHT

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        self.lay_out_square(area, min(area.size) * 0.03 if miniature else 28)
        self.radius = self.pitch * 0.39

    def draw_board(self, canvas: Canvas) -> None:
        size, (left, top) = self.game.shape[0], self.origin
        side = size * self.pitch
        canvas.fill(self.box, theme.FELT_DARK, min(12, self.box.width * 0.05))
        canvas.fill(FRect(left, top, side, side), theme.FELT)
        for line in range(1, size):
            along = line * self.pitch
            canvas.rule((left + along, top), (left + along, top + side), theme.FELT_DARK)
            canvas.rule((left, top + along), (left + side, top + along), theme.FELT_DARK)
        if not self.miniature:
            for across in (2, size - 2):
                for down in (2, size - 2):
                    canvas.disc(
                        (left + across * self.pitch, top + down * self.pitch), 4, theme.FELT_DARK
                    )
            self.draw_coordinates(canvas, 14, theme.FELT_LIGHT)

    def _disc(self, canvas: Canvas, seat: int, size: float = 1) -> pygame.Surface:
        glint = theme.mix(theme.STONES[seat], theme.STONE_GLINTS[seat], 0.5)
        return sprites.ball(canvas.across(self.pitch * 0.42 * size), theme.STONES[seat], glint)

    def draw_piece(
        self, canvas: Canvas, centre: Point, seat: int, opacity: float = 1, size: float = 1
    ) -> None:
        canvas.picture(self._disc(canvas, seat, size), centre, opacity)

    def draw_change(self, canvas: Canvas, cell: int, seat: int, progress: float) -> None:
        disc = self._disc(canvas, seat if progress > 0.5 else 1 - seat)
        edge_on = max(1, round(disc.get_width() * abs(2 * progress - 1))), disc.get_height()
        canvas.picture(pygame.transform.smoothscale(disc, edge_on), self.centre(cell))

    def draw_choices(self, canvas: Canvas, moves: frozenset[str], seat: int) -> None:
        for move in moves:
            if centre := self.place(move, seat):
                canvas.disc(centre, self.pitch * 0.1, theme.STONES[seat], 0.45)

    def mark_colour(self, seat: int) -> Colour:
        return theme.STONES[1 - seat]
