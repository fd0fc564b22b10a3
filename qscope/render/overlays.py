"""An agent's values drawn over any game, through its look's `place` for each move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from pygame import FRect

from agents.exact.truth import why_unsolved
from agents.values import MoveValue, MoveValues
from game.base import Game
from qscope.lab.field import Field
from qscope.lab.scene import Scene
from qscope.render import theme
from qscope.render.canvas import Canvas, Point, columns
from qscope.render.looks.base import Look
from qscope.render.theme import Colour
from qscope.render.words import amount, percent, signed

CROWDED = 25  # with more moves than this,
NUMBERED = 8  # only this many get numbers
BEST, UNTRIED = "best", "never tried"  # the keys of a legend
LEGIBLE = 15  # a numbered badge is no smaller, even if it overlaps its neighbours
KINDS = ("q", "exact", "search", "prediction", "policy", "fixed")  # the most telling first
ROOMY = 21  # a badge of this radius has room for two lines


@dataclass(frozen=True)
class Overlay:
    title: str
    meaning: str
    measure: Callable[[MoveValue], float | None]  # None where there is nothing to show
    colour: Callable[[float, float], Colour]  # from a measure and the highest on the board
    text: Callable[[float], str]

    def shade(self, share: float) -> Colour:
        """The colour at `share` of the way along its scale."""
        return self.colour(2 * share - 1 if self.text is signed else share, 1)


Q = Overlay(
    "Q-values",
    "The return that the agent expects after each move. A win is +1 and a loss −1.",
    lambda value: value.q,
    lambda q, top: theme.value_colour(q),
    signed,
)
POLICY = Overlay(
    "Policy",
    "How probable the agent makes each move.",
    lambda value: value.probability or (0.0 if value.q is not None else None),
    lambda probability, top: theme.chance_colour(probability / (top or 1)),
    percent,
)
VISITS = Overlay(
    "Visits",
    "How often the agent has tried each move from this very position. Counts are kept for a "
    "limited number of positions; the least used are forgotten.",
    lambda value: value.visits or None,
    lambda visits, top: theme.visits_colour(visits / top),
    amount,
)
STATE_VALUES = replace(
    Q, title="Values", meaning="The value of each cell: the return that the agent expects from it."
)
TRUTH = replace(Q, title="Truth", meaning="The exact value of each move, from a solver.")
ERROR = replace(
    Q,
    title="Error",
    meaning="The agent's value less the exact one. For a policy, the value that it loses through "
    "each move; in rock-paper-scissors, each probability less a third.",
)
OVERLAYS = (Q, POLICY, VISITS, TRUTH, ERROR)
FIELD_OVERLAYS = (Q, POLICY, VISITS, STATE_VALUES, TRUTH, ERROR)  # for a gridworld


class Holdings(NamedTuple):
    """What an agent has to show."""

    kind: str = "q"
    visits: bool = True
    q: bool = True
    state_values: bool = True


def holdings(values: Mapping[int, MoveValues], field: Field | None) -> Holdings | None:
    if field:
        visits, q = bool(np.isfinite(field.visits).any()), bool(np.isfinite(field.q).any())
        valued = bool(np.isfinite(field.value).any())
        return Holdings(field.kind, visits, field.kind != "prediction" or q, valued)
    if not values:
        return None
    seen = min(values.values(), key=lambda seen: KINDS.index(seen.kind))
    visits = next(iter(seen.moves.values())).visits is not None
    q = seen.kind != "prediction" or any(value.q is not None for value in seen.moves.values())
    return Holdings(seen.kind, visits, q)


def why_not(overlay: Overlay, has: Holdings, game: Game) -> str:
    """Why there is nothing to show in an overlay; empty if there is."""
    if overlay in (TRUTH, ERROR):
        return why_unsolved(game)
    if has.kind == "fixed" and overlay is not POLICY:
        return "This agent plays by fixed odds: no Q-values or visits."
    if has.kind == "policy" and (
        overlay is Q or (overlay is STATE_VALUES and not has.state_values)
    ):
        return "This agent plays by probabilities, and shows no Q-values."
    if overlay is Q and not has.q:
        return "It predicts the values of states, not of moves."
    return (
        "It never tries a move: it works them out." if overlay is VISITS and not has.visits else ""
    )


def _draw_untried(canvas: Canvas, look: Look, centre: Point, labelled: bool) -> None:
    radius = look.radius * (0.92 if labelled else 0.45)
    if labelled and look.ground:
        canvas.disc(centre, radius, look.ground)
    canvas.ring(centre, radius, look.faint, 1.5, dashes=12 if labelled else 6)
    for line, word in enumerate(("never", "tried") if labelled else ()):
        size = min(15, radius * 0.52)
        at = centre[0], centre[1] + (line - 0.55) * size
        canvas.text(word, at, size, look.faint, align="centre")


def _draw_badge(
    canvas: Canvas, centre: Point, radius: float, fill: Colour, text: str, under: str
) -> None:
    canvas.disc(centre, radius, fill)
    (x, y), ink = centre, theme.ink_on(fill)
    if radius < ROOMY:
        short = text.replace("0.", ".", 1) if text[0] in "+−" else text
        canvas.text(
            short,
            centre,
            radius * (0.66 if len(short) > 4 or short == "100%" else 0.8),
            ink,
            bold=True,
            align="centre",
        )
        return
    size = min(24, radius * 0.6)
    canvas.text(text, (x, y - size * 0.25 * bool(under)), size, ink, bold=True, align="centre")
    canvas.text(
        under, (x, y + size * 0.72), size * 0.74, theme.mix(fill, ink, 0.85), align="centre"
    )


def draw_overlay(
    canvas: Canvas,
    look: Look,
    scene: Scene,
    overlay: Overlay,
    values: MoveValues,
    seat: int,
    played: str | None,
) -> bool:
    """A move already `played` always gets its number. Says whether any is marked never tried."""
    untried = False
    places = {move: place for move in values.moves if (place := look.place(move, seat))}
    measured = {m: v for m in places if (v := overlay.measure(values.moves[m])) is not None}
    low, top = min(measured.values(), default=0.0), max(measured.values(), default=0.0)
    # By Q alone, a search's top moves would be those that won their single playout.
    ranked = (
        list(measured)
        if overlay.text is signed
        else sorted(measured, key=lambda move: -measured[move])
    )
    crowded = len(places) > CROWDED
    numbered = set(ranked[:NUMBERED] if crowded else ranked)
    if crowded and overlay is POLICY and len(ranked) > NUMBERED:
        # Of many equally probable moves, none is a top move.
        numbered = {move for move in numbered if measured[move] > measured[ranked[NUMBERED]]}
    numbered |= measured.keys() & {played}
    for move, centre in places.items():
        if move in numbered or look.covers(scene, move):
            continue
        if move in measured:
            size = 0.16 + round(6 * (measured[move] - low) / (top - low or 1)) / 22
            canvas.disc(centre, look.radius * size, overlay.colour(measured[move], top), 0.7)
        elif values.moves[move].visits == 0 and overlay is not POLICY and values.kind != "search":
            untried = True
            _draw_untried(canvas, look, centre, not crowded and look.radius >= ROOMY)
    for move in reversed([move for move in ranked if move in numbered]):
        centre, value = places[move], values.moves[move]
        radius = look.radius * (0.72 if look.covers(scene, move) and look.radius > ROOMY else 1)
        radius = max(radius, LEGIBLE)
        if move in values.best:
            canvas.disc(centre, radius + min(3.5, radius * 0.14), theme.BEST)
        under = percent(value.probability) if overlay is Q else ""
        fill = overlay.colour(measured[move], top)
        _draw_badge(canvas, centre, radius, fill, overlay.text(measured[move]), under)
    for move in values.best if len(values.best) <= NUMBERED else ():
        if move in places and move not in numbered:
            canvas.ring(places[move], look.radius + 2, theme.BEST, 2.5)
    return untried


def legend_ends(overlay: Overlay, whose: str, by_loss: bool = False) -> tuple[str, str]:
    """The words at the two ends of a scale, which say whose view it takes."""
    return {
        POLICY: ("Unlikely", f"Likeliest for {whose}"),
        VISITS: ("Rarely tried", f"Most tried by {whose}"),
        ERROR: ("Loses value", "") if by_loss else ("Too low", "Too high"),
    }.get(overlay, (f"Bad for {whose}", f"Good for {whose}"))


def draw_legend(
    canvas: Canvas, box: FRect, overlay: Overlay, ends: tuple[str, str], keys: Sequence[str]
) -> None:
    """The colour scale, then the marks named in `keys`."""
    keys = keys if box.width > 440 else ()
    widths = [canvas.width(text, 13) for text in (*ends, *keys)]
    bar = max(50, min(150, box.width - sum(widths) - 36 * len(keys) - 24))
    x, y = box.centerx - (sum(widths) + bar + 16 + 36 * len(keys)) / 2, box.centery
    x += canvas.text(ends[0], (x, y), 13, theme.MUTED) + 8
    for step, strip in enumerate(columns(FRect(x, y - 4, bar, 8), 33, gap=0)):
        canvas.fill(strip.inflate(1, 0), overlay.shade(step / 32))
    x += bar + 8
    x += canvas.text(ends[1], (x, y), 13, theme.MUTED)
    for key in keys:
        if key == BEST:
            canvas.ring((x + 24, y), 7, theme.BEST, 1.6)
        elif BEST in keys:
            canvas.ring((x + 24, y), 7, theme.MUTED, 1.6, dashes=6)
        else:  # a gridworld has no rings, and is hatched instead
            for shift in (20, 25):
                canvas.stroke((x + shift - 4, y + 5), (x + shift + 6, y - 5), theme.MUTED, 1.4)
        x += 36 + canvas.text(key, (x + 36, y), 13, theme.MUTED)
