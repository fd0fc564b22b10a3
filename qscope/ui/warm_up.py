"""Before a game against an untrained agent: it learns on the spot, in view, and is then saved."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import FRect

from agents.registry import method_of
from game.base import Game
from qscope.lab.learning import FULL_SPEED, Saved
from qscope.lab.run import LearnSetup
from qscope.lab.training import SELF_PLAY
from qscope.lab.worker import Problem, Worker
from qscope.render import theme
from qscope.render.canvas import cut_bottom, cut_right, cut_top
from qscope.ui.controls import ROW, Button
from qscope.ui.popups import Shortcut
from qscope.ui.run_screen import RunScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window


class WarmUp(RunScreen):
    def __init__(
        self,
        window: "Window",
        worker: Worker,
        game: Game,
        method: str,
        draw_menus: Callable[[FRect], None],
        done: Callable[[str], None],
    ) -> None:
        super().__init__(window, worker)
        self.game, self.methods, self.draw_menus, self.done = game, [method], draw_menus, done
        self.restart()

    def restart(self) -> None:
        self.running = True
        self.open_run(SELF_PLAY, [{}])

    @property
    def share(self) -> float:
        if not self.views:
            return 0
        return self.focus.status.finished or self.focus.status.seconds / self.focus.setup.seconds

    def finish(self) -> None:
        if self.ready and self.running:
            self.running = False
            self.worker.call("set_speed", 0)
            self.worker.call("save", 0)

    def on_message(self, message: object) -> None:
        super().on_message(message)
        if isinstance(message, LearnSetup):
            self.worker.call("set_speed", FULL_SPEED)
        elif isinstance(message, Saved):
            self.done(message.agent)
        elif isinstance(message, Problem) and not self.running:
            self.failure = message.text
        elif self.views and self.focus.status.trouble:
            self.failure = self.focus.status.trouble
        elif self.share >= 1:
            self.finish()

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("return", "Stop learning and start the game", self.finish),
            *super().shortcuts(),
        ]

    def draw_side(self, column: FRect) -> None:
        self.draw_menus(column)
        method = method_of(self.methods[0])
        self.gui.canvas.caption("What is happening", cut_top(column, 24, gap=2).midleft)
        text = (
            f"This agent has never played {self.game.title}, so it is practising. "
            f"It will be saved for next time.\n\n{method.title}: {method.summary}"
        )
        self.gui.canvas.paragraph(text, column)

    def draw_bar(self, row: FRect) -> None:
        row = cut_bottom(row, ROW)
        row.inflate_ip(min(0, 600 - row.width), 0)
        action = self.finish if self.running else None
        self.gui.button(
            cut_right(row, 120, gap=20), Button("Start now", action, "Use it as it is.", True)
        )
        left = (1 - self.share) * self.focus.setup.seconds
        text = (
            f"The game starts after {max(0, left):.0f} s more of learning."
            if self.running
            else "Saving…"
        )
        self.gui.canvas.text(text, cut_top(row, 20, gap=6).midleft, 14, theme.TEXT)
        self.gui.progress(cut_top(row, 6), self.share)
