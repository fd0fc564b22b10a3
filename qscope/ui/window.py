"""The window: its tabs, its event loop, and the ways into each screen."""

import gc
import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic

import pygame

from agents.own.script import is_script
from game.base import Game
from game.errors import QscopeError
from game.registry import restore_game
from qscope.lab.library import check_agent
from qscope.lab.playing import Start
from qscope.lab.reviewing import Place
from qscope.lab.seating import HUMAN
from qscope.lab.unfinished import Unfinished
from qscope.lab.worker import Worker, stop_all
from qscope.render import theme
from qscope.render.canvas import Canvas, Point, cut_top
from qscope.render.picture import icon
from qscope.ui import choices, popups
from qscope.ui.arena import ArenaScreen
from qscope.ui.controls import Gui
from qscope.ui.dialogs import Prompt
from qscope.ui.header import draw_header
from qscope.ui.learn import LearnScreen
from qscope.ui.lessons import LessonScreen
from qscope.ui.picker import Picker
from qscope.ui.play import PlayScreen
from qscope.ui.popups import Notice, Question, Shortcut
from qscope.ui.preferences import load_preferences, preferences, save_preferences
from qscope.ui.replays import ReplayScreen
from qscope.ui.screen import Screen

DESIGN = (1440, 900)  # the size at which one layout unit is one pixel
SMALLEST = (1024, 640)
LEAST_SCALE = 0.85  # below this text is hard to read, so the layout gives way instead
FRAME_RATE = 60
WATCHING_EPSILON = 0.1
WAKE = pygame.event.custom_type()


def _opening_size() -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    if preferences.size and preferences.size[0] <= width and preferences.size[1] <= height:
        return max(SMALLEST[0], preferences.size[0]), max(SMALLEST[1], preferences.size[1])
    share = 0.86 * min(width / DESIGN[0], height / DESIGN[1])
    return max(SMALLEST[0], round(DESIGN[0] * share)), max(SMALLEST[1], round(DESIGN[1] * share))


def _wake() -> None:
    with suppress(pygame.error):  # the window has closed
        pygame.event.post(pygame.Event(WAKE))


class Window:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        self.notice: Notice | None = None
        self._guarded(load_preferences)
        try:
            pygame.display.init()
            if (
                pygame.display.get_driver() in ("offscreen", "dummy")
                and "SDL_VIDEODRIVER" not in os.environ
            ):
                raise pygame.error("there is no display")
            self.native = pygame.Window(
                "Qscope", size or _opening_size(), resizable=True, allow_high_dpi=True
            )
        except pygame.error as error:
            raise QscopeError(
                f"Cannot open the window: {error}. train, match and list need none."
            ) from None
        if pygame.display.get_driver() == "x11":
            # X shows a surface directly. SDL's default, by way of OpenGL, is slower and far larger.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.native.minimum_size = SMALLEST
        self.native.set_icon(icon())
        pygame.key.set_repeat(400, 60)
        self.gui = Gui()
        self.play = PlayScreen(self, Worker(_wake))
        self.learn = LearnScreen(self, Worker(_wake))
        self.replays = ReplayScreen(self, Worker(_wake))
        self.lessons = LessonScreen(self, Worker(_wake))
        self.arena = ArenaScreen(self, Worker(_wake, forks=True))
        self.worker_screens = (self.play, self.learn, self.lessons, self.replays, self.arena)
        self.tabs: dict[str, Screen] = {
            "Games": Picker(self),
            "Play": self.play,
            "Learn": self.learn,
            "Lessons": self.lessons,
            "Replays": self.replays,
            "Arena": self.arena,
        }
        self.screen = self.tabs["Games"]
        self.question: Question | None = None
        self.dialog: Prompt | None = None
        self.helping = False
        self.is_open = True
        self._stale = True  # whether the regions of the last frame may be out of date
        self._spent = ""  # the letter of a shortcut, which must not also be typed
        self.units = 1.0  # layout units in one of the pointer's
        self.gui.redraw_in()

    @property
    def can_enlarge(self) -> bool:
        return (
            min(now / least for now, least in zip(self.native.size, SMALLEST, strict=True)) > 1.06
        )

    def show(self, tab: str) -> None:
        if self.screen is not self.tabs[tab]:
            self.screen.leave()
            self.screen = self.tabs[tab]
        self.screen.enter()

    def start_play(self, game: Game, rival: str | None = None) -> None:
        self.play.epsilon = 0.0
        self.play.begin(game, [HUMAN, rival or choices.first_rival(game)])
        self.show("Play")

    def start_watch(self, game: Game, seats: Sequence[str] | None = None) -> None:
        self.play.epsilon = WATCHING_EPSILON
        self.play.delay = 0.25 if game.solo else 1.0
        self.play.begin(game, seats or [choices.first_rival(game)] * 2)
        self.show("Play")

    def start_learn(self, game: Game, *methods: str) -> None:
        self.learn.begin(game, *methods or [choices.first_learner(game)])
        self.show("Learn")

    def play_on(self, game: Game, seat: int, start: Start) -> None:
        """The human takes this seat."""
        self.play.begin(game, [HUMAN, choices.first_rival(game)][:: -1 if seat else 1], start)
        self.show("Play")

    def resume(self, left: Unfinished) -> None:
        game = restore_game(left.game, left.source)

        def seated(name: str) -> str:
            with suppress(QscopeError):
                if name != HUMAN:
                    check_agent(name, game)
                return name
            rival = choices.first_rival(game)
            gone = (
                f"{choices.short_name(name)} is gone" if name else "A saved game starts no program"
            )
            self.notify(f"{gone}, so {choices.short_name(rival)} takes that seat.")
            return rival

        self.play.begin(game, [*map(seated, left.seats)], Start(Place(left.path), 2**30, True))
        self.show("Play")

    def start_replay(self, place: Place, ply: int = 0, playing: bool = False) -> None:
        self.replays.load(place, ply, playing)
        self.show("Replays")

    def start_lesson(self, path: Path | None) -> None:
        self.lessons.path = path
        self.show("Lessons")
        if path:
            self.lessons.load(path)

    def notify(self, text: str, alarming: bool = False) -> None:
        self.notice = Notice(text, alarming, monotonic() + 2.5 + len(text) / 20)

    def dismiss(self) -> None:
        self.notice = self.question = self.dialog = self.gui.menu = self.gui.typing = None
        self.helping = False

    def _close_dialog(self) -> None:
        self.dialog = self.gui.typing = None

    def show_help(self) -> None:
        self.helping = True

    def ask_to_close(self) -> None:
        self.dismiss()
        self.learn.unless_unsaved(partial(setattr, self, "is_open", False))

    def shortcuts(self) -> list[Shortcut]:
        names = list(self.tabs)
        following = names[(list(self.tabs.values()).index(self.screen) + 1) % len(names)]
        return [
            *self.screen.shortcuts(),
            Shortcut("tab", "Next tab", partial(self.show, following)),
            Shortcut("escape", "Back to the games", partial(self.show, "Games")),
            Shortcut("?", "This sheet", self.show_help),
        ]

    def _press_key(self, event: pygame.Event) -> None:
        typed = getattr(event, "unicode", "")
        key = typed if typed == "?" or typed.isdigit() else pygame.key.name(event.key)
        key = {"f1": "?", "enter": "return"}.get(key, key)
        if self.gui.typing and key != "escape":
            self.gui.typing.press(key, bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)))
        elif self.helping or self.question or self.dialog or self.gui.menu or self.gui.typing:
            if key == "escape" or (self.helping and key == "?"):
                self.dismiss()
        elif key == "?" or not event.mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI):
            for shortcut in self.shortcuts():
                if shortcut.key == key:
                    self._spent = typed
                    shortcut.action()
                    return

    def _point(self, event: pygame.Event) -> Point:
        return event.pos[0] * self.units, event.pos[1] * self.units

    def _handle(self, event: pygame.Event) -> None:
        pointer = self.gui.pointer
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.ask_to_close()
        elif event.type == pygame.KEYDOWN:
            self._spent = ""
            self._press_key(event)
        elif event.type == pygame.TEXTINPUT and self.gui.typing and event.text != self._spent:
            self.gui.typing.write(event.text)
        elif event.type == pygame.DROPFILE:
            self.dismiss()
            if is_script(event.file):
                self.start_learn(self.learn.game, event.file)
            else:
                self.start_replay(Place(Path(event.file)))
        elif event.type == pygame.MOUSEMOTION:
            pointer.move(self._point(event))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            pointer.press(self._point(event))
            self.gui.typing = self.gui.typing if self.dialog else None
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            pointer.release(self._point(event))
        elif event.type == pygame.MOUSEWHEEL:
            pointer.wheel(event.precise_y)
        elif event.type == pygame.WINDOWLEAVE and not pointer.held:
            pointer.move((-1, -1))
        elif event.type == pygame.WINDOWSIZECHANGED:
            self.gui.menu, preferences.size = None, self.native.size

    def update(self, patience: float = 1.0) -> bool:
        """Wait up to `patience` seconds for an event, and act. Says whether a frame is due."""
        wait = min(patience, self.gui.redraw_at - monotonic())
        events = [pygame.event.wait(math.ceil(wait * 1000))] if wait > 0 else []
        for event in events + pygame.event.get():
            if event.type not in (pygame.NOEVENT, WAKE):
                if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) and self._stale:
                    self.draw()  # so that a quick second click meets what the first one opened
                self._guarded(partial(self._handle, event))
                self._stale |= event.type in (pygame.MOUSEBUTTONUP, pygame.KEYDOWN)
                self.gui.redraw_in()
        for screen in self.worker_screens:
            for message in screen.worker.receive():
                self._guarded(partial(screen.receive, message))
                if screen is self.screen or self.notice:
                    self.gui.redraw_in()
        return monotonic() >= self.gui.redraw_at

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except QscopeError as error:
            self.notify(str(error), alarming=True)

    def draw(self) -> None:
        surface, gui = self.native.get_surface(), self.gui
        density = surface.get_width() / self.native.size[0]
        room = [side / LEAST_SCALE for side in SMALLEST] if preferences.large else DESIGN
        fitting = min(surface.get_width() / room[0], surface.get_height() / room[1])
        scale = max(LEAST_SCALE * density, math.floor(fitting * 20 + 0.01) / 20)
        self.units, self._stale = density / scale, False
        theme.use(preferences.light)
        surface.set_clip(None)
        surface.fill(theme.BACKGROUND)
        gui.begin_frame(Canvas(surface, scale))
        area = gui.canvas.box.inflate(-32, 0)
        area.height -= 16
        draw_header(self, cut_top(area, 60, gap=4))
        self.screen.draw(area)
        if self.notice and monotonic() < self.notice.until:
            popups.draw_notice(gui, self.notice, self.dismiss)
        else:
            self.notice = None
        if self.dialog:
            self.dialog.draw(gui, self._close_dialog)
        if gui.menu:
            popups.draw_menu(gui, gui.menu)
        if self.question:
            popups.draw_question(gui, self.question, self.dismiss)
        elif self.helping:
            popups.draw_shortcuts(gui, self.shortcuts(), self.dismiss)
        popups.draw_tip(gui)
        target = gui.pointer.held or gui.pointer.target()
        if (target.name if target else "") != gui.pointer.hovered:
            gui.redraw_in()
        self.native.flip()

    def close(self) -> None:
        save_preferences()
        stop_all([screen.worker for screen in self.worker_screens])
        self.native.destroy()
        pygame.display.quit()


def run(start: Callable[[Window], None]) -> None:
    """Open the window, call `start`, and return when the user closes it."""
    window, clock, saved_at = Window(), pygame.Clock(), 0.0
    try:
        start(window)
        window.draw()
        window.play.worker.start()  # ready by the first click
        gc.freeze()  # a full collection of the libraries' objects would drop a frame
        while window.is_open:
            if window.update():
                window.draw()
                if not window.gui.pointer.held and monotonic() > saved_at + 2:
                    saved_at = monotonic()
                    save_preferences()
                clock.tick(FRAME_RATE)
    finally:
        window.close()
