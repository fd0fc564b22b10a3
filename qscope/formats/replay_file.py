"""Replay files: versioned JSON."""

from codecs import BOM_UTF8
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat
from pydantic_core import from_json

from agents.values import Decision, MoveValue, MoveValues
from game.base import Game
from game.documents import read_limited
from game.errors import explained
from game.registry import restore_game
from qscope.formats.files import Stamp, check_stamp, damaged, write_atomically, write_new
from qscope.formats.replay import Edit, Replay, Variation

VERSION = 3
SUFFIX = ".json"
MOST_BYTES = 64 * 2**20
DIGITS = 4

Seat = Annotated[int, Field(ge=0, le=1)]


class _Values(BaseModel):
    """One list a kind of value, each in the order of `moves`."""

    source: str
    kind: Literal["q", "policy", "prediction", "search", "exact", "fixed"]
    best: tuple[str, ...]
    line: tuple[str, ...] = ()
    value: FiniteFloat | None = None
    moves: Annotated[list[str], Field(min_length=1)]
    probability: list[Annotated[float, Field(ge=0, le=1)]]
    q: list[FiniteFloat | None] | None = None
    visits: list[Annotated[int, Field(ge=0, le=2**63)] | None] | None = None

    @classmethod
    def of(cls, values: MoveValues) -> "_Values":
        q, probability, visits = zip(*values.moves.values(), strict=True)
        return cls(
            source=values.source,
            kind=values.kind,  # type: ignore[arg-type]
            best=values.best,
            line=values.line,
            value=values.value and round(values.value, DIGITS),
            moves=list(values.moves),
            probability=[round(chance, DIGITS) for chance in probability],
            q=[v and round(v, DIGITS) for v in q] if any(v is not None for v in q) else None,
            visits=None if visits[0] is None else list(visits),
        )

    def read(self, game: Game) -> MoveValues:
        absent = [None] * len(self.moves)
        if not {*self.best} <= {*self.moves} <= game.move_numbers.keys():
            raise ValueError("it has values for a move that does not exist")
        if not {*self.line} <= game.move_numbers.keys():
            raise ValueError("it expects a move that does not exist")
        columns = zip(self.q or absent, self.probability, self.visits or absent, strict=True)
        moves = dict(zip(self.moves, map(MoveValue._make, columns), strict=True))
        return MoveValues(moves, self.best, self.source, self.kind, self.line, self.value)


class _Decision(BaseModel):
    seat: Seat
    move: str
    explored: bool | None = None
    note: str = ""
    outcome: Annotated[int, Field(ge=0)] = 0
    values: _Values | None = None

    @classmethod
    def of(cls, made: Decision) -> "_Decision":
        values = _Values.of(made.values) if made.values else None
        return cls(
            seat=made.seat,
            move=made.move,
            explored=made.explored,
            note=made.note,
            outcome=made.outcome,
            values=values,
        )

    def read(self, game: Game) -> Decision:
        move = game.move_names[game.read_move(self.move)]
        values = self.values.read(game) if self.values else None
        return Decision(self.seat, move, values, self.explored, self.note, self.outcome)


Edits = dict[int, tuple[dict[str, Annotated[int, Field(ge=0, le=2)]], Seat | None]]


class _Line(BaseModel):
    edits: Edits = {}
    comments: dict[int, str] = {}
    decisions: list[_Decision]

    def parts(self, game: Game, ply: int) -> dict[str, Any]:
        if not all(0 <= n - ply <= len(self.decisions) for n in (*self.edits, *self.comments)):
            raise ValueError("a comment or setup belongs to no move")
        return {
            "decisions": [decision.read(game) for decision in self.decisions],
            "edits": {n: Edit(*edit) for n, edit in self.edits.items()},
            "comments": self.comments,
        }


class _Variation(_Line):
    parent: Annotated[int, Field(ge=0)]
    ply: int


class _Heading(Stamp):
    game: str
    title: str = ""
    players: tuple[str, ...]
    seed: int | None
    date: datetime
    source: str | None = None
    resigned: Seat | None = None
    forfeit: str = ""
    dead: tuple[str, ...] = ()
    imported: bool = False
    facts: dict[Annotated[str, Field(pattern="^[A-Z]{2}$")], str] = Field(default_factory=dict)


class _Record(_Line, _Heading):
    variations: list[_Variation] = []


SHARED = _Heading.model_fields.keys() - {"format", "version", "game", "source"}  # with a Replay


def _written(line: Replay | Variation) -> dict[str, Any]:
    decisions = [_Decision.of(decision) for decision in line.decisions]
    return {"decisions": decisions, "edits": line.edits, "comments": line.comments}


def as_json(replay: Replay) -> bytes:
    heading: dict[str, Any] = {name: getattr(replay, name) for name in SHARED}
    heading["date"] = replay.date.replace(microsecond=0)
    record = _Record(
        format="qscope-replay",
        version=VERSION,
        game=replay.game.name,
        source=replay.game.source,
        **heading,
        **_written(replay),
        variations=[
            _Variation(parent=v.parent, ply=v.ply, **_written(v)) for v in replay.variations
        ],
    )
    return record.model_dump_json(exclude_defaults=True).encode()


def save_replay(replay: Replay, path: Path) -> None:
    write_atomically(path, as_json(replay))


def add_replay(replay: Replay, folder: Path, stem: str = "") -> Path:
    """Save it under a name that is free."""
    return write_new(folder, stem or replay.stem, SUFFIX, as_json(replay))


def from_json_text(text: bytes, path: Path) -> Replay:
    """A replay whose moves have not yet been checked against the rules."""
    check_stamp(path, text, "replay", VERSION)
    try:
        record = _Record.model_validate_json(text)
        game = restore_game(record.game, record.source)
        if len(record.players) != len(game.seats):
            raise ValueError(f"{game.title} needs {len(game.seats)} players")
        if record.resigned is not None and len(game.seats) < 2:
            raise ValueError("a lone player cannot resign")
        if not {*record.dead} <= game.move_numbers.keys() - {"pass"}:
            raise ValueError("a dead stone is not on the board")
        if (record.imported or record.variations) and not game.editable:
            raise ValueError(f"{game.title} has no variations or imports")
        heading = {name: getattr(record, name) for name in SHARED}
        replay = Replay(game, **heading, **record.parts(game, 0))
        lines = replay.lines
        for line in record.variations:
            parent = lines[min(line.parent, len(lines) - 1)]
            if line.parent >= len(lines) or not 0 <= line.ply - parent.ply <= len(parent.decisions):
                raise ValueError("a variation starts from nowhere")
            lines.append(Variation(line.parent, line.ply, **line.parts(game, line.ply)))
    except ValueError as error:
        raise damaged(path, error) from None
    replay.variations = lines[1:]
    return replay


def read_replay(path: Path) -> Replay:
    return from_json_text(read_limited(path, MOST_BYTES).removeprefix(BOM_UTF8), path)


def read_labels(path: Path) -> dict[str, Any]:
    """The first entries of the file, unchecked: enough to search a long list by."""
    with explained("read", path), path.open("rb") as file:
        start = file.read(4096).removeprefix(BOM_UTF8).partition(b',"decisions"')[0]
    try:
        return dict(from_json(start, allow_partial=True))
    except (ValueError, TypeError):
        return {}
