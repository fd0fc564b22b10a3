"""TD(λ) on who will own each point, with a policy that learns from a look one move ahead.

At each turn it draws a few moves from its policy π, and asks its network what each leads to. Among
those moves, π⁺ ∝ exp((Q + kl·log π) / (entropy + kl)). It plays from π⁺ and fits π to it. The
*outlook* of a position is the owner of every point and then the value; each is fitted to its
λ-return.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from agents.account import Account, Line, blend_line, error_line
from agents.deep.networked import ILLEGAL, Networked
from agents.learner import Diverged, check_size, prefixed, section
from agents.player import Assessment
from agents.table import Arrays, count_visits, look_up
from agents.territory import sight
from agents.territory.network import TerritoryNetwork
from agents.territory.settings import TerritorySettings
from agents.territory.steps import Steps, make_steps, outlook_returns
from game.base import Game
from game.chance import draw_seed
from game.compiled import Flags, Floats, Ints, Planes
from game.errors import QscopeError
from game.go import Go
from game.position import Position
from game.rules import OVER

SETTLED = 0.04  # the mean doubt over a point's owner at which a game is as good as over
PLAYED_OUT = 8  # one game in so many goes on even then
IN_CACHE = 2**13  # cells


class _Watched(NamedTuple):
    """The first move of a batch in the first lane, for the inspector."""

    before: Position
    move: int
    after: Position
    value: float
    chance: float
    tried: int


class TerritoryTD(Networked[TerritorySettings]):
    method = "territory-td"
    kind = "policy"
    settings_class = TerritorySettings
    game: Go

    def __init__(self, game: Game, settings: TerritorySettings, seed: int) -> None:
        if not settings.blocks:
            raise QscopeError(f"{self.method} needs residual blocks; set blocks to 1 or more.")
        super().__init__(game, settings, seed, rounds=settings.horizon)
        row = sum(column.nbytes for column in make_steps(game, 1, 1))
        check_size("A batch of experience", row * settings.games * settings.horizon, "'games'")
        self._store = make_steps(game, settings.horizon, settings.games)
        self._watched: _Watched | None = None

    def _make_network(self) -> torch.nn.Module:
        return TerritoryNetwork(self.settings.filters, self.settings.hidden, self.settings.blocks)

    @property
    def _positions_a_round(self) -> int:
        return self.settings.games * (1 + self.settings.looks)

    def _komi(self, seats: Ints) -> Floats:
        """The points that each mover is given."""
        return (self.game.rules.komi * (2 * seats - 1)).astype(np.float32)

    def _value(self, lead: Tensor, doubt: Tensor, komi: Tensor) -> Tensor:
        """The expected reward: for the win, and for its margin."""
        most = self.game.rules.size**2 + abs(self.game.rules.komi)
        return torch.tanh((lead + komi) / doubt).lerp((lead + komi) / most, self.settings.margin)

    def _evaluate(self, planes: Planes, komi: Floats) -> tuple[Floats, Floats]:
        """Each position's logits of the points as moves, and its outlook."""
        small = 1 << (IN_CACHE // planes.shape[1]).bit_length() - 1
        size = small if self.device.type == "cpu" else self._chunk
        with torch.inference_mode():
            parts = [
                self._forward(self.network, planes[first : first + size].mT)
                for first in range(0, len(planes), size)
            ]
            logits, owning, lead, doubt = map(torch.cat, zip(*parts, strict=True))
            value = self._value(lead, doubt, self._tensor(komi))
            outlook = torch.cat([torch.tanh(owning / 2), value[:, None]], 1).cpu().numpy()
        if not np.isfinite(outlook[:, -1]).all():
            raise Diverged(self)
        return logits.cpu().numpy(), outlook

    def _see(self, states: Ints) -> Planes:
        def work(part: slice) -> None:
            sight.see_all(self.game.rules, states[part], sight.make_room(self.game), planes[part])

        planes = np.empty((len(states), self.game.move_count - 1, sight.PLANES), np.uint8)
        self._share_out(work, len(states))
        return planes

    @staticmethod
    def _log_policy(logits: Tensor, allowed: Tensor) -> Tensor:
        return pad(logits, (0, 1)).masked_fill(~allowed, ILLEGAL).log_softmax(1)

    def _judge(self, planes: Planes, komi: Floats) -> tuple[Flags, Floats, Floats]:
        """The allowed moves, log π, and the outlook."""
        logits, outlook = self._evaluate(planes, komi)
        allowed = sight.allowed_moves(planes)
        log_policy = self._log_policy(torch.from_numpy(logits), torch.from_numpy(allowed))
        return allowed, log_policy.numpy(), outlook

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        allowed, log_policy, outlook = self._judge(self._see(states), self._komi(seats))
        _, visits = look_up(self.game.rules, self.table, states, seats)
        return Assessment(allowed, np.exp(log_policy), None, visits, outlook[:, -1].copy())

    def _try(self, tried: Ints, real: Flags) -> Floats:
        """The outlook after each of the moves [lane, look], for the seat that would play it."""

        def work(part: slice) -> None:
            rules, room = self.game.rules, sight.make_room(self.game)
            sight.see_after(rules, lanes.states, rows[part], moves[part], room, planes[part])

        lanes, rows, moves = self.practice.lanes, np.nonzero(real)[0].copy(), tried[real]
        planes = np.empty((len(rows), *self._store.planes.shape[2:]), np.uint8)
        self._share_out(work, len(rows))
        outlooks = np.zeros((*tried.shape, self.game.move_count), np.float32)
        outlooks[real] = -self._evaluate(planes, self._komi(1 - lanes.seats[rows]))[1]
        return outlooks

    def _play_round(self) -> int:
        which, now, lanes = self._line_up(), self.settings, self.practice.lanes
        row = self._store.part(self._rounds)
        row.planes[:], row.komi[:] = self._see(lanes.states), self._komi(lanes.seats)
        allowed, log_policy, outlook = self._judge(row.planes, row.komi)

        # Adding Gumbel noise and taking the best draws from π without replacement.
        noise = np.random.default_rng(draw_seed(lanes.rng)).gumbel(size=allowed.shape)
        tried = np.argsort(-(log_policy + noise), axis=1)[:, : now.looks]
        among = which[:, None], tried
        outlooks = self._try(tried, allowed[among])
        liking = (outlooks[..., -1] + now.kl * log_policy[among]) / (now.entropy + now.kl)
        liking[~allowed[among]] = ILLEGAL
        best = np.argmax(liking + noise[among], axis=1)

        row.policy[:] = np.exp(log_policy)
        share = row.policy[among].sum(1, keepdims=True)  # the moves not tried keep theirs
        row.policy[among] = share * torch.from_numpy(liking).softmax(1).numpy()
        row.ahead[:] = outlooks[which, best]
        self.moves[:], self.explored[:] = tried[which, best], best != liking.argmax(1)
        count_visits(self.game.rules, self.table, lanes.states, lanes.seats, which, self.moves)
        before, move = self.practice.position(0), int(self.moves[0])
        self._step(which, row)
        if self.inspected and not self._rounds:
            value, chance = outlook.item(0, -1), float(np.exp(log_policy[0, move]))
            looks = int(allowed[0, tried[0]].sum())
            self._watched = _Watched(before, move, self.practice.position(0), value, chance, looks)
        self._rounds += 1
        return len(which)

    def _step(self, which: Ints, row: Steps) -> None:
        practice, lanes = self.practice, self.practice.lanes
        sides = 1 - 2 * lanes.seats
        practice.step(which, self.moves, self.settings.margin)
        ended = np.flatnonzero(lanes.states[:, OVER])
        owners = np.empty((len(ended), self.game.move_count - 1), np.float32)
        sight.read_owners(self.game.rules, lanes.states, ended, owners)
        row.ahead[ended, :-1] = owners * sides[ended, None]
        row.ahead[ended, -1] = practice.rewards[ended]
        settled = np.abs(row.ahead[:, :-1]).mean(1) > 1 - SETTLED
        lanes.idle[settled & (which % PLAYED_OUT != 0)] = True
        row.signs[:] = practice.signs * ~lanes.idle

    def _absorb(self, count: int) -> None:
        if count == self._uncounted and self._has_enough():
            self._homework, self._rounds = self._study(), 0

    def forget_games(self) -> None:
        super().forget_games()
        self._rounds, self._watched = 0, None

    def _study(self) -> Iterator[None]:
        """One pass over the batch in random order, each part of it turned or mirrored at random."""
        now, store = self.settings, self._store
        returns = outlook_returns(store.ahead, store.signs, now.gamma, now.lam)
        later = float(returns[min(1, len(returns) - 1), 0, -1] * store.signs[0, 0])
        columns: tuple[Any, ...] = store.planes, store.komi, store.policy, returns
        planes, komi, policy, returns = (c.reshape(-1, *c.shape[2:]) for c in columns)
        shuffler = np.random.default_rng(draw_seed(self.practice.lanes.rng))
        for batch in np.array_split(shuffler.permutation(len(komi)), -(-len(komi) // now.batch)):
            for rows in np.split(batch, range(self._chunk, len(batch), self._chunk)):
                cells, moves = self._symmetries[shuffler.integers(len(self._symmetries))]
                turned = policy[rows].take(moves, 1), returns[rows].take(moves, 1)
                loss = self._loss(planes[rows].take(cells, 1), komi[rows], *turned)
                (loss * (len(rows) / len(batch))).backward()  # type: ignore[no-untyped-call]
            self._apply_gradients()
            yield
        if self._watched:
            self._account, self._watched = (
                self._tell(self._watched, returns.item(0, -1), later),
                None,
            )

    def _tell(self, seen: _Watched, target: float, later: float) -> Account:
        now, first = self.settings, self._store.part((0, slice(1)))
        _, log_policy, outlook = self._judge(first.planes, first.komi)
        gamma, lam = (now.gamma, now.lam) if first.signs[0] and self._horizon > 1 else (1, 0)
        equation, ahead = "target = r + γ·((1−λ)·V(s′) + λ·G′)", first.ahead.item(0, -1)
        chances = (
            seen.chance,
            float(np.exp(log_policy[0, seen.move])),
            first.policy.item(0, seen.move),
        )
        lines = [
            blend_line(equation, 0, gamma, lam, (ahead, later), target),
            error_line("V(s)", target, seen.value, target - seen.value),
            Line(
                "Fit V, and each point's owner", "V(s): {} → {}", (seen.value, outlook.item(0, -1))
            ),
            Line("Fit π to π⁺", "π(a|s): {} → {}, towards {}", chances),
        ]
        note = f"One move of its last update. It tried {seen.tried} before it played this one."
        return Account(note, lines, seen.before, seen.move, [seen.after])

    def _loss(self, planes: Planes, komi: Floats, improved: Floats, returns: Floats) -> Tensor:
        logits, owning, lead, doubt = self._forward(self.network, planes.mT)
        wanted, now = self._tensor(returns), self.settings
        log_policy = self._log_policy(logits, self._tensor(sight.allowed_moves(planes)))
        policy_loss = -(self._tensor(improved) * log_policy).sum(1).mean()
        owner_loss = binary_cross_entropy_with_logits(owning, (wanted[:, :-1] + 1) / 2)
        value_loss = (self._value(lead, doubt, self._tensor(komi)) - wanted[:, -1]).square().mean()
        self._note("value_loss", value_loss)
        self._note("entropy", torch.special.entr(log_policy.detach().exp()).sum(1).mean())
        return policy_loss + now.owner_weight * owner_loss + now.value_weight * value_loss

    def pack(self) -> Arrays:
        arrays = super().pack()
        kept = self._store.part(slice(self._rounds))._asdict()
        return {**arrays, **prefixed("experience", kept)}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        if not bool(self._uncounted) <= self._rounds < self._horizon + bool(self._uncounted):
            raise ValueError("its stored experience is impossible")
        for name, column in self._store._asdict().items():
            column[: self._rounds] = section(arrays, "experience")[name]
