"""Reading SGF as people's programs write it. sgfmill parses the tree; this gives it its meaning."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes
from sgfmill.sgf_grammar import (
    Coarse_game_tree,
    main_sequence_iter,
    parse_sgf_collection,
    simpletext_value,
    text_value,
)

from agents.values import Decision
from game.base import Game
from game.documents import read_limited
from game.errors import QscopeError, quoted
from game.go import Go, handicap_cells
from game.registry import make_game
from qscope.formats.replay import Edit, Replay, Variation

SUFFIX = ".sgf"
MOST_BYTES = 4 * 2**20
MOST_SETUP = 10**6  # cells named by setup, in all
KINDS = {"1": ("go", 19), "2": ("othello", 8), "4": ("gomoku", 15), "11": ("hex", 11)}  # by GM
FACTS = "AN BR BT CP DT EV GC HA ON OT PC RE RO RU SO TM US WR WT".split()
SWAPS = ("swap", "swap-pieces", "swap-sides")
SIDES_SWAPPED = "The players swap sides."
USUAL_SETS = ["utf_8", "utf_16", "gb18030", "cp932", "cp949", "cp950", "euc_jp", "cp1252"]
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
FOREIGN = re.compile(rb"[A-Za-z ]{0,12}(?:[\x80-\xff][\x80-\xff]?[^\x80-\xff\]]{0,30})+")
SWALLOWED = re.compile(rb"[\x80-\xff](\\\])?[\s;()]*(A[BWE]|[BW]|SZ|PL|GM)\[[\w:]{0,7}$")
Node = dict[str, list[bytes]]


def _as_utf8(content: bytes) -> bytes:
    """Before parsing, since in some character sets a letter's second byte can be a bracket."""
    declared = re.search(rb"(?<![A-Za-z])CA\s*\[\s*([\w-]{1,20})\s*\]", content)
    if not declared:
        words = content if b"\0" in content else b" ".join(FOREIGN.findall(content))
        found = from_bytes(words, cp_isolation=USUAL_SETS).best()
    name = declared[1].decode() if declared else found.encoding if found else "utf-8"
    try:
        name = codecs.lookup(name).name
        return content.decode(SUPERSETS.get(name, name), "replace").encode(errors="replace")
    except (LookupError, ValueError):
        raise QscopeError(f"its character set, CA[{name}], is unknown") from None


def _check_brackets(tree: Coarse_game_tree) -> None:
    """Text in the wrong character set can lose its closing bracket, and take in the next move."""
    values = (value for node in _nodes(tree) for listed in node.values() for value in listed)
    if any(SWALLOWED.search(value[-40:]) for value in values if not value.isascii()):
        raise QscopeError("its text runs into its moves; name its character set, as in CA[GBK]")


def _word(node: Node, name: str) -> str:
    return str(simpletext_value(node.get(name, [b""])[0]).decode().strip())


def _komi(root: Node) -> float:
    """Fox writes hundredths, and Chinese records count in stones, of which 3¾ is 7½ points."""
    number = re.match(r"[-+]?(\d{1,6}([.,]\d*)?|\.\d+)", _word(root, "KM"))
    komi = float(number[0].replace(",", ".")) if number else 0.0
    if komi > 150 or (komi >= 25 and b"foxwq" in b"".join(root.get("AP", ()))):
        komi /= 100
    return round(2 * komi * (2 if komi % 0.5 == 0.25 else 1)) / 2


def _nodes(tree: Coarse_game_tree) -> Iterator[Node]:
    trees = [tree]
    while trees:
        tree = trees.pop()
        trees += tree.children
        yield from tree.sequence


def _game(tree: Coarse_game_tree, heading: Node) -> Game:
    kind = _word(heading, "GM") or "1"
    if kind not in KINDS:
        raise QscopeError(f"GM[{kind[:20]}] is not Go, Othello, Gomoku or Hex")
    family, usual = KINDS[kind]
    sides = {side.strip() for side in (_word(heading, "SZ") or str(usual)).split(":")}
    if len(sides) > 1:
        raise QscopeError(f"its board, SZ[{_word(heading, 'SZ')[:20]}], is not square")
    options: dict[str, object] = {"size": sides.pop()}
    if family == "go":
        options["komi"] = _komi(heading)
    if family == "hex":
        options["swap"] = any(_word(n, c).lower() in SWAPS for n in _nodes(tree) for c in "BW")
    return make_game(family, **options)


class _Reader:
    """Turns one game's tree into lines."""

    def __init__(self, game: Game) -> None:
        self.game, self.size = game, game.shape[0]
        self.lines = [Variation(0, 0)]
        self.resigned: int | None = None
        self.setup_left = MOST_SETUP

    def cell(self, text: str) -> int:
        """`dc` is column d, row c; so is `d3`, as Hex and Othello are written."""
        found = re.fullmatch(r"([a-z])(?:([a-z])|(\d\d?))", text.lower())
        lettered = self.game.family in ("go", "gomoku")
        if found and (not lettered or (found[2] and text.islower())):
            column = ord(found[1]) - ord("a")
            row = ord(found[2]) - ord("a") if found[2] else int(found[3]) - 1
            if column < self.size and 0 <= row < self.size:
                return row * self.size + column
        raise QscopeError(f"{quoted(text)} is not a point of its board")

    def cells(self, value: bytes) -> list[int]:
        """One point, or a rectangle between two."""
        ends = [divmod(self.cell(end.strip()), self.size) for end in value.decode().split(":", 1)]
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*ends, strict=True))
        self.setup_left -= len(rows) * len(columns)
        if self.setup_left < 0:
            raise QscopeError(f"it sets up more than the limit of {MOST_SETUP:,} stones")
        return [row * self.size + column for row in rows for column in columns]

    def set_up(self, line: Variation, node: Node) -> None:
        ply = line.ply + len(line.decisions)
        stones = {
            self.game.move_names[cell]: colour
            for colour, name in enumerate(("AE", "AB", "AW"))
            for value in node.get(name, ())
            for cell in (self.cells(value) if value.strip() else ())
        }
        to_move = {"B": 0, "1": 0, "W": 1, "2": 1}.get(_word(node, "PL")[:1].upper())
        if stones or to_move is not None:
            before = line.edits.get(ply, Edit({}))
            to_move = before.to_move if to_move is None else to_move
            line.edits[ply] = Edit(before.stones | stones, to_move)

    def move(self, line: Variation, seat: int, text: str, last: Decision | None) -> Decision | None:
        """Returns the latest decision, which was `last`."""
        ply, word = line.ply + len(line.decisions), text.lower()
        edit = line.edits.get(ply, Edit({}))
        if word in ("resign", "forfeit"):
            self.resigned = seat if line is self.lines[0] else self.resigned
            return last
        if last and last.note == SIDES_SWAPPED and seat == 0:  # a bare swap, of pieces after all
            line.edits.pop(ply, None)
            line.decisions[-1:] = [Decision(last.seat, "swap")] * bool(line.decisions)
            edit = Edit({})
        due = (1 - last.seat if last else 0) if edit.to_move is None else edit.to_move
        if seat != due and self.game.family == "othello" and last:
            line.decisions.append(Decision(due, "pass"))  # records leave forced passes out
        elif seat != due:
            line.edits[ply] = edit._replace(to_move=seat)
        if word in SWAPS and self.game.family == "hex" and last and ply == 1:
            return self.swap(line, seat, word, last)
        passes = word in ("", "tt", "pass", "pa") and "pass" in self.game.move_numbers
        passes &= word != "pa" or self.game.family == "othello"
        name = "pass" if passes else self.game.move_names[self.cell(text)]
        line.decisions.append(Decision(seat, name))
        return line.decisions[-1]

    def swap(self, line: Variation, seat: int, word: str, first: Decision) -> Decision:
        """Our swap moves the stone. Where the players swap instead, an edit puts it back."""
        line.decisions.append(Decision(seat, "swap", note=SIDES_SWAPPED * (word != "swap-pieces")))
        if word != "swap-pieces":
            row, column = divmod(self.game.read_move(first.move), self.size)
            mirrored = self.game.move_names[column * self.size + row]
            line.edits[2] = Edit({mirrored: 0} | {first.move: 1}, 1)
        return line.decisions[-1]

    def read(self, tree: Coarse_game_tree) -> None:
        """A tree's first child continues its line, and each other starts a new one."""
        waiting: list[tuple[Coarse_game_tree, Variation, Decision | None]] = []
        waiting.append((tree, self.lines.pop(), None))
        while waiting:
            tree, line, last = waiting.pop()
            self.lines.append(line)
            number, said, forks = len(self.lines) - 1, dict[int, list[str]](), []
            while True:
                for node in tree.sequence:
                    try:
                        last = self.node(line, node, last, said)
                    except QscopeError as error:
                        where = f"at move {line.ply + len(line.decisions) + 1}"
                        where += " of a variation" * bool(number)
                        raise QscopeError(f"{where}, {error}") from None
                if not tree.children:
                    break
                ply = line.ply + len(line.decisions)
                edits = {ply: line.edits[ply]} if ply in line.edits else {}
                tree, *others = tree.children
                forks += [(one, Variation(number, ply, edits=dict(edits)), last) for one in others]
            line.comments = {ply: "\n\n".join(texts) for ply, texts in said.items()}
            waiting += reversed(forks)

    def node(
        self, line: Variation, node: Node, last: Decision | None, said: dict[int, list[str]]
    ) -> Decision | None:
        self.set_up(line, node)
        for seat, colour in enumerate("BW"):
            if len(node.get(colour, ())) > 1 or {"B", "W"} <= node.keys():
                raise QscopeError("one of its nodes holds two moves")
            if colour in node:
                last = self.move(line, seat, _word(node, colour), last)
        texts = [text_value(v).decode().strip() for name in "NC" for v in node.get(name, ())]
        if any(texts):
            said.setdefault(line.ply + len(line.decisions), []).append(
                "\n".join(filter(None, texts))
            )
        return last


def _place_handicap(game: Game, heading: Node, main: Variation) -> dict[str, int]:
    """White opens a handicap game. Old servers leave it to HA to say where the stones are.

    Returns the stones that it has put there.
    """
    count, edit = _word(heading, "HA"), main.edits.get(0, Edit({}))
    if not (isinstance(game, Go) and count.isdecimal() and len(count) < 4 and int(count) > 1):
        return {}
    if edit.stones and not main.decisions and edit.to_move is None:
        main.edits[0] = edit._replace(to_move=1)
    elif not edit.stones and main.decisions and main.decisions[0].seat == 1:
        stones = {game.move_names[cell]: 1 for cell in handicap_cells(game.shape[0], int(count))}
        main.edits[0] = Edit(stones, 1)
        return stones
    return {}


def _read_game(tree: Coarse_game_tree, path: Path) -> Replay:
    heading: Node = {}  # game information may stand in any node
    for node in main_sequence_iter(tree):
        heading |= {name: node[name] for name in node.keys() - heading.keys()}
    try:
        _check_brackets(tree)
        reader = _Reader(_game(tree, heading))
        reader.read(tree)
        main, *variations = reader.lines
        implied = _place_handicap(reader.game, heading, main)
    except QscopeError as error:
        raise QscopeError(f"Cannot open {path}: {str(error).rstrip('.')}.") from None
    for line in variations:
        if line.ply == 0 and implied:
            own = line.edits.get(0, Edit({}))
            line.edits[0] = own._replace(stones=implied | own.stones)
    seats = zip(("PB", "PW"), reader.game.seats, strict=True)
    facts = {
        name: text_value(heading[name][0]).decode().strip() for name in FACTS if name in heading
    }
    replay = Replay(
        reader.game,
        tuple(_word(heading, name) or seat for name, seat in seats),
        decisions=main.decisions,
        resigned=reader.resigned,
        title=_word(heading, "GN"),
        imported=True,
        facts={name: text for name, text in facts.items() if text},
        edits=main.edits,
        comments=main.comments,
        variations=variations,
    )
    with suppress(ValueError):
        replay.date = datetime.fromisoformat(_word(heading, "DT")[:10])
    return replay


def read_collection(path: Path) -> list[Callable[[], Replay]]:
    content = read_limited(path, MOST_BYTES)
    try:
        trees = parse_sgf_collection(_as_utf8(content))
    except ValueError as error:
        cause = re.sub(
            r"error parsing game (\d+)", lambda m: f"in game {int(m[1]) + 1}", str(error)
        )
        raise QscopeError(f"{path} is not sound SGF: {cause}.") from None
    return [partial(_read_game, tree, path) for tree in trees]
