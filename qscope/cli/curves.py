"""The learning curves of `qscope train --curves`."""

from pathlib import Path
from typing import Any

from agents.learner import Learner
from game.errors import QscopeError
from game.external import External
from qscope.formats.files import check_writable
from qscope.lab.insight import Oracle
from qscope.lab.monitor import Monitor, named_curves
from qscope.render.export import CURVE_KINDS, export_curves, kind_of

EVERY = 0.04  # of the budget


class Curves:
    """A point whenever the moves have doubled, and at even shares of the budget."""

    def __init__(self, learner: Learner[Any], paths: list[Path], overwrite: bool) -> None:
        for path in paths:
            kind_of(path, CURVE_KINDS, overwrite)
            check_writable(path)
        if isinstance(learner.game, External):
            raise QscopeError("--curves needs one of Qscope's own games, to test the agent in.")
        self.learner, self.paths, self.overwrite = learner, paths, overwrite
        self.monitor = Monitor(learner, Oracle(learner.game, learner, learner.opponent))
        self.monitor.take_baseline(seconds=10)
        self.due, self._spent = 2 * learner.steps + 100, 0.0

    def follow(self, spent: float) -> None:
        if self.learner.steps >= self.due or spent >= self._spent + EVERY:
            self.monitor.catch_up()
            self.due, self._spent = 2 * self.learner.steps + 100, spent

    def write(self) -> None:
        learner, monitor = self.learner, self.monitor
        if monitor.behind:
            monitor.catch_up()
        scores, readings = (
            {name: curve.points for name, curve in curves.items()}
            for curves in (monitor.scores, monitor.readings)
        )
        curves = named_curves(learner.game, {learner.name: (scores, readings)})
        for path in self.paths:
            export_curves(curves, f"{learner.name} on {learner.game.title}", path, self.overwrite)
