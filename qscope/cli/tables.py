"""The commands that print tables: `qscope match` and `qscope list`."""

import json
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from agents.registry import BUILT_IN, LEARNERS
from game.base import Game
from game.chance import fresh_seed
from game.grid import Grid, shipped_maps
from game.registry import GAMES, make_game
from qscope.cli.common import (
    AsJson,
    GameName,
    Seed,
    progress,
    show_table,
)
from qscope.formats.files import home
from qscope.formats.lesson_file import lesson_name, lesson_paths
from qscope.lab import library
from qscope.lab.arena import run_arena


def match(
    game: GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT AGENT...")],
    games: Annotated[int, typer.Option(help="Games for each pair.")] = 100,
    seed: Seed = None,
    record: Annotated[Path | None, typer.Option(help="A folder for the replays.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play each agent against each other one, with seats swapped, and rate them."""
    chosen, seed = make_game(game), fresh_seed() if seed is None else seed
    with progress(chosen.name) as report:
        for standings in run_arena(chosen, agents, games, seed, record):
            report(standings.progress, "")
    for why, count in Counter(standings.forfeits).items():
        print(f"Lost by forfeit ({count}): {why}", file=sys.stderr)
    names, results = standings.names, []
    for pair in combinations(range(len(names)), 2):
        result: dict[str, object] = {"agent": names[pair[0]], "rival": names[pair[1]]}
        counts = standings.wins.item(pair), standings.draws.item(pair), standings.wins.T.item(pair)
        result |= dict(zip(("wins", "draws", "losses"), counts, strict=True))
        result["score"] = standings.points.item(pair) / games
        if chosen.solo:
            result["return"] = standings.returns.item(pair) / games
            result["rival_return"] = standings.returns.T.item(pair) / games
        results.append(result)
    ranking = standings.ranking
    if as_json:
        ratings = [
            {"agent": names[agent], "elo": round(elo, 1), "margin": round(margin, 1)}
            for agent, elo, margin in ranking
        ]
        match = {"game": chosen.name, "games": games, "seed": seed}
        print(json.dumps({**match, "results": results, "ratings": ratings}))
        return
    rows = [
        tuple(round(v, 3) if isinstance(v, float) else v for v in row.values()) for row in results
    ]
    show_table(
        f"{chosen.name}, seed {seed}, games for each pair: {games:,}", tuple(results[0]), rows
    )
    rows = [
        (
            rank,
            names[agent],
            f"{elo:+.0f} ± {margin:.0f}",
            *(
                "" if rival == agent else f"{standings.points[agent, rival] / games:.0%}"
                for rival, *_ in ranking
            ),
        )
        for rank, (agent, elo, margin) in enumerate(ranking, 1)
    ]
    against = (f"vs {rank}" for rank in range(1, len(names) + 1))
    show_table("Ratings, with 95% intervals", ("", "agent", "Elo", *against), rows)


def list_all(as_json: AsJson = False) -> None:
    """Show the games, learners, agents, lessons and saved agents."""
    games = [make_game(family) for family in GAMES]
    listing: dict[str, list[dict[str, object]]] = {
        "games": [{"name": game.family, "about": _about(game)} for game in games],
        "learners": [{"name": name, "about": way.summary} for name, way in LEARNERS.items()],
        "agents": [{"name": name, "about": about} for name, about in BUILT_IN.items()],
        "lessons": [
            {"number": number, "name": lesson_name(path)}
            for number, path in enumerate(lesson_paths(), 1)
        ],
        "saved": [
            {
                "name": saved.path.stem,
                **saved.header.model_dump(include={"game", "learner", "steps"}),
            }
            for saved in library.saved_agents()
        ],
    }
    if as_json:
        print(json.dumps({**listing, "home": str(home())}))
        return
    for title, rows in listing.items():
        if rows:
            show_table(title.capitalize(), tuple(rows[0]), [tuple(row.values()) for row in rows])
    print(f"Saved agents and replays are in {home()}")


def _about(game: Game) -> str:
    ranges = [f"{o.name} {o.low:g} to {o.high:g}, default {o.default:g}" for o in game.options]
    ranges += [f"grid:{name}" for name in (*shipped_maps(), "FILE.yaml") if isinstance(game, Grid)]
    return "; ".join([game.family_title, *ranges])
