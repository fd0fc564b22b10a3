"""Under the Learn tab's board: the timeline, the buttons that move a run, and its speed."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from agents.registry import method_of
from qscope.lab.learning import FOLLOWED, FULL_SPEED
from qscope.render import theme
from qscope.render.canvas import cut_bottom, cut_right, cut_top
from qscope.render.words import amount, pace
from qscope.ui.controls import ROW, Button, Choice

if TYPE_CHECKING:
    from qscope.ui.learn import LearnScreen

SPEEDS = [
    *(Choice(rate, pace(rate)) for rate in (1, 2, 5, 10, FOLLOWED, 100, 300, 10**3, 10**4, 10**5)),
    Choice(FULL_SPEED, "Full"),
]
LONG = 50_000  # moves, past which the timeline gives the start of a run more room


def _unit(screen: "LearnScreen") -> str:
    plans = {view.plans for view in screen.views}
    return "step" if len(plans) > 1 else "backup" if True in plans else "move"


def _note(screen: "LearnScreen") -> str:
    view = screen.focus
    if view.shown.sample:
        return "A sample game. Click a move to pin it."
    if view.plans:
        return "The state that it has just backed up."
    others = f" One of {view.status.lanes} at once." if view.status.lanes > 1 else ""
    return f"The game that it is learning from.{others}"


def _draw_timeline(screen: "LearnScreen", box: FRect) -> None:
    gui, statuses = screen.gui, [view.status for view in screen.views]
    words = cut_top(box, 16, gap=2)
    if not all(method_of(method).family.rewinds for method in screen.methods):
        gui.canvas.text(_note(screen), box.center, 13, theme.MUTED, align="centre")
        return
    furthest, now = max(s.furthest for s in statuses), max(s.steps for s in statuses)
    power = 3 if furthest > LONG else 1
    moment, end = (f"{n:,}" if n < 10**6 else amount(n) for n in (now, furthest))
    text = f"{_unit(screen).capitalize()} {moment}"
    text += f" of {end}" if now < furthest else " · drag back to rewind"
    text += ", on its way…" * any(status.seeking for status in statuses)
    taken = gui.canvas.text(text, words.midleft, 13, theme.TEXT if now < furthest else theme.MUTED)
    note = "Going on from here forgets what followed." if now < furthest else _note(screen)
    gui.canvas.text(
        note, words.midright, 13, theme.MUTED, align="right", width=words.width - taken - 12
    )
    held = gui.pointer.held and gui.pointer.held.name == "timeline"
    place = screen.sought if held or any(status.seeking for status in statuses) else now
    gui.track(
        box,
        "timeline",
        (place / furthest) ** (1 / power) if furthest else 0,
        lambda share: screen.rewind(round(furthest * share**power)),
        "Go back to any earlier moment, change a setting, and go on from there.",
    )


def draw_bar(screen: "LearnScreen", box: FRect) -> None:
    gui, plans = screen.gui, screen.focus.plans
    row = cut_bottom(box, 40, gap=6)
    _draw_timeline(screen, box)
    row.inflate_ip(min(0, 640 - row.width), 0)
    tip = f"Moves a second in each game. Up to {FOLLOWED}, you see the moves that it learns from."
    gui.stepped_slider(
        cut_right(row, 180, gap=24),
        "Speed",
        [stop._replace(label=stop.label.replace("move", _unit(screen))) for stop in SPEEDS],
        screen.speed,
        screen.set_speed,
        tip,
    )
    one, whole = ("Backup", "Update one state."), ("Sweep", "Update the rest of the states.")
    if not plans:
        one, whole = ("Step", "Learn from one move."), ("Episode", "Learn to the end of this game.")
    able = any(not (view.status.finished or view.status.trouble) for view in screen.views)
    toggle = partial(screen.set_running, not screen.running)
    buttons = [
        Button(
            "Restart",
            screen.restart,
            "Start afresh with the settings on the left.",
            screen.awaits_restart,
        ),
        Button(one[0], screen.step if able else None, one[1]),
        Button(whole[0], partial(screen.step, True) if able else None, whole[1]),
        Button("Pause" if screen.running else "Run", toggle, primary=True),
    ]
    gui.buttons(cut_bottom(row, ROW), buttons)
