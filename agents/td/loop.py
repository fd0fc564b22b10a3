"""The loop that every temporal-difference learner runs: choose, play, look ahead, learn."""

from typing import NamedTuple

import numpy as np

from agents.exploration import Exploration, best_of, choose, falling, fill_chances
from agents.practice import ENDED, Lanes, apply, begin, close_step
from agents.prediction import Odds, odds_row
from agents.table import claim, count_visit
from agents.td.estimates import Estimates, Spot
from agents.td.updates import (
    COUNT,
    DIVERGED,
    OLDEST,
    TRACES,
    Memory,
    Rule,
    learn_from_memory,
    note,
    td_update,
)
from game.compiled import Doubles, Flags, Floats, Ints, inner, kernel
from game.rules import PLY, Rules, view_of

# What stands for the value of s′
BEST = 0  # max Q(s′,·)
NEXT = 1  # Q(s′,a′), where a′ is the move that it will play
EXPECTED = 2  # Σ π(a′)·Q(s′,a′)
STATE = 3  # V(s′), in prediction

NO_MOVE = -1
KEY, BEGAN, MOVE, UPCOMING = range(4)  # a lane's latest state, ply and move, and its a′


class Habits(NamedTuple):
    looks_at: int
    epsilon: float
    explore_steps: int
    temperature: float
    bonus: float
    decay_steps: int
    margin: float


class Run(NamedTuple):
    values: Estimates
    policy: Odds  # in prediction
    turns: Ints  # [lane, KEY to UPCOMING]
    explored: Flags  # [lane, 0 for the latest move or 1 for a′]
    chances: Doubles
    log: Doubles


@inner
def _arrive(rules: Rules, run: Run, lanes: Lanes, lane: int) -> tuple[Spot, int]:
    """The spot of the lane's state, and how many sensible moves are now listed in the scratch."""
    key = rules.key(lanes.states[lane], lanes.seats[lane])
    count = rules.sensible_moves(lanes.states[lane], lanes.scratch)
    return (claim(run.values.table, key), key), count


@inner
def _exploring(habits: Habits, step: int) -> Exploration:
    epsilon = falling(habits.epsilon, habits.explore_steps, step)
    return Exploration(epsilon, habits.temperature, habits.bonus, habits.looks_at == STATE)


@inner
def _choose(
    run: Run, habits: Habits, lanes: Lanes, spot: Spot, count: int, step: int
) -> tuple[int, bool]:
    if habits.looks_at == STATE:
        liking = run.policy.rows[odds_row(run.policy, spot[1])]
    else:
        liking = run.values.q[run.values.fetch(spot)]
    visits, way = run.values.table.visits[spot[0]], _exploring(habits, step)
    return choose(liking, visits, lanes.scratch, count, way, run.chances, lanes.rng)


@inner
def _take_turn(
    run: Run, habits: Habits, lanes: Lanes, lane: int, spot: Spot, count: int, step: int
) -> int:
    """The move to play: the a′ that the last update counted on, if there is one."""
    turn = run.turns[lane]
    move, explored = turn[UPCOMING], run.explored[lane, 1]
    if move == NO_MOVE:
        move, explored = _choose(run, habits, lanes, spot, count, step)
    turn[KEY], turn[BEGAN], turn[MOVE] = spot[1], lanes.states[lane, PLY], move
    turn[UPCOMING], run.explored[lane, 0] = NO_MOVE, explored
    return int(move)


@inner
def _look_ahead(
    run: Run, habits: Habits, lanes: Lanes, lane: int, spot: Spot, count: int, step: int
) -> float:
    """The value of s′ for whoever moves there."""
    if habits.looks_at == STATE:
        return np.float64(run.values.read(spot, 0))
    if habits.looks_at == NEXT:
        move, run.explored[lane, 1] = _choose(run, habits, lanes, spot, count, step)
        run.turns[lane, UPCOMING] = NO_MOVE if lanes.idle[lane] else move
        return np.float64(run.values.read(spot, move))
    q = run.values.q[run.values.fetch(spot)]
    if habits.looks_at == BEST:
        return np.float64(best_of(q, lanes.scratch, count))
    visits, mean = run.values.table.visits[spot[0]], 0.0
    fill_chances(q, visits, lanes.scratch, count, _exploring(habits, step), run.chances)
    for move in lanes.scratch[:count]:
        mean += run.chances[move] * q[move]
    return mean


@inner
def _learn(
    run: Run,
    habits: Habits,
    rule: Rule,
    memory: Memory | None,
    lane: int,
    spot: Spot,
    outcome: tuple[float, float, float, bool],
    step: int,
) -> None:
    reward, sign, ahead, ended = outcome
    column = 0 if habits.looks_at == STATE else run.turns[lane, MOVE]
    alpha = rule.alpha / (1 + step / habits.decay_steps) if habits.decay_steps else rule.alpha
    if memory is None:  # a one-step method. numba then leaves all the rest uncompiled
        old = np.float64(run.values.read(spot, column))
        update = td_update(old, reward, ahead, alpha, rule.gamma)
        run.values.nudge(spot, column, alpha * update.delta)
        note(run.log, lane, update, 0, 0)
        return
    span = memory.spans[lane]
    if rule.credit == TRACES and habits.looks_at == BEST and run.explored[lane, 0]:
        span[OLDEST] = span[COUNT]  # Watkins: earlier moves get no credit for what follows this one
    kept = memory.steps[lane, span[COUNT]]
    kept["row"], kept["key"], kept["column"] = spot[0], spot[1], column
    kept["reward"], kept["sign"], kept["ahead"] = reward, sign, ahead
    kept["ply"], kept["trace"], kept["held"] = run.turns[lane, BEGAN], 1.0, 0.0
    span[COUNT] += 1
    now = Rule(rule.credit, alpha, rule.gamma, rule.n, rule.lam, rule.weighting, rule.offline)
    learn_from_memory(run.values, now, memory, lane, ended, run.log)


@kernel
def play_itself(
    rules: Rules,
    run: Run,
    habits: Habits,
    rule: Rule,
    memory: Memory | None,
    lanes: Lanes,
    goal: tuple[int, int, int],
) -> int:
    """Self-play in the first lane, from one step to another or until so many episodes have ended.

    Returns the step reached.
    """
    first_step, last_step, episodes = goal
    spot, count = (0, 0), 0
    for step in range(first_step, last_step):
        if lanes.idle[0] or step == first_step:
            if lanes.ended[ENDED] >= episodes:
                return step
            if lanes.idle[0]:
                begin(rules, lanes, 0, 0)
            spot, count = _arrive(rules, run, lanes, 0)
        move = _take_turn(run, habits, lanes, 0, spot, count, step)
        count_visit(run.values.table, spot[0], move)
        reward = view_of(lanes.seats[0]) * apply(rules, lanes, 0, move, habits.margin)
        sign, after, ahead = close_step(lanes, 0, True), spot, 0.0
        if sign:
            after, count = _arrive(rules, run, lanes, 0)
            ahead = sign * _look_ahead(run, habits, lanes, 0, after, count, step + 1)
        _learn(run, habits, rule, memory, 0, spot, (reward, sign, ahead, lanes.idle[0]), step)
        if run.log[DIVERGED]:
            return step + 1
        spot = after
    return last_step


@kernel
def choose_round(rules: Rules, run: Run, habits: Habits, lanes: Lanes, step: int) -> None:
    """With an opponent, Python plays the moves between this and `learn_round`."""
    for lane in range(len(run.turns)):
        spot, count = _arrive(rules, run, lanes, lane)
        _take_turn(run, habits, lanes, lane, spot, count, step)


@kernel
def learn_round(
    rules: Rules,
    run: Run,
    habits: Habits,
    rule: Rule,
    memory: Memory | None,
    lanes: Lanes,
    span: tuple[int, int, int],
    results: tuple[Floats, Floats],
) -> None:
    """Learn from the steps just taken in some lanes, the first of which is at a given step."""
    (first, last, step), (rewards, signs) = span, results
    for lane in range(first, last):
        key, sign, ahead = run.turns[lane, KEY], np.float64(signs[lane]), 0.0
        spot = claim(run.values.table, key), key
        count_visit(run.values.table, spot[0], run.turns[lane, MOVE])
        if sign:
            after, count = _arrive(rules, run, lanes, lane)
            ahead = sign * _look_ahead(run, habits, lanes, lane, after, count, step + lane - first)
        outcome = np.float64(rewards[lane]), sign, ahead, lanes.idle[lane]
        _learn(run, habits, rule, memory, lane, spot, outcome, step + lane - first)
        if run.log[DIVERGED]:
            return
