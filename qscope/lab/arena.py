"""Every agent against every other, in batches of games that joblib spreads over the cores.

A batch has a seed of its own, so the result does not depend on where it was played.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import combinations
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from agents.player import Player
from game.base import Game
from game.chance import draw_seed, make_rng
from game.compiled import Doubles, Ints
from game.errors import QscopeError, whole_number
from qscope.lab.compiling import Stopwatch
from qscope.lab.cores import cores, spread
from qscope.lab.library import pinned_name
from qscope.lab.match import MOST_GAMES, MatchResult, play_games
from qscope.lab.naming import named_player
from qscope.lab.ratings import elo

MOST_AGENTS = 32
BATCHES = 16  # for each pair, if it has games enough
ALONE = 3.0  # seconds: a match with less than this left is not worth starting processes for


@dataclass(frozen=True)
class Standings:
    names: Sequence[str]
    wins: Ints  # [agent, rival]
    draws: Ints
    returns: Doubles  # summed
    progress: float
    forfeits: Sequence[str] = ()

    @property
    def games(self) -> Ints:
        return self.wins + self.wins.T + self.draws

    @property
    def points(self) -> Doubles:
        return np.asarray(self.wins + self.draws / 2)

    @cached_property
    def ranking(self) -> list[tuple[int, float, float]]:
        """Each agent's number, Elo rating and margin of error, the strongest first."""
        ratings, margins = (part.tolist() for part in elo(self.points))
        order = sorted(range(len(ratings)), key=lambda agent: -round(ratings[agent], 6))
        return [(agent, ratings[agent], margins[agent]) for agent in order]


class _Batch(NamedTuple):
    pair: tuple[int, int]
    first: int  # the number of its first game in the whole match
    games: int
    seed: int


class _Match(NamedTuple):
    game: Game
    names: tuple[str, ...]
    total: int
    record: Path | None
    stamp: float  # tells one match from the next, whose agents' files may have changed


@lru_cache(maxsize=1)
def _players(match: _Match) -> list[Player]:
    return [named_player(name, match.game) for name in match.names]


def _play(match: _Match, batch: _Batch) -> tuple[_Batch, MatchResult]:
    one, other = (_players(match)[number] for number in batch.pair)
    numbers = batch.first, match.total
    result = play_games(match.game, (one, other), batch.games, batch.seed, match.record, numbers)
    one.close()
    other.close()
    return batch, result


def _batches(agents: int, games: int, seed: int) -> list[_Batch]:
    """The pairs take turns, so that the whole table fills in together."""
    size, rng = 2 * min(-(-games // (2 * BATCHES)), 10_000), make_rng(seed)
    return [
        _Batch(pair, number * games + first, min(size, games - first), draw_seed(rng))
        for first in range(0, games, size)
        for number, pair in enumerate(combinations(range(agents), 2))
    ]


def _results(
    match: _Match, batches: list[_Batch]
) -> Generator[tuple[_Batch, MatchResult], None, None]:
    watch, done, jobs = Stopwatch(), 0, cores()
    while done < len(batches) and (
        jobs == 1 or watch.seconds * (len(batches) - done) <= ALONE * done
    ):
        with watch.running():
            result = _play(match, batches[done])
        done += 1
        yield result
    if done < len(batches):
        yield from spread(partial(_play, match), batches[done:])


def run_arena(
    game: Game, names: Sequence[str], games: int, seed: int, record: Path | None = None
) -> Generator[Standings, None, None]:
    """`games` for each pair. Yields the standings at the start and after each batch."""
    if not 2 <= len(names) <= MOST_AGENTS:
        raise QscopeError(
            f"A match needs from two to {MOST_AGENTS} agents, such as 'mcts:100 random'."
        )
    games = whole_number("The number of games", games, 1, MOST_GAMES)
    total = games * len(names) * (len(names) - 1) // 2
    match = _Match(
        game,
        tuple(pinned_name(name, game) for name in names),
        total,
        record and record.resolve(),
        perf_counter(),
    )
    try:
        shown = [player.name for player in _players(match)]
        wins, draws = np.zeros((2, len(names), len(names)), np.int64)
        returns, played, forfeits = np.zeros(wins.shape), 0, tuple[str, ...]()
        yield Standings(shown, wins.copy(), draws.copy(), returns.copy(), 0)
        for batch, result in _results(match, _batches(len(names), games, seed)):
            both = batch.pair, batch.pair[::-1]
            wins[both] += result.wins, result.losses
            draws[both] += result.draws
            returns[both] += np.multiply(result.mean_returns, batch.games)
            played, forfeits = played + batch.games, forfeits + result.forfeits
            yield Standings(
                shown, wins.copy(), draws.copy(), returns.copy(), played / total, forfeits
            )
    finally:
        _players.cache_clear()
