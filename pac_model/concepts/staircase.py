"""All rectangles that hold R_min and no negative sample: their union, and the largest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..limits import TIE
from ..shapes import Box


@dataclass(frozen=True)
class Staircase:
    """For the left and the right: rows of candidate edge, and the bottom and top that it allows.

    Columns run outward from R_min.
    """

    left: Floats
    right: Floats

    @staticmethod
    def around(inner: Box, negatives: Floats, domain: Box) -> Staircase | None:
        """None if a negative lies in `inner`, so that no rectangle is consistent."""
        x, y = negatives
        (x0, x1), (y0, y1) = inner.ranges
        column = y.compress((x >= x0) & (x <= x1))
        if ((column >= y0) & (column <= y1)).any():
            return None
        row = x.compress((y >= y0) & (y <= y1))
        left, right = _room(row, x0, x1, *domain.ranges[0])
        bottom, top = _room(column, y0, y1, *domain.ranges[1])
        x, y = negatives.compress(Box((left, bottom), (right, top)).contains(negatives), axis=1)
        return Staircase(
            _steps(-x[x < x0], y[x < x0], -left, y0, bottom, top) * [[-1], [1], [1]],
            _steps(x[x > x1], y[x > x1], right, y0, bottom, top),
        )

    def largest(self) -> Box:
        """Ties go to the greatest left edge, then the least right."""
        (left, bottoms, tops), right = self.left, self.right
        ends = np.array([[len(left) - 1], [right.shape[1] - 1]])

        def areas(wide: Ints, tall: Ints) -> Floats:
            (i, j), width = tall, right[0, wide[1]] - left[wide[0]]
            return np.asarray(
                width * (np.minimum(tops[i], right[2, j]) - np.maximum(bottoms[i], right[1, j]))
            )

        # Pairs of edges are tried in ever smaller blocks. No pair in a block is wider than its
        # last or taller than its first, which rules most blocks out.
        firsts, size, enough = np.zeros((2, 1), dtype=np.int64), int(ends.max()) + 1, 0.0
        while True:
            parts = min(size, 32 if firsts.shape[1] == 1 else 4)
            size = -(-size // parts)
            firsts = (
                firsts[..., None] + size * np.indices((parts, parts)).reshape(2, 1, -1)
            ).reshape(2, -1)
            firsts = firsts.compress((firsts <= ends).all(axis=0), axis=1)
            found = areas(firsts, firsts)
            enough = max(enough, found.max() * (1 - TIE))
            if size == 1:
                break
            firsts = firsts.compress(
                areas(np.minimum(firsts + size - 1, ends), firsts) >= enough, axis=1
            )
        i, j = min(firsts.compress(found >= enough, axis=1).T.tolist())
        bottom, top = max(self.left[1, i], self.right[1, j]), min(self.left[2, i], self.right[2, j])
        # A float's worth of area is a tie, but no edge stops short of a negative that it clears.
        edges = (
            side[0, (side[1] <= bottom) & (side[2] >= top)][-1] for side in (self.left, self.right)
        )
        return Box.of(edges, (bottom, top))

    def outline(self) -> Floats:
        """The corners (2, n) of the union of all consistent rectangles."""
        x = np.repeat(np.concatenate([self.left[0, ::-1], self.right[0]]), 2)[1:-1]
        levels = np.repeat(np.hstack([self.left[1:, ::-1], self.right[1:, 1:]]), 2, axis=1)
        return np.stack([np.append(x, x[::-1]), np.append(levels[0], levels[1, ::-1])])


def _room(blockers: Floats, lo: float, hi: float, start: float, end: float) -> tuple[float, float]:
    """How far [lo, hi] can grow: one float short of a blocker, and no further than the domain."""
    below = np.nextafter(blockers.compress(blockers < lo).max(initial=-np.inf), np.inf)
    above = np.nextafter(blockers.compress(blockers > hi).min(initial=np.inf), -np.inf)
    return max(float(below), start), min(float(above), end)


def _steps(
    outward: Floats, y: Floats, limit: float, level: float, bottom: float, top: float
) -> Floats:
    """Each edge worth stopping at on the way out, with the room left by the negatives passed."""
    order = np.argsort(outward)
    outward, y = outward[order], y[order]
    bottoms = np.append(bottom, np.where(y < level, np.nextafter(y, np.inf), bottom))
    tops = np.append(top, np.where(y > level, np.nextafter(y, -np.inf), top))
    edges = np.append(np.nextafter(outward, -np.inf), limit)
    steps = np.stack([edges, np.maximum.accumulate(bottoms), np.minimum.accumulate(tops)])
    # Of negatives at one x, only the first has an edge before it.
    steps = steps.compress(np.append(True, np.diff(np.append(outward, np.inf)) > 0), axis=1)
    return steps.compress(np.append((np.diff(steps[1:]) != 0).any(axis=0), True), axis=1)
