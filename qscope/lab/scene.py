"""What the window is sent to draw: plain data, with no rules behind it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from agents.values import Decision, MoveValues
from game.base import Game
from game.compiled import Ints
from game.go import Go
from game.position import Position
from game.rps import RockPaperScissors
from qscope.lab.field import Field
from qscope.lab.insight import Insight


class Result(NamedTuple):
    winner: int | None
    detail: str


@dataclass(frozen=True)
class Scene:
    """One position."""

    game: Game
    board: Ints
    ply: int = 0
    to_move: int = 0
    legal: frozenset[str] = frozenset()
    last_cell: int | None = None
    total: float = 0.0  # the first player's return
    facts: str = ""  # such as the komi and the captures
    line: tuple[int, ...] = ()
    result: Result | None = None
    owners: Ints | None = None  # Go, at the end: whose area each point is
    dead: frozenset[int] = frozenset()
    throws: Sequence[tuple[int, int]] = ()  # rock-paper-scissors: the latest rounds
    wins: tuple[int, int] = (0, 0)


class Entry(NamedTuple):
    """A line in the list of moves."""

    seat: int
    move: str
    explored: bool | None
    outlook: float | None  # the best Q, or V, before the move, from the first player's side
    source: str  # whose outlook that is

    @classmethod
    def of(cls, decision: Decision) -> "Entry":
        q = decision.values.outlook if decision.values else None
        outlook = -q if q and decision.seat else q
        source = decision.values.source if decision.values else ""
        return cls(decision.seat, decision.move, decision.explored, outlook, source)


@dataclass(frozen=True)
class Frame:
    """A position, the values of the decisions now due, and the decisions that led here."""

    scene: Scene
    values: Mapping[int, MoveValues] = field(default_factory=dict)  # by seat
    recent: Sequence[Decision] = ()  # each seat's latest, oldest first
    explored_cell: int | None = None  # where the latest learner's move landed, if it explored
    everywhere: Field | None = None  # a gridworld's values in every cell
    insight: Insight | None = None  # only while the window asks for the truth


def make_frame(
    scene: Scene,
    values: Mapping[int, MoveValues],
    decisions: Sequence[Decision],
    positions: Sequence[Position],
    everywhere: Field | None = None,
) -> Frame:
    """`decisions` and `positions` need only be the last few of each."""
    recent = tuple(decisions[-2:])
    landed = zip(recent[::-1], positions[::-1], strict=False)
    cells = [
        at.last_cell if made.explored else None for made, at in landed if made.explored is not None
    ]
    return Frame(scene, dict(values), recent, cells[0] if cells else None, everywhere)


def make_scene(
    position: Position, dead: Collection[int] = (), resigned: int | None = None, forfeit: str = ""
) -> Scene:
    game, total = position.game, position.returns[0]
    winner = None if total == 0 or game.solo else int(total < 0)
    board = np.zeros((0, 0), np.int64) if game.simultaneous or game.solo else position.board
    legal = frozenset(position.legal_moves())
    scene = Scene(
        game,
        board,
        position.ply,
        position.to_move,
        legal,
        position.last_cell,
        total,
        game.facts(position),
    )
    if isinstance(game, RockPaperScissors):
        scene = replace(scene, throws=game.recent_throws(position), wins=game.wins(position))
    if isinstance(game, Go) and position.is_over:
        scene = _counted(scene, game, position, frozenset(dead))
    elif position.is_over:
        scene = replace(
            scene, line=game.winning_line(position), result=Result(winner, game.ending(position))
        )
    elif position.is_cut_off:
        scene = replace(scene, result=Result(winner, f"Stopped after {position.ply:,} moves"))
    if resigned is not None:
        result = Result(1 - resigned, forfeit.rstrip(".") or f"{game.seats[resigned]} resigned")
        scene = replace(scene, result=result, legal=frozenset())
    return scene


def _counted(scene: Scene, game: Go, position: Position, dead: frozenset[int]) -> Scene:
    count = game.count(position, dead)
    lead = count.black - count.white
    score = f"Black {count.black:g}, White {count.white - game.rules.komi:g} + {game.rules.komi:g}"
    result = Result(int(lead < 0), f"By {abs(lead):g}: {score}") if lead else Result(None, score)
    return replace(scene, owners=count.owners, dead=dead, result=result)
