"""The window: screens and controls. It never compiles, learns or imports torch; workers do."""

import os

import qscope.render  # noqa: F401  (it quietens pygame, so it must come first)

os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
