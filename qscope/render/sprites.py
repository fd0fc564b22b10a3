"""Small smooth pictures in device pixels, made once and kept."""

import math
import re
from functools import cache, lru_cache

import numpy as np
import pygame
from pygame import Surface

from game.documents import SHIPPED
from qscope.render.theme import Colour

LONGEST = 20_000  # letters of a paragraph
WORDS = re.compile(r"(\s*)([^\s\u2e80-\uffff]{1,32}|\S)")  # East Asian lines break anywhere
EAST_ASIAN = (
    "notosanscjksc,notosanscjkjp,sourcehansans,pingfangsc,pingfang,hiraginosansgb,arialunicodems,"
    "microsoftyahei,microsoftyaheimicrosoftyaheiui,yugothic,malgungothic,wenquanyimicrohei,"
    "wenquanyizenhei,droidsansfallback"
)


@cache
def font(pixels: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    weight = "Semibold" if bold else "Regular"
    return pygame.Font(SHIPPED / "assets" / "fonts" / f"SourceSans3-{weight}.ttf", pixels)


@cache
def _system_font(pixels: int) -> pygame.Font | None:
    path = pygame.font.match_font(EAST_ASIAN)
    return pygame.Font(path, pixels) if path else None


def font_for(text: str, pixels: int, bold: bool) -> pygame.Font:
    """Ours has no Chinese, Japanese or Korean, in which many Go records are written."""
    own = font(pixels, bold)
    return (max(text, default="") >= "\u2e80" and _system_font(pixels)) or own


@lru_cache(maxsize=1500)
def lettering(text: str, pixels: int, bold: bool, colour: Colour) -> Surface:
    return font_for(text, pixels, bold).render(text, True, colour)


@lru_cache(maxsize=4000)
def text_width(text: str, pixels: int, bold: bool) -> int:
    return font_for(text, pixels, bold).size(text)[0]


@lru_cache(maxsize=1500)
def shortened(text: str, pixels: int, bold: bool, width: float) -> str:
    """`text` on one line, ending in an ellipsis if it has to be cut."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[:400])
    if text_width(text, pixels, bold) <= width:
        return text
    while text and font_for(text, pixels, bold).size(f"{text}…")[0] > width:
        text = text[: -1 - len(text) // 50]
    return f"{text.rstrip()}…"


@lru_cache(maxsize=500)
def wrapped(text: str, pixels: int, bold: bool, width: float) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text[:LONGEST].replace("\0", "").split("\n"):
        lines.append("")
        for space, word in WORDS.findall(paragraph):
            longer = (lines[-1] + " " * bool(space) + word).lstrip()
            if not lines[-1] or text_width(longer, pixels, bold) <= width:
                lines[-1] = longer
            else:
                lines.append(word)
    return tuple(lines)


@lru_cache(maxsize=16)
def _grid(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pixel's offset from the middle of a square, and its distance."""
    x, y = np.indices((size, size), np.float32) - (size - 1) / 2
    return x, y, np.hypot(x, y)


def _painted(colour: Colour, coverage: np.ndarray) -> Surface:
    picture = Surface(coverage.shape, pygame.SRCALPHA)
    picture.fill(colour)
    pygame.surfarray.pixels_alpha(picture)[...] = np.clip(coverage, 0, 1) * 255
    return picture


@lru_cache(maxsize=400)
def disc(size: int, colour: Colour, line: float = 0, dashes: int = 0) -> Surface:
    """A disc `size` across or, with a `line` width, a ring."""
    x, y, distance = _grid(size)
    coverage = size / 2 + 0.3 - distance
    if line:
        coverage = np.minimum(coverage, distance - size / 2 + line + 0.6)
    if dashes:
        along = np.sin(np.arctan2(y, x) * dashes) * size / (2 * dashes)
        coverage = np.minimum(coverage, along + 0.8)
    return _painted(colour, coverage)


@lru_cache(maxsize=64)
def ball(size: int, colour: Colour, glint: Colour) -> Surface:
    """A disc lit from the upper left."""
    x, y, _ = _grid(size)
    light = (
        np.clip(1 - np.hypot(x + size / 6, y + size / 5) / (size * 0.62), 0, 1)[..., None] ** 1.5
    )
    picture = disc(size, colour).copy()
    pygame.surfarray.pixels3d(picture)[...] = colour + np.subtract(glint, colour) * light
    return picture


@lru_cache(maxsize=100)
def stroke(dx: int, dy: int, width: float, colour: Colour) -> Surface:
    """A line with round ends, centred in its picture."""
    shape = (abs(dx) + math.ceil(width) + 2, abs(dy) + math.ceil(width) + 2)
    x, y = np.ogrid[: shape[0], : shape[1]]
    px, py = (
        (x - (shape[0] - 1) / 2).astype(np.float32),
        (y - (shape[1] - 1) / 2).astype(np.float32),
    )
    along = np.clip((px * dx + py * dy) / max(1, dx * dx + dy * dy), -0.5, 0.5)
    return _painted(colour, width / 2 + 0.5 - np.hypot(px - along * dx, py - along * dy))


def _joined(size: int, strokes: list[tuple[Surface, tuple[float, float]]]) -> Surface:
    """Pictures put together, each centred at its offset from the middle."""
    picture = Surface((size, size), pygame.SRCALPHA)
    for part, (x, y) in strokes:
        corner = round((size - part.get_width()) / 2 + x), round((size - part.get_height()) / 2 + y)
        picture.blit(part, corner, special_flags=pygame.BLEND_RGBA_MAX)
    return picture


@lru_cache(maxsize=64)
def arrow(length: int, way: tuple[int, int], colour: Colour) -> Surface:
    """`way` is one step (down, right)."""
    barb, width = 2 * max(2, round(min(length / 6, 2 + length / 10))), round(1.2 + length / 28, 1)
    length += length % 2
    parts = [(stroke(length, 0, width, colour), (0.0, 0.0))]
    for side in (-1, 1):
        parts.append(
            (stroke(barb, side * barb, width, colour), ((length - barb) / 2, -side * barb / 2))
        )
    turn = math.degrees(math.atan2(-way[0], way[1]))
    return pygame.transform.rotate(
        _joined(length + 2 * math.ceil(width) + math.ceil(width) % 2 + 4, parts), round(turn)
    )


@lru_cache(maxsize=4)
def saltire(size: int, colour: Colour) -> Surface:
    """The two diagonals of a square."""
    return _joined(size, [(stroke(size, rise, 1.4, colour), (0, 0)) for rise in (size, -size)])
