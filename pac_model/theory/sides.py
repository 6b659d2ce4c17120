"""The sides of a target, for the classes whose proof and learners work from its edges inward."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Flags, Floats
from ..shapes import Box, Shape

if TYPE_CHECKING:
    from ..densities import Mixture


@dataclass(frozen=True)
class Side:
    """One edge of the target, approached by the samples that have `label`.

    A sample's depth on this side is `sign` times its coordinate on `axis`: the least depth seen is
    the side's extreme, and the side's strip holds the depths up to some edge.
    """

    name: str
    axis: int
    sign: int
    label: bool
    upright = True

    def depths(self, points: Floats) -> Floats:
        return np.asarray(points[self.axis] if self.sign > 0 else -points[self.axis])

    def span(self, room: Any) -> tuple[float, float]:
        """The least and greatest depths in the shape that a strip is cut from."""
        lo, hi = sorted(self.sign * end for end in room.ranges[self.axis])
        return lo, hi

    def jumps(self, density: Mixture, room: Any) -> Floats:
        """The places, in order, at which a strip's mass jumps. A depth is `sign` times one."""
        return density.jumps[self.axis]

    def cut(self, room: Any, depth: float) -> Shape | None:
        """The part of the room that is no deeper than this."""
        lo, hi = list(room.lo), list(room.hi)
        (hi if self.sign > 0 else lo)[self.axis] = self.sign * depth
        return Box(tuple(lo), tuple(hi)) if lo[self.axis] <= hi[self.axis] else None

    @staticmethod
    def weigh(density: Mixture, probes: list[Probe]) -> Floats:
        """The masses of many cuts on several sides, since that costs little more than one."""
        rooms = np.concatenate([room.array for _, room, _ in probes], axis=2)
        boxes, used = rooms.repeat([len(depths) for *_, depths in probes], axis=2), 0
        for side, _, depths in probes:
            start, used = used, used + len(depths)
            boxes[int(side.sign > 0), side.axis, start:used] = [side.sign * each for each in depths]
        return density.masses(boxes)

    def floors(self, lo: Floats, hi: Floats, room: Any) -> Floats:
        """The least depth of a point of the room in each of these boxes; infinite if none."""
        (a, b), axis = room.array, self.axis
        meets, sign = (lo <= b) & (hi >= a), self.sign
        nearest = np.maximum(lo[axis], a[axis]) if sign > 0 else -np.minimum(hi[axis], b[axis])
        return np.where(meets[0] & meets[-1], nearest, np.inf)

    def within(self, points: Floats, depth: float, *, closed: bool) -> Flags:
        """Which points are no deeper than this."""
        values, limit = points[self.axis], self.sign * depth
        lesser, greater = (values, limit) if self.sign > 0 else (limit, values)
        return np.asarray(lesser <= greater if closed else lesser < greater, dtype=bool)


#: A side, the shape that its strip is cut from, and depths to cut it at.
Probe = tuple[Side, Any, list[float]]


def depths(sides: Sequence[Side], points: Floats, labels: Flags) -> Floats:
    """Each sample's depth on each side (rows); infinite where its label is the other one."""
    rows = np.array([side.depths(points) for side in sides]).reshape(len(sides), len(labels))
    wanted = np.array([side.label for side in sides], dtype=bool)[:, None]
    np.putmask(rows, labels != wanted, np.inf)
    return rows


def reaching(floors: Floats, count: int) -> float:
    """Of rising floors, the next after those on the side's very edge and `count` more."""
    last = min(int(floors.searchsorted(floors[0], "right")) + count, len(floors)) - 1
    beyond = floors.searchsorted(floors[last], "right")
    return float(floors[beyond]) if beyond < len(floors) else np.inf
