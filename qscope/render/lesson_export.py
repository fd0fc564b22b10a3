"""A lesson's results as a picture and a table, written side by side."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from game.errors import explained
from qscope.formats.files import write_atomically
from qscope.formats.lesson_file import Lesson
from qscope.lab.lessons.results import Outcome, as_csv
from qscope.render.figures import lesson_picture


def export_lesson(
    lesson: Lesson, outcomes: Sequence[Outcome], changes: Mapping[str, object], folder: Path
) -> list[Path]:
    """NAME.png and NAME.csv, or NAME-2 and so on: no file is ever replaced."""
    stems = (lesson.name + f"-{number}" * (number > 1) for number in count(1))
    pairs = ([folder / f"{stem}.png", folder / f"{stem}.csv"] for stem in stems)
    with explained("read", folder):
        paths = next(pair for pair in pairs if not any(path.exists() for path in pair))
    write_atomically(paths[0], lesson_picture(lesson, outcomes, changes), replace=False)
    write_atomically(paths[1], as_csv([figure.title for figure in lesson.figures], outcomes), False)
    return paths
