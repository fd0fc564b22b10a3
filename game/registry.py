"""Every game, by the name that users type."""

from game.base import Game
from game.connect4 import ConnectFour
from game.errors import QscopeError, clean, quoted, unknown
from game.external import External
from game.go import Go
from game.gomoku import Gomoku
from game.grid import Grid
from game.hex import Hex
from game.othello import Othello
from game.rps import RockPaperScissors
from game.tictactoe import TicTacToe

GAMES: dict[str, type[Game]] = {
    kind.family: kind
    for kind in (TicTacToe, ConnectFour, Go, RockPaperScissors, Grid, Gomoku, Hex, Othello)
}


def _kind(name: str) -> type[Game]:
    family = clean(name.partition(":")[0])
    if family == External.family:
        raise QscopeError("A gym: environment can only be trained on, with 'qscope train'.")
    if family not in GAMES:
        raise unknown("game", family, GAMES)
    return GAMES[family]


def make_game(name: str | Game, **options: object) -> Game:
    """The game called `name`, such as `connect4`, `go:9,komi=6.5` or `grid:my-map.yaml`.

    Options may also be given as keywords. Raises QscopeError for a bad name, option or map.
    """
    if isinstance(name, Game):
        return name.configure(name.values | options) if options else name
    if not isinstance(name, str):
        raise QscopeError(f"A game is named by text such as 'go:9', not by {quoted(name)}.")
    _, colon, detail = name.partition(":")
    return _kind(name).parse(detail if colon else None, options)


def restore_game(name: str, source: str | None) -> Game:
    """A game from its `name` and `source` as a file keeps them. Nothing else is opened or run."""
    return (External if name.startswith(f"{External.family}:") else _kind(name)).restore(
        name, source
    )
