"""Where the pointer can act. Drawing a frame lists its regions; events are matched against them."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from pygame import FRect

from qscope.render.canvas import Point

TIP_DELAY = 0.45  # seconds


@dataclass
class Region:
    name: str  # the same from one frame to the next
    box: FRect
    click: Callable[[Point], object] | None = None
    drag: Callable[[Point], object] | None = None  # from the press until the release
    scroll: Callable[[float], object] | None = None
    tip: str = ""
    blocks: bool = False  # nothing beneath it can be reached


class Pointer:
    def __init__(self) -> None:
        self.regions: list[Region] = []
        self.at: Point = (-1, -1)
        self.held: Region | None = None
        self.hovered = ""
        self.moved_at = 0.0

    def under(self, wanted: Callable[[Region], object]) -> Region | None:
        """The topmost region at the pointer that is `wanted`."""
        for region in reversed(self.regions):
            if region.box.collidepoint(self.at) and (wanted(region) or region.blocks):
                return region if wanted(region) else None
        return None

    def target(self) -> Region | None:
        return self.under(lambda region: region.click or region.drag)

    def begin_frame(self) -> None:
        target = self.held or self.target()
        self.hovered = target.name if target else ""
        self.regions = []

    def move(self, at: Point) -> None:
        self.at, self.moved_at = at, monotonic()
        if self.held and self.held.drag:
            self.held.drag(at)

    def press(self, at: Point) -> None:
        self.at, self.moved_at = at, float("inf")  # a click puts the tip away
        self.held = self.target()
        if self.held and self.held.drag:
            self.held.drag(at)

    def release(self, at: Point) -> None:
        self.at = at
        held, self.held, target = self.held, None, self.target()
        if held and target and target.name == held.name and target.click:
            target.click(at)

    def wheel(self, notches: float) -> None:
        region = self.under(lambda region: region.scroll)
        if region and region.scroll:
            region.scroll(notches)

    def tip(self) -> tuple[str, float]:
        """The tip at the pointer, and the time at which it is due."""
        region = None if self.held else self.under(lambda region: region.tip)
        return (region.tip if region else ""), self.moved_at + TIP_DELAY
