"""Workers for the window's tests, forked from a process that has already made the slow imports."""

import multiprocessing
import os
from multiprocessing.context import ForkServerProcess

multiprocessing.set_forkserver_preload([__name__, "qscope.ui.window", "torch"])


class Forked(ForkServerProcess):
    """Like a spawned process, it has its parent's environment and not the server's."""

    def start(self) -> None:
        self.environment = dict(os.environ)
        super().start()

    def run(self) -> None:
        os.environ.clear()
        os.environ.update(self.environment)
        super().run()
