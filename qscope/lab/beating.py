"""How to beat an agent: the search for a winning line, and that line as a replay."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from agents.exact.exploits import find_exploit
from agents.player import Player
from game.base import Game
from game.errors import QscopeError
from qscope.formats.replay import Replay
from qscope.formats.replay_file import add_replay
from qscope.lab.library import replays_folder
from qscope.lab.slices import finish
from qscope.lab.worker import Link, Problem

CHALLENGER = "challenger"


@dataclass(frozen=True)
class Verdict:
    text: str
    replay: Replay | None  # None if no line was found


@dataclass(frozen=True)
class Beaten:
    """A Verdict for the window."""

    text: str
    recording: Path | None


def challenge(agent: Player, game: Game) -> Generator[None, None, Verdict]:
    found = yield from find_exploit(agent, game)
    if found.decisions is None:
        return Verdict(found.verdict, None)
    players = (agent.name, CHALLENGER) if found.seat else (CHALLENGER, agent.name)
    return Verdict(found.verdict, Replay(game, players[: len(game.seats)], None, found.decisions))


class Pursuit:
    """A session's challenge, if it has one. Its end is sent to the window."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._search: Generator[None, None, Verdict] | None = None

    def begin(self, agent: Player, game: Game) -> None:
        self._search = challenge(agent, game)

    def stop(self) -> None:
        self._search = None

    def go_on(self, seconds: float) -> bool:
        """Says whether there was anything to do."""
        search, self._search = self._search, None
        if search is None:
            return False
        try:
            if verdict := finish(search, seconds):
                path = add_replay(verdict.replay, replays_folder()) if verdict.replay else None
                self._link.send(Beaten(verdict.text, path))
            else:
                self._search = search
        except QscopeError as error:
            self._link.send(Problem(str(error), fatal=False))
        return True
