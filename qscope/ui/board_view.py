"""The middle of a screen: the choice of overlay, the game with its animation, and the legend."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from time import monotonic

from pygame import FRect

from agents.values import MoveValues
from qscope.lab.field import Field
from qscope.lab.insight import Layer
from qscope.lab.scene import Frame, Scene
from qscope.render import theme
from qscope.render.canvas import Point, cut_bottom, cut_left, cut_top
from qscope.render.field_overlays import (
    describe_cell,
    draw_field,
    field_ends,
    numbers_cells,
    value_span,
)
from qscope.render.looks import LOOKS, make_look
from qscope.render.looks.base import Look, Motion
from qscope.render.looks.tiles import Tiles
from qscope.render.overlays import (
    BEST,
    ERROR,
    FIELD_OVERLAYS,
    OVERLAYS,
    POLICY,
    STATE_VALUES,
    TRUTH,
    UNTRIED,
    VISITS,
    Holdings,
    Overlay,
    Q,
    draw_legend,
    draw_overlay,
    holdings,
    legend_ends,
    why_not,
)
from qscope.render.theme import Colour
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
KEYS = {Q: "q", POLICY: "w", VISITS: "e", STATE_VALUES: "t", TRUTH: "y", ERROR: "i"}
WORDS = {TRUTH: "exactly", ERROR: "error"}
REMARKS = {
    "search": "These values come from a search, not from learning.",
    "exact": "These values come from a solver, not from learning.",
}


class BoardView:
    def __init__(self, gui: Gui, has_oracle: bool = True) -> None:
        self.gui, self.has_oracle = gui, has_oracle
        self.frame: Frame | None = None
        self.look: Look | None = None  # as last drawn
        self.chosen = Q
        self.has = Holdings()  # of the values shown last
        self._before: Scene | None = None
        self._shown_at = 0.0
        self._guided = False  # the latest search on show had a learner to guide it

    def show(self, frame: Frame | None) -> None:
        """A move forward is animated, unless moves come too fast for that."""
        old, self.frame = self.frame, frame
        self.has = self.has if frame else Holdings()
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
        return self._usable(self.chosen, self.has)

    def _usable(self, chosen: Overlay, has: Holdings) -> Overlay:
        game = self.frame.scene.game if self.frame else None
        fallbacks = (Q, STATE_VALUES, POLICY) if has.kind == "prediction" else (Q, POLICY)
        offered = [overlay for overlay in (chosen, *fallbacks) if overlay in self.offered]
        return next(overlay for overlay in offered if not (game and why_not(overlay, has, game)))

    @property
    def wants_truth(self) -> bool:
        return self.overlay in (TRUTH, ERROR)

    @property
    def offered(self) -> Sequence[Overlay]:
        overlays = FIELD_OVERLAYS if self.frame and self.frame.scene.game.solo else OVERLAYS
        return overlays if self.has_oracle else overlays[:-2]

    def choose(self, overlay: Overlay) -> None:
        self.chosen = overlay

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut(KEYS[overlay], f"Show {overlay.title}", partial(self.choose, overlay))
            for overlay in self.offered
        ]

    def _layer(self, values: Mapping[int, MoveValues], field: Field | None) -> Layer:
        """The numbers behind the overlay. Hidden values hide the truth too."""
        insight = self.frame and self.frame.insight
        if not (self.wants_truth and (values or field)):
            return Layer(values, field)
        if not insight:
            return Layer({}, None)
        return insight.exact if self.overlay is TRUTH else insight.error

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
        tabs: bool = True,
        name: str = "board",
        beside: Sequence["BoardView"] = (),
        walker: Colour | None = theme.SLEEVES[0],
    ) -> None:
        """`seat` is that of a human who may move. With no values, `note` replaces the legend.

        `verdict` words the result, if not simply by the winner's seat. Without `everywhere`, a
        gridworld's values are hidden. It shares a colour scale with the boards `beside` it.
        """
        if self.frame is None:
            return
        gui, scene, area = self.gui, self.frame.scene, area.copy()
        field = self.frame.everywhere if everywhere else None
        self.has = holdings(values, field) or self.has
        if tabs:
            self.draw_tabs(area)
        if self.wants_truth and played:  # the truth is of the position on show, not the last one
            values, note = {}, "The truth shows when values are on Always."
        values, field = self._layer(values, field)
        legend = cut_bottom(area, 22, gap=0 if scene.game.solo else 10)
        look = self.look = make_look(scene.game, area)
        legend.top = look.box.bottom + (0 if scene.game.solo else 10)
        if not self.settled:
            gui.redraw_in()

        tip = ""
        if field and isinstance(look, Tiles):
            others = [
                b._layer({}, b.frame.everywhere).everywhere
                for b in beside
                if b.frame and b is not self
            ]
            tip = self._draw_field(look, self.frame, [field, *filter(None, others)], legend)
            if walker:
                hollow = numbers_cells(look, self.overlay, field)
                look.draw_walker(gui.canvas, self.frame, self.motion, walker, hollow)
        else:
            look.draw(gui.canvas, self.frame, self.motion)
            look.draw_players(gui.canvas, players)
        pointed = look.move_at(gui.pointer.at)
        hovered = gui.add(
            Region(name, look.box, click, drag, tip=tip or self._tip(values, pointed))
        )
        if seat is not None:
            look.draw_choices(gui.canvas, scene.legal, seat)
            if hovered and pointed and pointed[0] in scene.legal and pointed[1] in (None, seat):
                look.preview(gui.canvas, scene, pointed[0], seat)
        if values and not scene.game.solo:
            self._draw_values(look, scene, values, played, legend)
        elif not field:
            insight = self.frame.insight if self.wants_truth and not scene.result else None
            note = note or (insight.note if insight else "")
            gui.canvas.text(
                note, legend.center, 14, theme.MUTED, align="centre", width=legend.width
            )
        if scene.result and self.settled:
            self._draw_result(look, f"{verdict or result_title(scene)} · {scene.result.detail}")

    @property
    def _by_loss(self) -> bool:
        simultaneous = self.frame and self.frame.scene.game.simultaneous
        return self.has.kind in ("policy", "fixed") and not simultaneous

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
            has = self.has if self.wants_truth else holdings({seat: seen}, None)
            overlay = self._usable(self.overlay, has or self.has)
            if draw_overlay(canvas, look, scene, overlay, seen, seat, played):
                keys.add(UNTRIED)
        whose = scene.game.seats[min(values)] if len(values) == 1 else "each"
        ends = legend_ends(self.overlay, whose, self._by_loss)
        draw_legend(canvas, legend, self.overlay, ends, sorted(keys))
        self.gui.tip(legend, f"{self.overlay.meaning} {MARKS}")

    def _draw_field(self, look: Tiles, frame: Frame, fields: Sequence[Field], legend: FRect) -> str:
        """Draws the first of `fields`. Returns the tip for the cell under the pointer."""
        canvas, overlay, field = self.gui.canvas, self.overlay, fields[0]
        low, high = span = value_span(look, overlay, fields)
        look.follow(frame)
        draw_field(canvas, look, overlay, field, span)
        ends = field_ends(overlay, span)
        if overlay is ERROR:
            wrong = f"Too low by {plain(high)}", f"Too high by {plain(high)}"
            ends = (f"Loses {plain(high)}", "") if self._by_loss else wrong
        elif overlay is TRUTH:
            ends = f"Worth {plain(low)} or less", plain(high)
        hatched = overlay is not POLICY and bool((field.visits == 0).any())
        draw_legend(canvas, legend, overlay, ends, [UNTRIED] * hatched)
        self.gui.tip(legend, f"{overlay.meaning} {FIELD_MARKS}")
        cell = look.cell_at(self.gui.pointer.at)
        return "" if cell is None else describe_cell(look, field, cell, WORDS.get(overlay, "Q"))

    def _draw_result(self, look: Look, text: str) -> None:
        """On the top edge of the board, where it hides no piece."""
        canvas = self.gui.canvas
        text = text if canvas.width(text, 15, bold=True) < look.box.width else text.split(" · ")[0]
        box = FRect(0, 0, canvas.width(text, 15, bold=True) + 32, 30)
        box.center = look.box.centerx, look.box.top + 8
        canvas.fill(box, theme.TEXT, 15)
        canvas.text(text, box.center, 15, theme.ON_ACCENT, bold=True, align="centre")

    def draw_tabs(self, area: FRect, beside: Sequence["BoardView"] = ()) -> None:
        """Takes its room off the top of `area`. An overlay is offered if any board can show it."""
        assert self.frame is not None
        narrow = area.width < 700  # the remark then has a line of its own
        row, game, insight = (
            cut_top(area, 32, gap=28 if narrow else 14),
            self.frame.scene.game,
            self.frame.insight,
        )
        shown = self.chosen if any(b.overlay is self.chosen for b in beside) else self.overlay
        for overlay in self.offered:
            reason = min((why_not(overlay, board.has, game) for board in (self, *beside)), key=len)
            action = None if reason else partial(self.choose, overlay)
            button = Button(overlay.title, action, reason or overlay.meaning, overlay is shown)
            self.gui.button(cut_left(row, 86 if overlay is Q else 66, gap=6), button)
        remark = REMARKS.get(self.has.kind) or why_not(Q, self.has, game)
        searchers = [seen.source for seen in self.frame.values.values() if seen.kind == "search"]
        if searchers:
            self._guided = any(not name.startswith("mcts:") for name in searchers)
        if self._guided and self.has.kind == "search":
            remark = "Search is on, guided by what it has learned."
        remark = insight.note if insight and self.wants_truth else remark
        if self.gui.canvas.width(remark, 13) > row.width:
            row = FRect(area.left, row.bottom + (4 if narrow else 0), area.width, 14)
        self.gui.canvas.text(remark, row.midright, 13, theme.MUTED, align="right", width=row.width)

    def _tip(self, values: Mapping[int, MoveValues], pointed: tuple[str, int | None] | None) -> str:
        for seat, seen in values.items():
            if pointed and pointed[1] in (None, seat) and (value := seen.moves.get(pointed[0])):
                facts = (
                    [] if value.q is None else [f"{WORDS.get(self.overlay, 'Q')} {signed(value.q)}"]
                )
                facts.append(f"probability {percent(value.probability)}")
                if value.visits is not None:
                    facts.append(f"tried {value.visits:,}×" if value.visits else "never tried here")
                return f"{move_label(pointed[0])}: {', '.join(facts)}"
        return ""
