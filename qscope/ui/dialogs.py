"""Sheets that ask for something typed: a line of text, or a file."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import ClassVar

from pygame import FRect

from game.errors import QscopeError, explained
from qscope.render import theme
from qscope.render.canvas import cut_bottom, cut_left, cut_right, cut_top
from qscope.ui.controls import ROW, Action, Button, Gui
from qscope.ui.popups import sheet

ENTRY = 28  # the height of a file's row


@dataclass
class Prompt:
    title: str
    note: str
    text: str
    verb: str
    accept: Callable[[str], object]  # if it raises QscopeError, the sheet stays and says why
    trouble: str = ""

    def type(self, text: str) -> None:
        self.text, self.trouble = text, ""

    def _try(self, action: Action, dismiss: Action) -> None:
        try:
            action()
        except QscopeError as error:
            self.trouble = str(error)
        else:
            dismiss()

    def submit(self, dismiss: Action) -> None:
        self._try(partial(self.accept, self.text), dismiss)

    def _draw_foot(self, gui: Gui, inner: FRect, dismiss: Action, verb: str) -> None:
        submit = partial(self.submit, dismiss)
        buttons = [Button("Cancel", dismiss), Button(verb, submit, primary=True)]
        gui.buttons(cut_right(cut_bottom(inner, ROW, gap=6), 248), buttons)
        ink = theme.ALERT if self.trouble else theme.MUTED
        gui.canvas.paragraph(self.trouble or self.note, cut_bottom(inner, 40, gap=8), 14, ink)
        box = cut_bottom(inner, ROW, gap=10)
        gui.text_field(box, "typed", self.text, self.type, submit, grabs=True)

    def draw(self, gui: Gui, dismiss: Action) -> None:
        self._draw_foot(gui, sheet(gui, self.title, 560, 216, dismiss), dismiss, self.verb)


@dataclass
class FileDialog(Prompt):
    """`text` is a name in `folder`, or a whole path."""

    kinds: Sequence[str] = ()
    saving: bool = False
    options: Callable[[FRect], None] | None = None  # draws more controls, in a row
    folder: Path = field(init=False)
    latest: ClassVar[Path | None] = None  # the folder that was last used

    def __post_init__(self) -> None:
        self._agreed: Path | None = None  # the file that the user has been warned of replacing
        self._entries: list[tuple[bool, str]] = []
        self.folder = FileDialog.latest or Path.cwd()
        self.enter(self.folder)

    def enter(self, folder: Path) -> None:
        try:
            with explained("read", folder), os.scandir(folder) as entries:
                found = [(not e.is_dir(), e.name) for e in entries if e.name[0] != "."]
        except QscopeError as error:
            self.trouble = str(error)
            return
        found = [e for e in found if not e[0] or e[1].lower().endswith(tuple(self.kinds))]
        self._entries = sorted(found, key=lambda entry: (entry[0], entry[1].casefold()))
        self.folder, self.trouble = folder, ""

    @property
    def path(self) -> Path:
        return self.folder / os.path.expanduser(self.text.strip())  # noqa: PTH111

    @property
    def kind(self) -> str:
        return Path(self.text.strip()).suffix.lower()

    def choose_kind(self, kind: str) -> None:
        typed = self.text.strip()
        self.type((typed[: -len(self.kind)] if self.kind in self.kinds else typed) + kind)

    def submit(self, dismiss: Action) -> None:
        path, exists = self.path, os.path.exists(self.path)  # noqa: PTH110
        if os.path.isdir(path):  # noqa: PTH112
            self.enter(path)
            self.text = ""
        elif self.saving and self.kind not in self.kinds:
            self.trouble = f"End the name in one of {', '.join(self.kinds)}."
        elif self.saving and exists and self._agreed != path:
            self._agreed, self.trouble = path, f"{path.name} already exists."
        elif not (self.saving or exists):
            self.trouble = f"There is no {path}."
        else:
            FileDialog.latest = path.parent
            self._try(partial(self.accept, str(path)), dismiss)

    def _pick(self, is_file: bool, name: str, dismiss: Action) -> None:
        if not is_file:
            self.enter(self.folder / name)
            return
        self.type(name)
        if not self.saving:
            self.submit(dismiss)

    def draw(self, gui: Gui, dismiss: Action) -> None:
        canvas, inner = gui.canvas, sheet(gui, self.title, 660, 600, dismiss)
        self._draw_foot(gui, inner, dismiss, "Replace" if self._agreed == self.path else self.verb)
        if self.saving:
            row = cut_bottom(inner, 32, gap=10)
            kinds = [
                Button(kind[1:].upper(), partial(self.choose_kind, kind), "", kind == self.kind)
                for kind in self.kinds
            ]
            gui.buttons(cut_left(row, 72 * len(kinds) - 8, gap=40), kinds)
            if self.options:
                self.options(row)
        row = cut_top(inner, 32, gap=8)
        up = partial(self.enter, self.folder.parent) if self.folder.parent != self.folder else None
        gui.button(cut_left(row, 56, gap=6), Button("Up", up))
        gui.button(cut_left(row, 68, gap=12), Button("Home", partial(self.enter, Path.home())))
        where = str(self.folder)
        where = where if len(where) < 60 else f"…{where[-58:]}"
        canvas.text(where, row.midleft, 14, theme.MUTED, width=row.width)
        canvas.fill(inner, theme.BACKGROUND, 8)
        if not self._entries:
            canvas.text("Nothing to show here", inner.center, 14, theme.MUTED, align="centre")
        for (is_file, name), box in gui.rows(
            f"in {where}", inner.inflate(-24, -12), self._entries, ENTRY
        ):
            if gui.clickable(f"file {name}", box, partial(self._pick, is_file, name, dismiss)):
                canvas.fill(box, theme.CONTROL, 6)
            at, ink = (box.left + 8, box.centery), theme.TEXT if is_file else theme.ACCENT
            canvas.text(name + "/" * (not is_file), at, 15, ink, width=box.width - 16)
