"""A gridworld: square tiles, each of which can be coloured as four wedges, and a walker."""

import math
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from game.base import Game
from game.grid import MOVES, Grid
from game.grid_map import CLIFF, FLOOR, GOAL, HOLE, START, WALL
from qscope.lab.scene import Frame, Scene
from qscope.render import sprites, theme
from qscope.render.canvas import Canvas, Point, centred
from qscope.render.looks.base import STILL, CellLook, Motion
from qscope.render.words import plain

Shades = NDArray[
    np.uint32
]  # packed colours by [cell, wedge, stripe]; unequal stripes make a hatching

GROUND = {
    FLOOR: theme.CONTROL,
    START: theme.CONTROL,
    WALL: theme.WALL,
    GOAL: theme.GOAL,
    CLIFF: theme.ABYSS,
    HOLE: theme.WATER,
}
LABELLED = 40  # the pitch from which cells have words
MOST_PITCH = 150


def packed(colour: theme.Colour) -> np.uint32:
    return np.uint32(colour[0] << 16 | colour[1] << 8 | colour[2])


@lru_cache(maxsize=12)
def _shade_numbers(size: tuple[int, int], shape: tuple[int, int], stripe: int) -> NDArray[np.int32]:
    """For each pixel, which of the flattened shades it takes."""
    x, y = (np.arange(length, dtype=np.int32) for length in size)
    across, down = (x + 0.5) * shape[1] / size[0], (y + 0.5) * shape[0] / size[1]
    right, below = (across % 1 - 0.5)[:, None], (down % 1 - 0.5)[None, :]
    wedge = np.where(abs(right) > abs(below), np.where(right > 0, 1, 3), np.where(below > 0, 2, 0))
    cell = down.astype(np.int32)[None, :] * shape[1] + across.astype(np.int32)[:, None]
    striped = (x[:, None] + y[None, :]) // stripe % 4 == 0
    return np.asfortranarray((cell * 4 + wedge) * 2 + striped, np.int32)


class Tiles(CellLook):
    seconds = 0.1
    game: Grid

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        rows, columns = game.shape
        above, below = (0, 0) if miniature else (28, 28)
        self.pitch = min(MOST_PITCH, area.width / columns, (area.height - above - below) / rows)
        self.tiles = centred(area, columns * self.pitch, rows * self.pitch)
        self.box = self.tiles.inflate(0, above + below)
        self.origin, self.radius = self.tiles.topleft, self.pitch * 0.2
        self.kinds = np.frombuffer(self.game.plan.cells.encode(), np.uint8)
        self.walker = self.game.rules.start  # as last drawn

    @property
    def walkable(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, [ord(FLOOR), ord(START)])

    def place(self, move: str, seat: int) -> Point:
        (x, y), (down, right) = self.centre(self.walker), MOVES[move]
        reach = max(14, self.pitch * 0.5)
        return x + right * reach, y + down * reach

    def move_at(self, point: Point) -> tuple[str, int | None] | None:
        """The move that heads most nearly from the walker to the pointer."""
        if self.cell_at(point) is None:
            return None
        return min(MOVES, key=lambda move: math.dist(point, self.place(move, 0))), None

    def wedge_at(self, point: Point) -> tuple[int, str] | None:
        """The cell and the move whose wedge is under the pointer."""
        cell = self.cell_at(point)
        if cell is None or not self.walkable[cell]:
            return None
        x, y = self.centre(cell)
        return cell, max(MOVES, key=lambda m: np.dot(MOVES[m], (point[1] - y, point[0] - x)))

    def preview(self, canvas: Canvas, scene: Scene, move: str, seat: int) -> None:
        arrow = sprites.arrow(
            canvas.px(min(22, max(14, self.pitch * 0.3))), MOVES[move], theme.ON_DARK.ACCENT_HOVER
        )
        canvas.picture(arrow, self.place(move, seat))

    def ground_shades(self) -> Shades:
        palette = np.zeros(128, np.uint32)
        palette[[ord(kind) for kind in GROUND]] = list(map(packed, GROUND.values()))
        return np.broadcast_to(palette[self.kinds, None, None], (len(self.kinds), 4, 2))

    def paint(self, canvas: Canvas, shades: Shades, wedged: bool = False) -> None:
        """The tiles in these colours, with the lines and labels that belong on top."""
        rect, (rows, columns), plan = canvas.device(self.tiles), self.game.shape, self.game.plan
        picture = pygame.Surface(rect.size, depth=32, masks=(0xFF0000, 0xFF00, 0xFF, 0))
        numbers = _shade_numbers(rect.size, (rows, columns), max(1, canvas.px(2)))
        pygame.surfarray.pixels2d(picture).T[...] = shades.ravel().take(numbers.T)
        canvas.surface.blit(picture, rect)
        if wedged and self.pitch >= LABELLED:
            for cell in np.flatnonzero(self.walkable).tolist():
                canvas.picture(
                    sprites.saltire(canvas.px(self.pitch), theme.ON_DARK.BACKGROUND),
                    self.centre(cell),
                    0.6,
                )
        if self.pitch >= 9:
            box, line = self.tiles, 2 if self.pitch >= LABELLED else 1
            for x in np.linspace(box.left, box.right, columns + 1)[1:-1].tolist():
                canvas.rule((x, box.top), (x, box.bottom), theme.ON_DARK.BACKGROUND, line)
            for y in np.linspace(box.top, box.bottom, rows + 1)[1:-1].tolist():
                canvas.rule((box.left, y), (box.right, y), theme.ON_DARK.BACKGROUND, line)
        for cell, reward in plan.cell_rewards.items():
            self._draw_reward(canvas, cell, reward)
        if not self.miniature:
            self._draw_labels(canvas)

    def _draw_reward(self, canvas: Canvas, cell: int, reward: float) -> None:
        (x, y), text = self.centre(cell), plain(reward, sign=True)
        colour = theme.COIN if reward > 0 else theme.ON_DARK.TEXT
        if self.pitch < LABELLED:
            canvas.disc((x, y), max(1.5, self.pitch * 0.2), colour)
            return
        tag = FRect(
            x - self.pitch / 2 + 3,
            y - self.pitch / 2 + 3,
            canvas.width(text, 12, bold=True) + 8,
            16,
        )
        canvas.fill(tag, colour, 8)
        canvas.text(text, tag.center, 12, theme.INK, bold=True, align="centre")

    def _draw_labels(self, canvas: Canvas) -> None:
        plan, size = self.game.plan, min(18, self.pitch * 0.28)
        for cell, kind in enumerate(plan.cells if self.pitch >= LABELLED else ""):
            x, y = self.centre(cell)
            if kind == START:
                canvas.text(
                    "S",
                    (x - self.pitch / 2 + 5, y + self.pitch / 2 - 10),
                    13,
                    theme.WHITE,
                    bold=True,
                )
            elif kind in (GOAL, CLIFF, HOLE) and cell != self.walker:
                word = {GOAL: "Goal", CLIFF: "Cliff", HOLE: "Hole"}[kind]
                ink = theme.ON_DARK.TEXT if kind == GOAL else theme.ON_DARK.MUTED
                canvas.text(
                    word, (x, y - size * 0.55), size, ink, bold=kind == GOAL, align="centre"
                )
                canvas.text(
                    plain(plan.reward(cell), sign=True),
                    (x, y + size * 0.6),
                    size * 0.9,
                    ink,
                    align="centre",
                )
        for column, strength in enumerate(plan.wind if self.pitch >= 20 else ()):
            if strength:
                text = f"{'↑' if strength > 0 else '↓'}{abs(strength)}"
                canvas.text(
                    text,
                    (self.centre(column)[0], self.tiles.bottom + 14),
                    14,
                    theme.ON_DARK.ACCENT_HOVER,
                    align="centre",
                )

    def draw(self, canvas: Canvas, frame: Frame, motion: Motion = STILL) -> None:
        self.follow(frame)
        self.paint(canvas, self.ground_shades())
        self.draw_walker(canvas, frame, motion)

    def follow(self, frame: Frame) -> None:
        if frame.scene.last_cell is not None:
            self.walker = frame.scene.last_cell

    def draw_walker(
        self,
        canvas: Canvas,
        frame: Frame,
        motion: Motion,
        colour: theme.Colour = theme.ACCENT,
        hollow: bool = False,
    ) -> None:
        """A `hollow` walker leaves the number in its cell in view."""
        at = pygame.Vector2(self.centre(self.walker))
        if motion.before and motion.before.last_cell is not None:
            at = at.lerp(self.centre(motion.before.last_cell), 1 - motion.progress)
        radius = max(2.0 if self.miniature else 4.0, min(20, self.pitch * 0.23))
        explored = frame.explored_cell is not None
        colour = theme.ON_DARK.EXPLORING if explored else colour
        if hollow:
            radius, width = min(44, self.pitch * 0.5), min(5, self.pitch * 0.07)
            canvas.ring((at.x, at.y), radius + 1, theme.WHITE, width + 2)
            canvas.ring((at.x, at.y), radius, colour, width)
            return
        if explored:
            canvas.ring((at.x, at.y), radius * 1.6, colour, radius * 0.25)
        canvas.disc((at.x, at.y), radius * 1.18, theme.WHITE)
        canvas.disc((at.x, at.y), radius, colour)
