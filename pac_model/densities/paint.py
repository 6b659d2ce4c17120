"""Painting a density: its continuous mass becomes a grid of whole-numbered levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Point
from ..shapes import Box
from .flat import Cells
from .mixture import Mixture
from .part import Part
from .points import Points

CELLS, FULL = 64, 100.0


def headroom(density: Mixture) -> float:
    """How far above its peak a drawn curve's scale reaches, so that it stays under the pen."""
    grids = [part for part in density.parts if isinstance(part, Cells)]
    levels = grids[0].levels if len(grids) == 1 else np.zeros(1)
    painted = len(levels) == CELLS and bool((levels == np.rint(levels)).all())
    return max(1.0, FULL / float(levels.max())) if painted else 1.0


def _nearness(points: Floats, stops: list[Floats], radius: float) -> Floats:
    """Each point's distance from a stroke, in radii, but at most 1."""
    found = np.ones(points.shape[1])
    for a, b in pairwise(stops):
        around = Box.of(*np.hstack([np.minimum(a, b) - radius, np.maximum(a, b) + radius]))
        at = np.flatnonzero(around.contains(points))
        offsets, step = points.take(at, axis=1) - a, b - a
        along = (offsets * step).sum(axis=0) / max(float((step**2).sum()), 1e-12)
        gaps = np.linalg.norm(offsets - np.clip(along, 0, 1) * step, axis=0)
        found[at] = np.minimum(found[at], gaps / radius)
    return found


@dataclass(frozen=True, eq=False)
class Canvas:
    """Levels on a grid over the domain, and the point masses, which only the eraser touches."""

    domain: Box
    levels: Floats
    unit: float  # the mass of one level in one cell
    points: tuple[Points, ...]

    @staticmethod
    def of(density: Mixture) -> "Canvas":
        heights = density.heights(density.domain, CELLS)
        peak = float(heights.max()) * headroom(density)
        levels = np.rint(heights / peak * FULL) if peak else heights
        smooth, total = 1 - float(density.atoms[1].sum()), float(levels.sum())
        pairs = zip(density.parts, density.scales, strict=True)
        points = tuple(replace(p, weight=scale) for p, scale in pairs if isinstance(p, Points))
        unit = smooth / total if total else 10 / FULL / levels.size
        return Canvas(density.domain, levels, unit, points)

    def cleared(self) -> "Canvas":
        return replace(self, levels=np.zeros_like(self.levels), points=())

    def brushed(self, path: Sequence[Point], radius: float, *, erase: bool) -> "Canvas":
        """Paint or erase along a stroke. The radius is a share of the domain."""
        stops = [np.array(self.domain.shares(point))[:, None] for point in path]
        centres = (np.indices(self.levels.shape).reshape(self.domain.dims, -1) + 0.5) / CELLS
        near = _nearness(centres, stops, radius).reshape(self.levels.shape)
        if not erase:
            added = np.rint(FULL * (1 - near**2) ** 2)
            return replace(self, levels=np.maximum(self.levels, added))
        lo, hi = self.domain.array
        left = []
        for part in self.points:
            gone = _nearness((part.at - lo) / (hi - lo), stops, radius) < 1
            if part.weights[~gone & self.domain.contains(part.at)].any():
                left.append(part.without(gone) if gone.any() else part)
        return replace(self, levels=np.where(near < 1, 0, self.levels), points=tuple(left))

    def with_curve(self, start: Point, end: Point) -> "Canvas":
        """Set the curve over the line between two (x, height) points, with heights from 0 to 1."""
        cells = [min(int(self.domain.shares(p)[0] * CELLS), CELLS - 1) for p in (start, end)]
        (first, a), (last, b) = sorted(zip(np.maximum(cells, 0), (start[1], end[1]), strict=True))
        heights = np.linspace(a, b, last - first + 1) if last > first else end[1]
        levels = self.levels.copy()
        levels[first : last + 1] = np.rint(FULL * np.clip(heights, 0, 1))
        return replace(self, levels=levels)

    def parts(self) -> tuple[Part, ...]:
        """The painted density; empty if all of it has been erased."""
        weight = float(self.levels.sum()) * self.unit if self.points else 1.0
        cells = [Cells.of(self.domain, self.levels, weight=weight)] if self.levels.any() else []
        return (*cells, *self.points)
