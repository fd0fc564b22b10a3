"""The Replays tab's left-hand column: the saved games, and what can be done with one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from game.registry import GAMES
from qscope.lab import catalogue
from qscope.lab.library import replays_folder, saved_replays
from qscope.lab.reviewing import Found, Place, Summary, Unreadable
from qscope.lab.scene import Frame
from qscope.render import theme
from qscope.render.canvas import columns, cut_bottom, cut_left, cut_right, cut_top
from qscope.render.looks import make_look
from qscope.render.words import agent_label, counted, result_title
from qscope.ui.controls import ROW, Button, Choice
from qscope.ui.dialogs import Prompt

if TYPE_CHECKING:
    from qscope.ui.replays import ReplayScreen

ROW_HEIGHT = 76
MOST_SUMMARIES = 300
FAMILIES = [Choice("", "All games"), *(Choice(f, kind.family_title) for f, kind in GAMES.items())]


class ReplayList:
    def __init__(self, screen: "ReplayScreen") -> None:
        self.screen, self.gui = screen, screen.gui
        self.paths: list[Path] = []
        self.summaries: dict[Path, Summary | Unreadable] = {}
        self.asked: list[Path] = []
        self.family = self.words = ""
        self.searching = False
        self.deleted: list[Path] = []

    @property
    def is_filtered(self) -> bool:
        return bool(self.family or self.words.strip())

    def refresh(self) -> None:
        self.asked, self.searching = [], self.is_filtered
        if self.searching:
            self.screen.call("find", self.family, self.words)
        else:
            self.paths = saved_replays()

    def filter(self, name: str, value: str) -> None:
        setattr(self, name, value)
        self.gui.offsets.pop("replays", None)
        self.refresh()

    def receive(self, message: object) -> None:
        if isinstance(message, Summary | Unreadable):
            self.summaries[message.path] = message
            if len(self.summaries) > MOST_SUMMARIES:
                self.summaries = {p: s for p, s in self.summaries.items() if p in self.asked}
        elif isinstance(message, Found) and self.is_filtered:
            self.paths, self.searching = message.paths, False

    @property
    def chosen(self) -> Path | None:
        """The open game's file, if it is one of the saved replays."""
        place = self.screen.place
        return place.path if place and place.path.parent == replays_folder() else None

    def rename(self) -> None:
        if (path := self.chosen) and self.screen.opened:
            note, title = (
                "The list shows this name, and finds it.",
                self.screen.opened.summary.title,
            )
            rename = partial(self.screen.call, "rename", path)
            self.screen.window.dialog = Prompt("Name this game", note, title, "Rename", rename)

    def delete(self) -> None:
        if path := self.chosen:
            self.deleted.append(catalogue.delete_replay(path))
            index = self.paths.index(path) if path in self.paths else 0
            self.paths = [other for other in self.paths if other != path]
            following = self.paths[min(index, len(self.paths) - 1) :][:1]
            self.screen.load(Place(following[0]) if following else None)

    def undo(self) -> None:
        if self.deleted:
            self.screen.load(Place(catalogue.restore_replay(self.deleted.pop())))
            self.refresh()

    def draw(self, column: FRect) -> None:
        gui, screen = self.gui, self.screen
        export = screen.ask_export if screen.opened else None
        files = [
            Button("Open a file…", screen.ask_file, "SGF, a replay, or an agent's sample games."),
            Button("Export…", export, "As a GIF, a PNG, SGF or JSON."),
        ]
        gui.buttons(cut_bottom(column, ROW, gap=6), files)
        own = [
            Button("Rename…", self.rename if self.chosen and screen.opened else None),
            Button("Delete", self.delete if self.chosen else None, "It can be brought back."),
        ]
        gui.buttons(cut_bottom(column, ROW, gap=10), own)
        label = next(choice.label for choice in FAMILIES if choice.value == self.family)
        menu, search = columns(cut_top(column, ROW, gap=10), 2)
        choose = partial(self.filter, "family")
        gui.dropdown(menu, "family", label, lambda: FAMILIES, self.family, choose)
        gui.text_field(search, "search", self.words, partial(self.filter, "words"), hint="Search")
        row = cut_top(column, 24, gap=6)
        if self.deleted:
            gui.button(cut_right(row, 96, gap=4), Button("Undo delete", self.undo))
        count = "Searching…" if self.searching else counted(len(self.paths), "game")
        gui.canvas.caption(count, row.midleft, row.width)
        if self.is_filtered and not (self.paths or self.searching):
            gui.canvas.paragraph("No game matches.", column)
        in_view = []
        for path, box in gui.rows("replays", column, self.paths, ROW_HEIGHT):
            in_view.append(path)
            self._draw_row(box.inflate(6, -4), path)
        if in_view != self.asked:
            self.asked = in_view
            screen.call("summarize", [path for path in in_view if path not in self.summaries])

    def _draw_row(self, row: FRect, path: Path) -> None:
        canvas, summary = self.gui.canvas, self.summaries.get(path)
        lines = path.stem, summary.reason if isinstance(summary, Unreadable) else "…", ""
        if isinstance(summary, Summary):
            lines = (
                summary.title or summary.final.game.title,
                " – ".join(map(agent_label, summary.players)),
                " · ".join(filter(None, (result_title(summary.final), summary.date))),
            )
        load = partial(self.screen.load, Place(path))
        hovered = self.gui.clickable(f"replay {path.stem}", row, load, "\n".join(lines).strip())
        if hovered or path == self.chosen:
            canvas.fill(row, theme.CONTROL_HOVER if hovered else theme.CONTROL, 8)
        words = row.inflate(-12, -12)
        picture = cut_left(words, 60, gap=10)
        if isinstance(summary, Summary):
            look = make_look(summary.final.game, picture, miniature=True)
            look.draw(canvas, Frame(summary.final))
        canvas.text(lines[0], cut_top(words, 22).midleft, 15, bold=True, width=words.width)
        for line in lines[1:]:
            canvas.text(line, cut_top(words, 19).midleft, 13, theme.MUTED, width=words.width)
