"""The Replays tab's right-hand column: what was thought and said at the moment on show."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from pygame import FRect

from agents.values import MoveValues
from qscope.lab.reviewing import Opened
from qscope.lab.scene import Frame
from qscope.render import theme
from qscope.render.canvas import LINE_HEIGHT, cut_left, cut_right, cut_top
from qscope.render.words import agent_label, move_label, percent, result_title, signed
from qscope.ui import choices, panels
from qscope.ui.controls import Button, Choice, Gui

if TYPE_CHECKING:
    from qscope.ui.replays import ReplayScreen

FACTS = {"EV": "", "RO": "Round ", "PC": "", "DT": "", "RU": "Rules: ", "GC": ""}


def draw_panel(screen: "ReplayScreen", panel: FRect, opened: Opened, frame: Frame) -> None:
    gui, game, ply = screen.gui, frame.scene.game, frame.scene.ply
    size = 1 + game.simultaneous
    seats = zip(game.seats, opened.summary.players, ("BR", "WR"), strict=False)
    players = " · ".join(
        f"{seat}: {agent_label(name)} {opened.facts.get(rank, '')}".strip()
        for seat, name, rank in seats
        if name != seat
    )
    word = "Throw" if game.simultaneous else "Move"
    panels.heading(gui, panel, f"{word} {ply} of {screen.last}", players or game.title)
    _draw_analyst(screen, cut_top(panel, 32, gap=12), opened)
    if opened.branches:
        _draw_branches(screen, cut_top(panel, 32, gap=12), opened, ply)
    height = min(150, panel.height * 0.24) if opened.comments else panels.card_height(game)
    box = cut_top(panel, height, gap=14)
    if said := _said(opened, frame, screen):
        _draw_comment(gui, box, said, ply)
    else:
        idle = "Step through the game with the arrow keys."
        panels.decision_card(gui, box, game, frame.recent, idle)
    analysed = screen.moment.analysed.values if screen.moment and screen.moment.analysed else {}
    recorded = screen.moment.frame.values if screen.moment else {}
    if opened.summary.final.ply == ply or recorded or screen.analyst or not opened.comments:
        _draw_values(screen, panels.room_for_values(panel, game), opened, frame, recorded, analysed)
    other = screen.analysis.log if screen.analysis else ()
    marks = [mistake.index for mistake in screen.mistakes]
    panels.outlook_chart(gui, panel, game, opened.log, ply, screen.go_to, other, marks)
    if panel.height > 44:
        jump = lambda index: screen.go_to(index // size + 1)  # noqa: E731
        screen.moves.draw(panel, game, opened.log, ply * size, jump)


def _draw_analyst(screen: "ReplayScreen", row: FRect, opened: Opened) -> None:
    gui, game = screen.gui, opened.summary.final.game

    def analysts() -> list[Choice]:
        able = [c for c in choices.agent_choices(game) if choices.has_opinions(c.value)]
        return [Choice("", "Nobody"), *able]

    gui.canvas.text("Analyse with", cut_left(row, 88).midleft, 14, theme.MUTED)
    label = choices.short_name(screen.analyst) or "Nobody"
    done = len(screen.analysis.log) if screen.analysis else 0
    if screen.analyst and done < len(opened.log):
        label += f" · {percent(done / len(opened.log))}"
    tip = "Any agent goes over the game, and its values stand beside the recorded ones."
    gui.dropdown(row, "analyst", label, analysts, screen.analyst, screen.analyse, tip)


def _draw_branches(screen: "ReplayScreen", row: FRect, opened: Opened, ply: int) -> None:
    gui, branches = screen.gui, opened.branches.get(ply, ())
    gui.canvas.text("Variations", cut_left(row, 88).midleft, 14, theme.MUTED)
    if not branches:
        fork = min((at for at in opened.branches if at > ply), default=min(opened.branches))
        gui.button(row, Button(f"After move {fork}", partial(screen.go_to, fork), "Go there."))
        return
    following = [entry.move for entry in opened.log[ply : ply + 1]] or [""]
    alike = [branch.line for branch in branches if branch.move == following[0]]
    current = opened.place.line if opened.place.line in alike else next(iter(alike), None)
    offered = [Choice(line, move_label(move) or "Setup") for line, move in branches]
    if len(offered) > 4:
        label = f"{move_label(following[0]) or 'Setup'}, one of {len(offered)}"
        numbered = [c._replace(label=f"{n}. {c.label}") for n, c in enumerate(offered, 1)]
        gui.dropdown(row, "variation", label, lambda: numbered, current, screen.follow)
        return
    for line, label, *_ in offered:
        button = Button(label, partial(screen.follow, line), "Go on this way.", line == current)
        gui.button(cut_left(row, 50, gap=6), button, f"variation {line}")


def _said(opened: Opened, frame: Frame, screen: "ReplayScreen") -> str:
    ply = frame.scene.ply
    facts = [label + opened.facts[name] for name, label in FACTS.items() if name in opened.facts]
    lines = [opened.summary.title, " · ".join(facts)] if ply == 0 else []
    for mistake in screen.mistakes:
        if mistake.index == ply:
            played, better = move_label(mistake.move), move_label(mistake.better)
            lines.append(f"{played} is a mistake: {better} is better by {mistake.cost:.2f}.")
    return "\n".join(filter(None, [*lines, opened.comments.get(ply, "")]))


def _draw_comment(gui: Gui, box: FRect, text: str, ply: int) -> None:
    gui.canvas.fill(box, theme.CONTROL, 8)
    inner = box.inflate(-28, -16)
    name = f"comment {ply}"
    gui.offsets = {k: v for k, v in gui.offsets.items() if k == name or not k.startswith("comment")}
    for line, row in gui.rows(name, inner, gui.canvas.lines(text, inner.width), 14 * LINE_HEIGHT):
        gui.canvas.text(line, row.midleft, 14, width=row.width)


def _draw_values(
    screen: "ReplayScreen",
    box: FRect,
    opened: Opened,
    frame: Frame,
    recorded: Mapping[int, MoveValues],
    analysed: Mapping[int, MoveValues],
) -> None:
    gui, game, ply = screen.gui, frame.scene.game, frame.scene.ply
    for seat in sorted({*recorded, *analysed})[:1]:
        played = opened.log[ply * (1 + game.simultaneous) + seat * game.simultaneous].move
        if seat in recorded and seat in analysed:
            _draw_comparison(screen, box, (recorded[seat], analysed[seat]), played)
        else:
            seen = recorded.get(seat) or analysed[seat]
            verb = "saw" if recorded else "sees"
            caption = f"What {agent_label(seen.source)} {verb} for {game.seats[seat]}"
            panels.value_table(gui, box, caption, seen, played)
        return
    text = "Thinking…" if screen.analyst else "No values were recorded. An agent can analyse it."
    if ply == screen.last:
        result = frame.scene.result
        text = (
            f"{result_title(frame.scene)}. {result.detail}." if result else "The record ends here."
        )
    gui.canvas.paragraph(text, box, 15)


def _draw_comparison(
    screen: "ReplayScreen", box: FRect, views: tuple[MoveValues, MoveValues], played: str
) -> None:
    """A column for each. Its heading puts it on the board."""
    gui, header = screen.gui, cut_top(box, 28, gap=6)
    room = max(1, int(box.height // 26))
    ranked = (
        move for pair in zip(*(islice(v.moves, room) for v in views), strict=False) for move in pair
    )
    moves = list(dict.fromkeys(ranked))[:room]
    moves[-1] = moves[-1] if played in moves else played
    places = [cut_right(header, 112, gap=6) for _ in views][::-1]
    for place, title, on in zip(places, ("Recorded", "Analysis"), (False, True), strict=True):
        tip = f"The values of {views[on].source}. Click to see them on the board."
        show = partial(screen.show_analysis, on)
        gui.button(place, Button(title, show, tip, screen.shows_analysis == on))
    for move in moves:
        row = cut_top(box, 26)
        if move == played:
            gui.canvas.fill(row.inflate(12, -2), theme.CONTROL, 6)
        gui.canvas.text(move_label(move), row.midleft, 15, bold=True)
        for place, view in zip(places, views, strict=True):
            value, best = view.moves.get(move), move in view.best
            text = "–" if value is None or value.q is None else signed(value.q)
            text = (
                percent(value.probability) if value and view.kind in ("policy", "fixed") else text
            )
            at = place.centerx, row.centery
            gui.canvas.text(text + ", best" * best, at, 15, bold=best, align="centre")
