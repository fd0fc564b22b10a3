"""A screen that shows a training run. Its two kinds are Learn, and the warm-up before a game."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from pygame import FRect

from game.base import Game
from qscope.lab.learning import LearnCharts, LearnFrame, LearnSession, LearnSetup, LearnStatus
from qscope.lab.worker import Worker
from qscope.render.canvas import Point, cut_bottom
from qscope.render.words import agent_label
from qscope.ui.board_view import BoardView
from qscope.ui.choices import short_name
from qscope.ui.learn_panel import draw_learn_panel
from qscope.ui.popups import Shortcut
from qscope.ui.screen import WorkerScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window


class RunScreen(WorkerScreen):
    game: Game
    method: str

    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.board = BoardView(self.gui)
        self.running = True
        self.setup: LearnSetup | None = None
        self.status: LearnStatus | None = None
        self.shown: LearnFrame | None = None
        self.charts: LearnCharts | None = None

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def draw_side(self, column: FRect) -> None: ...

    @abstractmethod
    def draw_bar(self, row: FRect) -> None: ...

    @property
    def ready(self) -> bool:
        return self.shown is not None and not self.failure

    def brush(self) -> Callable[[Point], object] | None:
        """What dragging over the board does."""
        return None

    def open_run(self, opponent: str, settings: Mapping[str, float]) -> None:
        self.setup = self.status = self.shown = self.charts = None
        self.board.show(None)
        self.open(LearnSession, self.game, self.method, opponent, dict(settings))

    def on_message(self, message: object) -> None:
        if isinstance(message, LearnSetup):
            self.setup = message
        elif isinstance(message, LearnStatus):
            self.status = message
        elif isinstance(message, LearnCharts):
            self.charts = message
        elif isinstance(message, LearnFrame):
            self.shown = message
            self.board.show(message.frame)

    def shortcuts(self) -> list[Shortcut]:
        return self.board.shortcuts()

    def draw(self, area: FRect) -> None:
        left, middle, right = self.three_columns(area)
        self.draw_side(left)
        bar = cut_bottom(middle, 56, gap=22)
        if self.status and self.shown and self.charts:
            title = f"{agent_label(self.method)} is {'learning' if self.running else 'paused'}"
            draw_learn_panel(
                self.gui, right, self.game, title, self.status, self.shown, self.charts
            )
        if self.failure:
            self.draw_failure(middle, self.restart)
        elif self.status and self.shown:
            players = [(short_name(name), "") for name in self.shown.players]
            self.board.draw(middle, self.shown.frame.values, players, drag=self.brush())
            self.draw_bar(bar)
            if self.compiled:
                self.draw_waiting(middle, "")
        else:
            self.draw_waiting(middle, f"Starting {agent_label(self.method)}")
