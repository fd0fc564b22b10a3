"""The parts of the right-hand panel that Play, Learn and Replays share."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from pygame import FRect

from agents.values import Decision, MoveValues
from game.base import Game
from qscope.lab.scene import Entry
from qscope.render import theme
from qscope.render.canvas import Canvas, Point, columns, cut_bottom, cut_left, cut_top
from qscope.render.charts import draw_chart
from qscope.render.overlays import POLICY, VISITS, Q
from qscope.render.words import agent_label, amount, move_label, percent, signed
from qscope.ui.controls import Gui
from qscope.ui.regions import Region

EXPLORING = (
    "A ring is an exploring move: chance made the learner play something other than its best. "
    "A dot is a greedy move: its best."
)


def heading(gui: Gui, panel: FRect, title: str, subtitle: str) -> None:
    size = 22 if gui.canvas.width(title, 22, bold=True) <= panel.width else 18
    gui.canvas.text(title, cut_top(panel, 28, gap=2).midleft, size, bold=True, width=panel.width)
    row = cut_top(panel, 20, gap=12)
    gui.canvas.text(subtitle, row.midleft, 14, theme.MUTED, width=row.width)
    if gui.canvas.width(subtitle, 14) > row.width:
        gui.tip(row, subtitle)


def choice_mark(canvas: Canvas, at: Point, explored: bool | None) -> None:
    if explored:
        canvas.ring(at, 6, theme.EXPLORING, 2)
    elif explored is not None:
        canvas.disc(at, 3, theme.MUTED)


def _account(made: Decision) -> str:
    move, values = move_label(made.move), made.values
    if made.note or values is None or made.move not in values.moves:
        return made.note
    value, best = values.moves[made.move], move_label(values.best[0]) if values.best else ""
    if len(values.moves) == 1:
        return "It had no other move."
    if values.kind in ("fixed", "prediction"):
        return f"{move} had a chance of {percent(value.probability)}."
    if values.kind == "exact" and value.q is not None:
        top = next(iter(values.moves.values())).q
        return f"{move} is worth exactly {signed(value.q)}; " + (
            "none is better." if value.q == top else f"{best} was better."
        )
    if not best:
        unseen = not any(other.visits for other in values.moves.values())
        return (
            "A new position to it, so any move would do." if unseen else "It rated all moves alike."
        )
    if made.explored:
        return f"{move} had a {percent(value.probability)} chance; {best} was best."
    if made.move not in values.best:
        return f"{agent_label(values.source)} preferred {best}."
    if values.kind == "policy":
        return f"{move} was the most probable, at {percent(value.probability)}."
    if value.q is None:
        return f"{move} was untried; nothing tried looked better."
    return f"{move} was rated best, at Q {signed(value.q)}."


def card_height(game: Game) -> float:
    """In rock-paper-scissors an agent may have a pattern to tell of."""
    return 82 if game.simultaneous else 62


def decision_card(
    gui: Gui,
    box: FRect,
    game: Game,
    recent: Sequence[Decision],
    idle: str,
    with_values: bool = True,
) -> None:
    """What lay behind the latest move, or rather the latest learner's."""
    canvas = gui.canvas
    canvas.fill(box, theme.CONTROL, 8)
    inner = FRect(box.left + 14, box.top + 9, box.width - 28, 44)
    if not recent:
        canvas.paragraph(idle, inner.move(0, 3))
        return
    made = next((d for d in reversed(recent) if d.explored is not None or d.note), recent[-1])
    seat, row = game.seats[made.seat], cut_top(inner, 22, gap=2)
    deed = f"went {made.move}" if game.solo else f"played {move_label(made.move)}"
    title = seat + " " + {"pass": "passed", "swap": "swapped"}.get(made.move, deed)
    if made.explored is not None:
        strayed = "slipped" if made.note.startswith("A slip") else "explored"
        title = f"{seat} {strayed}" if made.explored else f"{title}, greedy"
        choice_mark(canvas, cut_left(row, 12, gap=8).center, made.explored)
        gui.tip(FRect(box.topleft, (box.width, 60)), EXPLORING)
    canvas.text(title, row.midleft, 16, theme.EXPLORING if made.explored else theme.TEXT, bold=True)
    inner.height = box.bottom - inner.top
    canvas.paragraph(_account(made) if with_values else made.note, inner, 14, theme.TEXT)


def room_for_values(panel: FRect, game: Game) -> FRect:
    return cut_top(panel, 46 + 26 * min(game.move_count, 7, int(panel.height // 100)), gap=14)


def value_table(
    gui: Gui, box: FRect, caption: str, values: MoveValues, played: str | None = None
) -> None:
    """The most liked moves, and the one `played`."""
    canvas, box = gui.canvas, box.copy()
    canvas.caption(caption, cut_top(box, 16, gap=2).midleft, box.width)
    if values.line:
        line = " ".join(map(move_label, values.line))
        canvas.text(
            f"Expects {line}", cut_bottom(box, 20).midleft, 14, theme.MUTED, width=box.width
        )
    header, has_q = cut_top(box, 18, gap=2), values.kind not in ("policy", "fixed")
    rights = box.right - 122, box.right - 62, box.right
    for overlay, title, right in zip(
        (Q, POLICY, VISITS), ("Q", "chance", "visits"), rights, strict=True
    ):
        if overlay is not Q or has_q:
            canvas.text(title, (right, header.centery), 13, theme.MUTED, align="right")
            gui.tip(FRect(right - 50, header.top, 50, header.height), overlay.meaning)
    moves = list(islice(values.moves, max(1, int(box.height // 26))))
    if played in values.moves and played not in moves:
        moves[-1] = played
    scale = max(1, *(abs(values.moves[move].q or 0) for move in moves))
    for move in moves:
        row, value = cut_top(box, 26), values.moves[move]
        y = row.centery
        if move == played:
            canvas.fill(row.inflate(12, -2), theme.CONTROL, 6)
        canvas.text(move_label(move), row.midleft, 15, bold=True)
        if has_q:
            axis, length = row.left + 96, 36 * (value.q or 0) / scale
            canvas.rule((axis, row.top), (axis, row.bottom), theme.RULE)
            bar = FRect(min(axis, axis + length), y - 6, abs(length), 12)
            canvas.fill(bar, theme.GOOD if length > 0 else theme.BAD, 3)
            canvas.text(
                "–" if value.q is None else signed(value.q), (rights[0], y), 15, align="right"
            )
        else:
            canvas.fill(FRect(row.left + 64, y - 6, 130 * value.probability, 12), theme.LIKELY, 3)
        canvas.text(percent(value.probability), (rights[1], y), 15, theme.MUTED, align="right")
        visits = "–" if value.visits is None else amount(value.visits) if value.visits else "never"
        canvas.text(visits, (rights[2], y), 15, theme.MUTED, align="right")


def outlook_chart(
    gui: Gui,
    panel: FRect,
    game: Game,
    log: Sequence[Entry],
    at: int | None = None,
    jump: Callable[[int], object] | None = None,
    analysis: Sequence[Entry] = (),
    mistakes: Sequence[int] = (),
) -> None:
    """What was expected before each move. Takes room from `panel` only if anything was."""
    recorded, analysed = (
        [(n, entry.outlook) for n, entry in enumerate(entries) if entry.outlook is not None]
        for entries in (log, analysis)
    )
    if game.simultaneous or not (recorded or analysed) or (game.solo and not jump):
        return
    canvas, last = gui.canvas, max(10, len(log))
    canvas.caption(f"Outlook for {game.seats[0]}", cut_top(panel, 16, gap=6).midleft)
    box = cut_top(panel, max(min(panel.height, 84), min(140, panel.height * 0.45)), gap=14)
    curves = {"Recorded": recorded, "Analysis": analysed} if recorded and analysed else {}
    if not analysed and len({log[n].source for n, _ in recorded}) > 1:  # one line would zigzag
        curves = {
            f"{name}'s view": [(n, y) for n, y in recorded if log[n].seat == seat]
            for seat, name in enumerate(game.seats)
        }
    heights = [y for _, y in (*recorded, *analysed)]
    span = (min(0, *heights), max(1, *heights)) if game.solo else (-1, 1)
    label = partial(signed, digits=0)
    place = draw_chart(
        canvas,
        box,
        curves or {"": recorded or analysed},
        span=span,
        label=label,
        last=last,
        latest=False,
    )
    for number, outlook in recorded:
        if log[number].explored:
            canvas.ring(place((number, outlook)), 4, theme.EXPLORING, 1.6)
    for number, outlook in analysed or recorded:
        if number in mistakes:
            canvas.disc(place((number, outlook)), 3.5, theme.BAD)
    (left, bottom), (right, top) = place((0, span[0])), place((last, span[1]))
    if at is not None:
        x = place((at, 0))[0]
        canvas.rule((x, top - 4), (x, bottom + 4), theme.TEXT)
    tip = f"The return expected before each move, for {game.seats[0]}. Rings are exploring moves."
    drag = (lambda at: jump(round((at[0] - left) / (right - left) * last))) if jump else None
    tip += " Dots are mistakes. Click to go there." * bool(jump)
    gui.add(Region("outlook", box, drag=drag, tip=tip))


class MoveList:
    """Two columns of moves that keep the latest, or the current, in view."""

    def __init__(self, gui: Gui, name: str) -> None:
        self.gui, self.name, self.followed = gui, name, (-1, 0.0)

    def draw(
        self,
        box: FRect,
        game: Game,
        log: Sequence[Entry],
        shown: int,
        jump: Callable[[int], object] | None = None,
    ) -> None:
        """`shown` decisions have been made; `jump` is told the index of a clicked one."""
        gui, box = self.gui, box.copy()
        title = cut_top(box, 16, gap=4)
        gui.canvas.caption("Moves", title.midleft)
        if any(entry.explored is not None for entry in log):
            for explored, text, x in (
                (False, "greedy", title.right - 136),
                (True, "exploring", title.right - 64),
            ):
                choice_mark(gui.canvas, (x, title.centery), explored)
                gui.canvas.text(text, (x + 11, title.centery), 13, theme.MUTED)
            gui.tip(title, EXPLORING)
        box.height = max(1, box.height // 24) * 24
        together = 1 + game.simultaneous  # decisions in one move
        blank = log[0].seat if log else 0  # the first cell, if the second player opens
        rows = math.ceil((len(log) + blank) / 2)
        with gui.scrolling(self.name, box) as column:
            whole = cut_top(column, rows * 24)
            first = max(0, int((box.top - whole.top) // 24))
            for number in range(first, min(rows, first + int(box.height // 24) + 1)):
                row = FRect(whole.left, whole.top + number * 24, whole.width, 24)
                gui.canvas.text(
                    f"{max(1, number * (2 // together) + 1 - blank)}.",
                    cut_left(row, 44).midleft,
                    14,
                    theme.MUTED,
                )
                for index, cell in zip(
                    range(2 * number - blank, len(log)), columns(row, 2), strict=False
                ):
                    if index >= 0:
                        self._draw_entry(cell, log[index], index, shown, jump)
        if (shown, box.height) != self.followed:
            self.followed = shown, box.height
            gui.offsets[self.name] = (math.ceil((shown + blank) / 2) + bool(jump)) * 24 - box.height
            gui.redraw_in()

    def _draw_entry(
        self,
        cell: FRect,
        entry: Entry,
        index: int,
        shown: int,
        jump: Callable[[int], object] | None,
    ) -> None:
        canvas = self.gui.canvas
        hovered = jump and self.gui.clickable(f"move {index + 1}", cell, partial(jump, index))
        if hovered or (jump and index == shown - 1):
            canvas.fill(cell, theme.CONTROL_HOVER if hovered else theme.CONTROL, 6)
        choice_mark(canvas, (cell.left + 13, cell.centery), entry.explored)
        ink = theme.EXPLORING if entry.explored else theme.TEXT if index < shown else theme.MUTED
        canvas.text(move_label(entry.move), (cell.left + 26, cell.centery), 15, ink)
