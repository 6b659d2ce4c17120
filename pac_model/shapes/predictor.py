"""A set that is known only by asking about points, such as a fitted classifier's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..limits import InputError
from .box import Box
from .shape import Shape

CELLS = {1: 2000, 2: 240}  # a side, when it is sketched


@dataclass(frozen=True, eq=False)
class Sketch(Shape):
    """A predictor's answers at the middles of a grid's cells, indexed [column, row]."""

    box: Box
    held: Flags

    def contains(self, points: Floats) -> Flags:
        sides, (lo, hi) = np.array(self.held.shape)[:, None], self.box.array
        cells = np.clip((points - lo) / (hi - lo) * sides, 0, sides - 1).astype(np.int64)
        return np.asarray(self.held[tuple(cells)])

    def outline(self) -> list[Floats]:
        """On the line, the ends of each stretch."""
        turns = np.flatnonzero(np.diff(self.held, prepend=False, append=False)) / len(self.held)
        return list((self.box.lo[0] + turns * self.box.size[0]).reshape(-1, 1, 2))


@dataclass(frozen=True, eq=False)
class Predictor(Shape):
    """`predict` takes points of shape (n, dims). Outputs above 0 are positive."""

    predict: Callable[[Floats], Any]

    def contains(self, points: Floats) -> Flags:
        count = points.shape[1]
        if not count:  # scikit-learn refuses to predict nothing
            return np.zeros(0, dtype=bool)
        answer = self.predict(points.T.copy())
        try:
            outputs = np.asarray(answer, dtype=float)
        except (TypeError, ValueError):
            raise InputError(f"a predictor must return numbers, not {answer!r:.60}") from None
        if outputs.size != count or np.isnan(outputs).any():
            found = "NaN" if outputs.size == count else f"an array of shape {outputs.shape}"
            raise InputError(
                f"a predictor must return a number for each of {count:,} points, not {found}"
            )
        return outputs.ravel() > 0

    def sketch(self, box: Box) -> Sketch:
        shares = (np.arange(CELLS[box.dims]) + 0.5) / CELLS[box.dims]
        grid = np.meshgrid(*(lo + (hi - lo) * shares for lo, hi in box.ranges), indexing="ij")
        return Sketch(box, self.contains(np.reshape(grid, (box.dims, -1))).reshape(grid[0].shape))
