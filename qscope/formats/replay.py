"""A recorded game: its decisions in order and, from an SGF file, its setup and variations."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from agents.values import Decision
from game.base import Game
from game.errors import QscopeError, whole_number
from game.position import Position
from qscope.formats.files import file_stem


class Edit(NamedTuple):
    """A change to a position that is not a move."""

    stones: dict[str, int]  # by cell: 0 empty, 1 the first player's, 2 the second's
    to_move: int | None = None


@dataclass
class Variation:
    """Lines are numbered from 1; 0 is the main line. Edits and comments are by the moves played.

    Its edit at `ply` stands in place of its parent's, and its comment there follows its parent's.
    """

    parent: int
    ply: int  # the moves that it shares with its parent
    decisions: list[Decision] = field(default_factory=list)
    edits: dict[int, Edit] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)


class Branch(NamedTuple):
    line: int
    move: str  # its first, or empty


def play_turn(position: Position, turn: Sequence[Decision]) -> Position:
    """The position after recorded decisions, with chance doing what it did at the time."""
    if not position.game.by_chance:
        return position.play(*(decision.move for decision in turn))
    position.play(turn[0].move)  # raises if the game is over
    outcomes = position.game.outcomes(position, position.game.read_move(turn[0].move))
    if turn[0].outcome >= len(outcomes) or not outcomes[turn[0].outcome][0]:
        raise QscopeError("its outcome is impossible.")
    return outcomes[turn[0].outcome][1]


@dataclass
class Replay:
    game: Game
    players: tuple[str, ...]
    seed: int | None = None
    decisions: list[Decision] = field(default_factory=list)  # simultaneous moves: seat 0, then 1
    date: datetime = field(default_factory=lambda: datetime.now().astimezone())
    resigned: int | None = None  # the seat that gave up
    dead: tuple[str, ...] = ()  # Go: the stones marked dead before counting
    forfeit: str = ""  # why that seat lost, if it did not resign
    title: str = ""
    imported: bool = False  # it may have been played under other rules
    facts: dict[str, str] = field(default_factory=dict)  # SGF's game information, such as RE
    edits: dict[int, Edit] = field(default_factory=dict)  # by the moves played before each
    comments: dict[int, str] = field(default_factory=dict)
    variations: list[Variation] = field(default_factory=list)

    @property
    def turns(self) -> list[list[Decision]]:
        """The decisions that make up each step of the game."""
        size = 1 + self.game.simultaneous
        return [self.decisions[at : at + size] for at in range(0, len(self.decisions), size)]

    @property
    def moves(self) -> list[str] | list[tuple[str, ...]]:
        """The moves in order, passes included; where both move at once, pairs of moves."""
        if self.game.simultaneous:
            return [tuple(decision.move for decision in turn) for turn in self.turns]
        return [decision.move for decision in self.decisions]

    def _edited(self, position: Position) -> Position:
        edit = self.edits.get(position.ply)
        return position.edited(*edit) if edit else position

    @cached_property
    def positions(self) -> list[Position]:
        """The start, then the position after each move."""
        positions = [self._edited(self.game.start())]
        for number, turn in enumerate(self.turns, 1):
            before = positions[-1]
            try:
                after = before.forced(turn[0].move) if self.imported else play_turn(before, turn)
                if [decision.seat for decision in turn] != (before.seats_due or [before.to_move]):
                    raise QscopeError("it is played out of turn.")
                positions.append(self._edited(after))
            except QscopeError as error:
                raise QscopeError(f"move {number}: {error}") from None
        return positions

    @property
    def lines(self) -> list[Variation]:
        """The main line, then the variations."""
        return [Variation(0, 0, self.decisions, self.edits, self.comments), *self.variations]

    def _ancestry(self, line: int) -> list[int]:
        """The lines that lead to this one, from the main line on."""
        chain = [whole_number("The variation", line, 0, len(self.variations))]
        while chain[-1]:
            chain.append(self.variations[chain[-1] - 1].parent)
        return chain[::-1]

    def variation(self, line: int) -> "Replay":
        """The game with this variation as its main line, and no others."""
        if line == 0:
            return self
        made, lines = replace(self.until(0), comments={}), self.lines
        for part in map(lines.__getitem__, self._ancestry(line)):
            del made.decisions[part.ply :]
            made.decisions += part.decisions
            made.edits = {n: e for n, e in made.edits.items() if n < part.ply} | part.edits
            kept = {n: text for n, text in made.comments.items() if n <= part.ply}
            made.comments = kept | part.comments
            if part.ply in kept and part.ply in part.comments:
                made.comments[part.ply] = f"{kept[part.ply]}\n\n{part.comments[part.ply]}"
        return made

    def branches(self, line: int) -> dict[int, list[Branch]]:
        """Each point of this line at which there is a choice, and the lines that go on from it."""
        lines, chain = self.lines, self._ancestry(line)
        leaves = {lines[n].parent: lines[n].ply for n in chain[1:]} | {line: 2**62}
        found: dict[int, set[int]] = {}
        for number, other in enumerate(self.variations, 1):
            if other.ply <= leaves.get(other.parent, -1):
                found.setdefault(other.ply, set()).update((other.parent, number))
                leaves.setdefault(number, other.ply)

        def branch(number: int, ply: int) -> Branch:
            following = lines[number].decisions[ply - lines[number].ply :][:1]
            return Branch(number, following[0].move if following else "")

        return {ply: [branch(n, ply) for n in sorted(numbers)] for ply, numbers in found.items()}

    def until(self, ply: int) -> "Replay":
        """An unfinished game with only the first `ply` moves of this one."""
        return replace(
            self,
            decisions=self.decisions[: ply * (1 + self.game.simultaneous)],
            resigned=None,
            dead=(),
            forfeit="",
            facts={name: text for name, text in self.facts.items() if name != "RE"},
            edits={n: edit for n, edit in self.edits.items() if n <= ply},
            comments={n: text for n, text in self.comments.items() if n <= ply},
            variations=[],
        )

    @property
    def stem(self) -> str:
        """A name for its file."""
        return file_stem(f"{self.date:%Y-%m-%d-%H%M%S}", self.game.short_name, *self.players)
