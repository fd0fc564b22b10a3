"""A learner that has a network: making it, its device, descending its loss, and saving it."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Self, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from agents.account import Account
from agents.deep.descent import Descent
from agents.deep.settings import NetworkSettings
from agents.learner import Learner, check_size, prefixed
from agents.table import VISITS_MB, Arrays, make_table
from agents.threads import share_out
from game.base import Game
from game.compiled import Planes
from game.errors import QscopeError, quoted

CHUNK = 2**16  # cells
WORTH_A_GPU = 10**9  # multiplications in a round of play: some 5 ms on one core
WORTH_A_THREAD = 2**14  # cells
ILLEGAL = -1e9  # stands in for the output of a move that may not be played

N = TypeVar("N", bound=NetworkSettings)


class Networked(Learner[N]):
    def __init__(self, game: Game, settings: N, seed: int, rounds: int) -> None:
        """`rounds` is the most that one batch of experience can span."""
        super().__init__(game, settings, seed)
        if settings.blocks and not (settings.filters and self.game.moves_are_cells):
            raise QscopeError("Residual blocks need filters; raise filters, or set blocks to 0.")
        with torch.device("meta"):
            weights = sum(p.numel() for p in self._make_network().parameters())
        check_size("The network", 16 * weights, "'hidden' or 'filters'")
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.network = self._make_network()
        self.table = make_table(self.game, VISITS_MB)
        self._descent = Descent(self.network)
        self._symmetries = self.game.symmetries()
        self._rounds, self._horizon = 0, rounds
        self._account = Account()
        self._readings: dict[str, list[Tensor]] = defaultdict(list)
        self.use_device("cpu")

    @abstractmethod
    def _make_network(self) -> nn.Module: ...

    def _has_enough(self) -> bool:
        """Whether the batch of experience is complete."""
        return self._rounds >= self._horizon

    def _until_update(self) -> str:
        left = self._horizon - self._rounds
        return f"It learns again in {left} move{'s' * (left > 1)}."

    def account(self) -> Account:
        return replace(self._account, note=f"{self._account.note} {self._until_update()}".strip())

    def moved_to(self, game: Game) -> Self:
        """A learner with these weights, on another board or under other rules."""
        twin = type(self)(game, self.settings, self.seed)  # type: ignore[call-arg]
        twin.name, twin.steps, twin.opponent_name = self.name, self.steps, self.opponent_name
        twin.table = self.table if game.board_name == self.game.board_name else twin.table
        for mine, theirs in zip(self._tensors().values(), twin._tensors().values(), strict=True):
            theirs.detach().copy_(mine.detach())
        return twin

    @property
    def _positions_a_round(self) -> int:
        return self.settings.games

    def _suits_a_gpu(self) -> bool:
        """A GPU takes about a millisecond over any batch, so it wins only on a large one."""
        cells = self.game.view[0] * self.game.view[1]
        products = sum(
            w.numel() * (cells if w.dim() == 4 else 1) for w in self.network.parameters()
        )
        return bool(products * self._positions_a_round > WORTH_A_GPU)

    def use_device(self, device: str) -> None:
        if device == "auto":
            device = "cuda" if self._suits_a_gpu() and torch.cuda.is_available() else "cpu"
        if device.startswith("cuda"):
            torch.backends.cudnn.deterministic = True  # or a seed would not repeat a run
        try:
            self.device = torch.zeros(1, device=device).cpu().to(device).device
        except (RuntimeError, AssertionError, ImportError):
            raise QscopeError(
                f"The device {quoted(device)} is not available here; use 'cpu' or 'auto'."
            ) from None
        self.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._descent.follow_weights()

    @property
    def _chunk(self) -> int:
        """How many positions go through the network at once, which bounds its working memory."""
        cells = CHUNK if self.device.type == "cpu" else 16 * CHUNK
        return 1 << (cells // (self.game.view[0] * self.game.view[1])).bit_length() - 1

    @property
    def _free_cores(self) -> int:
        """On the CPU, torch's own threads hold the other cores even between its calls."""
        return 1 if self.device.type == "cpu" else torch.get_num_threads()

    def _share_out(self, work: Callable[[slice], None], positions: int) -> None:
        least = WORTH_A_THREAD // (self.game.view[0] * self.game.view[1])
        share_out(work, positions, self._free_cores, least)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _forward(self, network: nn.Module, planes: Planes) -> list[Tensor]:
        """Batches are padded to a few sizes: torch keeps megabytes of code for each size."""
        count = len(planes)
        if spare := -count % (1 << max(0, count.bit_length() - 2)):
            planes = np.concatenate([planes, planes[:spare]])
        boards = self._tensor(planes).view(*planes.shape[:2], *self.game.view)
        outputs = network(boards.to(torch.float32, memory_format=torch.channels_last))
        return [part[:count] for part in outputs]

    def _apply_gradients(self) -> None:
        decay = self.settings.decay_steps
        size = self.settings.alpha / (1 + self.steps / decay if decay else 1)
        self._descent.step(size, self.settings.muon)

    def _note(self, name: str, value: Tensor) -> None:
        notes = self._readings[name]
        notes.append(value.detach())
        del notes[:-100]

    def readings(self) -> dict[str, float]:
        means = {name: float(torch.stack(notes).mean()) for name, notes in self._readings.items()}
        self._readings.clear()
        return means

    def _tensors(self) -> dict[str, Tensor]:
        """The tensors that a saved run keeps, by name."""
        descent = self._descent
        return prefixed("network", descent.weights) | prefixed("adam", descent.tensors())

    def pack(self) -> Arrays:
        return {
            **super().pack(),
            **{name: tensor.detach().cpu().numpy() for name, tensor in self._tensors().items()},
            "rounds": np.array([self._rounds]),
        }

    def _knowledge(self) -> Arrays:
        arrays = self.pack()
        return {name: arrays[name] for name in arrays if name.startswith(("network.", "target."))}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        for name, tensor in self._tensors().items():
            tensor.detach().copy_(torch.from_numpy(arrays[name].reshape(tensor.shape)))
        self._rounds = int(arrays["rounds"][0])
