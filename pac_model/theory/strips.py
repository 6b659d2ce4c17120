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

#: Shares of the way to try: at first, closer together by the side; and later, also round a guess.
_FIRST, _EVEN = [(n / 18) ** 1.5 for n in range(1, 18)], [n / 6 for n in range(1, 6)]
_NEAR = [way * offset for way in (-1, 1) for offset in (0.01, 0.003, 0.001)]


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
        (mass,) = self.side.weigh(density, [(self.side, room, [depth])]).tolist()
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
    narrowed = False
    for index, (side, room) in enumerate(rooms):
        if room:
            lo, hi = side.span(room)
            probes[index] = _probe(density, side, room, (math.nextafter(lo, -math.inf), hi), _FIRST)
    while probes:
        masses, used = rooms[0][0].weigh(density, list(probes.values())).tolist(), 0
        for index, (side, room, depths) in list(probes.items()):
            start, used = used, used + len(depths)
            del probes[index]
            first = next((at for at in range(start + 1, used) if masses[at] >= goal), None)
            if first is None:
                continue
            at = first - start
            lo, hi = depths[at - 1 : at + 1]
            found[index], rise = (hi, masses[first]), masses[first] - masses[first - 1]
            if rise <= TIE / 10 or math.nextafter(lo, math.inf) >= hi:
                continue
            some = range(max(at - 3, 0), min(at + 3, len(depths)))
            shares = [(depths[n] - lo) / (hi - lo) for n in some]
            guess, doubt = _interpolated(goal, shares, [masses[start + n] for n in some])
            if not 0 <= guess <= 1:
                guess, doubt = (goal - masses[first - 1]) / rise, 1
            # A wide stretch may hide a gap and a spike that cancel, so the first is never trusted.
            smooth = narrowed and not len(_jumps(density, side, room, lo, hi))
            if smooth and (doubt + math.ulp(max(-lo, hi)) / (hi - lo)) * rise < TIE / 100:
                found[index] = lo + guess * (hi - lo), goal
            else:
                near = _EVEN + [guess + offset for offset in _NEAR]
                probes[index] = _probe(density, side, room, (lo, hi), near)
        narrowed = True
    return found


def _interpolated(goal: float, places: list[float], masses: list[float]) -> tuple[float, float]:
    """Where the polynomial through these points reaches the goal, by Neville's rule; or nan.

    With it comes how far that moves if the first point or the last is left out.
    """
    if len(masses) < 4 or len(set(masses)) < len(masses):
        return math.nan, math.nan
    for gap in range(1, len(masses)):
        fewer, rows = places, zip(places, places[1:], masses, masses[gap:], strict=False)
        places = [a + (b - a) * (goal - low) / (high - low) for a, b, low, high in rows]
    return places[0], max(abs(each - places[0]) for each in fewer)


def _jumps(density: Mixture, side: Side, room: Shape, lo: float, hi: float) -> Floats:
    """The places of the point masses between two depths."""
    if not len(jumps := side.jumps(density, room)):
        return jumps
    a, b = sorted((side.sign * lo, side.sign * hi))
    return jumps[jumps.searchsorted(a) : jumps.searchsorted(b, "right")]


def _probe(density: Mixture, side: Side, room: Shape, ends: Point, shares: list[float]) -> Probe:
    """Depths to try: both ends, these shares of the way, and on and just before point masses."""
    lo, hi = ends
    depths = [lo + (hi - lo) * share for share in shares]
    if count := len(between := _jumps(density, side, room, lo, hi)):
        at = (side.sign * between[:: 1 if count <= 16 else count // 16]).tolist()
        depths += at + [math.nextafter(depth, -math.inf) for depth in at if count <= 16]
    return side, room, [lo, *sorted([depth for depth in depths if lo < depth < hi]), hi]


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
