"""A worker process, so that the window never waits for learning, search or compilation.

The window opens a *session* in a worker and calls its methods; the session sends back plain data.
"""

import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.context import SpawnProcess
from queue import Empty, SimpleQueue
from time import sleep
from typing import Any

from agents.own.script import ScriptError
from game.errors import QscopeError
from qscope.lab.compiling import on_compile

LAST_WORDS = 5.0  # seconds
COLLECT_AFTER = 50_000  # new objects; at the usual 700, collecting is a tenth of compiling
OPEN = "open"
PING = "ping"  # is answered with None, between two pieces of work


@dataclass(frozen=True)
class Compiling:
    functions: int  # begun so far


@dataclass(frozen=True)
class Problem:
    text: str
    fatal: bool  # the session cannot go on


class Interrupted(Exception):
    """Raised inside long work when a request is waiting. The work is taken up again after it."""


class Session:
    def __init__(self, link: "Link") -> None:
        self.link = link

    def tick(self) -> float | None:
        """Do a short piece of work. Returns the seconds until the next, if there is one."""
        return None

    def close(self) -> None:
        """The last chance to write what would be lost."""


class Link:
    """A session's line to the window."""

    def __init__(self, send: Callable[[object], None], has_mail: Callable[[], bool]) -> None:
        self.send = send
        self.has_mail = has_mail

    def give_way(self) -> None:
        if self.has_mail():
            raise Interrupted


class _Host:
    """The loop inside a worker."""

    def __init__(self, pipe: Any) -> None:
        self.pipe = pipe
        self.inbox: SimpleQueue[tuple[int, str, tuple[Any, ...]] | None] = SimpleQueue()
        self.link = Link(self.send, lambda: not self.inbox.empty())
        self.session: Session | None = None
        self.token = self.compiled = 0
        self.sending = threading.Lock()

    def send(self, message: object) -> None:
        with self.sending, suppress(OSError):
            self.pipe.send((self.token, message))

    def listen(self) -> None:
        with suppress(EOFError, OSError):
            while request := self.pipe.recv():
                self.inbox.put(request)
        self.inbox.put(None)
        sleep(LAST_WORDS)
        os._exit(1)  # the window has gone, and the session is stuck, perhaps in a user's loop

    def count_compiled(self) -> None:
        self.compiled += 1
        self.send(Compiling(self.compiled))

    def guarded(self, action: Callable[[], float | None], fatal: bool) -> float | None:
        self.compiled = 0
        try:
            return action()
        except Interrupted:
            return 0
        except QscopeError as error:
            self.send(Problem(str(error), fatal or isinstance(error, ScriptError)))
        except Exception as error:
            traceback.print_exc()
            self.send(Problem(f"Something went wrong inside Qscope: {error!r}", fatal))
        return None

    def handle(self, token: int, method: str, arguments: tuple[Any, ...]) -> None:
        def begin() -> None:
            self.session = arguments[0](self.link, *arguments[1:])

        if method == PING:
            self.send(None)
        elif method == OPEN:
            self.end_session()
            self.token = token
            self.guarded(begin, fatal=True)
        elif self.session:
            self.guarded(lambda: getattr(self.session, method)(*arguments), fatal=False)

    def end_session(self) -> None:
        if self.session:
            self.guarded(self.session.close, fatal=False)
            self.session = None
            gc.collect()  # its tables are large, and may be held by a cycle

    def run(self) -> None:
        threading.Thread(target=self.listen, daemon=True).start()
        wait: float | None = None
        while True:
            try:
                request = self.inbox.get(timeout=None if wait is None else max(wait, 0))
            except Empty:
                wait = self.guarded(self.session.tick, fatal=True) if self.session else None
                continue
            if request is None:
                self.end_session()
                return
            self.handle(*request)
            wait = 0


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when to stop
    # Leave the window a core. Networks this small gain nothing from more than a few.
    os.environ["OMP_NUM_THREADS"] = str(max(1, min(4, (os.cpu_count() or 2) // 2)))
    # torch's caches of code for each shape of batch would otherwise grow from run to run.
    os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = os.environ["LRU_CACHE_CAPACITY"] = "96"
    gc.set_threshold(COLLECT_AFTER)
    host = _Host(pipe)
    with on_compile(host.count_compiled):
        host.run()


class Worker:
    """The window's handle on one process, which holds one session at a time."""

    def __init__(self, wake: Callable[[], None], forks: bool = False) -> None:
        """`wake` is called, from another thread, whenever there is something to `receive`.

        Only one that `forks` may start processes of its own.
        """
        self._wake, self._forks = wake, forks
        self._inbox: SimpleQueue[tuple[int, object]] = SimpleQueue()
        self._token = 0
        self._pipe: Any = None
        self._broken: Any = None  # a pipe whose process has died
        self.process: Any = None
        self.ran_scripts = False  # its process has been given a user's code
        self._endings: list[threading.Thread] = []

    @property
    def is_started(self) -> bool:
        return self._pipe is not None

    @property
    def is_alive(self) -> bool:
        return self._pipe is not None and self._pipe is not self._broken

    def start(self) -> None:
        if self.is_alive:
            return
        self.abandon()
        self._pipe, theirs = Pipe()
        self.process = SpawnProcess(target=_serve, args=(theirs,), daemon=not self._forks)
        self.process.start()
        theirs.close()
        threading.Thread(target=self._listen, args=(self._pipe,), daemon=True).start()

    def _listen(self, pipe: Any) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._inbox.put(pipe.recv())
                self._wake()
        if pipe is self._pipe:
            self._broken = pipe
            problem = Problem("The worker process stopped unexpectedly. Start again.", fatal=True)
            self._inbox.put((self._token, problem))
            self._wake()

    def open(self, session: Callable[..., Session], *arguments: object) -> None:
        """Replace the session. Nothing more is received from the old one, except its problems."""
        self.start()
        self._token += 1
        self.call(OPEN, session, *arguments)

    def call(self, method: str, *arguments: object) -> None:
        if self._pipe:
            with suppress(OSError):  # the listener reports a dead process
                self._pipe.send((self._token, method, arguments))

    def receive(self) -> Iterator[object]:
        """One at a time, since acting on one may replace the session that sent the rest."""
        for _ in range(self._inbox.qsize()):
            token, message = self._inbox.get()
            if token == self._token or (isinstance(message, Problem) and not message.fatal):
                yield message

    def abandon(self, patience: float = 1.0) -> None:
        """Let the process go, with all its memory, and hear no more from it. Does not wait."""
        pipe, self._pipe, self._token = self._pipe, None, self._token + 1
        if pipe:
            with suppress(OSError):
                pipe.send(None)
            ending = threading.Thread(target=_end, args=(self.process, patience))
            ending.start()
            self._endings = [*filter(threading.Thread.is_alive, self._endings), ending]


def stop_all(workers: Sequence[Worker]) -> None:
    """Let their sessions close, all at once, and leave no process behind."""
    for worker in workers:
        worker.abandon(patience=3.0)
    for worker in workers:
        for ending in worker._endings:
            ending.join()


def _end(process: Any, patience: float) -> None:
    process.join(patience)
    process.kill()
    process.join()
