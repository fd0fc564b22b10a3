"""`qscope train`."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from agents.learner import NEVER
from agents.registry import learner_name
from game.errors import QscopeError
from game.external import External
from qscope.cli.common import (
    AsJson,
    GameName,
    LearnerName,
    Overwrite,
    Seed,
    progress,
    read_assignments,
)
from qscope.formats.agent_file import may_write, read_header, save_agent
from qscope.formats.files import check_writable
from qscope.lab import library
from qscope.lab.album import MILESTONES
from qscope.lab.training import Plan, game_to_learn, run_training

KEEP_EVERY = 120  # seconds between saves in a long run


@contextmanager
def _interruptions() -> Iterator[list[float]]:
    """Note a Ctrl-C, so that a run stops between two steps. A later one stops even a loop."""
    received: list[float] = []

    def note(number: int, frame: object) -> None:
        if received and monotonic() > received[0] + 1:
            raise KeyboardInterrupt
        received.append(monotonic())

    handlers = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def train(
    game: GameName,
    learner: LearnerName,
    seconds: Annotated[float | None, typer.Option(help="Default: the preset's time.")] = None,
    steps: Annotated[int | None, typer.Option(help="Moves to learn from.")] = None,
    seed: Seed = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    vs: Annotated[str | None, typer.Option(help="An opponent. Default: self.")] = None,
    device: Annotated[str, typer.Option(help="auto, cpu or cuda.")] = "auto",
    config: Annotated[Path | None, typer.Option(help="A YAML file of settings.")] = None,
    resume: Annotated[str | None, typer.Option(help="A saved agent to go on with.")] = None,
    out: Annotated[Path | None, typer.Option(help="Default: a new saved agent.")] = None,
    curves: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Learning curves, as .csv or .png.")
    ] = None,
    overwrite: Overwrite = False,
    slim: Annotated[bool, typer.Option("--slim", help="Keep only what it plays by.")] = False,
    as_json: AsJson = False,
) -> None:
    """Train an agent and save it. Ctrl-C stops early and keeps what was learned."""
    settings = read_assignments(assignments or [])
    plan = Plan(
        game_to_learn(game), learner, seconds, steps, seed, vs, device, config, resume, settings
    )
    with progress(f"{learner_name(learner, typed=True)} on {plan.game.name}") as report:
        trainee, budget = plan.prepare()
        check_writable(out or library.new_agent_path(trainee))
        if out and not (overwrite or (not out.exists() if slim else may_write(trainee, out))):
            raise QscopeError(f"{out} already exists; choose another name, or add --overwrite.")
        chart = None
        if curves:
            from qscope.cli.curves import Curves  # it imports pygame

            chart = Curves(trainee, curves, overwrite)

        with _interruptions() as interrupted:
            path, saved_at = out, monotonic()

            def keep() -> Path:
                chosen = path if path and (out or may_write(trainee, path)) else None
                chosen = chosen or library.new_agent_path(trainee)
                save_agent(trainee, chosen, overwrite and out is not None, slim)
                return chosen

            def carry_on(spent: float) -> bool:
                nonlocal path, saved_at
                if monotonic() > saved_at + KEEP_EVERY:
                    saved_at = monotonic()
                    try:
                        path = keep()
                    except QscopeError as error:
                        print(f"Not saved so far. {error}", file=sys.stderr)
                if trainee.method == "own" and 0 < trainee.steps <= MILESTONES[1]:
                    trainee.pack()  # if it cannot be saved, say so before a long run
                if chart:
                    chart.follow(spent)
                report(spent, f": {trainee.steps:,} moves")
                return not interrupted

            took = run_training(
                trainee, budget, carry_on, not slim, lambda: chart.due if chart else NEVER
            )
            try:
                path = keep()
            except QscopeError as error:
                if out is None:
                    raise
                path = library.new_agent_path(trainee)
                save_agent(trainee, path, slim=slim)
                raise QscopeError(f"{error} The agent was saved as {path} instead.") from None
        if chart:
            chart.write()
    name = path.stem if out is None else str(path)
    result = {
        "agent": name,
        "path": str(path.resolve()),
        "game": plan.game.name,
        "learner": trainee.method,
        "steps": trainee.steps,
        "seconds": round(took, 3),
        "seed": trainee.seed,
        "states_seen": trainee.states_seen,
        "recent_return": trainee.practice.recent_return() if plan.game.solo else None,
        "settled": trainee.finished,
        "interrupted": bool(interrupted),
    }
    summary = (
        f"{'Stopped early. ' if interrupted else ''}{'Settled. ' * trainee.finished}"
        f"Learned from {trainee.steps:,} {'moves' if trainee.plays_games else 'backups'} "
        f"({took:.1f} s, seed {trainee.seed}). Saved to {path}"
    )
    if result["recent_return"] is not None:
        summary += f"\nMean return of its latest episodes, exploring: {result['recent_return']:.4g}"
    if not isinstance(plan.game, External):
        name = f"{learner.strip()}+{name}" if read_header(path).needs_code else name
        summary += f'\nPlay it:  qscope play {plan.game.name} --vs "{name}"'
    print(json.dumps(result) if as_json else summary)
