"""A network that knows neither the board's size nor the komi."""

import torch
from torch import Tensor, nn

from agents.deep.network import Tower, half_precision, quiet
from agents.territory.sight import PLANES


class TerritoryNetwork(Tower):
    def __init__(self, filters: int, hidden: int, blocks: int) -> None:
        super().__init__(PLANES, filters, blocks)
        self.cells = quiet(nn.Linear(filters, 2))
        self.whole = nn.Sequential(
            nn.Linear(filters, hidden), nn.ReLU(), quiet(nn.Linear(hidden, 2))
        )

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """For the mover: each point's logit as a move, its logit of being owned, the expected lead
        in points before komi, and how many points of doubt there are about that lead."""
        by_cell = self.features(planes)
        with half_precision(planes, True):
            moves, owning = self.cells(by_cell).float().movedim(2, 0).contiguous()
        shift, doubt = self.whole(by_cell.sum(1).float() / by_cell.shape[1]).unbind(1)
        owners = torch.tanh(owning / 2)
        open_points = (1 - owners.detach().square()).sum(1).sqrt()
        lead = owners.sum(1) + shift * open_points
        return moves, owning, lead, 0.3 + 3 * open_points * doubt.clamp(-3, 3).exp()
