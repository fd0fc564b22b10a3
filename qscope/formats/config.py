"""Config files: flat YAML of a learner's settings. The presets in configs/ are such files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from agents.settings import Settings, setting_name
from game.base import Game
from game.errors import QscopeError, quoted
from qscope.formats.files import SHIPPED, read_limited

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


def _entries(path: Path) -> list[tuple[int, str, str]]:
    """Each line number, key and value. Values stay text: YAML's guesses at types play no part."""
    try:
        root = yaml.compose(read_limited(path, MOST_BYTES), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise QscopeError(f"{path}, line {line}: not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise QscopeError(f"{path} is not YAML text; save it as UTF-8.") from None
    if root is None:
        return []
    entries = []
    for key, value in root.value if isinstance(root, yaml.MappingNode) else [(root, None)]:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode) or not isinstance(value, yaml.ScalarNode):
            raise QscopeError(f"{path}, line {line}: write one setting a line, like 'alpha: 0.1'.")
        entries.append((line, setting_name(key.value), value.value))
    return entries


def read_config(path: Path, settings_class: type[Settings]) -> Config:
    """Raises QscopeError, naming the line, for anything that is not a usable setting."""
    values: dict[str, str] = {}
    for line, name, value in _entries(path):
        try:
            if name in values:
                raise QscopeError(f"{name} is given twice; keep one.")
            if name == "seconds":
                read_seconds(value)
            elif name != "version":
                settings_class.read({name: value})
            elif value.strip() not in (f"{VERSION}", f"{VERSION}.0"):
                raise QscopeError(f"this Qscope reads version {VERSION}, not {quoted(value)}.")
        except QscopeError as error:
            raise QscopeError(f"{path}, line {line}: {error}") from None
        values[name] = value
    values.pop("version", None)
    seconds = values.pop("seconds", None)
    return Config(values, None if seconds is None else read_seconds(seconds))


def preset(game: Game, learner: str, settings_class: type[Settings]) -> Config:
    """The game's preset, then those for boards from some size up, such as `dqn.13.yaml`."""
    folder = SHIPPED / "configs" / game.family
    sizes = range(int(game.values.get("size", 0)) + 1)
    config = Config({}, 60.0)
    for path in (folder / f"{learner}.yaml", *(folder / f"{learner}.{n}.yaml" for n in sizes)):
        if path.exists():
            config = config.then(read_config(path, settings_class))
    return config
