"""Writing a replay as SGF, FF[4] in UTF-8."""

from dataclasses import dataclass, field
from string import ascii_lowercase

import numpy as np
from sgfmill.sgf_grammar import escape_text, make_coarse_game_tree, serialise_game_tree

from agents.values import Decision
from game.base import Game
from game.errors import QscopeError
from game.go import Go
from qscope.formats.replay import Edit, Replay, Variation
from qscope.formats.sgf_in import KINDS, SIDES_SWAPPED

NUMBERS = {family: number for number, (family, _) in KINDS.items()}


@dataclass
class _Node:
    values: dict[str, list[str]] = field(default_factory=dict)
    children: list["_Node"] = field(default_factory=list)

    def add(self, values: dict[str, list[str]]) -> "_Node":
        self.children.append(_Node(values))
        return self.children[-1]

    def say(self, text: str) -> None:
        if text:
            self.values["C"] = ["\n\n".join([*self.values.get("C", ()), text])]


def _point(game: Game, name: str) -> str:
    """Hex's own standard and Othello programs write `d3`; Go and Gomoku's write `dc`."""
    if name == "pass" or game.family in ("hex", "othello"):
        return "" if name == "pass" else name
    row, column = divmod(game.move_numbers[name], game.shape[0])
    return ascii_lowercase[column] + ascii_lowercase[row]


def _setup(game: Game, edit: Edit | None) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, colour in edit.stones.items() if edit else ():
        values.setdefault(("AE", "AB", "AW")[colour], []).append(_point(game, name))
    return values | ({"PL": ["BW"[edit.to_move]]} if edit and edit.to_move is not None else {})


def _move(game: Game, made: Decision) -> dict[str, list[str]]:
    swap = "swap-sides" if made.note == SIDES_SWAPPED else "swap-pieces"
    return {"BW"[made.seat]: [swap if made.move == "swap" else _point(game, made.move)]}


def _result(replay: Replay) -> str:
    game, last = replay.game, replay.positions[-1]
    if replay.resigned is not None:
        return f"{'WB'[replay.resigned]}+{'F' if replay.forfeit else 'R'}"
    if not last.is_over or replay.imported:
        return ""
    lead = last.returns[0]
    if isinstance(game, Go):
        count = game.count(last, [game.read_move(name) for name in replay.dead])
        lead = count.black - count.white
    elif game.keeps_score:
        lead = int(np.sum(last.board == 1) - np.sum(last.board == 2))
    return f"{'BW'[lead < 0]}+" + f"{abs(lead):g}" * game.keeps_score if lead else "0"


def _root(replay: Replay) -> _Node:
    game = replay.game
    facts = {"GM": NUMBERS[game.family], "FF": "4", "CA": "UTF-8", "SZ": str(game.shape[0])}
    facts |= {"PB": replay.players[0], "PW": replay.players[1], "GN": replay.title}
    facts |= {"RE": _result(replay), "DT": "" if replay.imported else f"{replay.date:%Y-%m-%d}"}
    if isinstance(game, Go):
        facts |= {"KM": f"{game.rules.komi:g}", "HA": str(game.rules.handicap or "")}
        facts["RU"] = "" if replay.imported else "Chinese"
    return _Node({name: [text] for name, text in (facts | replay.facts).items() if text})


def _tree(replay: Replay) -> _Node:
    game, root, lines = replay.game, _root(replay), replay.lines
    start = game.start()
    stones = {
        game.move_names[cell]: int(held) for cell, held in enumerate(start.board.flat) if held
    }

    def edit_at(line: Variation, ply: int) -> Edit | None:
        """Less what the moves themselves imply."""
        edit, index = line.edits.get(ply), ply - line.ply
        if index and line.decisions[index - 1].note == SIDES_SWAPPED:
            return None
        if ply == 0 and stones:
            edit = Edit(stones | edit.stones, edit.to_move) if edit else Edit(stones, start.to_move)
        return edit if edit and (edit.stones or index == len(line.decisions)) else None

    forks = [dict[int, list[Variation]]() for _ in lines]
    for line in lines[1:]:
        forks[line.parent].setdefault(line.ply, []).append(line)
    # By line and ply: the node that its variations hang from, and whether that holds the setup.
    hooks = [dict[int, tuple[_Node, bool]]() for _ in lines]
    for number, line in enumerate(lines):
        node, is_set_up = hooks[line.parent][line.ply] if number else (root, False)
        if number and not node.children:
            node.add({})  # its parent ends here, and must stay the first
        for ply in range(line.ply, line.ply + len(line.decisions) + 1):
            shared, edit = number > 0 and ply == line.ply, edit_at(line, ply)
            made = line.decisions[ply - line.ply - 1] if ply > line.ply else None
            if made:
                node, is_set_up = node.add(_move(game, made)), False
                node.say(made.note * (made.note != SIDES_SWAPPED))
            others = [edit_at(other, ply) for other in forks[number].get(ply, ())]
            common = not shared and all(other == edit for other in others)
            hooks[number][ply] = node, is_set_up
            if edit and not is_set_up:
                node = root if common and node is root else node.add({})
                node.values |= _setup(game, edit)
                hooks[number][ply] = (node, True) if common else hooks[number][ply]
            elif shared and (ply in line.comments or not line.decisions):
                node = node.add({})
            node.say(line.comments.get(ply, ""))
        node.say(replay.forfeit * (number == 0))
    return root


def as_sgf(replay: Replay) -> bytes:
    if replay.game.family not in NUMBERS:
        raise QscopeError(f"SGF is for Go, Gomoku, Hex and Othello, not {replay.game.title}.")

    def escaped(node: _Node) -> dict[str, list[bytes]]:
        return {n: [escape_text(v.encode()) for v in values] for n, values in node.values.items()}

    tree = make_coarse_game_tree(_tree(replay), lambda node: node.children, escaped)
    return bytes(serialise_game_tree(tree))
