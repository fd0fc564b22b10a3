"""The settings that network learners share."""

from typing import Any

from agents.settings import BOARDS, CELLS, PracticeSettings, decay_setting, opening_setting, setting


class NetworkSettings(PracticeSettings):
    alpha: float = setting(
        2e-3, "Step size α", "The learning rate.", (0, 1), slider=(1e-5, 0.1), log=True
    )
    decay_steps: int = decay_setting()
    batch: int = setting(512, "Batch size", "Moves in each gradient step.", (8, 8192), log=True)
    muon: bool = setting(
        False, "Muon", "Hidden layers learn by Muon, not Adam: each step is made orthogonal."
    )
    opening: int = opening_setting()
    hidden: int = setting(
        128, "Hidden units", "The width of a hidden layer.", (4, 2048), log=True, live=False
    )
    filters: int = setting(
        0, "Filters", "Filters in each convolution; 0 for none.", (0, 256), live=False
    )
    blocks: int = setting(
        0,
        "Residual blocks",
        "Above 0, the network is convolutional throughout, with this many blocks.",
        (0, 20),
        live=False,
        only=CELLS,
    )


def horizon_setting() -> Any:
    meaning = "Moves in each game between updates."
    return setting(16, "Moves between updates", meaning, (1, 256), log=True, live=False)


def symmetry_setting() -> Any:
    meaning = "Learn from each batch turned or mirrored at random."
    return setting(True, "Use symmetries", meaning, only=BOARDS)


def entropy_setting(default: float) -> Any:
    meaning = "How far π⁺ is spread out, which is how it explores."
    return setting(default, "Entropy bonus", meaning, (0.001, 10), slider=(0.001, 1), log=True)


def kl_setting(default: float) -> Any:
    meaning = "How close π⁺ stays to π."
    return setting(default, "Pull of the old policy", meaning, (0, 10), slider=(0, 1))


def loss_setting(default: float, name: str) -> Any:
    label, meaning = f"Weight of the {name} loss", "Beside the policy's."
    return setting(default, label, meaning, (0.01, 1000), slider=(0.1, 100), log=True)
