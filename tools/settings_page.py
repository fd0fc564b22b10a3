"""Write docs/settings.md from the learners' settings classes: `python tools/settings_page.py`."""

from pathlib import Path

from agents.registry import LEARNERS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "settings.md"
INTRODUCTION = """# Settings

Written by `tools/settings_page.py` from the classes that the learners read.

A value comes from, in rising order of priority: the default below, the game's preset in
`configs/GAME/LEARNER.yaml`, a `--config` file, and `--set` or a Python keyword. A *fixed* setting
holds for a whole run; the others can change at any moment, also on `--resume`.
"""


def page() -> str:
    text = INTRODUCTION
    for name, method in LEARNERS.items():
        settings = method.load().settings_class
        text += f"\n## `{name}`\n\n| Setting | Default | Allowed | Meaning |\n|---|---|---|---|\n"
        for knob in settings.knobs():
            default = str(settings.model_fields[knob.name].default).lower()
            notes = " Fixed." * (not knob.live) + f" Only in {knob.only}." * bool(knob.only)
            cells = f"`{knob.name}`", default, settings.allowed(knob.name), knob.meaning + notes
            text += f"| {' | '.join(cells)} |\n"
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
