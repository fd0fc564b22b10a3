"""TD(λ) on the positions after each move, applied when the game ends.

Each weight has a step size of its own, by temporal coherence: α·(¼ + |Σδ| / Σ|δ|) over its updates.
It stays large while its errors point one way, and shrinks as they cancel.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.exploration import Exploration, best_of, choose, falling
from agents.practice import ENDED, Lanes, apply, begin, close_step
from agents.table import Table, claim, count_visit
from agents.td.returns import lambda_blend
from agents.td.updates import FRESH, PARTS, note, td_update
from agents.tuples.values import Indices, Net, Reader, look_at, score_moves, squash
from game.compiled import Doubles, Flags, Floats, Ints, inner, kernel, threaded
from game.rules import OVER, PLY, Rules, copy_state, view_of

MOVE = np.dtype(
    [
        ("ply", np.int64),
        ("seat", np.int64),
        ("move", np.int64),
        ("best", np.float64),  # the highest value that it had to choose from
        ("reward", np.float64),
        ("sign", np.float64),
        ("explored", np.bool_),
        ("final", np.bool_),  # it ended the game, so the rules know its value
    ],
    align=True,
)
FLOOR = np.float32(0.25)  # with none, weights stop learning too soon
SLIGHT = 0.004  # a smaller update is not worth its writes, which other threads must then fetch
NET, TOTAL = range(2)  # a weight's Σδ and Σ|δ|


class Rates(NamedTuple):
    alpha: float
    gamma: float
    lam: float
    decay_steps: int
    epsilon: float
    explore_steps: int
    temperature: float
    bonus: float
    margin: float
    opening: int


class Shared(NamedTuple):
    """Threads write to these without a lock. An update that is lost does little harm."""

    net: Net
    errors: Floats  # [mover, weight, NET or TOTAL]
    table: Table
    idle: Flags  # the weights that never learn; empty if there are none


class Games(NamedTuple):
    """One thread's games in progress."""

    reader: Reader
    moves: NDArray[Any]  # [lane, move]
    picked: Indices  # [lane, move, tuple]: the weights of the position after each move
    counts: Ints
    chances: Doubles
    log: Doubles


@inner
def _take_turn(
    rules: Rules, shared: Shared, games: Games, rates: Rates, lanes: Lanes, lane: int, step: int
) -> int:
    state, reader, scratch = lanes.states[lane], games.reader, lanes.scratch
    row = claim(shared.table, rules.key(state, lanes.seats[lane]))
    count = rules.sensible_moves(state, scratch)
    score_moves(rules, shared.net, reader, state, scratch[:count], rates.margin)
    made = games.moves[lane, games.counts[lane]]
    made["ply"], made["seat"] = state[PLY], lanes.seats[lane]
    made["best"] = best_of(reader.q, scratch, count)
    epsilon = falling(rates.epsilon, rates.explore_steps, step)
    way = Exploration(epsilon, rates.temperature, rates.bonus, False)
    visits = shared.table.visits[row]
    move, made["explored"] = choose(reader.q, visits, scratch, count, way, games.chances, lanes.rng)
    count_visit(shared.table, row, move)
    copy_state(state, reader.after)
    rules.play(reader.after, move)
    look_at(rules, shared.net, reader, reader.after)
    copy_state(reader.picked, games.picked[lane, games.counts[lane]])
    made["move"], made["final"], made["reward"], made["sign"] = move, reader.after[OVER], 0, 0
    return move


@inner
def _value(weights: Floats, picked: Indices) -> float:
    total = np.float32(0)
    for index in picked:
        total += weights[index]
    return squash(total)


@inner
def _put_idle_last(picked: Indices, idle: Flags) -> int:
    """Says how many are left to learn."""
    count = 0 if len(idle) else len(picked)
    for place in range(count, len(picked)):
        if not idle[picked[place]]:
            picked[count], picked[place] = picked[place], picked[count]
            count += 1
    return count


@kernel
def _learn_game(shared: Shared, games: Games, rates: Rates, lane: int, step: int) -> None:
    """From the last move back. What followed an exploring move is left out of a return."""
    alpha = rates.alpha / (1 + step / rates.decay_steps) if rates.decay_steps else rates.alpha
    moves, log, following = games.moves[lane, : games.counts[lane]], games.log, 0.0
    for t in range(len(moves) - 1, -1, -1):
        made, picked, later = moves[t], games.picked[lane, t], moves[min(t + 1, len(moves) - 1)]
        weights, errors = shared.net.weights[made["seat"]], shared.errors[made["seat"]]
        old = np.float64(_value(weights, picked))
        if t == len(moves) - 1 and (made["final"] or made["sign"]):  # known, or cut off
            following = old if made["sign"] else made["reward"]
            continue
        lam = 0.0 if later["explored"] else rates.lam
        parts = made["sign"] * later["best"], made["sign"] * following, lam
        update = td_update(old, made["reward"], lambda_blend(*parts), alpha, rates.gamma)
        error, slope = np.float32(update.delta), 1 - 0.95 * old**2  # tanh's, but never quite 0
        count = _put_idle_last(picked, shared.idle) if abs(update.delta) * slope > SLIGHT else 0
        change = np.float32(alpha * update.delta * slope / max(count, 1))
        for index in picked[:count]:
            errors[index, NET] += error
            errors[index, TOTAL] += abs(error) + np.float32(1e-9)
            weights[index] += change * (FLOOR + abs(errors[index, NET]) / errors[index, TOTAL])
        following = update.target
        note(log, lane, update, t, len(moves))
        if lane == 0 and t == 0:
            log[5] = _value(weights, picked)
            log[PARTS], log[PARTS + 1], log[PARTS + 2] = parts
    games.counts[lane] = 0


@inner
def _end_turn(
    shared: Shared,
    games: Games,
    rates: Rates,
    lane: int,
    result: tuple[float, float, bool],
    step: int,
) -> None:
    made = games.moves[lane, games.counts[lane]]
    made["reward"], made["sign"], ended = result
    games.counts[lane] += 1
    if lane == 0:
        games.log[FRESH] = False
    if ended:
        _learn_game(shared, games, rates, lane, step)


@threaded
def play_itself(
    rules: Rules,
    shared: Shared,
    games: Games,
    rates: Rates,
    lanes: Lanes,
    goal: tuple[int, int, int],
) -> int:
    """Self-play in the first lane, from one step to another or until so many games have ended.

    Returns the step reached.
    """
    first_step, last_step, episodes = goal
    for step in range(first_step, last_step):
        if lanes.idle[0]:
            if lanes.ended[ENDED] >= episodes:
                return step
            begin(rules, lanes, 0, rates.opening)
        move = _take_turn(rules, shared, games, rates, lanes, 0, step)
        reward = view_of(lanes.seats[0]) * apply(rules, lanes, 0, move, rates.margin)
        sign = close_step(lanes, 0, True)
        _end_turn(shared, games, rates, 0, (reward, sign, lanes.idle[0]), step)
    return last_step


@kernel
def choose_round(
    rules: Rules, shared: Shared, games: Games, rates: Rates, lanes: Lanes, step: int, moves: Ints
) -> None:
    for lane in range(len(moves)):
        moves[lane] = _take_turn(rules, shared, games, rates, lanes, lane, step)


@kernel
def learn_round(
    shared: Shared,
    games: Games,
    rates: Rates,
    lanes: Lanes,
    span: tuple[int, int, int],
    results: tuple[Floats, Floats],
) -> None:
    (first, last, step), (rewards, signs) = span, results
    for lane in range(first, last):
        result = np.float64(rewards[lane]), np.float64(signs[lane]), lanes.idle[lane]
        _end_turn(shared, games, rates, lane, result, step + lane - first)
