"""Watch reinforcement-learning agents learn board games, see why they move, then play them."""

from game.base import Game
from game.errors import QscopeError
from game.position import Position
from game.registry import make_game
from qscope.api import (
    Agent,
    export_replay,
    how_to_beat,
    load_agent,
    pettingzoo_env,
    play_match,
    train,
)
from qscope.bridges.registration import register_environments
from qscope.formats.records import load_replay
from qscope.formats.replay import Replay
from qscope.lab.match import MatchResult

__all__ = [
    "Agent",
    "Game",
    "MatchResult",
    "Position",
    "QscopeError",
    "Replay",
    "export_replay",
    "how_to_beat",
    "load_agent",
    "load_replay",
    "make_game",
    "pettingzoo_env",
    "play_match",
    "train",
]

register_environments()
