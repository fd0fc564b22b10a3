"""What every screen shares: a worker, a layout of three columns, and waiting or failing in view."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import FRect

from qscope.lab.worker import Compiling, Problem, Session, Worker
from qscope.render import theme
from qscope.render.canvas import centred, cut_bottom, cut_left, cut_right, cut_top
from qscope.ui.controls import ROW, Action, Button
from qscope.ui.popups import Shortcut

if TYPE_CHECKING:
    from qscope.ui.window import Window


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

    @abstractmethod
    def on_message(self, message: object) -> None: ...

    def open(self, session: Callable[..., Session], *arguments: object) -> None:
        self.compiled, self.failure = 0, ""
        self.worker.open(session, *arguments)

    def receive(self, message: object) -> None:
        self.compiled = message.functions if isinstance(message, Compiling) else 0
        if isinstance(message, Problem) and message.fatal:
            self.failure = message.text
        elif isinstance(message, Problem):
            self.window.notify(message.text, alarming=True)
        self.on_message(message)

    def three_columns(self, area: FRect) -> tuple[FRect, FRect, FRect]:
        """Draw the side panels. Returns the room in the left, between, and in the right."""
        middle = area.copy()
        left, right = cut_left(middle, 260, gap=22), cut_right(middle, 340, gap=22)
        for panel in (left, right):
            self.gui.canvas.fill(panel, theme.PANEL, 12)
        return left.inflate(-32, -32), middle, right.inflate(-32, -32)

    def draw_waiting(self, area: FRect, what: str) -> None:
        canvas, box = self.gui.canvas, centred(area, 380, 132)
        canvas.card(box, theme.PANEL, theme.RULE, 12)
        inner = box.inflate(-44, -36)
        title = "Compiling for your computer" if self.compiled else what
        canvas.text(title, cut_top(inner, 24, gap=6).midleft, 18, bold=True, width=inner.width)
        self.gui.progress(cut_bottom(inner, 6), None)
        first_time = f"{self.compiled} functions so far. This happens once for each game."
        canvas.paragraph(first_time if self.compiled else "This takes a moment.", inner)

    def draw_failure(self, area: FRect, retry: Action) -> None:
        canvas, box = self.gui.canvas, centred(area, 460, 230)
        canvas.card(box, theme.PANEL, theme.ALERT, 12)
        inner = box.inflate(-44, -36)
        canvas.text("This cannot go on", cut_top(inner, 24, gap=6).midleft, 18, bold=True)
        self.gui.button(cut_bottom(inner, ROW, gap=8), Button("Start again", retry, primary=True))
        canvas.paragraph(self.failure, inner, 15, theme.TEXT)
