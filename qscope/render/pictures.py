"""A recorded game as a still or a moving picture, fit for a slide."""

import io
import math

import pygame
from PIL import Image
from pygame import FRect

from qscope.formats.replay import Replay
from qscope.lab.moments import frame_at
from qscope.lab.scene import Frame
from qscope.render import theme
from qscope.render.canvas import Canvas, cut_bottom, cut_top
from qscope.render.field_overlays import draw_field, field_ends, numbers_cells, value_span
from qscope.render.looks import make_look
from qscope.render.looks.base import STILL, Look
from qscope.render.looks.tiles import Tiles
from qscope.render.overlays import (
    BEST,
    POLICY,
    Overlay,
    draw_legend,
    draw_overlay,
    holdings,
    legend_ends,
    why_not,
)
from qscope.render.words import agent_label, move_label, result_title

WIDTH = 640  # layout units
HEADER, FOOTER, MARGIN = 58, 30, 16
MOST_FRAMES = 400  # a longer game shows every second move, or third


def _draw_values(canvas: Canvas, look: Look, frame: Frame, wanted: Overlay, legend: FRect) -> None:
    game, field = frame.scene.game, frame.everywhere
    has = holdings(frame.values, field)
    if has is None:
        return
    overlay = POLICY if why_not(wanted, has, game) else wanted
    if field and isinstance(look, Tiles):
        span = value_span(look, overlay, [field])
        draw_field(canvas, look, overlay, field, span)
        look.draw_walker(canvas, frame, STILL, theme.ACCENT, numbers_cells(look, overlay, field))
        draw_legend(canvas, legend, overlay, field_ends(overlay, span), [])
        return
    for seat, seen in frame.values.items():
        draw_overlay(canvas, look, frame.scene, overlay, seen, seat, None)
    whose = game.seats[min(frame.values)] if len(frame.values) == 1 else "each"
    draw_legend(canvas, legend, overlay, legend_ends(overlay, whose), [BEST])


def _caption(replay: Replay, frame: Frame) -> str:
    scene = frame.scene
    if scene.result:
        return f"{result_title(scene)} · {scene.result.detail}"
    word = "Throw" if scene.game.simultaneous else "Move"
    last = replay.turns[scene.ply - 1] if scene.ply else ()
    played = " – ".join(
        move_label(made.move) + ", exploring" * bool(made.explored) for made in last
    )
    return f"{word} {scene.ply}: {played}" if played else "The start"


def _picture(replay: Replay, ply: int, overlay: Overlay | None, scale: float) -> Image.Image:
    frame, game = frame_at(replay, ply), replay.game
    side = WIDTH - 2 * MARGIN
    high = math.ceil(make_look(game, FRect(0, 0, side, side)).box.height)
    size = WIDTH * scale, (high + HEADER + MARGIN + FOOTER * bool(overlay)) * scale
    canvas = Canvas(pygame.Surface(size, depth=32), scale)
    canvas.surface.fill(theme.BACKGROUND)
    page = FRect(MARGIN, 0, side, canvas.box.height - MARGIN)
    header, legend = cut_top(page, HEADER), cut_bottom(page, FOOTER * bool(overlay)).move(0, 8)
    names = [agent_label(name) for name in replay.players]
    players = " · ".join(f"{seat}: {name}" for seat, name in zip(game.seats, names, strict=True))
    at = header.left, header.top + 20
    taken = canvas.text(_caption(replay, frame), at, 19, bold=True, width=side)
    if side - taken > 120:
        title, right = replay.title or game.title, (header.right, at[1])
        canvas.text(title, right, 14, theme.MUTED, align="right", width=side - taken - 20)
    canvas.text(players, (header.left, header.top + 42), 14, theme.MUTED, width=side)
    look = make_look(game, page.inflate(0, side - high))
    look.draw(canvas, frame)
    look.draw_players(canvas, [(name, "") for name in names])
    if overlay:
        _draw_values(canvas, look, frame, overlay, legend)
    return Image.frombytes("RGB", canvas.surface.size, pygame.image.tobytes(canvas.surface, "RGB"))


def _shown(replay: Replay, overlay: Overlay | None) -> Overlay | None:
    return overlay if any(made.values for made in replay.decisions) else None


def as_png(replay: Replay, ply: int, overlay: Overlay | None) -> bytes:
    file = io.BytesIO()
    _picture(replay, ply, _shown(replay, overlay), 2).save(file, "png")
    return file.getvalue()


def as_gif(replay: Replay, last: int, overlay: Overlay | None) -> bytes:
    """All frames share one palette, so that only what changes is stored."""
    overlay = _shown(replay, overlay)
    plies = [*range(0, last, 1 + last // MOST_FRAMES), last]
    samples = [_picture(replay, ply, overlay, 1) for ply in plies[:: 1 + len(plies) // 6]]
    samples.append(_picture(replay, last, overlay, 1))
    width, height = samples[0].size
    sheet = Image.frombytes(
        "RGB", (width, height * len(samples)), b"".join(s.tobytes() for s in samples)
    )
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *others = (
        _picture(replay, ply, overlay, 1).quantize(palette=palette, dither=Image.Dither.NONE)
        for ply in plies
    )
    each = min(900, max(200, 30_000 // len(plies) // 10 * 10))  # milliseconds
    file, times = io.BytesIO(), [*[each] * len(others), 3000]
    first.save(
        file, "gif", save_all=True, append_images=others, duration=times, loop=0, optimize=False
    )
    return file.getvalue()
