"""Tree search guided by a learner. A simulation evaluates one leaf, with no playout.

A move's worth is a blend of two things: the mean of the leaves under it, and its *guess*, which is
the learner's value backed up by minimax. Wins, draws and losses that the tree proves are exact.
"""

import math
from typing import NamedTuple

import numpy as np

from agents.exploration import list_marked
from agents.mcts import UNPROVEN, Tree, add_node, prove
from game.compiled import Flags, Floats, Ints, inner, kernel
from game.rules import OVER, TO_MOVE, Rules, copy_state, view_of


class Guide(NamedTuple):
    curiosity: float = 0.7  # the c of PUCT
    temperature: float = 0.3  # turns Q-values into the odds of being looked at
    minimax: float = 0.5  # the guess's share of a move's worth
    caution: float = 0.1  # a policy's untried move is taken to be this much worse than its parent


@inner
def _select(tree: Tree, guide: Guide, parent: int) -> int:
    node = tree.nodes[parent]
    bonus, best, best_score = guide.curiosity * math.sqrt(node["visits"]), node["first"], -math.inf
    for index in range(node["first"], node["first"] + node["count"]):
        child = tree.nodes[index]
        mean = child["total"] / child["visits"] if child["visits"] else child["guess"]
        score = mean + guide.minimax * (child["guess"] - mean)
        score += bonus * child["prior"] / (1 + child["visits"])
        if child["proven"] != UNPROVEN:
            score = child["proven"] * 3.0
        if score > best_score:
            best, best_score = index, score
    return int(best)


@inner
def descend(rules: Rules, tree: Tree, guide: Guide, root: Ints, path: Ints) -> int:
    """Walk to a leaf, which is left in `tree.state`. Returns its depth.

    Each node on the way counts a loss until `back_up`, so that the next walk tends elsewhere.
    """
    if tree.size[0] == 0:
        add_node(tree, 0, 1 - root[TO_MOVE])
    copy_state(root, tree.state)
    depth = path[0] = 0
    while True:
        node = tree.nodes[path[depth]]
        if node["count"] and node["proven"] == UNPROVEN and depth + 1 < len(path):
            path[depth + 1] = _select(tree, guide, path[depth])
        node["visits"] += 1
        node["total"] -= 1
        if not node["count"] or node["proven"] != UNPROVEN or depth + 1 == len(path):
            return depth
        depth += 1
        leaf = tree.nodes[path[depth]]
        reward = rules.play(tree.state, np.int64(leaf["move"]))  # type: ignore[arg-type]
        if tree.state[OVER]:
            leaf["proven"] = round(reward * view_of(leaf["seat"]))


@inner
def expand(
    tree: Tree, guide: Guide, leaf: int, moves: Ints, liking: Floats, value: float, by_q: bool
) -> None:
    """`liking` is Q-values or else probabilities, and `value` is the leaf's for its mover."""
    node = tree.nodes[leaf]
    node["guess"] = -value
    if node["count"] or tree.size[0] + len(moves) > len(tree.nodes):
        return
    node["first"], node["count"], total = tree.size[0], len(moves), 0.0
    for move in moves:
        add_node(tree, move, 1 - node["seat"])
        child = tree.nodes[tree.size[0] - 1]
        child["guess"] = liking[move] if by_q else value - guide.caution
        child["prior"] = (
            math.exp((liking[move] - value) / guide.temperature) if by_q else liking[move]
        )
        total += child["prior"]
    for index in range(node["first"], tree.size[0]):
        tree.nodes[index]["prior"] /= total


@inner
def back_up(tree: Tree, path: Ints, depth: int) -> None:
    leaf = tree.nodes[path[depth]]
    proven = leaf["proven"] != UNPROVEN
    value = np.float64(leaf["proven"] if proven else leaf["guess"])
    for level in range(depth, -1, -1):
        node = tree.nodes[path[level]]
        node["total"] += 1 + value
        if level < depth:
            best = -math.inf
            for index in range(node["first"], node["first"] + node["count"]):
                best = max(best, tree.nodes[index]["guess"])
            node["guess"], proven = -best, proven and prove(tree, path[level])
        if node["proven"] != UNPROVEN:
            node["guess"] = node["proven"]
        value = -value


@kernel
def gather(
    rules: Rules, tree: Tree, guide: Guide, root: Ints, paths: Ints, depths: Ints, leaves: Ints
) -> int:
    """Make a walk for each row. Those that need the learner are kept; says how many."""
    count = 0
    for _ in range(len(paths)):
        if tree.size[0] and tree.nodes[0]["proven"] != UNPROVEN:
            break
        depths[count] = descend(rules, tree, guide, root, paths[count])
        if tree.nodes[paths[count, depths[count]]]["proven"] == UNPROVEN:
            copy_state(tree.state, leaves[count])
            count += 1
        else:
            back_up(tree, paths[count], depths[count])
    return count


@kernel
def absorb(
    tree: Tree,
    guide: Guide,
    paths: Ints,
    depths: Ints,
    view: tuple[Flags, Floats, Floats],
    by_q: bool,
) -> None:
    considered, liking, values = view
    for row in range(len(values)):
        count = list_marked(considered[row], tree.scratch)
        leaf = paths[row, depths[row]]
        expand(tree, guide, leaf, tree.scratch[:count], liking[row], values[row], by_q)
        back_up(tree, paths[row], depths[row])
