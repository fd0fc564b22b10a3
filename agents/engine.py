"""An outside Go program, run as a process of its own and spoken to in the Go Text Protocol."""

import os
import shlex
import shutil
import subprocess
import weakref
from contextlib import suppress
from pathlib import PurePath
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import IO

import numpy as np

from agents.player import Assessment, Forfeit, Player
from agents.values import Decision, MoveValues
from game.base import Game
from game.compiled import Ints
from game.errors import QscopeError, clean, quoted, whole_number
from game.go import Go
from game.position import Position

PREFIX = "gtp:"
PATIENCE = "QSCOPE_GTP_SECONDS"  # the variable that sets how long a reply may take
LONGEST_REPLY = 2**16  # bytes
Stone = tuple[int, int]  # seat, move


def is_engine(name: str) -> bool:
    return clean(name).startswith(PREFIX)


def split_command(name: str) -> list[str]:
    """The words of `gtp:COMMAND`, quoted as in a shell. No shell is ever run."""
    words = shlex.shlex(name.strip()[len(PREFIX) :], posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""  # for Windows' paths
    try:
        program, *arguments = words
    except ValueError:
        raise QscopeError(
            f"{quoted(name)} needs a command with its quotes closed, as in 'gtp:gnugo --mode gtp'."
        ) from None
    found = shutil.which(os.path.expanduser(program))  # noqa: PTH111
    if found is None:
        raise QscopeError(f"There is no program {quoted(program)}; give its full path.")
    return [found, *arguments]


def _listen(output: IO[bytes], replies: Queue[str | None]) -> None:
    """A reply begins with = or ? and ends at an empty line. None says that no more will come."""
    reply = b""
    with output:
        while (line := output.readline(LONGEST_REPLY)) and len(reply) < LONGEST_REPLY:
            if reply and not line.strip():
                replies.put(reply.decode(errors="replace").strip())
                reply = b""
            elif reply or line.startswith((b"=", b"?")):
                reply += line
    replies.put(None)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError, subprocess.TimeoutExpired):
        assert process.stdin
        process.stdin.write(b"quit\n")
        process.stdin.close()
        process.wait(0.3)
    process.kill()
    process.wait()


class _Line:
    """One running process."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, 0, None, pipe, pipe, subprocess.DEVNULL)
        self.replies: Queue[str | None] = Queue(16)
        self.close = weakref.finalize(self, _end, self.process)
        Thread(target=_listen, args=(self.process.stdout, self.replies), daemon=True).start()
        self.stones: list[Stone] | None = None  # what its board holds
        self.asked, self.asked_at = "", 0.0  # the command that awaits its reply


class Engine(Player):
    kind = "fixed"
    slow = outside = True
    most_at_once = 2
    game: Go

    def __init__(self, name: str, game: Game) -> None:
        if not isinstance(game, Go):
            raise QscopeError(f"A gtp: engine plays Go, not {game.name}.")
        self.command = split_command(name)
        super().__init__(game, PurePath(self.command[0]).stem)
        self.patience = whole_number(PATIENCE, os.environ.get(PATIENCE, 60), 1, 10**6)
        self._line: _Line | None = None

    def samples(self, training: bool = False) -> bool:
        return False

    def decision(
        self, values: MoveValues, seat: int, move: int, explored: bool | np.bool_
    ) -> Decision:
        return Decision(seat, self.game.move_names[move])  # it tells us only its move

    def check_plays(self, game: Game) -> None:
        if game != self.game:
            raise QscopeError(f"{self.name} was started for {self.game.name}, not {game.name}.")

    def close(self) -> None:
        if self._line:
            self._line.close()
        self._line = None

    def _fail(self, what: str) -> Forfeit:
        self.close()
        return Forfeit(f"{self.name} {what}.")

    def _send(self, line: _Line, command: str) -> None:
        assert line.process.stdin
        with suppress(OSError):  # the listener reports a dead process
            line.process.stdin.write(f"{command}\n".encode())
        line.asked, line.asked_at = command, monotonic()

    def _reply(self, line: _Line, gives_way: bool = False) -> str:
        while monotonic() < line.asked_at + self.patience:
            with suppress(Empty):
                reply, asked, line.asked = line.replies.get(timeout=0.05), line.asked, ""
                if reply is None:
                    raise self._fail(f"stopped running, at '{asked}'")
                if reply.startswith("?"):
                    raise self._fail(f"refused '{asked}': {quoted(reply[1:].strip())}")
                return reply[1:].strip()
            if gives_way:
                self.between_slices()
        raise self._fail(f"gave no answer to '{line.asked}' in {self.patience} s")

    def _ask(self, line: _Line, command: str) -> None:
        self._send(line, command)
        self._reply(line)

    def _show(self, line: _Line, stones: list[Stone]) -> None:
        """Bring its board up to date."""
        if line.stones is None or line.stones != stones[: len(line.stones)]:
            size, komi = self.game.rules.size, self.game.rules.komi
            for command in (f"boardsize {size}", "clear_board", f"komi {komi:g}"):
                self._ask(line, command)
            line.stones = []
        for seat, move in stones[len(line.stones) :]:
            self._ask(line, f"play {'bw'[seat]} {self.game.move_names[move]}")
        line.stones = stones

    def _think(self, position: Position) -> int:
        """If this is interrupted, the engine thinks on, and is waited for the next time."""
        stones, request = self.game.stones_played(position), f"genmove {'bw'[position.to_move]}"
        if self._line and self._line.asked and self._line.stones != stones:
            self.close()
        try:
            line = self._line = self._line or _Line(self.command)
        except OSError as error:
            raise self._fail(f"could not be started: {error.strerror}") from None
        if not line.asked:
            self._show(line, stones)
            self._send(line, request)
        answer = clean(self._reply(line, gives_way=True))
        if answer == "resign":
            raise Forfeit("")
        try:
            position.play(answer)
        except QscopeError as error:
            raise self._fail(f"made an illegal move. {str(error).rstrip('.')}") from None
        move = self.game.read_move(answer)
        line.stones = [*stones, (position.to_move, move)]
        return move

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        chosen = np.zeros((len(states), self.game.move_count), np.float32)
        for row, state in enumerate(states):
            chosen[row, self._think(Position(self.game, state.copy()))] = 1
        return Assessment(chosen > 0, chosen)
