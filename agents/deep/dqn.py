"""Deep Q-learning: a network minimises ½·(Q(s,a) − target)², with the target held fixed.

The target is a λ-return on V(s′) = max Q(s′,·). With λ = 0 it is Q-learning's r + γ·max Q(s′,·).
"""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor

from agents.account import Account, Line
from agents.deep.experience import Experience, lambda_terms, unpack_experience
from agents.deep.learner import NetworkLearner
from agents.deep.networked import ILLEGAL
from agents.deep.settings import NetworkSettings, horizon_setting, symmetry_setting
from agents.deep.witness import Witness
from agents.learner import MAX_BYTES, prefixed, section
from agents.settings import OptimismSettings, return_setting, setting
from agents.table import Arrays
from game.base import Game
from game.chance import below
from game.compiled import Floats


class DQNSettings(OptimismSettings, NetworkSettings):
    lam: float = return_setting(0.5)
    replay: int = setting(
        0,
        "Replay buffer, moves",
        "Past moves kept. As many old moves as new ones are learned from. 0 turns it off.",
        (0, 10**7),
        slider=(0, 10**6),
        log=True,
    )
    target_steps: int = setting(
        0,
        "Target network lag",
        "Targets come from a copy of the network renewed after this many moves. 0 turns it off.",
        (0, 10**9),
        slider=(0, 10**6),
        log=True,
    )
    double: bool = setting(
        False, "Double Q", "The network picks the next move and the target network values it."
    )
    symmetry: bool = symmetry_setting()
    horizon: int = horizon_setting()


class DQN(NetworkLearner[DQNSettings]):
    method = "dqn"
    kind = "q"
    settings_class = DQNSettings

    def __init__(self, game: Game, settings: DQNSettings, seed: int) -> None:
        super().__init__(game, settings, seed, rounds=settings.horizon)
        self._target = deepcopy(self.network)
        self._target_step = 0  # when the copy was made
        self._replay: list[Experience] = []

    def _judge(self, outputs: Tensor, value: Tensor, considered: Tensor) -> tuple[Tensor, Tensor]:
        q = outputs + (value[:, None] + self.settings.start_value)
        return q, q.masked_fill(~considered, ILLEGAL).amax(1)

    def _loss(
        self, outputs: Tensor, value: Tensor, considered: Tensor, moves: Tensor, targets: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        q = outputs.gather(1, moves).squeeze(1) + value + self.settings.start_value
        delta = targets[:, 0] - q
        loss = 0.5 * delta.square().mean()
        self._note("loss", loss)
        return loss, [q, delta, *targets.unbind(1)]

    def _tell(self, steps: Experience, watched: list[Witness], now: Floats) -> Account:
        number = below(self.rng, len(watched))
        seen = watched[number]
        q = seen.terms[0]
        lines = [
            *seen.q_lines(steps, self.settings.gamma, "max Q(s′,·)"),
            Line("Descend ½·δ², with all the others", "Q(s,a): {} → {}", (q, float(now[number]))),
        ]
        note = f"One of the {int((steps.moves >= 0).sum()):,} transitions of its last update."
        return Account(note, lines, seen.before, seen.move, [seen.after])

    def _study(self, fresh: Experience) -> Iterator[None]:
        now = self.settings
        if now.target_steps and self.steps - self._target_step >= now.target_steps:
            self._target.load_state_dict(self.network.state_dict())
            self._target_step = self.steps
        lessons = [fresh]
        if now.replay and self._replay:
            lessons.append(self._replay[below(self.practice.lanes.rng, len(self._replay))])
        for steps in lessons:
            current = steps is fresh and not now.target_steps
            values = steps.values if current else self._state_values(steps)
            targets = lambda_terms(steps, values, now.gamma, now.lam, cut=True)
            yield from self._descend(steps, targets, now.symmetry)
        self._remember(fresh)

    def _state_values(self, steps: Experience) -> Floats:
        if not self.settings.target_steps:
            return self._evaluate(steps.planes, steps.considered)[1]
        lagging_q, values = self._evaluate(
            steps.planes, steps.considered, self._target.to(self.device)
        )
        if not self.settings.double:
            return values
        q, _ = self._evaluate(steps.planes, steps.considered)
        best = np.where(steps.considered, q, -np.inf).argmax(1)
        return np.take_along_axis(lagging_q, best[:, None], 1).ravel()

    def _remember(self, fresh: Experience) -> None:
        """Whole batches are kept, so that their λ-returns can be worked out anew when replayed."""
        size = sum(column.nbytes + 200 for column in fresh)
        room = min(-(-self.settings.replay // len(fresh.moves)), MAX_BYTES // 2 // size)
        if room:
            self._replay.append(fresh.copy())
        del self._replay[: max(0, len(self._replay) - room)]

    def readings(self) -> dict[str, float]:
        return super().readings() | {"epsilon": self.exploration.epsilon}

    def _tensors(self) -> dict[str, torch.Tensor]:
        return super()._tensors() | prefixed("target", self._target.state_dict())

    def pack(self) -> Arrays:
        arrays = dict(super().pack())
        arrays["target_step"] = np.array([self._target_step])
        if self._replay:
            columns = map(np.concatenate, zip(*self._replay, strict=True))
            arrays |= prefixed("replay", dict(zip(Experience._fields, columns, strict=True)))
        arrays["replay_ends"] = np.cumsum([0, *(len(steps.moves) for steps in self._replay)])
        return arrays

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self._target_step = int(arrays["target_step"][0])
        ends, columns = arrays["replay_ends"], section(arrays, "replay")
        if (np.diff(ends) <= 0).any() or ends[0] != 0:
            raise ValueError("its replay buffer is impossible")
        self._replay = [
            unpack_experience(self.game, {name: a[first:last] for name, a in columns.items()})
            for first, last in zip(ends[:-1], ends[1:], strict=True)  # noqa: RUF007
        ]
