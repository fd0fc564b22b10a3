"""Setting up a training run, and running it for a budget of time or moves."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any

from agents.exact.model import write_out
from agents.learner import NEVER, Learner
from agents.player import Player
from agents.registry import learner_name, method_of, runs_code
from agents.settings import Settings
from game.base import Game
from game.chance import MAX_SEED, fresh_seed
from game.documents import key_name
from game.errors import QscopeError, clean, quoted, whole_number
from game.external import External
from game.registry import make_game
from qscope.bridges.gym_training import GymPractice, external_game
from qscope.formats.config import Config, preset, read_config, read_seconds
from qscope.lab.album import keep_sample, next_milestone
from qscope.lab.compiling import Stopwatch
from qscope.lab.cores import cores
from qscope.lab.library import find_player, find_saved
from qscope.lab.naming import named_player

SELF_PLAY = "self"
MOST_STEPS = 10**15
SLICE = 0.05  # seconds between reports


def game_to_learn(name: Game | str) -> Game:
    """Like `make_game`, but `gym:ID` is welcome too."""
    family, _, label = str(name).partition(":")
    return external_game(label.strip()) if clean(family) == External.family else make_game(name)


@dataclass(frozen=True)
class Budget:
    seconds: float = math.inf
    steps: int = MOST_STEPS


@dataclass(frozen=True)
class Plan:
    """What a user asked for, as yet unchecked."""

    game: Game
    learner: str
    seconds: float | None = None
    steps: int | None = None
    seed: int | None = None
    opponent: Player | str | None = None
    device: str = "auto"
    config: Path | None = None
    resume: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)

    def prepare(self) -> tuple[Learner[Any], Budget]:
        """The learner, ready to go, and its budget. Raises QscopeError for a bad plan."""
        name = learner_name(self.learner, self.game, typed=True)
        if self.seconds is not None and self.steps is not None:
            raise QscopeError("Give either seconds or steps, not both.")
        kind, usual = method_of(name).load(self.game), preset(self.game, name)
        given = {key_name(key): value for key, value in self.settings.items()}
        if isinstance(followed := given.get("policy"), Player):
            given["policy"] = followed.name
        asked = read_config(self.config, kind.settings_class) if self.config else Config({})
        asked = asked.then(Config(given))
        config = usual.then(asked)
        settings = kind.settings_class.read(config.settings)
        self._refuse_idle_settings(settings, kind.settings_class.read(usual.settings))
        if self.steps is not None:
            steps = (
                int(self.steps)
                if isinstance(self.steps, float) and self.steps % 1 == 0
                else self.steps
            )
            budget = Budget(steps=whole_number("steps", steps, 0, MOST_STEPS))
        else:
            budget = Budget(read_seconds(config.seconds if self.seconds is None else self.seconds))

        if self.resume is None:
            seed = fresh_seed() if self.seed is None else self.seed
            learner = kind(self.game, settings, whole_number("The seed", seed, 0, MAX_SEED))
            if learner.predicts:
                if not isinstance(followed, Player):
                    followed = find_player(settings.policy, self.game)
                followed.check_plays(self.game)
                learner.follow(write_out(followed, self.game))
        else:
            learner = self._resumed(self.resume, name)
            learner.adjust(asked.settings)
        if isinstance(self.game, External):
            learner.forget_games()
            learner.practice = GymPractice(learner.practice)
        learner.use_device(clean(self.device))
        if not self.opponent and runs_code(learner.opponent_name or ""):
            raise QscopeError(
                f"It practised against {quoted(learner.opponent_name)}, which a file may not "
                "start; name that opponent, or 'self'."
            )
        set_opponent(learner, self.opponent or learner.opponent_name)
        return learner, budget

    def _refuse_idle_settings(self, settings: Settings, usual: Settings) -> None:
        values = settings.model_dump()
        for knob in settings.knobs():
            if values[knob.name] == getattr(usual, knob.name):
                continue
            if not knob.matters_in(self.game):
                raise QscopeError(f"The setting {knob.name} applies only to {knob.only}.")
            if knob.when and not knob.matters_with(values):
                raise QscopeError(
                    f"The setting {knob.name} applies only with {'='.join(knob.when)}."
                )

    def _resumed(self, source: str, method: str) -> Learner[Any]:
        saved = find_saved(source, self.game)
        moved = self.game.solo  # a map may have been edited, and the run goes on in it
        fits = moved or saved.header.played == self.game or saved.stretches
        script = method_of(method).script
        if saved.header.learner != ("own" if script else method) or not fits:
            raise QscopeError(
                f"{saved.path} was trained as '{saved.header.game} {saved.header.learner}'; "
                "name that game and learner to resume it."
            )
        if self.seed not in (None, saved.header.seed):
            raise QscopeError(f"A resumed run keeps its seed, {saved.header.seed}; leave it out.")
        learner = saved.load(self.game, script)
        if learner.game != self.game:
            learner.change_rules(self.game)
        return learner


def find_opponent(opponent: Player | str | None, game: Game) -> tuple[Player | None, str | None]:
    """The agent that a user named, or None for self-play, and its name for a saved run."""
    name = None
    if isinstance(opponent, str):
        name = opponent.strip()
        opponent = None if clean(name) == SELF_PLAY else named_player(name, game)
    return opponent, name if opponent and (opponent.learns or opponent.steps) else None


def set_opponent(learner: Learner[Any], opponent: Player | str | None) -> None:
    """Have the learner practise against this agent, or itself."""
    learner.face(*find_opponent(opponent, learner.game))


def run_training(
    learner: Learner[Any],
    budget: Budget,
    carry_on: Callable[[float], bool] = lambda fraction: True,
    samples: bool = False,
    due: Callable[[], int] = lambda: NEVER,
) -> float:
    """Train until the budget is spent or `carry_on`, told the fraction spent, says no.

    It is asked after each slice, and also when the moves reach those that are `due`.
    Returns the seconds that it took, compilation and any `samples` for its album excluded.
    """
    watch, first = Stopwatch(), learner.steps
    learner.threads = 1 if budget.seconds == math.inf else cores()
    while True:
        done = learner.steps - first
        spent = max(watch.seconds / budget.seconds, done / budget.steps if budget.steps else 1)
        if not carry_on(min(spent, 1.0)) or spent >= 1 or learner.finished:
            break
        most = min(budget.steps - done, due() - learner.steps)
        if samples:
            keep_sample(learner, learner.album)
            most = min(most, next_milestone(learner.steps) - learner.steps)
        with watch.running():
            learner.advance(most, perf_counter() + min(SLICE, budget.seconds - watch.seconds))
    with watch.running():
        learner.advance(0)
    if samples:
        keep_sample(learner, learner.album, latest=True)
    return watch.seconds
