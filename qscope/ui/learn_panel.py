"""The right-hand panel of a training run: where it stands, its latest step, and the charts."""

from collections.abc import Callable
from statistics import median

from pygame import FRect

from agents.values import Update
from game.base import Game
from qscope.lab.learning import LearnCharts, LearnFrame, LearnStatus
from qscope.render import theme
from qscope.render.canvas import columns, cut_bottom, cut_top
from qscope.render.charts import draw_chart, wants_log_axis
from qscope.render.words import amount, percent, plain, reading, signed
from qscope.ui.controls import Gui
from qscope.ui.panels import decision_card, heading

READINGS = {
    "exploitability": (
        "Exploitability",
        "What an opponent who knew its policy would win a throw: 0 at best, 1 at worst.",
    ),
    "td_error": ("TD error", "The mean size of δ, the gap between a Q-value and its target."),
    "loss": ("Loss", "Half the mean squared gap between the network's Q-values and their targets."),
    "value_loss": ("Value loss", "Half the mean squared error of its guess at the return."),
    "epsilon": ("Exploration ε", "The chance of playing a move at random."),
    "entropy": ("Entropy", "How spread out its policy is; 0 means always one move."),
}


def draw_learn_panel(
    gui: Gui,
    panel: FRect,
    game: Game,
    title: str,
    status: LearnStatus,
    shown: LearnFrame,
    charts: LearnCharts,
) -> None:
    unit = "episodes" if game.solo else "games"
    facts = f"{amount(status.steps)} moves · {amount(status.episodes)} {unit}"
    heading(gui, panel, title, facts + (f" · {amount(status.rate)} moves/s" if status.rate else ""))
    card = cut_top(panel, 128 if shown.update else 62, gap=14)
    decision_card(
        gui,
        card,
        game,
        shown.frame.recent,
        "A new game begins. The colours are what it believes now.",
    )
    if shown.update:
        _draw_update(gui, FRect(card.left + 14, card.top + 60, card.width - 28, 60), shown.update)

    log = wants_log_axis(charts.readings)
    _draw_states(gui, cut_bottom(panel, panel.height * 0.25, gap=12), game, status, charts, log)
    names = [name for name in READINGS if name in charts.readings]
    pairs = [names[:-2], names[-2:]] if len(names) > 2 else [names]
    for pair in reversed(pairs):
        row = cut_bottom(panel, panel.height * (0.36 if len(pairs) == 1 else 0.3), gap=12)
        for box, name in zip(columns(row, len(pair) or 1), pair, strict=False):
            label, meaning = READINGS[name]
            gui.tip(box, meaning)
            _chart_title(gui, box, label, reading(charts.readings[name][-1][1]))
            span = (0, 1) if name in ("epsilon", "exploitability") else None
            draw_chart(
                gui.canvas, box, {"": charts.readings[name]}, span=span, log=log, last=status.steps
            )

    _draw_scores(gui, panel, game, status, charts, log)


def _draw_scores(
    gui: Gui, box: FRect, game: Game, status: LearnStatus, charts: LearnCharts, log: bool
) -> None:
    scored = "throw" if game.simultaneous else "game"
    title = "Score against biased players" if game.simultaneous else "Score against fixed opponents"
    tip = f"Its score over {charts.games} games. A won {scored} counts 1 and a draw ½."
    span = 0.0, 1.0
    label: Callable[[float], str] = percent
    if game.solo:
        title, label = "Return of an episode", plain
        tip = (
            f"The mean of {charts.games} episodes with no exploring, and of its latest in training."
        )
        # The first episodes are off the scale, or they would flatten all the rest.
        returns = [[value for _, value in curve] for curve in charts.scores.values() if curve] or [
            [0.0]
        ]
        high, usual = (
            max(map(max, returns)),
            min(median(curve[len(curve) // 2 :]) for curve in returns),
        )
        low = max(min(map(min, returns)), high - 3 * max(high - usual, abs(high)))
        span = min(low, high - (0.2 * abs(high) or 1)), high
    gui.tip(box, tip)
    _chart_title(gui, box, title, "")
    scores = {name.removeprefix("biased:"): curve for name, curve in charts.scores.items()}
    draw_chart(
        gui.canvas, box, scores, span=span, label=label, log=log, unit="moves", last=status.steps
    )


def _chart_title(gui: Gui, box: FRect, title: str, value: str) -> None:
    row = cut_top(box, 16, gap=5)
    taken = gui.canvas.text(value, row.midright, 13, bold=True, align="right")
    gui.canvas.caption(title, row.midleft, row.width - taken - 4)


def _draw_states(
    gui: Gui, box: FRect, game: Game, status: LearnStatus, charts: LearnCharts, log: bool
) -> None:
    about = "about " if status.forgetting else ""
    total = f"{game.state_count:,}" if game.state_count < 10**5 else amount(game.state_count)
    seen = f"{status.states:,}" if status.states < 10**5 else amount(status.states)
    full = (
        " Its memory is full, so it forgets the least used, and the count is an estimate."
        * status.forgetting
    )
    gui.tip(box, f"The distinct positions it has met, of all that this game can have.{full}")
    _chart_title(gui, box, "States seen", f"{about}{seen} of {total}")
    curve = {"": charts.readings.get("states", [])}
    draw_chart(gui.canvas, box, curve, label=amount, log=log, last=status.steps)


def _draw_update(gui: Gui, box: FRect, update: Update) -> None:
    def term(value: float) -> str:
        text = signed(value).removeprefix("+")
        return f"({text})" if text.startswith("−") else text

    gui.tip(
        box,
        "target = r + γ·max Q(s′,·), negated when the other player moves next.\n"
        "δ = target − Q(s,a)\nQ(s,a) ← Q(s,a) + α·δ",
    )
    rows = (
        (
            "target",
            f"= {term(update.reward)} + {update.gamma:.2f} × {term(update.ahead)}",
            update.target,
        ),
        ("δ", f"= {term(update.target)} − {term(update.old)}", update.delta),
        ("Q", f"← {term(update.old)} + {update.alpha:.2f} × {term(update.delta)}", update.new),
    )
    for name, working, value in rows:
        row = cut_top(box, 20)
        gui.canvas.text(name, row.midleft, 14, theme.MUTED)
        gui.canvas.text(working, (row.left + 44, row.centery), 14, theme.MUTED)
        gui.canvas.text(f"= {signed(value)}", row.midright, 14, bold=True, align="right")
