"""The controls. Each is drawn every frame from the screen's own state, so none can go stale."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from pygame import FRect

from qscope.render import theme
from qscope.render.canvas import Canvas, Point, columns, cut_left, cut_top
from qscope.ui.regions import Pointer, Region
from qscope.ui.typing_field import Typing

Item = TypeVar("Item")
Action = Callable[[], object]
ROW = 36  # the height of a button or a menu


class Choice(NamedTuple):
    value: Any
    label: str
    detail: str = ""
    enabled: bool = True  # if not, the detail says why

    @property
    def height(self) -> int:
        return 44 if self.detail else 30


class Button(NamedTuple):
    label: str
    action: Action | None  # None greys it out
    tip: str = ""
    primary: bool = False


@dataclass
class Menu:
    """An open drop-down list."""

    anchor: FRect
    choices: Sequence[Choice]
    current: Any
    choose: Callable[[Any], object]


class Gui:
    canvas: Canvas

    def __init__(self) -> None:
        self.pointer = Pointer()
        self.menu: Menu | None = None
        self.offsets: dict[str, float] = {}  # of each scrolling area
        self._heights: dict[str, float] = {}
        self.redraw_at = math.inf
        self.typing: Typing | None = None

    def begin_frame(self, canvas: Canvas) -> None:
        self.canvas, self.redraw_at = canvas, math.inf
        self.pointer.begin_frame()
        self.typing = self.typing if self.typing and self.typing.drawn else None
        if self.typing:
            self.typing.drawn = False

    def redraw_in(self, seconds: float = 0) -> None:
        self.redraw_at = min(self.redraw_at, monotonic() + seconds)

    def add(self, region: Region) -> bool:
        """Make a region live. Returns whether the pointer is on it."""
        self.pointer.regions.append(replace(region, box=region.box.clip(self.canvas.visible)))
        return self.pointer.hovered == region.name

    def clickable(self, name: str, box: FRect, action: Action | None, tip: str = "") -> bool:
        return self.add(Region(name, box, action and (lambda at: action()), tip=tip))

    def tip(self, box: FRect, text: str) -> None:
        self.add(Region(f"tip {text}", box, tip=text))

    def button(self, box: FRect, button: Button, name: str = "") -> None:
        label, action, tip, primary = button
        hovered = self.clickable(name or label, box, action, tip)
        if action is None:
            fill, ink = theme.mix(theme.PANEL, theme.CONTROL, 0.5), theme.DISABLED
        elif primary:
            fill, ink = theme.ACCENT_HOVER if hovered else theme.ACCENT, theme.ON_ACCENT
        else:
            fill, ink = theme.CONTROL_HOVER if hovered else theme.CONTROL, theme.TEXT
        self.canvas.fill(box, fill, 8)
        self.canvas.text(
            label, box.center, 15, ink, bold=primary, align="centre", width=box.width - 6
        )

    def buttons(self, box: FRect, buttons: Sequence[Button], width: float = math.inf) -> None:
        """A centred row of equal buttons, each at most `width` wide."""
        row = box.inflate(min(0, (width + 8) * len(buttons) - 8 - box.width), 0)
        for place, button in zip(columns(row, len(buttons)), buttons, strict=True):
            self.button(place, button)

    def shares(self, box: FRect, labels: Sequence[str], gap: float) -> Iterator[FRect]:
        """Cut `box` into one part a label, each with the same room to spare."""
        needs, box = [self.canvas.width(label, bold=True) for label in labels], box.copy()
        spare = (box.width + gap - sum(needs)) / max(1, len(needs)) - gap
        return (cut_left(box, need + spare, gap) for need in needs)

    def segments(self, box: FRect, buttons: Sequence[Button]) -> None:
        places = self.shares(box, [button.label for button in buttons], 6)
        for place, button in zip(places, buttons, strict=True):
            self.button(place, button)

    def dropdown(
        self,
        box: FRect,
        name: str,
        label: str,
        choices: Callable[[], Sequence[Choice]],
        current: object,
        choose: Callable[[Any], object],
        tip: str = "",
    ) -> None:
        """`choices` is asked only when the list opens."""

        def open_menu() -> None:
            self.menu = Menu(box, choices(), current, choose)
            heights = [choice.height for choice in self.menu.choices]
            above = [n for n, choice in enumerate(self.menu.choices) if choice.value == current]
            self._heights["menu"] = sum(heights)
            self.offsets["menu"] = sum(heights[: max(above, default=0)]) - 480

        pad = 12 if box.width > 110 else 6
        room = box.width - 2 * pad - 12
        cut = self.canvas.width(label) > room
        hovered = self.clickable(name, box, open_menu, label if cut else tip)
        self.canvas.fill(box, theme.CONTROL_HOVER if hovered else theme.CONTROL, 8)
        self.canvas.text(label, (box.left + pad, box.centery), width=room)
        x, y = box.right - pad - 4, box.centery + 2
        for side in (-4, 4):
            self.canvas.stroke((x + side, y - 4), (x, y), theme.MUTED, 1.5)

    def labelled(self, column: FRect, caption: str) -> FRect:
        """Take room for one control off the top of `column`, under a caption."""
        self.canvas.caption(caption, cut_top(column, 16, gap=5).midleft, column.width)
        return cut_top(column, ROW, gap=14)

    def track(
        self, box: FRect, name: str, share: float, slide: Callable[[float], object], tip: str = ""
    ) -> None:
        """A bare slider, at `share` of the way along."""
        rail = FRect(box.left + 7, box.centery - 2, box.width - 14, 4)

        def drag(at: Point) -> None:
            slide(min(1.0, max(0.0, (at[0] - rail.left) / rail.width)))

        hovered = self.add(Region(name, box, drag=drag, tip=tip))
        x = rail.left + rail.width * min(1.0, max(0.0, share))
        self.canvas.fill(rail.inflate(14, 0), theme.RULE, 2)
        self.canvas.fill(FRect(box.left, rail.top, x - box.left, 4), theme.ACCENT, 2)
        self.canvas.disc(
            (x, rail.centery), 8 if hovered else 7, theme.BEST if hovered else theme.TEXT
        )

    def slider(
        self,
        box: FRect,
        label: str,
        shown: str,
        share: float,
        slide: Callable[[float], object],
        tip: str,
    ) -> None:
        box = box.copy()
        words = cut_top(box, 18)
        self.tip(words, tip)
        taken = self.canvas.text(shown, words.midright, 14, bold=True, align="right")
        self.canvas.text(label, words.midleft, 14, theme.MUTED, width=words.width - taken - 6)
        self.track(box, label, share, slide, tip)

    def stepped_slider(
        self,
        box: FRect,
        label: str,
        stops: Sequence[Choice],
        current: object,
        choose: Callable[[Any], object],
        tip: str,
    ) -> None:
        index, last = [stop.value for stop in stops].index(current), len(stops) - 1
        self.slider(
            box,
            label,
            stops[index].label,
            index / last,
            lambda share: choose(stops[round(share * last)].value),
            tip,
        )

    def switch(self, box: FRect, label: str, on: bool, toggle: Action, tip: str) -> None:
        hovered = self.clickable(label, box, toggle, tip)
        self.canvas.text(
            label, box.midleft, 14, theme.TEXT if hovered else theme.MUTED, width=box.width - 42
        )
        slot = FRect(box.right - 34, box.centery - 9, 34, 18)
        self.canvas.fill(slot, theme.ACCENT if on else theme.RULE, 9)
        knob = slot.right - 9 if on else slot.left + 9, slot.centery
        self.canvas.disc(knob, 6.5, theme.ON_ACCENT if on else theme.TEXT)

    def text_field(
        self,
        box: FRect,
        name: str,
        text: str,
        change: Callable[[str], object],
        submit: Action | None = None,
        hint: str = "",
        grabs: bool = False,
    ) -> None:
        """One that `grabs` the keys has them for as long as it is drawn."""

        def focus(selected: bool = False) -> None:
            self.typing = Typing(name, text, change, submit, selected)

        if grabs and not (self.typing and self.typing.name == name):
            focus(selected=bool(text))
        typing = self.typing if self.typing and self.typing.name == name else None
        hovered, canvas = self.clickable(name, box, focus), self.canvas
        edge = theme.ACCENT if typing else theme.DISABLED if hovered else theme.RULE
        canvas.card(box, theme.BACKGROUND, edge, 8)
        inner, shown = box.inflate(-20, -14), text
        while canvas.width(shown) > inner.width - 4:
            shown = shown[1 + len(shown) // 20 :]
        end = inner.left + canvas.width(shown)
        if typing:
            typing.selected &= typing.text == text
            typing.text, typing.drawn = text, True
            canvas.rule((end + 1, inner.top), (end + 1, inner.bottom), theme.TEXT)
            if typing.selected:
                canvas.fill(FRect(inner.topleft, (end - inner.left, inner.height)), theme.RULE)
        canvas.text(
            shown or hint * (not typing), inner.midleft, 15, theme.TEXT if text else theme.MUTED
        )

    def rows(
        self, name: str, box: FRect, items: Sequence[Item], height: float
    ) -> Iterator[tuple[Item, FRect]]:
        """A scrolling list. Yields only the items in view, each with its place."""
        with self.scrolling(name, box) as column:
            whole = cut_top(column, height * len(items))
            first = max(0, int((box.top - whole.top) // height))
            for number in range(first, min(len(items), first + int(box.height // height) + 2)):
                yield items[number], FRect(box.left, whole.top + number * height, box.width, height)

    def progress(self, box: FRect, share: float | None) -> None:
        """A bar; with no `share`, one that sweeps to and fro."""
        self.canvas.fill(box, theme.RULE, box.height / 2)
        lit = FRect(
            box.topleft, (box.width * (0.3 if share is None else min(1, share)), box.height)
        )
        if share is None:
            lit.left += box.width * 0.35 * (1 + math.sin(monotonic() * 3))
            self.redraw_in(1 / 30)
        self.canvas.fill(lit, theme.ACCENT, box.height / 2)

    @contextmanager
    def scrolling(self, name: str, box: FRect) -> Iterator[FRect]:
        """Yields a column to cut rows from. If they outgrow `box`, it scrolls."""
        most = max(0.0, self._heights.get(name, 0) - box.height)
        offset = self.offsets[name] = min(most, max(0.0, self.offsets.get(name, 0)))

        def scroll(notches: float) -> None:
            self.offsets[name] -= 48 * notches

        def drag(at: Point) -> None:
            self.offsets[name] = (at[1] - box.top) / box.height * (
                most + box.height
            ) - box.height / 2

        self.add(Region(f"{name} area", box, scroll=scroll))
        column = FRect(box.left, box.top - offset, box.width, 1e4)
        with self.canvas.clipped(box.inflate(8, 0)):
            yield column
        height = round(column.top - (box.top - offset))
        if height != self._heights.get(name):
            self._heights[name] = height
            self.redraw_in()
        if most:
            bar = Region(
                f"{name} bar",
                FRect(box.right + 2, box.top, 12, box.height),
                drag=drag,
                scroll=scroll,
            )
            length = max(24, box.height**2 / (box.height + most))
            thumb = FRect(box.right + 6, box.top + (box.height - length) * offset / most, 4, length)
            self.canvas.fill(thumb, theme.MUTED if self.add(bar) else theme.DISABLED, 2)
