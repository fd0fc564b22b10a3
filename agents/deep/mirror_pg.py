"""Regularised policy improvement with a Q head, after KLENT (arXiv 2602.10894).

It plays from π⁺ ∝ exp((Q + kl·log π) / (entropy + kl)), fits π to π⁺, and fits Q to λ-returns on
V = Σ π⁺·Q. π⁺ is taken afresh at each gradient step.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from agents.account import Account, Line, Shift
from agents.deep.experience import Experience, lambda_terms
from agents.deep.learner import NetworkLearner
from agents.deep.networked import ILLEGAL
from agents.deep.settings import (
    NetworkSettings,
    entropy_setting,
    horizon_setting,
    kl_setting,
    loss_setting,
    symmetry_setting,
)
from agents.deep.witness import Witness
from agents.settings import return_setting
from game.base import Game
from game.chance import below
from game.compiled import Floats


class MirrorSettings(NetworkSettings):
    entropy: float = entropy_setting(0.03)
    kl: float = kl_setting(0.1)
    lam: float = return_setting(0.88)
    q_weight: float = loss_setting(4.0, "Q")
    symmetry: bool = symmetry_setting()
    horizon: int = horizon_setting()


class MirrorPG(NetworkLearner[MirrorSettings]):
    method = "mirror-pg"
    kind = "policy"
    settings_class = MirrorSettings
    heads = 2

    def __init__(self, game: Game, settings: MirrorSettings, seed: int) -> None:
        super().__init__(game, settings, seed, rounds=settings.horizon)

    def _parts(self, outputs: Tensor, value: Tensor, considered: Tensor) -> tuple[Tensor, ...]:
        """log π, Q and π⁺."""
        logits, advantages = outputs.chunk(2, dim=1)
        log_policy = logits.masked_fill(~considered, ILLEGAL).log_softmax(1)
        q, now = advantages + value[:, None], self.settings
        improved = (q.detach() + now.kl * log_policy.detach()) / (now.entropy + now.kl)
        return log_policy, q, improved.masked_fill(~considered, -torch.inf).softmax(1)

    def _judge(self, outputs: Tensor, value: Tensor, considered: Tensor) -> tuple[Tensor, Tensor]:
        _, q, improved = self._parts(outputs, value, considered)
        return improved, (improved * q).sum(1)

    def _loss(
        self, outputs: Tensor, value: Tensor, considered: Tensor, moves: Tensor, targets: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        log_policy, q, improved = self._parts(outputs, value, considered)
        chosen = q.gather(1, moves).squeeze(1)
        delta = targets[:, 0] - chosen
        q_loss = 0.5 * delta.square().mean()
        self._note("loss", q_loss)
        self._note("entropy", torch.special.entr(improved).sum(1).mean())
        loss = self.settings.q_weight * q_loss - (improved * log_policy).sum(1).mean()
        return loss, [chosen, delta, *targets.unbind(1)]

    def _study(self, fresh: Experience) -> Iterator[None]:
        now = self.settings
        targets = lambda_terms(fresh, fresh.values, now.gamma, now.lam)
        yield from self._descend(fresh, targets, now.symmetry)

    def _tell(self, steps: Experience, watched: list[Witness], now: Floats) -> Account:
        number = below(self.rng, len(watched))
        seen = watched[number]
        lines = [
            *seen.q_lines(steps, self.settings.gamma, "Σ π⁺·Q(s′,·)"),
            Line(
                "Fit Q to the target, and π to π⁺",
                "π⁺(a|s): {} → {}",
                (seen.liking, float(now[number])),
            ),
        ]
        shifts = [
            Shift(one.move, one.terms[1], one.liking, chance)
            for one, chance in zip(watched, np.asarray(now).tolist(), strict=True)
        ]
        note = "One move of its last update, then those of one game that changed most."
        return Account(note, lines, seen.before, seen.move, [seen.after], shifts=shifts)
