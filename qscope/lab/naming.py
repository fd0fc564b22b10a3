"""Any agent that a user names, even one that runs code. Names from files never come here."""

from agents.engine import Engine, is_engine
from agents.own.learner import OwnLearner
from agents.own.script import split_script
from agents.player import Player
from agents.registry import runs_code, split_search
from game.base import Game
from game.chance import make_rng
from game.errors import QscopeError
from game.registry import make_game
from qscope.formats.config import preset
from qscope.lab.library import find_player, find_saved, with_search

PRACTICE = 50_000  # moves, for a .py learner that is named as an agent


def _own(name: str, game: Game | None, seed: int | None) -> Player:
    script, saved = split_script(name)
    assert script is not None
    if saved:
        learner = find_saved(saved, game).load(game, script)
    elif game is None:
        raise QscopeError(f"Say which game {script} is to play.")
    else:
        kind = OwnLearner.of(script)
        learner = kind(game, kind.settings_class.read(preset(game, name).settings), 0)
        learner.advance(PRACTICE * learner.mind.can_learn)
    learner.rng = make_rng(seed, stream=1)
    return learner


def named_player(name: str, game: Game | None, seed: int | None = None) -> Player:
    if not runs_code(name):
        return find_player(name, game, seed)
    if is_engine(name):
        return Engine(name, game or make_game("go"))
    name, simulations = split_search(name)
    player = _own(name, game, seed)
    return with_search(player, game or player.game, simulations or 0, seed)
