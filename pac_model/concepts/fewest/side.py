"""The heaviest side of a line, by turning a line about each point, in time m² log m."""

from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Ints, frozen, remembered

AT_ONCE = 1 << 14
MOST_KEPT = 256  # places whose fans are kept, since a drag changes only their labels


class _Fans:
    """The distinct places, and how the rest lie round each. No label changes that."""

    def __init__(self, points: Floats, tolerance: float) -> None:
        self.places, self.back = np.unique(points[0] + 1j * points[1], return_inverse=True)
        self._tolerance, self._kept = tolerance, dict[int, tuple[Any, ...]]()

    def round(self, pivots: Ints) -> tuple[Any, ...]:
        """A row for each pivot: the places in the order that a turning line meets them; 1 for each
        that then joins its left side, and −1 if it leaves; and whether a gap comes next.
        """
        if len(self.places) > MOST_KEPT:
            return self._sorted(pivots)
        if new := [pivot for pivot in pivots.tolist() if pivot not in self._kept]:
            found = self._sorted(np.array(new))
            self._kept.update(zip(new, zip(*found, strict=True), strict=True))
            if len(new) == len(pivots):
                return found
        return tuple(map(np.array, zip(*map(self._kept.get, pivots.tolist()), strict=True)))

    def _sorted(self, pivots: Ints) -> tuple[Any, ...]:
        places, rows = self.places, np.arange(len(pivots))
        ways = (places - places[pivots, None]) * 1j**0.123  # no grid lies along angle 0
        dx, dy = ways.real, ways.imag
        joins = 1 - 2 * (dy > 0).view(np.int8)
        # It rises with the line's angle, from −1 to 1 in half a turn, and is quicker to find.
        angles = joins * dx / (np.abs(dx) + np.abs(dy) + 1e-300)
        joins[rows, pivots] = 0
        order = angles.argsort(axis=1)
        angles = angles.take(at := order + len(places) * rows[:, None])
        return order, joins.take(at), np.diff(angles, append=angles[:, :1] + 2) > self._tolerance


_fans = remembered(_Fans)


@remembered
def heaviest_side(points: Floats, labels: Flags, tolerance: float) -> Flags:
    """The samples on it. Directions within `tolerance` are one, so points in line stay in line.

    The best side can be slid in until its edge meets a place with more + than −. Ties go to the
    leftmost such place.
    """
    fans = _fans(points, tolerance)
    weights = np.bincount(fans.back, np.where(labels, 1, -1)).astype(np.int32)
    pivots, best, held = np.flatnonzero(weights > 0), 0, np.zeros(len(weights), dtype=bool)
    for start in range(0, len(pivots), step := AT_ONCE // len(weights) + 1):
        order, joins, gaps = fans.round(some := pivots[start : start + step])
        met, sides = weights.take(order), np.empty((len(some), 2, len(weights)), dtype=np.int32)
        left = (met * joins).cumsum(axis=1, out=sides[:, 0])
        left += (met * (joins < 0)).sum(axis=1, keepdims=True, dtype=np.int32)
        np.subtract(weights.sum(dtype=np.int32), left, out=sides[:, 1])
        left += weights[some, None]
        sides *= gaps[:, None]
        row, side, turn = np.unravel_index(sides.argmax(), sides.shape)
        if sides[row, side, turn] > best:
            best, passed = sides[row, side, turn], np.arange(len(weights)) <= turn
            held[order[row]] = (joins[row] < 0) ^ passed ^ bool(side)
            held[some[row]] = True
    return frozen(held.take(fans.back))
