"""The Replays tab: a recorded game, step by step."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from pygame import FRect

from qscope.formats.files import file_stem
from qscope.formats.records import OPENS
from qscope.lab.mistakes import Mistake
from qscope.lab.playing import Start
from qscope.lab.reviewing import Analysis, Moment, Opened, Place, Shelved
from qscope.lab.worker import Problem, Worker
from qscope.render import theme
from qscope.render.canvas import centred, cut_bottom, cut_left, cut_right, cut_top
from qscope.render.export import OVERLAYS, REPLAY_KINDS, Exported, ExportingSession
from qscope.render.words import agent_label
from qscope.ui import panels
from qscope.ui.board_view import BoardView
from qscope.ui.controls import ROW, Action, Button
from qscope.ui.dialogs import FileDialog
from qscope.ui.play import PACES
from qscope.ui.popups import Shortcut
from qscope.ui.preferences import preferences
from qscope.ui.replay_list import ReplayList
from qscope.ui.replay_panel import draw_panel
from qscope.ui.screen import WorkerScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window


class ReplayScreen(WorkerScreen):
    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.board = BoardView(self.gui, has_oracle=False)
        self.moves = panels.MoveList(self.gui, "replay moves")
        self.list = ReplayList(self)
        self.place: Place | None = None
        self.games = 1  # in its file
        self.opened: Opened | None = None
        self.moment: Moment | None = None
        self.analyst, self.shows_analysis = "", True
        self.analysis: Analysis | None = None
        self.ply, self.delay = 0, 1.0
        self.next_move_at: float | None = None  # while it plays by itself
        self.exporting, self.with_values = False, True
        self._plays_at_once = False
        self._before: tuple[Place | None, int] = None, 0  # to go back to, if this one fails

    def call(self, method: str, *arguments: object) -> None:
        if not self.worker.is_alive:
            self.open(ExportingSession)
        self.worker.call(method, *arguments)

    def enter(self) -> None:
        self.list.summaries.clear()
        self.list.refresh()
        if self.place is None and self.list.paths:
            self.load(Place(self.list.paths[0]))

    def leave(self) -> None:
        self.next_move_at = None

    def load(self, place: Place | None, ply: int = 0, playing: bool = False) -> None:
        if self.opened and not self.failure:
            self._before = self.opened.place, self.ply
        elif place == self._before[0]:
            self._before = None, 0
        if not (place and self.place and place._replace(line=0) == self.place._replace(line=0)):
            self.opened, self.moment, self.analyst = None, None, ""
            self.board.show(None)
        elif place == self.place:
            self.analyst = ""
        self.games = self.games if place and self.place and place.path == self.place.path else 1
        self.place, self.ply, self._plays_at_once = place, ply, playing
        self.failure, self.analysis, self.next_move_at = "", None, None
        if place:
            self.call("open_replay", place, ply)

    def follow(self, line: int) -> None:
        if self.place and line == self.place.line:
            self.step(1)
        elif self.place:
            self.load(self.place._replace(line=line), self.ply + 1)

    def turn_to(self, number: int) -> None:
        if self.place and 1 <= number <= self.games and number != self.place.number:
            playing = self.next_move_at is not None
            self.load(self.place._replace(number=number, line=0), playing=playing)

    def analyse(self, agent: str) -> None:
        self.analyst, self.analysis, self.shows_analysis = agent, None, True
        self.call("analyse", agent)

    def show_analysis(self, shown: bool) -> None:
        self.shows_analysis = shown
        if self.moment:
            self.board.show((shown and self.moment.analysed) or self.moment.frame)

    def on_message(self, message: object) -> None:
        self.list.receive(message)
        if isinstance(message, Shelved):
            self.games = message.games
        elif isinstance(message, Opened) and message.place == self.place:
            self.opened, self.failure = message, ""
            self.go_to(self.ply, self._plays_at_once)
        elif isinstance(message, Moment) and self.opened:
            self.moment = message
            self.show_analysis(self.shows_analysis)
        elif isinstance(message, Analysis) and self.analyst and self.opened:
            self.analysis = message
        elif isinstance(message, Exported):
            self.exporting = False
            self.window.notify(f"Written to {message.path}")
        elif isinstance(message, Problem):
            self.analyst = self.analyst if self.exporting else ""
            self.exporting = False

    @property
    def last(self) -> int:
        return self.opened.summary.final.ply if self.opened else 0

    @property
    def mistakes(self) -> Sequence[Mistake]:
        judge = self.analysis or self.opened
        return judge.mistakes if judge else ()

    def go_to(self, ply: int, playing: bool = False) -> None:
        ply = min(self.last, max(0, ply))
        self.next_move_at = monotonic() + self.delay if playing and ply < self.last else None
        if ply != self.ply:
            self.ply = ply
            self.call("show", ply)

    def step(self, moves: int) -> None:
        self.go_to(self.ply + moves)

    def toggle(self) -> None:
        if self.next_move_at is None:
            self.go_to(0 if self.ply == self.last else self.ply + 1, playing=True)
        else:
            self.next_move_at = None

    def _jump(self, decisions: Sequence[int]) -> Action | None:
        """To the moment before the next of these, going round at the end."""
        size = 1 + bool(self.opened and self.opened.summary.final.game.simultaneous)
        plies = [index // size for index in decisions]
        later = [ply for ply in plies if ply > self.ply] or plies
        return partial(self.go_to, later[0]) if later else None

    def _play_on(self) -> None:
        if self.opened and self.place:
            game, seat = self.opened.summary.final.game, self.board.frame.scene.to_move  # type: ignore[union-attr]
            self.window.play.epsilon = 0.0
            self.window.play_on(game, seat, Start(self.place, self.ply))

    def _study_actions(self) -> list[tuple[str, Button]]:
        log, frame = self.opened.log if self.opened else (), self.board.frame
        explored = self._jump([index for index, entry in enumerate(log) if entry.explored])
        mistaken = self._jump([mistake.index for mistake in self.mistakes])
        current = frame and frame.scene.ply == self.ply
        play_on = self._play_on if frame and current and frame.scene.legal else None
        return [
            ("m", Button("Next mistake", mistaken, "Go to the next move that loses 0.2 or more.")),
            ("x", Button("Next exploring", explored, "Go to the next exploring move.")),
            ("return", Button("Play on from here", play_on, "Start a new game from here.")),
        ]

    def ask_file(self) -> None:
        def chosen(path: str) -> None:
            self.load(Place(Path(path)))

        note = "An SGF file, a replay, or a saved agent. A file dropped on the window opens too."
        self.window.dialog = FileDialog("Open a game", note, "", "Open", chosen, kinds=OPENS)

    def ask_export(self) -> None:
        if self.opened is None:
            return
        summary = self.opened.summary
        kinds = [kind for kind in REPLAY_KINDS if kind != ".sgf" or summary.final.game.editable]
        name = file_stem(summary.final.game.short_name, summary.title, *summary.players) + ".gif"
        note = "A GIF is the whole game, and a PNG this moment."
        self.window.dialog = FileDialog(
            "Export", note, name, "Export", self._export, "", kinds, True, self._draw_options
        )

    def _draw_options(self, row: FRect) -> None:
        toggle = partial(setattr, self, "with_values", not self.with_values)
        tip = "Draw the values that the board now shows."
        self.gui.switch(cut_right(row, 190), "Values on the board", self.with_values, toggle, tip)

    def _export(self, path: str) -> None:
        shown = next((name for name, o in OVERLAYS.items() if o is self.board.overlay), "q")
        analysed = bool(self.analyst and self.shows_analysis)
        self.exporting = True
        self.call(
            "export", Path(path), shown if self.with_values else "none", analysed, preferences.light
        )

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("space", "Play or pause", self.toggle),
            Shortcut("right", "Next move", partial(self.step, 1)),
            Shortcut("left", "Previous move", partial(self.step, -1)),
            Shortcut("home", "To the start", partial(self.go_to, 0)),
            Shortcut("end", "To the end", partial(self.go_to, self.last)),
            *(
                Shortcut(key, button.label, button.action or (lambda: None))
                for key, button in self._study_actions()
            ),
            Shortcut("o", "Open a file", self.ask_file),
            Shortcut("s", "Export", self.ask_export),
            Shortcut("delete", "Delete this replay", self.list.delete),
            Shortcut("u", "Undo the deletion", self.list.undo),
            *self.board.shortcuts(),
        ]

    def draw(self, area: FRect) -> None:
        if not (self.place or self.list.is_filtered or self.list.deleted or self.list.paths):
            self._draw_empty(area)
            return
        if self.next_move_at is not None and monotonic() >= self.next_move_at:
            self.go_to(self.ply + 1, playing=True)
        if self.next_move_at is not None:
            self.gui.redraw_in(self.next_move_at - monotonic())
        left, middle, right = self.three_columns(area)
        self.list.draw(left)
        if self.place and self.games > 1:
            self._draw_collection(cut_top(right, 44, gap=10), self.place.number)
        if self.failure and self.place:
            self.draw_failure(
                middle, partial(self.load, *self._before), "This cannot be shown", "Back"
            )
        elif self.opened and (frame := self.board.frame):
            self._draw_bar(cut_bottom(middle, 112, gap=8))
            players = [(agent_label(name), "") for name in self.opened.summary.players]
            self.board.draw(middle, frame.values, players)
            draw_panel(self, right, self.opened, frame)
            if self.exporting or self.compiled:
                self.draw_waiting(middle, "Writing the file")
        elif self.place:
            self.draw_waiting(middle, "Opening the replay")
        else:
            hint = "Choose a game from the list."
            self.gui.canvas.text(hint, middle.center, 16, theme.MUTED, align="centre")

    def _draw_empty(self, area: FRect) -> None:
        box, canvas = centred(area, 460, 160), self.gui.canvas
        canvas.text("No replays yet", cut_top(box, 40, gap=4).center, 26, bold=True, align="centre")
        text = "Every game that you play or watch is recorded here. You can open SGF files too."
        canvas.paragraph(text, cut_top(box, 60), 16, align="centre")
        pick = Button("Pick a game", partial(self.window.show, "Games"), primary=True)
        self.gui.buttons(cut_top(box, ROW), [pick, Button("Open a file…", self.ask_file)], 160)

    def _draw_collection(self, row: FRect, number: int) -> None:
        gui, title = self.gui, self.opened.summary.title if self.opened else ""
        words = cut_top(row, 16, gap=2)
        text = f"Game {number:,} of {self.games:,}" + f" · {title}" * bool(title)
        gui.canvas.text(text, words.midleft, 14, theme.TEXT, width=words.width)
        for cut, label, other in ((cut_left, "←", number - 1), (cut_right, "→", number + 1)):
            action = partial(self.turn_to, other) if 1 <= other <= self.games else None
            gui.button(cut(row, 36, 8), Button(label, action))
        span = self.games - 1
        gui.track(row, "games", (number - 1) / span, lambda at: self.turn_to(1 + round(at * span)))

    def _draw_bar(self, bar: FRect) -> None:
        gui, at_start, at_end = self.gui, self.ply == 0, self.ply == self.last
        bar.inflate_ip(min(0, 640 - bar.width), 0)
        gui.buttons(cut_bottom(bar, 32, gap=8), [button for _, button in self._study_actions()])
        gui.track(
            cut_top(bar, 24, gap=8),
            "scrub",
            self.ply / max(1, self.last),
            lambda at: self.go_to(round(at * self.last)),
            "Drag through the game.",
        )
        box, set_delay = cut_right(bar, 150, gap=20), partial(setattr, self, "delay")
        gui.stepped_slider(box, "Speed", PACES, self.delay, set_delay, "How fast it plays.")
        buttons = [
            Button("Start", None if at_start else partial(self.go_to, 0)),
            Button("Back", None if at_start else partial(self.step, -1)),
            Button("Run" if self.next_move_at is None else "Pause", self.toggle, primary=True),
            Button("Next", None if at_end else partial(self.step, 1)),
            Button("End", None if at_end else partial(self.go_to, self.last)),
        ]
        gui.buttons(cut_bottom(bar, ROW), buttons)
