"""The user's saved agents and replays, and finding an agent by what they typed."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from agents.champion import Champion
from agents.engine import Engine, is_engine
from agents.learner import Learner
from agents.own.script import defines, split_script
from agents.player import Player
from agents.registry import BUILT_IN, LEARNERS, is_built_in, make_built_in, runs_code, split_search
from agents.searching import Searching
from game.base import Game
from game.chance import make_rng
from game.errors import QscopeError, clean, explained, quoted, unknown
from qscope.formats import agent_file, replay_file
from qscope.formats.agent_file import Header, load_learner, read_header
from qscope.formats.files import file_stem, free_path, home, newest_first
from qscope.lab.champions import CHAMPION, champion_level, champion_path

P = TypeVar("P", bound=Player)


@dataclass(frozen=True)
class SavedAgent:
    path: Path
    header: Header
    name: str = ""  # if it is not that of its file

    @property
    def stretches(self) -> bool:
        """Whether it is convolutional throughout, and so fits a board of any size."""
        return bool(self.header.settings.get("blocks"))

    def plays(self, game: Game) -> bool:
        played = self.header.played
        return played.board_name == game.board_name or (
            self.stretches and played.family == game.family
        )

    def load(self, game: Game | None, script: Path | None = None) -> Learner[Any]:
        learner = load_learner(self.path, script)
        learner.name = self.name or learner.name
        return fitted(learner, game) if game else learner


def fitted(player: P, game: Game) -> P:
    """The agent or, if it is a network that fits any board of this game, its twin for this one."""
    if not (isinstance(player, Learner) and getattr(player.settings, "blocks", None)):
        return player
    moves = game != player.game and game.family == player.game.family
    return player.moved_to(game) if moves else player


def agents_folder() -> Path:
    return home() / "agents"


def replays_folder() -> Path:
    return home() / "replays"


def maps_folder() -> Path:
    return home() / "maps"


def saved_maps() -> list[Path]:
    return newest_first(maps_folder(), ".yaml")


def saved_agents() -> list[SavedAgent]:
    """Those that can be read, newest first."""
    found = []
    for path in newest_first(agents_folder(), agent_file.SUFFIX):
        with suppress(QscopeError):
            found.append(SavedAgent(path, read_header(path)))
    return found


def saved_replays() -> list[Path]:
    return newest_first(replays_folder(), replay_file.SUFFIX)


def new_agent_path(learner: Learner[Any]) -> Path:
    stem = file_stem(
        learner.game.short_name, learner.name if learner.method == "own" else learner.method
    )
    return free_path(agents_folder(), stem, agent_file.SUFFIX)


def find_saved(name: str, game: Game | None) -> SavedAgent:
    """The agent file at this path or saved under this name, checked to play `game`."""
    if champion_level(name):
        return SavedAgent(champion_path(game), read_header(champion_path(game)), CHAMPION)
    path = Path(name.strip())
    with explained("read", path):
        is_file = path.is_file()
    if not is_file:
        saved = {clean(p.stem): p for p in newest_first(agents_folder(), agent_file.SUFFIX)}
        if clean(name) in saved:
            path = saved[clean(name)]
        elif clean(name) in LEARNERS:
            raise QscopeError(
                f"{clean(name)} is a learner, not a trained agent; run 'qscope train "
                f"{game.name if game else 'GAME'} {clean(name)}' and use the name that it prints."
            )
        elif not path.suffix and len(path.parts) < 2:
            raise unknown("agent", name, [*BUILT_IN, *saved])
    found = SavedAgent(path, read_header(path))
    if game and not found.plays(game):
        raise QscopeError(f"{path.stem} plays {found.header.game}, not {game.name}.")
    return found


def is_saved(name: str) -> bool:
    """Whether the name is that of a file of the user's."""
    return not (is_built_in(name) or runs_code(name) or champion_level(name))


def pinned_name(name: str, game: Game) -> str:
    """A name that means the same agent in a process with another folder or home."""
    agent, simulations = split_search(name)
    agent = str(find_saved(agent, game).path.resolve()) if is_saved(agent) else agent
    return agent if simulations is None else f"{agent}@{simulations}"


def check_agent(name: str, game: Game) -> None:
    """Raise if the name is no agent's, without loading, compiling or running anything."""
    name = split_search(name)[0]
    script, saved = split_script(name)
    if is_engine(name):
        Engine(name, game)
    elif is_built_in(name):
        make_built_in(name, game)
    elif saved or not script:
        find_saved(saved, game)
    if script and not is_engine(name):
        defines(script)


def with_search(player: Player, game: Game, simulations: object, seed: int | None) -> Player:
    """The agent's learner with this many simulations a move; with 0, bare."""
    if isinstance(player, Champion):
        player = player.learner
    return player if str(simulations) == "0" else Searching(player, game, simulations, seed)


def find_player(name: str, game: Game | None, seed: int | None = None) -> Player:
    """An agent that runs no outside code, so its name may come from any file."""
    if runs_code(name):
        raise QscopeError(
            f"{quoted(name)} would run code, which a file may not ask for; name the agent yourself."
        )
    name, simulations = split_search(name)
    if simulations is not None:
        player = find_player(name, game, seed)
        return with_search(player, game or player.game, simulations, seed)
    if is_built_in(name):
        if game is None:
            raise QscopeError(f"Say which game {clean(name)} is to play.")
        return make_built_in(name, game, seed)
    learner = find_saved(name, game).load(game)
    learner.rng = make_rng(seed, stream=1)
    level = champion_level(name)
    return Champion(learner, game, level, seed) if level and game else learner
