"""What the territory network sees of a position. Saved agents depend on it."""

from typing import NamedTuple

import numpy as np

from game.base import Game
from game.compiled import Flags, Floats, Ints, Planes, inner, kernel, threaded
from game.go_rules import COLOUR, HEAD, MOVE, REACH, STONES, GoRules
from game.rules import EMPTY, FIRST, LAST_CELL, NO_CELL, SECOND, TO_MOVE, copy_state

# The planes of [cell, plane]. Of a pair, the first is the mover's and the second the other's.
BOARD = 0  # all ones, which shows the edge
STONE = 1  # a pair
FEW = 3  # three pairs: stones with one, two and three liberties
AFTER = 9  # two pairs: a stone played here would have at most one liberty, or two
ALLOWED = 13
LATEST = 14
MANY_IN_ATARI = 15  # a group of three or more
PLANES = 16

KEPT = 4  # liberties listed for each group


class Room(NamedTuple):
    """One thread's scratch."""

    liberties: Ints  # [head's move, slot]: a count, then up to KEPT of them
    found: Ints
    state: Ints


def make_room(game: Game) -> Room:
    lists = np.zeros((game.move_count, KEPT + 1), np.int64)
    return Room(lists, np.zeros(KEPT + 1, np.int64), game.new_states(1)[0])


@inner
def _note(listed: Ints, point: int) -> None:
    known = listed[0] == KEPT
    for slot in range(1, listed[0] + 1):
        known |= listed[slot] == point
    if not known:
        listed[0] += 1
        listed[listed[0]] = point


@inner
def _liberties_after(rules: GoRules, state: Ints, room: Room, point: int, colour: int) -> int:
    """Up to KEPT. Of the stones that it would capture, only those that it touches count."""
    room.found[0] = 0
    for near in rules.around(point):
        held = state[near + COLOUR]
        if held == EMPTY:
            _note(room.found, near)
        elif held <= SECOND:
            group = state[state[near + HEAD] + MOVE]
            if held != colour and room.liberties[group, 0] == 1:
                _note(room.found, near)
            for slot in range(1, 1 + room.liberties[group, 0] * (held == colour)):
                if room.liberties[group, slot] != point:
                    _note(room.found, room.liberties[group, slot])
    return int(room.found[0])


@kernel
def _see(rules: GoRules, state: Ints, room: Room, planes: Planes) -> None:
    cells, mover = rules.size**2, FIRST + state[TO_MOVE]
    for cell in range(cells):
        for plane in range(PLANES):
            planes[cell, plane] = plane == BOARD
        room.liberties[cell, 0] = 0
    for cell in range(cells):
        point = rules.point(cell)
        if state[point + COLOUR] == EMPTY:
            for near in rules.around(point):
                if FIRST <= state[near + COLOUR] <= SECOND:
                    _note(room.liberties[state[state[near + HEAD] + MOVE]], point)
    for cell in range(cells):
        point = rules.point(cell)
        if state[point + COLOUR] != EMPTY:
            side, head = int(state[point + COLOUR] != mover), state[point + HEAD]
            count = room.liberties[state[head + MOVE], 0]
            planes[cell, STONE + side] = 1
            if count < KEPT:
                planes[cell, FEW + 2 * (count - 1) + side] = 1
            planes[cell, MANY_IN_ATARI] = count == 1 and state[head + STONES] > 2
            continue
        planes[cell, ALLOWED] = rules.allows(state, point, True)
        for side in range(2):
            count = _liberties_after(rules, state, room, point, 3 - mover if side else mover)
            planes[cell, AFTER + side] = count <= 1
            planes[cell, AFTER + 2 + side] = count == 2
    if state[LAST_CELL] != NO_CELL:
        planes[state[LAST_CELL], LATEST] = 1


@threaded
def see_all(rules: GoRules, states: Ints, room: Room, planes: Planes) -> None:
    for row in range(len(states)):
        _see(rules, states[row], room, planes[row])


@threaded
def see_after(
    rules: GoRules, states: Ints, lanes: Ints, moves: Ints, room: Room, planes: Planes
) -> None:
    """The position after each of the `moves`, played in its lane."""
    for row in range(len(moves)):
        copy_state(states[lanes[row]], room.state)
        rules.play(room.state, moves[row])
        _see(rules, room.state, room, planes[row])


@kernel
def read_owners(rules: GoRules, states: Ints, which: Ints, owners: Floats) -> None:
    """Of finished games: 1 where Black owns a point, −1 where White does."""
    for row, lane in enumerate(which):
        for cell in range(owners.shape[1]):
            reach = states[lane, rules.point(cell) + REACH]
            owners[row, cell] = int(reach == FIRST) - int(reach == SECOND)


def allowed_moves(planes: Planes) -> Flags:
    """The sensible moves, the pass last."""
    points = planes[..., ALLOWED].astype(np.bool_)
    return np.concatenate([points, ~points.any(1, keepdims=True)], axis=1)
