"""What is learned within one match, in three layers.

1. *Tables*: Q-values keyed on the last few throws, at several rates of forgetting, from both seats.
   A throw shows what all three would have earned, so all three are updated.
2. *Advisers*: a table's best throw, or that turned once or twice, in case the opponent has seen
   the same pattern. Each has a Q-value for being followed, again at several rates.
3. *Plans*: at each rate, follow the best adviser, or let them vote. The plan with the best record
   is played, but only while that record stands out from luck. Otherwise it throws at random.
"""

import math
from typing import NamedTuple

import numpy as np

from agents.table import MISSING, Table, claim, find
from game.compiled import Doubles, Floats, Ints, inner, kernel
from game.rps import payoff, throw_at

OWN, OTHER, BOTH = range(3)  # whose throws a context holds
LENGTHS = (0, 1, 2, 3, 4, 5, 6, 9, 14)
RATES = (0.0, 0.2, 0.6)  # of the tables, above a floor of 1 / visits
KEEPS = (0.7, 0.9, 0.97, 0.995, 1.0)  # of an adviser's record, each throw
PLAN_KEEPS = (0.96, 0.998)
PLAN_DOUBT = (0.5, 0.0)
VOTE = 2.0  # votes are weighted by exp(this × a record's standard score)
ABSTAINS = -1

WIDTH = len(RATES) * 2 * 3  # a row: [rate, seat, throw]
ADVISERS = 3 * len(LENGTHS) * WIDTH  # [whose, length, rate, seat, turn]
PLANS = 2 * len(KEEPS)
# Among so many, some adviser is always lucky. The less plain one is, the more it must lead by.
_, _length, _rate, _seat, _turn = np.indices((3, len(LENGTHS), len(RATES), 2, 3)).reshape(5, -1)
DOUBT = 0.5 * np.sqrt(_length) + 0.4 * (_rate > 0) + 0.2 * _seat + 0.3 * (_turn + _seat > 0)
PLY, PLAYED, LEADER, EARNED, MARGIN, BAR = range(6)  # the status
SPREAD = math.sqrt(2 / 3)  # of a throw's payoff under pure luck


class Mind(NamedTuple):
    table: Table
    keys: Ints  # of the present contexts, as [whose, length]
    advice: Ints
    records: Doubles  # [keep, adviser]
    plans: Ints
    leaders: Ints  # the adviser behind each plan
    plan_records: Doubles  # [keep, plan]
    status: Doubles


def make_mind(table: Table) -> Mind:
    mind = Mind(
        table,
        np.zeros((3, len(LENGTHS)), np.int64),
        np.full(ADVISERS, ABSTAINS),
        np.zeros((len(KEEPS), ADVISERS)),
        np.full(PLANS, ABSTAINS),
        np.zeros(PLANS, np.int64),
        np.zeros((len(PLAN_KEEPS), PLANS)),
        np.zeros(BAR + 1),
    )
    mind.status[PLAYED] = ABSTAINS
    return mind


@inner
def _luck(keep: float, throws: int) -> float:
    """The standard deviation of a record that is only luck."""
    count = throws if keep == 1 else (1 - keep ** (2 * throws)) / (1 - keep**2)
    return SPREAD * math.sqrt(max(count, 1))


@inner
def _score(throws: Ints, other: int, keep: float, records: Doubles) -> None:
    for index, throw in enumerate(throws):
        records[index] = keep * records[index] + (throw != ABSTAINS) * payoff(throw, other)


@inner
def _learn(mind: Mind, own: int, other: int) -> None:
    for number, keep in enumerate(KEEPS):
        _score(mind.advice, other, keep, mind.records[number])
    for number, keep in enumerate(PLAN_KEEPS):
        _score(mind.plans, other, keep, mind.plan_records[number])
    if mind.status[PLAYED] == own:
        mind.status[EARNED] += payoff(own, other)
    for whose in range(3):
        for key in mind.keys[whose]:
            row = claim(mind.table, key)
            for column in range(WIDTH):
                alpha = max(RATES[column // 6], 1 / mind.table.uses[row])
                reward = payoff(column % 3, own if column // 3 % 2 else other)
                mind.table.q[row, column] += alpha * (reward - mind.table.q[row, column])
            mind.table.uses[row] += 1


@inner
def _best(values: Doubles | Floats) -> int:
    best = 0
    for index in range(1, len(values)):
        best = index if values[index] > values[best] else best
    return best


@inner
def _advise(mind: Mind, state: Ints, seat: int, ply: int) -> None:
    """A context that is new to it takes the advice of the next shorter one."""
    for whose in range(3):
        key, age, row = whose + 4, 0, MISSING
        for number, length in enumerate(LENGTHS):
            while age < length:
                age += 1
                own, other = throw_at(state, ply - age, seat), throw_at(state, ply - age, 1 - seat)
                key = key * 16 + (own + 1) * (whose != OTHER) + 4 * (other + 1) * (whose != OWN)
            mind.keys[whose, number] = key
            found = find(mind.table, key)
            row = row if found == MISSING else found
            first = (whose * len(LENGTHS) + number) * WIDTH
            for column in range(0, WIDTH, 3):
                best = _best(mind.table.q[max(row, 0), column : column + 3])
                for turn in range(3):
                    mind.advice[first + column + turn] = (
                        ABSTAINS if row == MISSING else (best + turn) % 3
                    )


@inner
def _plan(mind: Mind, ply: int, votes: Doubles) -> None:
    for number, keep in enumerate(KEEPS):
        luck, scores = _luck(keep, ply), votes[3:]
        for adviser in range(ADVISERS):
            scores[adviser] = mind.records[number, adviser] / luck - DOUBT[adviser]
        leader = _best(scores)
        votes[0] = votes[1] = votes[2] = 0
        for adviser, throw in enumerate(mind.advice):
            gap = VOTE * (scores[adviser] - scores[leader])
            if throw != ABSTAINS and gap > -8:
                votes[throw] += math.exp(gap)
                votes[(throw + 1) % 3] -= math.exp(gap)  # the throw that would lose, if it is right
        mind.plans[2 * number] = mind.advice[leader]
        mind.plans[2 * number + 1] = _best(votes[:3]) if ply else ABSTAINS
        mind.leaders[2 * number] = mind.leaders[2 * number + 1] = leader


@inner
def _decide(mind: Mind, ply: int, boldness: float) -> None:
    """Losses on its planned throws raise the bar, so an opponent who outwits it gains little."""
    status, chosen = mind.status, 0
    status[MARGIN], status[BAR] = -math.inf, 1 - boldness + max(0.0, -status[EARNED]) / 3
    for number, keep in enumerate(PLAN_KEEPS):
        plan = _best(mind.plan_records[number])
        margin = mind.plan_records[number, plan] / _luck(keep, ply) - PLAN_DOUBT[number]
        if margin > status[MARGIN]:
            status[MARGIN], chosen = margin, plan
    status[PLAYED] = mind.plans[chosen] if status[MARGIN] > status[BAR] else ABSTAINS
    status[LEADER] = mind.leaders[chosen]


@kernel
def catch_up(mind: Mind, state: Ints, seat: int, ply: int, boldness: float, votes: Doubles) -> None:
    """Learn from the throws of `state` that it has not yet seen, up to `ply`."""
    if mind.status[PLY] == 0:
        _advise(mind, state, seat, 0)
    for past in range(int(mind.status[PLY]), ply):
        _learn(mind, throw_at(state, past, seat), throw_at(state, past, 1 - seat))
        _advise(mind, state, seat, past + 1)
        _plan(mind, past + 1, votes)
        _decide(mind, past + 1, boldness)
    mind.status[PLY] = ply
