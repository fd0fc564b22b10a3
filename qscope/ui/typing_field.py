"""A line of text that is being typed. The caret is always at its end."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

LONGEST = 400


@dataclass
class Typing:
    name: str
    text: str
    change: Callable[[str], object]
    submit: Callable[[], object] | None
    selected: bool  # all of it, so that the next letter replaces it
    drawn: bool = True  # in the latest frame

    def _become(self, text: str) -> None:
        self.text, self.selected = "".join(filter(str.isprintable, text))[:LONGEST], False
        self.change(self.text)

    def write(self, letters: str) -> None:
        self._become(letters if self.selected else self.text + letters)

    def press(self, key: str, command: bool) -> None:
        """`command` says that Ctrl, or a Mac's Command, is held."""
        if key in ("backspace", "delete"):
            self._become("" if self.selected or command else self.text[:-1])
        elif key == "v" and command:
            self.write(pygame.scrap.get_text())
        elif key == "a" and command:
            self.selected = True
        elif key in ("right", "end"):
            self.selected = False
        elif key == "return" and self.submit:
            self.submit()
