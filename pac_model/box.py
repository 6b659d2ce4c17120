"""Closed boxes in one or two dimensions: domains, targets, hypotheses and strips.

Points are arrays of shape (dims, n). Many boxes are one array of shape (2, dims, n), low corners
first; a box whose low end is above its high end is empty.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from operator import add, le, mul, sub
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
Point = tuple[float, ...]
Array = TypeVar("Array", bound=NDArray[Any])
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
        return tuple(map(sub, self.hi, self.lo))

    @property
    def centre(self) -> Point:
        return tuple((lo + hi) / 2 for lo, hi in self.ranges)

    @property
    def array(self) -> Floats:
        return np.array([self.lo, self.hi], dtype=float)[:, :, None]

    def plain(self) -> Box:
        """The same box, in tuples of Python's own floats."""
        return Box(tuple(map(float, self.lo)), tuple(map(float, self.hi)))

    def named(self) -> dict[str, list[float]]:
        return {name: list(map(float, ends)) for name, ends in zip(AXES, self.ranges, strict=False)}

    def contains(self, points: Floats) -> Flags:
        inside = np.ones(points.shape[1], dtype=bool)
        for values, (lo, hi) in zip(points, self.ranges, strict=True):
            inside &= values >= lo
            inside &= values <= hi
        return inside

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


def frozen(array: Array) -> Array:
    """The array, made read-only because it is shared."""
    array.flags.writeable = False
    return array


def stack(boxes: Iterable[Box | None], dims: int) -> Floats:
    """One array for many boxes, with None as the empty box."""
    empty = ((math.inf,) * dims, (-math.inf,) * dims)
    corners = [(box.lo, box.hi) if box else empty for box in boxes]
    return np.array(corners, dtype=float).reshape(-1, 2, dims).transpose(1, 2, 0)


def meet(a: Floats, b: Floats) -> Floats:
    return np.stack([np.maximum(a[0], b[0]), np.minimum(a[1], b[1])])
