"""The Lessons tab: a list, a lesson's figures as they fill in, and its words and controls."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from agents.settings import Knob
from game.chance import fresh_seed
from game.documents import SHIPPED, read_limited
from game.errors import QscopeError
from qscope.formats.files import home, saved_at, write_new
from qscope.formats.lesson_file import (
    MOST_BYTES,
    SUFFIX,
    Lesson,
    lesson_name,
    lesson_paths,
    lessons_folder,
    read_lesson,
)
from qscope.lab.lessons.results import Outcome
from qscope.lab.lessons.session import Controls, LessonSession, Progress, Runs
from qscope.lab.worker import Worker
from qscope.render import theme
from qscope.render.canvas import cut_bottom, cut_left, cut_top
from qscope.render.figures import GAP, figure_places, figure_rows
from qscope.render.lesson_export import export_lesson
from qscope.ui.controls import ROW, Button
from qscope.ui.figure_cache import FigureCache
from qscope.ui.knobs import draw_knob
from qscope.ui.popups import Shortcut
from qscope.ui.screen import WorkerScreen

if TYPE_CHECKING:
    from qscope.ui.window import Window

LEAST_HEIGHT, MOST_HEIGHT = 215, 480  # of a figure


@cache
def _title(path: Path, saved: int) -> str:
    """Kept until the file is saved again: reading them all takes many frames."""
    try:
        return read_lesson(path).title
    except QscopeError:
        return lesson_name(path)


class LessonScreen(WorkerScreen):
    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.titles: dict[Path, str] = {}
        self.path: Path | None = None
        self.lesson: Lesson | None = None
        self.knobs: list[Knob] = []
        self.values: dict[str, object] = {}
        self.seed = 0
        self.outcomes: dict[int, Outcome] = {}
        self.runs: Runs | None = None  # those that Learn can take up
        self.pictures = FigureCache()
        self._asked = 0  # computations; only the latest one's figures count as finished
        self._finished: set[int] = set()

    def enter(self) -> None:
        paths = dict.fromkeys([*lesson_paths(), *filter(None, [self.path])])
        self.titles = {path: _title(path, saved_at(path)) for path in paths}
        if self.path is None:
            self.load(next(iter(self.titles)))

    def load(self, path: Path) -> None:
        self.path, self.lesson, self.knobs, self.values = path, None, [], {}
        self.seed, self.outcomes, self.runs = 0, {}, None
        for area in ("figures", "lesson"):
            self.gui.offsets.pop(area, None)
        try:
            self.lesson = read_lesson(path)
        except QscopeError as error:
            self.failure = str(error)
            return
        self.titles[path] = self.lesson.title
        self._compute(afresh=True)

    def leave(self) -> None:
        if self.finished:
            self.worker.abandon()

    def _compute(self, afresh: bool = False) -> None:
        if afresh or not self.worker.is_started:
            self.open(LessonSession, self.lesson)
        self._asked, self._finished, self.failure = self._asked + 1, set(), ""
        self.worker.call("compute", self._asked, self.values, self.seed)

    def on_message(self, message: object) -> None:
        if isinstance(message, Controls):
            self.knobs = [knob for knob, _ in message.knobs]
            self.values = {knob.name: value for knob, value in message.knobs} | self.values
        elif isinstance(message, Runs):
            self.runs = message
        elif isinstance(message, Progress) and self.lesson:
            asked, outcome = message
            self.outcomes[outcome.figure] = outcome
            if asked == self._asked and outcome.progress >= 1:
                self._finished.add(outcome.figure)

    @property
    def finished(self) -> bool:
        return bool(self.lesson and len(self._finished) == len(self.lesson.figures))

    def change(self, knob: Knob, value: object) -> None:
        if self.values[knob.name] != value:
            self.values[knob.name] = value
            self._compute()

    def reseed(self) -> None:
        if self.lesson:
            self.seed = fresh_seed()
            self._compute()

    def export(self) -> None:
        if self.lesson and self.finished:
            outcomes = [self.outcomes[number] for number in sorted(self.outcomes)]
            picture, table = export_lesson(self.lesson, outcomes, self.values, home() / "exports")
            self.window.notify(f"Wrote {picture} and {table.name}.")

    def copy(self) -> None:
        if self.lesson:
            content = read_limited(self.lesson.path, MOST_BYTES)
            path = write_new(lessons_folder(), f"my-{self.lesson.name}", SUFFIX, content)
            self.enter()
            self.load(path)
            self.window.notify(f"Edit {path}, then click it in the list to run it again.")

    def watch(self) -> None:
        if runs := self.runs:
            learn = self.window.learn
            learn.begin(runs.game, *runs.methods, settings=runs.settings, opponent=runs.opponent)
            self.window.show("Learn")

    def turn(self, pages: int) -> None:
        paths = list(self.titles)
        self.load(
            paths[((paths.index(self.path) if self.path in paths else 0) + pages) % len(paths)]
        )

    def shortcuts(self) -> list[Shortcut]:
        return [
            Shortcut("down", "Next lesson", partial(self.turn, 1)),
            Shortcut("up", "Previous lesson", partial(self.turn, -1)),
            Shortcut("n", "New seeds", self.reseed),
            Shortcut("s", "Export the figures and their numbers", self.export),
            Shortcut("return", "Watch it in Learn", self.watch),
        ]

    def draw(self, area: FRect) -> None:
        left, middle, right = self.three_columns(area, gap=16)
        self._draw_list(left)
        if self.lesson:
            self._draw_words(right, self.lesson)
        if self.failure and self.path:
            self.draw_failure(middle, partial(self.load, self.path))
        elif self.lesson:
            self._draw_figures(middle, self.lesson)
            if self.compiled:
                self.draw_waiting(middle, "")

    def _draw_list(self, box: FRect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        tip = f"A lesson is a YAML file, and those in {lessons_folder()} are listed here."
        copy = Button("Copy it, to write your own", self.copy if self.lesson else None, tip)
        gui.button(cut_bottom(box, ROW, gap=8), copy)
        with gui.scrolling("lessons", box) as column:
            for number, (path, title) in enumerate(self.titles.items(), 1):
                title = title if path.is_relative_to(SHIPPED / "configs") else f"Yours: {title}"
                lines = min(2, len(canvas.lines(title, column.width - 42, 15)))
                row, current = cut_top(column, 18 + 20 * lines, gap=2), path == self.path
                if gui.clickable(f"lesson {number}", row, partial(self.load, path)) or current:
                    canvas.fill(row, theme.CONTROL, 8)
                at, ink = cut_left(row, 26, gap=10), theme.ACCENT if current else theme.MUTED
                canvas.text(str(number), (at.right, at.top + 19), 14, ink, bold=True, align="right")
                words = FRect(row.left, row.top + 9, row.width - 6, 20.5 * lines)
                canvas.paragraph(title, words, 15, theme.TEXT if current else theme.MUTED)

    def _draw_words(self, box: FRect, lesson: Lesson) -> None:
        gui, canvas = self.gui, self.gui.canvas
        tip = "Open its first runs side by side, to step through them."
        watch = Button("Watch it in Learn", self.watch if self.runs else None, tip, True)
        gui.button(cut_bottom(box, ROW, gap=8), watch)
        export = self.export if self.finished else None
        buttons = [
            Button("New seeds", self.reseed, "Run it all again with other luck."),
            Button("Export", export, "Write the figures as a PNG and their numbers as a CSV."),
        ]
        gui.buttons(cut_bottom(box, ROW, gap=12), buttons)
        with gui.scrolling("lesson", box) as column:
            for line in canvas.lines(lesson.title, column.width, 22, bold=True):
                canvas.text(line, cut_top(column, 28).midleft, 22, bold=True)
            cut_top(column, 8)
            for paragraph in filter(None, lesson.text.split("\n")):
                cut_top(column, canvas.paragraph(paragraph, column, 15, theme.TEXT), gap=9)
            if lesson.tries or self.knobs:
                canvas.caption("Try", cut_top(column, 26, gap=4).move(0, 3).midleft)
            for knob in self.knobs:
                if knob.kind is not str or knob.options:
                    draw_knob(
                        gui, column, knob, [self.values[knob.name]], partial(self.change, knob)
                    )
            for text in lesson.tries:
                canvas.disc((column.left + 3, column.top + 10), 2.2, theme.ACCENT)
                words = FRect(column.left + 14, column.top, column.width - 14, column.height)
                cut_top(column, canvas.paragraph(text, words), gap=6)

    def _draw_figures(self, box: FRect, lesson: Lesson) -> None:
        gui = self.gui
        height = min(
            MOST_HEIGHT, max(LEAST_HEIGHT, (box.height + GAP) // figure_rows(lesson) - GAP)
        )
        with gui.scrolling("figures", box) as column:
            places = list(figure_places(lesson, column, height))
            cut_top(column, -GAP)
            for number, (place, plan) in enumerate(zip(places, lesson.figures, strict=True)):
                if place.colliderect(box):
                    outcome = self.outcomes.get(number)
                    tip = self.pictures.draw(
                        gui.canvas, number, place, plan, outcome, gui.pointer.at
                    )
                    gui.tip(place, tip)
