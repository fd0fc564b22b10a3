"""The menus of games, options and agents, and what a newcomer gets without choosing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from pygame import FRect

from agents.champion import LEVELS
from agents.engine import PREFIX, is_engine
from agents.exact.truth import why_unsolved
from agents.registry import LEARNERS, why_little
from game.base import Game, Option
from game.errors import QscopeError
from game.grid import Grid, shipped_maps
from game.registry import GAMES, make_game
from qscope.formats.agent_file import SUFFIX
from qscope.lab.champions import CHAMPION, champion_name, why_no_champion
from qscope.lab.library import check_agent, saved_agents, saved_maps
from qscope.lab.training import SELF_PLAY
from qscope.render.canvas import cut_top
from qscope.render.words import agent_label, amount
from qscope.ui.controls import ROW, Choice, Gui
from qscope.ui.dialogs import FileDialog, Prompt
from qscope.ui.preferences import preferences

SMALL = 100_000  # a table learns a game with no more states than this in moments
OWN = Choice("own", "Your own .py file…", "An update rule or a whole agent, in plain Python")
SCRIPTS: dict[str, None] = {}  # those that the user has named since the window opened
ENGINE = Choice(PREFIX, "An outside engine…", "GNU Go, KataGo or another that speaks GTP")
STRENGTHS = [
    Choice(level, f"{level} of {LEVELS}, {word}")
    for level, word in enumerate(("gentle", "easy", "fair", "strong", "full"), 1)
]
SEARCHES = [Choice(0, "Off"), *(Choice(n, f"{n:,} simulations") for n in (30, 100, 600, 3000))]


def first_learner(game: Game) -> str:
    """The method that suits the game best."""
    if game.simultaneous:
        return "reinforce"
    if game.state_count <= SMALL:
        return "q-learning"
    return "territory-td" if game.family == "go" else "linear-td"


def first_opponent(game: Game) -> str:
    """Whom a learner meets. Against itself in rock-paper-scissors there is little to see."""
    return f"biased:{game.move_names[0]}" if game.simultaneous else SELF_PLAY


def first_rival(game: Game) -> str:
    """The champion, the newest saved agent for this game, or a learner to train on the spot."""
    if not why_no_champion(game):
        return champion_name(preferences.level)
    saved = (
        str(agent.path)
        for agent in saved_agents()
        if agent.plays(game) and not agent.header.needs_code and agent.header.source == game.source
    )
    return next(saved, first_learner(game))


def short_name(agent: str) -> str:
    if is_engine(agent):
        return agent.strip()[len(PREFIX) :].strip()
    return Path(agent).stem if agent.endswith(SUFFIX) else agent_label(agent)


def agent_choices(game: Game) -> list[Choice]:
    """The agents that can play now."""
    choices = [Choice("random", "Random")]
    if not why_no_champion(game):
        choices.insert(0, Choice(CHAMPION, "Champion", "It comes with Qscope, trained"))
    if not why_unsolved(game):
        choices.append(Choice("perfect", "Perfect", "A solver: it never makes a mistake"))
    if game.name == "grid:walk":
        choices.append(Choice("only:left+right", "only:left+right", "Left or right, at random"))
    if game.simultaneous:
        detail = "Plays it three times in five"
        choices += [Choice(f"biased:{move}", f"biased:{move}", detail) for move in game.move_names]
    else:
        for count in (100, 1000, 10_000):
            detail = f"Searches with {count:,} random playouts a move"
            choices.append(Choice(f"mcts:{count}", f"mcts:{count}", detail))
    for agent in saved_agents():
        if agent.plays(game) and not agent.header.needs_code:
            detail = f"{agent_label(agent.header.learner)}, {amount(agent.header.steps)} moves"
            choices.append(Choice(str(agent.path), agent.path.stem, detail))
    return choices


def has_opinions(agent: str) -> bool:
    return agent != "random" and not agent.startswith(("biased:", "only:", PREFIX))


def engine_prompt(game: Game, accept: Callable[[str], object]) -> Prompt:
    def check(command: str) -> None:
        check_agent(PREFIX + command, game)
        accept(PREFIX + command.strip())

    note = "The command that starts a Go program in its GTP mode."
    return Prompt("An outside engine", note, "gnugo --mode gtp --chinese-rules", "Start", check)


def learner_choices(game: Game, prefix: str = "") -> list[Choice]:
    reasons = {name: way.family.why_not(game) for name, way in LEARNERS.items()}
    ours = [
        Choice(
            name,
            prefix + way.title,
            reasons[name] or why_little(name, game) or way.summary,
            not reasons[name],
        )
        for name, way in LEARNERS.items()
    ]
    return [*ours, *(Choice(name, agent_label(name), name) for name in SCRIPTS), OWN]


def script_dialog(accept: Callable[[str], object]) -> FileDialog:
    note = "It will be run as a program. 'qscope check FILE.py --new' writes one to start from."
    return FileDialog("Your own learner or agent", note, "", "Run", accept, kinds=[".py"])


def _option_choices(game: Game, option: Option) -> list[Choice]:
    choices = []
    for value in option.menu:
        # A new size drops a handicap that does not fit it; any other misfit is not offered.
        for base in (game, make_game(game.family))[: 1 + (option is game.options[0])]:
            with suppress(QscopeError):
                choices.append(Choice(make_game(base, **{option.name: value}), option.words(value)))
                break
    return choices


def _map_choices() -> list[Choice]:
    shipped = [Choice(f"grid:{name}", make_game(f"grid:{name}").title) for name in shipped_maps()]
    return [*shipped, *(Choice(f"grid:{path}", path.stem) for path in saved_maps())]


def has_options(game: Game) -> bool:
    return bool(game.options) or isinstance(game, Grid)


def option_menus(gui: Gui, row: FRect, game: Game, choose: Callable[[Game], object]) -> None:
    if isinstance(game, Grid):
        gui.dropdown(
            row, "map", game.title, _map_choices, game.name, lambda name: choose(make_game(name))
        )
    labels = [option.words(game.values[option.name]) for option in game.options]
    for box, label, option in zip(gui.shares(row, labels, 4), labels, game.options, strict=True):
        choices = partial(_option_choices, game, option)
        gui.dropdown(
            box, f"{game.family} {option.name}", label, choices, game, choose, option.label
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
    if has_options(game):
        column.top, column.height = column.top - 8, column.height + 8
        option_menus(gui, cut_top(column, ROW, gap=14), game, change)
