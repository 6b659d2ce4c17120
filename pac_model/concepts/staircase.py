"""All rectangles that hold R_min and no negative sample: their union, and the largest."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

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
        before, after, below, above = x < x0, x > x1, y < y0, y > y1
        beside, off_row = before | after, below | above
        if np.count_nonzero(beside | off_row) < len(x):
            return None
        left, right = _room(x.compress(~off_row), x0, x1, *domain.ranges[0])
        bottom, top = _room(y.compress(~beside), y0, y1, *domain.ranges[1])
        near = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        lefts, rights = (negatives.compress(near & side, axis=1) for side in (before, after))
        leftward = _steps(-lefts[0], lefts[1], -left, y0, bottom, top)
        leftward[0] *= -1
        return Staircase(leftward, _steps(rights[0], rights[1], right, y0, bottom, top))

    def largest(self) -> Box:
        """Ties go to the greatest left edge, then the least right."""
        (left, bottoms, tops), right = self.left, self.right
        ends = np.array([[len(left) - 1], [right.shape[1] - 1]])

        def areas(wide: Ints, tall: Ints) -> Floats:
            (i, j), width = tall, right[0][wide[1]] - left[wide[0]]
            height = np.minimum(tops[i], right[2][j]) - np.maximum(bottoms[i], right[1][j])
            return np.asarray(width * height)

        # Pairs of edges are tried in ever smaller blocks. No pair in a block is wider than its
        # last or taller than its first, which rules most blocks out.
        firsts, size, enough = np.zeros((2, 1), dtype=np.int64), int(ends.max()) + 1, 0.0
        while True:
            parts = min(size, 32 if firsts.shape[1] == 1 else 4)
            size = -(-size // parts)
            firsts = (firsts[..., None] + size * _pairs(parts)).reshape(2, -1)
            firsts = firsts.compress(np.logical_and(*(firsts <= ends)), axis=1)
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
            side[0][(side[1] <= bottom) & (side[2] >= top)][-1] for side in (self.left, self.right)
        )
        return Box.of(edges, (bottom, top))

    def outline(self) -> Floats:
        """The corners (2, n) of the union of all consistent rectangles."""
        x = np.repeat(np.concatenate([self.left[0, ::-1], self.right[0]]), 2)[1:-1]
        levels = np.repeat(np.hstack([self.left[1:, ::-1], self.right[1:, 1:]]), 2, axis=1)
        return np.stack([np.append(x, x[::-1]), np.append(levels[0], levels[1, ::-1])])


@cache
def _pairs(count: int) -> Ints:
    return np.indices((count, count)).reshape(2, 1, -1)


def _room(blockers: Floats, lo: float, hi: float, start: float, end: float) -> tuple[float, float]:
    """How far [lo, hi] can grow: one float short of a blocker, and no further than the domain."""
    below = np.maximum.reduce(blockers.compress(blockers < lo), initial=-np.inf)
    above = np.minimum.reduce(blockers.compress(blockers > hi), initial=np.inf)
    return max(math.nextafter(below, math.inf), start), min(math.nextafter(above, -math.inf), end)


def _steps(
    outward: Floats, y: Floats, limit: float, level: float, bottom: float, top: float
) -> Floats:
    """Each edge worth stopping at on the way out, with the room left by the negatives passed."""
    if not len(y):
        return np.array([[limit], [bottom], [top]])
    order, steps = outward.argsort(), np.empty((3, len(y) + 1))
    outward, y = outward[order], y[order]
    steps[0, :-1], steps[0, -1] = np.nextafter(outward, -np.inf), limit
    steps[1], steps[2] = bottom, top
    np.nextafter(y, np.inf, out=steps[1, 1:], where=y < level)
    np.nextafter(y, -np.inf, out=steps[2, 1:], where=y > level)
    steps[1], steps[2] = np.maximum.accumulate(steps[1]), np.minimum.accumulate(steps[2])
    # Of negatives at one x, only the first has an edge before it.
    wanted = np.ones(len(y) + 1, dtype=bool)
    wanted[1:-1] = outward[1:] > outward[:-1]
    steps = steps.compress(wanted, axis=1)
    wanted = np.ones(steps.shape[1], dtype=bool)
    wanted[:-1] = np.logical_or(*(steps[1:, 1:] != steps[1:, :-1]))
    return steps.compress(wanted, axis=1)
