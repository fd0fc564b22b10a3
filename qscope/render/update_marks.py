"""An update on the board: s, a and s′, the moves that it reached, and a pinned move."""

from collections import defaultdict

from pygame import FRect

from game.grid import MOVES
from qscope.lab.inspection import Inspection
from qscope.lab.scene import Scene
from qscope.render import sprites, theme
from qscope.render.canvas import Canvas, Point, centred
from qscope.render.looks.base import BoardLook, Look
from qscope.render.looks.tiles import Tiles
from qscope.render.theme import Colour
from qscope.render.words import plain

TAGGED = 26  # the pitch from which marks have letters
TRACED = 8  # so many of the latest traces on a board have numbers


def _tag(canvas: Canvas, text: str, at: Point, colour: Colour) -> None:
    box = FRect(0, 0, canvas.width(text, 13, bold=True) + 9, 17)
    box.center = at
    canvas.card(box, colour, theme.BACKGROUND, 6)
    canvas.text(text, (at[0], at[1] - 1), 13, theme.ink_on(colour), bold=True, align="centre")


def _outline(canvas: Canvas, box: FRect, colour: Colour, width: float) -> None:
    corners = [box.topleft, box.topright, box.bottomright, box.bottomleft]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        canvas.rule(min(start, end), max(start, end), colour, width)


def wedge_place(look: Tiles, cell: int, move: int, reach: float = 0.33) -> Point:
    (x, y), (down, right) = look.centre(cell), list(MOVES.values())[move]
    return x + right * reach * look.pitch, y + down * reach * look.pitch


def _draw_on_tiles(canvas: Canvas, look: Tiles, seen: Inspection) -> None:
    strengths: dict[tuple[int, int], float] = defaultdict(float)
    for mark in seen.reach:
        strengths[mark.origin, mark.move] += mark.strength
    for (cell, move), strength in strengths.items():
        radius = max(1.5, min(9, look.pitch * 0.12) * (0.3 + 0.7 * min(1, abs(strength)) ** 0.5))
        place = wedge_place(look, cell, move)
        canvas.disc(place, radius + 1.2, theme.BACKGROUND)
        if strength > 0:
            canvas.disc(place, radius, theme.TRACE)
        else:
            canvas.ring(place, radius, theme.TRACE, 1.3)
    if seen.before is None or seen.move is None:
        return
    origin, pitch = seen.before.last_cell or 0, look.pitch
    following = {scene.last_cell or 0 for scene in seen.after}
    for cell in (*following, origin):
        colour = theme.WHITE if cell == origin else theme.HINT
        _outline(
            canvas, centred(FRect(look.centre(cell), (0, 0)), pitch - 2, pitch - 2), colour, 2.5
        )
    way = list(MOVES.values())[seen.move]
    edge = wedge_place(look, origin, seen.move, 0.5)
    canvas.disc(edge, max(5, min(11, pitch * 0.2)), theme.WHITE)
    canvas.picture(sprites.arrow(canvas.px(max(8, min(14, pitch * 0.26))), way, theme.INK), edge)
    for cell in {*following, origin} if pitch >= TAGGED else ():
        (x, y), shift = look.centre(cell), pitch / 2 - 8
        if cell == origin:
            _tag(canvas, "s", (x - shift, y - shift), theme.WHITE)
        if cell in following:
            _tag(canvas, "s′", (x + shift, y - shift), theme.HINT)


def _draw_on_board(canvas: Canvas, look: BoardLook, scene: Scene, seen: Inspection) -> None:
    if seen.shifts:  # a network's moves may be of an earlier game
        return
    for age, mark in enumerate(reversed(seen.reach)):
        if mark.landing >= 0 and scene.board.flat[mark.landing]:
            centre, strength = look.centre(mark.landing), min(1, abs(mark.strength))
            canvas.ring(
                centre,
                look.pitch * 0.47,
                theme.TRACE,
                1 + 3.5 * strength,
                opacity=0.35 + 0.65 * strength,
            )
            if age < TRACED and look.pitch >= 44 and any(m.strength != 1 for m in seen.reach):
                _tag(
                    canvas,
                    plain(mark.strength),
                    (centre[0], centre[1] + look.pitch * 0.38),
                    theme.TRACE,
                )


def draw_update(canvas: Canvas, look: Look, scene: Scene, seen: Inspection) -> None:
    if isinstance(look, Tiles):
        _draw_on_tiles(canvas, look, seen)
    elif isinstance(look, BoardLook):
        _draw_on_board(canvas, look, scene, seen)
        if seen.landing >= 0:
            x, y = look.centre(seen.landing)
            _tag(canvas, "a", (x - look.pitch * 0.33, y - look.pitch * 0.33), theme.WHITE)


def draw_pin(canvas: Canvas, look: Look, scene: Scene, pinned: Scene, move: str, seat: int) -> None:
    """Only where the board shows the pinned position."""
    if isinstance(look, Tiles):
        place = wedge_place(look, pinned.last_cell or 0, scene.game.move_numbers[move])
        canvas.ring(place, max(5, look.pitch * 0.16) + 1, theme.BACKGROUND, 4.5)
        canvas.ring(place, max(5, look.pitch * 0.16), theme.PIN, 2.5)
        return
    same = (scene.board == pinned.board).all() and scene.throws[-1:] == pinned.throws[-1:]
    if same and (centre := look.place(move, seat)):
        canvas.ring(centre, look.radius + 8, theme.PIN, 3)
