"""The three hands of rock-paper-scissors, drawn as gloves."""

from functools import lru_cache

import pygame
from pygame import Surface, Vector2

from qscope.render import theme

# Each part is a rounded bar (x1, y1, x2, y2, radius) in a 100-unit square, pointing right.
Bar = tuple[float, float, float, float, float]
PALM: list[Bar] = [(36, 44, 36, 60, 17), (36, 44, 46, 42, 15), (36, 60, 46, 63, 14)]
CURLED: list[Bar] = [
    (54, 70, 62, 70, 6),
    (54, 59, 67, 59, 6.6),
    (54, 47, 69, 47, 6.8),
    (52, 35, 67, 35, 6.8),
]
FLAT: list[Bar] = [
    (50, 70, 79, 74, 5.8),
    (50, 59, 88, 60, 6.3),
    (50, 47, 92, 46, 6.5),
    (50, 35, 87, 32, 6.5),
]
SPLIT: list[Bar] = [(52, 47, 91, 52, 6.5), (50, 36, 87, 21, 6.5)]
FINGERS = (CURLED, FLAT, CURLED[:2] + SPLIT)
THUMBS: tuple[Bar, ...] = ((38, 35, 55, 49, 7), (35, 36, 50, 15, 7), (38, 38, 55, 57, 7))
EDGE = 1.5


def _bar(picture: Surface, bar: Bar, grow: float, colour: theme.Colour) -> None:
    unit = picture.get_width() / 100
    start, end, radius = Vector2(bar[:2]) * unit, Vector2(bar[2:4]) * unit, (bar[4] + grow) * unit
    side = (end - start).normalize().rotate(90) * radius
    pygame.draw.polygon(picture, colour, [start + side, end + side, end - side, start - side])
    for point in (start, end):
        pygame.draw.circle(picture, colour, point, radius)


@lru_cache(maxsize=48)
def glove(throw: int, seat: int, pixels: int) -> Surface:
    """The left seat's hand points right, and the right seat's left."""
    size = pixels * (2 if pixels > 120 else 4)
    picture = Surface((size, size), pygame.SRCALPHA)
    picture.fill((*theme.GLOVE_EDGE, 0))
    for bar in PALM:
        _bar(picture, bar, EDGE, theme.GLOVE_EDGE)
    for bar in (*FINGERS[throw], THUMBS[throw]):
        _bar(picture, bar, EDGE, theme.GLOVE_EDGE)
        _bar(picture, bar, 0, theme.GLOVE)
        if bar is FINGERS[throw][-1]:
            for part in PALM:
                _bar(picture, part, 0, theme.GLOVE)
    _bar(picture, (33, 44, 33, 56, 14), 0, theme.GLOVE)  # the thumb grows out of the palm
    cuff = pygame.Rect([round(number * size / 100) for number in (3, 33, 21, 38)])
    pygame.draw.rect(picture, theme.ON_DARK.SLEEVES[seat], cuff, border_radius=size // 18)
    return pygame.transform.flip(
        pygame.transform.smoothscale(picture, (pixels, pixels)), bool(seat), False
    )
