"""Closed discs, and the ring inside a disc's rim."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Point
from .box import Box
from .convex import Convex, Many, ring, slack_in
from .regions import Arcs, Border, Regions, angle, dot
from .shape import Handle, Measure, Room, Shape, rounded, tidy

_TURN = np.linspace(-math.pi, math.pi, 120, endpoint=False)
_ROUND = np.array([np.cos(_TURN), np.sin(_TURN)])
_THIRDS = np.array([[1, -0.5, -0.5], [0, math.sqrt(0.75), -math.sqrt(0.75)]])


def distances(points: Floats, centre: Point, slack: Floats | None = None) -> Floats:
    """Never more with a slack than without, so a disc out to a point always holds it."""
    x, y = points[0] - centre[0], points[1] - centre[1]
    for axis, offsets in enumerate((x, y)):
        if slack is not None:
            np.abs(offsets, out=offsets)
            offsets -= slack[axis]
            np.maximum(offsets, 0, out=offsets)
        offsets *= offsets
    x += y
    return np.asarray(np.sqrt(x, out=x))


@dataclass(frozen=True)
class Disc(Convex):
    centre: Point
    radius: float

    def contains(self, points: Floats) -> Flags:
        return distances(points, self.centre, self.slack) <= self.radius

    def cut(self, regions: Regions) -> Regions:
        """Any disc that already cuts the regions is dropped."""
        return replace(regions, discs=np.tile([[*self.centre, self.radius]], (regions.count, 1)).T)

    def share(self, density: Measure, regions: Regions) -> Floats:
        if regions.discs is None:
            return density.weigh(self.cut(regions))
        apart, radii = regions.discs[:2] - np.array(self.centre)[:, None], regions.discs[2]
        if not apart.any() and (radii <= self.radius).all():
            return density.weigh(regions)
        # On each side of the line through the rims' crossings, one disc lies within the other.
        level = (dot(apart, apart) + (self.radius - radii) * (self.radius + radii)) / 2
        level = np.maximum(level, -1e300)
        offsets = regions.corners - np.array(self.centre)[:, None]
        heights = level.take(regions.owner) - dot(apart.take(regions.owner, axis=1), offsets)
        theirs, ours = regions.where(heights), regions.where(-np.nextafter(heights, np.inf))
        return density.weigh(theirs) + density.weigh(self.cut(ours))

    def outline_in(self, box: Box) -> list[Floats]:
        centre, turns, (x, y), r = np.array(self.centre)[:, None], _TURN, self.centre, self.radius
        if box.covers(Box((x - r, y - r), (x + r, y + r))):
            return [centre + r * _ROUND]
        if not box.contains(centre)[0]:  # more corners where the rim passes the box
            towards = np.array(box.centre)[:, None] - centre
            seen = angle(towards, box.outline()[0] - centre)
            near = np.arctan2(*towards[::-1]) + np.linspace(seen.min(), seen.max(), 60)
            turns = np.sort(np.append(turns, (near + math.pi) % math.tau - math.pi))
        corners = centre + self.radius * np.array([np.cos(turns), np.sin(turns)])
        return ring(Regions(corners, np.zeros(len(turns), dtype=np.int64), 1).within(box.array))

    def handles(self, piece: int = 0) -> Floats:
        """The centre, then the rim's left, right, bottom and top."""
        ways = np.array([[0, -1, 1, 0, 0], [0, 0, 0, -1, 1]])
        return np.asarray(np.array(self.centre)[:, None] + self.radius * ways)

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        offset = np.subtract(point, self.centre)
        distance = math.hypot(*offset)
        way = offset / distance if distance else np.array([1.0, 0.0])
        near = float(np.hypot(*(way * reach)))  # how far the pointer reaches across the rim
        if -min(near, self.radius / 2) <= distance - self.radius <= near:
            seen = np.rint(way * reach / near).astype(int)
            return Handle(0, tuple(seen.tolist()), point)
        return Handle(0, (0, 0)) if distance < self.radius else None

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Disc:
        if not any(handle.ends):
            moved = Box(self.centre, self.centre).dragged(handle, by, room, spans)
            return replace(self, centre=moved.lo)
        growth = sum(tidy(by, spans))  # by a key
        if handle.at:
            grip = np.subtract(handle.at, self.centre)
            growth = math.hypot(*(grip + by)) - math.hypot(*grip)
        span = min(max(spans), 100 * self.radius + abs(growth))
        return replace(self, radius=max(rounded(self.radius + growth, span, 4), min(spans) / 1000))


@dataclass(frozen=True)
class Ring(Shape):
    """The part of a disc that is at least `inner` from its centre."""

    disc: Disc
    inner: float

    def contains(self, points: Floats) -> Flags:
        return self.disc.contains(points) & (distances(points, self.disc.centre) >= self.inner)

    def outline_in(self, box: Box) -> list[Floats]:
        return self.disc.outline_in(box) + replace(self.disc, radius=self.inner).outline_in(box)


class Circles(Regions):
    """Whole discs, which no edge cuts, so that each border is three equal arcs."""

    @cached_property
    def border(self) -> Border:
        assert self.discs is not None
        owner = np.arange(self.count).repeat(3)
        spokes = (_THIRDS[:, None] * self.discs[2, :, None]).reshape(2, -1)
        arcs = Arcs(self.discs[:2].take(owner, axis=1), spokes, np.full(len(owner), math.tau / 3))
        return (self.corners, self.corners, self.owner), (arcs, owner)


@dataclass(frozen=True, eq=False)
class Discs(Many):
    """A negative radius stands for the empty set."""

    centre: Point
    radii: Floats
    domain: Box

    def __len__(self) -> int:
        return len(self.radii)

    def shape(self, index: int) -> Disc | None:
        radius = float(self.radii[index])
        return Disc(self.centre, radius, domain=self.domain) if radius >= 0 else None

    def _rows(self) -> Floats:
        discs = np.empty((3, len(self)))
        discs[0], discs[1], discs[2] = *self.centre, np.maximum(self.radii, 0)
        return discs

    def regions(self) -> Regions:
        return replace(self.domains(self.radii >= 0), discs=self._rows())

    def circles(self) -> Regions:
        """`regions`, by a quicker way that rounds differently, if all lie within the domain."""
        pairs = zip(self.centre, self.domain.ranges, strict=True)
        room = min(min(at - lo, hi - at) for at, (lo, hi) in pairs)
        if self.radii.max() >= room:
            return self.regions()
        return Circles(np.empty((2, 0)), np.empty(0, dtype=np.int64), len(self), self._rows())

    def holds(self, points: Floats) -> Flags:
        return distances(points, self.centre, slack_in(self.domain)) <= self.radii[:, None]

    def __getitem__(self, some: slice) -> Discs:
        return replace(self, radii=self.radii[some].copy())
