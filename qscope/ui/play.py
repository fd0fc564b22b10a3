"""The Play tab: each seat is a human or an agent."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from agents.engine import is_engine
from agents.exact.truth import why_unsolved
from agents.own.script import is_script
from agents.registry import LEARNERS, is_learner, method_of
from game.base import Game
from game.registry import GAMES, make_game
from qscope.lab.champions import CHAMPION, champion_level, champion_name
from qscope.lab.playing import PlaySession, PlayView, Start
from qscope.lab.reviewing import Place
from qscope.lab.seating import HUMAN
from qscope.lab.worker import Worker
from qscope.render import theme
from qscope.render.canvas import Point, cut_bottom, cut_right
from qscope.render.looks.base import BoardLook
from qscope.render.words import pace
from qscope.ui import choices, panels, play_side
from qscope.ui.board_view import BoardView
from qscope.ui.controls import ROW, Action, Button, Choice
from qscope.ui.play_panel import ALWAYS, OFF, Commentary
from qscope.ui.popups import Shortcut
from qscope.ui.preferences import preferences
from qscope.ui.screen import WorkerScreen
from qscope.ui.warm_up import WarmUp

if TYPE_CHECKING:
    from qscope.ui.window import Window

PLACELESS = {"pass": "Pass your turn.", "swap": "Take over the first stone, mirrored."}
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
        self.start: Start | None = None  # the game that this one goes on from
        self.epsilon = 0.0
        self.paused, self.delay, self.search = False, 1.0, 0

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

    def begin(self, game: Game, seats: Sequence[str], start: Start | None = None) -> None:
        """A seat that names a learner is trained first. In a game for one, the second advises."""
        self.game, self.seats, self.view, self.warm_up = game, list(seats), None, None
        self.paused, self.failure, self.start = False, "", start
        self.board.show(None)
        method = next((seat for seat in seats if is_learner(seat)), None)
        self.watch_scripts(seats if method is None else ())
        if method is None:
            self.open(PlaySession, game, self.seats, self.epsilon, self.delay, self.search, start)
            return

        def trained(agent: str) -> None:
            self.begin(game, [agent if seat == method else seat for seat in seats], start)
            if self.window.screen is not self:
                self.worker.call("set_pace", self.watching, self.delay)

        self.warm_up = WarmUp(
            self.window, self.worker, game, method, partial(play_side.draw_menus, self), trained
        )

    def reload(self) -> None:
        self.begin(self.game, self.seats)

    def change_game(self, game: Game) -> None:
        def carried_over(seat: str) -> str:
            plays_anything = seat in (HUMAN, "random") or seat.startswith("mcts:")
            same_board = game.board_name == self.game.board_name and not champion_level(seat)
            plays_anything |= is_script(seat)
            plays_anything |= is_engine(seat) and game.family == "go"
            plays_anything |= seat == "perfect" and not why_unsolved(game)
            same_board &= not (seat in LEARNERS and method_of(seat).family.why_not(game))
            return seat if plays_anything or same_board else choices.first_rival(game)

        seats = [carried_over(seat) for seat in self.seats]
        if game.solo and not self.watching:
            seats = [HUMAN, choices.first_rival(game)]
        self.begin(game, seats)

    def change_seat(self, seat: int, agent: str) -> None:
        if agent == choices.ENGINE.value:
            self.window.dialog = choices.engine_prompt(self.game, partial(self.change_seat, seat))
            return
        if agent == choices.OWN.value:
            self.window.dialog = choices.script_dialog(partial(self.change_seat, seat))
            return
        agent = champion_name(preferences.level) if agent == CHAMPION else agent
        seats = [agent if n == seat else other for n, other in enumerate(self.seats)]
        seats = [agent] * 2 if self.game.solo and HUMAN not in seats else seats
        self.begin(self.game, seats, self.start and replace(self.start, resumes=False))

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
            self.start = None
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

    def set_search(self, simulations: int) -> None:
        if simulations != self.search:
            self.search = simulations
            self.worker.call("reseat", self.seats, simulations)

    def set_level(self, level: int) -> None:
        seats = [champion_name(level) if champion_level(seat) else seat for seat in self.seats]
        if seats != self.seats:
            self.seats, preferences.level = seats, level
            self.worker.call("reseat", seats, self.search)

    def review(self, ply: int = 0) -> None:
        if self.view and self.view.recording:
            self.window.start_replay(Place(self.view.recording), ply)

    def show_values(self, showing: str) -> None:
        preferences.showing = showing  # type: ignore[assignment]

    def modes_offered(self) -> list[str]:
        return [ALWAYS, OFF] if self.watching or self.game.solo else list(play_side.SHOWING)

    @property
    def mode(self) -> str:
        return preferences.showing if preferences.showing in self.modes_offered() else ALWAYS

    def _actions(self, view: PlayView) -> list[tuple[str, Button]]:
        """The buttons under the board, each with its key."""
        if view.marking:
            resume = Button("Play on", self.ask("undo"), "Take back your pass and go on.")
            accept = Button("Accept score", self.ask("accept_score"), "Accept the score.", True)
            return [("u", resume), ("return", accept)]
        actions = self._watchers_actions(view) if self.watching else self._players_actions(view)
        if view.frame.scene.result:
            replay = self.review if view.recording else None
            actions[1:] = [
                ("r", Button("Replay", replay, "Go through this game again.")),
                ("return", Button("Play again", self.new_game, "Start another game.", True)),
            ]
        return actions

    def _watchers_actions(self, view: PlayView) -> list[tuple[str, Button]]:
        back = partial(self.step, "undo") if view.log else None
        toggle = partial(self.set_pace, not self.paused, self.delay)
        return [
            ("left", Button("Back", back, "Take back one move.")),
            ("right", Button("Step", self.step, "Play one move.")),
            ("space", Button("Run" if self.paused else "Pause", toggle, "Run or pause.", True)),
        ]

    def _players_actions(self, view: PlayView) -> list[tuple[str, Button]]:
        scene, mine = view.frame.scene, view.waiting_for is not None
        can_undo = scene.result or any(self.seats[entry.seat] == HUMAN for entry in view.log)
        undo = Button("Undo", self.ask("undo") if can_undo else None, "Take back your last move.")
        actions = [("u", undo)]
        guessing = self.game.simultaneous and self.seats.count(HUMAN) == 2  # no odds to go by
        for move, tip in PLACELESS.items():
            if move in self.game.move_numbers:
                action = partial(self.play, move) if mine and move in scene.legal else None
                actions.append(
                    (move[0], Button(move.capitalize(), action, tip, scene.legal == {move}))
                )
        actions.append(
            (
                "h",
                Button(
                    "Hint", self.ask("hint") if mine and not guessing else None, "Suggest a move."
                ),
            )
        )
        if not self.game.solo:
            actions.append(("x", Button("Resign", self.ask("resign"), "Give this game up.")))
        return actions

    def shortcuts(self) -> list[Shortcut]:
        if self.warm_up:
            return self.warm_up.shortcuts()
        modes = self.modes_offered()
        following = modes[(modes.index(self.mode) + 1) % len(modes)]
        shortcuts = [
            Shortcut(key, button.tip.rstrip("."), button.action or (lambda: None))
            for key, button in (self._actions(self.view) if self.view else ())
        ]
        if self.watching:
            shortcuts.append(Shortcut("up", "Faster", partial(self.nudge_pace, 1)))
            shortcuts.append(Shortcut("down", "Slower", partial(self.nudge_pace, -1)))
        elif self.game.solo:
            shortcuts += [
                Shortcut(move, f"Walk {move}", partial(self.play, move))
                for move in self.game.move_names
            ]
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

    def draw(self, area: FRect) -> None:
        if self.warm_up:
            self.warm_up.draw(area)
            return
        left, middle, right = self.three_columns(area)
        play_side.draw_side(self, left)
        bar = cut_bottom(middle, 40, gap=16)
        if self.failure:
            self.draw_failure(middle, self.new_game)
        elif self.view is None:
            self.draw_waiting(middle, "Setting up the game")
        else:
            told = Commentary(self.view, self.seats, self.mode)
            self.ask_for_truth(self.board.wants_truth)
            self._draw_board(middle, self.view, told)
            self.draw_beating(middle)
            self._draw_bar(bar, self.view)
            told.draw(self.gui, right, self.board.settled, self.review)
            self.moves.draw(right, self.game, self.view.log, len(self.view.log))
            if self.compiled:
                self.draw_waiting(middle, "")
        self.mind_scripts(middle)

    def _draw_board(self, area: FRect, view: PlayView, told: Commentary) -> None:
        values, played = told.values()
        finished = view.frame.scene.result and not self.game.simultaneous
        self.board.draw(
            area,
            {} if finished else values,
            told.players,
            click=self.click if view.marking or view.waiting_for is not None else None,
            everywhere=self.mode == ALWAYS,
            seat=view.waiting_for,
            note=told.note,
            played=played,
            verdict=told.verdict,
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
