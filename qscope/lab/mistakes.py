"""What each move of a game cost, in the view of an agent."""

from collections.abc import Sequence
from typing import NamedTuple

from agents.values import Decision, MoveValues

SERIOUS = 0.2  # of the return: in a board game, ten points of the chance to win
NOTICEABLE = 0.02


class Mistake(NamedTuple):
    index: int  # type: ignore[assignment]  # of the decision
    move: str
    better: str
    cost: float


def _worth(made: Decision, seen: MoveValues, reply: tuple[int, MoveValues | None]) -> float | None:
    """Of the move played. Where a search has hardly looked at it, its next view is the better."""
    value, (seat, after) = seen.moves.get(made.move), reply
    q = value.q if value else None
    most = next(iter(seen.moves.values())).visits or 0
    hardly_seen = seen.kind == "search" and 10 * ((value and value.visits) or 0) < most
    if after and after.source == seen.source and after.outlook is not None:
        follows = seat != made.seat and (q is None or hardly_seen)
        return -after.outlook if follows else q
    return q


def _is_guesswork(seen: MoveValues) -> bool:
    """A few random playouts for each of many moves say next to nothing about any one."""
    playouts = sum(value.visits or 0 for value in seen.moves.values())
    return (
        seen.source.startswith("mcts:") and len(seen.moves) > 9 and playouts < 30 * len(seen.moves)
    )


def find_mistakes(
    decisions: Sequence[Decision], views: Sequence[MoveValues | None], least: float
) -> list[Mistake]:
    """`views` are of the positions before the decisions, and may stop short."""
    found = []
    replies = [*zip((made.seat for made in decisions), views, strict=False), (0, None)][1:]
    for index, (made, seen, reply) in enumerate(zip(decisions, views, replies, strict=False)):
        if seen and seen.best and made.move not in seen.best and seen.outlook is not None:
            worth = _worth(made, seen, reply)
            if worth is not None and seen.outlook - worth >= least and not _is_guesswork(seen):
                found.append(Mistake(index, made.move, seen.best[0], seen.outlook - worth))
    return found


def costliest(decisions: Sequence[Decision], seats: Sequence[int], count: int = 3) -> list[Mistake]:
    """Those of these seats, by the recorded values."""
    found = find_mistakes(decisions, [made.values for made in decisions], NOTICEABLE)
    own = [mistake for mistake in found if decisions[mistake.index].seat in seats]
    return sorted(own, key=lambda mistake: -mistake.cost)[:count]
