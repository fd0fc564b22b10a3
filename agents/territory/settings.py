"""The territory learner's settings."""

from agents.deep.settings import (
    NetworkSettings,
    entropy_setting,
    horizon_setting,
    kl_setting,
    loss_setting,
)
from agents.settings import return_setting, setting


class TerritorySettings(NetworkSettings):
    looks: int = setting(6, "Moves tried", "Moves that it tries before it plays one.", (2, 64))
    entropy: float = entropy_setting(0.005)
    kl: float = kl_setting(0.015)
    lam: float = return_setting(0.8)
    value_weight: float = loss_setting(4.0, "value")
    owner_weight: float = loss_setting(8.0, "owners'")
    horizon: int = horizon_setting()
