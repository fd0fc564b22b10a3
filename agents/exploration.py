"""How a move is picked from an agent's preferences. Only the listed moves can ever be picked."""

from game.chance import below, uniform
from game.compiled import Flags, Floats, Ints, inline, kernel


@inline
def falling(epsilon: float, explore_steps: int, step: int) -> float:
    """The exploration rate at `step`: from 1 down to `epsilon` over the first `explore_steps`."""
    if step >= explore_steps:
        return epsilon
    return 1.0 + (epsilon - 1.0) * step / explore_steps


@inline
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


@inline
def sample(policy: Floats, moves: Ints, count: int, rng: Ints) -> tuple[int, bool]:
    """A move drawn from `policy`, and whether it was other than the most probable one."""
    left = uniform(rng)
    move = moves[0]
    for index in range(count):
        if policy[moves[index]] > 0:
            move = moves[index]
            left -= policy[move]
            if left < 0:
                break
    return move, policy[move] < best_of(policy, moves, count)


@kernel
def pick(
    preferences: Floats,
    considered: Flags,
    sampling: bool,
    epsilon: float,
    rng: Ints,
    scratch: Ints,
    picked: Ints,
    explored: Flags,
) -> None:
    """For each row: with chance ε any considered move, or else the best one or a sampled one."""
    for row in range(len(preferences)):
        count = 0
        for move in range(preferences.shape[1]):
            scratch[count] = move
            count += considered[row, move]
        if sampling and uniform(rng) >= epsilon:
            picked[row], explored[row] = sample(preferences[row], scratch, count, rng)
        else:
            rate = 1.0 if sampling else epsilon
            picked[row], explored[row] = epsilon_greedy(preferences[row], scratch, count, rate, rng)
