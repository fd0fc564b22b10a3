"""What every screen shares: a worker, a layout of three columns, and waiting or failing in view."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from pygame import FRect

from agents.own.script import is_script, split_script
from game.base import Game
from qscope.formats.files import saved_at
from qscope.lab.beating import Beaten
from qscope.lab.reviewing import Place
from qscope.lab.worker import PING, Compiling, Problem, Session, Worker
from qscope.render import theme
from qscope.render.canvas import centred, cut_bottom, cut_left, cut_right, cut_top
from qscope.render.words import counted
from qscope.ui import choices
from qscope.ui.controls import ROW, Action, Button
from qscope.ui.popups import Question, Shortcut

if TYPE_CHECKING:
    from qscope.ui.window import Window

STUCK = 3.0  # seconds without a word from a worker that is running a user's code


class Screen(ABC):
    def __init__(self, window: "Window") -> None:
        self.window, self.gui = window, window.gui

    @abstractmethod
    def draw(self, area: FRect) -> None: ...

    def shortcuts(self) -> list[Shortcut]:
        return []

    def enter(self) -> None:  # noqa: B027
        """Its tab has been chosen."""

    def leave(self) -> None:  # noqa: B027
        """Another tab has been chosen."""


class WorkerScreen(Screen):
    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window)
        self.worker = worker
        self.compiled = 0  # functions so far, while the worker is compiling
        self.failure = ""
        self.beating = False  # the worker is looking for a way to beat an agent
        self._truthful = False
        self._scripts: dict[Path, int] = {}  # the user's code in use, and when each was saved
        self._heard_at = self._pinged_at = 0.0

    @abstractmethod
    def on_message(self, message: object) -> None: ...

    def open(self, session: Callable[..., Session], *arguments: object) -> None:
        self.compiled, self.failure = 0, ""
        self.beating = self._truthful = False
        self._heard_at = monotonic()
        self.worker.open(session, *arguments)

    def reload(self) -> None:
        """Start again, since one of the user's files has been saved."""

    def watch_scripts(self, names: Sequence[str]) -> None:
        """Call it before `open`. A process that has run a user's code may be stuck in it."""
        paths = [path for name in names if (path := split_script(name)[0])]
        if self.worker.ran_scripts:
            self.worker.abandon(patience=0.3)
        self._scripts = {path: saved_at(path) for path in paths}
        self.worker.ran_scripts = bool(paths)
        choices.SCRIPTS.update(dict.fromkeys(name for name in names if is_script(name)))

    def _stop_script(self) -> None:
        self.worker.abandon(patience=0)
        self.failure = "You stopped your code. It starts again when you save the file."

    def mind_scripts(self, area: FRect) -> None:
        """Reload one that has been saved, and offer to stop one that does not return."""
        if not self._scripts:
            return
        self.gui.redraw_in(0.4)
        if changed := [p for p, then in self._scripts.items() if saved_at(p) not in (then, 0)]:
            self.window.notify(f"{changed[0].name} has changed, so it starts again.")
            self.reload()
        elif not self.failure:
            if monotonic() > self._pinged_at + 1 and self._heard_at > self._pinged_at:
                self._pinged_at = monotonic()
                self.worker.call(PING)
            if monotonic() > self._heard_at + STUCK and monotonic() > self._pinged_at + STUCK:
                note = "It may be in an endless loop."
                self.draw_waiting(area, "Your code is taking a long time", note, self._stop_script)

    def ask_for_truth(self, wanted: bool) -> None:
        if wanted != self._truthful:
            self._truthful = wanted
            self.worker.call("want_truth", wanted)

    def beat_button(self, action: Action | None, name: str, game: Game) -> Button:
        if game.solo:
            return Button("Show me a better route", action, f"If there is one that {name} misses.")
        tip = f"Look for a line of play that beats {name}, and watch it."
        return Button("Show me how to beat it", action, tip)

    def start_beating(self, which: int) -> None:
        self.beating = True
        self.worker.call("beat", which)

    def _stop_beating(self) -> None:
        self.beating = False
        self.worker.call("stop_beating")

    def draw_beating(self, area: FRect) -> None:
        if self.beating:
            note = "It tries every move against the agent's replies."
            self.draw_waiting(area, "Looking for a way to beat it", note, self._stop_beating)

    def _show_verdict(self, beaten: Beaten) -> None:
        if beaten.recording:
            self.window.start_replay(Place(beaten.recording), playing=True)
            self.window.notify(beaten.text)
        else:
            answers = [Button("Close", None, primary=True)]
            self.window.question = Question("No winning line", beaten.text, answers)

    def receive(self, message: object) -> None:
        self._heard_at = monotonic()
        self.compiled = message.functions if isinstance(message, Compiling) else 0
        if isinstance(message, Beaten) and self.beating:
            self._show_verdict(message)
        self.beating &= not isinstance(message, Beaten | Problem)
        if isinstance(message, Problem) and message.fatal:
            self.failure = message.text
        elif isinstance(message, Problem):
            self.window.notify(message.text, alarming=True)
        self.on_message(message)

    def three_columns(self, area: FRect, gap: float = 22) -> tuple[FRect, FRect, FRect]:
        """Draw the side panels. Returns the room in the left, between, and in the right."""
        middle = area.copy()
        left, right = cut_left(middle, 260, gap), cut_right(middle, 340, gap)
        for panel in (left, right):
            self.gui.canvas.fill(panel, theme.PANEL, 12)
        return left.inflate(-32, -32), middle, right.inflate(-32, -32)

    def draw_waiting(
        self,
        area: FRect,
        what: str,
        note: str = "This takes a moment.",
        cancel: Action | None = None,
    ) -> None:
        canvas, box = self.gui.canvas, centred(area, 380, 132 + 40 * bool(cancel))
        canvas.card(box, theme.PANEL, theme.DISABLED, 12)
        inner = box.inflate(-44, -36)
        title = "Compiling for your computer" if self.compiled else what
        canvas.text(title, cut_top(inner, 24, gap=6).midleft, 18, bold=True, width=inner.width)
        if cancel:
            self.gui.button(cut_bottom(inner, 32, gap=14), Button("Stop", cancel))
        self.gui.progress(cut_bottom(inner, 6), None)
        first_time = f"{counted(self.compiled, 'function')} so far. Each is compiled only once."
        canvas.paragraph(first_time if self.compiled else note, inner)

    def draw_failure(
        self,
        area: FRect,
        retry: Action,
        title: str = "This cannot go on",
        verb: str = "Start again",
    ) -> None:
        canvas, traced = self.gui.canvas, "\n" in self.failure
        box = centred(area, min(area.width, 720), 400) if traced else centred(area, 460, 230)
        canvas.card(box, theme.PANEL, theme.ALERT, 12)
        inner = box.inflate(-44, -36)
        canvas.text(title, cut_top(inner, 24, gap=6).midleft, 18, bold=True)
        self.gui.button(cut_bottom(inner, ROW, gap=8), Button(verb, retry, primary=True))
        text = re.sub(r"(?m)^[ ~^]+\n", "", self.failure)  # carets need a fixed-width font
        for line, row in self.gui.rows("failure", inner, canvas.lines(text, inner.width, 15), 21):
            canvas.text(line, row.midleft, 15, width=row.width)
