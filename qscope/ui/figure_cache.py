"""Figures are drawn once and kept as pictures, since a page of them takes several frames' time."""

from typing import NamedTuple

import pygame
from pygame import FRect

from qscope.formats.lesson_file import FigurePlan
from qscope.lab.lessons.results import Outcome
from qscope.render import theme
from qscope.render.canvas import Canvas, Point
from qscope.render.figures import Tips, draw_figure


class _Picture(NamedTuple):
    plan: FigurePlan
    outcome: Outcome | None
    size: tuple[float, ...]
    surface: pygame.Surface
    tips: Tips


class FigureCache:
    def __init__(self) -> None:
        self._pictures: dict[int, _Picture] = {}

    def draw(
        self,
        canvas: Canvas,
        number: int,
        box: FRect,
        plan: FigurePlan,
        outcome: Outcome | None,
        pointer: Point,
    ) -> str:
        """Returns the numbers under the pointer."""
        kept, size = self._pictures.get(number), (*box.size, canvas.scale, *theme.PANEL)
        if not (kept and kept.plan is plan and kept.outcome is outcome and kept.size == size):
            surface = pygame.Surface((canvas.px(box.width), canvas.px(box.height)), depth=32)
            surface.fill(theme.BACKGROUND)
            own = Canvas(surface, canvas.scale)
            tips = draw_figure(own, own.box.copy(), plan, outcome)
            kept = self._pictures[number] = _Picture(plan, outcome, size, surface, tips)
        canvas.surface.blit(kept.surface, canvas.device(box))
        return kept.tips((pointer[0] - box.left, pointer[1] - box.top))
