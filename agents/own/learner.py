"""A user's file as a learner. Qscope plays the games and explores; the file learns."""

from pathlib import Path
from typing import ClassVar

import numpy as np

from agents.account import Account, Line, Mark
from agents.exploration import Exploration, epsilon_greedy
from agents.learner import Diverged, Learner, prefixed, section
from agents.own.minds import AgentMind, TableMind, is_number
from agents.own.script import Script
from agents.own.terms import State, Step
from agents.player import Assessment
from agents.settings import DiscountSettings, memory_setting, setting
from agents.table import VISITS_MB, Arrays, count_visits, look_up, make_table
from agents.td.updates import RUNAWAY
from game.base import Game
from game.compiled import Floats, Ints
from game.errors import QscopeError, quoted
from game.position import Position
from game.rules import LAST_CELL, OVER

NO_MOVE = -1


class OwnSettings(DiscountSettings):
    epsilon: float = setting(0.1, "Exploration ε", "The chance of playing a move at random.")
    alpha: float = setting(0.3, "Step size α", "It is handed to your code.")
    memory: int = memory_setting()


class OwnLearner(Learner[OwnSettings]):
    method = "own"
    kind = "q"
    settings_class = OwnSettings
    path: ClassVar[Path | None] = None  # none for a saved table, which plays without its code

    @classmethod
    def of(cls, path: Path) -> type["OwnLearner"]:
        return type(cls.__name__, (cls,), {"path": path})

    def __init__(self, game: Game, settings: OwnSettings, seed: int) -> None:
        super().__init__(game, settings, seed)
        script = Script(self.path) if self.path else None
        self.mind: TableMind | AgentMind = TableMind(self.game, script)
        if script and "Agent" in script.names:
            self.mind = AgentMind(self.game, script)
        self.name = self.path.stem if self.path else self.name
        self.kind = "q" if self.mind.has_values else "fixed"
        self.table = make_table(self.game, VISITS_MB)
        self._next = NO_MOVE, False  # the move already chosen, and whether it explores
        self._step: Step | None = None
        self._change = 0.0, 0.0  # its Q-value before and after
        self._moved, self._updates = 0.0, 0

    @property
    def exploration(self) -> Exploration:
        return Exploration(self.settings.epsilon)

    def samples(self, training: bool = False) -> bool:
        return False

    def _state(self, array: Ints, seat: int) -> State:
        game, scratch = self.game, self.game.scratch
        state = State(game.rules.key(array, seat))
        state.seat, state.position = seat, Position(game, array.copy())
        if not array[OVER]:
            moves = scratch[: game.rules.sensible_moves(array, scratch)].tolist()
            state.moves = tuple([game.move_names[move] for move in moves])
        return state

    def _values(self, state: State) -> Floats:
        """By move number; −∞ for one that it would never play."""
        values, numbers = np.full(self.game.move_count, -np.inf, np.float32), self.game.move_numbers
        given = self.mind.values(state)
        for move in state.moves if self.mind.has_values else given:
            if not is_number(value := given.get(move, 0.0)):
                raise QscopeError(f"{self.name} has {quoted(value)} for a Q-value.")
            if abs(value) > RUNAWAY:
                raise Diverged(self)
            values[numbers[move]] = value
        return values

    def assess(self, states: Ints, seats: Ints, rng: Ints) -> Assessment:
        pairs = zip(states, seats.tolist(), strict=True)
        values = np.array([self._values(self._state(*pair)) for pair in pairs])
        values = values.reshape(len(states), self.game.move_count)
        considered, values = np.isfinite(values), np.nan_to_num(values, neginf=0)
        if not self.mind.has_values:
            return Assessment(considered, values)
        visits = look_up(self.game.rules, self.table, states, seats)[1]
        return Assessment(considered, values, values, visits)

    def _choose(self, state: State) -> tuple[int, bool]:
        values = self._values(state)
        moves, rng = np.flatnonzero(values > -np.inf), self.practice.lanes.rng
        return epsilon_greedy(values, moves, len(moves), self.settings.epsilon, rng)

    def _upcoming(self) -> int | None:
        return None if self._next[0] == NO_MOVE else self._next[0]

    def forget_games(self) -> None:
        super().forget_games()
        self._next, self._step = (NO_MOVE, False), None

    def _play_round(self) -> int:
        practice, lanes, names = self.practice, self.practice.lanes, self.game.move_names
        which = self._line_up() if lanes.idle[0] else np.zeros(1, np.int64)
        known = self._step.next_state if self._step and self._next[0] != NO_MOVE else None
        state = self._state(lanes.states[0], int(lanes.seats[0])) if known is None else known
        self.moves[0], self.explored[0] = (
            self._choose(state) if self._next[0] == NO_MOVE else self._next
        )
        count_visits(self.game.rules, self.table, lanes.states, lanes.seats, which, self.moves)
        practice.step(which, self.moves.copy(), 0.0)
        after, sign = self._state(lanes.states[0], int(lanes.seats[0])), practice.signs.item(0)
        chosen = self._choose(after) if sign else (NO_MOVE, False)
        self._next = (NO_MOVE, False) if lanes.idle[0] else chosen
        self._step = Step(
            state,
            names[self.moves[0]],
            practice.rewards.item(0),
            after,
            after.moves if sign else (),
            names[chosen[0]] if sign else None,
            done=not sign,
            opponent_next=sign < 0,
            epsilon=self.settings.epsilon,
        )
        return 1

    def _absorb(self, count: int) -> None:
        if not (count and (step := self._step)):
            return
        watched = self.inspected and self.mind.has_values
        old = self.mind.values(step.state).get(step.move, 0.0) if watched else 0.0
        self.mind.learn(step, self.settings.alpha, self.settings.gamma)
        if watched:
            self._change = old, self._values(step.state).item(self.moves[0])
            self._moved += abs(self._change[1] - old)
            self._updates += 1

    def account(self) -> Account:
        step, (old, new), alpha = self._step, self._change, self.settings.alpha
        if step is None or not self.mind.has_values:
            return Account()
        ending = "The game is over" if step.done else f"a′ is {step.next_move}"
        lines = [
            Line("The reward", "{}", (step.reward,)),
            Line("What your code did", "Q(s,a): {} → {}", (old, new)),
        ]
        if alpha:
            equation = "As if target = old + (new − old) / α"
            lines.append(
                Line(equation, "{} + {} / {}", (old, new - old, alpha), old + (new - old) / alpha)
            )
        before, after, move = step.state.position, step.next_state.position, int(self.moves[0])
        reach = [Mark(int(before.state[LAST_CELL]), move, int(after.state[LAST_CELL]), 1)]
        note = ending + ", the opponent's move" * step.opponent_next + "."
        return Account(note, lines, before, move, [after], reach * self.game.solo)

    def readings(self) -> dict[str, float]:
        moved = {"moved": self._moved / self._updates} if self._updates else {}
        self._moved, self._updates = 0.0, 0
        return {"epsilon": self.settings.epsilon} | moved

    def pack(self) -> Arrays:
        arrays = super().pack()
        return {**arrays, **prefixed("own", self.mind.pack()), "next": np.array(self._next)}

    def unpack(self, arrays: Arrays) -> None:
        super().unpack(arrays)
        self.mind.unpack(section(arrays, "own"))
        move, explores = arrays["next"].tolist()
        allowed = self.game.move_mask(self.practice.lanes.states, sensible=False)[0]
        if move != NO_MOVE and move not in np.flatnonzero(allowed):
            raise ValueError("its next move is impossible")
        self._next = int(move), bool(explores)
