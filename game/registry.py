"""Every game, by the name that users type."""

from game.base import Game
from game.connect4 import ConnectFour
from game.errors import QscopeError, clean, quoted, unknown
from game.go import Go
from game.rps import RockPaperScissors
from game.tictactoe import TicTacToe

GAMES: dict[str, type[Game]] = {
    kind.family: kind for kind in (TicTacToe, ConnectFour, Go, RockPaperScissors)
}


def make_game(name: str | Game, **options: object) -> Game:
    """The game called `name`, such as `connect4`, `go:13` or `go:9,komi=6.5`.

    Options may also be given as keywords. Raises QscopeError for a bad name or option.
    """
    if not isinstance(name, str | Game):
        raise QscopeError(f"A game is named by text such as 'go:9', not by {quoted(name)}.")
    family, colon, rest = clean(name if isinstance(name, str) else name.name).partition(":")
    kind = GAMES.get(family.strip())
    if kind is None:
        raise unknown("game", family, GAMES)
    given: dict[str, object] = {}
    for part in rest.split(",") if colon else ():
        option, _, value = part.rpartition("=")
        option = option.strip() or (kind.options[0].name if kind.options else "size")
        if option in given:
            raise QscopeError(
                f"{quoted(name)} gives the {option} twice; write it like 'go:9,komi=6.5'."
            )
        given[option] = value.strip()
    return kind.configure(given | options)
