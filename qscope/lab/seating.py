"""Who sits where in a game in the window, and whose view a human is shown."""

from collections.abc import Callable, Sequence

from agents.champion import Champion
from agents.mcts import TreeSearch
from agents.player import Player
from agents.searching import Searching, can_guide
from game.base import Game
from qscope.lab.naming import named_player

HUMAN = "human"
ADVISER_SIMULATIONS = 2000
QUICK_SEARCH = 10_000  # simulations that a human's move may wait for
CHAMPIONS_TIME = 0.25  # seconds of search, which a slow computer would otherwise pass


class Seating:
    def __init__(
        self, game: Game, names: Sequence[str], search: int, between_slices: Callable[[], None]
    ) -> None:
        self.game, self._between_slices = game, between_slices
        self.search = TreeSearch(game, ADVISER_SIMULATIONS)
        self._bare: dict[str, Player] = {}
        self.seat(names, search)

    def seat(self, names: Sequence[str], search: int) -> None:
        """An agent named beyond the game's seats only advises. Those in hand are kept."""
        game, seated = self.game, names[: len(self.game.seats)]
        self._bare = {n: self._bare.get(n) or named_player(n, game) for n in names if n != HUMAN}
        guides = [name for name, agent in self._bare.items() if can_guide(agent, game)]
        loaded = self._bare | {
            n: Searching(self._bare[n], game, search, None) for n in guides if search
        }
        self.names, self.can_search = list(names), bool(guides)
        self.humans = [seat for seat, name in enumerate(seated) if name == HUMAN]
        self.agents = {seat: loaded[name] for seat, name in enumerate(seated) if name != HUMAN}
        self.players = tuple(loaded[name].name if name != HUMAN else HUMAN for name in seated)
        # A human is shown the opponent's view or, if it has none, that of a search.
        self.adviser = next((a for a in loaded.values() if a.kind != "fixed"), self.search)
        for player in (*loaded.values(), self.search):
            player.between_slices = self._between_slices
            if isinstance(player, Champion):
                player.seconds = CHAMPIONS_TIME

    @property
    def advice_is_quick(self) -> bool:
        small = getattr(self.adviser, "simulations", 0) <= QUICK_SEARCH
        return isinstance(self.adviser, Champion) or (small and not self.adviser.slow)
