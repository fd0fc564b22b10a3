"""A learner's settings as sliders and switches."""

import math
from collections.abc import Callable

from pygame import FRect

from agents.settings import Knob
from qscope.render.canvas import cut_top
from qscope.render.words import amount
from qscope.ui.controls import Gui


def _stretch(knob: Knob, value: float) -> float:
    """Where a value lies on the slider's scale. A scale of ratios from 0 is shifted by 1."""
    return math.log(max(value, knob.low) + (knob.low == 0)) if knob.log else value


def value_at(knob: Knob, share: float) -> float:
    """The round value nearest to `share` of the way along."""
    value = _stretch(knob, knob.low) + share * (
        _stretch(knob, knob.high) - _stretch(knob, knob.low)
    )
    value = float(f"{math.exp(value) - (knob.low == 0):.2g}") if knob.log else round(value, 2)
    value = min(knob.high, max(knob.low, value))
    return round(value) if knob.kind is int else float(value)


def draw_knob(
    gui: Gui, column: FRect, knob: Knob, value: float, change: Callable[[float], object]
) -> None:
    if knob.kind is bool:
        gui.switch(
            cut_top(column, 26, gap=10),
            knob.label,
            bool(value),
            lambda: change(not value),
            knob.meaning,
        )
        return
    low, high = _stretch(knob, knob.low), _stretch(knob, knob.high)
    shown = amount(value) if knob.kind is int else f"{value:.2g}" if knob.log else f"{value:.2f}"
    share = (_stretch(knob, value) - low) / (high - low)
    gui.slider(
        cut_top(column, 40, gap=8),
        knob.label,
        shown,
        share,
        lambda at: change(value_at(knob, at)),
        knob.meaning,
    )
