"""Closed boxes in one or two dimensions: domains, targets, hypotheses and strips.

Many boxes are one array of shape (2, dims, n), low corners first. A box whose low end is above its
high end is empty.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import add, le, mul, sub

import numpy as np

from ..arrays import Flags, Floats, Point, frozen
from .regions import Regions
from .shape import Handle, Measure, Room, Shape, rounded, tidy

AXES = ("x", "y")
_HANDLES = [pair for pair in itertools.product((0, 0.5, 1), repeat=2) if pair != (0.5, 0.5)]


@dataclass(frozen=True, eq=False)
class Box(Shape):
    lo: Point
    hi: Point

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Box) and self.lo == other.lo and self.hi == other.hi

    def __hash__(self) -> int:
        return hash((self.lo, self.hi))

    @staticmethod
    def of(*ranges: Iterable[float]) -> Box:
        """A box from one range for each axis, either end first."""
        lo, hi = zip(*(sorted(map(float, ends)) for ends in ranges), strict=True)
        return Box(lo, hi)

    @classmethod
    def first(cls, boxes: Floats) -> Box | None:
        """The first box of an array, or None if it is empty."""
        lo, hi = boxes[:, :, 0].tolist()
        return cls(tuple(lo), tuple(hi)) if all(map(le, lo, hi)) else None

    @property
    def dims(self) -> int:
        return len(self.lo)

    @property
    def ranges(self) -> list[tuple[float, float]]:
        return list(zip(self.lo, self.hi, strict=True))

    @cached_property
    def size(self) -> Point:
        return tuple(map(sub, self.hi, self.lo))

    @property
    def centre(self) -> Point:
        return tuple((lo + hi) / 2 for lo, hi in self.ranges)

    @cached_property
    def array(self) -> Floats:
        return frozen(np.array([self.lo, self.hi], dtype=float)[:, :, None])

    def plain(self) -> Box:
        """The same box, in tuples of Python's own floats."""
        kinds = {type(self), type(self.lo), type(self.hi), *map(type, (*self.lo, *self.hi))}
        if kinds == {Box, tuple, float}:  # it keeps what it has cached
            return self
        return Box(tuple(map(float, self.lo)), tuple(map(float, self.hi)))

    def named(self) -> dict[str, list[float]]:
        return {name: list(map(float, ends)) for name, ends in zip(AXES, self.ranges, strict=False)}

    def __str__(self) -> str:
        return ", ".join(f"{name} = {ends}" for name, ends in self.named().items())

    def contains(self, points: Floats) -> Flags:
        lo, hi = self.array
        inside = (points >= lo) & (points <= hi)
        return np.asarray(inside[0] & inside[-1])

    def covers(self, other: Box) -> bool:
        return all(map(le, self.lo + other.lo + other.hi, other.lo + other.hi + self.hi))

    def meet(self, other: Box) -> Box | None:
        lo, hi = tuple(map(max, self.lo, other.lo)), tuple(map(min, self.hi, other.hi))
        return Box(lo, hi) if all(map(le, lo, hi)) else None

    def clamp(self, point: Iterable[float]) -> Point:
        return tuple(map(min, map(max, point, self.lo), self.hi))

    def at(self, *shares: float) -> Point:
        """The point at these shares of the width and height."""
        return self.clamp(map(add, self.lo, map(mul, shares, self.size)))

    def shares(self, point: Point) -> Point:
        """The inverse of `at`."""
        pairs = zip(point, self.ranges, strict=False)
        return tuple((v - lo) / (hi - lo) if hi > lo else 0.5 for v, (lo, hi) in pairs)

    def part(self, *ranges: tuple[float, float]) -> Box:
        """The box between these shares of the width and height."""
        lo, hi = zip(*ranges, strict=True)
        return Box(self.at(*lo), self.at(*hi))

    def with_range(self, axis: int, a: float, b: float) -> Box:
        return Box.of(*((a, b) if i == axis else ends for i, ends in enumerate(self.ranges)))

    def moved(self, by: Point, room: Room) -> Box:
        """The box shifted at the same size, as far as the room allows."""
        ranges = []
        for (lo, hi), step, (start, end) in zip(self.ranges, by, room.ranges, strict=False):
            step = min(max(step, start - lo), end - hi)
            ranges.append((max(lo + step, start), min(hi + step, end)))
        return Box.of(*ranges)

    @property
    def boxes(self) -> Floats:
        return self.array

    def masses(self, density: Measure, boxes: Floats) -> Floats:
        return density.masses(meet(boxes, self.array))

    def cut(self, regions: Regions) -> Regions:
        return regions.within(self.array)

    def surrounds(self, boxes: Floats) -> Flags:
        inside = (boxes[0] >= self.array[0]) & (boxes[1] <= self.array[1])
        return np.asarray(inside[0] & inside[-1])

    def outline(self) -> list[Floats]:
        if self.dims == 1:
            return [np.array(self.ranges)]
        (x0, x1), (y0, y1) = self.ranges
        return [np.array([[x0, x1, x1, x0], [y0, y0, y1, y1]])]

    def handles(self, piece: int = 0) -> Floats:
        if self.dims == 1:
            return np.array(self.ranges)
        return np.array([self.at(*pair) for pair in _HANDLES]).T

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        ends = []
        for (lo, hi), at, outer in zip(self.ranges, point, reach, strict=False):
            below, above = at - lo, hi - at
            inner = min(outer, (hi - lo) / 4)  # a small box keeps its middle free to be moved by
            if min(below, above) < -outer:
                return None
            ends.append(-1 if below <= min(inner, above) else 1 if above <= inner else 0)
        return Handle(0, tuple(ends))

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Box:
        """An edge that passes its opposite simply becomes it."""
        box, within = self, Box.of(*room.ranges)
        if not any(handle.ends):
            box = self.moved(tidy(by, spans), room)
            pairs = zip(box.ranges, within.size, strict=True)
            neat = Box.of(*([rounded(v, span or 1, 12) for v in ends] for ends, span in pairs))
            return neat if within.covers(neat) else box
        triples = zip(self.ranges, handle.ends, by, strict=False)
        held = within.clamp(tidy((ends[end > 0] + step for ends, end, step in triples), spans))
        for axis, end in enumerate(handle.ends):
            if end:
                box = box.with_range(axis, held[axis], self.ranges[axis][end < 0])
        return box


class Ray(Box):
    """The box from a threshold to the end of the line, which is held by its start alone."""

    def outline(self) -> list[Floats]:
        return [np.array([[self.lo[0], math.inf]])]

    def handles(self, piece: int = 0) -> Floats:
        return np.array([self.lo])

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        return Handle(0, (-1,)) if abs(point[0] - self.lo[0]) <= reach[0] else None

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Ray:
        return Ray(super().dragged(Handle(0, (-1,)), by, room, spans).lo, self.hi)


@dataclass(frozen=True)
class Holed(Shape):
    """A box without the closed box inside it. The hole is the second piece."""

    outer: Box
    hole: Box

    def contains(self, points: Floats) -> Flags:
        return self.outer.contains(points) & ~self.hole.contains(points)

    def masses(self, density: Measure, boxes: Floats) -> Floats:
        return self.outer.masses(density, boxes) - self.hole.masses(density, boxes)

    def share(self, density: Measure, regions: Regions) -> Floats:
        return self.outer.share(density, regions) - self.hole.share(density, regions)

    def outline(self) -> list[Floats]:
        return self.outer.outline() + self.hole.outline()

    @property
    def pieces(self) -> int:
        return 2

    def handles(self, piece: int) -> Floats:
        return (self.hole if piece else self.outer).handles()

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        inner = self.hole.handle_at(point, reach)
        return Handle(1, inner.ends) if inner else self.outer.handle_at(point, reach)

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Holed:
        if handle.piece:
            return Holed(self.outer, self.hole.dragged(handle, by, self.outer, spans))
        return self.within(self.outer.dragged(handle, by, room, spans))

    def within(self, outer: Box) -> Holed:
        """The hole keeps its place in a box that has moved."""
        corners = (outer.at(*self.outer.shares(each)) for each in (self.hole.lo, self.hole.hi))
        return Holed(outer, Box(*corners))


def stack(boxes: Iterable[Box | None], dims: int) -> Floats:
    """One array for many boxes, with None as the empty box."""
    empty = ((math.inf,) * dims, (-math.inf,) * dims)
    corners = [(box.lo, box.hi) if box else empty for box in boxes]
    return np.array(corners, dtype=float).reshape(-1, 2, dims).transpose(1, 2, 0)


def meet(a: Floats, b: Floats) -> Floats:
    found = np.maximum(a, b)
    np.minimum(a[1], b[1], out=found[1])
    return np.asarray(found)
