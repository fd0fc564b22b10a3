"""The middle of a screen: the choice of overlay, the game with its animation, and the legend."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from time import monotonic

from pygame import FRect

from agents.values import MoveValues
from qscope.lab.field import Field
from qscope.lab.scene import Frame, Scene
from qscope.render import theme
from qscope.render.canvas import Point, cut_bottom, cut_left, cut_top
from qscope.render.field_overlays import describe_cell, draw_field, value_span
from qscope.render.looks import LOOKS, make_look
from qscope.render.looks.base import Look, Motion
from qscope.render.looks.tiles import Tiles
from qscope.render.overlays import (
    BEST,
    FIELD_OVERLAYS,
    OVERLAYS,
    POLICY,
    STATE_VALUES,
    UNTRIED,
    Overlay,
    Q,
    draw_legend,
    draw_overlay,
    legend_ends,
    why_not,
)
from qscope.render.words import move_label, percent, plain, result_title, signed
from qscope.ui.controls import Button, Gui
from qscope.ui.popups import Shortcut
from qscope.ui.regions import Region

FIELD_MARKS = (
    "Each wedge of a cell is the move towards that side, and arrows show the likeliest moves. "
    "The walker turns violet after an exploring move."
)
MARKS = (
    "A white ring marks the move it likes best. "
    "On a crowded board only the top moves have numbers, and larger dots rank higher. "
    "A dot on a piece marks the last move, and a violet ring an exploring move."
)


class BoardView:
    def __init__(self, gui: Gui) -> None:
        self.gui = gui
        self.frame: Frame | None = None
        self.look: Look | None = None  # as last drawn
        self.chosen = Q
        self.kind = "q"  # of the values shown last
        self._before: Scene | None = None
        self._shown_at = 0.0

    def show(self, frame: Frame | None) -> None:
        """A move forward is animated, unless moves come too fast for that."""
        old, self.frame = self.frame, frame
        if not (old and frame):
            self._before = None
        elif frame.scene.ply != old.scene.ply:
            unhurried = monotonic() - self._shown_at > LOOKS[frame.scene.game.look].seconds
            forward = (
                0 < frame.scene.ply - old.scene.ply <= 2 and old.scene.game == frame.scene.game
            )
            self._before = old.scene if forward and unhurried else None
            self._shown_at = monotonic()

    @property
    def motion(self) -> Motion:
        if self._before is None:
            return Motion()
        progress = (monotonic() - self._shown_at) / LOOKS[self._before.game.look].seconds
        return Motion(self._before, min(1.0, progress))

    @property
    def settled(self) -> bool:
        """Whether the last move has been drawn in full, so that a result may be announced."""
        return self.motion.progress >= 1

    @property
    def overlay(self) -> Overlay:
        chosen = self.chosen if self.chosen in self.offered else Q
        return POLICY if why_not(chosen, self.kind) else chosen

    @property
    def offered(self) -> Sequence[Overlay]:
        return FIELD_OVERLAYS if self.frame and self.frame.scene.game.solo else OVERLAYS

    def choose(self, overlay: Overlay) -> None:
        self.chosen = overlay

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut(key, f"Show {overlay.title}", partial(self.choose, overlay))
            for key, overlay in zip("qwet", self.offered, strict=False)
        ]

    def draw(
        self,
        area: FRect,
        values: Mapping[int, MoveValues],
        players: Sequence[tuple[str, str]],
        *,
        click: Callable[[Point], object] | None = None,
        drag: Callable[[Point], object] | None = None,
        everywhere: bool = True,
        seat: int | None = None,
        note: str = "",
        verdict: str = "",
        played: str | None = None,
    ) -> None:
        """`seat` is that of a human who may move. With no values, `note` replaces the legend.

        `verdict` words the result, if not simply by the winner's seat. Without `everywhere`, a
        gridworld's values are hidden.
        """
        if self.frame is None:
            return
        gui, scene, area = self.gui, self.frame.scene, area.copy()
        field = self.frame.everywhere if everywhere else None
        if kinds := [field.kind] if field else [seen.kind for seen in values.values()]:
            self.kind = min(kinds, key=["q", "search", "policy", "fixed"].index)
        self._draw_tabs(cut_top(area, 32, gap=14))
        legend = cut_bottom(area, 22, gap=10)
        look = self.look = make_look(scene.game, area)
        legend.top = look.box.bottom + 10
        if not self.settled:
            gui.redraw_in()

        tip = ""
        if field and isinstance(look, Tiles):
            tip = self._draw_field(look, self.frame, field, legend)
        else:
            look.draw(gui.canvas, self.frame, self.motion)
            look.draw_players(gui.canvas, players)
        pointed = look.move_at(gui.pointer.at)
        hovered = gui.add(
            Region("board", look.box, click, drag, tip=tip or self._tip(values, pointed))
        )
        if seat is not None:
            look.draw_choices(gui.canvas, scene.legal, seat)
            if hovered and pointed and pointed[0] in scene.legal and pointed[1] in (None, seat):
                look.preview(gui.canvas, scene, pointed[0], seat)
        if values and not scene.game.solo:
            self._draw_values(look, scene, values, played, legend)
        elif not field:
            gui.canvas.text(
                note, legend.center, 14, theme.MUTED, align="centre", width=legend.width
            )
        if scene.result and self.settled:
            self._draw_result(look, f"{verdict or result_title(scene)} · {scene.result.detail}")

    def _draw_values(
        self,
        look: Look,
        scene: Scene,
        values: Mapping[int, MoveValues],
        played: str | None,
        legend: FRect,
    ) -> None:
        canvas, keys = self.gui.canvas, {BEST}
        for seat, seen in values.items():
            overlay = POLICY if why_not(self.overlay, seen.kind) else self.overlay
            if draw_overlay(canvas, look, scene, overlay, seen, seat, played):
                keys.add(UNTRIED)
        whose = scene.game.seats[min(values)] if len(values) == 1 else "each"
        draw_legend(canvas, legend, self.overlay, legend_ends(self.overlay, whose), sorted(keys))
        self.gui.tip(legend, f"{self.overlay.meaning} {MARKS}")

    def _draw_field(self, look: Tiles, frame: Frame, field: Field, legend: FRect) -> str:
        """Returns the tip for the cell under the pointer."""
        canvas, overlay = self.gui.canvas, self.overlay
        look.follow(frame)
        draw_field(canvas, look, overlay, field)
        look.draw_walker(canvas, frame, self.motion)
        ends = legend_ends(overlay, "the walker")
        if overlay in (Q, STATE_VALUES):
            low, high = value_span(look, field)
            ends = f"The walker expects {plain(low)} or less", plain(high)
        draw_legend(canvas, legend, overlay, ends, [] if overlay is POLICY else [UNTRIED])
        self.gui.tip(legend, f"{overlay.meaning} {FIELD_MARKS}")
        cell = look.cell_at(self.gui.pointer.at)
        return "" if cell is None else describe_cell(look, field, cell)

    def _draw_result(self, look: Look, text: str) -> None:
        """On the top edge of the board, where it hides no piece."""
        canvas = self.gui.canvas
        box = FRect(0, 0, canvas.width(text, 15, bold=True) + 32, 30)
        box.center = look.box.centerx, look.box.top + 8
        canvas.fill(box, theme.TEXT, 15)
        canvas.text(text, box.center, 15, theme.ON_ACCENT, bold=True, align="centre")

    def _draw_tabs(self, row: FRect) -> None:
        for overlay in self.offered:
            reason = why_not(overlay, self.kind)
            action = None if reason else partial(self.choose, overlay)
            button = Button(
                overlay.title, action, reason or overlay.meaning, overlay is self.overlay
            )
            self.gui.button(cut_left(row, 88 if overlay is Q else 72, gap=8), button)
        remark = why_not(Q, self.kind)
        if self.kind == "search":
            remark = "These values come from a search, not from learning."
        self.gui.canvas.text(remark, row.midright, 13, theme.MUTED, align="right", width=row.width)

    def _tip(self, values: Mapping[int, MoveValues], pointed: tuple[str, int | None] | None) -> str:
        for seat, seen in values.items():
            if pointed and pointed[1] in (None, seat) and (value := seen.moves.get(pointed[0])):
                facts = [] if value.q is None else [f"Q {signed(value.q)}"]
                facts.append(f"probability {percent(value.probability)}")
                if value.visits is not None:
                    facts.append(f"tried {value.visits:,}×" if value.visits else "never tried here")
                return f"{move_label(pointed[0])}: {', '.join(facts)}"
        return ""
