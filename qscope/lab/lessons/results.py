"""What a lesson's experiments come to: plain data, to draw or to write as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.compiled import Doubles
from game.grid import Grid
from qscope.formats.files import as_cell
from qscope.lab.field import Field

Row = tuple[str, float | str, float, float]  # series, x, mean, error


class Series(NamedTuple):
    label: str
    x: Doubles
    mean: Doubles  # NaN where there is none yet, or where a run has diverged
    error: Doubles  # two standard errors over the seeds; NaN with only one
    dashed: bool = False


@dataclass(frozen=True)
class Plot:
    series: Sequence[Series]
    x_label: str
    y_label: str
    mark: tuple[float, str] | None = None  # a place on the x axis, and its name

    def rows(self) -> Iterator[Row]:
        for label, *columns, _ in self.series:
            for x, mean, error in np.transpose(columns).tolist():
                yield label, x, mean, error


@dataclass(frozen=True)
class Maps:
    overlay: str  # "values", "q", "policy" or "visits"
    panels: Sequence[tuple[str, Grid, Field]]

    def rows(self) -> Iterator[Row]:
        for label, game, field in self.panels:
            by_move = {"q": field.q, "policy": field.probability, "visits": field.visits}
            numbers = by_move.get(self.overlay, field.value[:, None])
            for cell, move in np.argwhere(np.isfinite(numbers)).tolist():
                row, column = divmod(cell, game.shape[1])
                way = f" {game.move_names[move]}" * (self.overlay in by_move)
                yield (
                    label,
                    f"row {row + 1} column {column + 1}{way}",
                    numbers.item(cell, move),
                    np.nan,
                )


@dataclass(frozen=True)
class Simplex:
    corners: Sequence[str]
    x: Doubles
    paths: Sequence[tuple[str, Sequence[Doubles]]]  # for each seed, [point, corner]

    def rows(self) -> Iterator[Row]:
        for label, seeds in self.paths:
            for seed, path in enumerate(seeds):
                for (point, corner), share in np.ndenumerate(path):
                    yield (
                        f"{label}, seed {seed}, {self.corners[corner]}",
                        self.x.item(point),
                        share,
                        np.nan,
                    )


@dataclass(frozen=True)
class Bars:
    bars: Sequence[tuple[str, float, float, int]]  # label, states seen, error, states in all

    def rows(self) -> Iterator[Row]:
        for label, seen, error, total in self.bars:
            yield label, "seen", seen, error
            yield label, "in all", float(total), np.nan


@dataclass(frozen=True)
class Outcome:
    figure: int
    drawing: Plot | Maps | Simplex | Bars
    seeds: int  # finished
    progress: float
    warning: str = ""


def as_csv(titles: Sequence[str], outcomes: Sequence[Outcome]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["figure", "title", "series", "x", "mean", "low", "high", "seeds"])
    for title, outcome in zip(titles, outcomes, strict=True):
        for label, x, mean, error in outcome.drawing.rows():
            numbers = [f"{n:.7g}" if n == n else "" for n in (mean, mean - error, mean + error)]
            place = x if isinstance(x, str) else f"{x:.10g}"
            writer.writerow(
                [outcome.figure + 1, as_cell(title), as_cell(label), place, *numbers, outcome.seeds]
            )
    return file.getvalue().encode("utf-8-sig")  # the mark tells Excel that it is UTF-8
