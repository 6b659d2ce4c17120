"""The mass inside a border, under a density that is flat on each cell of a grid.

By Green's theorem it is the integral of −F dx round the border, where F is the mass below a point
for each unit of x. F is linear within a cell, so the border is cut at the grid's lines.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import ragged
from ..arrays import Floats, Ints
from ..shapes.regions import Arcs, angle, dot


def _passed(lines: Floats, a: Floats, b: Floats) -> tuple[Ints, Floats]:
    """Each line that lies strictly between an a and its b, and which pair that is."""
    lo, hi = np.minimum(a, b), np.maximum(a, b)
    lines = lines[lines.searchsorted(lo.min(), "right") : lines.searchsorted(hi.max())]
    if not len(lines):
        return np.empty(0, dtype=np.int64), lines
    first = lines.searchsorted(lo, "right")
    owner, place = ragged.ramps(np.maximum(lines.searchsorted(hi) - first, 0))
    return owner, lines.take(first.take(owner) + place)


def _pieces(count: int, cuts: list[tuple[Ints, Floats]]) -> tuple[Ints, Floats, Floats]:
    """From where so many things are cut: whose each piece is, and its two ends, as shares."""
    owner = np.concatenate([np.arange(count), *(own for own, _ in cuts)])
    starts = np.concatenate([np.zeros(count), *(shares for _, shares in cuts)])
    if len(owner) == count:
        return owner, starts, starts + 1
    order = np.lexsort((starts, owner))
    owner, starts = owner.take(order), starts.take(order)
    ends = np.append(starts[1:], 0)
    return owner, starts, np.where(ends > 0, ends, 1.0)


@dataclass(frozen=True, eq=False)
class Grid:
    edges: list[Floats]
    masses: Floats  # indexed [column, row]

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        """For each cell, and a rim of empty ones: F at its foot, and its density."""
        width, height = (np.diff(edges)[0] for edges in self.edges)
        masses = np.pad(self.masses, 1) / width
        return masses.cumsum(axis=1) - masses, masses / height

    def _at(self, points: Floats) -> tuple[Floats, Floats]:
        """F and the density."""
        (xs, ys), (below, density) = self.edges, self._tables
        row = np.searchsorted(ys, points[1])
        cell = np.searchsorted(xs, points[0]) * below.shape[1] + row
        height = density.take(cell)
        return below.take(cell) + height * (points[1] - ys.take(row - 1, mode="clip")), height

    def along_lines(self, start: Floats, end: Floats) -> Floats:
        cuts, step = [], end - start
        for lines, a, b in zip(self.edges, start, end, strict=True):
            owner, at = _passed(lines, a, b)
            cuts.append((owner, (at - a.take(owner)) / (b - a).take(owner)))
        owner, first, last = _pieces(start.shape[1], cuts)
        step = step.take(owner, axis=1)
        below, _ = self._at(start.take(owner, axis=1) + step * ((first + last) / 2))
        return np.bincount(owner, below * step[0] * (first - last), start.shape[1]).astype(float)

    def along_arcs(self, arcs: Arcs) -> Floats:
        cuts, radii = [], np.hypot(*arcs.spokes)
        for axis, lines in enumerate(self.edges):
            owner, at = _passed(lines, arcs.centres[axis] - radii, arcs.centres[axis] + radii)
            if not len(owner):
                continue
            own, radius = arcs.take(owner), radii.take(owner)
            along = at - own.centres[axis]
            across = np.sqrt(np.maximum((radius - along) * (radius + along), 0))
            for spokes in (np.array([along, side * across])[:: 1 - 2 * axis] for side in (1, -1)):
                turns = angle(own.spokes, spokes)
                on = (turns * own.sweeps > 0) & (np.abs(turns) < np.abs(own.sweeps))
                cuts.append((owner[on], turns[on] / own.sweeps[on]))
        owner, first, last = _pieces(len(radii), cuts)
        own = arcs.take(owner)
        start, end, turn = own.at(first), own.at(last), own.sweeps * (last - first)
        # A piece is its chord, and the sliver between the two. Its cell is where that sliver is.
        below, _ = self._at((start + end) / 2)
        _, density = self._at((start + end) / 4 + own.at((first + last) / 2) / 2)
        slivers = density * dot(own.spokes, own.spokes) * (turn - np.sin(turn)) / 2
        return np.bincount(owner, below * (start[0] - end[0]) + slivers, len(radii)).astype(float)
