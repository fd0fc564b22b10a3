"""The rules of Go: area scoring, positional superko, no suicide.

After the header, a state holds a record for each point (with a border around the board), the list
of empty points, and the hash of the board after every move so far. A *point* is the slot at which
its record starts. A group's facts are kept in the record of one of its stones, its *head*.

Liberties are counted once for each stone that they touch. That is cheap to keep up, and with their
sum and sum of squares it still tells exactly when a group has only one.
"""

from typing import NamedTuple

import numpy as np

from game.boards import stone_hash
from game.chance import below
from game.compiled import Ints, Planes, inline, kernel
from game.rules import (
    EMPTY,
    FIRST,
    HEADER,
    NO_CELL,
    OVER,
    PLY,
    SECOND,
    TO_MOVE,
    Rules,
    end_turn,
)

PASSES = HEADER  # in a row
HASH = HEADER + 1
EMPTIES = HEADER + 2  # the length of the list of empty points
LEAD = HEADER + 3  # Black's area minus White's, once counted
CAPTURES = HEADER + 4  # two slots: the stones that each player has taken
POINTS = HEADER + 6

# A point's record
COLOUR = 0
MOVE = 1  # the move that plays here
HEAD = 2
NEXT = 3  # the next stone of the group, in a ring
STONES = 4
LIBERTIES = 5
LIBERTY_SUM = 6
LIBERTY_SQUARES = 7
PLACE = 8  # where an empty point stands in the list
HELD = 9  # a bit for each colour that has ever stood here
REACH = 10  # while counting: a bit for each colour that reaches this point
BELOW = 11  # while counting: the point under this one on the stack
RECORD = 12

BORDER = 3
HANDICAP = ((2, 0), (0, 2), (0, 0), (2, 2), (1, 0), (1, 2), (2, 1), (0, 1))  # of nine star points
GAME_LIMIT = 10  # a game is scored as it stands after this many moves for each point of the board


@inline
def _in_atari(state: Ints, head: int) -> bool:
    total = state[head + LIBERTY_SUM]
    return bool(state[head + LIBERTIES] * state[head + LIBERTY_SQUARES] == total * total)


@inline
def _count_liberty(state: Ints, head: int, liberty: int, change: int) -> None:
    state[head + LIBERTIES] += change
    state[head + LIBERTY_SUM] += change * liberty
    state[head + LIBERTY_SQUARES] += change * liberty * liberty


@inline
def _join(state: Ints, head: int, other: int) -> None:
    if state[head + STONES] < state[other + STONES]:
        head, other = other, head
    for fact in (STONES, LIBERTIES, LIBERTY_SUM, LIBERTY_SQUARES):
        state[head + fact] += state[other + fact]
    stone = other
    for _ in range(state[other + STONES]):
        state[stone + HEAD] = head
        stone = state[stone + NEXT]
    state[head + NEXT], state[other + NEXT] = state[other + NEXT], state[head + NEXT]


class _Parameters(NamedTuple):
    size: int
    komi: float
    handicap: int
    empty_list: int  # the slot where the list of empty points starts
    history: int  # the slot where the hashes start


class GoRules(_Parameters, Rules):
    @classmethod
    def of(cls, size: int, komi: float, handicap: int) -> "GoRules":
        empty_list = POINTS + ((size + 2) * (size + 1) + 1) * RECORD
        return cls(size, komi, handicap, empty_list, empty_list + size * size)

    def state_size(self) -> int:
        return self.history + GAME_LIMIT * self.size**2 + 1

    @inline
    def point(self, move: int) -> int:
        return POINTS + (move + move // self.size + self.size + 2) * RECORD

    @inline
    def around(self, point: int) -> tuple[int, int, int, int]:
        row = (self.size + 1) * RECORD
        return point - row, point - RECORD, point + RECORD, point + row

    @kernel
    def set_up(self, state: Ints) -> None:
        for point in range(POINTS, self.empty_list, RECORD):
            state[point + COLOUR] = BORDER
        for move in range(self.size**2):
            state[self.point(move) + MOVE] = move
            self.vacate(state, self.point(move))
        for number in range(self.handicap):
            self.place(state, self.point(self.handicap_move(number)), FIRST, False)
            state[TO_MOVE], state[self.history] = 1, state[HASH]

    @kernel
    def arrange(self, state: Ints, board: Ints) -> None:
        state[HASH] = state[EMPTIES] = state[PASSES] = 0
        state[OVER] = state[PLY] >= GAME_LIMIT * self.size**2  # its history has no more room
        for move in range(len(board)):
            self.vacate(state, self.point(move))
        for move in range(len(board)):
            if board[move] != EMPTY:
                self.place(state, self.point(move), board[move], False)
        state[self.history + state[PLY]] = state[HASH]

    @inline
    def handicap_move(self, number: int) -> int:
        """The Go Text Protocol's fixed placement. An odd handicap from 5 ends in the centre."""
        near = 3 if self.size >= 13 else 2
        lines = near, self.size // 2, self.size - 1 - near
        centre = self.handicap % 2 == 1 and number == self.handicap - 1 > 3
        row, column = (1, 1) if centre else HANDICAP[number]
        return lines[row] * self.size + lines[column]

    @inline
    def vacate(self, state: Ints, point: int) -> None:
        state[point + COLOUR] = EMPTY
        state[point + PLACE] = state[EMPTIES]
        state[self.empty_list + state[EMPTIES]] = point
        state[EMPTIES] += 1

    @inline
    def place(self, state: Ints, point: int, colour: int, captures: bool) -> None:
        state[EMPTIES] -= 1
        last = state[self.empty_list + state[EMPTIES]]
        state[self.empty_list + state[point + PLACE]] = last
        state[last + PLACE] = state[point + PLACE]

        state[point + COLOUR] = colour
        state[point + HELD] |= colour
        state[HASH] ^= stone_hash(state[point + MOVE], colour)
        state[point + HEAD] = state[point + NEXT] = point
        state[point + STONES] = 1
        state[point + LIBERTIES] = state[point + LIBERTY_SUM] = state[point + LIBERTY_SQUARES] = 0
        for near in self.around(point):
            if state[near + COLOUR] == EMPTY:
                _count_liberty(state, point, near, 1)
            elif state[near + COLOUR] != BORDER:
                _count_liberty(state, state[near + HEAD], point, -1)
        for near in self.around(point):
            if state[near + COLOUR] == colour:
                if state[near + HEAD] != state[point + HEAD]:
                    _join(state, state[near + HEAD], state[point + HEAD])
            elif captures and state[near + COLOUR] == 3 - colour:
                self.capture_if_smothered(state, state[near + HEAD], colour)

    @inline
    def capture_if_smothered(self, state: Ints, head: int, captor: int) -> None:
        if state[head + LIBERTIES]:
            return
        state[CAPTURES + captor - FIRST] += state[head + STONES]
        stone = head
        for _ in range(state[head + STONES]):
            state[HASH] ^= stone_hash(state[stone + MOVE], 3 - captor)
            self.vacate(state, stone)
            for near in self.around(stone):
                if state[near + COLOUR] == captor:
                    _count_liberty(state, state[near + HEAD], stone, 1)
            stone = state[stone + NEXT]

    @kernel
    def play(self, state: Ints, move: int) -> float:
        passing = move == self.size**2
        if passing:
            state[PASSES] += 1
        else:
            state[PASSES] = 0
            self.place(state, self.point(move), FIRST + state[TO_MOVE], True)
        over = state[PASSES] == 2 or state[PLY] + 1 >= GAME_LIMIT * self.size**2
        end_turn(state, NO_CELL if passing else move, False, over)
        state[self.history + state[PLY]] = state[HASH]
        if not state[OVER]:
            return 0.0
        self.count_area(state)
        return float(np.sign(state[LEAD] - self.komi))

    @kernel
    def force(self, state: Ints, move: int) -> float:
        """`play`, where a stone may also repeat a position or take its own group off."""
        state[PASSES] = min(state[PASSES], 1)
        reward = self.play(state, move)
        if move < self.size**2:
            head = state[self.point(move) + HEAD]
            self.capture_if_smothered(state, head, FIRST + state[TO_MOVE])
            state[self.history + state[PLY]] = state[HASH]
        return reward

    @kernel
    def is_suicide(self, state: Ints, point: int) -> bool:
        colour = FIRST + state[TO_MOVE]
        for near in self.around(point):
            held = state[near + COLOUR]
            if held == EMPTY:
                return False
            # The stone lives by joining a group with another liberty, or by capturing.
            if held != BORDER and (held == colour) != _in_atari(state, state[near + HEAD]):
                return False
        return True

    @inline
    def repeats(self, state: Ints, point: int) -> bool:
        colour = FIRST + state[TO_MOVE]
        if not state[point + HELD] & colour:
            return False  # no earlier board had this stone
        after = state[HASH] ^ stone_hash(state[point + MOVE], colour)
        nears = self.around(point)
        for index in range(4):
            head = state[nears[index] + HEAD]
            if state[nears[index] + COLOUR] != 3 - colour or not _in_atari(state, head):
                continue
            if self.met_before(state, nears, index):
                continue
            stone = head
            for _ in range(state[head + STONES]):
                after ^= stone_hash(state[stone + MOVE], 3 - colour)
                stone = state[stone + NEXT]
        earlier = state[self.history : self.history + state[PLY]]
        matches = 0
        for ply in range(len(earlier)):
            matches += earlier[ply] == after
        return matches > 0

    @inline
    def met_before(self, state: Ints, nears: tuple[int, int, int, int], index: int) -> bool:
        """Whether the stone at `nears[index]` is in one group with an earlier of the four."""
        met = False
        for other in range(index):
            met |= (state[nears[other] + COLOUR] == state[nears[index] + COLOUR]) & (
                state[nears[other] + HEAD] == state[nears[index] + HEAD]
            )
        return met

    @inline
    def is_own_eye(self, state: Ints, point: int) -> bool:
        """Walled in by the mover's stones, none of them in atari, with the corners safe enough."""
        colour = FIRST + state[TO_MOVE]
        for near in self.around(point):
            held = state[near + COLOUR]
            if held != BORDER and (held != colour or _in_atari(state, state[near + HEAD])):
                return False
        up, _, _, down = self.around(point)
        enemies = edge = 0
        for corner in (up - RECORD, up + RECORD, down - RECORD, down + RECORD):
            enemies += state[corner + COLOUR] == 3 - colour
            edge |= state[corner + COLOUR] == BORDER
        return enemies + edge < 2

    @inline
    def allows(self, state: Ints, point: int, spare_eyes: bool) -> bool:
        if spare_eyes and self.is_own_eye(state, point):
            return False
        return not self.is_suicide(state, point) and not self.repeats(state, point)

    @inline
    def list_moves(self, state: Ints, moves: Ints, spare_eyes: bool) -> int:
        count = 0
        for point in range(POINTS, self.empty_list, RECORD):
            if state[point + COLOUR] == EMPTY and self.allows(state, point, spare_eyes):
                moves[count] = state[point + MOVE]
                count += 1
        moves[count] = self.size**2
        return count

    @kernel
    def legal_moves(self, state: Ints, moves: Ints) -> int:
        return self.list_moves(state, moves, False) + 1

    @kernel
    def sensible_moves(self, state: Ints, moves: Ints) -> int:
        """Never fill one's own eye, and pass only when nothing else is left."""
        return max(self.list_moves(state, moves, True), 1)

    @kernel
    def random_move(self, state: Ints, scratch: Ints, rng: Ints) -> int:
        while True:
            place = below(rng, state[EMPTIES] + 1)
            if place == state[EMPTIES]:
                return self.size**2
            point = state[self.empty_list + place]
            if self.allows(state, point, False):
                return int(state[point + MOVE])

    @kernel
    def playout_move(self, state: Ints, scratch: Ints, rng: Ints) -> int:
        # Draw without replacement. Refused points go to the end of the list, whose order is free.
        for left in range(state[EMPTIES], 0, -1):
            place = below(rng, left)
            point, last = state[self.empty_list + place], state[self.empty_list + left - 1]
            if self.allows(state, point, True):
                return int(state[point + MOVE])
            state[self.empty_list + place], state[self.empty_list + left - 1] = last, point
            state[last + PLACE], state[point + PLACE] = place, left - 1
        return self.size**2

    @kernel
    def count_area(self, state: Ints) -> None:
        """Set LEAD and every REACH. A point is the area of a colour that alone reaches it."""
        top = 0
        for point in range(POINTS, self.empty_list, RECORD):
            state[point + REACH] = state[point + COLOUR]
        for colour in (FIRST, SECOND):
            for point in range(POINTS, self.empty_list, RECORD):
                if state[point + COLOUR] == colour:
                    state[point + BELOW], top = top, point
            while top:
                point, top = top, state[top + BELOW]
                for near in self.around(point):
                    if state[near + COLOUR] == EMPTY and not state[near + REACH] & colour:
                        state[near + REACH] |= colour
                        state[near + BELOW], top = top, near
        state[LEAD] = 0
        for point in range(POINTS, self.empty_list, RECORD):
            state[LEAD] += int(state[point + REACH] == FIRST) - int(state[point + REACH] == SECOND)

    @kernel
    def margin(self, state: Ints) -> float:
        return float((state[LEAD] - self.komi) / (self.size**2 + abs(self.komi)))

    @kernel
    def key(self, state: Ints, seat: int) -> int:
        return int(state[HASH] ^ (state[TO_MOVE] + 2 * state[PASSES]))

    @kernel
    def cell(self, state: Ints, index: int) -> int:
        return int(state[self.point(index) + COLOUR])

    @kernel
    def observe(self, state: Ints, seat: int, planes: Planes) -> None:
        """Own stones, the other's, one liberty, two liberties, all ones, and playing Black."""
        liberties = planes[4]  # borrowed first, to count each head's true liberties up to three
        for index in range(len(liberties)):
            liberties[index] = 0
        for place in range(state[EMPTIES]):
            nears = self.around(state[self.empty_list + place])
            for index in range(4):
                stone = FIRST <= state[nears[index] + COLOUR] <= SECOND
                if stone and not self.met_before(state, nears, index):
                    head = state[state[nears[index] + HEAD] + MOVE]
                    liberties[head] = min(liberties[head] + 1, 3)
        for index in range(len(liberties)):
            point = self.point(index)
            held = state[point + COLOUR]
            count = liberties[state[state[point + HEAD] + MOVE]] if held != EMPTY else 0
            planes[0, index] = held == FIRST + seat
            planes[1, index] = held == SECOND - seat
            planes[2, index] = count == 1
            planes[3, index] = count == 2
            planes[5, index] = seat == 0
        for index in range(len(liberties)):
            planes[4, index] = 1
