"""How each kind of game is drawn. A game names its look; overlays need only a look's geometry."""

from pygame import FRect

from game.base import Game
from qscope.render.looks.base import Look
from qscope.render.looks.discs import Discs
from qscope.render.looks.felt import Felt
from qscope.render.looks.hands import Hands
from qscope.render.looks.hexes import Hexes
from qscope.render.looks.marks import Marks
from qscope.render.looks.stones import Stones
from qscope.render.looks.tiles import Tiles

LOOKS: dict[str, type[Look]] = {
    kind.__name__.lower(): kind for kind in (Marks, Discs, Stones, Hands, Tiles, Hexes, Felt)
}


def make_look(game: Game, area: FRect, miniature: bool = False) -> Look:
    """The game as large as fits in `area`. A miniature has no labels or room for values."""
    return LOOKS[game.look](game, area, miniature)
