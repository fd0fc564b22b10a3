"""The Learn tab: one run, or two side by side, with every setting at hand."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pygame import FRect

from agents.registry import method_of
from agents.settings import Knob
from game.base import Game
from game.grid import Grid
from game.registry import GAMES, make_game
from qscope.formats.files import file_stem
from qscope.lab.learning import FOLLOWED, FULL_SPEED, Album, Saved
from qscope.lab.monitor import named_curves
from qscope.lab.reviewing import Place
from qscope.lab.run import LearnSetup
from qscope.lab.training import SELF_PLAY
from qscope.lab.worker import Problem, Worker
from qscope.render.canvas import Point
from qscope.render.export import CURVE_KINDS, export_curves
from qscope.render.looks.tiles import Tiles
from qscope.render.words import amount
from qscope.ui import choices, learn_bar, learn_boards, learn_side
from qscope.ui.board_view import BoardView
from qscope.ui.controls import Action, Button
from qscope.ui.dialogs import FileDialog
from qscope.ui.inspector import Inspector
from qscope.ui.learn_bar import SPEEDS
from qscope.ui.learn_panel import Charts
from qscope.ui.map_editor import EDITED, MapEditor
from qscope.ui.popups import Question, Shortcut
from qscope.ui.run_screen import RunScreen, RunView

if TYPE_CHECKING:
    from qscope.ui.window import Window

WORTH_KEEPING = 10.0  # seconds of unsaved learning before it asks


class LearnScreen(RunScreen):
    bar_height = 82

    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.game = make_game(next(iter(GAMES)))
        self.methods, self.opponent = [choices.first_learner(self.game)], SELF_PLAY
        self.settings: list[dict[str, Any]] = [{}]
        self.knobs: list[Sequence[Knob]] = [()]  # kept if a restart fails, so that it can be mended
        self.chosen: int | None = None  # the run that the controls are for; None is both
        self.speed: float | None = None  # chosen to suit the run once it is known
        self.sought = 0  # the moment last asked for on the timeline
        self.started = False
        self.editor = MapEditor(self.gui, self.change_map)
        self.inspector = Inspector(self.gui)
        self.saved_seconds = [0.0]
        self._saving: list[int] = []  # runs whose saving has been asked for
        self._saved_as: list[str] = []
        self._after_saving: Callable[[str], object] | None = None

    @property
    def aimed(self) -> Sequence[int]:
        return range(len(self.methods)) if self.chosen is None else [self.chosen]

    @property
    def focus(self) -> RunView:
        return self.views[self.chosen or 0]

    @property
    def awaits_restart(self) -> bool:
        return any(
            settings[knob.name] != view.setup.settings[knob.name]
            for view, settings in zip(self.views, self.settings, strict=False)
            for knob in view.setup.knobs
            if not knob.live
        )

    def enter(self) -> None:
        if not self.started:
            self.begin(self.game, *self.methods)

    def begin(
        self,
        game: Game,
        *methods: str,
        settings: Sequence[Mapping[str, object]] = (),
        opponent: str | None = None,
    ) -> None:
        """New runs, with their presets unless `settings` say otherwise."""
        if choices.OWN.value in methods:

            def chosen(path: str) -> None:
                named = [path if method == choices.OWN.value else method for method in methods]
                self.begin(game, *named, settings=settings, opponent=opponent)

            self.window.dialog = choices.script_dialog(chosen)
            return

        def go() -> None:
            same = game == self.game and self.started
            kinds = [{method_of(m).family for m in group} for group in (methods, self.methods)]
            if game.family != self.game.family or kinds[0] != kinds[1]:
                self.worker.abandon()  # or compiled code and spent memory would pile up in it
            self.opponent = opponent or (self.opponent if same else choices.first_opponent(game))
            self.game, self.methods = game, self._able(game, methods)
            self.settings = [dict([*settings, {}, {}][run]) for run in range(len(self.methods))]
            self.knobs, self.chosen, self.speed = [() for _ in self.methods], None, None
            for area in ("settings", "charts"):
                self.gui.offsets.pop(area, None)
            self.running = True
            self.editor.reset()
            self._open()

        self.unless_unsaved(go, keeps_map=game == self.game)

    def _able(self, game: Game, methods: Sequence[str]) -> list[str]:
        able = []
        for method in methods:
            if reason := method_of(method).family.why_not(game):
                self.window.notify(f"{method_of(method).title} cannot learn this game. {reason}")
            else:
                able.append(method)
        return able or [choices.first_learner(game)]

    def compare(self, method: str) -> None:
        """The first run keeps its settings, and so does a second of the same method."""
        kept = [self.settings[0]] * (1 + (method == self.methods[0]))
        self.begin(self.game, *filter(None, (self.methods[0], method)), settings=kept)

    def reload(self) -> None:
        self.running = True
        self._open()

    def restart(self) -> None:
        self.unless_unsaved(self._open, keeps_map=True)

    def _open(self) -> None:
        self.started, self.saved_seconds = True, [0.0 for _ in self.methods]
        self._saving, self._after_saving, self.inspector = [], None, Inspector(self.gui)
        self.open_run(self.opponent, [self._in_use(run) for run in range(len(self.methods))])

    def _in_use(self, run: int) -> dict[str, Any]:
        settings = self.settings[run]
        idle = {knob.name for knob in self.knobs[run] if not knob.matters_with(settings)}
        return {name: value for name, value in settings.items() if name not in idle}

    def unless_unsaved(self, proceed: Action, keeps_map: bool = False) -> None:
        """Ask before `proceed` throws away real learning, or changes to a map."""
        unsaved = [
            view
            for view, saved in zip(
                self.views if self.ready else (), self.saved_seconds, strict=False
            )
            if view.status.elapsed - saved > WORTH_KEEPING and not view.status.trouble
        ]
        if not keeps_map and isinstance(self.game, Grid) and self.game.label == EDITED:
            go_on = partial(self.unless_unsaved, proceed, keeps_map=True)
            text = "You have changed the map, and it is not saved."
            self._ask("Keep this map?", text, go_on, partial(self.save_map, go_on))
        elif unsaved:
            names, many = " and ".join(view.title for view in unsaved), len(unsaved) > 1
            text = (
                f"{names} {'have' if many else 'has'} learned {self.game.title} from "
                f"{amount(unsaved[0].status.steps)} moves, and {'are' if many else 'is'} not saved."
            )
            save = partial(self.save, lambda path: proceed(), [view.status.run for view in unsaved])
            self._ask("Keep these agents?" if many else "Keep this agent?", text, proceed, save)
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
        was_ready = self.ready
        super().on_message(message)
        if isinstance(message, LearnSetup):
            self.settings[message.run], self.knobs[message.run] = (
                dict(message.settings),
                message.knobs,
            )
            self.opponent, self.game = message.opponent, message.game if was_ready else self.game
        elif self.ready and not was_ready:
            self.set_speed(self.speed or self._watchable_speed())
        elif self.ready and self.running and all(view.status.trouble for view in self.views):
            self.set_running(False)
        if isinstance(message, Saved) and self._saving:
            run = self._saving.pop(0)
            self.saved_seconds[run] = self.views[run].status.elapsed
            self._saved_as.append(message.path.stem)
            self.window.notify(f"Saved as {' and '.join(self._saved_as)}.")
            if self._after_saving and not self._saving:
                then, self._after_saving = self._after_saving, None
                then(message.agent)
        elif isinstance(message, Album):
            self.window.start_replay(Place(Path("The sample"), album=message.pages), playing=True)
        elif isinstance(message, Problem):
            self._saving, self._after_saving = [], None

    def _watchable_speed(self) -> float:
        """At full speed a small game would be learned between two frames."""
        game, tiny = self.game, self.game.state_count < 200
        if game.simultaneous:
            return 100
        if all(view.plans for view in self.views):
            return (FOLLOWED if self.methods == ["value-iteration"] else 300) if tiny else 10**4
        if all(view.status.lanes == 1 for view in self.views) and game.state_count <= choices.SMALL:
            return 300 if tiny and isinstance(game, Grid) and not game.plan.slip else 10**4
        return FULL_SPEED

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.beating &= not self.running
        self.worker.call("set_speed", speed if self.running else 0)

    def set_running(self, running: bool) -> None:
        if self.ready and self.speed:
            self.running = running
            self.set_speed(self.speed)

    def step(self, to_the_end: bool = False) -> None:
        if self.ready:
            self.set_running(False)
            self.beating = False
            self.worker.call("step", to_the_end)

    def rewind(self, steps: int) -> None:
        self.running, self.beating, self.sought = False, False, steps
        self.worker.call("rewind", steps)

    def save(
        self, then: Callable[[str], object] | None = None, runs: Sequence[int] | None = None
    ) -> None:
        if self.ready:
            if isinstance(self.game, Grid) and self.game.label == EDITED:
                self.save_map()  # or the agent's game would have no name to be asked for by
            self._after_saving, self._saved_as = then, []
            for run in runs or self.aimed:
                self._saving.append(run)
                self.worker.call("save", run)

    def play_against_it(self) -> None:
        self.set_running(False)
        self.save(partial(self.window.start_play, self.game), [self.chosen or 0])

    def watch_it_grow(self) -> None:
        self.worker.call("show_album", self.chosen or 0)

    def ask_export(self) -> None:
        def export(path: str) -> None:
            runs = {view.title: (view.charts.scores, view.charts.readings) for view in views}
            export_curves(named_curves(game, runs), title, Path(path), overwrite=True)
            self.window.notify(f"Written to {path}")

        game, views = self.game, self.views
        title, name = (
            f"{' and '.join(self.titles)} on {game.title}",
            file_stem(game.short_name, *self.titles),
        )
        note = "The charts as a picture, or their points as a table."
        self.window.dialog = FileDialog(
            "Export the learning curves",
            note,
            f"{name}.png",
            "Export",
            export,
            "",
            CURVE_KINDS,
            True,
        )

    def beat(self) -> None:
        self.set_running(False)
        self.start_beating(self.chosen or 0)

    def change(self, knob: Knob, value: object) -> None:
        # Taking hold of ε ends its schedule, or the slider would not act at once.
        changes = {knob.name: value} | ({"explore_steps": 0} if knob.name == "epsilon" else {})
        for run in self.aimed:
            settings = self.settings[run]
            if knob.name in settings and not changes.items() <= settings.items():
                settings |= changes
                if knob.live:
                    self.beating = False
                    self.worker.call("adjust", run, changes)

    def predict(self, knob: Knob, policy: str) -> None:
        """Another policy makes it another run."""

        def go() -> None:
            self.change(knob, policy)
            self._open()

        self.unless_unsaved(go, keeps_map=True)

    def face(self, opponent: str) -> None:
        self.opponent, self.beating = opponent, False
        if self.failure:
            self._open()
        else:
            self.worker.call("face", opponent)

    def change_map(self, game: Grid) -> None:
        self.game, self.beating = game, False
        self.worker.call("change_map", game)

    def save_map(self, then: Action = lambda: None) -> None:
        if isinstance(self.game, Grid):
            self.window.notify(f"Saved the map as {self.editor.save(self.game)}")
            then()

    def _brush(self, board: BoardView) -> Callable[[Point], object] | None:
        def paint(at: Point) -> None:
            if isinstance(self.game, Grid) and isinstance(board.look, Tiles):
                self.editor.paint(self.game, board.look, at)

        return paint if self.editor.is_open else None

    def _pin(self, *move: object) -> None:
        self.gui.offsets.pop("charts", None)
        self.worker.call("pin", *move)

    def nudge_speed(self, stops: int) -> None:
        if self.speed:
            index = [stop.value for stop in SPEEDS].index(self.speed) + stops
            self.set_speed(SPEEDS[min(len(SPEEDS) - 1, max(0, index))].value)

    def step_back(self) -> None:
        if self.ready and all(method_of(method).family.rewinds for method in self.methods):
            self.rewind(max(0, max(view.status.steps for view in self.views) - 1))

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("space", "Run or pause", lambda: self.set_running(not self.running)),
            Shortcut("right", "Learn from one move", self.step),
            Shortcut("left", "Rewind one move", self.step_back),
            Shortcut("g", "Learn to the end of this game", partial(self.step, True)),
            Shortcut("up", "Faster", partial(self.nudge_speed, 1)),
            Shortcut("down", "Slower", partial(self.nudge_speed, -1)),
            Shortcut("n", "Restart", self.restart),
            Shortcut("s", "Save the agent", self.save),
            Shortcut("return", "Play against it", self.play_against_it),
            *super().shortcuts(),
        ]

    def draw_side(self, column: FRect) -> None:
        learn_side.draw_side(self, column)

    def draw_boards(self, area: FRect) -> None:
        learn_boards.draw_boards(area.copy(), self.boards, self.views, self._pin, self._brush)
        self.draw_beating(area)

    def draw_inspector(self, column: FRect, charts: Charts) -> None:
        shown = self.focus.shown
        batched = method_of(self.focus.method).family.networked
        title = "Latest update" if shown.sample or batched else "This update"
        self.inspector.draw(column, self.game, shown.inspection, title)
        charts.draw_pin(column, partial(self.worker.call, "unpin"))

    def draw_bar(self, row: FRect) -> None:
        if self.speed:
            learn_bar.draw_bar(self, row)
