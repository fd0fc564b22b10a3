"""How a move is picked from an agent's preferences. Only the listed moves can ever be picked."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from game.chance import below, uniform
from game.compiled import Doubles, Flags, Floats, Ints, inline, inner, kernel


class Exploration(NamedTuple):
    """The ways to stray from the best move. They combine; all at 0 is greedy."""

    epsilon: float = 0.0  # the chance of any move at all
    temperature: float = 0.0  # Boltzmann: moves are drawn in proportion to exp(Q / this)
    bonus: float = 0.0  # a move tried n times counts as Q + this / √(1 + n)
    sampling: bool = False  # the preferences are a policy's probabilities, and are drawn from


GREEDY = Exploration()


@inline
def falling(epsilon: float, explore_steps: int, step: int) -> float:
    """The exploration rate at `step`: from 1 down to `epsilon` over the first `explore_steps`."""
    if step >= explore_steps:
        return epsilon
    return 1.0 + (epsilon - 1.0) * step / explore_steps


@inner
def best_of(values: Floats, moves: Ints, count: int) -> float:
    """The highest value among the first `count` of `moves`."""
    best = values[moves[0]]
    for index in range(1, count):
        best = max(best, values[moves[index]])
    return float(best)


@inline
def epsilon_greedy(
    values: Floats, moves: Ints, count: int, epsilon: float, rng: Ints
) -> tuple[int, bool]:
    """A move, and whether it was an exploring one. Ties break at random. Overwrites `moves`."""
    best = best_of(values, moves, count)
    if uniform(rng) < epsilon:
        move = moves[below(rng, count)]
        return move, values[move] < best
    ties = 0
    for index in range(count):
        move = moves[index]
        moves[ties] = move
        ties += values[move] == best
    return moves[below(rng, ties)], False


@inner
def fill_chances(
    values: Floats,
    visits: NDArray[Any],
    moves: Ints,
    count: int,
    way: Exploration,
    chances: Doubles,
) -> None:
    """Set `chances[move]` to the probability of each listed move being played."""
    top, total = -math.inf, 0.0
    for move in moves[:count]:
        chances[move] = values[move]
        if way.bonus:
            chances[move] += way.bonus / math.sqrt(1.0 + visits[move])
        top = max(top, chances[move])
    for move in moves[:count]:
        if way.temperature:
            chances[move] = math.exp((chances[move] - top) / way.temperature)
        elif not (way.sampling and top > 0):
            chances[move] = chances[move] == top
        total += chances[move]
    share, floor = (1 - way.epsilon) / total, way.epsilon / count
    for move in moves[:count]:
        chances[move] = share * chances[move] + floor


@kernel
def _draw(
    values: Floats,
    visits: NDArray[Any],
    moves: Ints,
    count: int,
    way: Exploration,
    chances: Doubles,
    rng: Ints,
) -> int:
    fill_chances(values, visits, moves, count, way, chances)
    left, drawn = uniform(rng), moves[0]
    for move in moves[:count]:
        if chances[move] > 0 and left >= 0:
            drawn, left = move, left - chances[move]
    return int(drawn)


@inline
def choose(
    values: Floats,
    visits: NDArray[Any],
    moves: Ints,
    count: int,
    way: Exploration,
    chances: Doubles,
    rng: Ints,
) -> tuple[int, bool]:
    """A move, and whether it was other than the most liked. May overwrite `moves`."""
    if not (way.temperature or way.bonus or way.sampling):
        return epsilon_greedy(values, moves, count, way.epsilon, rng)
    move = _draw(values, visits, moves, count, way, chances, rng)
    return move, values[move] < best_of(values, moves, count)


@inner
def list_marked(considered: Flags, moves: Ints) -> int:
    count = 0
    for move in range(len(considered)):
        moves[count] = move
        count += considered[move]
    return count


@kernel
def pick(
    view: tuple[Flags, Floats, Ints],
    way: Exploration,
    rng: Ints,
    scratch: Ints,
    chances: Doubles,
    picked: Ints,
    explored: Flags,
) -> None:
    """`choose` for each row of the considered moves, the preferences and the visits."""
    considered, values, visits = view
    for row in range(len(values)):
        count = list_marked(considered[row], scratch)
        picked[row], explored[row] = choose(
            values[row], visits[row], scratch, count, way, chances, rng
        )


@kernel
def fill_all_chances(
    view: tuple[Flags, Floats, Ints], way: Exploration, scratch: Ints, chances: Doubles
) -> None:
    considered, values, visits = view
    for row in range(len(values)):
        count = list_marked(considered[row], scratch)
        fill_chances(values[row], visits[row], scratch, count, way, chances[row])
