"""An agent's values over a whole gridworld: Q wedges, policy arrows, state values and visits."""

import warnings
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from game.grid import MOVES
from qscope.lab.field import Field
from qscope.render import sprites, theme
from qscope.render.canvas import Canvas
from qscope.render.looks.tiles import LABELLED, Tiles, packed
from qscope.render.overlays import (
    ERROR,
    POLICY,
    STATE_VALUES,
    TRUTH,
    VISITS,
    Overlay,
    Q,
    legend_ends,
)
from qscope.render.words import amount, percent, plain

ARROWED = 18  # the pitch from which cells have arrows,
NUMBERED = 30  # a number,
WEDGES_NUMBERED = 96  # and each wedge a number
LEVELS = 64


@cache
def _palette(overlay: Overlay) -> NDArray[np.uint32]:
    return np.array([packed(overlay.shade(level / LEVELS)) for level in range(LEVELS + 1)])


def value_span(look: Tiles, overlay: Overlay, fields: Sequence[Field]) -> tuple[float, float]:
    """The values at the two ends of the colour scale. A rare huge penalty must not flatten it."""
    if overlay is ERROR:
        gaps = [field.value if field.kind == "prediction" else field.q for field in fields]
        sizes = np.abs(np.concatenate([gap[look.walkable].ravel() for gap in gaps]))
        sizes = sizes[np.isfinite(sizes)]
        reach = max(0.1, float(np.quantile(sizes, 0.9)) if len(sizes) else 0.0)
        return -reach, reach
    known = np.concatenate([field.value[look.walkable] for field in fields])
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    if high >= 0:  # zero keeps its neutral colour
        reach = max(high, -low) or 1.0
        return -reach, reach
    return low - (0.2 * (high - low) or 1.0), high


def numbers_cells(look: Tiles, overlay: Overlay, field: Field) -> bool:
    """Whether a number stands in the middle of each cell."""
    return look.pitch >= NUMBERED and _by_cell(look, _drawn_as(overlay, field))


def _drawn_as(overlay: Overlay, field: Field) -> Overlay:
    if overlay in (TRUTH, ERROR):
        return STATE_VALUES if field.kind == "prediction" else Q
    return overlay


def _by_cell(look: Tiles, overlay: Overlay) -> bool:
    return overlay is STATE_VALUES or (overlay is VISITS and look.pitch < WEDGES_NUMBERED)


def draw_field(
    canvas: Canvas, look: Tiles, overlay: Overlay, field: Field, span: tuple[float, float]
) -> None:
    walkable, (low, high), overlay = look.walkable, span, _drawn_as(overlay, field)
    with warnings.catch_warnings(action="ignore"):  # NaN passes through, as it should
        if overlay is POLICY:
            shares = field.probability**2  # so that the tiles stay dark enough for the arrows
        elif overlay is VISITS:
            tried = np.where(field.visits > 0, field.visits, np.nan)
            shares = (np.log1p(tried) / np.log1p(np.nanmax(tried))) ** 2
        else:
            q = field.q if overlay is Q else field.value[:, None].repeat(4, axis=1)
            shares = (q - low) / (high - low)
    known = np.isfinite(shares) & walkable[:, None]
    levels = np.rint(np.clip(np.where(known, shares, 0), 0, 1) * LEVELS).astype(np.intp)
    plain_shades = np.where(known, _palette(overlay).take(levels), look.ground_shades()[..., 0])
    untried = ~known & walkable[:, None] & (field.visits == 0)
    shades = np.stack(
        [plain_shades, np.where(untried, packed(theme.ON_DARK.DISABLED), plain_shades)], 2
    )
    look.paint(canvas, shades, wedged=overlay is not STATE_VALUES)
    for cell in np.flatnonzero(known.any(axis=1) & (look.pitch >= ARROWED)).tolist():
        _draw_marks(canvas, look, overlay, field, cell)


def _draw_marks(canvas: Canvas, look: Tiles, overlay: Overlay, field: Field, cell: int) -> None:
    (x, y), pitch = look.centre(cell), look.pitch
    if _by_cell(look, overlay):
        if pitch >= NUMBERED:
            total = field.visits[cell].sum()
            text = amount(total) if overlay is VISITS else plain(field.value[cell])
            size = min(22, max(11, pitch * 0.29))
            canvas.text(text, (x, y), size, theme.WHITE, bold=True, align="centre")
        return
    chances = field.probability[cell].tolist()
    likeliest = [chance for chance in chances if chance == max(chances)]
    for move, way in enumerate(MOVES.values()):
        down, right = way
        spread = overlay is POLICY and LABELLED <= pitch < WEDGES_NUMBERED
        top = overlay is not VISITS and chances[move] in likeliest and len(likeliest) < 4
        if top and len(likeliest) == 1 and not spread:
            canvas.picture(
                sprites.arrow(canvas.px(min(26, max(12, pitch * 0.32))), way, theme.WHITE), (x, y)
            )
        elif top or (spread and chances[move] >= 0.1):
            length = (
                pitch * (0.2 + round(chances[move] * 5) / 20) if spread else min(20, pitch * 0.28)
            )
            arrow = sprites.arrow(canvas.px(length), way, theme.WHITE)
            canvas.picture(arrow, (x + right * length / 2, y + down * length / 2))
        number = {Q: field.q, POLICY: field.probability, VISITS: field.visits}[overlay][cell, move]
        if pitch >= WEDGES_NUMBERED and np.isfinite(number) and (number or overlay is not VISITS):
            text = plain(number) if overlay is Q else overlay.text(number)
            at = x + right * pitch * 0.31, y + down * pitch * 0.36
            canvas.text(text, at, pitch * 0.115 + 1, theme.WHITE, bold=True, align="centre")


def describe_cell(look: Tiles, field: Field, cell: int, word: str = "Q") -> str:
    row, column = divmod(cell, look.game.shape[1])
    lines = [f"Row {row + 1}, column {column + 1}: reward {plain(look.game.plan.reward(cell))}"]
    if field.kind == "prediction" and look.walkable[cell] and np.isfinite(field.value[cell]):
        lines.append(f"{'V' if word == 'Q' else word} {plain(field.value[cell])}")
    for number, move in enumerate(MOVES if look.walkable[cell] else ()):
        q, probability, visits = (array[cell, number].item() for array in field[1:4])
        facts = [f"{word} {plain(q)}"] if q == q else []
        facts += [percent(probability)] if probability == probability else []
        facts += (
            [f"tried {amount(visits)}×" if visits else "never tried"] if visits == visits else []
        )
        lines += [f"{move.capitalize()}: {', '.join(facts)}"] if facts else []
    return "\n".join(lines)


def field_ends(overlay: Overlay, span: tuple[float, float]) -> tuple[str, str]:
    """The words at the two ends of its legend."""
    if overlay in (Q, STATE_VALUES):
        return f"The walker expects {plain(span[0])} or less", plain(span[1])
    return legend_ends(overlay, "the walker")
