"""Config files: flat YAML of a learner's settings. The presets in configs/ are such files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from agents.registry import lineage, method_of
from agents.settings import Settings
from game.base import Game
from game.documents import SHIPPED, blaming, check_version, document, read_limited, text_of
from game.errors import QscopeError, quoted

VERSION = 1
MOST_BYTES = 64 * 1024
MOST_SECONDS = 10**8


@dataclass(frozen=True)
class Config:
    settings: Mapping[str, object]
    seconds: float | None = None  # how long to train when nothing else is said

    def then(self, other: "Config") -> "Config":
        """This config, overridden by `other`."""
        return Config({**self.settings, **other.settings}, other.seconds or self.seconds)


def read_seconds(value: object) -> float:
    try:
        if 0 < (seconds := float(str(value))) <= MOST_SECONDS:
            return seconds
    except ValueError:
        pass
    raise QscopeError(f"seconds must be above 0 and at most {MOST_SECONDS:,}, not {quoted(value)}.")


def read_config(path: Path, settings_class: type[Settings]) -> Config:
    """Raises QscopeError, naming the line, for anything that is not a usable setting."""
    settings, seconds = {}, None
    with document(read_limited(path, MOST_BYTES), path) as found:
        check_version(found.pop("version", None), VERSION)
        for name, node in found.items():
            with blaming(node):
                if name == "seconds":
                    seconds = read_seconds(text_of(node))
                else:
                    settings[name] = text_of(node)
                    settings_class.read({name: settings[name]})
    return Config(settings, seconds)


def preset(game: Game, learner: str) -> Config:
    """The game's preset, then those of its variants: `dqn.12.yaml` is for boards from size 12.

    It starts from whichever of its settings the learner that it is `like` has.
    """
    config = Config({}, 60.0)
    for name in lineage(learner):
        for stem in (name, *(f"{name}.{variant}" for variant in game.variants)):
            path = SHIPPED / "configs" / game.family / f"{stem}.yaml"
            if path.exists():
                config = config.then(read_config(path, method_of(name).load(game).settings_class))
    known = method_of(learner).load(game).settings_class.model_fields
    return Config({k: v for k, v in config.settings.items() if k in known}, config.seconds)
