"""An agent as an engine of the Go Text Protocol, version 2."""

import math
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from importlib.metadata import version
from inspect import signature
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import sleep
from typing import TextIO, cast

from agents.player import Player
from agents.registry import split_search
from game.errors import QscopeError
from game.go import Go, most_handicap
from game.position import Position
from game.registry import make_game
from qscope.bridges import gtp_analysis
from qscope.bridges.gtp_board import SYNTAX, Board, Refusal, read_colour, read_number, vertex
from qscope.formats.records import checked, take
from qscope.formats.sgf_in import read_collection
from qscope.lab.library import check_agent, find_saved, is_saved
from qscope.lab.naming import named_player

CONTROL = re.compile(r"#.*|[\x00-\x08\x0b-\x1f\x7f]")  # with comments
SPARE = 0.03  # seconds of each move, for the line and the controller


class Server:
    """A command is a method named `on_…`, whose arguments are the command's."""

    def __init__(self, name: str, output: TextIO) -> None:
        self.name, self.output = name, output
        self.inbox: SimpleQueue[str | None] = SimpleQueue()
        bare = split_search(name)[0]
        game = find_saved(bare, None).header.played if is_saved(bare) else make_game("go:19")
        if not isinstance(game, Go):
            raise QscopeError(f"{bare} plays {game.name}; GTP is for Go.")
        self.board = Board(Go(size=game.rules.size, komi=game.rules.komi))
        self._agent = named_player(name, self.board.game)
        self._agent_game = self.board.game
        self.clocks: list[tuple[float, int] | None] = [None, None]  # seconds left, for these stones
        self.overtime = 0.0  # seconds a move, once the main time is spent
        self.number = ""  # the id of the command in hand
        self.streaming = self.done = False
        self.commands: dict[str, Callable[..., str | None]] = {
            method[3:].replace("__", "-"): getattr(self, method)
            for method in dir(self)
            if method.startswith("on_")
        }

    @property
    def agent(self) -> Player:
        if self._agent_game != self.board.game:
            self._agent, self._agent_game = (
                named_player(self.name, self.board.game),
                self.board.game,
            )
        return self._agent

    def write(self, line: str) -> None:
        """One line of a reply that comes in parts."""
        if not self.streaming:
            self.streaming = True
            print(f"={self.number} ", file=self.output)
        if line:
            print(line, file=self.output)
        self.output.flush()

    def answer(self, line: str) -> None:
        words = CONTROL.sub("", line).split()
        if not words:
            return
        self.number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        self.streaming = False
        try:
            reply = f"={self.number} {self._run(*words or ['']) or ''}"
        except (Refusal, QscopeError) as error:
            reply = f"?{self.number} {error}"
        self.output.write("\n" if self.streaming else f"{reply}\n\n")
        self.output.flush()

    def _run(self, command: str, *arguments: str) -> str | None:
        if command not in self.commands:
            raise Refusal("unknown command")
        try:
            signature(self.commands[command]).bind(*arguments)
        except TypeError:
            raise Refusal(SYNTAX) from None
        return self.commands[command](*arguments)

    def serve(self, lines: Iterable[str]) -> None:
        def listen() -> None:
            for line in lines:
                if CONTROL.sub("", line).strip() or not line.strip():
                    self.inbox.put(line)
            self.inbox.put(None)

        Thread(target=listen, daemon=True).start()
        with redirect_stdout(sys.stderr):
            while not self.done and (line := self.inbox.get()) is not None:
                self.answer(line)

    def on_protocol_version(self) -> str:
        return "2"

    def on_name(self) -> str:
        return "Qscope"

    def on_version(self) -> str:
        return version("qscope")

    def on_known_command(self, command: str) -> str:
        return str(command in self.commands).lower()

    def on_list_commands(self) -> str:
        return "\n".join(self.commands)

    def on_quit(self) -> None:
        self.done = True

    def _game(self, size: int, komi: float) -> Go:
        try:
            game = cast(Go, make_game("go", size=size, komi=komi))
            check_agent(self.name, game)
        except QscopeError:
            raise Refusal("unacceptable size") from None
        return game

    def on_boardsize(self, size: str) -> None:
        self.board = Board(self._game(read_number(size), self.board.game.rules.komi))

    def on_clear_board(self) -> None:
        self.board = Board(self.board.game)

    def on_komi(self, komi: str) -> None:
        """The protocol accepts any number, so it takes the nearest that our rules have."""
        try:
            halves = round(2 * max(min(float(komi), 150), -150))
        except ValueError:
            raise Refusal(SYNTAX) from None
        self.board.change_komi(self._game(self.board.game.rules.size, halves / 2))

    def on_play(self, colour: str, move: str) -> None:
        self.board.play(read_colour(colour), move)

    def on_undo(self) -> None:
        self.board.undo()

    def _seconds(self, position: Position) -> float:
        clock = self.clocks[position.to_move]
        if clock is None:
            return math.inf
        left, stones = clock
        to_come = stones or 20 + int((position.board == 0).sum()) / 2
        return max(left / to_come, self.overtime * (not stones)) / 2 - SPARE

    def _choose(self, seat: int, cleans_up: bool = False) -> str:
        position, game = self.board.turn_of(seat), self.board.game
        if not game.may_force(position, game.move_count - 1):
            return "pass"  # the game is past our limit
        self.agent.seconds = self._seconds(position)
        move = self.agent.choose(position)
        return "pass" if not cleans_up and game.is_needless(position, move) else move

    def _generate(self, colour: str, cleans_up: bool = False) -> str:
        move = self._choose(read_colour(colour), cleans_up)
        self.on_play(colour, move)
        return vertex(move)

    def on_genmove(self, colour: str) -> str:
        return self._generate(colour)

    def on_kgs__genmove_cleanup(self, colour: str) -> str:
        return self._generate(colour, cleans_up=True)

    def on_reg_genmove(self, colour: str) -> str:
        return vertex(self._choose(read_colour(colour)))

    def on_fixed_handicap(self, count: str) -> str:
        self.board.check_empty()
        return self.board.place_handicap(self.board.fixed_points(read_number(count)))

    def on_place_free_handicap(self, count: str) -> str:
        """The fixed points, and then those that the agent would play."""
        wanted, game = read_number(count), self.board.game
        self.board.check_empty()
        if not 2 <= wanted < game.move_count - 1:
            raise Refusal("invalid number of stones")
        fixed = min(wanted, most_handicap(game.rules.size))
        points, self.agent.seconds = self.board.fixed_points(fixed) if fixed else [], 0
        while len(points) < wanted:
            liked = self.agent.analyze(game.start().edited(dict.fromkeys(points, 1), 0)).moves
            points.append(next(move for move in liked if move != "pass"))
        return self.board.place_handicap(points)

    def on_set_free_handicap(self, *points: str) -> None:
        self.board.check_empty()
        self.board.place_handicap([point.lower() for point in points])

    def on_time_settings(self, main: str, period: str, stones: str) -> None:
        seconds, extra, moves = map(read_number, (main, period, stones))
        clock = (seconds, 0) if seconds else (extra, moves)
        self.clocks = [None if (extra and not moves) or not any(clock) else clock] * 2
        self.overtime = extra / moves if moves else 0

    def on_time_left(self, colour: str, seconds: str, stones: str) -> None:
        self.clocks[read_colour(colour)] = read_number(seconds), read_number(stones)

    def on_final_score(self) -> str:
        return self.board.score()

    def on_final_status_list(self, status: str) -> str:
        return self.board.groups(status.lower())

    def on_showboard(self) -> str:
        return self.board.picture()

    def on_loadsgf(self, file: str, before: str = "9999999") -> str:
        moves = max(0, read_number(before) - 1)
        try:
            replay = checked(take(read_collection(Path(file)), 1), Path(file))
            if not isinstance(replay.game, Go):
                raise QscopeError(f"{file} is not a game of Go.")
            check_agent(self.name, replay.game)
        except QscopeError as error:
            print(error, file=sys.stderr)
            raise Refusal("cannot load file") from None
        self.board = Board(replay.game)
        self.board.load(replay, moves)
        return ("black", "white")[self.board.now.to_move]

    def _analysis_arguments(self, words: tuple[str, ...]) -> tuple[int, float]:
        """An optional colour, then the centiseconds between lines, bare or after `interval`."""
        seat = self.board.now.to_move
        if words and words[0].lower() in ("b", "w", "black", "white"):
            seat, words = read_colour(words[0]), words[1:]
        words = ("interval", *words) if words and words[0].isdecimal() else words
        options = dict(zip(words[::2], words[1::2], strict=False))
        if len(words) % 2 or options.keys() - {"interval", "minmoves"}:
            raise Refusal(SYNTAX)
        return seat, max(5, read_number(options.get("interval", "100"))) / 100

    def on_lz__analyze(self, *words: str) -> None:
        seat, seconds = self._analysis_arguments(words)
        self.write("")
        gtp_analysis.ponder(
            self.agent,
            self.board.turn_of(seat),
            seconds,
            self.write,
            lambda: not self.inbox.empty(),
        )
        while self.inbox.empty():
            sleep(0.01)

    def on_lz__genmove_analyze(self, *words: str) -> None:
        move = self._generate("bw"[self._analysis_arguments(words)[0]])
        search = gtp_analysis.searcher_of(self.agent)
        self.write(gtp_analysis.info_line(search) if search else "")
        self.write(f"play {move}")

    def on_gogui__analyze_commands(self) -> str:
        return "gfx/Move values/qscope-values"

    def on_qscope__values(self) -> str:
        position = self.board.turn_of(self.board.now.to_move)
        return gtp_analysis.gogui_graphics(self.agent.analyze(position))
