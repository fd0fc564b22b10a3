"""Proving who wins a position of a game with too many states to list.

A search answers one question: can the mover get at least `goal`, a win or a draw? It can if, after
some move, the other player cannot get at least 1 − goal. Its stack is in arrays, so it can stop
after any node and go on later.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from game.base import Game
from game.chance import scramble
from game.compiled import Ints, expose_methods, inner, kernel
from game.rules import OVER, TO_MOVE, NoParameters, Rules, copy_state, view_of

LOSS, DRAW, WIN = -1, 0, 1
YES, NO, UNDECIDED = -1, -2, -3  # answers are negative, unlike a number of moves
SLICE = 100_000  # nodes: about 10 ms

# A frame of the stack
GOAL, COUNT, TRIED, HASH, NODES_BEFORE = range(5)
DEPTH, NODES = range(2)  # the cursor

# An entry of the memory: the hash's high bits, six for the effort, and four for the answers.
HASH_BITS, EFFORT_SHIFT = ~1023, 4
LEAST_ENTRIES = 2**11  # so that an entry's place tells the rest of its hash


class Lore:
    """What a solver knows of a game besides its rules. Without more, it tries every move."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        expose_methods(cls)

    @kernel
    def identify(self, rules: Rules, state: Ints) -> int:
        """A key, which positions of one value may share."""
        return rules.key(state, 0)

    @kernel
    def foresee(self, state: Ints, move: int) -> int:
        """The key of the position after a move, where that is cheap to know, or else −1."""
        return -1

    @kernel
    def judge(self, state: Ints, goal: int) -> int:
        """YES or NO where that is plain without a search, or else UNDECIDED."""
        return UNDECIDED

    @kernel
    def candidates(self, rules: Rules, state: Ints, moves: Ints) -> int:
        """List the moves worth trying, the most promising first; say how many."""
        return rules.legal_moves(state, moves)


class NoLore(NoParameters, Lore):
    pass


class Stack(NamedTuple):
    states: Ints
    moves: Ints
    frames: Ints
    cursor: Ints
    memory: Ints  # in pairs: the costliest answer to land there, and the latest


@inner
def _answer_bit(goal: int, answer: int) -> int:
    return 1 << 2 * goal + (answer == YES)


@inner
def _pair(memory: Ints, hashed: int) -> int:
    return 2 * (hashed & len(memory) // 2 - 1)


@inner
def _recall(memory: Ints, hashed: int, goal: int) -> int:
    first = _pair(memory, hashed)
    for entry in (memory[first], memory[first + 1]):
        if (entry ^ hashed) & HASH_BITS == 0:
            if entry & (_answer_bit(goal, YES) | _answer_bit(WIN, YES)):
                return YES
            if entry & (_answer_bit(goal, NO) | _answer_bit(DRAW, NO)):
                return NO
    return UNDECIDED


@inner
def _remember(memory: Ints, hashed: int, goal: int, answer: int, nodes: int) -> None:
    first, effort = _pair(memory, hashed), 0
    while nodes:
        nodes, effort = nodes >> 1, effort + 1
    entry = hashed & HASH_BITS | effort << EFFORT_SHIFT | _answer_bit(goal, answer)
    kept = memory[first]
    if (kept ^ hashed) & HASH_BITS == 0:
        memory[first] = max(kept, entry) | (kept | entry) & 15
    else:
        memory[first + (effort < kept >> EFFORT_SHIFT & 63)] = entry


@inner
def _open(rules: Rules, lore: Lore, stack: Stack, depth: int, nodes: int) -> int:
    """The answer for the unfinished state at `depth`, or UNDECIDED with its moves listed."""
    state, frame = stack.states[depth], stack.frames[depth]
    answer = lore.judge(state, frame[GOAL])
    if answer == UNDECIDED:
        frame[HASH] = np.int64(scramble(lore.identify(rules, state)))
        answer = _recall(stack.memory, frame[HASH], frame[GOAL])
    if answer == UNDECIDED:
        moves = stack.moves[depth]
        frame[COUNT] = lore.candidates(rules, state, moves)
        frame[TRIED], frame[NODES_BEFORE] = 0, nodes
        # Asking after every move at once also lets the memory's slow reads overlap.
        for index in range(frame[COUNT]):
            hashed = int(np.int64(scramble(lore.foresee(state, moves[index]))))
            if _recall(stack.memory, hashed, 1 - frame[GOAL]) == NO:
                answer = YES
    return answer


@kernel
def _search(rules: Rules, lore: Lore, stack: Stack, budget: int) -> int:
    depth, nodes = stack.cursor[DEPTH], stack.cursor[NODES]
    answer = UNDECIDED if nodes else _open(rules, lore, stack, 0, 0)
    last = nodes + budget
    while answer == UNDECIDED and nodes < last:
        frame, state = stack.frames[depth], stack.states[depth + 1]
        copy_state(stack.states[depth], state)
        reward = rules.play(state, stack.moves[depth, frame[TRIED]])
        frame[TRIED] += 1
        depth, nodes = depth + 1, nodes + 1
        goal = stack.frames[depth, GOAL] = 1 - frame[GOAL]
        if state[OVER]:
            answer = YES if reward * view_of(state[TO_MOVE]) >= goal else NO
        else:
            answer = _open(rules, lore, stack, depth, nodes)
        while answer != UNDECIDED and depth:
            depth -= 1
            frame = stack.frames[depth]
            if answer == YES and frame[TRIED] < frame[COUNT]:
                answer = UNDECIDED
            else:
                answer = NO if answer == YES else YES
                _remember(
                    stack.memory, frame[HASH], frame[GOAL], answer, nodes - frame[NODES_BEFORE]
                )
    stack.cursor[DEPTH], stack.cursor[NODES] = depth, nodes
    return answer


class Prover:
    def __init__(self, game: Game, lore: Lore, entries: int) -> None:
        """`entries`, a power of two, is how many answers it can remember, at 8 bytes each."""
        self.game, self.lore = game, lore
        self.memory = np.zeros(max(entries, LEAST_ENTRIES), np.int64)

    def prove(self, state: Ints) -> Iterator[int | None]:
        """Yields None while it works, and last the unfinished state's value for the mover."""
        game, depth = self.game, self.game.move_cap + 1
        stack = Stack(
            np.tile(state, (depth, 1)),
            np.zeros((depth, game.move_count + 1), np.int64),
            np.zeros((depth, NODES_BEFORE + 1), np.int64),
            np.zeros(2, np.int64),
            self.memory,
        )
        for goal in (WIN, DRAW):
            stack.cursor[:], stack.frames[0, GOAL] = 0, goal
            while (answer := _search(game.rules, self.lore, stack, SLICE)) == UNDECIDED:
                yield None
            if answer == YES:
                yield goal
                return
        yield LOSS
