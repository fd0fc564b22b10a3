"""The networks. Each maps a position's planes to `heads` numbers a move, and one for itself."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

import torch
from torch import Tensor, nn

from game.base import Game

PATCH = 4  # the side of the one convolution in a dense network: room for a row of four


class Dense(nn.Module):
    """Two hidden layers, or a convolution and one hidden layer if there are `filters`."""

    def __init__(self, game: Game, filters: int, hidden: int, heads: int) -> None:
        super().__init__()
        rows, columns = game.view
        first: list[nn.Module]
        if filters:
            side = min(PATCH, rows, columns)
            width = filters * (rows + 1 - side) * (columns + 1 - side)
            first = [_Patches(game.planes, filters, side), nn.ReLU(inplace=True), _Rows(width)]
        else:
            first = [_Flatten(), nn.Linear(game.planes * rows * columns, hidden), nn.ReLU()]
            width = hidden
        self.convolutional = bool(filters)
        self.trunk = nn.Sequential(*first, nn.Linear(width, hidden))
        self.norm = nn.LayerNorm(hidden)
        self.head = quiet(nn.Linear(hidden, heads * game.move_count + 1))

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        with half_precision(planes, self.convolutional):
            features = self.trunk(planes)
        outputs = self.head(self.norm(features.float()).relu())
        return outputs[:, :-1], outputs[:, -1]


class Tower(nn.Module):
    """A convolution and residual blocks. They fit a board of any size."""

    def __init__(self, planes: int, filters: int, blocks: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(planes, filters, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(filters, filters, 3, padding=1),
                nn.ReLU(inplace=True),
                nn.Conv2d(filters, filters, 3, padding=1),
            )
            for _ in range(blocks)
        )

    def features(self, planes: Tensor) -> Tensor:
        """[position, cell, filter], perhaps in half precision."""
        with half_precision(planes, True):
            features: Tensor = self.stem(planes).relu_()
            for block in self.blocks:
                features = block(features).add_(features).relu_()
        return features.permute(0, 2, 3, 1).flatten(1, 2)


class Residual(Tower):
    """Convolutions throughout, for games whose moves are the cells and perhaps a pass.

    Which seat is to move reaches only the position's value, where komi needs it. Given it too, the
    choice of moves splits into two players, of which one falls behind and never recovers.
    """

    def __init__(self, game: Game, filters: int, hidden: int, blocks: int, heads: int) -> None:
        super().__init__(game.planes - game.seat_planes, filters, blocks)
        self.move_count = game.move_count
        self.board_planes = game.planes - game.seat_planes
        self.cells = quiet(nn.Linear(filters, heads))
        self.whole = nn.Sequential(
            nn.Linear(filters + game.seat_planes, hidden),
            nn.ReLU(),
            quiet(nn.Linear(hidden, heads + 1)),
        )

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        by_cell = self.features(planes[:, : self.board_planes]).float()
        whole = self.whole(torch.cat([by_cell.mean(1), planes[:, self.board_planes :, 0, 0]], 1))
        moves = torch.cat([self.cells(by_cell), whole[:, None, :-1]], 1)  # the last is the pass
        return moves[:, : self.move_count].transpose(1, 2).flatten(1), whole[:, -1]


@cache
def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def half_precision(planes: Tensor, wanted: bool) -> AbstractContextManager[object]:
    """bfloat16 about doubles a convolution's speed, but only where the hardware has it."""
    device = planes.device.type
    return (
        torch.autocast(device, torch.bfloat16)
        if wanted and _has_bfloat16(device)
        else nullcontext()
    )


class _Patches(nn.Conv2d):
    """A row for each patch, by a product of matrices: torch's convolution is slow on few planes."""

    def forward(self, input: Tensor) -> Tensor:
        side = self.kernel_size[0]
        patches = input.permute(0, 2, 3, 1).unfold(1, side, 1).unfold(2, side, 1)
        weights = self.weight.permute(0, 2, 3, 1).flatten(1)
        rows = patches.permute(0, 1, 2, 4, 5, 3).reshape(-1, weights.shape[1])
        return nn.functional.linear(rows, weights, self.bias)


class _Rows(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, patches: Tensor) -> Tensor:
        return patches.view(-1, self.width)


class _Flatten(nn.Module):
    """Flatten cell by cell, which is how the planes already lie in memory."""

    def forward(self, planes: Tensor) -> Tensor:
        return planes.permute(0, 2, 3, 1).flatten(1)


def quiet(layer: nn.Linear) -> nn.Linear:
    """An output layer that starts near zero: no opinions before any experience."""
    with torch.no_grad():
        layer.weight *= 0.1
        layer.bias.zero_()
    return layer


def make_network(game: Game, filters: int, hidden: int, blocks: int, heads: int) -> nn.Module:
    if blocks:
        return Residual(game, filters, hidden, blocks, heads)
    return Dense(game, filters, hidden, heads)
