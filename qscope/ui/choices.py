"""The menus of games, options and agents, and what a newcomer gets without choosing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from agents.registry import LEARNERS
from game.base import Game, Option
from game.registry import GAMES, make_game
from qscope.formats.agent_file import SUFFIX
from qscope.lab.library import saved_agents
from qscope.lab.training import SELF_PLAY
from qscope.render.canvas import columns, cut_top
from qscope.render.words import agent_label, amount
from qscope.ui.controls import ROW, Choice, Gui

SMALL = 100_000  # a table learns a game with no more states than this in moments


def first_learner(game: Game) -> str:
    """The method that suits the game best."""
    return (
        "reinforce" if game.simultaneous else "q-learning" if game.state_count <= SMALL else "dqn"
    )


def first_opponent(game: Game) -> str:
    """Whom a learner meets. Against itself in rock-paper-scissors there is little to see."""
    return f"biased:{game.move_names[0]}" if game.simultaneous else SELF_PLAY


def first_rival(game: Game) -> str:
    """The newest saved agent for this game, or else a learner to train on the spot."""
    saved = (str(agent.path) for agent in saved_agents() if agent.plays(game))
    return next(saved, first_learner(game))


def short_name(agent: str) -> str:
    return Path(agent).stem if agent.endswith(SUFFIX) else agent_label(agent)


def agent_choices(game: Game) -> list[Choice]:
    """The agents that can play now."""
    choices = [Choice("random", "Random")]
    if game.simultaneous:
        detail = "Plays it three times in five"
        choices += [Choice(f"biased:{move}", f"biased:{move}", detail) for move in game.move_names]
    else:
        for count in (100, 1000, 10_000):
            detail = f"Searches with {count:,} random playouts a move"
            choices.append(Choice(f"mcts:{count}", f"mcts:{count}", detail))
    for agent in saved_agents():
        if agent.plays(game):
            detail = f"{agent_label(agent.header.learner)}, {amount(agent.header.steps)} moves"
            choices.append(Choice(str(agent.path), agent.path.stem, detail))
    return choices


def learner_choices(prefix: str = "") -> list[Choice]:
    return [Choice(name, prefix + way.title, way.summary) for name, way in LEARNERS.items()]


def option_menus(gui: Gui, row: FRect, game: Game, choose: Callable[[Game], object]) -> None:
    def label(option: Option, value: float) -> str:
        return f"{value:g}×{value:g}" if option.name == "size" else f"{option.label} {value:g}"

    def choices(option: Option) -> list[Choice]:
        return [Choice(make_game(game, **{option.name: v}), label(option, v)) for v in option.menu]

    for box, option in zip(columns(row, len(game.options), gap=6), game.options, strict=True):
        shown = label(option, game.values[option.name])
        gui.dropdown(
            box, f"{game.family} {option.name}", shown, partial(choices, option), game, choose
        )


def game_menus(gui: Gui, column: FRect, game: Game, choose: Callable[[Game], object]) -> None:
    def families() -> list[Choice]:
        return [
            Choice(game if family == game.family else make_game(family), kind.family_title)
            for family, kind in GAMES.items()
        ]

    def change(chosen: Game) -> None:
        if chosen != game:
            choose(chosen)

    gui.dropdown(gui.labelled(column, "Game"), "game", game.family_title, families, game, change)
    if game.options:
        column.top, column.height = column.top - 8, column.height + 8
        option_menus(gui, cut_top(column, ROW, gap=14), game, change)
