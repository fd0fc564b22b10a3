"""The Learn tab: a run with every setting at hand."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from agents.registry import LEARNERS
from agents.settings import Knob
from game.base import Game
from game.grid import Grid
from game.registry import GAMES, make_game
from qscope.lab.learning import FOLLOWED, FULL_SPEED, LearnSetup, LearnStatus, Saved
from qscope.lab.training import SELF_PLAY
from qscope.lab.worker import Problem, Worker
from qscope.render import theme
from qscope.render.canvas import Point, cut_bottom, cut_right, cut_top
from qscope.render.looks.tiles import Tiles
from qscope.render.words import agent_label, amount, pace
from qscope.ui import choices
from qscope.ui.controls import ROW, Action, Button, Choice
from qscope.ui.knobs import draw_knob
from qscope.ui.map_editor import EDITED, MapEditor
from qscope.ui.popups import Question, Shortcut
from qscope.ui.run_screen import RunScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window

SPEEDS = [
    *(
        Choice(speed, pace(speed))
        for speed in (1, 2, 5, 10, FOLLOWED, 100, 300, 10**3, 10**4, 10**5)
    ),
    Choice(FULL_SPEED, "Full"),
]
WORTH_KEEPING = 10.0  # seconds of unsaved learning before it asks


class LearnScreen(RunScreen):
    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.game = make_game(next(iter(GAMES)))
        self.method, self.opponent = choices.first_learner(self.game), SELF_PLAY
        self.settings: dict[str, float] = {}
        self.speed: float | None = None  # chosen to suit the run once it is known
        self.knobs: Sequence[Knob] = ()  # kept if a restart fails, so that it can be mended
        self.started = False
        self.editor = MapEditor(self.gui, self.change_map)
        self.saved_seconds = 0.0
        self.after_saving: Callable[[Path], object] | None = None

    def enter(self) -> None:
        if not self.started:
            self.begin(self.game, self.method)

    def begin(self, game: Game, method: str) -> None:
        """A new run with the preset."""

        def go() -> None:
            if game != self.game or not self.started:
                self.opponent = choices.first_opponent(game)
            self.game, self.method, self.settings, self.speed = game, method, {}, None
            self.knobs = ()
            self.gui.offsets.pop("settings", None)
            self.running = True
            self.editor.reset()
            self._open()

        self.unless_unsaved(go, keeps_map=game == self.game)

    def restart(self) -> None:
        self.unless_unsaved(self._open, keeps_map=True)

    def _open(self) -> None:
        self.started, self.saved_seconds, self.after_saving = True, 0.0, None
        self.open_run(self.opponent, self.settings)

    def unless_unsaved(self, proceed: Action, keeps_map: bool = False) -> None:
        """Ask before `proceed` throws away real learning, or changes to a map."""
        if not keeps_map and isinstance(self.game, Grid) and self.game.label == EDITED:
            go_on = partial(self.unless_unsaved, proceed, keeps_map=True)
            text = "You have changed the map, and it is not saved."
            self._ask("Keep this map?", text, go_on, partial(self.save_map, go_on))
        elif (
            self.ready and self.status and self.status.elapsed - self.saved_seconds > WORTH_KEEPING
        ):
            text = (
                f"{agent_label(self.method)} has learned {self.game.title} from "
                f"{amount(self.status.steps)} moves, and is not saved."
            )
            self._ask("Keep this agent?", text, proceed, partial(self.save, lambda path: proceed()))
        else:
            proceed()

    def _ask(self, title: str, text: str, discard: Action, save: Action) -> None:
        answers = (
            Button("Cancel", None),
            Button("Discard", discard),
            Button("Save", save, primary=True),
        )
        self.window.question = Question(title, text, answers)

    def on_message(self, message: object) -> None:
        first_status = isinstance(message, LearnStatus) and self.status is None
        super().on_message(message)
        if isinstance(message, LearnSetup):
            self.settings, self.knobs = dict(message.settings), message.knobs
        elif first_status and self.status:
            self.set_speed(self.speed or self._watchable_speed(self.status))
        elif isinstance(message, Saved) and self.status:
            self.saved_seconds = self.status.elapsed
            self.window.notify(f"Saved as {message.path.stem}.")
            then, self.after_saving = self.after_saving, None
            if then:
                then(message.path)
        elif isinstance(message, Problem):
            self.after_saving = None

    def _watchable_speed(self, status: LearnStatus) -> float:
        """At full speed a small game would be learned between two frames."""
        if self.game.simultaneous:
            return 100
        if status.lanes == 1 and self.game.state_count <= choices.SMALL:
            quick = (
                isinstance(self.game, Grid)
                and self.game.state_count < 200
                and not self.game.plan.slip
            )
            return 300 if quick else 10**4
        return FULL_SPEED

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.worker.call("set_speed", speed if self.running else 0)

    def set_running(self, running: bool) -> None:
        if self.ready and self.speed:
            self.running = running
            self.set_speed(self.speed)

    def step(self, to_the_end: bool = False) -> None:
        if self.ready:
            self.set_running(False)
            self.worker.call("step", to_the_end)

    def save(self, then: Callable[[Path], object] | None = None) -> None:
        if self.ready:
            if isinstance(self.game, Grid) and self.game.label == EDITED:
                self.save_map()  # or the agent's game would have no name to be asked for by
            self.after_saving = then
            self.worker.call("save")

    def play_against_it(self) -> None:
        self.set_running(False)
        self.save(lambda path: self.window.start_play(self.game, str(path)))

    def change(self, knob: Knob, value: float) -> None:
        # Taking hold of ε ends its schedule, or the slider would not act at once.
        changes = {knob.name: value} | ({"explore_steps": 0} if knob.name == "epsilon" else {})
        if changes.items() <= self.settings.items():
            return
        self.settings |= changes
        if knob.live:
            self.worker.call("adjust", changes)

    def face(self, opponent: str) -> None:
        self.opponent = opponent
        self.worker.call("face", opponent)

    def change_map(self, game: Grid) -> None:
        self.game = game
        self.worker.call("change_map", game)

    def save_map(self, then: Action = lambda: None) -> None:
        if isinstance(self.game, Grid):
            self.window.notify(f"Saved the map as {self.editor.save(self.game)}")
            then()

    def brush(self) -> Callable[[Point], object] | None:
        def paint(at: Point) -> None:
            if isinstance(self.game, Grid) and isinstance(self.board.look, Tiles):
                self.editor.paint(self.game, self.board.look, at)

        return paint if self.editor.is_open else None

    def nudge_speed(self, stops: int) -> None:
        if self.speed:
            index = [stop.value for stop in SPEEDS].index(self.speed) + stops
            self.set_speed(SPEEDS[min(len(SPEEDS) - 1, max(0, index))].value)

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("space", "Run or pause", lambda: self.set_running(not self.running)),
            Shortcut("right", "Learn from one move", self.step),
            Shortcut("g", "Learn to the end of this game", partial(self.step, True)),
            Shortcut("up", "Faster", partial(self.nudge_speed, 1)),
            Shortcut("down", "Slower", partial(self.nudge_speed, -1)),
            Shortcut("n", "Restart", self.restart),
            Shortcut("s", "Save the agent", self.save),
            Shortcut("return", "Play against it", self.play_against_it),
            *super().shortcuts(),
        ]

    def draw_side(self, column: FRect) -> None:
        gui, ready, solo = self.gui, self.ready, self.game.solo
        label, action = "Walk it yourself" if solo else "Play against it", self.play_against_it
        play = Button(label, action if ready else None, "Save it and start a game.", True)
        gui.button(cut_bottom(column, ROW, gap=8), play)
        save = Button("Save agent", self.save if ready else None)
        gui.button(cut_bottom(column, ROW, gap=14), save)
        choices.game_menus(gui, column, self.game, lambda game: self.begin(game, self.method))
        box = gui.labelled(column, "Learner")
        title = agent_label(self.method)
        gui.dropdown(
            box,
            "learner",
            title,
            choices.learner_choices,
            self.method,
            partial(self.begin, self.game),
        )
        if not solo:
            gui.dropdown(
                gui.labelled(column, "Practises against"),
                "opponent",
                "Itself" if self.opponent == SELF_PLAY else choices.short_name(self.opponent),
                lambda: [Choice(SELF_PLAY, "Itself"), *choices.agent_choices(self.game)],
                self.opponent,
                self.face,
            )
        elif not self.editor.is_open:
            edit = partial(setattr, self.editor, "is_open", True) if ready else None
            tip = "Paint cells and rewards while it goes on learning."
            gui.button(cut_top(column, ROW, gap=14), Button("Edit the map", edit, tip))
        if self.editor.is_open and isinstance(self.game, Grid):
            self.editor.draw(column, self.game, self.save_map)
        elif self.knobs:
            with gui.scrolling("settings", column) as rows:
                self._draw_settings(rows)

    def _draw_settings(self, rows: FRect) -> None:
        alone = self.opponent == SELF_PLAY and not self.game.simultaneous
        one_lane = alone and LEARNERS[self.method].tabular
        for live in (True, False):
            if not live:
                cut_top(rows, 6)
                self.gui.canvas.caption("From the next restart", cut_top(rows, 16, gap=10).midleft)
            for knob in self.knobs:
                if knob.live == live and not (one_lane and knob.name == "games"):
                    draw_knob(
                        self.gui, rows, knob, self.settings[knob.name], partial(self.change, knob)
                    )
        again = partial(self.begin, self.game, self.method)
        self.gui.button(cut_top(rows, ROW), Button("Restart with the preset", again))

    def draw_bar(self, row: FRect) -> None:
        gui = self.gui
        if not (self.setup and self.status and self.shown and self.speed):
            return
        note = "A sample game, played as it would play now."
        if not self.shown.sample:
            others = f" One of {self.status.lanes} played at once." if self.status.lanes > 1 else ""
            note = f"The game that it is learning from.{others}"
        gui.canvas.text(note, (row.centerx, row.top - 6), 13, theme.MUTED, align="centre")
        row = cut_bottom(row, 40)
        row.inflate_ip(min(0, 640 - row.width), 0)
        tip = (
            f"Moves a second in each game. Up to {FOLLOWED}, you see the moves that it learns from."
        )
        gui.stepped_slider(
            cut_right(row, 180, gap=24), "Speed", SPEEDS, self.speed, self.set_speed, tip
        )
        waiting = any(
            self.settings[k.name] != self.setup.settings[k.name]
            for k in self.setup.knobs
            if not k.live
        )
        buttons = [
            Button("Restart", self.restart, "Start afresh with the settings on the left.", waiting),
            Button("Step", self.step, "Learn from one move."),
            Button("Episode", partial(self.step, True), "Learn to the end of this game."),
            Button(
                "Pause" if self.running else "Run",
                partial(self.set_running, not self.running),
                primary=True,
            ),
        ]
        gui.buttons(cut_bottom(row, ROW), buttons)
