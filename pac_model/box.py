"""Closed boxes in one or two dimensions: domains, targets, hypotheses and strips.

Points are arrays of shape (dims, n). Many boxes are one array of shape (2, dims, n), low corners
first; a box whose low end is above its high end is empty.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
Point = tuple[float, ...]
AXES = ("x", "y")


@dataclass(frozen=True)
class Box:
    lo: Point
    hi: Point

    @staticmethod
    def of(*ranges: Iterable[float]) -> Box:
        """A box from one range for each axis, either end first."""
        lo, hi = zip(*(sorted(map(float, ends)) for ends in ranges), strict=True)
        return Box(lo, hi)

    @staticmethod
    def first(boxes: Floats) -> Box | None:
        """The first box of an array, or None if it is empty."""
        lo, hi = boxes[:, :, 0]
        return Box(tuple(lo.tolist()), tuple(hi.tolist())) if (lo <= hi).all() else None

    @property
    def dims(self) -> int:
        return len(self.lo)

    @property
    def ranges(self) -> list[tuple[float, float]]:
        return list(zip(self.lo, self.hi, strict=True))

    @property
    def size(self) -> Point:
        return tuple(hi - lo for lo, hi in self.ranges)

    @property
    def centre(self) -> Point:
        return tuple((lo + hi) / 2 for lo, hi in self.ranges)

    @property
    def array(self) -> Floats:
        return np.array([self.lo, self.hi], dtype=float)[:, :, None]

    def named(self) -> dict[str, list[float]]:
        return {name: list(ends) for name, ends in zip(AXES, self.ranges, strict=False)}

    def contains(self, points: Floats) -> Flags:
        inside = np.ones(points.shape[1], dtype=bool)
        for values, (lo, hi) in zip(points, self.ranges, strict=True):
            inside &= values >= lo
            inside &= values <= hi
        return inside

    def covers(self, other: Box) -> bool:
        pairs = zip(self.ranges, other.ranges, strict=True)
        return all(lo <= a <= b <= hi for (lo, hi), (a, b) in pairs)

    def meet(self, other: Box) -> Box | None:
        lo, hi = tuple(map(max, self.lo, other.lo)), tuple(map(min, self.hi, other.hi))
        return Box(lo, hi) if all(a <= b for a, b in zip(lo, hi, strict=True)) else None

    def clamp(self, point: Iterable[float]) -> Point:
        return tuple(min(max(v, lo), hi) for v, (lo, hi) in zip(point, self.ranges, strict=False))

    def at(self, *shares: float) -> Point:
        """The point at these shares of the width and height."""
        pairs = zip(shares, self.ranges, strict=False)
        return self.clamp(lo + share * (hi - lo) for share, (lo, hi) in pairs)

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


def stack(boxes: Iterable[Box | None], dims: int) -> Floats:
    """One array for many boxes, with None as the empty box."""
    empty = ((math.inf,) * dims, (-math.inf,) * dims)
    corners = [(box.lo, box.hi) if box else empty for box in boxes]
    return np.array(corners, dtype=float).reshape(-1, 2, dims).transpose(1, 2, 0)


def meet(a: Floats, b: Floats) -> Floats:
    return np.stack([np.maximum(a[0], b[0]), np.minimum(a[1], b[1])])
