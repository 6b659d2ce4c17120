"""Parts that are flat on a box, or on each cell of a grid."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..limits import MAX_CELLS, InputError
from ..shapes import Box
from ..shapes.regions import Arcs
from .grid_borders import Grid
from .part import Ladder, Part, Placer, check_finite, check_width, cumulate


def _overlap(edges: Floats, lo: Any, hi: Any) -> Floats:
    """The share of each cell (columns) that lies in each range (rows)."""
    clipped = np.clip(edges, np.reshape(lo, (-1, 1)), np.reshape(hi, (-1, 1)))
    return np.asarray(np.diff(clipped) / np.diff(edges))


class _Flat(Part):
    @property
    @abstractmethod
    def _grid(self) -> Grid: ...

    def along_lines(self, start: Floats, end: Floats) -> Floats:
        return self._grid.along_lines(start, end)

    def along_arcs(self, arcs: Arcs) -> Floats:
        return self._grid.along_arcs(arcs)


@dataclass(frozen=True)
class Uniform(_Flat):
    kind = "box"
    monotone = True
    box: Box

    @cached_property
    def _grid(self) -> Grid:
        return Grid(list(map(np.array, self.box.ranges)), np.ones((1, 1)))

    def check(self, domain: Box) -> None:
        check_width("the width of a density box", self.box.size, domain)
        check_finite("a density box", self.box.array)

    def mass(self, boxes: Floats) -> Floats:
        lo, hi = self.box.array
        inside = np.minimum(np.maximum(boxes, lo), hi)
        shares = (inside[1] - inside[0]) / (hi - lo)
        return np.asarray(shares[0] * shares[1] if len(shares) == 2 else shares[0])

    def placer(self, domain: Box) -> Placer:
        lo, hi = np.clip(self.box.array, *domain.array)

        def place(u: Floats) -> Floats:
            points = u * (hi - lo)
            points += lo
            return np.asarray(np.minimum(points, hi, out=points))

        return place

    def spread(self, edges: list[Floats]) -> Floats:
        pairs = zip(edges, self.box.ranges, strict=True)
        sides = [np.diff(np.clip(each, lo, hi)) / (hi - lo) for each, (lo, hi) in pairs]
        return sides[0] if len(sides) == 1 else np.outer(*sides)

    def knots(self) -> Floats:
        return np.array(self.box.ranges[0])

    def keys(self) -> dict[str, Any]:
        return self.box.named()

    def independent(self) -> bool:
        return True


@dataclass(frozen=True)
class Cells(_Flat):
    """A painted grid over a box. The levels are bytes, so that the part is a hashable value."""

    kind = "cells"
    box: Box
    columns: int
    data: bytes

    @staticmethod
    def of(box: Box, levels: Floats, **common: Any) -> Cells:
        """From relative masses, indexed [column] on the line and [column, row] on the plane."""
        return Cells(box, len(levels), np.asarray(levels, dtype=float).tobytes(), **common)

    @property
    def levels(self) -> Floats:
        return np.frombuffer(self.data).reshape(self.columns, -1)

    @property
    def _masses(self) -> Floats:
        return np.asarray(self.levels / self.levels.sum(), dtype=float)

    @cached_property
    def _edges(self) -> list[Floats]:
        pairs = zip(self.box.ranges, self.levels.shape, strict=False)
        return [np.linspace(lo, hi, count + 1) for (lo, hi), count in pairs]

    @property
    def _grid(self) -> Grid:
        return Grid(self._edges, self._masses)

    def check(self, domain: Box) -> None:
        check_width("the width of a grid of cells", self.box.size, domain)
        check_finite("a grid's box and levels", np.append(self.box.array, self.levels))
        if domain.dims == 1 and self.levels.shape[1] > 1:
            raise InputError("levels must be one list, on the line")
        if max(self.levels.shape) > MAX_CELLS:
            raise InputError(f"levels may have at most {MAX_CELLS} cells a side")
        if self.levels.min() < 0 or not self.levels.any():
            raise InputError("levels must not be negative, and at least one must be above 0")

    @property
    def effort(self) -> float:
        return 0.3 + self.levels.size / 3000

    def mass(self, boxes: Floats) -> Floats:
        # One small product for each box, so that its rounding does not depend on the batch.
        by_row = (_overlap(self._edges[0], *boxes[:, 0])[:, None] @ self._masses)[:, 0]
        if self.box.dims == 2:
            by_row *= _overlap(self._edges[1], *boxes[:, 1])
        return np.asarray(by_row.sum(axis=1), dtype=float)

    def placer(self, domain: Box) -> Placer:
        pairs = list(zip(self._edges, domain.ranges, strict=True))
        shares = [_overlap(edges, *ends)[0] for edges, ends in pairs]
        edges = [np.clip(edges, *ends) for edges, ends in pairs]
        masses = self._masses * shares[0][:, None] * (shares[1] if len(shares) == 2 else 1)
        totals = masses.sum(axis=1)
        columns = Ladder(cumulate(totals))
        # One CDF over all cells, with the same length for each column, serves every column at once.
        rows = np.cumsum(masses, axis=1)
        rows = np.divide(rows, rows[:, -1:], out=np.ones_like(rows), where=totals[:, None] > 0)
        cells = Ladder(
            np.append(np.append(0.0, rows + np.arange(self.columns)[:, None]) / MAX_CELLS, 1)
        )

        def place(u: Floats) -> Floats:
            column, across = columns.pick(u[0])
            steps = [(column, across)]
            if len(u) == 2:
                cell, up = cells.pick((column + np.minimum(u[1], 1 - 1e-13)) / MAX_CELLS)
                steps.append((cell % masses.shape[1], up))
            pairs = zip(edges, steps, strict=True)
            return np.stack([e[i] + share * (e[i + 1] - e[i]) for e, (i, share) in pairs])

        return place

    def spread(self, edges: list[Floats]) -> Floats:
        pairs = zip(self._edges, edges, strict=True)
        shares = [_overlap(own, grid[:-1], grid[1:]) for own, grid in pairs]
        by_row = shares[0] @ self._masses
        return by_row[:, 0] if len(shares) == 1 else by_row @ shares[1].T

    def knots(self) -> Floats:
        return self._edges[0]

    def keys(self) -> dict[str, Any]:
        # A file lists rows from the top, as they are seen.
        rows = self.levels.T[::-1].tolist()
        return {**self.box.named(), "levels": rows[0] if self.box.dims == 1 else rows}
