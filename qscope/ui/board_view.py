"""The middle of a screen: the choice of overlay, the game with its animation, and the legend."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from time import monotonic

from pygame import FRect

from agents.values import MoveValues
from qscope.lab.scene import Frame, Scene
from qscope.render import theme
from qscope.render.canvas import Point, cut_bottom, cut_left, cut_top
from qscope.render.looks import LOOKS, make_look
from qscope.render.looks.base import Look, Motion
from qscope.render.overlays import OVERLAYS, POLICY, Overlay, Q, draw_legend, draw_overlay, why_not
from qscope.render.words import move_label, percent, result_title, signed
from qscope.ui.controls import Button, Gui
from qscope.ui.popups import Shortcut
from qscope.ui.regions import Region

MARKS = (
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
        return POLICY if why_not(self.chosen, self.kind) else self.chosen

    def choose(self, overlay: Overlay) -> None:
        self.chosen = overlay

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut(key, f"Show {overlay.title}", partial(self.choose, overlay))
            for key, overlay in zip("qwe", OVERLAYS, strict=True)
        ]

    def draw(
        self,
        area: FRect,
        values: Mapping[int, MoveValues],
        players: Sequence[tuple[str, str]],
        *,
        click: Callable[[Point], object] | None = None,
        seat: int | None = None,
        note: str = "",
        verdict: str = "",
    ) -> None:
        """`seat` is that of a human who may move. With no values, `note` replaces the legend.

        `verdict` words the result, if not simply by the winner's seat.
        """
        if self.frame is None:
            return
        gui, scene, area = self.gui, self.frame.scene, area.copy()
        if values:
            self.kind = min(
                (v.kind for v in values.values()), key=["q", "search", "policy", "fixed"].index
            )
        self._draw_tabs(cut_top(area, 32, gap=14))
        legend = cut_bottom(area, 22, gap=10)
        look = self.look = make_look(scene.game, area)
        look.draw(gui.canvas, self.frame, self.motion)
        look.draw_players(gui.canvas, players)
        if not self.settled:
            gui.redraw_in()

        pointed = look.move_at(gui.pointer.at)
        hovered = gui.add(Region("board", look.box, click, tip=self._tip(values, pointed)))
        playable = hovered and pointed and pointed[0] in scene.legal and pointed[1] in (None, seat)
        if pointed and playable and seat is not None:
            look.preview(gui.canvas, scene, pointed[0], seat)
        for whose, seen in values.items():
            overlay = POLICY if why_not(self.overlay, seen.kind) else self.overlay
            draw_overlay(gui.canvas, look, scene, overlay, seen, whose)

        if scene.result and self.settled:
            self._draw_result(look, f"{verdict or result_title(scene)} · {scene.result.detail}")

        legend.top = look.box.bottom + 10
        if values:
            names = scene.game.seats
            untried = any(v.visits == 0 for seen in values.values() for v in seen.moves.values())
            draw_legend(
                gui.canvas,
                legend,
                self.overlay,
                names[min(values)] if len(values) == 1 else "each",
                untried,
            )
            gui.tip(
                legend, f"{self.overlay.meaning} A white ring marks the move it likes best. {MARKS}"
            )
        else:
            gui.canvas.text(
                note, legend.center, 14, theme.MUTED, align="centre", width=legend.width
            )

    def _draw_result(self, look: Look, text: str) -> None:
        """On the top edge of the board, where it hides no piece."""
        canvas = self.gui.canvas
        box = FRect(0, 0, canvas.width(text, 15, bold=True) + 32, 30)
        box.center = look.box.centerx, look.box.top + 8
        canvas.fill(box, theme.TEXT, 15)
        canvas.text(text, box.center, 15, theme.ON_ACCENT, bold=True, align="centre")

    def _draw_tabs(self, row: FRect) -> None:
        for overlay in OVERLAYS:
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
