"""The proof's strips: the thinnest closed strips that hold enough mass."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..limits import TIE
from ..shapes import Box, stack
from .powers import Chances, power_sum
from .sides import Side

if TYPE_CHECKING:  # which spares `pac-lab bound` the wait for SciPy
    from ..densities import Mixture

#: Each side, with the box that its strip is cut from.
Rooms = tuple[tuple[Side, Box | None], ...]

_EVEN = np.linspace(0, 1, 10)
_NEAR = np.outer([-1, 1], 10.0 ** -np.array([1.3, 2, 3, 4.5, 6.5, 9])).ravel()


@dataclass(frozen=True)
class Strip:
    """`box` and `edge` are None where the side has too little mass for a strip."""

    side: Side
    box: Box | None = None
    edge: float | None = None
    mass: float = 0.0

    def swept(self, share: float, density: Mixture) -> Strip:
        """The strip when it has come this share of the way in from the target's side."""
        if self.box is None or self.edge is None or share >= 1:
            return self
        outer = self.box.ranges[self.side.axis][self.side.sign < 0]
        edge = outer + share * (self.edge - outer)
        box = self.box.with_range(self.side.axis, outer, edge)
        return Strip(self.side, box, edge, density.mass(box))


@lru_cache(maxsize=8)
def strips(rooms: Rooms, density: Mixture, goal: float) -> tuple[Strip, ...]:
    """For each side, the strip that is cut from its room."""
    sides = [side for side, _ in rooms]
    depths = inner_depths(density, rooms, max(goal - TIE, goal / 2))
    boxes = [
        None if depth is None or room is None else Box.first(_cut(room, side, np.array([depth])))
        for (side, room), depth in zip(rooms, depths, strict=True)
    ]
    masses = density.masses(stack(boxes, density.domain.dims)).tolist()
    return tuple(
        Strip(side) if depth is None else Strip(side, box, side.sign * depth, mass)
        for side, box, depth, mass in zip(sides, boxes, depths, masses, strict=True)
    )


def _cut(room: Box, side: Side, depths: Floats) -> Floats:
    boxes = room.array.repeat(len(depths), axis=2)
    boxes[int(side.sign > 0), side.axis] = side.sign * depths
    return boxes


def inner_depths(density: Mixture, rooms: Rooms, goal: float) -> list[float | None]:
    """For each side, the least depth at which its room holds `goal`, or None if it never does.

    All sides are narrowed together, since one call for many masses costs little more than for one.
    """
    sides = [side for side, _ in rooms]
    found: list[float | None] = [None] * len(sides)
    probes: dict[int, tuple[Box, Floats]] = {}
    for index, (side, room) in enumerate(rooms):
        if room:
            lo, hi = sorted(side.sign * end for end in room.ranges[side.axis])
            probes[index] = room, _probes(density, side, np.nextafter(lo, -np.inf), hi, 0.1)
    while probes:
        boxes = [_cut(room, sides[index], depths) for index, (room, depths) in probes.items()]
        masses, used = density.masses(np.concatenate(boxes, axis=2)), 0
        for index, (room, depths) in list(probes.items()):
            own = masses[used : used + len(depths)]
            used += len(depths)
            del probes[index]
            first = int((own[1:] >= goal).argmax()) + 1
            if own[first] < goal:
                continue
            lo, hi, rise = depths[first - 1], depths[first], own[first] - own[first - 1]
            found[index] = float(hi)
            if rise > TIE / 10 and math.nextafter(lo, math.inf) < hi:
                guess = (goal - own[first - 1]) / rise
                probes[index] = room, _probes(density, sides[index], lo, hi, guess)
    return found


def _probes(density: Mixture, side: Side, lo: float, hi: float, guess: float) -> Floats:
    """Depths to try: evenly spread, close around a guess, and on and just before point masses."""
    even = lo + (hi - lo) * np.concatenate([_EVEN, guess + _NEAR, [0]])
    even[-1], depths, jumps = hi, [even], density.jumps[side.axis]
    if len(jumps):
        a, b = sorted((side.sign * lo, side.sign * hi))
        between = jumps[np.searchsorted(jumps, a) : np.searchsorted(jumps, b, "right")]
        if len(between) <= 16:
            depths += [side.sign * between, np.nextafter(side.sign * between, -np.inf)]
        else:
            depths.append(side.sign * between[:: len(between) // 8])
    probes: Floats = np.minimum(np.maximum(np.concatenate(depths) if len(jumps) else even, lo), hi)
    probes.sort()
    return probes


def missed(all_strips: Sequence[Strip], density: Mixture, visible: float) -> Chances:
    """P(some strip is missed), by inclusion–exclusion, when a share `visible` of hits count."""
    boxes = [strip.box.array[:, :, 0] for strip in all_strips if strip.box]
    sizes = range(1, len(boxes) + 1)
    subsets = [each for size in sizes for each in itertools.combinations(range(len(boxes)), size)]
    shared = np.empty((2, density.domain.dims, len(subsets)))
    for column, subset in enumerate(subsets):
        chosen = np.array([boxes[index] for index in subset])
        shared[:, :, column] = chosen[:, 0].max(axis=0), chosen[:, 1].min(axis=0)
    signs = np.array([(-1.0) ** (len(subset) + 1) for subset in subsets])
    signed = signs * density.masses(shared)
    unions = [signed[[set(part) <= set(whole) for part in subsets]].sum() for whole in subsets]
    return power_sum(signs, visible * np.array(unions))
