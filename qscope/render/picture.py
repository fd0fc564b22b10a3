"""A position as an array of pixels."""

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
