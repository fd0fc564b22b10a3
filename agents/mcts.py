"""Monte Carlo tree search (UCT) with one random playout a simulation. It searches; it never learns.

A node stands for a sequence of moves rather than a state, so the same search serves where chance
acts or the opponent moves at the same time (it is taken to move at random). Where neither does,
wins, draws and losses that the tree proves are used exactly.
"""

import math
from functools import cached_property
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.player import Assessment, Player
from game.base import Game
from game.chance import below, draw_seed
from game.compiled import Floats, Ints, inline, inner, kernel
from game.rules import CHANCE, OVER, TO_MOVE, Rules, copy_state, joint_move, view_of

MAX_SIMULATIONS = 1_000_000
MAX_NODES = 3_000_000  # 96 MB; a full tree stops growing and goes on with playouts
EXPLORATION = 1.2
UNPROVEN = 2
LINE = 8  # moves of the expected line
NO_MOVE = -1

NODE = np.dtype(
    [
        ("total", np.float64),  # the sum of returns, for the seat that made the move
        ("guess", np.float32),  # in a guided search: its value for that seat, by minimax,
        ("prior", np.float32),  # and how much the learner likes it
        ("visits", np.int32),
        ("first", np.int32),  # its children are the `count` nodes from here
        ("count", np.int16),
        ("move", np.int16),
        ("seat", np.int8),
        ("proven", np.int8),  # the exact return for that seat, or UNPROVEN
    ],
    align=True,
)


class Tree(NamedTuple):
    nodes: NDArray[np.void]
    size: Ints  # one slot: the nodes in use
    path: Ints
    state: Ints
    scratch: Ints
    simultaneous: bool
    exact: bool
    move_count: int
    horizon: int  # a simulation plays at most this many moves


@inner
def add_node(tree: Tree, move: int, seat: int) -> None:
    node = tree.nodes[tree.size[0]]
    node["total"] = node["visits"] = node["first"] = node["count"] = node["prior"] = 0
    node["move"], node["seat"], node["proven"] = move, seat, UNPROVEN
    tree.size[0] += 1


@inner
def _expand(rules: Rules, tree: Tree, parent: int, seat: int, rng: Ints) -> None:
    moves = tree.scratch
    count = rules.sensible_moves(tree.state, moves)
    if tree.size[0] + count <= len(tree.nodes):
        tree.nodes[parent]["first"], tree.nodes[parent]["count"] = tree.size[0], count
        for left in range(count, 0, -1):
            index = below(rng, left)
            add_node(tree, moves[index], seat)
            moves[index] = moves[left - 1]


@inner
def _select(tree: Tree, parent: int) -> int:
    node = tree.nodes[parent]
    scale = 1.0 if tree.exact else max(1.0, abs(node["total"]) / (node["visits"] + 1))  # of returns
    bonus = EXPLORATION * scale * math.sqrt(math.log(node["visits"] + 1.0))
    best, best_score = node["first"], -math.inf
    for index in range(node["first"], node["first"] + node["count"]):
        child = tree.nodes[index]
        if child["visits"] == 0:
            return index
        score = child["total"] / child["visits"] + bonus / math.sqrt(child["visits"])
        if child["proven"] != UNPROVEN:
            score = child["proven"]
        if score > best_score:
            best, best_score = index, score
    return int(best)


@inner
def prove(tree: Tree, parent: int) -> bool:
    """A node is proven once a child is a proven win, or every child is proven."""
    node = tree.nodes[parent]
    best, open_ended = -1, False
    for index in range(node["first"], node["first"] + node["count"]):
        if tree.nodes[index]["proven"] == UNPROVEN:
            open_ended = True
        else:
            best = max(best, tree.nodes[index]["proven"])
    if open_ended and best < 1:
        return False
    node["proven"] = best if tree.nodes[node["first"]]["seat"] == node["seat"] else -best
    return True


@inner
def _play(rules: Rules, tree: Tree, move: int, seat: int, rng: Ints) -> float:
    if tree.simultaneous:
        other = rules.random_move(tree.state, tree.scratch, rng)
        move = joint_move(seat, move, other, tree.move_count)
    return rules.play(tree.state, move)


@kernel
def simulate(rules: Rules, tree: Tree, root: Ints, seat: int, simulations: int, rng: Ints) -> None:
    """Add simulations to the tree; an empty tree is started at `root`."""
    nodes, state = tree.nodes, tree.state
    if tree.size[0] == 0:
        add_node(tree, 0, seat)
    for _ in range(simulations):
        if nodes[0]["proven"] != UNPROVEN:
            return
        copy_state(root, state)
        state[CHANCE] = draw_seed(rng)
        at = depth = tree.path[0] = 0
        total = 0.0  # the first player's
        while not state[OVER] and nodes[at]["proven"] == UNPROVEN and depth < tree.horizon:
            if nodes[at]["count"] == 0 and (nodes[at]["visits"] > 0 or at == 0):
                _expand(rules, tree, at, seat if tree.simultaneous else state[TO_MOVE], rng)
            if nodes[at]["count"] == 0:
                break
            at = _select(tree, at)
            total += _play(rules, tree, nodes[at]["move"], seat, rng)
            depth += 1
            tree.path[depth] = at
        if tree.exact and state[OVER]:
            nodes[at]["proven"] = round(total * view_of(nodes[at]["seat"]))
        proven = nodes[at]["proven"] != UNPROVEN
        if proven:
            total = nodes[at]["proven"] * view_of(nodes[at]["seat"])
        else:
            for _ in range(depth, tree.horizon):
                if state[OVER]:
                    break
                total += _play(rules, tree, rules.playout_move(state, tree.scratch, rng), seat, rng)
        for level in range(depth, -1, -1):
            node = nodes[tree.path[level]]
            node["visits"] += 1
            node["total"] += total * view_of(node["seat"])
            proven = proven and (level == depth or prove(tree, tree.path[level]))


@inline
def _worth(node: np.void) -> float:
    return float(node["total"] / node["visits"] if node["proven"] == UNPROVEN else node["proven"])


@inline
def _liking(node: np.void) -> float:
    """It prefers a proven win, avoids a proven loss, and otherwise goes by visits, then value."""
    liking = node["visits"] + 0.4 * math.tanh(_worth(node)) if node["visits"] else 0.0
    return float(liking + 2 * MAX_SIMULATIONS * node["proven"] * (node["proven"] != UNPROVEN))


@kernel
def read_root(tree: Tree, preferences: Floats, q: Floats, visits: Ints) -> None:
    node = tree.nodes[0]
    for child in tree.nodes[node["first"] : node["first"] + node["count"]]:
        preferences[child["move"]], visits[child["move"]] = _liking(child), child["visits"]
        if child["visits"]:
            q[child["move"]] = _worth(child)


@kernel
def read_line(tree: Tree, start: int, line: Ints) -> None:
    """The moves that it expects after a node, for as far as it has looked."""
    node = tree.nodes[start]
    for depth in range(len(line)):
        best = node["first"]
        for index in range(best, best + node["count"]):
            best = index if _liking(tree.nodes[index]) > _liking(tree.nodes[best]) else best
        if not (node["count"] and tree.nodes[best]["visits"]):
            break
        node = tree.nodes[best]
        line[depth] = node["move"]


class TreeSearch(Player):
    kind = "search"

    def __init__(self, game: Game, simulations: int, seed: int | None = None) -> None:
        super().__init__(game, f"mcts:{simulations}", seed)
        self.simulations = simulations

    @cached_property
    def tree(self) -> Tree:
        game = self.game
        return Tree(
            nodes=np.empty(min(MAX_NODES, 1 + (self.simulations + 1) * game.move_count), NODE),
            size=np.zeros(1, np.int64),
            path=np.zeros(game.move_cap + 1, np.int64),
            state=game.start().state,
            scratch=game.scratch,
            simultaneous=game.simultaneous,
            exact=not (game.simultaneous or game.solo),
            move_count=game.move_count,
            horizon=game.move_cap,
        )

    @property
    def _in_a_slice(self) -> int:
        return max(1, 400_000 // self.game.move_cap)

    def _simulate(self, root: Ints, seat: int, count: int, rng: Ints) -> None:
        simulate(self.game.rules, self.tree, root, seat, count, rng)

    def candidates(self) -> list[tuple[int, float, float, list[int]]]:
        """Of the latest search, best first: each tried move's visits, worth, prior and line."""
        nodes, found = self.tree.nodes, []
        first, count = nodes[["first", "count"]][0].item() if self.tree.size[0] else (0, 0)
        tried = [index for index in range(first, first + count) if nodes[index]["visits"]]
        for index in sorted(tried, key=lambda index: -_liking(nodes[index])):  # type: ignore[arg-type]
            node, line = nodes[index], np.full(LINE, NO_MOVE)
            read_line(self.tree, index, line)
            moves = [int(node["move"]), *line[line != NO_MOVE].tolist()]
            found.append((int(node["visits"]), _worth(node), float(node["prior"]), moves))
        return found

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        shape = (len(states), self.game.move_count)
        preferences, q = np.zeros(shape, np.float32), np.full(shape, np.nan, np.float32)
        visits, lines = np.zeros(shape, np.int64), np.full((len(states), LINE), NO_MOVE)
        for row, seat in enumerate(seats.tolist()):
            self.tree.size[0], began = 0, None
            for done in range(0, self.simulations, self._in_a_slice):
                self.between_slices()
                self._simulate(
                    states[row], seat, min(self._in_a_slice, self.simulations - done), rng
                )
                began = began or perf_counter()  # the first slice may have had to compile
                if perf_counter() - began > self.seconds:
                    break
            read_root(self.tree, preferences[row], q[row], visits[row])
            read_line(self.tree, 0, lines[row])
        considered = self.game.move_mask(states, sensible=True)
        return Assessment(
            considered, preferences, q, visits, None, lines if self.tree.exact else None
        )
