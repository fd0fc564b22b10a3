"""Sample games from along a run, so that an agent can be watched growing up."""

import math
from dataclasses import replace
from itertools import islice
from typing import Any

from agents.learner import Diverged, Learner
from agents.values import Decision
from game.chance import make_rng
from game.external import External
from qscope.formats.replay import Replay
from qscope.formats.replay_file import as_json
from qscope.lab.match import Series

Pages = dict[int, bytes]  # replays, by the moves that had been learned from
MILESTONES = (0, *(500 * 8**power for power in range(14)))
LONGEST = 400  # moves of a game
TOP = 16  # moves whose values are kept


def next_milestone(steps: int) -> int:
    return next((mark for mark in MILESTONES if mark > steps), 2**62)


def _trimmed(made: Decision) -> Decision:
    if made.values is None:
        return made
    moves = dict(islice(made.values.moves.items(), TOP))
    return replace(made, values=replace(made.values, moves=moves, best=made.values.best[:TOP]))


def _sample(learner: Learner[Any]) -> bytes:
    """Its best play against itself. The run's own random numbers are left alone."""
    game = learner.game
    series = Series(game, (learner, learner), 1, make_rng(learner.seed, 3), True, varied=False)
    wandering = 2 * math.prod(game.shape) if game.solo else LONGEST  # by then it is lost
    for _ in range(min(wandering, LONGEST)):
        if not series.advance():
            break
    decisions = [_trimmed(made) for made in series.decisions[0]]
    title = f"After {learner.steps:,} moves of learning"
    return as_json(Replay(game, (learner.name,) * len(game.seats), None, decisions, title=title))


def keep_sample(learner: Learner[Any], pages: Pages, latest: bool = False) -> None:
    """Keep the first game past each milestone and, if asked, one of the `latest`."""
    stage = next_milestone(learner.steps)
    for steps in [steps for steps in pages if steps > learner.steps]:
        del pages[steps]  # it has been rewound
    alike = [steps for steps in pages if next_milestone(steps) == stage]
    if isinstance(learner.game, External) or learner.steps in pages or (alike and not latest):
        return
    try:
        pages[learner.steps] = _sample(learner)
    except Diverged:
        return
    for steps in alike[1:]:
        del pages[steps]
