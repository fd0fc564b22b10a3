"""Writing a replay, or a run's learning curves, as the kind of file that a name ends in."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pygame

from game.errors import QscopeError, clean, explained, unknown, whole_number
from qscope.formats.files import as_cell, write_atomically
from qscope.formats.replay import Replay
from qscope.formats.replay_file import as_json
from qscope.formats.sgf_out import as_sgf
from qscope.lab.monitor import Points
from qscope.lab.reviewing import ReviewSession
from qscope.render import theme
from qscope.render.canvas import Canvas, columns, cut_top
from qscope.render.charts import draw_chart, return_span, wants_log_axis
from qscope.render.overlays import POLICY, VISITS, Q
from qscope.render.pictures import as_gif, as_png
from qscope.render.words import percent, plain, reading

REPLAY_KINDS = (".gif", ".png", ".sgf", ".json")
CURVE_KINDS = (".csv", ".png")
OVERLAYS = {"q": Q, "policy": POLICY, "visits": VISITS, "none": None}
Curves = Mapping[str, Mapping[str, Points]]  # by measure, then by learner


def kind_of(path: Path, kinds: Sequence[str], overwrite: bool) -> str:
    """Raises QscopeError unless a file of one of these kinds may be written there."""
    if path.suffix.lower() not in kinds:
        raise QscopeError(f"{path} must end in {', '.join(kinds[:-1])} or {kinds[-1]}.")
    with explained("write", path):
        if path.exists() and not overwrite:
            raise QscopeError(f"{path} already exists; choose another name, or overwrite it.")
    return path.suffix.lower()


def export_replay(
    replay: Replay,
    path: str | PathLike[str],
    overlay: str = "q",
    move: int | None = None,
    overwrite: bool = False,
) -> None:
    """A PNG shows the position after `move` moves, and a GIF ends there; by default, at the end."""
    kind, last = kind_of(Path(path), REPLAY_KINDS, overwrite), len(replay.positions) - 1
    if clean(overlay) not in OVERLAYS:
        raise unknown("overlay", overlay, OVERLAYS)
    ply = last if move is None else whole_number("The move", move, 0, last)
    if kind in (".gif", ".png"):
        content = (as_gif if kind == ".gif" else as_png)(replay, ply, OVERLAYS[clean(overlay)])
    else:
        content = (as_sgf if kind == ".sgf" else as_json)(
            replay.until(ply) if ply < last else replay
        )
    write_atomically(Path(path), content, overwrite)


def _curves_as_csv(curves: Curves) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["learner", "measure", "steps", "value"])
    for measure, runs in curves.items():
        for learner, points in runs.items():
            writer.writerows([as_cell(learner), measure, int(x), f"{y:.7g}"] for x, y in points)
    return file.getvalue().encode("utf-8-sig")


def _round_up(value: float) -> float:
    """To 2, 4, 6, 8 or 10 times a power of ten, so that half of it is round too."""
    step = 2 * 10.0 ** math.floor(math.log10(value)) if value > 0 else 1
    return max(1, math.ceil(value / step)) * step


def _curves_as_png(curves: Curves, title: str) -> bytes:
    rows, height = (len(curves) + 1) // 2, 230
    canvas = Canvas(pygame.Surface((2200, 2 * (rows * (height + 14) + 70)), depth=32), 2)
    canvas.surface.fill(theme.PANEL)
    page = canvas.box.inflate(-40, -12)
    canvas.text(title, cut_top(page, 52).midleft, 22, bold=True, width=page.width)
    log = any(map(wants_log_axis, curves.values()))
    boxes = [box for _ in range(rows) for box in columns(cut_top(page, height, 14), 2, 20)]
    for box, (measure, runs) in zip(boxes, curves.items(), strict=False):
        canvas.text(measure, cut_top(box, 20, gap=4).midleft, 15, bold=True)
        scores = measure.startswith("Score")
        high = max(y for points in runs.values() for _, y in points)
        span: tuple[float, float] = (0, 1) if scores else (0, _round_up(high))
        span = return_span(runs) if measure.startswith("Return") else span
        draw_chart(
            canvas,
            box,
            runs,
            span=span,
            label=percent if scores else plain if span[0] else reading,
            unit="moves",
            log=log,
        )
    file = io.BytesIO()
    pygame.image.save(canvas.surface, file, "png")
    return file.getvalue()


def export_curves(curves: Curves, title: str, path: Path, overwrite: bool) -> None:
    as_table = kind_of(path, CURVE_KINDS, overwrite) == ".csv"
    write_atomically(path, _curves_as_csv(curves) if as_table else _curves_as_png(curves, title))


@dataclass(frozen=True)
class Exported:
    path: Path


class ExportingSession(ReviewSession):
    def export(self, path: Path, overlay: str, analysed: bool, light: bool) -> None:
        """A picture is of the line on show, and a still of its moment; a record has every line."""
        if self.replay and self.whole:
            theme.use(light)
            kind = path.suffix.lower()
            replay = self.as_analysed(self.replay) if analysed else self.replay
            replay = replay if kind in (".gif", ".png") else self.whole
            export_replay(replay, path, overlay, self.ply if kind == ".png" else None, True)
            self.link.send(Exported(path))
