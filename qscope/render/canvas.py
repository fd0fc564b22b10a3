"""Drawing in layout units, which are scaled to device pixels so that every size is sharp."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import numpy as np
import pygame
from pygame import FRect, Rect, Surface

from qscope.render import sprites, theme
from qscope.render.theme import Colour

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
LINE_HEIGHT = 1.35


class Canvas:
    def __init__(self, surface: Surface, scale: float = 1.0) -> None:
        self.surface, self.scale = surface, scale
        self.box = FRect(0, 0, surface.get_width() / scale, surface.get_height() / scale)
        self.visible = self.box

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def device(self, box: FRect) -> Rect:
        left, top = self.px(box.left), self.px(box.top)
        return Rect(left, top, self.px(box.right) - left, self.px(box.bottom) - top)

    @contextmanager
    def clipped(self, box: FRect) -> Iterator[None]:
        outer, self.visible = self.visible, self.visible.clip(box)
        self.surface.set_clip(self.device(self.visible))
        try:
            yield
        finally:
            self.visible = outer
            self.surface.set_clip(self.device(outer))

    def fill(self, box: FRect, colour: Colour, radius: float = 0) -> None:
        rect = self.device(box)
        r = min(self.px(radius), rect.width // 2, rect.height // 2)
        clip = self.surface.get_clip()
        if r <= 0:
            self.surface.fill(colour, rect.clip(clip))
            return
        self.surface.fill(colour, rect.inflate(0, -2 * r).clip(clip))
        corners = sprites.disc(2 * r, colour)
        for top, y in ((rect.top, 0), (rect.bottom - r, r)):
            self.surface.fill(colour, Rect(rect.left + r, top, rect.width - 2 * r, r).clip(clip))
            self.surface.blit(corners, (rect.left, top), (0, y, r, r))
            self.surface.blit(corners, (rect.right - r, top), (r, y, r, r))

    def card(
        self, box: FRect, colour: Colour, edge: Colour, radius: float, line: float = 1
    ) -> None:
        self.fill(box, edge, radius)
        line = max(line, 1.01 / self.scale)  # or it would round away
        self.fill(box.inflate(-2 * line, -2 * line), colour, radius - line)

    def dim(self) -> None:
        self.surface.fill((90, 90, 90), special_flags=pygame.BLEND_RGB_MULT)

    def rule(self, start: Point, end: Point, colour: Colour, width: float = 1) -> None:
        """A crisp horizontal or vertical line."""
        thick = max(1, self.px(width))
        left, top = (round(at * self.scale - thick / 2) for at in start)
        right, bottom = (round(at * self.scale - thick / 2) + thick for at in end)
        rect = Rect(left, top, right - left, bottom - top)
        self.surface.fill(colour, rect.clip(self.surface.get_clip()))

    def picture(self, sprite: Surface, centre: Point, opacity: float = 1) -> None:
        x = round(centre[0] * self.scale - sprite.get_width() / 2)
        y = round(centre[1] * self.scale - sprite.get_height() / 2)
        sprite.set_alpha(round(255 * opacity))
        self.surface.blit(sprite, (x, y))
        sprite.set_alpha(255)

    def across(self, radius: float) -> int:
        """A circle's size in pixels. Always even, so that circles on one centre line up."""
        return 2 * max(1, self.px(radius))

    def disc(self, centre: Point, radius: float, colour: Colour, opacity: float = 1) -> None:
        self.picture(sprites.disc(self.across(radius), colour), centre, opacity)

    def ring(
        self,
        centre: Point,
        radius: float,
        colour: Colour,
        line: float = 2,
        dashes: int = 0,
        opacity: float = 1,
    ) -> None:
        sprite = sprites.disc(self.across(radius), colour, round(line * self.scale, 1), dashes)
        self.picture(sprite, centre, opacity)

    def stroke(
        self, start: Point, end: Point, colour: Colour, width: float, opacity: float = 1
    ) -> None:
        dx, dy = self.px(end[0] - start[0]), self.px(end[1] - start[1])
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        self.picture(sprites.stroke(dx, dy, round(width * self.scale, 1), colour), middle, opacity)

    def curve(self, points: Sequence[Point], colour: Colour, width: float = 2) -> None:
        """pygame's wide lines are ragged at the joints, so this is a bundle of thin ones."""
        if len(points) < 2:
            return
        reach = (width * self.scale - 1) / 2
        for shift in np.linspace(-reach, reach, math.ceil(2 * reach) + 1):
            for offset in ((shift, 0), (0, shift)):
                thread = np.multiply(points, self.scale) + offset
                pygame.draw.aalines(self.surface, colour, False, thread.tolist())

    def dashes(self, start: Point, end: Point, colour: Colour) -> None:
        """A dashed horizontal or vertical line."""
        count = max(1, round(math.dist(start, end) / 9))
        ends = np.linspace(start, end, 2 * count).tolist()
        for first, last in zip(ends[::2], ends[1::2], strict=True):
            self.rule(first, last, colour, 1.3)

    def width(self, text: str, size: float = 15, bold: bool = False) -> float:
        return sprites.text_width(text, self.px(size), bold) / self.scale

    def text(
        self,
        text: str,
        at: Point,
        size: float = 15,
        colour: Colour | None = None,
        *,
        bold: bool = False,
        align: Align = "left",
        width: float = 2000,
    ) -> float:
        """One line, centred on the height of `at` and cut to `width`. Returns its width."""
        pixels = max(1, self.px(size))
        line = sprites.shortened(text, pixels, bold, self.px(width))
        sprite = sprites.lettering(line, pixels, bold, colour or theme.TEXT)
        shift = {"left": 0, "centre": 0.5, "right": 1}[align] * sprite.get_width()
        top = at[1] * self.scale + 0.33 * pixels - sprites.font_for(line, pixels, bold).get_ascent()
        self.surface.blit(sprite, (round(at[0] * self.scale - shift), round(top)))
        return sprite.get_width() / self.scale

    def lines(self, text: str, width: float, size: float = 14, bold: bool = False) -> Sequence[str]:
        return sprites.wrapped(text, self.px(size), bold, self.px(width))

    def paragraph(
        self,
        text: str,
        box: FRect,
        size: float = 14,
        colour: Colour | None = None,
        align: Align = "left",
    ) -> float:
        """Wrapped text from the top of `box`, cut to fit it. Returns the height used."""
        step = size * LINE_HEIGHT
        lines, room = list(self.lines(text, box.width, size)), max(1, int(box.height / step + 0.1))
        lines[room - 1 :] = [" ".join(lines[room - 1 :])] if len(lines) >= room else []
        x = {"left": box.left, "centre": box.centerx, "right": box.right}[align]
        for number, line in enumerate(lines):
            at = x, box.top + (number + 0.5) * step
            self.text(line, at, size, colour or theme.MUTED, align=align, width=box.width)
        return len(lines) * step

    def caption(self, text: str, at: Point, width: float = 2000) -> None:
        """A small heading. Greek letters keep their case."""
        capitals = "".join(letter.upper() if letter.isascii() else letter for letter in text)
        self.text(capitals.replace(" ", "  "), at, 12, theme.MUTED, bold=True, width=width)


def cut_top(box: FRect, height: float, gap: float = 0) -> FRect:
    """Take a strip off the top of `box`, which shrinks."""
    strip = FRect(box.left, box.top, box.width, height)
    box.top += height + gap
    box.height -= height + gap
    return strip


def cut_bottom(box: FRect, height: float, gap: float = 0) -> FRect:
    box.height -= height + gap
    return FRect(box.left, box.bottom + gap, box.width, height)


def cut_left(box: FRect, width: float, gap: float = 0) -> FRect:
    strip = FRect(box.left, box.top, width, box.height)
    box.left += width + gap
    box.width -= width + gap
    return strip


def cut_right(box: FRect, width: float, gap: float = 0) -> FRect:
    box.width -= width + gap
    return FRect(box.right + gap, box.top, width, box.height)


def columns(box: FRect, count: int, gap: float = 8) -> list[FRect]:
    width = (box.width - gap * (count - 1)) / count
    return [FRect(box.left + n * (width + gap), box.top, width, box.height) for n in range(count)]


def centred(box: FRect, width: float, height: float) -> FRect:
    return FRect(box.centerx - width / 2, box.centery - height / 2, width, height)
