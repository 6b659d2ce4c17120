"""The proof's strips: the thinnest closed strips that hold enough mass."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Point
from ..limits import TIE
from ..shapes import Box, Shape
from .powers import Chances, power_sum
from .sides import Probe, Side

if TYPE_CHECKING:  # which spares `pac-lab bound` the wait for SciPy
    from ..densities import Mixture

#: Each side, with the shape that its strip is cut from.
Rooms = tuple[tuple[Side, Shape | None], ...]

_EVEN = np.linspace(0, 1, 10)
_NEAR = np.outer([-1, 1], 10.0 ** -np.array([1.3, 2, 3, 4.5, 6.5, 9])).ravel()


@dataclass(frozen=True)
class Strip:
    """`region` and `edge` are None where the side has too little mass for a strip."""

    side: Side
    region: Shape | None = None
    edge: float | None = None
    mass: float = 0.0

    def swept(self, room: Shape | None, share: float, density: Mixture) -> Strip:
        """The strip when it has come this share of the way in from the target's side."""
        if self.edge is None or share >= 1:
            return self
        outer = self.side.span(room)[0]
        depth = outer + share * (self.side.sign * self.edge - outer)
        return _cut(density, [(self.side, room, np.array([depth]))])[0]


def _cut(density: Mixture, probes: list[Probe]) -> list[Strip]:
    masses = probes[0][0].weigh(density, probes).tolist() if probes else []
    return [
        Strip(side, side.cut(room, float(depth)), side.sign * float(depth), mass)
        for (side, room, (depth,)), mass in zip(probes, masses, strict=True)
    ]


@lru_cache(maxsize=8)
def strips(rooms: Rooms, density: Mixture, goal: float) -> tuple[Strip, ...]:
    """For each side, the strip that is cut from its room."""
    depths = zip(rooms, inner_depths(density, rooms, max(goal - TIE, goal / 2)), strict=True)
    probes = [(*pair, np.array([depth])) for pair, depth in depths if depth is not None]
    found = {strip.side: strip for strip in _cut(density, probes)}
    return tuple(found.get(side, Strip(side)) for side, _ in rooms)


def inner_depths(density: Mixture, rooms: Rooms, goal: float) -> list[float | None]:
    """For each side, the least depth at which its room holds `goal`, or None if it never does."""
    found: list[float | None] = [None] * len(rooms)
    probes: dict[int, Probe] = {}
    for index, (side, room) in enumerate(rooms):
        if room:
            lo, hi = side.span(room)
            probes[index] = _probe(density, side, room, (math.nextafter(lo, -math.inf), hi), 0.1)
    while probes:
        masses, used = rooms[0][0].weigh(density, list(probes.values())), 0
        for index, (side, room, depths) in list(probes.items()):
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
                probes[index] = _probe(density, side, room, (lo, hi), guess)
    return found


def _probe(density: Mixture, side: Side, room: Shape, ends: Point, guess: float) -> Probe:
    """Depths to try: evenly spread, close around a guess, and on and just before point masses."""
    lo, hi = ends
    even = lo + (hi - lo) * np.concatenate([_EVEN, guess + _NEAR, [0]])
    even[-1], depths, jumps = hi, [even], side.jumps(density, room)
    if len(jumps):
        a, b = sorted((side.sign * lo, side.sign * hi))
        between = jumps[np.searchsorted(jumps, a) : np.searchsorted(jumps, b, "right")]
        if len(between) <= 16:
            depths += [side.sign * between, np.nextafter(side.sign * between, -np.inf)]
        else:
            depths.append(side.sign * between[:: len(between) // 8])
    probes: Floats = np.minimum(np.maximum(np.concatenate(depths) if len(jumps) else even, lo), hi)
    probes.sort()
    return side, room, probes


def missed(all_strips: Sequence[Strip], density: Mixture, visible: float) -> Chances:
    """P(some strip is missed), by inclusion–exclusion, when a share `visible` of hits count."""
    real = [strip for strip in all_strips if strip.region]
    if len(real) == 1:
        return power_sum(np.ones(1), np.array([visible * real[0].mass]))
    boxes = [strip.region.array[:, :, 0] for strip in real if isinstance(strip.region, Box)]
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
