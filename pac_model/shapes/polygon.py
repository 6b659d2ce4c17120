"""Closed convex polygons, and the hulls of many sets of points at once."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .. import ragged
from ..arrays import Flags, Floats, Point, frozen
from .box import Box
from .convex import Convex, Many, ring, slack_in
from .hulls import hulls
from .regions import Regions
from .shape import Handle, Room, tidy

MOST_VERTICES = 100
FEW_VERTICES = 10  # with more, few points are tested against every edge
AT_ONCE = 1 << 15  # edges times points, so that a test stays in the processor's cache


def _left_of(starts: Floats, steps: Floats, points: Floats, slack: Floats) -> Flags:
    """A row for each edge."""
    (x0, y0), (dx, dy), (x, y) = starts[..., None], steps[..., None], points
    up, across = y - y0, x - x0
    up *= dx
    across *= dy
    up -= across
    return np.asarray(up >= -(abs(dx) * slack[1] + abs(dy) * slack[0]))


@dataclass(frozen=True)
class Polygon(Convex):
    """Its vertices run anticlockwise. With one or two, it is a point or a segment."""

    vertices: tuple[Point, ...]

    @staticmethod
    def around(points: Floats, domain: Box) -> Polygon:
        """The hull of one point or more, of shape (2, n)."""
        corners = hulls(points, np.zeros(points.shape[1], dtype=np.int64), 1).corners
        return Polygon(tuple(map(tuple, corners.T.tolist())), domain=domain)

    @cached_property
    def corners(self) -> Floats:
        return frozen(np.array(self.vertices).T.copy())

    @cached_property
    def _steps(self) -> Floats:
        return np.asarray(np.roll(self.corners, -1, axis=1) - self.corners)

    @cached_property
    def _bounds(self) -> Box:
        (xs, ys), (dx, dy) = zip(*self.vertices, strict=True), self.slack[:, 0].tolist()
        return Box((min(xs) - dx, min(ys) - dy), (max(xs) + dx, max(ys) + dy))

    def contains(self, points: Floats) -> Flags:
        inside = self._bounds.contains(points)
        at, step = inside.nonzero()[0], AT_ONCE // self.pieces + 1
        if self.pieces > FEW_VERTICES and len(at) > step:
            room = self._room(points.take(at, axis=1))
            inside[at], at = room > 0, at.compress(np.abs(room) <= 1)
        left = points.take(at, axis=1)
        for some in (slice(start, start + step) for start in range(0, len(at), step)):
            inside[at[some]] = _left_of(self.corners, self._steps, left[:, some], self.slack).all(0)
        return inside

    def _room(self, points: Floats) -> Floats:
        """How far inside its floor and roof each point is. Between −1 and 1, that is in doubt."""
        (xs, ys), (dx, dy), (x, y) = self.corners, self._steps, points
        heights = []
        for way in (1, -1):  # the edges that run rightward are its floor
            edges = (way * dx > 0).nonzero()[0]
            ends = np.append(edges, (edges + 1) % len(xs))
            ends = ends.take(xs.take(ends).argsort())
            heights.append(way * (y - np.interp(x, xs.take(ends), ys.take(ends))))
        steepest = np.abs(dy[dx != 0] / dx[dx != 0]).max()
        doubt = 1000 * (self.slack[1] + steepest * self.slack[0])
        return np.asarray(np.minimum(*heights) / doubt * ((xs.min() < x) & (x < xs.max())))

    def regions(self, domain: Box) -> Regions:
        owner = np.zeros(len(self.vertices), dtype=np.int64)
        return Regions(self.corners, owner, 1).within(domain.array)

    def cut(self, regions: Regions) -> Regions:
        if len(self.vertices) < 3:  # it has no area
            return regions.where(np.full(len(regions.owner), -1.0))
        for (x0, y0), (dx, dy) in zip(self.vertices, self._steps.T.tolist(), strict=True):
            x, y = regions.corners
            regions = regions.where(dx * (y - y0) - dy * (x - x0))
        return regions

    def outline_in(self, box: Box) -> list[Floats]:
        (left, bottom), (right, top), (xs, ys) = box.lo, box.hi, zip(*self.vertices, strict=True)
        whole = left <= min(xs) and max(xs) <= right and bottom <= min(ys) and max(ys) <= top
        return [np.array((xs, ys))] if whole else ring(self.regions(box))

    @property
    def pieces(self) -> int:
        return len(self.vertices)

    def handles(self, piece: int) -> Floats:
        return self.corners[:, piece : piece + 1]

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        gaps = np.hypot(*((self.corners.T - point) / reach).T)
        if gaps.min() <= 1:
            return Handle(int(gaps.argmin()), (1, 1), point)
        around = (
            np.array(point)[:, None]
            + np.array([[0, 1, -1, 0, 0], [0, 0, 0, 1, -1]]) * np.c_[list(reach)]
        )
        return Handle(int(gaps.argmin()), (0, 0)) if self.contains(around).any() else None

    def _with(self, corners: Floats) -> Polygon | None:
        """None if they would make no target."""
        made = Polygon.around(corners, self.domain)
        return made if 3 <= made.pieces <= MOST_VERTICES else None

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Polygon:
        """A vertex that is dragged inside the others is no longer one."""
        within, corners = Box.of(*room.ranges), self.corners.copy()
        if any(handle.ends):
            corners[:, handle.piece] = within.clamp(tidy(corners[:, handle.piece] + by, spans))
            return self._with(corners) or self
        bounds = Box(tuple(corners.min(axis=1).tolist()), tuple(corners.max(axis=1).tolist()))
        shift = np.subtract(bounds.moved(tidy(by, spans), room).lo, bounds.lo)
        moved = [within.clamp(tidy(each, within.size, 12)) for each in corners.T + shift]
        return self._with(np.array(moved).T) or self

    def with_piece(self, room: Room) -> Polygon | None:
        """The new vertex stands a little outside the longest edge that has room for one."""
        spans = Box.of(*room.ranges).size
        for edge in np.hypot(*(self._steps / np.c_[list(spans)])).argsort()[::-1]:
            (dx, dy), middle = (
                self._steps[:, edge],
                self.corners[:, edge] + self._steps[:, edge] / 2,
            )
            out = np.array([dy * spans[0] / spans[1], -dx * spans[1] / spans[0]])
            for share in (0.15, 0.05, 0.01):
                new = self.domain.clamp(tidy(middle + share * out, spans))
                made = self._with(np.c_[self.corners, new])
                if made and made.pieces > self.pieces:
                    return made
        return None

    def without_piece(self, piece: int) -> Polygon | None:
        return self._with(np.delete(self.corners, piece, axis=1))


@dataclass(frozen=True, eq=False)
class Polygons(Many):
    hulls: Regions
    domain: Box

    def __len__(self) -> int:
        return self.hulls.count

    @cached_property
    def _starts(self) -> list[int]:
        return list(self.hulls.owner.searchsorted(np.arange(len(self) + 1)).tolist())

    @cached_property
    def _vertices(self) -> tuple[Point, ...]:
        return tuple(zip(*self.hulls.corners.tolist(), strict=True))

    def shape(self, index: int) -> Polygon | None:
        start, end = self._starts[index : index + 2]
        vertices = self._vertices[start:end]
        return Polygon(vertices, domain=self.domain) if vertices else None

    def regions(self) -> Regions:
        return self.hulls  # the hull of some samples lies in the domain

    def holds(self, points: Floats) -> Flags:
        corners, owner, slack = self.hulls.corners, self.hulls.owner, slack_in(self.domain)
        starts, held = ragged.firsts(owner), np.zeros(points.shape[1:], dtype=bool)
        if len(starts):
            steps = corners.take(ragged.following(owner), axis=1) - corners
            left = _left_of(corners, steps, points.take(owner, axis=1), slack)
            lo = np.minimum.reduceat(corners, starts, axis=1) - slack
            hi = np.maximum.reduceat(corners, starts, axis=1) + slack
            own = points.take(owner[starts], axis=1)
            near = ((lo[..., None] <= own) & (own <= hi[..., None])).all(axis=0)
            held[owner[starts]] = near & np.logical_and.reduceat(left, starts)
        return held

    def __getitem__(self, some: slice) -> Polygons:
        corners, owner, wanted = self.hulls.corners, self.hulls.owner, range(len(self))[some]
        kept = (owner >= wanted.start) & (owner < wanted.stop)
        hulls = Regions(corners.compress(kept, axis=1), owner[kept] - wanted.start, len(wanted))
        return replace(self, hulls=hulls)
