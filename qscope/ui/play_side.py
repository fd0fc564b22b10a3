"""The Play tab's left-hand column: the game, its seats, and how the agents play."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from agents.engine import is_engine
from agents.registry import is_built_in
from qscope.lab.champions import CHAMPION, champion_level
from qscope.lab.seating import HUMAN
from qscope.render.canvas import cut_bottom, cut_top
from qscope.ui import choices
from qscope.ui.controls import ROW, Button, Choice
from qscope.ui.play_panel import AFTER, ALWAYS, OFF, seat_label

if TYPE_CHECKING:
    from qscope.ui.play import PlayScreen

SHOWING = {
    ALWAYS: "Show the agent's values before every move.",
    AFTER: "Choose first; then see what the agent made of that choice.",
    OFF: "Just play.",
}


def draw_menus(screen: "PlayScreen", column: FRect) -> None:
    def agents(seat: int) -> list[Choice]:
        offered = [
            *choices.agent_choices(screen.game),
            *[choices.ENGINE] * (screen.game.family == "go"),
            *choices.learner_choices(screen.game, "New "),
        ]
        if seat < len(screen.game.seats):
            return [Choice(HUMAN, "You"), *offered]
        return [
            choice
            for choice in offered
            if choice.value == "perfect" or not is_built_in(choice.value)
        ]

    choices.game_menus(screen.gui, column, screen.game, screen.change_game)
    advised = screen.game.solo and not screen.watching
    for seat, name in enumerate((*screen.game.seats, *["Values from"] * advised)):
        box, agent = screen.gui.labelled(column, name), screen.seats[seat]
        label, choose = seat_label(agent, screen.seats), partial(screen.change_seat, seat)
        screen.gui.dropdown(
            box,
            f"seat {seat}",
            label,
            partial(agents, seat),
            CHAMPION if champion_level(agent) else agent,
            choose,
        )


def draw_side(screen: "PlayScreen", column: FRect) -> None:
    gui = screen.gui
    gui.button(cut_bottom(column, ROW, gap=8), Button("New game", screen.new_game, primary=True))
    if not screen.game.solo:
        swap = partial(screen.begin, screen.game, screen.seats[::-1])
        tip = "A new game from the other side."
        gui.button(cut_bottom(column, ROW, gap=8), Button("Swap seats", swap, tip))
    if rivals := [
        seat for seat, name in enumerate(screen.seats) if name != HUMAN and not is_engine(name)
    ]:
        beat = (
            partial(screen.start_beating, rivals[-1])
            if screen.view and not screen.failure
            else None
        )
        name = seat_label(screen.seats[rivals[-1]], screen.seats)
        gui.button(cut_bottom(column, ROW, gap=8), screen.beat_button(beat, name, screen.game))
    draw_menus(screen, column)
    for level in [*filter(None, map(champion_level, screen.seats))][
        : not screen.game.solo or screen.watching
    ]:
        tip = "Below 5 it makes some moves at random. From 4 it searches before it moves."
        box = cut_top(column, 40, gap=10)
        gui.stepped_slider(box, "Champion's level", choices.STRENGTHS, level, screen.set_level, tip)
    if screen.view and screen.view.can_search:
        tip = "Off, it is the bare learner. On, its values guide a search before each move."
        box = cut_top(column, 40, gap=10)
        gui.stepped_slider(box, "Search", choices.SEARCHES, screen.search, screen.set_search, tip)
    if screen.view and screen.view.has_learner:
        tip = "The chance that a learner plays a move at random instead of its best."
        box = cut_top(column, 40, gap=14)
        gui.slider(
            box, "Exploration ε", f"{screen.epsilon:.2f}", screen.epsilon, screen.set_epsilon, tip
        )
    modes = [
        Button(mode, partial(screen.show_values, mode), SHOWING[mode], mode == screen.mode)
        for mode in screen.modes_offered()
    ]
    gui.segments(gui.labelled(column, "Show values"), modes)
    if column.height > 60:
        gui.canvas.caption("Rules", cut_top(column, 24).midleft)
        gui.canvas.paragraph(screen.game.summary, column)
