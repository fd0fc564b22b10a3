"""The ids under which Gymnasium knows the games: `qscope/go-9-v0` for `go:9`."""

from collections.abc import Iterator

import gymnasium

from game.grid import Grid, shipped_maps
from game.registry import GAMES


def game_names() -> Iterator[str]:
    for family, kind in GAMES.items():
        yield family
        for option in kind.options[:1]:
            yield from (f"{family}:{value:g}" for value in option.menu)
    yield from (f"{Grid.family}:{name}" for name in shipped_maps())


def register_environments() -> None:
    for name in game_names():
        gymnasium.register(
            f"qscope/{name.replace(':', '-')}-v0",
            entry_point=f"{__package__}.gym_env:GameEnv",
            kwargs={"game": name},
        )
