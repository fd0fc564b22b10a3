"""Watching numba work, to show that it is working and to keep its time out of a time budget."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from numba.core import event


class _OnStart(event.Listener):  # type: ignore[misc]
    def __init__(self, action: Callable[[], None]) -> None:
        self.action = action

    def on_start(self, happened: Any) -> None:
        self.action()

    def on_end(self, happened: Any) -> None:
        pass


@contextmanager
def on_compile(action: Callable[[], None]) -> Iterator[None]:
    """Call `action` for each function that has to be compiled because it is not in the cache."""
    with event.install_listener("numba:compile", _OnStart(action)):
        yield


class Stopwatch:
    """Adds up the time spent inside `running`, less what went on compiling or loading kernels."""

    def __init__(self) -> None:
        self.seconds = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        def discount(duration: float) -> None:
            self.seconds -= duration

        began = perf_counter()
        try:
            with event.install_timer("numba:compiler_lock", discount):
                yield
        finally:
            self.seconds += perf_counter() - began
