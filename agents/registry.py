"""Every learner and built-in agent, by the name that users type."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from agents.engine import is_engine
from agents.exact.perfect import PerfectPlayer
from agents.fixed import RandomPlayer
from agents.learner import Learner
from agents.mcts import MAX_SIMULATIONS, TreeSearch
from agents.own.script import defines, is_script, learns, split_script
from agents.player import Player
from game.base import Game
from game.errors import QscopeError, clean, unknown, whole_number
from game.external import External


@dataclass(frozen=True)
class Family:
    title: str
    why_not: Callable[[Game], str]  # empty for a game that it can learn
    rewinds: bool = True
    networked: bool = False


def _needs_planes(game: Game) -> str:
    return "A network needs a board; use a table." if isinstance(game, External) else ""


def _needs_cells(game: Game) -> str:
    lacks = game.simultaneous or isinstance(game, External)
    return "Its features are groups of cells, so it needs a board or a map." if lacks else ""


def _needs_list(game: Game) -> str:
    if game.simultaneous:
        return "Both throw at once, so the rules alone don't say what a throw leads to."
    if isinstance(game, External):
        return "It needs the rules, and an environment keeps them to itself."
    return "" if game.listable else f"{game.title} has too many states to list."


TABLE = Family("Tables", lambda game: "")
PLANNER = Family("Dynamic programming", _needs_list)
LINEAR = Family("Linear", _needs_cells)
ADAPTIVE = Family(
    "Adaptive",
    lambda game: "" if game.simultaneous else "It needs a repeated game: rock-paper-scissors.",
)
NETWORK = Family("Networks", _needs_planes, rewinds=False, networked=True)
TERRITORY = replace(
    NETWORK, why_not=lambda game: "" if game.family == "go" else "It needs territory: Go."
)


@dataclass(frozen=True)
class Method:
    """A learner's entry. Its module is imported only when needed, since torch is slow to load."""

    title: str
    summary: str
    place: str  # module:class
    family: Family = TABLE
    like: str = "q-learning"  # the learner whose presets its own refine
    predicting: str = ""  # its title with a fixed policy, if that is another
    on_grids: str = ""  # another class, for gridworlds
    script: Path | None = None

    def load(self, game: Game) -> type[Learner[Any]]:
        module, _, name = ((game.solo and self.on_grids) or self.place).partition(":")
        kind = getattr(import_module(f".{module}", __package__), name)
        return cast(type[Learner[Any]], kind.of(self.script) if self.script else kind)


OWN = Method(
    "Your own",
    "Your own code.",
    "own.learner:OwnLearner",
    Family("Your own", lambda game: "", rewinds=False),
)


LEARNERS = {
    "q-learning": Method(
        "Q-learning",
        "Keeps a table with a value for each move it has tried.",
        "td.methods:QLearning",
    ),
    "sarsa": Method(
        "Sarsa",
        "Learns the value of how it really plays, exploring and all.",
        "td.methods:Sarsa",
        predicting="TD(0)",
    ),
    "expected-sarsa": Method(
        "Expected Sarsa", "Sarsa, averaged over its next move.", "td.methods:ExpectedSarsa"
    ),
    "monte-carlo": Method(
        "Monte Carlo", "Waits for the end, and learns from the return.", "td.methods:MonteCarlo"
    ),
    "n-step-sarsa": Method(
        "n-step Sarsa",
        "Counts n rewards before it trusts an estimate.",
        "td.methods:NStepSarsa",
        like="sarsa",
        predicting="n-step TD",
    ),
    "lambda-return": Method(
        "λ-return",
        "Averages every n-step return: the forward view.",
        "td.methods:LambdaReturn",
        like="monte-carlo",
    ),
    "sarsa-lambda": Method(
        "Sarsa(λ)",
        "Passes each error back along a fading trace.",
        "td.methods:SarsaLambda",
        like="n-step-sarsa",
        predicting="TD(λ)",
    ),
    "q-lambda": Method(
        "Q(λ)", "Q-learning with traces, cut when it explores.", "td.methods:QLambda"
    ),
    "policy-iteration": Method(
        "Policy iteration",
        "Evaluates a policy in every state, improves it, and repeats.",
        "exact.planning:PolicyIteration",
        PLANNER,
        predicting="Policy evaluation",
    ),
    "value-iteration": Method(
        "Value iteration",
        "Sweeps every state with the best move's value.",
        "exact.planning:ValueIteration",
        PLANNER,
    ),
    "linear-td": Method(
        "Linear TD",
        "Sums weights over small groups of cells, and so generalises quickly.",
        "tuples.learner:TupleTD",
        LINEAR,
        on_grids="td.tiles:TiledTD",
    ),
    "dqn": Method(
        "DQN",
        "A neural network learns Q-values, and so can generalise.",
        "deep.dqn:DQN",
        NETWORK,
        like="",
    ),
    "reinforce": Method(
        "REINFORCE",
        "A policy gradient: moves that led to wins become more probable.",
        "deep.policy_gradient:Reinforce",
        NETWORK,
        like="",
    ),
    "actor-critic": Method(
        "Actor-critic",
        "A policy gradient in which a learned value judges each move.",
        "deep.policy_gradient:ActorCritic",
        NETWORK,
        like="reinforce",
    ),
    "ppo": Method(
        "PPO",
        "Actor-critic that reuses its experience, in clipped steps.",
        "deep.policy_gradient:PPO",
        NETWORK,
        like="actor-critic",
    ),
    "mirror-pg": Method(
        "Mirror PG",
        "A policy that is pulled, a little at a time, towards its own Q-values.",
        "deep.mirror_pg:MirrorPG",
        NETWORK,
        like="dqn",
    ),
    "territory-td": Method(
        "Territory TD",
        "Learns who will own each point, and tries a few moves before it plays one.",
        "territory.learner:TerritoryTD",
        TERRITORY,
        like="",
    ),
    "adaptive-q": Method(
        "Adaptive Q",
        "Learns its opponent's patterns in the course of each match.",
        "adaptive.learner:AdaptiveQ",
        ADAPTIVE,
        like="",
    ),
}

BUILT_IN = {
    "champion": "The shipped agent for this game, at full strength.",
    "champion:LEVEL": "The same, from 1, which a child beats, to 5.",
    "gtp:COMMAND": "An outside Go program, as in 'gtp:gnugo --mode gtp'.",
    "FILE.py": "Your own agent, or your own learner after some practice.",
    "random": "Any legal move, each as likely as the others.",
    "perfect": "Never a mistake, where the game can be solved. It does not learn.",
    "mcts:N": "Tree search with N random playouts a move. It does not learn.",
    "biased:MOVE": "Random, but MOVE is three times as likely as any other, as in biased:rock.",
    "only:MOVE+MOVE": "Random among these moves, wherever one is legal, as in only:left+right.",
}


def method_of(name: str) -> Method:
    """Of a name that `learner_name` has passed, or of an agent file's learner."""
    if is_script(name):
        return replace(OWN, title=Path(name).name, script=Path(name))
    return OWN if name == "own" else LEARNERS[name]


def why_little(name: str, game: Game) -> str:
    """Why a learner that can take up a game will still learn little of it, or slowly."""
    if method_of(name).family is TABLE and game.state_count > 10**9:
        return "A table learns little here: it hardly ever meets a position twice."
    if method_of(name).family.networked and game.state_count > 10**25:
        return "A network is slow to start on a board this large. A smaller one shows more, sooner."
    if name == "reinforce" and game.solo and game.state_count > 30:
        return "It learns from whole episodes, so it may stay lost until chance finds it the goal."
    return ""


def is_learner(name: str) -> bool:
    """Whether an agent so named has yet to learn."""
    with suppress(QscopeError):
        return learns(Path(name.strip())) if is_script(name) else clean(name) in LEARNERS
    return False


def learner_name(name: str, game: Game | None = None, typed: bool = False) -> str:
    """Raises QscopeError for an unknown learner, or one that cannot learn `game`.

    Only a name that the user has `typed` may be that of a .py file.
    """
    if typed and is_script(str(name)):
        defines(Path(str(name).strip()))
        return str(name).strip()
    if clean(str(name)) not in LEARNERS:
        raise unknown("learner", str(name), LEARNERS)
    name = clean(name)
    if game and (reason := LEARNERS[name].family.why_not(game)):
        raise QscopeError(f"{name} cannot learn {game.name}. {reason}")
    return name


def lineage(name: str) -> list[str]:
    """The learners whose presets apply to this one, the most general first."""
    name = "own" if is_script(name) else name
    like = method_of(name).like
    return [*(lineage(like) if like not in ("", name) else ()), name]


def split_search(name: str) -> tuple[str, str | None]:
    """`AGENT@N` is that agent with a search of N simulations."""
    agent, at, simulations = name.strip().rpartition("@")
    searches = at and simulations.isdecimal() and not is_engine(name)
    return (agent, simulations) if searches else (name, None)


def runs_code(name: str) -> bool:
    return is_engine(name) or split_script(split_search(name)[0])[0] is not None


def is_built_in(name: str) -> bool:
    kind = clean(name.partition(":")[0])
    return clean(name) in ("random", "perfect") or kind in ("mcts", "biased", "only")


def make_built_in(name: str, game: Game, seed: int | None = None) -> Player:
    kind, _, detail = (part.strip() for part in clean(name).partition(":"))
    if kind == "random":
        return RandomPlayer(game, seed)
    if kind == "perfect":
        return PerfectPlayer(game, seed)
    if not detail:
        example = "1000" if kind == "mcts" else game.move_names[0]
        raise QscopeError(f"'{kind}' needs more, such as '{kind}:{example}'.")
    if kind == "mcts":
        return TreeSearch(game, whole_number("The N of mcts:N", detail, 1, MAX_SIMULATIONS), seed)
    if kind == "only":
        return RandomPlayer.only(game, detail.split("+"), seed)
    return RandomPlayer.biased(game, detail, seed)
