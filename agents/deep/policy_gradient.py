"""Policy gradients:  θ ← θ + α·A·∇log π(a|s).  They differ in the advantage A.

An entropy bonus keeps the policy exploring.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from agents.account import Account, Line, Mark, Shift
from agents.deep.experience import Experience, lambda_returns
from agents.deep.learner import NetworkLearner
from agents.deep.networked import ILLEGAL
from agents.deep.settings import NetworkSettings, horizon_setting
from agents.deep.witness import Witness
from agents.settings import return_setting, setting
from game.base import Game
from game.compiled import Floats, Ints
from game.rules import LAST_CELL


class PolicySettings(NetworkSettings):
    entropy: float = setting(
        0.02,
        "Entropy bonus",
        "A reward for keeping the policy spread out, which is how this learner explores.",
        (0, 10),
        slider=(0, 1),
    )
    normalise: bool = setting(
        False,
        "Normalise",
        "Rescale each batch's advantages to mean 0 and spread 1. For large rewards.",
    )


G = TypeVar("G", bound=PolicySettings)


class PolicyGradient(NetworkLearner[G]):
    kind = "policy"
    return_equation: str

    def _judge(self, outputs: Tensor, value: Tensor, considered: Tensor) -> tuple[Tensor, Tensor]:
        return outputs.masked_fill(~considered, ILLEGAL).softmax(1), value

    def _baseline(self, value: Tensor) -> Tensor:
        return value.detach()

    def _gain(self, log_chance: Tensor, advantage: Tensor, targets: Tensor) -> Tensor:
        return advantage * log_chance

    def _loss(
        self, outputs: Tensor, value: Tensor, considered: Tensor, moves: Tensor, targets: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        log_policy = outputs.masked_fill(~considered, ILLEGAL).log_softmax(1)
        entropy = -(log_policy.exp() * log_policy).sum(1).mean()
        returns, baseline = targets[:, 0], self._baseline(value)
        used = advantage = returns - baseline
        spread = 1.0
        if self.settings.normalise:
            spread = advantage.square().mean().sqrt().item() + 1e-6
            used = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-6)
        gain = self._gain(log_policy.gather(1, moves).squeeze(1), used, targets).mean()
        # The value is fitted even with no baseline: a game that is cut off bootstraps from it.
        value_loss = 0.5 * (value - returns).square().mean()
        self._note("value_loss", value_loss)
        self._note("entropy", entropy)
        loss = value_loss / spread - gain - self.settings.entropy * entropy
        return loss, [returns, baseline, advantage, used]

    def _tell(self, steps: Experience, watched: list[Witness], now: Floats) -> Account:
        shifts = [
            Shift(seen.move, seen.terms[3], seen.liking, float(chance))
            for seen, chance in zip(watched, now, strict=True)
        ]
        first = watched[0]
        total, baseline, advantage, used = first.terms
        rescaled = (used,) * self.settings.normalise
        working = "{} − {} = {}" + ", rescaled to {}" * len(rescaled)
        lines = [
            Line(self.return_equation, "", (), total),
            Line("A = G − V(s)", working, (total, baseline, advantage, *rescaled)),
            Line("θ ← θ + α·A·∂log π(a|s) / ∂θ", "π(a|s): {} → {}", (first.liking, shifts[0].new)),
        ]
        reach = [
            Mark(
                int(seen.before.state[LAST_CELL]),
                seen.move,
                int(seen.after.state[LAST_CELL]),
                0.6 * float(np.sign(shift.new - shift.old)),
            )
            for seen, shift in zip(watched, shifts, strict=True)
        ]
        rose = sum(shift.new > shift.old for shift in shifts)
        fell = sum(shift.new < shift.old for shift in shifts)
        note = (
            f"Of {len(shifts):,} moves in one game, {rose:,} grew likelier and {fell:,} less so. "
            "The other games pull on them too."
        )
        return Account(note, lines, first.before, first.move, [first.after], reach, shifts)


class ReinforceSettings(PolicySettings):
    baseline: bool = setting(
        True, "Baseline", "Subtract a learned value from each return, which lowers the variance."
    )


class Reinforce(PolicyGradient[ReinforceSettings]):
    """Whole episodes. A = G − b, where the baseline b is a learned V(s), or 0."""

    method = "reinforce"
    settings_class = ReinforceSettings
    return_equation = "The episode's return, G = Σ γᵏ·r"

    def __init__(self, game: Game, settings: ReinforceSettings, seed: int) -> None:
        super().__init__(game, settings, seed, rounds=game.move_cap)

    def _baseline(self, value: Tensor) -> Tensor:
        return value.detach() * self.settings.baseline

    def _line_up(self) -> Ints:
        """All lanes start together and play to the end, so every return is of one policy."""
        if self._rounds == 0:
            return super()._line_up()
        return np.flatnonzero(~self.practice.lanes.idle)

    def _waits_for_others(self) -> bool:
        return bool(self._rounds and self.practice.lanes.idle[0])

    def _has_enough(self) -> bool:
        return bool(self.practice.lanes.idle.all())

    def _until_update(self) -> str:
        return "It learns once all its games have ended."

    def _study(self, fresh: Experience) -> Iterator[None]:
        returns = lambda_returns(fresh, fresh.values, self.settings.gamma, lam=1.0)
        yield from self._descend(fresh, returns[:, None])


class ActorCriticSettings(PolicySettings):
    lam: float = return_setting(0.8)
    horizon: int = horizon_setting()


C = TypeVar("C", bound=ActorCriticSettings)


class _Critic(PolicyGradient[C]):
    return_equation = "G = r + γ·((1−λ)·V(s′) + λ·G′)"

    def __init__(self, game: Game, settings: C, seed: int) -> None:
        super().__init__(game, settings, seed, rounds=settings.horizon)

    def _returns(self, fresh: Experience) -> Floats:
        return lambda_returns(fresh, fresh.values, self.settings.gamma, self.settings.lam)


class ActorCritic(_Critic[ActorCriticSettings]):
    """A = Gλ − V(s): the critic V stands in for the rest of the game, so no game need end."""

    method = "actor-critic"
    settings_class = ActorCriticSettings

    def _study(self, fresh: Experience) -> Iterator[None]:
        yield from self._descend(fresh, self._returns(fresh)[:, None])


class PPOSettings(ActorCriticSettings):
    clip: float = setting(
        0.2, "Clip", "A move stops pulling once its probability has changed by this share."
    )
    epochs: int = setting(3, "Epochs", "Passes over each batch of experience.", (1, 32))


class PPO(_Critic[PPOSettings]):
    """Actor-critic that reuses each batch, maximising min(ρ·A, clip(ρ)·A) with ρ = π / π_old."""

    method = "ppo"
    settings_class = PPOSettings

    def _gain(self, log_chance: Tensor, advantage: Tensor, targets: Tensor) -> Tensor:
        ratio, clip = (log_chance - targets[:, 1]).exp(), self.settings.clip
        return torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)

    def _study(self, fresh: Experience) -> Iterator[None]:
        policy, _ = self._evaluate(fresh.planes, fresh.considered)
        old = np.take_along_axis(policy, fresh.moves[:, None], 1).ravel()
        targets = np.stack([self._returns(fresh), np.log(np.maximum(old, 1e-12))], axis=1)
        for _ in range(self.settings.epochs):
            yield from self._descend(fresh, targets)

    def _tell(self, steps: Experience, watched: list[Witness], now: Floats) -> Account:
        account = super()._tell(steps, watched, now)
        *lines, last = account.lines
        equation = f"Raise min(ρ·A, clip(ρ, 1 ± {self.settings.clip:g})·A), ρ = π / π_old"
        return replace(account, lines=[*lines, last._replace(equation=equation)])
