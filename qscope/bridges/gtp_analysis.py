"""An agent's values as Go programs take them: Leela Zero's `info` lines, and GoGui's graphics."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from time import monotonic

from agents.champion import Champion
from agents.mcts import TreeSearch
from agents.player import Player
from agents.searching import MOST_SIMULATIONS, Searching, can_guide
from agents.values import MoveValues
from game.position import Position
from qscope.bridges.gtp_board import vertex
from qscope.lab.worker import Interrupted

MOST_MOVES = 30


def searcher_of(agent: Player) -> TreeSearch | None:
    mind = agent.mind if isinstance(agent, Champion) else agent
    return mind if isinstance(mind, TreeSearch) else None


def info_line(search: TreeSearch) -> str:
    """Of the tree as it stands. Win rates and priors are in ten-thousandths, for the mover."""
    words = []
    for order, (visits, worth, prior, line) in enumerate(search.candidates()[:MOST_MOVES]):
        moves = [vertex(search.game.move_names[move]) for move in line]
        rate = round(5000 * (1 + max(-1, min(1, worth))))
        words.append(
            f"info move {moves[0]} visits {visits} winrate {rate} prior {round(10000 * prior)} "
            f"lcb {max(0, round(rate - 5000 / visits**0.5))} order {order} pv {' '.join(moves)}"
        )
    return " ".join(words)


def ponder(
    agent: Player,
    position: Position,
    seconds: float,
    write: Callable[[str], None],
    has_mail: Callable[[], bool],
) -> None:
    """Search, with a line this often, until there is a command or nothing more to find."""
    mind = agent.learner if isinstance(agent, Champion | Searching) else agent
    search = TreeSearch(position.game, MOST_SIMULATIONS)
    if can_guide(mind, position.game):
        search = Searching(mind, position.game, MOST_SIMULATIONS, None)
    due = monotonic()

    def report() -> None:
        nonlocal due
        if monotonic() >= due and (line := info_line(search)):
            due = monotonic() + seconds
            write(line)
        if has_mail():
            raise Interrupted

    search.between_slices = report
    with suppress(Interrupted):
        search.analyze(position)
        due = 0
        report()


def gogui_graphics(values: MoveValues) -> str:
    """Each of the top moves' Q in hundredths or, of a policy, its probability."""
    top = [(move, v) for move, v in islice(values.moves.items(), 12) if move != "pass"]
    by_q = [(move, v.q) for move, v in top if v.q is not None]
    shown = by_q or [(move, v.probability) for move, v in top]
    return "\n".join(
        [
            "LABEL " + " ".join(f"{vertex(move)} {round(100 * number)}" for move, number in shown),
            "CIRCLE " + " ".join(vertex(move) for move, _ in shown[:1]),
            f"TEXT {'Q-values' if by_q else 'Probabilities'}, in hundredths",
        ]
    )
