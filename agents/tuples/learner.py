"""`linear-td` on boards. With a time budget every core plays, and all learn the same weights."""

import numpy as np

from agents.account import Account, Line, Mark, blend_line, error_line
from agents.guided import Guide
from agents.learner import Learner, check_size, prefixed, section
from agents.mcts import Tree
from agents.player import Assessment
from agents.practice import Lanes, Practice
from agents.settings import (
    ExplorationSettings,
    decay_setting,
    opening_setting,
    return_setting,
    setting,
)
from agents.table import VISITS_MB, Arrays, look_up, make_table
from agents.td import updates
from agents.threads import pool
from agents.tuples import loop
from agents.tuples.layout import Layout, idle_patterns, lay_out
from agents.tuples.loop import MOVE, Games, Rates, Shared
from agents.tuples.search import search
from agents.tuples.values import make_net, make_reader, score_all, table_size
from agents.values import Update
from game.base import Game
from game.chance import draw_seed, make_rng
from game.compiled import Ints
from game.rules import PLY

NEGLIGIBLE = 0.001  # a slim file leaves out smaller weights
WORK = 3 * 10**7  # roughly the slots and weights read in a slice of some 15 ms


class TupleSettings(ExplorationSettings):
    alpha: float = setting(
        0.5,
        "Step size α",
        "About how far an update moves a value at first. Each weight slows as its errors cancel.",
        (0, 8),
        slider=(0, 2),
    )
    decay_steps: int = decay_setting()
    lam: float = return_setting(0.5)
    opening: int = opening_setting()
    length: int = setting(
        8, "Cells in a tuple", "Longer tuples see more, and learn more slowly.", (2, 12), live=False
    )
    coverage: int = setting(
        24,
        "Tuples through a cell",
        "On average. Gomoku has every straight line instead.",
        (1, 400),
        slider=(1, 100),
        live=False,
    )


class TupleTD(Learner[TupleSettings]):
    method = "linear-td"
    kind = "q"
    whole_loop = True
    settings_class = TupleSettings

    def __init__(self, game: Game, settings: TupleSettings, seed: int) -> None:
        super().__init__(game, settings, seed)
        self.table = make_table(game, VISITS_MB)
        self._build(lay_out(game, settings.length, settings.coverage))

    def _build(self, layout: Layout) -> None:
        game, self.layout = self.game, layout
        weights = 2 * (int(layout.tables.max()) + 1) * table_size(game, layout)
        check_size("The weights", 12 * weights, "'length' or 'coverage'")
        check_size("The games", 4 * len(self.moves) * game.move_cap * len(layout.cells), "'games'")
        self.net = net = make_net(game, layout)
        errors = np.zeros((*net.weights.shape, 2), np.float32)
        self._shared = Shared(net, errors, self.table, idle_patterns(game, layout))
        self._games = self._make_games(len(self.moves))
        self._helpers: list[tuple[Games, Lanes]] = []  # the other threads'

    def _make_games(self, lanes: int) -> Games:
        game = self.game
        return Games(
            make_reader(game, self.layout),
            np.zeros((lanes, game.move_cap), MOVE),
            np.zeros((lanes, game.move_cap, len(self.layout.cells)), np.uint32),
            np.zeros(lanes, np.int64),
            np.zeros(game.move_count),
            np.zeros(updates.DIVERGED + 1),
        )

    def _rates(self) -> Rates:
        rates = Rates(*(getattr(self.settings, name) for name in Rates._fields))
        return rates._replace(opening=self.practice.longest_opening(rates.opening))

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        game, q = self.game, np.zeros((len(states), self.game.move_count), np.float32)
        reader, margin = self._games.reader, self.settings.margin
        score_all(game.rules, self.net, reader, states, margin, game.scratch, q)
        _, visits = look_up(game.rules, self.table, states, seats)
        return Assessment(game.move_mask(states, sensible=True), q, q, visits)

    def grow_tree(self, game: Game, tree: Tree, guide: Guide, root: Ints, simulations: int) -> None:
        reader, margin = self._games.reader, self.settings.margin
        search(game.rules, self.net, reader, tree, guide, root, margin, simulations)

    def _work(self, most: int, episodes: int) -> None:
        if not self._alone or self._uncounted:
            super()._work(most, episodes)
            return
        game, first = self.game, self.steps
        cost = game.move_count * (game.state_size // 4 + 200) + 4 * len(self.layout.cells)
        steps, method = min(most, 1 + WORK // cost), (game.rules, self._shared)
        while len(self._helpers) < self.threads - 1:
            lanes = Practice(game, 1, make_rng(draw_seed(self.practice.lanes.rng))).lanes
            self._helpers.append((self._make_games(1), lanes._replace(scratch=game.scratch.copy())))
        goal, rates = (first, first + steps, episodes), self._rates()
        helping = [
            pool(self.threads - 1).submit(loop.play_itself, *method, games, rates, lanes, goal)
            for games, lanes in self._helpers[: self.threads - 1]
        ]
        own = self.practice.lanes._replace(scratch=game.scratch.copy())  # it lets go of the GIL
        self.steps = loop.play_itself(*method, self._games, rates, own, goal)
        for helper, (_, lanes) in zip(helping, self._helpers, strict=False):
            self.steps += helper.result() - first
            own.episodes[0], lanes.episodes[0] = own.episodes[0] + lanes.episodes[0], 0
        latest = self._games.moves[0, own.states[0, PLY] - 1 - self._games.moves[0, 0]["ply"]]
        self.moves[0], self.explored[0] = latest["move"], latest["explored"]

    def _play_round(self) -> int:
        which, games, lanes = self._line_up(), self._games, self.practice.lanes
        method = self.game.rules, self._shared, games, self._rates(), lanes
        loop.choose_round(*method, self.steps, self.moves)
        self.explored[:] = games.moves["explored"][which, games.counts]
        self.practice.step(which, self.moves, self.settings.margin)
        return len(which)

    def _absorb(self, count: int) -> None:
        first, practice = len(self.moves) - self._uncounted, self.practice
        span, results = (first, first + count, self.steps), (practice.rewards, practice.signs)
        loop.learn_round(self._shared, self._games, self._rates(), practice.lanes, span, results)

    def forget_games(self) -> None:
        super().forget_games()
        self._games.counts[:] = self._games.log[updates.FRESH] = 0

    def account(self) -> Account:
        log, waiting = self._games.log.tolist(), int(self._games.counts[0])
        update, (estimate, following, lam) = Update(*log[: updates.FROM]), log[updates.PARTS :][:3]
        equation = "target = r + γ·((1−λ)·max V(s″) + λ·G′)"
        lines = [
            blend_line(
                equation, update.reward, update.gamma, lam, (estimate, following), update.target
            ),
            error_line("V(s′)", update.target, update.old, update.delta),
            Line(
                "Move its tuples' weights by α·δ",
                "V(s′): {} → {}",
                (update.old, update.new),
            ),
        ]
        moves = self._games.moves[0, : int(log[updates.TO])]
        if not (log[updates.FRESH] and self.practice.lanes.idle[0]):
            note = (
                f"It holds {waiting:,} move{'s' * (waiting != 1)}, and learns when the game ends."
            )
            return (
                Account(note + " Above is its last update.", lines) if len(moves) else Account(note)
            )
        cells = self.practice.retrace(int(self.practice.lanes.states[0, PLY]))[1]
        plies, played = moves["ply"].tolist(), moves["move"].tolist()
        before, after = (self.practice.retrace(plies[0] + n)[0] for n in (0, 1))
        reach = [
            Mark(cells[at], move, cells[at + 1], 1) for at, move in zip(plies, played, strict=True)
        ]
        note = (
            "It scores the position after each move. The whole game was updated; this is its first."
        )
        return Account(note, lines, before, played[0], [after], reach, landing=cells[plies[0] + 1])

    def readings(self) -> dict[str, float]:
        return {"epsilon": self.exploration.epsilon} | updates.mean_error(
            self._games.log, self.steps
        )

    def _pending(self) -> tuple[Ints, ...]:
        """The moves not yet learned from, with those of a round that is only partly counted."""
        chosen = np.arange(len(self.moves)) >= len(self.moves) - self._uncounted
        return np.nonzero(np.arange(self.game.move_cap) < (self._games.counts + chosen)[:, None])

    def pack(self) -> Arrays:
        arrays, games, errors = super().pack(), self._games, self._shared.errors.reshape(-1, 2)
        used, moves = np.flatnonzero(errors[:, loop.TOTAL]), games.moves[self._pending()]
        return {
            **arrays,
            **prefixed("layout", self.layout._asdict()),
            "used": used.astype(np.uint32),
            "weights": self.net.weights.ravel()[used],
            "errors": errors[used],
            "counts": games.counts,
            "picked": games.picked[self._pending()],
            **prefixed("game", {name: moves[name] for name in MOVE.names or ()}),
        }

    def _knowledge(self) -> Arrays:
        used = np.flatnonzero(np.abs(self.net.weights) > NEGLIGIBLE)
        return {
            **prefixed("layout", self.layout._asdict()),
            "used": used.astype(np.uint32),
            "weights": self.net.weights.ravel()[used].astype(np.float16),
            "errors": np.array([[0, 1]], np.float32),  # for every weight: its errors have cancelled
        }

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        layout = Layout(*(arrays[f"layout.{name}"].astype(np.int64) for name in Layout._fields))
        on_board = np.isin(layout.cells, range(len(self._games.reader.kinds))).all()
        shaped = layout.cells.ndim == 2 and layout.tables.shape == layout.cells.shape[:1]
        if not (on_board and shaped and layout.cells.shape[1] <= 12 and layout.tables.min() >= 0):
            raise ValueError("its tuples are impossible")
        self._build(layout)
        games, used = self._games, arrays["used"]
        self.net.weights.ravel()[used] = arrays["weights"]
        self._shared.errors.reshape(-1, 2)[used] = arrays["errors"]
        games.counts[...] = arrays["counts"]
        moves, columns = games.moves[self._pending()], section(arrays, "game")
        for name in MOVE.names or ():
            moves[name] = columns[name]
        games.moves[self._pending()], games.picked[self._pending()] = moves, arrays["picked"]
        lanes = self.practice.lanes
        counted = (games.counts >= 0) & (
            games.counts <= np.minimum(lanes.states[:, PLY], self.game.move_cap - 1)
        )
        known = games.picked[self._pending()] < self.net.weights.shape[1]
        if not (counted.all() and known.all() and np.isin(moves["seat"], (0, 1)).all()):
            raise ValueError("its games in progress are impossible")
