"""What the network learners share: gather a batch of experience, then descend a loss on it."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from agents.account import Account
from agents.deep.experience import (
    NO_MOVE,
    Experience,
    make_experience,
    observe,
    row_bytes,
    unpack_experience,
)
from agents.deep.network import make_network
from agents.deep.networked import N, Networked
from agents.deep.witness import Witness
from agents.learner import Diverged, check_size, prefixed, section
from agents.player import Assessment
from agents.table import Arrays, count_visits, look_up
from game.base import Game
from game.chance import draw_seed
from game.compiled import Flags, Floats, Ints, Planes
from game.errors import QscopeError

NO_ROW = -1


class NetworkLearner(Networked[N]):
    heads = 1

    def __init__(self, game: Game, settings: N, seed: int, rounds: int) -> None:
        super().__init__(game, settings, seed, rounds)
        game = self.game
        rows = settings.games * (rounds + 2 + rounds // max(1, game.move_cap // 4))
        check_size("A batch of experience", rows * row_bytes(game), "'games'")
        self._store = make_experience(game, rows)
        self._rows = 0
        self._watched: dict[int, Witness] = {}  # by row
        self._studied: Experience | None = None  # the batch that those rows are of, once complete
        self._previous = np.full(settings.games, NO_ROW)  # each lane's row that awaits its next

    def _make_network(self) -> torch.nn.Module:
        now = self.settings
        return make_network(self.game, now.filters, now.hidden, now.blocks, self.heads)

    @abstractmethod
    def _judge(self, outputs: Tensor, value: Tensor, considered: Tensor) -> tuple[Tensor, Tensor]:
        """From the network's outputs: the preferences among moves, and each state's value."""

    @abstractmethod
    def _tell(self, steps: Experience, watched: list[Witness], now: Floats) -> Account:
        """What learning did to the watched moves. `now` has their new Q or probability."""

    @abstractmethod
    def _study(self, fresh: Experience) -> Iterator[None]:
        """Learn from a complete batch, pausing now and then."""

    @abstractmethod
    def _loss(
        self, outputs: Tensor, value: Tensor, considered: Tensor, moves: Tensor, targets: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        """The mean loss, and its terms for each move."""

    def _evaluate(
        self, planes: Planes, considered: Flags, network: torch.nn.Module | None = None
    ) -> tuple[Floats, Floats]:
        preferences = np.empty(considered.shape, np.float32)
        values = np.empty(len(planes), np.float32)
        size = self._chunk
        with torch.inference_mode():
            for first in range(0, len(planes), size):
                rows = slice(first, first + size)
                outputs, value = self._forward(network or self.network, planes[rows])
                judged = self._judge(outputs, value, self._tensor(considered[rows]))
                preferences[rows], values[rows] = (part.cpu().numpy() for part in judged)
        if not np.isfinite(values).all():
            raise Diverged(self)
        return preferences, values

    def _observe(
        self, states: Ints, seats: Ints, which: Ints, planes: Planes, considered: Flags
    ) -> None:
        def work(rows: slice) -> None:
            rules, scratch = self.game.rules, self.game.scratch.copy()
            observe(rules, states, seats, which[rows], scratch, planes[rows], considered[rows])

        self._share_out(work, len(which))

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        game, seen = self.game, make_experience(self.game, len(states))
        self._observe(states, seats, np.arange(len(states)), seen.planes, seen.considered)
        preferences, values = self._evaluate(seen.planes, seen.considered)
        _, visits = look_up(game.rules, self.table, states, seats)
        q = preferences if self.kind == "q" else None
        return Assessment(seen.considered, preferences, q, visits, values)

    def _record_states(self, which: Ints) -> tuple[slice, Assessment]:
        """Add a row for the present state of each of the lanes `which`."""
        store, lanes = self._store, self.practice.lanes
        rows = slice(self._rows, self._rows + len(which))
        self._rows = rows.stop
        planes, considered = store.planes[rows], store.considered[rows]
        if len(planes) < len(which):
            raise QscopeError(f"{self.name}'s stored experience is damaged.")
        self._observe(lanes.states, lanes.seats, which, planes, considered)
        preferences, store.values[rows] = self._evaluate(planes, considered)
        store.moves[rows], store.explored[rows], store.following[rows] = NO_MOVE, False, 0
        previous = self._previous[which]
        store.following[previous[previous != NO_ROW]] = rows.start + np.flatnonzero(
            previous != NO_ROW
        )
        self._previous[which] = NO_ROW
        return rows, Assessment(considered, preferences)

    def _play_round(self) -> int:
        which, store, practice = self._line_up(), self._store, self.practice
        lanes = practice.lanes
        rows, view = self._record_states(which)
        way = self.exploration
        if way.bonus:
            seen = look_up(self.game.rules, self.table, lanes.states[which], lanes.seats[which])
            view = view._replace(visits=seen[1])
        moves, explored = self.pick(view, lanes.rng, way, training=True)
        before = practice.position(0) if self.inspected and which[0] == 0 else None
        self.moves[which] = store.moves[rows] = moves
        self.explored[which] = store.explored[rows] = explored
        count_visits(self.game.rules, self.table, lanes.states, lanes.seats, which, moves)
        practice.step(which, moves, self.settings.margin)
        if before:
            move, after = int(moves[0]), practice.position(0)
            liking = float(view.preferences[0, move])
            self._watched[rows.start] = Witness(rows.start, before, move, after, liking)
        store.rewards[rows], store.signs[rows] = practice.rewards[which], practice.signs[which]
        self._previous[which] = np.where(
            store.signs[rows], np.arange(rows.start, rows.stop), NO_ROW
        )
        self._rounds += 1
        # A game that was cut off, by its own cap or by the end of the batch, still bootstraps.
        cut_off = (self._previous != NO_ROW) & (lanes.idle | self._has_enough())
        if cut_off.any():
            self._record_states(np.flatnonzero(cut_off))
        return len(which)

    def _absorb(self, count: int) -> None:
        if count == self._uncounted and self._has_enough():
            self._homework = self._study_in_view(self._store.head(self._rows))
            self._rows = self._rounds = 0

    def _study_in_view(self, fresh: Experience) -> Iterator[None]:
        self._studied = fresh
        yield from self._study(fresh)
        watched, self._watched = list(self._watched.values()), {}
        if rows := [seen.row for seen in watched]:
            now, _ = self._evaluate(fresh.planes[rows], fresh.considered[rows])
            self._account = self._tell(fresh, watched, now[range(len(rows)), fresh.moves[rows]])

    def _witness(self, rows: Ints, terms: list[Tensor]) -> None:
        places = np.flatnonzero(np.isin(rows, list(self._watched)))
        numbers = torch.stack(terms, 1).detach()[places].tolist()
        for row, found in zip(rows[places].tolist(), numbers, strict=True):
            self._watched[row].terms = self._watched[row].terms or found

    def forget_games(self) -> None:
        super().forget_games()
        self._watched.clear()
        self._rows = self._rounds = 0
        self._previous[:] = NO_ROW

    def _descend(
        self, steps: Experience, targets: Floats, symmetry: bool = False
    ) -> Iterator[None]:
        """One pass over the steps in random order, a gradient step for each batch.

        `symmetry` suits only off-policy learning: a turned move was not drawn from the policy.
        """
        shuffler = np.random.default_rng(draw_seed(self.practice.lanes.rng))
        order = shuffler.permutation(np.flatnonzero(steps.moves != NO_MOVE))
        for batch in np.array_split(order, max(1, -(-len(order) // self.settings.batch))):
            choices = len(self._symmetries) if symmetry else 1
            cells, moves = self._symmetries[shuffler.integers(choices)]
            for rows in np.split(batch, range(self._chunk, len(batch), self._chunk)):
                outputs, value = self._forward(self.network, steps.planes[rows].take(cells, axis=2))
                considered = self._tensor(steps.considered[rows].take(moves, axis=1))
                played = self._tensor(np.argsort(moves)[steps.moves[rows], None])
                wanted = self._tensor(targets[rows])
                loss, terms = self._loss(outputs, value, considered, played, wanted)
                if self._watched and steps is self._studied:
                    self._witness(rows, terms)
                (loss * (len(rows) / len(batch))).backward()  # type: ignore[no-untyped-call]
            self._apply_gradients()
            yield

    def pack(self) -> Arrays:
        return {
            **super().pack(),
            **prefixed("experience", self._store.head(self._rows)._asdict()),
            "previous": self._previous,
        }

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        stored = unpack_experience(self.game, section(arrays, "experience"))
        self._rows = len(stored.moves)
        for name, column in self._store.head(self._rows)._asdict().items():
            column[...] = getattr(stored, name)
        self._previous[...] = arrays["previous"]
        if not np.isin(self._previous, range(NO_ROW, self._rows)).all():
            raise ValueError("its stored experience is impossible")
