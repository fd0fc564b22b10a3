"""Small pictures: a position as an array of pixels, and the window's icon."""

import numpy as np
import pygame
from numpy.typing import NDArray

from qscope.lab.scene import Frame
from qscope.render import theme
from qscope.render.canvas import Canvas
from qscope.render.looks import make_look

UNITS = 640  # the side in layout units, whatever it is in pixels


def picture_of(frame: Frame, side: int) -> NDArray[np.uint8]:
    """RGB, as [row, column, channel]."""
    surface = pygame.Surface((side, side), depth=32)
    surface.fill(theme.BACKGROUND)
    canvas = Canvas(surface, side / UNITS)
    make_look(frame.scene.game, canvas.box.inflate(-16, -16)).draw(canvas, frame)
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1))


def icon(side: int = 128) -> pygame.Surface:
    """A Q, made of a lens and its handle, over a good move and a bad one."""
    canvas = Canvas(pygame.Surface((side, side), pygame.SRCALPHA), side / 64)
    canvas.fill(canvas.box, theme.INK, 14)
    canvas.ring((30, 30), 21, theme.WHITE, 5.5)
    canvas.stroke((42, 42), (53, 53), theme.WHITE, 7)
    canvas.disc((25, 26), 6.5, theme.GOOD)
    canvas.disc((36, 35), 4.5, theme.BAD)
    return canvas.surface
