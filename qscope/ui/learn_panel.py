"""The charts of a training run, or of two side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pygame import FRect

from game.base import Game
from game.grid import Grid
from game.grid_map import FLOOR, START
from qscope.lab.monitor import EXPLORING, GREEDY, READINGS, Points
from qscope.lab.run import LearnCharts, LearnStatus
from qscope.render import theme
from qscope.render.canvas import columns, cut_left, cut_right, cut_top
from qscope.render.charts import draw_chart, return_span, wants_log_axis
from qscope.render.words import amount, figure, move_label, percent, plain, reading
from qscope.ui.controls import Action, Button, Gui
from qscope.ui.inspector import draw_miniature, state_name

OF_THE_TRUTH = ("exploitability", "distance", "regret")


@dataclass(frozen=True)
class Charts:
    """Each method takes its room off the top of a column. With two runs, a colour is a run."""

    gui: Gui
    game: Game
    names: Sequence[str]
    statuses: Sequence[LearnStatus]
    runs: Sequence[LearnCharts]
    unit: str

    def _chart(
        self,
        box: FRect,
        title: str,
        value: str,
        tip: str,
        curves: Mapping[str, Points],
        span: tuple[float, float] | None = None,
        label: Callable[[float], str] = reading,
        **more: object,
    ) -> None:
        canvas = self.gui.canvas
        self.gui.tip(box, tip)
        row = cut_top(box, 16, gap=5)
        taken = canvas.text(value, row.midright, 13, bold=True, align="right")
        canvas.caption(title, row.midleft, row.width - taken - 4)
        log, last = wants_log_axis(self.runs[0].readings), max(s.steps for s in self.statuses)
        draw_chart(canvas, box, curves, span=span, label=label, log=log, last=last, **more)  # type: ignore[arg-type]

    def _by_run(self, curves: Sequence[Points | None]) -> dict[str, Points]:
        names = self.names if len(self.names) > 1 else [""]
        return {name: curve or [] for name, curve in zip(names, curves, strict=True)}

    def _latest(self, curves: Mapping[str, Points], label: Callable[[float], str]) -> str:
        return label(curves[""][-1][1]) if curves.get("") else ""

    def _has(self, name: str) -> bool:
        return any(run.readings.get(name) for run in self.runs)

    def _reading(self, box: FRect, name: str, wide: bool) -> None:
        title, tip = READINGS[name]
        curves = self._by_run([run.readings.get(name) for run in self.runs])
        span: tuple[float, float] | None = (0, 1) if name in ("epsilon", "exploitability") else None
        values = [y for curve in curves.values() for _, y in curve]
        if name == "distance" and max(values) > min(values) > max(values) / 2:
            span = min(values), max(values)  # or a slow fall would not show
        tip, value = tip.format(truth=self.runs[0].truth), self._latest(curves, reading)
        self._chart(box, title, value, tip, curves, span, legend=wide)

    @property
    def _headline(self) -> str | None:
        """The one measure against the truth that all the runs have, or else that any has."""
        shared = [n for n in OF_THE_TRUTH if all(run.readings.get(n) for run in self.runs)]
        return next(iter(shared or filter(self._has, OF_THE_TRUTH)), None)

    def draw_truth(self, column: FRect) -> None:
        if name := self._headline:
            self._reading(cut_top(column, 112 + 22 * (len(self.runs) > 1), gap=12), name, True)

    def draw_readings(self, column: FRect) -> None:
        names = [name for name in READINGS if self._has(name) and name != self._headline]
        for name in [name for name in names if name in OF_THE_TRUTH]:
            self._reading(cut_top(column, 112, gap=12), name, True)
        names = [name for name in names if name not in OF_THE_TRUTH]
        for first in range(0, len(names), 2):
            pair, row = names[first : first + 2], cut_top(column, 92, gap=12)
            for box, name in zip(columns(row, len(pair)), pair, strict=True):
                self._reading(box, name, False)
        self._draw_states(cut_top(column, 104 + 16 * (len(self.runs) > 1)))

    def _draw_states(self, box: FRect) -> None:
        status, count = self.statuses[0], self.game.state_count
        if isinstance(self.game, Grid):
            count = sum(map(self.game.plan.cells.count, (FLOOR, START)))
        seen, total = (f"{n:,}" if n < 10**5 else amount(n) for n in (status.states, count))
        seen = "" if len(self.runs) > 1 else f"{'about ' * status.forgetting}{seen} "
        full = " Its memory is full, so it forgets the least used, and the count is an estimate."
        tip = "The distinct positions it has met, of all that this game can have."
        curves = self._by_run([run.readings.get("states") for run in self.runs])
        value = f"{seen}of {total}"
        self._chart(box, "States seen", value, tip + full * status.forgetting, curves, label=amount)

    def draw_scores(self, column: FRect, leading: bool) -> None:
        """Of two runs, each rival has a chart; `leading` is the first, and the rest come later."""
        game, first = self.game, self.runs[0]
        if len(self.runs) == 1:
            scores = {name.removeprefix("biased:"): curve for name, curve in first.scores.items()}
            rivals = "biased players" if game.simultaneous else "fixed opponents"
            title = "Return of an episode" if game.solo else f"Score against {rivals}"
            if leading:
                self._score(cut_top(column, 158, gap=12), title, scores)
            return
        names = [name for name in first.scores if name in self.runs[1].scores]
        names = names if game.simultaneous else names[::-1]
        titles = {GREEDY: "Return without exploring", EXPLORING: "Return in training"}
        for name in names[:1] if leading else names[1:]:
            curves = self._by_run([run.scores[name] for run in self.runs])
            self._score(
                cut_top(column, 150, gap=12), titles.get(name, f"Score against {name}"), curves
            )

    def _score(self, box: FRect, title: str, curves: Mapping[str, Points]) -> None:
        games, scored = self.runs[0].games, "throw" if self.game.simultaneous else "game"
        if not self.game.solo:
            tip = f"Its score over {games} games. A won {scored} counts 1 and a draw ½."
            self._chart(box, title, "", tip, curves, (0, 1), percent, unit=self.unit)
            return
        tip = f"The mean of {games} episodes with no exploring, and of those in training."
        self._chart(box, title, "", tip, curves, return_span(curves), plain, unit=self.unit)

    def draw_pin(self, column: FRect, unpin: Action) -> None:
        pinned = self.runs[0].pinned
        if pinned is None:
            return
        box = cut_top(column, 150, gap=12)
        row = cut_top(box, 22, gap=4)
        self.gui.button(cut_right(row, 62, gap=6), Button("Unpin", unpin))
        move = "" if pinned.measure == "V" else f" · {move_label(pinned.move)}"
        where = state_name(pinned.scene)
        self.gui.canvas.text(
            f"Pinned: {where}{move}", row.midleft, 14, theme.PIN, bold=True, width=row.width
        )
        if not (self.game.solo or self.game.simultaneous):
            draw_miniature(self.gui.canvas, cut_left(box, 76, gap=8), pinned.scene)
        alike = [
            run.pinned and run.pinned.measure == pinned.measure and run.pinned for run in self.runs
        ]
        curves = self._by_run([one.points if one else None for one in alike])
        values = [y for curve in curves.values() for _, y in curve]
        values += [] if pinned.exact is None else [pinned.exact]
        low, high = min(values, default=0.0), max(values, default=0.0)
        margin = 0.08 * (high - low) or 0.5
        title = pinned.measure + (
            "" if pinned.exact is None else f", exactly {figure(pinned.exact)}"
        )
        tip = "This move's value over the run. The dashed line is the exact value."
        value = self._latest(curves, figure) or "never tried" * (len(self.runs) == 1)
        span = low - margin, high + margin
        self._chart(box, title, value, tip, curves, span, plain, level=pinned.exact, legend=False)
