"""All rectangles that hold R_min and no negative sample: their union, and the largest."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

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
        (x, y), (lo, hi), y0 = negatives, inner.array, inner.lo[1]
        under, over = negatives < lo, negatives > hi
        level = ~(under | over)[::-1]  # for each axis, whether it is within `inner` on the other
        if np.count_nonzero(level[0] & level[1]):
            return None
        # It can grow to one float short of a negative that is level with it.
        starts = np.maximum.reduce(np.where(under & level, negatives, -np.inf), 1, initial=-np.inf)
        ends = np.minimum.reduce(np.where(over & level, negatives, np.inf), 1, initial=np.inf)
        left, bottom = map(max, np.nextafter(starts, np.inf).tolist(), domain.lo)
        right, top = map(min, np.nextafter(ends, -np.inf).tolist(), domain.hi)
        near = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        lefts, rights = (negatives.compress(near & side[0], axis=1) for side in (under, over))
        leftward = _steps(-lefts[0], lefts[1], -left, y0, bottom, top)
        leftward[0] *= -1
        return Staircase(leftward, _steps(rights[0], rights[1], right, y0, bottom, top))

    def largest(self) -> Box:
        """Ties go to the greatest left edge, then the least right."""
        (left, bottoms, tops), right = self.left, self.right
        counts = len(left), right.shape[1]

        def areas(wide: Ints, tall: Ints) -> Floats:
            (i, j), width = tall, right[0][wide[1]] - left[wide[0]]
            height = np.minimum(tops[i], right[2][j]) - np.maximum(bottoms[i], right[1][j])
            return np.asarray(width * height)

        # Pairs of edges are tried in ever smaller blocks. No pair in a block is wider than its
        # last or taller than its first, which rules most blocks out.
        size = -(-max(counts) // 32)
        firsts = size * _pairs(*(-(-count // size) for count in counts))
        enough = (found := areas(firsts, firsts)).max() * (1 - TIE)
        while size > 1:
            ends = np.array(counts)[:, None] - 1
            hopeful = areas(np.minimum(firsts + size - 1, ends), firsts) >= enough
            size = -(-size // (parts := min(size, 4)))
            firsts = firsts[:, hopeful, None] + size * _pairs(parts, parts)[:, None]
            firsts = firsts[:, np.logical_and(*(firsts <= ends[..., None]))]
            enough = max(enough, (found := areas(firsts, firsts)).max() * (1 - TIE))
        i, j = min(firsts.compress(found >= enough, axis=1).T.tolist())
        bottom, top = max(bottoms[i], right[1, j]), min(tops[i], right[2, j])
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


@lru_cache(maxsize=64)
def _pairs(first: int, second: int) -> Ints:
    return np.indices((first, second)).reshape(2, -1)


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
