"""A screen that shows training runs. Its two kinds are Learn, and the warm-up before a game."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pygame import FRect

from agents.registry import PLANNER, method_of, why_little
from agents.settings import LEARNED
from game.base import Game
from qscope.lab.learning import LearnSession
from qscope.lab.run import LearnCharts, LearnSetup, LearnStatus
from qscope.lab.stage import LearnFrame
from qscope.lab.worker import Worker
from qscope.render import theme
from qscope.render.canvas import cut_bottom, cut_top
from qscope.render.words import agent_label, amount
from qscope.ui.board_view import BoardView
from qscope.ui.choices import short_name
from qscope.ui.learn_panel import Charts
from qscope.ui.panels import card_height, decision_card, heading
from qscope.ui.popups import Shortcut
from qscope.ui.screen import WorkerScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window


@dataclass
class RunView:
    """The latest news of one run."""

    method: str
    name: str
    setup: LearnSetup
    charts: LearnCharts
    status: LearnStatus
    shown: LearnFrame

    @property
    def title(self) -> str:
        """In prediction, some methods go by another name."""
        method = method_of(self.method)
        predicts = self.setup.settings.get("policy", LEARNED) != LEARNED
        return self.name.replace(method.title, (predicts and method.predicting) or method.title)

    @property
    def plans(self) -> bool:
        return method_of(self.method).family is PLANNER

    @property
    def players(self) -> list[tuple[str, str]]:
        return [(short_name(name), "") for name in self.shown.players]


NEWS = {LearnSetup: "setup", LearnCharts: "charts", LearnStatus: "status", LearnFrame: "shown"}


class RunScreen(WorkerScreen):
    game: Game
    bar_height = 56

    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.boards = [BoardView(self.gui), BoardView(self.gui)]
        self.board = self.boards[0]
        self.running = True
        self.methods: list[str] = []
        self.views: list[RunView] = []  # empty until every run has been heard from
        self._news: list[dict[str, object]] = []

    @abstractmethod
    def restart(self) -> None: ...

    def reload(self) -> None:
        self.restart()

    @abstractmethod
    def draw_side(self, column: FRect) -> None: ...

    @abstractmethod
    def draw_bar(self, row: FRect) -> None: ...

    def draw_boards(self, area: FRect) -> None:
        (view,) = self.views
        self.board.draw(area, view.shown.frame.values, view.players)

    def draw_inspector(self, column: FRect, charts: Charts) -> None:
        """What stands above the charts."""

    @property
    def ready(self) -> bool:
        return bool(self.views) and not self.failure

    @property
    def focus(self) -> RunView:
        """The run that the right-hand panel speaks of."""
        return self.views[0]

    @property
    def titles(self) -> list[str]:
        titles = [agent_label(method) for method in self.methods]
        alike = len(set(titles)) < len(titles)
        return (
            [f"{title} {letter}" for title, letter in zip(titles, "AB", strict=False)]
            if alike
            else titles
        )

    def open_run(self, opponent: str, settings: Sequence[Mapping[str, object]]) -> None:
        self.views, self._news = [], [{} for _ in self.methods]
        for board in self.boards:
            board.show(None)
        learners = list(zip(self.methods, map(dict, settings), strict=True))
        self.watch_scripts([*self.methods, opponent])
        self.open(LearnSession, self.game, opponent, learners)

    def on_message(self, message: object) -> None:
        if not isinstance(message, LearnSetup | LearnCharts | LearnStatus | LearnFrame):
            return
        self._news[message.run][NEWS[type(message)]] = message
        if isinstance(message, LearnFrame):
            self.boards[message.run].show(message.frame)
        if all(len(news) == len(NEWS) for news in self._news):
            runs = zip(self.methods, self.titles, self._news, strict=True)
            self.views = [RunView(method, title, **news) for method, title, news in runs]  # type: ignore[arg-type]

    def shortcuts(self) -> list[Shortcut]:
        return self.board.shortcuts()

    def draw(self, area: FRect) -> None:
        left, middle, right = self.three_columns(area)
        self.draw_side(left)
        bar = cut_bottom(middle, self.bar_height, gap=22)
        if self.views:
            self._draw_panel(right, self.focus)
        if self.failure:
            self.draw_failure(middle, self.restart)
        elif self.views:
            self.ask_for_truth(self.board.wants_truth)
            self.draw_boards(middle.copy())
            self.draw_bar(bar)
            if self.compiled:
                self.draw_waiting(middle, "")
        else:
            self.draw_waiting(middle, f"Starting {' and '.join(self.titles)}")
        self.mind_scripts(middle)

    def _draw_panel(self, panel: FRect, view: RunView) -> None:
        gui, status, game = self.gui, view.status, self.game
        doing = "is learning" if self.running else "is paused"
        doing = "has stopped" if self.failure else doing
        doing = "has diverged" if status.trouble else "has settled" if status.finished else doing
        moves, games = "moves", "episodes" if game.solo else "games"
        moves, games = ("backups", "sweeps") if view.plans else (moves, games)
        facts = f"{amount(status.steps)} {moves} · {amount(status.episodes)} {games}"
        rate = f" · {amount(status.rate)} {moves}/s" if status.rate else ""
        heading(gui, panel, f"{view.title} {doing}", facts + rate)
        titles, alike = [v.title for v in self.views], len({v.plans for v in self.views}) == 1
        statuses, runs = [v.status for v in self.views], [v.charts for v in self.views]
        charts = Charts(gui, game, titles, statuses, runs, moves if alike else "steps")
        with gui.scrolling("charts", panel) as column:
            if note := why_little(view.method, game):
                cut_top(column, gui.canvas.paragraph(note, column, 14, theme.ALERT), gap=10)
            self.draw_inspector(column, charts)
            charts.draw_scores(column, leading=True)
            charts.draw_truth(column)
            idle = "A new game begins. The colours are what it believes now."
            idle = idle if view.shown.sample else "Step, and this says how the move was chosen."
            if not view.plans:
                decision_card(
                    gui,
                    cut_top(column, card_height(game), gap=14),
                    game,
                    view.shown.frame.recent,
                    idle,
                )
            charts.draw_scores(column, leading=False)
            charts.draw_readings(column)
