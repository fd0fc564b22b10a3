"""Write docs/settings.md from the learners' settings classes: `python tools/settings_page.py`."""

from pathlib import Path

from agents.registry import LEARNERS, NETWORK
from game.registry import make_game

PAGE = Path(__file__).resolve().parent.parent / "docs" / "settings.md"
INTRODUCTION = """# Settings

Written by `tools/settings_page.py` from the classes that the learners read.

A value comes from, in rising order of priority: the default below, the game's
[preset](files.md#configs), a `--config` file, and `--set` or a Python keyword. A *fixed* setting
holds for a whole run; the others can change at any moment, also on `--resume`.
"""


def _table(names: list[str]) -> str:
    """A row that several learners share stands once."""
    rows: dict[tuple[str, ...], list[str]] = {}
    for name in names:
        settings = (
            LEARNERS[name.split()[0]]
            .load(make_game("grid" if "grids" in name else "hex"))
            .settings_class
        )
        for knob in settings.knobs():
            default = str(settings.model_fields[knob.name].default).lower()
            notes = " Fixed." * (not knob.live) + f" Only in {knob.only}." * bool(knob.only)
            notes += f" Only with `{'='.join(knob.when)}`." if knob.when else ""
            cells = f"`{knob.name}`", default, settings.allowed(knob.name), knob.meaning + notes
            rows.setdefault(cells, []).append(name)
    text = "| Setting | Default | Allowed | Meaning | Of |\n|---|---|---|---|---|\n"
    for row, owners in sorted(rows.items(), key=lambda entry: -len(entry[1])):
        others = [name for name in names if name not in owners]
        whose = ", ".join(owners)
        if len(others) < len(owners) / 2:
            whose = f"All but {', '.join(others)}" if others else "All"
        text += f"| {' | '.join(row)} | {whose} |\n"
    return text


def page() -> str:
    networks = [name for name, method in LEARNERS.items() if method.family.title == NETWORK.title]
    others = [name for name in LEARNERS if name not in networks]
    others.insert(others.index("linear-td") + 1, "linear-td on grids")
    return (
        f"{INTRODUCTION}\n## Tables, planning and linear features\n\n{_table(others)}"
        f"\n## Networks\n\n{_table(networks)}"
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
