"""What every look offers, and what the looks of boards share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
from pygame import FRect

from game.base import Game
from qscope.lab.scene import Frame, Scene
from qscope.render import theme
from qscope.render.canvas import Canvas, Point, centred
from qscope.render.theme import Colour


class Motion(NamedTuple):
    """A move being animated."""

    before: Scene | None = None
    progress: float = 1.0


STILL = Motion()


class Look(ABC):
    seconds: ClassVar[float] = 0.16  # that a move's animation takes
    ground: ClassVar[Colour | None] = None  # to lay under words that lines would cross
    box: FRect
    radius: float  # of a value's badge

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        self.game, self.miniature = game, miniature

    @property
    def faint(self) -> Colour:
        """For thin marks on this board."""
        return theme.MUTED

    @abstractmethod
    def place(self, move: str, seat: int) -> Point | None:
        """Where a move's value is shown, if it has a place."""

    @abstractmethod
    def move_at(self, point: Point) -> tuple[str, int | None] | None:
        """The move under the pointer and, where each seat has its own places, whose it is."""

    @abstractmethod
    def draw(self, canvas: Canvas, frame: Frame, motion: Motion = STILL) -> None: ...

    @abstractmethod
    def preview(self, canvas: Canvas, scene: Scene, move: str, seat: int) -> None:
        """Show what a click would do."""

    def draw_players(self, canvas: Canvas, players: Sequence[tuple[str, str]]) -> None:  # noqa: B027
        """Each seat's name and what it is doing, for a look that shows the players themselves."""

    def draw_choices(self, canvas: Canvas, moves: frozenset[str], seat: int) -> None:  # noqa: B027
        """Show a human the legal moves, on a board where they are hard to see."""

    def covers(self, scene: Scene, move: str) -> bool:
        """Whether a piece lies on this move's place."""
        return False


class CellLook(Look):
    """Rows and columns of cells."""

    origin: Point  # the top left corner of the cells
    pitch: float

    def centre(self, cell: int) -> Point:
        row, column = divmod(cell, self.game.shape[1])
        return self.origin[0] + (column + 0.5) * self.pitch, self.origin[1] + (
            row + 0.5
        ) * self.pitch

    def cell_at(self, point: Point) -> int | None:
        column, row = (int((point[axis] - self.origin[axis]) // self.pitch) for axis in (0, 1))
        rows, columns = self.game.shape
        return row * columns + column if 0 <= row < rows and 0 <= column < columns else None


class BoardLook(CellLook):
    """Two players' pieces on cells. Unless a subclass says otherwise, a move is a cell."""

    @abstractmethod
    def draw_board(self, canvas: Canvas) -> None: ...

    @abstractmethod
    def draw_piece(
        self, canvas: Canvas, centre: Point, seat: int, opacity: float = 1, size: float = 1
    ) -> None: ...

    @abstractmethod
    def mark_colour(self, seat: int) -> Colour:
        """A colour that shows on this seat's pieces."""

    def place(self, move: str, seat: int) -> Point | None:
        cell = self.game.move_numbers[move]
        return self.centre(cell) if cell < self.game.shape[0] * self.game.shape[1] else None

    def move_at(self, point: Point) -> tuple[str, int | None] | None:
        cell = self.cell_at(point)
        return None if cell is None else (self.game.move_names[cell], None)

    def covers(self, scene: Scene, move: str) -> bool:
        return bool(scene.board.flat[self.game.move_numbers[move]])

    def preview(self, canvas: Canvas, scene: Scene, move: str, seat: int) -> None:
        if centre := self.place(move, seat):
            self.draw_piece(canvas, centre, seat, opacity=0.55)

    def draw_arrival(self, canvas: Canvas, cell: int, seat: int, progress: float) -> None:
        size = 1 + 0.06 * round(4 * (1 - progress))
        self.draw_piece(canvas, self.centre(cell), seat, 0.3 + 0.7 * progress, size)

    def draw_change(self, canvas: Canvas, cell: int, seat: int, progress: float) -> None:
        """A piece that becomes this seat's."""
        self.draw_arrival(canvas, cell, seat, progress)

    def lay_out_square(self, area: FRect, margin: float) -> None:
        side = min(area.size)
        self.box = centred(area, side, side)
        self.origin = self.box.left + margin, self.box.top + margin
        self.pitch = (side - 2 * margin) / self.game.shape[0]

    def draw_coordinates(self, canvas: Canvas, margin: float, colour: Colour) -> None:
        rows, columns = self.game.shape
        names, size = self.game.move_names, min(13, max(11, self.pitch * 0.4))
        for row in range(rows):
            at = self.box.left + margin, self.centre(row * columns)[1]
            canvas.text(names[row * columns][1:], at, size, colour, align="centre")
        for column in range(columns):
            at = self.centre(column)[0], self.box.bottom - margin
            canvas.text(names[column][0].upper(), at, size, colour, align="centre")

    def draw(self, canvas: Canvas, frame: Frame, motion: Motion = STILL) -> None:
        scene, moving = frame.scene, motion.progress < 1
        self.draw_board(canvas)
        now = scene.board.ravel()
        before = motion.before.board.ravel() if moving and motion.before else now
        for cell in np.flatnonzero(now | before).tolist():
            if now[cell] == before[cell]:
                faded = cell in scene.dead or (scene.line and not moving and cell not in scene.line)
                self.draw_piece(canvas, self.centre(cell), now[cell] - 1, 0.45 if faded else 1)
            elif now[cell] and before[cell]:
                self.draw_change(canvas, cell, now[cell] - 1, motion.progress)
            elif now[cell]:
                self.draw_arrival(canvas, cell, now[cell] - 1, motion.progress)
            else:
                self.draw_piece(canvas, self.centre(cell), before[cell] - 1, 1 - motion.progress)
        if not moving:
            self.draw_marks(canvas, frame)

    def draw_marks(self, canvas: Canvas, frame: Frame) -> None:
        """The winning line, the last move, and an exploring move."""
        scene = frame.scene
        for ends in pairwise(map(self.centre, scene.line)):
            canvas.stroke(*ends, self.line_colour(), max(1.5, self.pitch * 0.07))
        if self.miniature:
            return
        for cell in {scene.last_cell, frame.explored_cell}:
            if cell is None or not scene.board.flat[cell]:
                continue
            centre, radius = self.mark_place(cell), min(12, self.pitch * 0.22)
            if cell == frame.explored_cell:
                canvas.ring(centre, radius * 1.2 + 1, theme.INK, radius * 0.35 + 2)
                canvas.ring(centre, radius * 1.2, theme.EXPLORING, radius * 0.35)
            else:
                canvas.disc(centre, radius * 0.6, self.mark_colour(scene.board.item(cell) - 1))

    def mark_place(self, cell: int) -> Point:
        return self.centre(cell)

    def line_colour(self) -> Colour:
        return theme.WHITE
