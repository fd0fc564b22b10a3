"""Numbers and names as the window writes them."""

import math
import re
from pathlib import Path

from agents.own.script import is_script
from agents.registry import LEARNERS
from qscope.lab.scene import Scene

SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def signed(value: float, digits: int = 2) -> str:
    text = f"{value:+.{digits}f}"
    return text[1:] if float(text) == 0 else text.replace("-", "−")


def plain(value: float, sign: bool = False) -> str:
    """Three digits and a true minus: −13, −7.62, 0.54."""
    digits = f"{abs(value):.2f}".rstrip("0").rstrip(".") if abs(value) < 10 else f"{abs(value):.3g}"
    digits = amount(abs(value)) if abs(value) >= 100 else digits
    return digits if digits == "0" else "−" + digits if value < 0 else "+" * sign + digits


def figure(value: float) -> str:
    """Enough digits for a sum to be checked by eye: 0.0123, −7.62, 113.5."""
    value, size = float(value), abs(value)
    digits = f"{size:.3g}" if size < 10 else f"{size:.4g}" if size < 1000 else f"{size:.0f}"
    digits = f"{size:.3g}" if size >= 1e6 else "0" if size < 1e-30 else digits
    digits = digits.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return "−" * (value < 0 and digits != "0") + digits


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def amount(number: float) -> str:
    """Three digits at most: 940, 12.3k, 4.5M, 10³⁸."""
    if number >= 9.995e14:
        return "10" + str(int(math.log10(number))).translate(SUPERSCRIPT)
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.0f}"


def reading(value: float) -> str:
    if value >= 100:
        return amount(value)
    return (
        f"{value:.1e}".replace("e-0", "e-")
        if 0 < value < 1e-4
        else f"{value:.2g}"
        if value < 1
        else f"{value:.3g}"
    )


def pace(rate: float) -> str:
    return f"{amount(rate) if rate >= 1 else rate} move{'' if rate == 1 else 's'}/s"


def move_label(move: str) -> str:
    return move.capitalize()


def agent_label(name: str) -> str:
    if name in LEARNERS:
        return LEARNERS[name].title
    if is_script(name):
        return Path(name).name
    if level := re.fullmatch(r"champion:(\d)", name):
        return f"Champion, level {level[1]}"
    return {
        "champion": "Champion",
        "human": "Human",
        "own": "Your own",
        "random": "Random",
        "perfect": "Perfect",
        "challenger": "Challenger",
    }.get(name, name)


def result_title(scene: Scene) -> str:
    if scene.result is None:
        return "Unfinished"
    if scene.game.solo:
        return f"Return {plain(scene.total)}"
    winner = scene.result.winner
    return "A draw" if winner is None else f"{scene.game.seats[winner]} wins"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
