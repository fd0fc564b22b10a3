"""The Play tab: each seat is a human or an agent."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from agents.registry import LEARNERS
from agents.values import MoveValues
from game.base import Game
from game.registry import GAMES, make_game
from qscope.lab.playing import HUMAN, PlaySession, PlayView
from qscope.lab.worker import Worker
from qscope.render import theme
from qscope.render.canvas import Point, cut_bottom, cut_right, cut_top
from qscope.render.looks.base import BoardLook
from qscope.render.words import agent_label, move_label, pace, result_title
from qscope.ui import choices, panels
from qscope.ui.board_view import BoardView
from qscope.ui.controls import ROW, Action, Button, Choice
from qscope.ui.popups import Shortcut
from qscope.ui.screen import WorkerScreen
from qscope.ui.warm_up import WarmUp

if TYPE_CHECKING:
    from qscope.ui.window import Window

ALWAYS, AFTER, OFF = "Always", "After my move", "Off"
SHOWING = {
    ALWAYS: "Show the agent's values before every move.",
    AFTER: "Choose first; then see what the agent made of that choice.",
    OFF: "Just play.",
}
PACES = [Choice(1 / rate, pace(rate)) for rate in (0.25, 0.5, 1, 2, 4, 10, 30)]


class PlayScreen(WorkerScreen):
    def __init__(self, window: "Window", worker: Worker) -> None:
        super().__init__(window, worker)
        self.game = make_game(next(iter(GAMES)))
        self.seats: list[str] = []
        self.board = BoardView(self.gui)
        self.moves = panels.MoveList(self.gui, "moves")
        self.view: PlayView | None = None
        self.warm_up: WarmUp | None = None
        self.showing, self.epsilon = ALWAYS, 0.0
        self.paused, self.delay = False, 1.0

    def enter(self) -> None:
        if self.seats:
            self.set_pace(self.paused, self.delay)
        else:
            self.window.start_play(self.game)

    def leave(self) -> None:
        if self.view and self.watching:
            self.worker.call("set_pace", True, self.delay)

    @property
    def watching(self) -> bool:
        return HUMAN not in self.seats

    def begin(self, game: Game, seats: Sequence[str]) -> None:
        """A seat that names a learner is trained first."""
        self.game, self.seats, self.view, self.warm_up = game, list(seats), None, None
        self.paused, self.failure = False, ""
        self.board.show(None)
        method = next((seat for seat in seats if seat in LEARNERS), None)
        if method is None:
            self.open(PlaySession, game, self.seats, self.epsilon, self.delay)
            return

        def trained(path: Path) -> None:
            self.begin(game, [str(path) if seat == method else seat for seat in seats])
            if self.window.screen is not self:
                self.worker.call("set_pace", self.watching, self.delay)

        self.warm_up = WarmUp(self.window, self.worker, game, method, self._draw_menus, trained)

    def change_game(self, game: Game) -> None:
        def carried_over(seat: str) -> str:
            plays_anything = seat in (HUMAN, "random") or seat.startswith("mcts:")
            return (
                seat
                if plays_anything or game.board_name == self.game.board_name
                else choices.first_rival(game)
            )

        self.begin(game, [carried_over(seat) for seat in self.seats])

    def change_seat(self, seat: int, agent: str) -> None:
        self.begin(self.game, [agent if n == seat else other for n, other in enumerate(self.seats)])

    def receive(self, message: object) -> None:
        if self.warm_up:
            self.warm_up.receive(message)
        else:
            super().receive(message)

    def on_message(self, message: object) -> None:
        if isinstance(message, PlayView):
            self.view = message
            self.board.show(message.frame)

    def ask(self, method: str, *arguments: object) -> Action:
        return partial(self.worker.call, method, *arguments)

    def new_game(self) -> None:
        if self.view and not self.failure:
            self.worker.call("new_game")
        else:
            self.begin(self.game, self.seats)

    def play(self, move: str) -> None:
        if self.view and self.view.waiting_for is not None:
            self.worker.call("play", self.view.frame.scene.ply, move)

    def click(self, at: Point) -> None:
        view, look = self.view, self.board.look
        if not (view and look):
            return
        if view.marking and isinstance(look, BoardLook) and (cell := look.cell_at(at)) is not None:
            self.worker.call("toggle_dead", cell)
        elif pointed := look.move_at(at):
            move, seat = pointed
            if seat in (None, view.waiting_for) and not look.covers(view.frame.scene, move):
                self.play(move)

    def set_pace(self, paused: bool, delay: float) -> None:
        self.paused, self.delay = paused, delay
        if self.view:
            self.worker.call("set_pace", paused, delay)

    def nudge_pace(self, stops: int) -> None:
        index = [stop.value for stop in PACES].index(self.delay) + stops
        self.set_pace(self.paused, PACES[min(len(PACES) - 1, max(0, index))].value)

    def step(self, method: str = "step") -> None:
        self.set_pace(True, self.delay)
        self.worker.call(method)

    def set_epsilon(self, share: float) -> None:
        self.epsilon = round(share, 2)
        self.worker.call("set_epsilon", self.epsilon)

    def show_values(self, showing: str) -> None:
        self.showing = showing

    def _modes(self) -> list[str]:
        return [ALWAYS, OFF] if self.watching else list(SHOWING)

    @property
    def mode(self) -> str:
        return self.showing if self.showing in self._modes() else ALWAYS

    def _actions(self, view: PlayView) -> list[tuple[str, Button]]:
        """The buttons under the board, each with its key."""
        over, mine = view.frame.scene.result is not None, view.waiting_for is not None
        if view.marking:
            return [
                ("u", Button("Play on", self.ask("undo"), "Take back your pass and go on.")),
                (
                    "return",
                    Button("Accept score", self.ask("accept_score"), "Accept the score.", True),
                ),
            ]
        if self.watching:
            toggle = partial(self.set_pace, not self.paused, self.delay)
            actions = [
                (
                    "left",
                    Button(
                        "Back",
                        partial(self.step, "undo") if view.log else None,
                        "Take back one move.",
                    ),
                ),
                ("right", Button("Step", None if over else self.step, "Play one move.")),
                ("space", Button("Run" if self.paused else "Pause", toggle, "Run or pause.", True)),
            ]
        else:
            can_undo = over or any(self.seats[entry.seat] == HUMAN for entry in view.log)
            actions = [
                (
                    "u",
                    Button(
                        "Undo", self.ask("undo") if can_undo else None, "Take back your last move."
                    ),
                ),
                (
                    "p",
                    Button(
                        "Pass",
                        partial(self.play, "pass") if mine else None,
                        "Pass. Two in a row end the game.",
                    ),
                ),
                ("h", Button("Hint", self.ask("hint") if mine else None, "Suggest a move.")),
                ("x", Button("Resign", self.ask("resign"), "Give this game up.")),
            ]
            if "pass" not in self.game.move_numbers:
                del actions[1]
        if over:
            replay = partial(self.window.start_replay, view.recording) if view.recording else None
            actions[1:] = [
                ("r", Button("Replay", replay, "Go through this game again.")),
                ("return", Button("Play again", self.new_game, "Start another game.", True)),
            ]
        return actions

    def shortcuts(self) -> list[Shortcut]:
        if self.warm_up:
            return self.warm_up.shortcuts()
        modes = self._modes()
        following = modes[(modes.index(self.mode) + 1) % len(modes)]
        shortcuts = [
            Shortcut(key, button.tip.rstrip("."), button.action or (lambda: None))
            for key, button in (self._actions(self.view) if self.view else ())
        ]
        if self.watching:
            shortcuts.append(Shortcut("up", "Faster", partial(self.nudge_pace, 1)))
            shortcuts.append(Shortcut("down", "Slower", partial(self.nudge_pace, -1)))
        elif self.game.move_count <= 9:
            for number, move in enumerate(self.game.move_names, 1):
                shortcuts.append(
                    Shortcut(
                        str(number), "Play a move, counting from the left", partial(self.play, move)
                    )
                )
        return [
            *shortcuts,
            Shortcut("n", "New game", self.new_game),
            Shortcut("v", "Change when values are shown", partial(self.show_values, following)),
            *self.board.shortcuts(),
        ]

    def _values(self, view: PlayView) -> tuple[dict[int, MoveValues], str | None]:
        """The values to show by seat and, if they are of a decision already made, its move."""
        if self.mode == ALWAYS and not (view.frame.scene.result and self.watching):
            return dict(view.frame.values), None
        if self.mode == AFTER:
            # In rock-paper-scissors it is the agent's odds that are revealed.
            for made in reversed(view.frame.recent):
                if made.values and (self.seats[made.seat] == HUMAN) != self.game.simultaneous:
                    return {made.seat: made.values}, made.move
        return {}, None

    def draw(self, area: FRect) -> None:
        if self.warm_up:
            self.warm_up.draw(area)
            return
        left, middle, right = self.three_columns(area)
        self._draw_side(left)
        bar = cut_bottom(middle, 40, gap=16)
        if self.failure:
            self.draw_failure(middle, self.new_game)
        elif self.view is None:
            self.draw_waiting(middle, "Setting up the game")
        else:
            self._draw_board(middle, self.view)
            self._draw_bar(bar, self.view)
            self._draw_panel(right, self.view)
            if self.compiled:
                self.draw_waiting(middle, "")

    def _seat_label(self, agent: str) -> str:
        if agent == HUMAN:
            return "You" if self.seats.count(HUMAN) == 1 else "Human"
        return f"New {agent_label(agent)}" if agent in LEARNERS else choices.short_name(agent)

    def _draw_menus(self, column: FRect) -> None:
        def agents() -> list[Choice]:
            return [
                Choice(HUMAN, "You"),
                *choices.learner_choices("New "),
                *choices.agent_choices(self.game),
            ]

        choices.game_menus(self.gui, column, self.game, self.change_game)
        for seat, (name, agent) in enumerate(zip(self.game.seats, self.seats, strict=True)):
            box, choose = self.gui.labelled(column, name), partial(self.change_seat, seat)
            self.gui.dropdown(box, f"seat {seat}", self._seat_label(agent), agents, agent, choose)

    def _draw_side(self, column: FRect) -> None:
        gui = self.gui
        gui.button(cut_bottom(column, ROW, gap=8), Button("New game", self.new_game, primary=True))
        swap = partial(self.begin, self.game, self.seats[::-1])
        gui.button(
            cut_bottom(column, ROW, gap=8),
            Button("Swap seats", swap, "A new game from the other side."),
        )
        self._draw_menus(column)
        if self.view and self.view.has_learner:
            tip = "The chance that a learner plays a move at random instead of its best."
            box = cut_top(column, 40, gap=14)
            gui.slider(
                box, "Exploration ε", f"{self.epsilon:.2f}", self.epsilon, self.set_epsilon, tip
            )
        modes = [
            Button(mode, partial(self.show_values, mode), SHOWING[mode], mode == self.mode)
            for mode in self._modes()
        ]
        gui.segments(gui.labelled(column, "Show values"), modes)
        gui.canvas.caption("Rules", cut_top(column, 24).midleft)
        gui.canvas.paragraph(self.game.summary, column)

    def _draw_board(self, area: FRect, view: PlayView) -> None:
        values, _ = self._values(view)
        if view.frame.scene.result and not self.game.simultaneous:
            values = {}
        note = ""
        if view.marking:
            note = "Click a group to mark it dead or alive. Squares show whose area a point is."
        elif self.mode != ALWAYS and not view.frame.scene.result:
            note = "Values are off." if self.mode == OFF else "Values appear after your move."
        active = view.marking or view.waiting_for is not None
        players = [
            (
                self._seat_label(agent),
                "has locked in a throw"
                if seat in view.committed
                else "pick a throw below" * (seat == view.waiting_for),
            )
            for seat, agent in enumerate(self.seats)
        ]
        self.board.draw(
            area,
            values,
            players,
            click=self.click if active else None,
            seat=view.waiting_for,
            note=note,
            verdict=self._result_title(view),
        )
        look, canvas = self.board.look, self.gui.canvas
        if look is None:
            return
        if (
            view.hint
            and view.waiting_for is not None
            and (place := look.place(view.hint[0], view.waiting_for))
        ):
            canvas.ring(place, look.radius + 9, theme.ON_ACCENT, 7)
            canvas.ring(place, look.radius + 8, theme.HINT, 5)

    def _draw_bar(self, row: FRect, view: PlayView) -> None:
        if self.watching:
            row.inflate_ip(min(0, 560 - row.width), 0)
            choose = partial(self.set_pace, self.paused)
            tip = "How fast the agents move."
            self.gui.stepped_slider(
                cut_right(row, 180, gap=24), "Speed", PACES, self.delay, choose, tip
            )
        self.gui.buttons(cut_bottom(row, ROW), [button for _, button in self._actions(view)], 116)

    def _result_title(self, view: PlayView) -> str:
        result = view.frame.scene.result
        if result is None:
            return ""
        if view.marking:
            return "Level" if result.winner is None else f"{self.game.seats[result.winner]} leads"
        if result.winner is not None and self.seats.count(HUMAN) == 1:
            return "You win" if self.seats[result.winner] == HUMAN else "You lose"
        return result_title(view.frame.scene)

    def _headline(self, view: PlayView) -> tuple[str, str]:
        scene, names = view.frame.scene, self.game.seats
        if scene.result and self.board.settled:
            return "Mark dead stones" if view.marking else self._result_title(
                view
            ), scene.result.detail
        word = "Throw" if self.game.simultaneous else "Move"
        if scene.result:
            return f"{word} {scene.ply}", ""
        facts = [
            f"{word} {scene.ply + 1}",
            "" if self.game.simultaneous else names[scene.to_move],
            scene.facts,
        ]
        subtitle = " · ".join(filter(None, facts))
        if view.hint:
            subtitle = f"Hint: {move_label(view.hint[0])}, by {view.hint[1]}"
        if view.waiting_for is not None and self.seats.count(HUMAN) == 1:
            return f"Your {word.lower()}", subtitle
        if self.game.simultaneous and view.waiting_for is None:
            return "Paused" if self.paused else "Both throw", subtitle
        mover = names[scene.to_move if view.waiting_for is None else view.waiting_for]
        return f"{mover} is thinking" if view.thinking else f"{mover} to {word.lower()}", subtitle

    def _draw_panel(self, panel: FRect, view: PlayView) -> None:
        gui, game = self.gui, self.game
        panels.heading(gui, panel, *self._headline(view))
        idle = "After each move, this says how it was chosen."
        panels.decision_card(
            gui, cut_top(panel, 62, gap=16), game, view.frame.recent, idle, self.mode != OFF
        )
        if self.mode != OFF:
            values, played = self._values(view)
            box = cut_top(
                panel, 38 + 26 * min(game.move_count, 7, int(panel.height // 100)), gap=14
            )
            if not values and view.frame.scene.result and view.frame.recent:
                made = view.frame.recent[-1]
                values, played = {made.seat: made.values} if made.values else {}, made.move
            for seat, seen in list(values.items())[:1]:
                whom = "you" if self._seat_label(self.seats[seat]) == "You" else game.seats[seat]
                panels.value_table(
                    gui,
                    box,
                    f"What {seen.source} {'saw' if played else 'sees'} for {whom}",
                    seen,
                    played,
                )
            panels.outlook_chart(gui, panel, game, view.log)
        self.moves.draw(panel, view.log, len(view.log))
