"""The row along the top of the window: the tabs, and the buttons for how it looks."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from qscope.render import theme
from qscope.render.canvas import cut_right
from qscope.ui.controls import Button
from qscope.ui.preferences import preferences

if TYPE_CHECKING:
    from qscope.ui.window import Window

LARGER = "Text as large as this window has room for, as for a projector."


def draw_header(window: "Window", row: FRect) -> None:
    gui, canvas = window.gui, window.gui.canvas
    x = row.left + 8 + canvas.text("Qscope", (row.left + 8, row.centery), 22, bold=True) + 36
    for name, screen in window.tabs.items():
        box = FRect(x, row.top + 10, canvas.width(name, 16, bold=True) + 28, row.height - 20)
        current, hovered = (
            screen is window.screen,
            gui.clickable(f"{name} tab", box, partial(window.show, name)),
        )
        canvas.text(
            name,
            box.center,
            16,
            theme.TEXT if current or hovered else theme.MUTED,
            bold=current,
            align="centre",
        )
        if current:
            canvas.fill(FRect(box.left + 14, box.bottom - 4, box.width - 28, 3), theme.ACCENT, 1.5)
        x = box.right
    row = row.inflate(0, 32 - row.height)
    gui.button(cut_right(row, 32, gap=6), Button("?", window.show_help, "Keyboard shortcuts"))
    for name, label, tip in (
        ("light", "Dark" if preferences.light else "Light", "Change the theme."),
        ("large", "Smaller" if preferences.large else "Larger", LARGER),
    ):
        toggle = partial(setattr, preferences, name, not getattr(preferences, name))
        button = Button(label, toggle, tip)
        if label == "Larger" and not window.can_enlarge:
            button = Button(label, None, "The text is as large as this window has room for.")
        gui.button(cut_right(row, 68, gap=6), button, name)
    learn = window.learn
    if (
        learn.ready
        and learn.running
        and not learn.focus.status.finished
        and window.screen is not learn
    ):
        who = f"{learn.titles[0]} is" if len(learn.titles) == 1 else "Two learners are"
        text = f"{who} still learning {learn.game.title}"
        canvas.text(
            text,
            (row.right - 10, row.centery),
            13,
            theme.MUTED,
            align="right",
            width=row.right - x - 20,
        )
