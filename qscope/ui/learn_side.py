"""The Learn tab's left-hand column: what learns what, its settings, and what to do with it."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from agents.registry import method_of
from agents.settings import LEARNED, Knob
from game.grid import Grid
from qscope.lab.training import SELF_PLAY
from qscope.render.canvas import cut_bottom, cut_top
from qscope.render.words import agent_label
from qscope.ui import choices
from qscope.ui.controls import ROW, Button, Choice
from qscope.ui.knobs import draw_knob

if TYPE_CHECKING:
    from qscope.ui.learn import LearnScreen

ALONE = Choice("", "Nothing", "One learner, on its own.")


def draw_side(screen: "LearnScreen", column: FRect) -> None:
    gui, game, methods = screen.gui, screen.game, screen.methods
    _draw_actions(screen, column)
    choices.game_menus(gui, column, game, lambda chosen: screen.begin(chosen, *methods))
    learners, beside = partial(choices.learner_choices, game), [*methods, ""][1]
    gui.dropdown(
        gui.labelled(column, "Learner"),
        "learner",
        agent_label(methods[0]),
        learners,
        methods[0],
        lambda method: screen.begin(game, method, *methods[1:]),
    )
    if screen.editor.is_open and isinstance(game, Grid):
        screen.editor.draw(column, game, screen.save_map)
        return
    with gui.scrolling("settings", column) as rows:
        gui.dropdown(
            gui.labelled(rows, "Beside it, same seed"),
            "beside",
            agent_label(beside) or ALONE.label,
            lambda: [ALONE, *learners()],
            beside,
            screen.compare,
            "A second learner, or the same one with other settings.",
        )
        _draw_surroundings(screen, rows)
        if len(methods) > 1:
            aims = zip(
                (None, 0, 1), ("Both", "First", "Second"), ("both", *screen.titles), strict=True
            )
            tip = "Settings, the inspector and the buttons below are for {}."
            buttons = [
                Button(
                    label,
                    partial(setattr, screen, "chosen", run),
                    tip.format(name),
                    run == screen.chosen,
                )
                for run, label, name in aims
            ]
            gui.segments(cut_top(rows, 30, gap=12), buttons)
        if any(screen.knobs):
            _draw_settings(screen, rows)


def _draw_actions(screen: "LearnScreen", column: FRect) -> None:
    gui, ready = screen.gui, screen.ready and not screen.focus.status.trouble
    name = screen.titles[screen.chosen or 0]
    label = "Walk it yourself" if screen.game.solo else "Play against it"
    play = Button(
        label, screen.play_against_it if ready else None, f"Save {name} and start a game.", True
    )
    gui.button(cut_bottom(column, ROW, gap=6), play)
    gui.button(
        cut_bottom(column, 32, gap=6),
        screen.beat_button(screen.beat if ready else None, name, screen.game),
    )
    keeping = [
        Button("Save", screen.save if ready else None, f"Save {name} among your agents."),
        Button("Growing up", screen.watch_it_grow if ready else None, "Games from along its run."),
        Button("Curves…", screen.ask_export if screen.ready else None, "Export the charts."),
    ]
    gui.segments(cut_bottom(column, 32, gap=12), keeping)


def _draw_surroundings(screen: "LearnScreen", rows: FRect) -> None:
    gui, opponent = screen.gui, screen.opponent
    if screen.game.solo:
        edit = partial(setattr, screen.editor, "is_open", True) if screen.ready else None
        tip = "Paint cells and rewards while it goes on learning."
        gui.button(cut_top(rows, ROW, gap=14), Button("Edit the map", edit, tip))
        return
    gui.dropdown(
        gui.labelled(rows, "Practises against"),
        "opponent",
        "Itself" if opponent == SELF_PLAY else choices.short_name(opponent),
        lambda: [Choice(SELF_PLAY, "Itself"), *choices.agent_choices(screen.game)],
        opponent,
        screen.face,
    )


def _policies(screen: "LearnScreen") -> list[Choice]:
    game = screen.game
    fixed = [
        choice._replace(label=f"Predict {choice.label}")
        for choice in choices.agent_choices(game)
        if choice.value == "random"
        or choice.value.startswith(("biased:", "only:"))
        or (game.listable and not choice.value.startswith(("mcts:", "champion")))
    ]
    return [Choice(LEARNED, "Learned", "It learns to play: control, not prediction."), *fixed]


def _draw_settings(screen: "LearnScreen", rows: FRect) -> None:
    alone = screen.opponent == SELF_PLAY and not screen.game.simultaneous
    knobs: dict[str, tuple[Knob, list[object]]] = {}
    for run in screen.aimed:
        settings, networked = screen.settings[run], method_of(screen.methods[run]).family.networked
        for knob in screen.knobs[run]:
            if knob.matters_with(settings) and (knob.name != "games" or networked or not alone):
                knobs.setdefault(knob.name, (knob, []))[1].append(settings[knob.name])
    places = {k.name: n for run in screen.aimed[::-1] for n, k in enumerate(screen.knobs[run])}
    knobs = dict(sorted(knobs.items(), key=lambda entry: places[entry[0]]))
    if "policy" in knobs:
        knob, (policy, *_) = knobs.pop("policy")
        label = "Learned" if policy == LEARNED else f"Predict {choices.short_name(str(policy))}"
        box, offer = screen.gui.labelled(rows, knob.label), partial(_policies, screen)
        screen.gui.dropdown(
            box, "policy", label, offer, policy, partial(screen.predict, knob), knob.meaning
        )
    for live in (True, False):
        group = [(knob, values) for knob, values in knobs.values() if knob.live == live]
        if group and not live:
            cut_top(rows, 6)
            screen.gui.canvas.caption("From the next restart", cut_top(rows, 16, gap=10).midleft)
        for knob, values in group:
            draw_knob(screen.gui, rows, knob, values, partial(screen.change, knob))
    again = partial(screen.begin, screen.game, *screen.methods)
    screen.gui.button(cut_top(rows, ROW), Button("Restart with the preset", again))
