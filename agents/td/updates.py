"""The four ways to hand out the credit for a step. Each moves Q(s,a) by α·(target − Q(s,a))."""

from typing import NamedTuple

import numpy as np

from agents.td.estimates import Estimates
from agents.td.returns import (
    OMEGA_DEPTH,
    STEP,
    Steps,
    discounted,
    gamma_weights,
    lambda_blend,
    n_step_returns,
    observe_returns,
    omega_weights,
)
from agents.values import Update
from game.compiled import Doubles, Ints, inline, inner, kernel

ONE_STEP, N_STEPS, EPISODE, TRACES = range(4)
WEIGHTINGS = ("lambda", "gamma", "omega")
BY_LAMBDA, BY_GAMMA, BY_OMEGA = range(3)
FAINT = 1e-4  # a trace is dropped below this
RUNAWAY = 1e12  # a larger δ means that the values are diverging

OLDEST, COUNT = range(2)  # a lane's span: its first step that is still of use, and how many it has

# The log: the first lane's latest Update, and then
FROM, TO = len(Update._fields), len(Update._fields) + 1  # which steps it drew on or reached
FRESH = TO + 1  # whether the latest step made it
PARTS = FRESH + 1  # four slots, for the parts of a compound target
ERROR_SUM, ERROR_COUNT, DIVERGED = range(PARTS + 4, PARTS + 7)  # of every lane


class Rule(NamedTuple):
    credit: int
    alpha: float
    gamma: float
    n: int = 1
    lam: float = 0.0
    weighting: int = BY_LAMBDA
    offline: bool = False


class Memory(NamedTuple):
    """The episodes in progress, and room to work."""

    steps: Steps  # [lane, step]
    spans: Ints  # [lane, OLDEST or COUNT]
    sums: Doubles  # two rows: n-step returns, and their weights
    omega: Doubles  # two squares: the covariance Ω, and room to invert it
    observed: Ints  # one slot: the moves behind Ω


def make_memory(lanes: int, steps: int) -> Memory:
    return Memory(
        np.zeros((lanes, steps), STEP),
        np.zeros((lanes, 2), np.int64),
        np.zeros((2, max(steps, OMEGA_DEPTH))),
        np.zeros((2, OMEGA_DEPTH, OMEGA_DEPTH)),
        np.zeros(1, np.int64),
    )


@inline
def td_update(old: float, reward: float, ahead: float, alpha: float, gamma: float) -> Update:
    """`ahead` is the value of s′ as the mover sees it: negated if the other player moves next."""
    target = reward + gamma * ahead
    delta = target - old
    return Update(reward, ahead, target, delta, old, old + alpha * delta, alpha, gamma)


@inner
def note(log: Doubles, lane: int, update: Update, first: int, last: int) -> None:
    log[ERROR_SUM] += abs(update.delta)
    log[ERROR_COUNT] += 1
    if not abs(update.delta) < RUNAWAY:
        log[DIVERGED] = True
    if lane == 0:
        log[0], log[1], log[2], log[3], log[4], log[5], log[6], log[7] = update
        log[FROM], log[TO], log[FRESH] = first, last, True


def mean_error(log: Doubles, steps: int) -> dict[str, float]:
    """The mean size of δ since the last reading. Too few count towards the next one."""
    total, count = log[ERROR_SUM : ERROR_COUNT + 1].tolist()
    if count <= min(500, steps / 50):
        return {}
    log[ERROR_SUM] = log[ERROR_COUNT] = 0
    return {"td_error": total / count}


@inner
def _value(values: Estimates, step: np.void) -> float:
    return np.float64(values.read((step["row"], step["key"]), step["column"]))


@inner
def _change(values: Estimates, step: np.void, amount: float, offline: bool) -> None:
    if offline:
        step["held"] += amount
    else:
        values.nudge((step["row"], step["key"]), step["column"], amount)


@inner
def _learn_n_steps(
    values: Estimates, rule: Rule, steps: Steps, span: Ints, ended: bool, lane: int, log: Doubles
) -> None:
    """Update the move made n steps ago or, at the end, every move that still waits."""
    while len(steps) - span[OLDEST] >= (1 if ended else rule.n):
        first = span[OLDEST]
        last = min(first + rule.n, len(steps))
        rewards, factor = discounted(steps[first:last], rule.gamma)
        ahead = np.sign(factor) * steps[last - 1]["ahead"]
        update = td_update(_value(values, steps[first]), rewards, ahead, rule.alpha, abs(factor))
        _change(values, steps[first], rule.alpha * update.delta, False)
        note(log, lane, update, first, last)
        span[OLDEST] += 1


@inner
def _learn_traces(
    values: Estimates, rule: Rule, steps: Steps, span: Ints, lane: int, log: Doubles
) -> None:
    """e ← γ·λ·e, plus 1 at (s,a), and Q ← Q + α·δ·e. Each visit has its own share of e."""
    now = steps[-1]
    update = td_update(_value(values, now), now["reward"], now["ahead"], rule.alpha, rule.gamma)
    decay = rule.gamma * rule.lam * steps[max(0, len(steps) - 2)]["sign"]
    for t in range(span[OLDEST], len(steps)):
        step = steps[t]
        step["trace"] = decay * step["trace"] if t < len(steps) - 1 else 1.0
        if abs(step["trace"]) < FAINT:
            span[OLDEST] = t + 1
        else:
            _change(values, step, rule.alpha * update.delta * step["trace"], rule.offline)
    note(log, lane, update, span[OLDEST], len(steps))
    if lane == 0:
        log[5] = _value(values, now)  # an earlier visit's trace may have added to the change


@inner
def omega_returns(steps: Steps, gamma: float, whole: float, returns: Doubles) -> None:
    n_step_returns(steps, gamma, returns)
    returns[-1] = whole


@inner
def _learn_episode(
    values: Estimates, rule: Rule, steps: Steps, memory: Memory, lane: int, log: Doubles
) -> None:
    """The forward view. It goes from the last move back, as each λ-return builds on the next."""
    lam = rule.lam if rule.weighting == BY_LAMBDA else 1.0
    if rule.weighting == BY_OMEGA:
        omega_weights(memory.omega[0], memory.omega[1], memory.sums[1, :OMEGA_DEPTH])
    following = steps[-1]["ahead"]
    for t in range(len(steps) - 1, -1, -1):
        step, old = steps[t], _value(values, steps[t])
        ahead = lambda_blend(step["ahead"], following, lam)
        update = td_update(old, step["reward"], ahead, rule.alpha, rule.gamma)
        parts = (step["ahead"], following, lam, 0.0)
        following = steps[max(0, t - 1)]["sign"] * update.target
        if rule.weighting != BY_LAMBDA:
            size = OMEGA_DEPTH if rule.weighting == BY_OMEGA else len(steps) - t
            returns, weights = memory.sums[0, :size], memory.sums[1, :size]
            omega_returns(steps[t:], rule.gamma, update.target, returns)
            if rule.weighting == BY_OMEGA:
                memory.observed[0] += 1
                observe_returns(returns, old, memory.observed[0], memory.omega[0])
            else:
                gamma_weights(rule.gamma, weights)
            target = 0.0
            for n in range(size):
                target += weights[n] * returns[n]
            update = td_update(old, target, 0.0, rule.alpha, rule.gamma)
            parts = (weights[0], returns[0], weights[-1], returns[-1])
        _change(values, step, rule.alpha * update.delta, rule.offline)
        note(log, lane, update, t, len(steps))
        if lane == 0:
            log[PARTS], log[PARTS + 1], log[PARTS + 2], log[PARTS + 3] = parts


@kernel
def learn_from_memory(
    values: Estimates, rule: Rule, memory: Memory, lane: int, ended: bool, log: Doubles
) -> None:
    """Learn what the lane's newest step allows. A full memory counts as a cut-off episode."""
    span = memory.spans[lane]
    steps = memory.steps[lane, : span[COUNT]]
    ended |= len(steps) == memory.steps.shape[1]
    if lane == 0:
        log[FRESH] = False
    if rule.credit == N_STEPS:
        _learn_n_steps(values, rule, steps, span, ended, lane, log)
    elif rule.credit == TRACES:
        _learn_traces(values, rule, steps, span, lane, log)
    elif ended:
        _learn_episode(values, rule, steps, memory, lane, log)
    if ended:
        for t in range(len(steps) if rule.offline else 0):
            _change(values, steps[t], steps[t]["held"], False)
        span[OLDEST] = span[COUNT] = 0
