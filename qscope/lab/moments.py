"""Any moment of a recorded game, as a frame to draw."""

import re
from collections.abc import Mapping
from dataclasses import replace

from agents.values import MoveValues
from qscope.formats.replay import Replay
from qscope.lab.field import recorded_field
from qscope.lab.scene import Frame, Result, Scene, make_frame, make_scene

WAYS = {"r": "By resignation", "t": "On time", "f": "By forfeit"}


def _recorded_result(text: str) -> Result | None:
    """From SGF's RE, such as `W+6.5` or `B+Resign`."""
    if text.lower() in ("0", "draw", "jigo"):
        return Result(None, "As recorded")
    found = re.match(r"([BW])\s*\+\s*([\d.]{0,8})(.?)", text, re.IGNORECASE)
    if not found:
        return None
    how = f"By {found[2]}" if found[2] else WAYS.get(found[3].lower(), "As recorded")
    return Result("bw".index(found[1].lower()), how)


def final_scene(replay: Replay) -> Scene:
    """An imported game was counted under rules of its own, so its recorded result stands."""
    last, dead = replay.positions[-1], [replay.game.read_move(name) for name in replay.dead]
    scene = make_scene(last, dead, replay.resigned, replay.forfeit)
    recorded = _recorded_result(replay.facts.get("RE", ""))
    if recorded or (replay.imported and replay.game.family == "go" and replay.resigned is None):
        return replace(scene, result=recorded, owners=None)
    return scene


def frame_at(replay: Replay, ply: int, values: Mapping[int, MoveValues] | None = None) -> Frame:
    """With the recorded values, unless others are given."""
    size, positions = 1 + replay.game.simultaneous, replay.positions[: ply + 1]
    scene = make_scene(positions[-1]) if ply + 1 < len(replay.positions) else final_scene(replay)
    if ply + 1 < len(replay.positions):
        scene = replace(scene, result=None, owners=None)  # an imported game may go on after passes
    due = replay.decisions[ply * size : (ply + 1) * size]
    if values is None:
        values = {made.seat: made.values for made in due if made.values}
    everywhere = recorded_field(positions, replay.decisions)
    return make_frame(scene, values, replay.decisions[: ply * size], positions, everywhere)
