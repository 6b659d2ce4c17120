"""Painting a density: its continuous mass becomes a grid of whole-numbered levels."""

from dataclasses import replace

import numpy as np

from .box import Box, Floats, Point
from .densities import Cells, Mixture, Part, Points

CELLS, FULL = 64, 100.0


def headroom(density: Mixture) -> float:
    """How far above its peak a drawn curve's scale reaches, so that it stays under the pen."""
    grids = [part for part in density.parts if isinstance(part, Cells)]
    levels = grids[0].levels if len(grids) == 1 else np.zeros(1)
    painted = len(levels) == CELLS and bool((levels == np.rint(levels)).all())
    return max(1.0, FULL / float(levels.max())) if painted else 1.0


class Canvas:
    """Levels on a grid over the domain, and the point masses, which only the eraser touches."""

    def __init__(self, density: Mixture) -> None:
        self.domain: Box = density.domain
        heights = density.heights(self.domain, CELLS)
        peak = float(heights.max()) * headroom(density)
        self.levels = np.rint(heights / peak * FULL) if peak else heights
        smooth, total = 1 - float(density.atoms[1].sum()), float(self.levels.sum())
        self._unit = smooth / total if total else 10 / FULL / self.levels.size
        self.points = [
            replace(part, weight=scale)
            for part, scale in zip(density.parts, density.scales, strict=True)
            if isinstance(part, Points)
        ]

    def clear(self) -> None:
        self.levels[...] = 0
        self.points = []

    def brush(self, start: Point, end: Point, radius: float, *, erase: bool) -> None:
        """Paint or erase along a stroke. The radius is a share of the domain."""
        a, b = (np.array(self.domain.shares(point))[:, None] for point in (start, end))

        def distance(shares: Floats) -> Floats:
            along = ((shares - a) * (b - a)).sum(axis=0) / max(float(((b - a) ** 2).sum()), 1e-12)
            gap: Floats = np.linalg.norm(shares - a - np.clip(along, 0, 1) * (b - a), axis=0)
            return gap / radius

        centres = (np.indices(self.levels.shape).reshape(self.domain.dims, -1) + 0.5) / CELLS
        near = distance(centres).reshape(self.levels.shape)
        if not erase:
            self.levels = np.maximum(self.levels, np.rint(FULL * np.clip(1 - near**2, 0, 1) ** 2))
            return
        self.levels[near < 1] = 0
        lo, hi = self.domain.array
        left = []
        for part in self.points:
            gone = distance((part.at - lo) / (hi - lo)) < 1
            if part.weights[~gone & self.domain.contains(part.at)].any():
                left.append(part.without(gone) if gone.any() else part)
        self.points = left

    def draw_curve(self, start: Point, end: Point) -> None:
        """Set the curve over the line between two (x, height) points, with heights from 0 to 1."""
        cells = [min(int(self.domain.shares(p)[0] * CELLS), CELLS - 1) for p in (start, end)]
        (first, a), (last, b) = sorted(zip(np.maximum(cells, 0), (start[1], end[1]), strict=True))
        heights = np.linspace(a, b, last - first + 1) if last > first else end[1]
        self.levels[first : last + 1] = np.rint(FULL * np.clip(heights, 0, 1))

    def parts(self) -> tuple[Part, ...]:
        """The painted density; empty if all of it has been erased."""
        weight = float(self.levels.sum()) * self._unit if self.points else 1.0
        cells = [Cells.of(self.domain, self.levels, weight=weight)] if self.levels.any() else []
        return (*cells, *self.points)
