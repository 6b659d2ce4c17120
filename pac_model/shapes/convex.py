"""What discs, half-planes and polygons share, one at a time and many at once."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ..arrays import Flags, Floats, frozen
from .box import Box, meet
from .regions import Regions
from .shape import Measure, Shape

ULPS = 4


@lru_cache(maxsize=8)
def slack_in(domain: Box) -> Floats:
    """For each axis, a few units in the last place of the domain's largest coordinate."""
    return frozen(np.array([[ULPS * math.ulp(max(map(abs, ends)))] for ends in domain.ranges]))


@lru_cache(maxsize=8)
def whole(box: Box) -> Regions:
    return Regions.of_boxes(box.array)


@dataclass(frozen=True)
class Convex(Shape):
    """It holds a point that is within its `slack` of it, so that rounding loses no edge."""

    domain: Box = field(kw_only=True, compare=False, repr=False)

    @property
    def slack(self) -> Floats:
        return slack_in(self.domain)

    def masses(self, density: Measure, boxes: Floats) -> Floats:
        found = self.share(density, Regions.of_boxes(meet(boxes, self.domain.array))).copy()
        at, masses = density.atoms
        if not len(masses):
            return found
        held = self.contains(at)
        at, masses = at.compress(held, axis=1), masses.compress(held)
        step = max(1, 200_000 // max(len(masses), 1))
        for start in range(0, len(found) * bool(len(masses)), step):
            lo, hi = boxes[:, :, start : start + step, None]
            inside = ((lo <= at[:, None]) & (at[:, None] <= hi)).all(axis=0)
            found[start : start + step] += (inside * masses).sum(axis=1)
        return found

    @abstractmethod
    def outline_in(self, box: Box) -> list[Floats]:
        """The ring round the part of it in a box, true to well under a pixel at that scale."""

    def outline(self) -> list[Floats]:
        return self.outline_in(self.domain)


def ring(regions: Regions) -> list[Floats]:
    return [regions.corners] * bool(regions.corners.size)


class Many:
    """The hypotheses of many runs as arrays, which spares making a shape of each."""

    domain: Box

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def shape(self, index: int) -> Shape | None: ...

    @abstractmethod
    def regions(self) -> Regions:
        """Within the domain."""

    @abstractmethod
    def holds(self, points: Floats) -> Flags:
        """Which of its own points each holds, given points of shape (2, len(self), n)."""

    @abstractmethod
    def __getitem__(self, some: slice) -> Many:
        """A stretch of them, sharing no memory with the rest."""

    def __iter__(self) -> Iterator[Shape | None]:
        return map(self.shape, range(len(self)))

    def domains(self, real: Sequence[bool] | np.ndarray) -> Regions:
        """The whole domain for each that is not empty."""
        at = np.flatnonzero(real)
        corners = whole(self.domain).corners[:, None].repeat(len(at), axis=1)
        return Regions(corners.reshape(2, -1), at.repeat(4), len(self))
