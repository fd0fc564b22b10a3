"""The Python API. Everything runs in the caller's process; a mistake raises QscopeError."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from agents.learner import Learner
from agents.player import Player
from agents.values import MoveValue
from game.base import Game
from game.errors import QscopeError, clean
from game.external import External
from game.position import Position
from game.registry import make_game
from qscope.formats.agent_file import save_agent
from qscope.formats.replay import Replay
from qscope.lab.beating import Verdict, challenge
from qscope.lab.champions import CHAMPION
from qscope.lab.library import fitted, with_search
from qscope.lab.match import MatchResult, play_games
from qscope.lab.naming import named_player
from qscope.lab.slices import finish
from qscope.lab.training import Plan, game_to_learn, run_training

if TYPE_CHECKING:
    from qscope.bridges.zoo_env import ZooEnv


class Agent:
    """Something that plays one game: a trained learner, a search, or random moves."""

    def __init__(self, player: Player) -> None:
        self._player = player

    @property
    def name(self) -> str:
        return self._player.name

    @property
    def game(self) -> Game:
        return self._player.game

    @property
    def steps(self) -> int:
        """The moves it has learned from."""
        return self._player.steps

    def choose(self, position: Position, seat: int | None = None) -> str:
        """Its best move, with no exploration. In rock-paper-scissors it samples its policy."""
        return self._player.choose(position, seat)

    def act(self, observation: int | Sequence[int]) -> int:
        """Its best action for an observation of the `gym:` environment that it learned."""
        if not isinstance(self.game, External):
            raise QscopeError(f"{self.name} plays {self.game.name}; give choose() a position.")
        return int(self.choose(self.game.position(observation)))

    def analyze(self, position: Position, seat: int | None = None) -> dict[str, MoveValue]:
        """Each legal move's `q`, `probability` and `visits`, the most liked move first."""
        return self._player.analyze(position, seat).moves

    def value(self, position: Position, seat: int | None = None) -> float | None:
        """The return that it expects from here, for the seat that is to move."""
        return self._player.value(position, seat)

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write it to a file. Another agent's file is replaced only with `overwrite`."""
        if not isinstance(self._player, Learner):
            raise QscopeError(f"{self.name} is not a bare learner, so there is nothing to save.")
        save_agent(self._player, Path(path), overwrite)

    def __repr__(self) -> str:
        return f"<Agent {self.name} for {self.game.name}, {self.steps:,} steps>"


AgentLike = Agent | str | PathLike[str]


def player_of(agent: AgentLike, game: Game) -> Player:
    if isinstance(agent, Agent):
        return fitted(agent._player, game)
    return named_player(str(agent), game)


def train(
    game: Game | str,
    learner: str,
    *,
    seconds: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    opponent: AgentLike | None = None,
    device: str = "auto",
    config: str | PathLike[str] | None = None,
    resume: str | PathLike[str] | None = None,
    **settings: object,
) -> Agent:
    """Train for `seconds` or for `steps` moves; with neither, for the preset's time.

    Without an `opponent` it learns by self-play. Keywords override `config`, which overrides the
    preset. With `steps` and a `seed` the result is repeatable.
    """
    plan = Plan(
        game_to_learn(game),
        learner,
        seconds=seconds,
        steps=steps,
        seed=seed,
        opponent=opponent._player if isinstance(opponent, Agent) else str(opponent or ""),
        device=device,
        config=None if config is None else Path(config),
        resume=None if resume is None else str(resume),
        settings={k: v._player if isinstance(v, Agent) else v for k, v in settings.items()},
    )
    trainee, budget = plan.prepare()
    run_training(trainee, budget)
    return Agent(trainee)


def load_agent(
    name: AgentLike,
    game: Game | str | None = None,
    *,
    search: int | None = None,
    level: int | None = None,
    seed: int | None = None,
) -> Agent:
    """A built-in agent such as `champion` or `mcts:N`, a saved agent's name, or a path.

    With `search`, a learned agent, which may be one in hand, makes that many simulations a move.
    `level`, from 1 to 5, is for the champion.
    """
    if level is not None:
        if clean(str(name)) != CHAMPION or search is not None:
            raise QscopeError("level goes with 'champion' alone, and not with search.")
        name = f"{CHAMPION}:{level}"
    played = None if game is None else game_to_learn(game)
    player = name._player if isinstance(name, Agent) else named_player(str(name), played, seed)
    if played and isinstance(name, Agent):
        player = fitted(player, played)
    if search is not None:
        player = with_search(player, played or player.game, search, seed)
    return Agent(player)


def play_match(
    game: Game | str,
    agent: AgentLike,
    rival: AgentLike,
    games: int = 100,
    seed: int | None = None,
    record: str | PathLike[str] | None = None,
) -> MatchResult:
    """Play `games` games with the seats alternating. `record` is a folder for their replays."""
    game = make_game(game)
    players = player_of(agent, game), player_of(rival, game)
    return play_games(game, players, games, seed, None if record is None else Path(record))


def how_to_beat(agent: Agent) -> Verdict:
    """Look for a line that beats it. The `text` says what was found, and `replay` holds it."""
    verdict = finish(challenge(agent._player, agent.game))
    assert verdict is not None
    return verdict


def export_replay(
    replay: Replay,
    path: str | PathLike[str],
    *,
    overlay: str = "q",
    move: int | None = None,
    overwrite: bool = False,
) -> None:
    """Write a .gif, .png, .sgf or .json. A picture shows `q`, `policy`, `visits` or `none`."""
    from qscope.render import export

    export.export_replay(replay, path, overlay, move, overwrite)


def pettingzoo_env(game: Game | str, render_mode: str | None = None, **options: object) -> "ZooEnv":
    """A two-player game as a PettingZoo environment. Keywords are the game's options."""
    from qscope.bridges.zoo_env import ZooEnv

    return ZooEnv(make_game(game, **options), render_mode)
