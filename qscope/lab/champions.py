"""The shipped agents: which file plays which game, and the names that ask for them."""

from pathlib import Path

from agents.champion import LEVELS
from game.base import Game
from game.documents import SHIPPED
from game.errors import QscopeError, clean, whole_number
from game.grid import Grid, shipped_maps
from game.registry import make_game
from qscope.formats.agent_file import SUFFIX

CHAMPION = "champion"
FOLDER = SHIPPED / "assets" / "champions"
ANY_SIZE = ("go", "rps")


def champion_level(name: str) -> int | None:
    """The N of `champion:N`, or None for the name of any other agent."""
    kind, colon, level = name.partition(":")
    if clean(kind) != CHAMPION:
        return None
    return whole_number("A champion's level", level, 1, LEVELS) if colon else LEVELS


def champion_name(level: int) -> str:
    return CHAMPION if level == LEVELS else f"{CHAMPION}:{level}"


def why_no_champion(game: Game) -> str:
    if isinstance(game, Grid):
        shipped = any(game == make_game(f"grid:{name}") for name in shipped_maps())
        return "" if shipped else "Only the shipped maps have a champion; train an agent for this."
    if not (FOLDER / f"{game.family}{SUFFIX}").exists():
        return f"{game.name} has no champion; train an agent for it."
    usual = make_game(game.family)
    if game.family in ANY_SIZE or game == usual:
        return ""
    return f"The champion plays {usual.name}, not {game.name}; train an agent for that."


def champion_path(game: Game | None) -> Path:
    if game is None:
        raise QscopeError("Say which game the champion is to play.")
    if reason := why_no_champion(game):
        raise QscopeError(reason)
    return FOLDER / f"{game.name.replace(':', '-') if game.solo else game.family}{SUFFIX}"
