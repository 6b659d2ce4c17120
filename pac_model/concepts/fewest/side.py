"""The heaviest side of a line, by turning a line about each point, in time m² log m."""

import numpy as np

from ...arrays import Flags, Floats, frozen, remembered

AT_ONCE = 1 << 14


@remembered
def heaviest_side(points: Floats, labels: Flags, tolerance: float) -> Flags:
    """The samples on it. Directions within `tolerance` are one, so points in line stay in line.

    The best side can be slid in until its edge meets a place with more + than −. Ties go to the
    leftmost such place.
    """
    places, back = np.unique(points[0] + 1j * points[1], return_inverse=True)
    weights = np.bincount(back, np.where(labels, 1, -1)).astype(np.int32)
    pivots, best, held = np.flatnonzero(weights > 0), 0, np.zeros(len(places), dtype=bool)
    for start in range(0, len(pivots), step := AT_ONCE // len(places) + 1):
        some = pivots[start : start + step]
        rows = np.arange(len(some))
        ways = (places - places[some, None]) * 1j**0.123  # no grid lies along angle 0
        dx, dy = ways.real, ways.imag
        above = dy > 0
        # It rises with the line's angle, from −1 to 1 in half a turn, and is quicker to find.
        angles = np.where(above, -dx, dx) / (np.abs(dx) + np.abs(dy) + 1e-300)
        # As the line turns past a point, that point changes sides.
        changes = np.where(above, -weights, weights)
        changes[rows, some] = 0
        order = angles.argsort(axis=1) + len(places) * rows[:, None]
        sides = np.empty((len(some), 2, len(places)), dtype=np.int32)
        left = changes.take(order).cumsum(axis=1, out=sides[:, 0])
        left += (weights * above).sum(axis=1, keepdims=True, dtype=np.int32)
        np.subtract(weights.sum(dtype=np.int32), left, out=sides[:, 1])
        left += weights[some, None]
        angles_in_order = angles.take(order)
        sides *= (np.diff(angles_in_order, append=angles_in_order[:, :1] + 2) > tolerance)[:, None]
        row, side, turn = np.unravel_index(sides.argmax(), sides.shape)
        if sides[row, side, turn] > best:
            best = sides[row, side, turn]
            held = above[row] ^ (angles[row] <= angles_in_order[row, turn]) ^ bool(side)
            held[some[row]] = True
    return frozen(held.take(back))
