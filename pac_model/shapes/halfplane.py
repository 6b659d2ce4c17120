"""Closed half-planes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats, Point
from .box import Box
from .convex import Convex, Many, ring, slack_in, whole
from .regions import Regions, dot
from .shape import Handle, Room, rounded

GRIPS = (0.2, 0.8)  # along the line's way through the domain


def _holds(normal: Floats, offset: Floats | float, points: Floats, slack: Floats) -> Flags:
    return dot(normal, points) - offset >= -dot(np.abs(normal), slack)


@dataclass(frozen=True)
class HalfPlane(Convex):
    """Where normal · (x, y) ≥ offset."""

    normal: Point
    offset: float

    def heights(self, points: Floats) -> Floats:
        return np.asarray(self.normal[0] * points[0] + self.normal[1] * points[1] - self.offset)

    def contains(self, points: Floats) -> Flags:
        return _holds(np.array(self.normal), self.offset, points, self.slack[:, 0])

    def cut(self, regions: Regions) -> Regions:
        return regions.where(self.heights(regions.corners))

    def outline_in(self, box: Box) -> list[Floats]:
        corners = [place for place, _ in self._round(box)]
        return [np.array(corners, dtype=float).T] if corners else []

    def without(self, other: HalfPlane, box: Box) -> list[Floats]:
        """The ring round the part of it in a box that another does not hold."""
        own = self.cut(whole(box))
        return ring(own.where(np.nextafter(-other.heights(own.corners), -np.inf)))

    def line_in(self, box: Box) -> Floats | None:
        """The two ends of its edge in a box, with the half-plane to the left of the way between."""
        ends = {kind: place for place, kind in self._round(box)}
        return np.array([ends["leaves"], ends["enters"]]).T if "leaves" in ends else None

    def _round(self, box: Box) -> Iterator[tuple[Point, str]]:
        """Anticlockwise round a box: each corner that it holds, and where its edge is crossed."""
        (x0, y0), (x1, y1), (across, up) = box.lo, box.hi, self.normal
        places = (x0, y0), (x1, y0), (x1, y1), (x0, y1)
        heights = [across * x + up * y - self.offset for x, y in places]
        kept = [height > 0 if min(heights) == 0 else height >= 0 for height in heights]
        for a, b in ((0, 1), (1, 2), (2, 3), (3, 0)):
            if kept[a]:
                yield places[a], "corner"
            if kept[a] != kept[b]:
                share = heights[a] / (heights[a] - heights[b])
                place = (p + share * (q - p) for p, q in zip(places[a], places[b], strict=True))
                yield tuple(place), "leaves" if kept[a] else "enters"

    def handles(self, piece: int = 0) -> Floats:
        """Two points of its edge. Each turns the edge about the other."""
        ends = self.line_in(self.domain)
        if ends is None:
            return np.empty((2, 0))
        return np.asarray(ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * GRIPS)

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        for index, grip in enumerate(self.handles().T):
            if math.hypot(*((grip - point) / reach)) <= 1.2:
                return Handle(index, (1, 1), point)
        near = math.hypot(*np.multiply(self.normal, reach))
        return Handle(0, (0, 0)) if self.heights(np.array(point)) >= -near else None

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> HalfPlane:
        normal, grips = np.array(self.normal), self.handles()
        offset = self.offset + float(normal @ by)
        if any(handle.ends) and grips.size:
            held, pivot = grips.T[handle.piece], grips.T[1 - handle.piece]
            x, y = (held + by - pivot) * (1 if handle.piece else -1)
            if not handle.at:  # a key turns it about its middle: left and up are anticlockwise
                turn, pivot = 3 * (by[1] / spans[1] - by[0] / spans[0]), grips.mean(axis=1)
                way = complex(*(np.diff(grips)[:, 0] / spans)) * complex(
                    math.cos(turn), math.sin(turn)
                )
                x, y = way.real * spans[0], way.imag * spans[1]
            if x or y:
                normal = np.array(
                    [float(f"{each:.5g}") for each in np.divide((-y, x), math.hypot(x, y))]
                )
                offset = float(normal @ pivot)
        # Its edge stays in the domain, where it can be taken hold of again.
        levels = normal @ Box.of(*room.ranges).outline()[0]
        margin = min(float(np.abs(normal) @ spans), float(np.ptp(levels))) / 500
        offset = rounded(min(max(offset, levels.min() + margin), levels.max() - margin), margin, 2)
        return replace(self, normal=tuple(normal.tolist()), offset=float(offset))


@dataclass(frozen=True, eq=False)
class HalfPlanes(Many):
    """An infinite offset stands for the empty set."""

    normals: Floats
    offsets: Floats
    domain: Box

    def __len__(self) -> int:
        return len(self.offsets)

    def shape(self, index: int) -> HalfPlane | None:
        normal, offset = tuple(self.normals[:, index].tolist()), float(self.offsets[index])
        return HalfPlane(normal, offset, domain=self.domain) if offset < math.inf else None

    def regions(self) -> Regions:
        whole = self.domains(self.offsets < math.inf)
        heights = dot(self.normals.take(whole.owner, axis=1), whole.corners)
        return whole.where(heights - self.offsets.take(whole.owner))

    def holds(self, points: Floats) -> Flags:
        slack = slack_in(self.domain)[:, 0]
        return _holds(self.normals[..., None], self.offsets[:, None], points, slack)

    def __getitem__(self, some: slice) -> HalfPlanes:
        return HalfPlanes(self.normals[:, some].copy(), self.offsets[some].copy(), self.domain)
