"""What floats above a screen: menus, tips, notices, questions and the sheet of shortcuts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from time import monotonic
from typing import NamedTuple

from pygame import FRect

from qscope.render import theme
from qscope.render.canvas import LINE_HEIGHT, centred, cut_bottom, cut_top
from qscope.ui.controls import ROW, Action, Button, Gui, Menu
from qscope.ui.regions import Region


class Shortcut(NamedTuple):
    key: str  # as pygame names it
    meaning: str
    action: Action


@dataclass(frozen=True)
class Notice:
    text: str
    alarming: bool
    until: float


@dataclass(frozen=True)
class Question:
    title: str
    text: str
    answers: Sequence[Button]


def draw_menu(gui: Gui, menu: Menu) -> None:
    canvas = gui.canvas

    def close(*_: object) -> None:
        gui.menu = None

    def choose(value: object) -> None:
        close()
        menu.choose(value)

    heights = [choice.height for choice in menu.choices]
    needs = [max(canvas.width(c.label), canvas.width(c.detail, 13)) for c in menu.choices]
    size = (
        max(menu.anchor.width, min(480, max(needs) + 52)),
        min(sum(heights) + 12, canvas.box.height - 90),
    )
    box = FRect((menu.anchor.left, menu.anchor.bottom + 4), size).clamp(
        canvas.box.inflate(-16, -16)
    )
    gui.add(Region("outside", canvas.box, click=close, blocks=True))
    gui.add(Region("menu", box, blocks=True))
    canvas.card(box, theme.CONTROL, theme.DISABLED, 10)
    with gui.scrolling(
        "menu", FRect(box.left + 6, box.top + 6, box.width - 20, box.height - 12)
    ) as column:
        for choice, height in zip(menu.choices, heights, strict=True):
            row = cut_top(column, height)
            action = partial(choose, choice.value) if choice.enabled else None
            if gui.clickable(f"choose {choice.label}", row, action):
                canvas.fill(row, theme.CONTROL_HOVER, 6)
            current = choice.value == menu.current
            ink, width = theme.ACCENT_HOVER if current else theme.TEXT, row.width - 16
            ink = ink if choice.enabled else theme.DISABLED
            canvas.text(
                choice.label, (row.left + 8, row.top + 15), 15, ink, bold=current, width=width
            )
            canvas.text(choice.detail, (row.left + 8, row.top + 33), 13, theme.MUTED, width=width)


def _bubble(gui: Gui, text: str, most: float, size: float) -> FRect:
    lines = gui.canvas.lines(text, most, size)
    width = min(most, max(gui.canvas.width(line, size) for line in lines) + 2)
    return FRect(0, 0, width, len(lines) * size * LINE_HEIGHT)


def draw_tip(gui: Gui) -> None:
    text, due = gui.pointer.tip()
    if not text:
        return
    if monotonic() < due:
        gui.redraw_in(due - monotonic())
        return
    words, (x, y) = _bubble(gui, text, 300, 14), gui.pointer.at
    words.topleft = x + 22, y + 28
    if words.bottom > gui.canvas.box.bottom - 16:
        words.bottom = y - 24
    words.clamp_ip(gui.canvas.box.inflate(-36, -24))
    gui.canvas.card(words.inflate(20, 14), theme.BACKGROUND, theme.DISABLED, 8)
    gui.canvas.paragraph(text, words, 14, theme.TEXT)


def draw_notice(gui: Gui, notice: Notice, dismiss: Action) -> None:
    """As low as it can stand while covering the fewest controls. A board is not one."""
    box = _bubble(gui, notice.text, 620, 15).inflate(32, 22)
    box.midbottom = gui.canvas.box.centerx, gui.canvas.box.bottom - 89
    controls = [r.box for r in gui.pointer.regions if (r.click or r.drag) and r.box.height < 60]
    places = (box.move(0, -rise) for rise in range(0, 240, 12))
    box = min(places, key=lambda place: len(place.collidelistall(controls)))
    words = box.inflate(-32, -22)
    gui.clickable("notice", box, dismiss)
    gui.canvas.card(box, theme.CONTROL, theme.ALERT if notice.alarming else theme.ACCENT, 10, 1.5)
    gui.canvas.paragraph(notice.text, words, 15, theme.TEXT)
    gui.redraw_in(notice.until - monotonic())


def sheet(gui: Gui, title: str, width: float, height: float, dismiss: Action) -> FRect:
    box = centred(gui.canvas.box, width, height)
    gui.canvas.dim()
    gui.add(Region("outside", gui.canvas.box, click=lambda at: dismiss(), blocks=True))
    gui.add(Region("sheet", box, blocks=True))
    gui.canvas.card(box, theme.PANEL, theme.RULE, 14)
    inner = box.inflate(-56, -48)
    gui.canvas.text(title, cut_top(inner, 28, gap=12).midleft, 22, bold=True)
    return inner


def draw_question(gui: Gui, question: Question, dismiss: Action) -> None:
    def answer(action: Action | None) -> None:
        dismiss()
        if action:
            action()

    inner = sheet(gui, question.title, 480, 200, dismiss)
    answers = [
        button._replace(action=partial(answer, button.action)) for button in question.answers
    ]
    gui.buttons(cut_bottom(inner, ROW, gap=8), answers)
    gui.canvas.paragraph(question.text, inner, 15)


def draw_shortcuts(gui: Gui, shortcuts: Sequence[Shortcut], dismiss: Action) -> None:
    canvas = gui.canvas
    rows = [(meaning, list(run)) for meaning, run in groupby(shortcuts, lambda s: s.meaning)]
    step = min(28, (canvas.box.height - 160) / len(rows))
    inner = sheet(gui, "Keyboard shortcuts", 440, 144 + step * len(rows), dismiss)
    gui.button(cut_bottom(inner, ROW), Button("Close", dismiss))
    names = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc", "return": "Enter"}
    for meaning, (first, *others) in rows:
        label = (
            f"{first.key}–{others[-1].key}" if others else names.get(first.key, first.key.title())
        )
        row = cut_top(inner, step - 4, gap=4)
        key = FRect(row.topleft, (64, row.height))
        canvas.fill(key, theme.CONTROL, 5)
        canvas.text(label, key.center, 14, bold=True, align="centre")
        canvas.text(meaning, (key.right + 16, row.centery), 15, width=row.width - 80)
