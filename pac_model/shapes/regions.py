"""Many convex regions of the plane at once, and the borders along which a density weighs them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import ragged
from ..arrays import Floats, Ints


def cross(a: Floats, b: Floats) -> Floats:
    return np.asarray(a[0] * b[1] - a[1] * b[0])


def dot(a: Floats, b: Floats) -> Floats:
    x, y = a * b if a.ndim == b.ndim else (a[0] * b[0], a[1] * b[1])
    return np.asarray(x + y)


def angle(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.arctan2(cross(a, b), dot(a, b)))


class Arcs(NamedTuple):
    """Each starts at its centre plus its spoke, and turns anticlockwise by its sweep.

    A spoke, unlike an angle, keeps its precision on an axis that is far shorter than the other.
    """

    centres: Floats
    spokes: Floats
    sweeps: Floats

    def take(self, index: Ints) -> Arcs:
        return Arcs(*(each.take(index, axis=-1) for each in self))

    def spokes_at(self, shares: Floats | float) -> Floats:
        cos, sin, (x, y) = np.cos(turn := self.sweeps * shares), np.sin(turn), self.spokes
        return np.array([x * cos - y * sin, x * sin + y * cos])

    def at(self, shares: Floats | float) -> Floats:
        return self.centres + self.spokes_at(shares)


#: The starts, ends and owners of its straight pieces, and its arcs with their owners.
Border = tuple[tuple[Floats, Floats, Ints], tuple[Arcs, Ints]]


@dataclass(frozen=True, eq=False)
class Regions:
    """Polygons whose corners (2, n) run anticlockwise, each perhaps cut to a disc."""

    corners: Floats
    owner: Ints
    count: int
    #: Rows of x, y and radius. An infinite radius cuts nothing.
    discs: Floats | None = None

    @staticmethod
    def of_boxes(boxes: Floats) -> Regions:
        real = np.flatnonzero((boxes[0] <= boxes[1]).all(axis=0))
        (x0, y0), (x1, y1) = boxes.take(real, axis=2)
        corners = np.array([[x0, x1, x1, x0], [y0, y0, y1, y1]]).transpose(0, 2, 1)
        return Regions(corners.reshape(2, -1), real.repeat(4), boxes.shape[2])

    @staticmethod
    def join(some: Sequence[Regions]) -> Regions:
        if len(some) == 1:
            return some[0]
        starts = np.cumsum([0, *(each.count for each in some)])
        owner = np.concatenate([each.owner + at for each, at in zip(some, starts, strict=False)])
        uncut = np.array([[0], [0], [np.inf]])
        discs = [uncut.repeat(r.count, axis=1) if r.discs is None else r.discs for r in some]
        corners = np.hstack([each.corners for each in some])
        return Regions(corners, owner, int(starts[-1]), np.hstack(discs))

    @cached_property
    def _following(self) -> Ints:
        return ragged.following(self.owner)

    def where(self, heights: Floats) -> Regions:
        """Where a function that is linear on each region, given at its corners, is 0 or more."""
        kept = heights >= 0
        if np.count_nonzero(kept) == len(kept):
            return self
        crossing = (kept != kept.take(self._following)).nonzero()[0]
        after, height = self._following.take(crossing), heights.take(crossing)
        start, end = self.corners.take(crossing, axis=1), self.corners.take(after, axis=1)
        share, added = height / (height - heights.take(after)), 2 * crossing + 1
        points, wanted = self.corners.repeat(2, axis=1), np.zeros(2 * len(kept), dtype=bool)
        points[:, added] = start + share * (end - start)
        wanted[::2], wanted[added] = kept, True
        at = wanted.nonzero()[0]
        return Regions(points.take(at, axis=1), self.owner.take(at >> 1), self.count, self.discs)

    def within(self, box: Floats) -> Regions:
        """Cut to one box of shape (2, 2, 1)."""
        found = self
        if ((self.corners >= box[0]) & (self.corners <= box[1])).all():
            return found
        for axis in range(2):
            found = found.where(found.corners[axis] - box[0, axis])
            found = found.where(box[1, axis] - found.corners[axis])
        return found

    @cached_property
    def border(self) -> Border:
        start, end = self.corners, self.corners.take(self._following, axis=1)
        if self.discs is None:
            return (start, end, self.owner), (
                Arcs(start[:, :0], end[:, :0], end[0, :0]),
                self.owner[:0],
            )
        rows = np.concatenate([start, end, self.discs.take(self.owner, axis=1)])
        real = (np.logical_or(*(start != end)) & (rows[6] > 0)).nonzero()[0]
        rows = rows.take(real, axis=1)
        return _cut_edges(rows[:2], rows[2:4], self.owner.take(real), rows[4:6], rows[6])


def _cut_edges(start: Floats, end: Floats, owner: Ints, centre: Floats, radius: Floats) -> Border:
    """The part of an edge outside its disc is pulled in, towards the centre, on to the rim."""
    step, before, after = end - start, start - centre, end - centre
    length = np.hypot(*step)
    apart = np.abs(cross(before, step)) / length
    half = np.sqrt(np.maximum((radius - apart) * (radius + apart), 0)) / length
    nearest = -dot(before, step) / length / length
    enters, leaves = np.minimum(np.maximum([nearest - half, nearest + half], 0), 1)
    inside = enters < leaves
    if not np.count_nonzero(inside):  # as the rest would find, but sooner
        spokes = before * (radius / np.maximum(np.hypot(*before), 1e-300))
        return (start[:, :0], end[:, :0], owner[:0]), (
            Arcs(centre, spokes, angle(before, after)),
            owner,
        )
    first = np.where(inside, start + enters * step, end)
    last = np.where(inside & (leaves < 1), start + leaves * step, end)
    outside = np.concatenate([~inside | (enters > 0), inside & (leaves < 1)]).nonzero()[0]
    spokes = np.concatenate([before, last - centre], axis=1).take(outside, axis=1)
    sweeps = angle(spokes, np.concatenate([first - centre, after], axis=1).take(outside, axis=1))
    edge = outside % max(len(owner), 1)
    spokes *= radius.take(edge) / np.maximum(np.hypot(*spokes), 1e-300)
    lines = first.compress(inside, axis=1), last.compress(inside, axis=1), owner.compress(inside)
    return lines, (Arcs(centre.take(edge, axis=1), spokes, sweeps), owner.take(edge))
