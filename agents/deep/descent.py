"""Gradient descent on a network's weights: Adam, or Muon for the hidden layers."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from agents.learner import prefixed

MOMENTUM = 0.9
SHRINK = 0.2  # Muon's weight decay, for each unit of step size
ADAM_SIZE = 0.2  # the usual root mean square of Adam's step, which Muon's is scaled to


def orthogonal(matrices: Tensor) -> Tensor:
    """Each wide matrix with its singular values brought near 1, by Newton-Schulz iteration."""
    x: Tensor = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        square = x @ x.mT
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    return x


class Descent:
    """torch's optimiser classes import its compiler, which costs a second and 100 MB or more."""

    def __init__(self, network: nn.Module) -> None:
        self.weights: dict[str, Tensor] = dict(network.named_parameters())
        self.means, self.squares = (
            {name: torch.zeros_like(w) for name, w in self.weights.items()} for _ in range(2)
        )
        self.steps = {name: torch.zeros(()) for name in self.weights}

    def follow_weights(self) -> None:
        """The weights have moved to another device or layout."""
        for name, weight in self.weights.items():
            for moments in (self.means, self.squares):
                moments[name] = torch.empty_like(weight).copy_(moments[name])
            self.steps[name] = self.steps[name].to(weight.device)

    def tensors(self) -> dict[str, Tensor]:
        groups = {"mean": self.means, "square": self.squares, "steps": self.steps}
        return {k: v for g, named in groups.items() for k, v in prefixed(g, named).items()}

    @torch.no_grad()
    def step(self, size: float, muon: bool) -> None:
        """Apply the gradients, and clear them."""
        slopes = {
            n: torch.zeros_like(w) if w.grad is None else w.grad for n, w in self.weights.items()
        }
        alike: dict[torch.Size, list[str]] = defaultdict(list)
        for name, weight in self.weights.items():
            if muon and weight.dim() > 1 and name.startswith(("stem", "blocks", "trunk")):
                alike[weight.shape].append(name)
            weight.grad = None
        for names in alike.values():
            self._muon({name: slopes.pop(name) for name in names}, size)
        adam(
            [self.weights[name] for name in slopes],
            list(slopes.values()),
            [self.means[name] for name in slopes],
            [self.squares[name] for name in slopes],
            [],
            [self.steps[name] for name in slopes],
            fused=True,
            amsgrad=False,
            beta1=MOMENTUM,
            beta2=0.999,
            lr=size,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )

    def _muon(self, slopes: dict[str, Tensor], size: float) -> None:
        """Nesterov momentum, made orthogonal, so that rare directions learn as fast as common."""
        ahead = [g.lerp(self.means[n].lerp_(g, 1 - MOMENTUM), MOMENTUM) for n, g in slopes.items()]
        flat = torch.stack(ahead).flatten(2)
        steps = orthogonal(flat) if flat.shape[1] <= flat.shape[2] else orthogonal(flat.mT).mT
        stride = size * ADAM_SIZE * max(flat.shape[1:]) ** 0.5
        for name, step in zip(slopes, steps, strict=True):
            weight = self.weights[name]
            weight.mul_(1 - size * SHRINK).sub_(step.reshape(weight.shape), alpha=stride)
