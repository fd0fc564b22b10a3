"""The two things that a user's file can hold, behind one face."""

import ast
import math
from collections.abc import Mapping

import numpy as np

from agents.own.script import Script
from agents.own.terms import QTable, State, Step
from agents.table import Arrays
from game.base import Game
from game.errors import QscopeError, quoted

TABLE_BYTES = 128 * 2**20
MOST_MEMORY = 8 * 2**20  # letters


class TableMind:
    """An `update` function and its table. Without the file, it still plays."""

    has_values = can_learn = True

    def __init__(self, game: Game, script: Script | None) -> None:
        self.script, self.moves = script, game.move_names
        self.q = QTable(self.moves, TABLE_BYTES // (300 + 60 * game.move_count))

    def values(self, state: State) -> Mapping[str, float]:
        return self.q.get(state) or self.q.blank

    def learn(self, step: Step, alpha: float, gamma: float) -> None:
        if self.script is None:
            raise QscopeError("To go on learning, name its .py file as the learner.")
        self.script.run(self.script.names["update"], self.q, step, alpha, gamma)

    def pack(self) -> Arrays:
        rows = [[row.get(move, 0.0) for move in self.moves] for row in self.q.values()]
        try:
            return {"states": np.array(list(self.q), np.int64), "values": np.array(rows, float)}
        except (TypeError, ValueError, OverflowError):
            raise QscopeError(
                "Q can be saved only if it holds nothing but Q[state][move]."
            ) from None

    def unpack(self, arrays: Arrays) -> None:
        if "memory" in arrays:
            raise QscopeError("It is an Agent of a .py file; name both, as in FILE.py+SAVED.")
        for state, row in zip(arrays["states"].tolist(), arrays["values"].tolist(), strict=True):
            self.q[state] = dict(zip(self.moves, row, strict=True))


class AgentMind:
    """A class `Agent` with `values` or `choose`, and perhaps `learn` and a `memory`."""

    def __init__(self, game: Game, script: Script) -> None:
        self.script = script
        self.agent = script.run(script.names["Agent"], game)
        self.has_values, self.can_learn = (hasattr(self.agent, n) for n in ("values", "learn"))
        if not (self.has_values or hasattr(self.agent, "choose")):
            raise QscopeError(f"The Agent of {script.path} needs values(state) or choose(state).")

    def values(self, state: State) -> Mapping[str, float]:
        name = self.script.path.name
        if not self.has_values:
            move = self.script.run(self.agent.choose, state)
            if not (isinstance(move, str) and move in state.position.legal_moves()):
                raise QscopeError(f"{name} chose {quoted(move)}, which is not among state.moves.")
            return dict.fromkeys(state.moves, 0.0) | {move: 1.0}
        given = self.script.run(self.agent.values, state)
        try:
            return {move: float(given[move]) for move in state.moves}
        except (LookupError, TypeError, ValueError):
            raise QscopeError(
                f"values() in {name} must give a dict with a number for each of state.moves, not "
                f"{quoted(given)}."
            ) from None

    def learn(self, step: Step, alpha: float, gamma: float) -> None:
        if not self.can_learn:
            raise QscopeError(f"The Agent of {self.script.path} has no learn(), so it only plays.")
        self.script.run(self.agent.learn, step, alpha, gamma)

    def pack(self) -> Arrays:
        """As a Python literal, which can be read back without running anything."""
        memory = getattr(self.agent, "memory", None)
        text = repr(_plain(memory))
        try:
            if memory is None and self.can_learn:
                raise ValueError
            _literal(text)
        except ValueError:
            raise QscopeError(
                "To be saved, an Agent keeps what it learns in self.memory: up to "
                f"{MOST_MEMORY >> 20} MB of plain numbers, text, lists, tuples and dicts."
            ) from None
        return {"memory": np.frombuffer(text.encode(), np.uint8)}

    def unpack(self, arrays: Arrays) -> None:
        if "memory" not in arrays:
            raise QscopeError(
                f"It was saved from an update(), and {self.script.path} has an Agent."
            )
        memory = _literal(arrays["memory"].tobytes().decode())
        if isinstance(memory, dict) and isinstance(getattr(self.agent, "memory", None), dict):
            self.agent.memory.update(memory)
        else:
            self.agent.memory = memory


def _plain(value: object) -> object:
    """NumPy's numbers as Python's, and any kind of dict as a plain one."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text if len(text) <= MOST_MEMORY else "")
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError("its memory is not plain data") from None


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and math.isfinite(value)
