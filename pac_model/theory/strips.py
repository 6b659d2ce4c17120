"""The proof's strips: the thinnest closed strips that hold enough mass."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Floats, Point
from ..limits import TIE
from ..shapes import Box, Shape, stack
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
        (mass,) = self.side.weigh(density, [(self.side, room, np.array([depth]))]).tolist()
        return _cut(self.side, room, depth, mass)


def _cut(side: Side, room: Shape | None, depth: float, mass: float) -> Strip:
    return Strip(side, side.cut(room, depth), side.sign * depth, mass)


@lru_cache(maxsize=8)
def strips(rooms: Rooms, density: Mixture, goal: float) -> tuple[Strip, ...]:
    """For each side, the strip that is cut from its room."""
    pairs = zip(rooms, inner_depths(density, rooms, max(goal - TIE, goal / 2)), strict=True)
    return tuple(
        _cut(side, room, *found) if found else Strip(side) for (side, room), found in pairs
    )


def inner_depths(density: Mixture, rooms: Rooms, goal: float) -> list[tuple[float, float] | None]:
    """For each side, the least depth at which its room holds `goal`, with the mass there."""
    found: list[tuple[float, float] | None] = [None] * len(rooms)
    probes: dict[int, Probe] = {}
    for index, (side, room) in enumerate(rooms):
        if room:
            lo, hi = side.span(room)
            probes[index] = _probe(density, side, room, (math.nextafter(lo, -math.inf), hi), 0.1)
    while probes:
        masses, used = rooms[0][0].weigh(density, list(probes.values())).tolist(), 0
        for index, (side, room, depths) in list(probes.items()):
            start, used = used, used + len(depths)
            del probes[index]
            first = next((at for at in range(start + 1, used) if masses[at] >= goal), None)
            if first is None:
                continue
            lo, hi = depths[first - start - 1 : first - start + 1].tolist()
            found[index], rise = (hi, masses[first]), masses[first] - masses[first - 1]
            if rise > TIE / 10 and math.nextafter(lo, math.inf) < hi:
                guess = (goal - masses[first - 1]) / rise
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
    boxes = stack(
        (strip.region for strip in real if isinstance(strip.region, Box)), density.domain.dims
    )
    members, signs, parts = _subsets(boxes.shape[2])
    lo, hi = np.where(members, boxes[:, :, None], np.array([-np.inf, np.inf]).reshape(2, 1, 1, 1))
    shared = np.array([lo.max(axis=2, initial=-np.inf), hi.min(axis=2, initial=np.inf)])
    return power_sum(signs, visible * (parts * signs * density.masses(shared)).sum(axis=1))


@cache
def _subsets(count: int) -> tuple[Flags, Floats, Flags]:
    """For each subset but the empty one: its members, its sign, and which subsets lie in it."""
    codes = np.arange(1, 1 << count)
    members = codes[:, None] >> np.arange(count) & 1 > 0
    return members, -((-1.0) ** members.sum(axis=1)), codes & codes[:, None] == codes
