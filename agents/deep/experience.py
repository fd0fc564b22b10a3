"""A batch of steps for a network to learn from, and the returns that follow from them."""

from typing import NamedTuple

import numpy as np

from agents.table import Arrays
from agents.td.returns import lambda_blend
from game.base import Game
from game.compiled import Flags, Floats, Ints, Planes, kernel, threaded
from game.rules import Rules

NO_MOVE = -1


class Experience(NamedTuple):
    """One row a state, in the order met. A row with NO_MOVE only says where a step ended."""

    planes: Planes
    considered: Flags
    moves: Ints
    explored: Flags
    rewards: Floats
    signs: Floats  # the factor for the next row's value: 1, −1, or 0 at the end of a game
    following: Ints  # the row of the next state
    values: Floats  # the state's value as the network saw it at the time

    def head(self, count: int) -> "Experience":
        return Experience(*(column[:count] for column in self))  # type: ignore[arg-type]

    def copy(self) -> "Experience":
        return Experience(*(column.copy() for column in self))  # type: ignore[arg-type]


def make_experience(game: Game, rows: int) -> Experience:
    return Experience(
        planes=np.zeros((rows, game.planes, game.view[0] * game.view[1]), np.uint8),
        considered=np.zeros((rows, game.move_count), np.bool_),
        moves=np.zeros(rows, np.int64),
        explored=np.zeros(rows, np.bool_),
        rewards=np.zeros(rows, np.float32),
        signs=np.zeros(rows, np.float32),
        following=np.zeros(rows, np.int64),
        values=np.zeros(rows, np.float32),
    )


def row_bytes(game: Game) -> int:
    return sum(column.nbytes for column in make_experience(game, 1))


def unpack_experience(game: Game, arrays: Arrays) -> Experience:
    experience = make_experience(game, len(arrays["planes"]))
    for name, column in experience._asdict().items():
        column[...] = arrays[name]
    rows_exist = np.isin(experience.following, range(len(experience.moves))).all()
    if not (rows_exist and np.isin(experience.moves, range(NO_MOVE, game.move_count)).all()):
        raise ValueError("its stored experience is impossible")
    return experience


@threaded
def observe(
    rules: Rules,
    states: Ints,
    seats: Ints,
    which: Ints,
    scratch: Ints,
    planes: Planes,
    considered: Flags,
) -> None:
    """Write what a network sees of the states `which`, and the moves it may choose among."""
    for row, lane in enumerate(which):
        rules.observe(states[lane], seats[lane], planes[row])
        for move in range(considered.shape[1]):
            considered[row, move] = False
        for index in range(rules.sensible_moves(states[lane], scratch)):
            considered[row, scratch[index]] = True


@kernel
def _fill_returns(
    steps: Experience, values: Floats, gamma: float, lam: float, cut: bool, terms: Floats
) -> None:
    for row in range(len(terms) - 1, -1, -1):
        if steps.moves[row] == NO_MOVE:
            terms[row, 0] = values[row]
            continue
        after, sign = steps.following[row], steps.signs[row]
        weight = 0.0 if cut and sign and steps.explored[after] else lam
        estimate, following = (sign * values[after], sign * terms[after, 0])
        terms[row, 0] = steps.rewards[row] + gamma * lambda_blend(estimate, following, weight)
        terms[row, 1], terms[row, 2], terms[row, 3] = estimate, following, weight


def lambda_terms(
    steps: Experience, values: Floats, gamma: float, lam: float, cut: bool = False
) -> Floats:
    """G = r + γ·((1 − λ)·V(s′) + λ·G′), for the mover of each row, and then its V(s′), G′ and λ.

    λ = 0 gives the one-step target and λ = 1 the whole return. With `cut`, what followed an
    exploring move is left out, as in Watkins' Q(λ).
    """
    terms = np.zeros((len(values), 4), np.float32)
    _fill_returns(steps, values, gamma, lam, cut, terms)
    return terms


def lambda_returns(
    steps: Experience, values: Floats, gamma: float, lam: float, cut: bool = False
) -> Floats:
    return lambda_terms(steps, values, gamma, lam, cut)[:, 0]
