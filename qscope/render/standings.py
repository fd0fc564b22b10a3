"""A match's cross-table, and its ratings with their intervals."""

from collections.abc import Sequence

from pygame import FRect

from qscope.lab.arena import Standings
from qscope.render import theme
from qscope.render.canvas import Canvas, columns, cut_left, cut_right, cut_top
from qscope.render.words import agent_label, percent, signed

NAMES = 250  # the width of the column of names


def _draw_name(canvas: Canvas, row: FRect, rank: int, name: str) -> None:
    cell = cut_left(row, NAMES, gap=8)
    canvas.text(str(rank), cut_left(cell, 22, gap=10).midright, 14, theme.MUTED, align="right")
    canvas.text(agent_label(name), cell.midleft, 15, width=cell.width)


def draw_ratings(canvas: Canvas, column: FRect, standings: Standings) -> None:
    """Takes its room off the top of `column`."""
    ranking = standings.ranking
    canvas.caption("Elo rating, with its 95% interval", cut_top(column, 20, gap=6).midleft)
    low = min(rating - margin for _, rating, margin in ranking)
    high = max(rating + margin for _, rating, margin in ranking)
    for rank, (agent, rating, margin) in enumerate(ranking, 1):
        row = cut_top(column, 32)
        _draw_name(canvas, row, rank, standings.names[agent])
        canvas.text(f"± {margin:.0f}", cut_right(row, 48, gap=6).midleft, 14, theme.MUTED)
        canvas.text(
            signed(rating, 0), cut_right(row, 52, gap=12).midright, 16, bold=True, align="right"
        )
        left, middle, right = (
            row.left + (value - low) / (high - low) * row.width
            for value in (rating - margin, rating, rating + margin)
        )
        canvas.rule(row.midleft, row.midright, theme.CONTROL)
        bar = FRect(left, row.centery - 5, right - left, 10)
        canvas.fill(bar, theme.mix(theme.PANEL, theme.ACCENT, 0.4), 5)
        canvas.disc((middle, row.centery), 6, theme.ACCENT)


def draw_cross_table(
    canvas: Canvas, column: FRect, standings: Standings
) -> Sequence[tuple[FRect, str]]:
    """Takes its room off the top of `column`. Returns each cell with its tally in words."""
    order, games, tips = [agent for agent, *_ in standings.ranking], standings.games, []
    header = cut_top(column, 20, gap=6)
    canvas.caption("Score against", cut_left(header, NAMES, gap=8).midleft)
    header.width = min(header.width, 130 * len(order))
    for rank, cell in enumerate(columns(header, len(order), 4), 1):
        canvas.text(str(rank), cell.center, 14, theme.MUTED, align="centre")
    for rank, agent in enumerate(order, 1):
        row = cut_top(column, 46, gap=4)
        _draw_name(canvas, row, rank, standings.names[agent])
        row.width = header.width
        for rival, cell in zip(order, columns(row, len(order), 4), strict=True):
            if not games[agent, rival]:
                canvas.fill(cell, theme.BACKGROUND, 6)
                continue
            score = standings.points[agent, rival] / games[agent, rival]
            fill = theme.value_colour(2 * score - 1)
            tally = (
                standings.wins[agent, rival],
                standings.draws[agent, rival],
                standings.wins[rival, agent],
            )
            canvas.fill(cell, fill, 6)
            ink, (x, y), roomy = theme.ink_on(fill), cell.center, cell.width > 76
            canvas.text(
                percent(score),
                (x, y - 8 * roomy),
                16 if roomy else 13,
                ink,
                bold=True,
                align="centre",
            )
            canvas.text("{}–{}–{}".format(*tally) * roomy, (x, y + 11), 12, ink, align="centre")
            names = agent_label(standings.names[agent]), agent_label(standings.names[rival])
            tips.append((cell, "{} against {}: {} won, {} drawn, {} lost.".format(*names, *tally)))
    return tips
