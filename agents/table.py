"""A hash table of fixed size from state keys to a row of Q-values and visit counts.

When there is no room near a new state's place, the least used state there is forgotten. So memory
stays bounded, and the states that matter most are the ones that stay.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.base import Game
from game.chance import scramble
from game.compiled import Floats, Ints, inline, inner, kernel
from game.rules import Rules

Arrays = Mapping[str, NDArray[Any]]

PROBES = 16  # a state lives within this many rows of its place
ROOMY = 8  # rows for each state of a small game, so that none is ever crowded out
VISITS_MB = 16  # for a learner whose table only counts visits
MISSING = -1
MOST = 2**32 - 1  # counts stop here
HELD, FORGOTTEN = 0, 1
SKETCH = 4096  # HyperLogLog registers: distinct states are estimated to about 2%


class Table(NamedTuple):
    tags: Ints  # the scrambled key of each row; 0 for a free one
    uses: NDArray[np.uint32]
    q: Floats  # [row, move]; one column for V(s), or none where only visits are counted
    visits: NDArray[np.uint32]
    counts: Ints  # HELD and FORGOTTEN
    sketch: NDArray[np.uint8]
    start: float  # every Q-value, until it is learned


def make_table(game: Game, megabytes: int, width: int = 0, start: float = 0.0) -> Table:
    row_bytes = 8 + 4 + 4 * width + 4 * game.move_count
    rows = min(megabytes * 2**20 // row_bytes, ROOMY * game.state_count + PROBES)
    return sized_table(rows, width, game.move_count, start)


def sized_table(rows: int, width: int, moves: int, start: float = 0.0) -> Table:
    return Table(
        tags=np.zeros(rows, np.int64),
        uses=np.zeros(rows, np.uint32),
        q=np.zeros((rows, width), np.float32),
        visits=np.zeros((rows, moves), np.uint32),
        counts=np.zeros(2, np.int64),
        sketch=np.zeros(SKETCH, np.uint8),
        start=start,
    )


@inner
def _locate(table: Table, key: int) -> tuple[np.int64, int]:
    """A key's tag, and the first row in which it may live."""
    bits = scramble(key ^ 0x51AB1E5EED)
    places = np.uint64(len(table.tags) - PROBES + 1)
    return np.int64(bits) | 1, int(np.int64((bits >> np.uint64(32)) * places >> np.uint64(32)))


@inline
def find(table: Table, key: int) -> int:
    """The row of a state, or MISSING."""
    tag, home = _locate(table, key)
    for row in range(home, home + PROBES):
        if table.tags[row] == tag:
            return row
        if table.tags[row] == 0:
            break
    return MISSING


@inner
def holds(table: Table, row: int, key: int) -> bool:
    return bool(table.tags[row] == _locate(table, key)[0])


@inline
def claim(table: Table, key: int) -> int:
    """The row of a state, made for it if need be."""
    row = find(table, key)
    return _insert(table, key) if row == MISSING else row


@kernel
def _insert(table: Table, key: int) -> int:
    tag, home = _locate(table, key)
    row = home
    for other in range(home + 1, home + PROBES):
        if table.uses[other] < table.uses[row]:
            row = other
    table.counts[FORGOTTEN if table.tags[row] else HELD] += 1
    table.tags[row], table.uses[row] = tag, 1
    for move in range(table.q.shape[1]):
        table.q[row, move] = table.start
    for move in range(table.visits.shape[1]):
        table.visits[row, move] = 0
    register, rest, rank = tag >> 1 & SKETCH - 1, tag >> 13 | 1 << 50, 1
    while not rest & 1:
        rest, rank = rest >> 1, rank + 1
    table.sketch[register] = max(table.sketch[register], rank)
    return row


@inline
def count_visit(table: Table, row: int, move: int) -> None:
    table.uses[row] += table.uses[row] < MOST
    table.visits[row, move] += table.visits[row, move] < MOST


@kernel
def count_visits(
    rules: Rules, table: Table, states: Ints, seats: Ints, lanes: Ints, moves: Ints
) -> None:
    for index, lane in enumerate(lanes):
        count_visit(table, claim(table, rules.key(states[lane], seats[lane])), moves[index])


@kernel
def _look_up(
    rules: Rules, table: Table, states: Ints, seats: Ints, q: Floats, visits: Ints
) -> None:
    for index in range(len(states)):
        row = find(table, rules.key(states[index], seats[index]))
        if row != MISSING:
            for move in range(q.shape[1]):
                q[index, move] = table.q[row, move]
            for move in range(visits.shape[1]):
                visits[index, move] = table.visits[row, move]


def look_up(rules: Rules, table: Table, states: Ints, seats: Ints) -> tuple[Floats, Ints]:
    """The Q-values and visits of each state; blank for one that is not in the table."""
    q = np.full((len(states), table.q.shape[1]), table.start, np.float32)
    visits = np.zeros((len(states), table.visits.shape[1]), np.int64)
    _look_up(rules, table, states, seats, q, visits)
    return q, visits


def states_seen(table: Table) -> int:
    """How many distinct states it has met: exact until one is forgotten, then an estimate."""
    held, forgotten = table.counts.tolist()
    if not forgotten:
        return int(held)
    estimate = 0.7213 * SKETCH**2 / np.sum(0.5 ** table.sketch.astype(float))
    if estimate < 2.5 * SKETCH and (blank := np.count_nonzero(table.sketch == 0)):
        estimate = SKETCH * np.log(SKETCH / blank)
    return int(min(max(estimate, held), held + forgotten))


def _learned(table: Table, rows: NDArray[Any], tried: NDArray[Any]) -> NDArray[Any]:
    """Where in the flattened `q` there is anything to keep."""
    return tried if table.q.shape == table.visits.shape else rows[: table.q.size]


def pack(table: Table) -> Arrays:
    """Only the rows in use and the moves tried, since on a big board nearly all are zero."""
    rows, tried = np.flatnonzero(table.tags), np.flatnonzero(table.visits)
    return {
        "rows": rows.astype(np.uint32),
        "tags": table.tags[rows],
        "uses": table.uses[rows],
        "tried": tried.astype(np.uint32),
        "visits": table.visits.ravel()[tried],
        "q": table.q.ravel()[_learned(table, rows, tried)],
        "counts": table.counts,
        "sketch": table.sketch,
    }


def unpack(table: Table, arrays: Arrays) -> None:
    """Fill an empty table from `pack`'s arrays."""
    rows, tried = arrays["rows"], arrays["tried"]
    table.tags[rows], table.uses[rows] = arrays["tags"], arrays["uses"]
    table.visits.ravel()[tried] = arrays["visits"]
    table.q[rows] = table.start
    table.q.ravel()[_learned(table, rows, tried)] = arrays["q"]
    table.counts[:], table.sketch[:] = arrays["counts"], arrays["sketch"]
