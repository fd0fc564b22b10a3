"""Line charts."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from pygame import FRect

from qscope.render import theme
from qscope.render.canvas import Canvas, Point, cut_bottom, cut_left, cut_top
from qscope.render.words import amount, reading


def wants_log_axis(curves: Mapping[str, Sequence[Point]]) -> bool:
    """Whether a change of speed has crowded the early points into the left edge."""
    return any(len(c) > 8 and 0 < c[len(c) // 4][0] < c[-1][0] / 100 for c in curves.values())


def return_span(curves: Mapping[str, Sequence[Point]]) -> tuple[float, float]:
    """The first episodes are off the scale, or they would flatten all the rest."""
    returns = [[value for _, value in curve] for curve in curves.values() if curve] or [[0.0]]
    high, usual = max(map(max, returns)), min(median(c[len(c) // 2 :]) for c in returns)
    low = max(min(map(min, returns)), high - 3 * max(high - usual, abs(high)))
    return min(low, high - (0.2 * abs(high) or 1)), high


def draw_chart(
    canvas: Canvas,
    box: FRect,
    curves: Mapping[str, Sequence[Point]],
    *,
    span: tuple[float, float] | None = None,
    label: Callable[[float], str] = reading,
    log: bool = False,
    unit: str = "",
    last: float = 0,
    level: float | None = None,
    legend: bool = True,
    latest: bool = True,
) -> Callable[[Point], Point]:
    """Curves on an axis from 0 to at least `last`. A named one is listed with its `latest` value.

    `level` is marked with a dashed line.

    Returns the function from a data point to its place.
    """
    canvas.fill(box, theme.BACKGROUND, 8)
    plot = box.inflate(-20, -20)
    named = [name for name in curves if name and legend]
    if named:
        x, y = cut_top(plot, 12, gap=10).midleft
        for name, colour in zip(named, theme.SERIES, strict=False):
            canvas.disc((x + 4, y), 4, colour)
            room = (plot.width + 11) / len(named) - 62
            x += 12 + canvas.text(name, (x + 12, y), 13, theme.MUTED, width=max(room, 46)) + 5
            value = label(curves[name][-1][1]) if curves[name] else "…"
            x += canvas.text(value * latest, (x, y), 13, bold=True) + 11
    points = [point for curve in curves.values() for point in curve]
    low, high = span or (0, max((y for _, y in points), default=0) or 1)
    right = max(last, 10, *(x for x, _ in points))
    left = min((x for x, _ in points if x > 0), default=1) if log else 0
    if unit:
        footer = cut_bottom(plot, 8, gap=8)
        axis = f"{amount(right)} {unit}" + (", log scale" if log else "")
        canvas.text(axis, footer.midright, 12, theme.MUTED, align="right")
    levels = (low, (low + high) / 2, high) if span and plot.height > 44 else (low, high)
    if len(set(map(label, levels))) < len(levels):
        label = lambda value: f"{value:.5g}".replace("-", "−")  # noqa: E731
    gutter = cut_left(plot, max(26, *(canvas.width(label(tick), 12) for tick in levels)), gap=6)

    def place(point: Point) -> Point:
        x, y = point
        along = math.log(max(x, left) / left) / math.log(max(right / left, 2)) if log else x / right
        up = min(1, max(0, (y - low) / (high - low)))
        return plot.left + along * plot.width, plot.bottom - up * plot.height

    for tick in levels:
        y = place((right, tick))[1]
        canvas.rule((plot.left, y), (plot.right, y), theme.CONTROL)
        canvas.text(label(tick), (gutter.right, y), 12, theme.MUTED, align="right")
    if level is not None:
        y = place((right, level))[1]
        canvas.dashes((plot.left, y), (plot.right, y), theme.TEXT)
    for curve, colour in zip(curves.values(), theme.SERIES, strict=False):
        stride = 1 + int(len(curve) / (plot.width / 2))
        places = [place(point) for point in (*curve[:-1:stride], *curve[-1:])]
        canvas.curve(places, colour)
        for end in places[-1:]:
            canvas.disc(end, 3, colour)
    return place
