"""Rock-paper-scissors: the score, two hands, each seat's three throws, and the latest rounds."""

import math
from collections.abc import Sequence

from pygame import FRect

from game.base import Game
from game.rps import THROWS
from qscope.lab.scene import Frame, Scene
from qscope.render import theme
from qscope.render.canvas import Canvas, Point, centred, columns, cut_bottom, cut_top
from qscope.render.looks.base import STILL, Look, Motion
from qscope.render.looks.gloves import glove

NARROW = 480
REVEAL = 0.8  # the fists shake for this share of the animation
WINNER = {0: None, 1: 0, 2: 1}  # by (left's throw − right's) mod 3


class Hands(Look):
    seconds = 0.4

    def __init__(self, game: Game, area: FRect, miniature: bool) -> None:
        super().__init__(game, area, miniature)
        self.compact = area.width < NARROW and not miniature
        tall = 1.5 if self.compact else 1.1
        self.box = centred(
            area, min(area.width, area.height * 1.25), min(area.height, area.width * tall)
        )
        self.stage = self.box.copy()
        if miniature:
            return
        self.stage.inflate_ip(-20 if self.compact else -36, -28)
        self.score = cut_top(self.stage, 62 if self.compact else 56)
        if self.compact:  # no hands and no history: only a row of throws for each seat
            halves = [cut_top(self.stage, (self.stage.height - 8) / 2, gap=8), self.stage]
        else:
            self.history = cut_bottom(self.stage, 88, gap=14)
            halves = columns(cut_bottom(self.stage, self.box.height * 0.27, gap=6), 2, gap=28)
        self.cards = [dict(zip(THROWS, columns(half, 3, gap=6), strict=True)) for half in halves]
        card = self.cards[0]["rock"]
        self.radius = min(card.width * 0.39, card.height * 0.19)

    def place(self, move: str, seat: int) -> Point:
        card = self.cards[seat][move]
        return card.centerx, card.bottom - self.radius - 9

    def move_at(self, point: Point) -> tuple[str, int | None] | None:
        for seat, cards in enumerate(self.cards):
            for move, card in cards.items():
                if card.collidepoint(point):
                    return move, seat
        return None

    def preview(self, canvas: Canvas, scene: Scene, move: str, seat: int) -> None:
        self._draw_card(canvas, move, seat, theme.CONTROL_HOVER, theme.SLEEVES[seat])

    def _draw_card(
        self, canvas: Canvas, move: str, seat: int, fill: theme.Colour, edge: theme.Colour
    ) -> None:
        card = self.cards[seat][move]
        canvas.card(card, fill, edge, 10, line=2)
        side = min(card.width * 0.75, card.height * 0.38)
        canvas.picture(
            glove(THROWS.index(move), seat, canvas.px(side)),
            (card.centerx, card.top + 6 + side / 2),
        )
        canvas.text(move.capitalize(), (card.centerx, card.top + side + 13), 14, align="centre")
        x, y = self.place(move, seat)
        for line, word in enumerate(("beats", THROWS[THROWS.index(move) - 1])):
            canvas.text(word, (x, y - 8 + 15 * line), 12, theme.MUTED, align="centre")

    def draw_players(self, canvas: Canvas, players: Sequence[tuple[str, str]]) -> None:
        box = self.box
        for seat, (name, doing) in enumerate(players):
            x, ink = box.left + box.width * (0.18 + 0.64 * seat), theme.SLEEVES[seat]
            canvas.text(
                name,
                (x, box.top + 36),
                13 if self.compact else 17,
                ink,
                bold=True,
                align="centre",
                width=box.width * 0.3,
            )
            canvas.text(doing, (x, box.top + 58), 13, theme.MUTED, align="centre")

    def draw(self, canvas: Canvas, frame: Frame, motion: Motion = STILL) -> None:
        shaking = motion.progress < REVEAL and motion.before is not None
        scene = motion.before if shaking and motion.before else frame.scene
        canvas.fill(self.box, theme.PANEL, min(12, self.box.width * 0.06))
        if self.compact:
            self._draw_score(canvas, scene)
            for seat, latest in enumerate(scene.throws[-1] if scene.throws else (None, None)):
                for throw, move in enumerate(THROWS):
                    edge = theme.SLEEVES[seat] if throw == latest else theme.CONTROL
                    self._draw_card(canvas, move, seat, theme.CONTROL, edge)
            return
        throws = scene.throws[-1] if scene.throws and not shaking else (0, 0)
        winner = WINNER[(throws[0] - throws[1]) % 3]
        side = min(self.stage.height, self.stage.width * 0.46)
        lift = abs(math.sin(motion.progress / REVEAL * 2 * math.pi)) * side * 0.1 * shaking
        for seat, half in enumerate(columns(self.stage, 2, gap=0)):
            dimmed = winner == 1 - seat and not self.miniature
            hand = glove(throws[seat], seat, canvas.px(side))
            canvas.picture(hand, (half.centerx, half.centery - lift), 0.45 if dimmed else 1)
        if self.miniature:
            return
        self._draw_score(canvas, scene)
        self._draw_history(canvas, scene)
        for seat in (0, 1):
            for move in THROWS:
                self._draw_card(canvas, move, seat, theme.CONTROL, theme.CONTROL)

    def _draw_score(self, canvas: Canvas, scene: Scene) -> None:
        x, y = self.score.centerx, self.score.top + 20
        size, gap = (20, 10) if self.compact else (38, 20)
        canvas.text("–", (x, y), size * 0.8, theme.MUTED, align="centre")
        canvas.text(
            str(scene.wins[0]), (x - gap, y), size, theme.SLEEVES[0], bold=True, align="right"
        )
        canvas.text(str(scene.wins[1]), (x + gap, y), size, theme.SLEEVES[1], bold=True)
        played = f"{scene.ply} of {self.game.move_cap} throws"
        canvas.text(played, (x, y + 30), 13, theme.MUTED, align="centre")

    def _draw_history(self, canvas: Canvas, scene: Scene) -> None:
        strip = self.history.copy()
        canvas.caption("Latest throws", cut_top(strip, 16, gap=4).midleft)
        slots = columns(strip, int(strip.width // 36), gap=3)
        throws = scene.throws[-len(slots) :]
        for number, slot in enumerate(slots):
            canvas.fill(slot, theme.CONTROL, 6)
            for seat, throw in enumerate(throws[number] if number < len(throws) else ()):
                cell = FRect(
                    slot.left, slot.top + seat * slot.height / 2, slot.width, slot.height / 2
                )
                won = WINNER[(throws[number][0] - throws[number][1]) % 3] == seat
                if won:
                    canvas.fill(cell, theme.mix(theme.CONTROL, theme.SLEEVES[seat], 0.35), 6)
                canvas.picture(glove(throw, seat, canvas.px(28)), cell.center, 1 if won else 0.7)
