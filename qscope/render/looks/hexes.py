"""A rhombus of hexagons, with each player's two edges in that player's colour."""

import math
from functools import lru_cache

import pygame
from pygame import FRect, Surface, Vector2

from game.base import Game
from qscope.render import sprites, theme
from qscope.render.canvas import Canvas, Point, centred
from qscope.render.looks.base import BoardLook
from qscope.render.theme import Colour

RISE = math.sqrt(3) / 2  # from one row to the next, in cell widths
CORNER = 1 / math.sqrt(3)  # from a cell's centre to a corner


@lru_cache(maxsize=8)
def _hexagon(width: int, colour: Colour) -> Surface:
    side = 2 * math.ceil(width * CORNER) + 2
    picture = Surface((3 * side, 3 * side), pygame.SRCALPHA)
    picture.fill((*colour, 0))
    corners = [
        Vector2(0, 3 * width * CORNER).rotate(60 * n) + Vector2(1.5 * side) for n in range(6)
    ]
    pygame.draw.polygon(picture, colour, corners)
    return pygame.transform.smoothscale(picture, (side, side))


class Hexes(BoardLook):
    faint = theme.WOOD_INK
    ground = theme.WOOD

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        size, margin = game.shape[0], 0 if miniature else 16
        width, height = 1.5 * size - 0.5 + 0.3, (size - 1) * RISE + 2 * CORNER + 0.3
        self.pitch = min((area.width - 2 * margin) / width, (area.height - 6 * margin) / height)
        self.box = centred(area, width * self.pitch + 2 * margin, height * self.pitch + 6 * margin)
        span = Vector2(1.5, RISE) * (size - 1) * self.pitch
        self.origin = self.box.centerx - span.x / 2, self.box.centery - span.y / 2  # a1's centre
        self.radius = self.pitch * 0.42

    def _at(self, row: float, column: float) -> Point:
        x, y = self.origin
        return x + (column + row / 2) * self.pitch, y + row * RISE * self.pitch

    def centre(self, cell: int) -> Point:
        return self._at(*divmod(cell, self.game.shape[1]))

    def cell_at(self, point: Point) -> int | None:
        nearest = min(
            range(self.game.shape[0] ** 2), key=lambda c: math.dist(point, self.centre(c))
        )
        return nearest if math.dist(point, self.centre(nearest)) <= CORNER * self.pitch else None

    def draw_board(self, canvas: Canvas) -> None:
        size, pitch = self.game.shape[0], self.pitch
        # An edge is the outline of its cells: their hexagons again, shifted outwards.
        for seat, outwards in ((1, Vector2(0.13, -0.075)), (0, Vector2(0, 0.15))):
            edge = _hexagon(canvas.px(pitch), theme.HEX_SIDES[seat])
            for line, way in ((0, -1), (size - 1, 1)):
                for along in range(size):
                    centre = Vector2(self._at(along, line) if seat else self._at(line, along))
                    centre += outwards * way * pitch
                    canvas.picture(edge, (centre.x, centre.y))
        for cell in range(size * size):
            canvas.picture(_hexagon(canvas.px(pitch) + 2, theme.WOOD), self.centre(cell))
        self._draw_lines(canvas)
        for line in range(0 if self.miniature else size):
            (x, y), (left, level) = self._at(0, line), self._at(line, 0)
            name = self.game.move_names[line * (size + 1)]
            canvas.text(
                name[0].upper(), (x, y - 0.75 * pitch - 10), 13, theme.MUTED, align="centre"
            )
            canvas.text(
                name[1:],
                (left - 0.65 * pitch - 5, level + 0.1 * pitch),
                13,
                theme.MUTED,
                align="right",
            )

    def _draw_lines(self, canvas: Canvas) -> None:
        """The lines between cells: a zigzag under each row but the last, and uprights within it."""
        size, side = self.game.shape[0], CORNER * self.pitch
        for row in range(size):
            x, y = self._at(row, 0)
            for column in range(1, size):
                edge = x + (column - 0.5) * self.pitch
                canvas.rule((edge, y - side / 2), (edge, y + side / 2), theme.WOOD_INK)
            zigzag = [(x + n * self.pitch / 2, y + side / (1 + n % 2)) for n in range(2 * size)]
            canvas.curve(zigzag if row < size - 1 else [], theme.WOOD_INK, 1)

    def draw_piece(
        self, canvas: Canvas, centre: Point, seat: int, opacity: float = 1, size: float = 1
    ) -> None:
        colour = theme.HEX_SIDES[seat]
        stone = sprites.ball(
            canvas.across(self.pitch * 0.41 * size), colour, theme.mix(colour, theme.WHITE, 0.4)
        )
        canvas.picture(stone, centre, opacity)

    def mark_colour(self, seat: int) -> Colour:
        return theme.WHITE
