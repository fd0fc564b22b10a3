"""Every colour, named by its role. Good and bad are blue and orange, which colour-blind eyes tell
apart, and no meaning rests on colour alone."""

from types import SimpleNamespace

Colour = tuple[int, int, int]

BACKGROUND = (16, 19, 24)
PANEL = (24, 28, 36)
CONTROL = (35, 41, 53)
CONTROL_HOVER = (49, 57, 73)
RULE = (52, 59, 74)
TEXT = (232, 236, 244)
MUTED = (152, 162, 180)
DISABLED = (92, 100, 116)
ACCENT = (124, 156, 255)
ACCENT_HOVER = (152, 178, 255)
ON_ACCENT = (14, 18, 30)
ALERT = (255, 170, 120)
SHADOW = (0, 0, 0)

GOOD = (61, 143, 224)
NEUTRAL = (78, 86, 106)
BAD = (232, 129, 58)
LIKELY = (139, 110, 240)
VISITED = (34, 168, 148)
EXPLORING = (217, 139, 255)
BEST = (255, 255, 255)
TRACE = (248, 208, 78)
PIN = (255, 138, 196)
HINT = (94, 224, 178)
SERIES = (
    ACCENT,
    (94, 214, 174),
    (240, 190, 96),
    (240, 128, 168),
    (186, 150, 250),
    (110, 204, 236),
    (236, 136, 96),
    (196, 204, 218),
)

WOOD = (217, 183, 119)
WOOD_INK = (98, 76, 40)
STONES = ((24, 26, 30), (232, 233, 228))
STONE_GLINTS = ((76, 80, 88), (255, 255, 255))
MARKS = ((238, 241, 248), (246, 200, 98))
RACK = (42, 62, 122)
DISCS = ((214, 62, 70), (248, 208, 78))
FELT = (34, 112, 78)
FELT_DARK = (20, 70, 50)
FELT_LIGHT = (176, 214, 192)
HEX_SIDES = ((196, 48, 58), (36, 78, 190))
WALL = (176, 182, 196)
GOAL = (44, 124, 90)
ABYSS = (4, 5, 8)
WATER = (10, 30, 62)
COIN = (248, 208, 78)
GLOVE = (240, 236, 226)
GLOVE_EDGE = (52, 54, 66)
SLEEVES = (ACCENT, (240, 190, 96))

WHITE, INK = BEST, ON_ACCENT  # for marks on a piece or a coloured cell, in either theme

LIGHT = {
    "BACKGROUND": (232, 235, 241),
    "PANEL": (251, 252, 254),
    "CONTROL": (218, 223, 233),
    "CONTROL_HOVER": (201, 208, 223),
    "RULE": (190, 197, 212),
    "TEXT": (20, 25, 36),
    "MUTED": (76, 86, 106),
    "DISABLED": (140, 148, 165),
    "ACCENT": (48, 86, 208),
    "ACCENT_HOVER": (34, 66, 176),
    "ON_ACCENT": (255, 255, 255),
    "ALERT": (176, 62, 8),
    "EXPLORING": (158, 52, 214),
    "BEST": (20, 25, 36),
    "PIN": (204, 40, 128),
    "HINT": (0, 150, 104),
    "MARKS": ((34, 42, 62), (200, 122, 0)),
    "SLEEVES": ((48, 86, 208), (184, 112, 0)),
    "SERIES": (
        (48, 86, 208),
        (0, 140, 100),
        (196, 122, 0),
        (206, 52, 116),
        (124, 72, 214),
        (0, 136, 184),
        (208, 80, 32),
        (88, 98, 118),
    ),
}
DARK = {name: globals()[name] for name in LIGHT}
ON_DARK = SimpleNamespace(**DARK)  # for a gridworld, whose cells are dark in either theme


def use(light: bool) -> None:
    """Everything drawn from now on is in this theme."""
    globals().update(LIGHT if light else DARK)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def _shade(colour: Colour, strength: float) -> Colour:
    """In 32 steps, so that badges of nearly one shade share a cached picture."""
    return mix(NEUTRAL, colour, round(min(1.0, strength) * 32) / 32)


def value_colour(q: float) -> Colour:
    return _shade(GOOD if q > 0 else BAD, abs(q) ** 0.7)


def chance_colour(probability: float) -> Colour:
    return _shade(LIKELY, probability**0.5)


def visits_colour(share: float) -> Colour:
    return _shade(VISITED, share**0.5)


def ink_on(colour: Colour) -> Colour:
    """The text colour that reads best on `colour`."""
    return INK if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 138 else WHITE
