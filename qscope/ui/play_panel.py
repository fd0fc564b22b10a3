"""What the Play tab says about a game: whose turn it is, the result, and the right-hand panel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pygame import FRect

from agents.registry import LEARNERS
from agents.values import MoveValues
from qscope.lab.mistakes import Mistake
from qscope.lab.playing import PlayView
from qscope.lab.seating import HUMAN
from qscope.render import theme
from qscope.render.canvas import cut_top
from qscope.render.words import agent_label, move_label, result_title, signed
from qscope.ui import panels
from qscope.ui.choices import short_name
from qscope.ui.controls import Gui

ALWAYS, AFTER, OFF = "Always", "After my move", "Off"


def seat_label(agent: str, seats: Sequence[str]) -> str:
    if agent == HUMAN:
        return "You" if seats.count(HUMAN) == 1 else "Human"
    return f"New {agent_label(agent)}" if agent in LEARNERS else short_name(agent)


def _draw_mistakes(
    gui: Gui, panel: FRect, mistakes: Sequence[Mistake], review: Callable[[int], object]
) -> None:
    canvas = gui.canvas
    canvas.caption("Your costliest moves", cut_top(panel, 16, gap=6).midleft)
    if not mistakes:
        canvas.paragraph("By the values recorded, none lost anything.", cut_top(panel, 24))
    for index, move, better, cost in mistakes:
        row, tip = cut_top(panel, 32, gap=4), "See this moment in the replay."
        hovered = gui.clickable(f"mistake {index}", row, partial(review, index), tip)
        canvas.fill(row, theme.CONTROL_HOVER if hovered else theme.CONTROL, 8)
        row.inflate_ip(-24, 0)
        canvas.text(signed(-cost), row.midright, 15, theme.ALERT, bold=True, align="right")
        taken = canvas.text(f"Move {index + 1}: {move_label(move)}", row.midleft, 15, bold=True)
        at = row.left + max(108, taken + 12), row.centery
        canvas.text(
            f"{move_label(better)} was better", at, 15, theme.MUTED, width=row.right - at[0] - 44
        )
    cut_top(panel, 10)


@dataclass(frozen=True)
class Commentary:
    view: PlayView
    seats: Sequence[str]
    mode: str  # when values are shown

    @property
    def verdict(self) -> str:
        scene = self.view.frame.scene
        winner = scene.result.winner if scene.result else None
        if self.view.marking:
            return "Level" if winner is None else f"{scene.game.seats[winner]} leads"
        if winner is not None and self.seats.count(HUMAN) == 1:
            return "You win" if self.seats[winner] == HUMAN else "You lose"
        return result_title(scene)

    @property
    def note(self) -> str:
        """What stands under the board in place of a legend."""
        if self.view.marking:
            return "Click a group to mark it dead or alive. Squares show whose area a point is."
        if self.mode == ALWAYS or self.view.frame.scene.result:
            return ""
        return "Values are off." if self.mode == OFF else "Values appear after your move."

    @property
    def players(self) -> list[tuple[str, str]]:
        doing = {self.view.waiting_for: "pick a throw below"}
        doing |= dict.fromkeys(self.view.committed, "has locked in a throw")
        return [
            (seat_label(agent, self.seats), doing.get(n, "")) for n, agent in enumerate(self.seats)
        ]

    def values(self) -> tuple[dict[int, MoveValues], str | None]:
        """The values to show by seat and, if they are of a decision already made, its move."""
        frame = self.view.frame
        if self.mode == ALWAYS:
            return dict(frame.values), None
        # In rock-paper-scissors it is the agent's odds that are revealed.
        for made in reversed(frame.recent) if self.mode == AFTER else ():
            if made.values and (self.seats[made.seat] == HUMAN) != frame.scene.game.simultaneous:
                return {made.seat: made.values}, made.move
        return {}, None

    def _headline(self, settled: bool) -> tuple[str, str]:
        view, scene = self.view, self.view.frame.scene
        game = scene.game
        word = "Throw" if game.simultaneous else "Move"
        if scene.result:
            title = "Mark dead stones" if view.marking else self.verdict
            return (title, scene.result.detail) if settled else (f"{word} {scene.ply}", "")
        mover = game.seats[scene.to_move if view.waiting_for is None else view.waiting_for]
        facts = (
            f"{word} {scene.ply + 1}",
            "" if game.simultaneous or game.solo else mover,
            scene.facts,
        )
        subtitle = " · ".join(filter(None, facts))
        if view.hint:
            subtitle = f"Hint: {move_label(view.hint[0])}, by {view.hint[1]}"
        if view.waiting_for is not None and scene.legal == {"pass"}:
            return f"{mover} must pass", subtitle
        if view.waiting_for is not None and self.seats.count(HUMAN) == 1:
            return f"Your {word.lower()}", subtitle
        if game.simultaneous and view.waiting_for is None:
            return "Both throw", subtitle
        return f"{mover} is thinking" if view.thinking else f"{mover} to {word.lower()}", subtitle

    def draw(self, gui: Gui, panel: FRect, settled: bool, review: Callable[[int], object]) -> None:
        """All but the list of moves, for which it leaves the rest of `panel`."""
        frame = self.view.frame
        game = frame.scene.game
        panels.heading(gui, panel, *self._headline(settled))
        idle = "After each move, this says how it was chosen."
        if game.solo and HUMAN in self.seats:
            idle = "Walk with the arrow keys, or click where to head."
        panels.decision_card(
            gui,
            cut_top(panel, panels.card_height(game), gap=16),
            game,
            frame.recent,
            idle,
            self.mode != OFF,
        )
        if self.view.mistakes is not None and settled:
            _draw_mistakes(gui, panel, self.view.mistakes, review)
            panels.outlook_chart(gui, panel, game, self.view.log)
            return
        if self.mode == OFF:
            return
        values, played = self.values()
        if not values and frame.scene.result and frame.recent and frame.recent[-1].values:
            values, played = {frame.recent[-1].seat: frame.recent[-1].values}, frame.recent[-1].move
        box = panels.room_for_values(panel, game)
        for seat, seen in list(values.items())[:1]:
            whom = "you" if seat_label(self.seats[seat], self.seats) == "You" else game.seats[seat]
            caption = f"What {agent_label(seen.source)} {'saw' if played else 'sees'} for {whom}"
            panels.value_table(gui, box, caption, seen, played)
        panels.outlook_chart(gui, panel, game, self.view.log)
