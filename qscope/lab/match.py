"""Matches between two agents: many games at once, seats swapped, openings varied."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from agents.player import Forfeit, Player
from agents.values import Decision
from game.base import Game
from game.chance import draw_seed, fresh_seed, make_rng
from game.compiled import Ints
from game.errors import whole_number
from game.go import Go
from game.position import Position
from game.rules import CHANCE, OVER, PLY, TO_MOVE, play_each
from qscope.formats.files import file_stem
from qscope.formats.replay import Replay
from qscope.formats.replay_file import add_replay

MOST_GAMES = 10**7
AT_ONCE = 2**22  # state slots in play at a time, which bounds the memory


@dataclass(frozen=True)
class MatchResult:
    """From the first agent's side."""

    wins: int
    draws: int
    losses: int
    mean_returns: tuple[float, float]  # of the first agent and of the second
    seed: int
    forfeits: tuple[str, ...] = ()  # why an outside engine lost a game without resigning

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, a draw counting half."""
        return (self.wins + self.draws / 2) / self.games


class Series:
    """Games played side by side. The first agent sits first in the even ones.

    In a game for one it plays the even ones, and the second agent meets the same luck in the odd.
    """

    def __init__(
        self,
        game: Game,
        players: tuple[Player, Player],
        count: int,
        rng: Ints,
        recording: bool = False,
        varied: bool = True,
    ) -> None:
        self.game, self.players, self.rng = game, players, rng
        self.states = game.new_states(count)
        self.seats = np.arange(count) % 2  # the first agent's
        self.totals = np.zeros(count)  # the first seat's
        self.decisions: list[list[Decision]] = [[] for _ in range(count if recording else 0)]
        self.forfeits: dict[int, tuple[int, str]] = {}  # by game: the seat, and why
        self.dead: dict[int, tuple[str, ...]] = {}
        if game.by_chance:
            self.states[:, CHANCE] = np.repeat([draw_seed(rng) for _ in range(0, count, 2)], 2)[
                :count
            ]
        if varied and not any(
            p.samples() or (p.kind in ("search", "exact") and not p.repeats) for p in players
        ):
            self._vary_openings()

    @property
    def returns(self) -> NDArray[np.float64]:
        """Each agent's total reward, as [agent, game]."""
        if self.game.solo:
            return self.totals.reshape(-1, 2).T
        return np.outer([1, -1], self.totals * (1 - 2 * self.seats))

    @property
    def unfinished(self) -> Ints:
        cut_off = self.game.endless & (self.states[:, PLY] >= self.game.move_cap)
        cut_off[list(self.forfeits)] = True
        return np.flatnonzero((self.states[:, OVER] == 0) & ~cut_off)

    def _vary_openings(self) -> None:
        """Each pair of games, one from either seat, begins with the same random moves."""
        game, scratch = self.game, self.game.scratch
        for _ in range(min(game.opening_plies, game.move_cap // 2)):
            live = self.unfinished
            moves = np.zeros((1 + game.simultaneous, len(self.states)), np.int64)
            for turn, side in enumerate(moves):
                for lane in live:
                    own = game.rules.playout_move(self.states[lane], scratch, self.rng)
                    side[lane] = side[lane - 1] if lane % 2 else own
                    if self.decisions:
                        seat, name = (
                            turn or int(self.states[lane, TO_MOVE]),
                            game.move_names[side[lane]],
                        )
                        self.decisions[lane].append(
                            Decision(seat, name, note="A random opening move.")
                        )
            self._play(live, moves[:, live])

    def _play(self, live: Ints, moves: Ints) -> None:
        joint = self.game.joint(moves[0], moves[1]) if self.game.simultaneous else moves[0]
        play_each(self.game.rules, self.states, live, joint, self.totals)
        for lane in live if self.decisions and self.game.by_chance else ():
            made = self.decisions[lane]
            made[-1] = replace(made[-1], outcome=self.game.outcome(self.states[lane]))

    def _ask(self, live: Ints, seats: Ints) -> Ints:
        """The moves of whoever holds `seats` in the games `live`."""
        moves = np.empty(len(live), np.int64)
        for number, player in enumerate(self.players):
            own = np.flatnonzero((seats ^ self.seats[live]) == number)
            for part in own[:, None] if player.outside else [own] * bool(len(own)):
                try:
                    moves[part] = self._decide(player, live[part], seats[part])
                except Forfeit as loss:
                    lane, seat = live[part].item(), seats[part].item()
                    self.forfeits[lane], self.totals[lane] = (seat, loss.args[0]), 2 * seat - 1
        return moves

    def _decide(self, player: Player, lanes: Ints, seats: Ints) -> Ints:
        states = self.states[lanes]
        view = player.assess(states, seats, self.rng)
        moves, explored = player.pick(view, self.rng)
        for row, lane in enumerate(lanes if self.decisions else ()):
            values = player.describe(view, row, states[row])
            made = player.decision(values, int(seats[row]), moves[row], explored[row])
            note = made.note or player.explain(states[row], made.seat)
            self.decisions[lane].append(replace(made, note=note))
        return moves

    def _lift_dead_stones(self, game: Go, lanes: Ints) -> None:
        """An outside engine passes without capturing them."""
        for lane in lanes[self.states[lanes, OVER] != 0].tolist():
            position = Position(game, self.states[lane].copy())
            dead = game.likely_dead(position)
            count = game.count(position, dead)
            self.totals[lane] = np.sign(count.black - count.white)
            self.dead[lane] = tuple(game.move_names[cell] for cell in sorted(dead))

    def advance(self) -> bool:
        """Make one move in each unfinished game; False once there is none."""
        live = self.unfinished
        if not len(live):
            return False
        turns = [self.states[live, TO_MOVE]]
        if self.game.simultaneous:
            turns.append(turns[0] + 1)
        moves = np.array([self._ask(live, seats) for seats in turns])
        if self.forfeits:
            going = ~np.isin(live, list(self.forfeits))
            live, moves = live[going], np.ascontiguousarray(moves[:, going])
        self._play(live, moves)
        if isinstance(self.game, Go) and any(player.outside for player in self.players):
            self._lift_dead_stones(self.game, live)
        return True


def play_games(
    game: Game,
    players: tuple[Player, Player],
    games: int,
    seed: int | None = None,
    record: Path | None = None,
    numbers: tuple[int, int] | None = None,
) -> MatchResult:
    """`numbers` are for the replays' names: the games before these, and the games in all."""
    games = whole_number("The number of games", games, 1, MOST_GAMES)
    for player in players:
        player.check_plays(game)
    seed = fresh_seed() if seed is None else seed
    rng = make_rng(seed)
    before, total = numbers or (0, games)
    at_once = 2 * max(1, min(AT_ONCE // game.state_size, *(p.most_at_once for p in players)) // 2)
    each = 1 + game.solo  # lanes for a game of the match
    tally, totals = np.zeros(3, np.int64), np.zeros(2)
    forfeits: list[str] = []
    for first in range(0, games * each, at_once):
        series = Series(game, players, min(at_once, games * each - first), rng, record is not None)
        while series.advance():
            pass
        forfeits += (why for _, why in series.forfeits.values() if why)
        own, rivals = series.returns
        tally += np.bincount(1 - np.sign(own - rivals).astype(int), minlength=3)
        totals += own.sum(), rivals.sum()
        for lane, decisions in enumerate(series.decisions, first):
            assert record is not None
            names = tuple(player.name for player in players)[:: -1 if lane % 2 else 1][
                : len(game.seats)
            ]
            stem = file_stem(
                game.short_name, f"{before + lane // each + 1:0{len(str(total))}}", *names
            )
            replay = Replay(game, names, seed, decisions, dead=series.dead.get(lane - first, ()))
            replay.resigned, replay.forfeit = series.forfeits.get(lane - first, (None, ""))
            add_replay(replay, record, stem)
    wins, draws, losses = tally.tolist()
    means = totals.item(0) / games, totals.item(1) / games
    return MatchResult(wins, draws, losses, means, seed, tuple(forfeits))
