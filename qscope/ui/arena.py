"""The Arena tab: choose agents, and watch their cross-table and ratings fill in."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from agents.champion import LEVELS
from agents.engine import is_engine
from agents.registry import is_built_in
from game.base import Game
from game.registry import make_game
from qscope.lab.arena import Standings
from qscope.lab.arena_session import ArenaSession
from qscope.lab.champions import CHAMPION, champion_name
from qscope.lab.library import is_saved
from qscope.lab.worker import Problem, Worker
from qscope.render import theme
from qscope.render.canvas import centred, cut_bottom, cut_left, cut_right, cut_top
from qscope.render.standings import draw_cross_table, draw_ratings
from qscope.render.words import agent_label, counted
from qscope.ui import choices
from qscope.ui.controls import ROW, Button, Choice
from qscope.ui.popups import Shortcut
from qscope.ui.screen import WorkerScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window

GAMES = [Choice(count, f"{count:,}") for count in (2, 10, 20, 50, 100, 400, 1000)]
MOST_ENTRANTS = 12


class ArenaScreen(WorkerScreen):
    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.game = make_game("connect4")
        self.offered: list[Choice] = []
        self.entrants: list[str] = []
        self.engines: list[str] = []
        self.games, self.search, self.keep = 20, 0, True
        self.standings: Standings | None = None
        self.played: tuple[Game, bool] = self.game, False  # of those standings, and if it is kept
        self.running = False

    def enter(self) -> None:
        first_time, self.offered = not self.offered, choices.agent_choices(self.game)
        if self.offered[0].value == CHAMPION:
            levels = map(champion_name, range(LEVELS - 1, 0, -1))
            self.offered[1:1] = [Choice(name, agent_label(name)) for name in levels]
        guests = [*choices.SCRIPTS, *self.engines * (self.game.family == "go")]
        self.offered[:0] = [Choice(name, choices.short_name(name), name) for name in guests]
        names = [choice.value for choice in self.offered]
        self.entrants = [name for name in self.entrants if name in names]
        if first_time:
            saved = [name for name in names if is_saved(name)][:2]
            usual = [name for name in names if is_built_in(name) and name != "perfect"]
            self.entrants = [*usual[:3], *saved, *{champion_name(3)} & {*names}]

    def add_guest(self, name: str) -> None:
        if is_engine(name):
            self.engines = list(dict.fromkeys([*self.engines, name]))
        else:
            choices.SCRIPTS[name] = None
        self.enter()
        self.gui.offsets.pop("entrants", None)
        if name not in self.entrants:
            self.toggle(name)

    def _ask_script(self) -> None:
        self.window.dialog = choices.script_dialog(self.add_guest)

    def _ask_engine(self) -> None:
        self.window.dialog = choices.engine_prompt(self.game, self.add_guest)

    def change_game(self, game: Game) -> None:
        self.game, self.offered = game, []
        self.enter()

    def toggle(self, name: str) -> None:
        if name in self.entrants:
            self.entrants.remove(name)
        elif len(self.entrants) < MOST_ENTRANTS:
            self.entrants.append(name)
        else:
            self.window.notify(f"The table has room for {MOST_ENTRANTS} agents.")

    @property
    def names(self) -> list[str]:
        """With search on, a learned agent enters twice: bare, and searching."""
        searching = self.search and not (self.game.solo or self.game.simultaneous)
        learned = [name for name in self.entrants if searching and is_saved(name)]
        return [*self.entrants, *(f"{name}@{self.search}" for name in learned)]

    def start(self) -> None:
        if len(self.names) > 1:
            self.stop()
            self.standings, self.played, self.running = None, (self.game, self.keep), True
            self.open(ArenaSession, self.game, self.names, self.games, self.keep)

    def stop(self) -> None:
        self.running, self.compiled = False, 0
        self.worker.abandon()

    def on_message(self, message: object) -> None:
        if isinstance(message, Standings):
            self.standings, self.running = message, self.running and message.progress < 1
            if not self.running:
                self.stop()
        elif isinstance(message, Problem):
            self.running = False

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("return", "Start or stop the match", self.stop if self.running else self.start)
        ]

    def draw(self, area: FRect) -> None:
        canvas, area = self.gui.canvas, area.copy()
        left = cut_left(area, 300, gap=16)
        for panel in (left, area):
            canvas.fill(panel, theme.PANEL, 12)
        self._draw_side(left.inflate(-32, -32))
        if self.failure:
            self.draw_failure(area, self.start)
        elif self.standings:
            self._draw_standings(area.inflate(-48, -40), self.standings)
        elif not self.running:
            box = centred(area, 460, 110)
            canvas.text(
                "Who is strongest?", cut_top(box, 40, gap=4).center, 26, bold=True, align="centre"
            )
            text = "Choose two or more agents. Each pair plays from both seats, on all your cores."
            canvas.paragraph(text, box, 16, align="centre")
        if self.running and (self.compiled or not self.standings):
            self.draw_waiting(area, "Setting up the match")

    def _draw_side(self, column: FRect) -> None:
        gui = self.gui
        start = Button("Start the match", self.start if len(self.names) > 1 else None, "", True)
        gui.button(
            cut_bottom(column, ROW, gap=12), Button("Stop", self.stop) if self.running else start
        )
        keep = partial(setattr, self, "keep", not self.keep)
        gui.switch(cut_bottom(column, 26, gap=8), "Keep the games as replays", self.keep, keep, "")
        count = partial(setattr, self, "games")
        gui.stepped_slider(
            cut_bottom(column, 40, gap=8), "Games for each pair", GAMES, self.games, count, ""
        )
        if not (self.game.solo or self.game.simultaneous):
            tip = "Each learned agent also enters with a search of this many simulations a move."
            box, choose = cut_bottom(column, 40, gap=12), partial(setattr, self, "search")
            gui.stepped_slider(box, "Search", choices.SEARCHES, self.search, choose, tip)
        choices.game_menus(gui, column, self.game, self.change_game)
        adding = [
            Button("Add a .py file…", self._ask_script),
            Button("Add an engine…", self._ask_engine),
        ]
        gui.buttons(cut_bottom(column, 30, gap=8), adding[: 1 + (self.game.family == "go")])
        gui.canvas.caption("Agents", cut_top(column, 16, gap=6).midleft)
        with gui.scrolling("entrants", column) as rows:
            for name, label, detail, _ in self.offered:
                entered = name in self.entrants
                gui.switch(
                    cut_top(rows, 26, gap=6), label, entered, partial(self.toggle, name), detail
                )

    def _draw_standings(self, box: FRect, standings: Standings) -> None:
        gui, (game, kept) = self.gui, self.played
        row = cut_top(box, ROW, gap=4)
        if kept and standings.progress:
            gui.button(
                cut_right(row, 150), Button("See the games", partial(self.window.show, "Replays"))
            )
        gui.canvas.text(game.title, row.midleft, 24, bold=True, width=row.width)
        state = "Playing" if self.running else "Finished" if standings.progress == 1 else "Stopped"
        played = counted(int(standings.games.sum()) // 2, "game")
        gui.canvas.text(f"{state} · {played}", cut_top(box, 20, gap=8).midleft, 14, theme.MUTED)
        gui.progress(cut_top(box, 4, gap=20), standings.progress)
        for why, count in Counter(standings.forfeits).most_common(3):
            text, at = f"{counted(count, 'game')} lost by forfeit: {why}", cut_top(box, 22).midleft
            gui.canvas.text(text, at, 14, theme.ALERT, width=box.width)
        with gui.scrolling("standings", box) as column:
            top = column.top
            draw_ratings(gui.canvas, column, standings)
            tip = "Ratings average 0. A lead of 200 means a score of 76%, and 400 means 91%."
            gui.tip(FRect(column.left, top, column.width, column.top - top), tip)
            cut_top(column, 26)
            for cell, words in draw_cross_table(gui.canvas, column, standings):
                gui.tip(cell, words)
