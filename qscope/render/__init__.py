"""Plain data to a Surface. Nothing here needs a window."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
