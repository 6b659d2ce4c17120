"""The heaviest upright box, by halving the columns, in time that grows as m²."""

from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Ints

AT_ONCE = 300_000  # columns times bottoms times tops


def _bands(values: Floats, labels: Flags) -> Ints:
    """Each sample's band. The best box need never part neighbours that all have one label."""
    back = np.unique(values, return_inverse=True)[1]
    shares = np.bincount(back, labels) / np.bincount(back)
    starts = (shares[1:] != shares[:-1]) | (shares[1:] % 1 > 0)
    return np.append(0, starts.cumsum()).take(back)


def _columns(columns: Ints, rows: Ints, weights: Ints, bottoms: Ints, tops: Ints) -> Any:
    """Each column's weight between each bottom and top. Empty ones make up a power of two."""
    count, height = 1 << int(columns[-1] - columns[0]).bit_length(), rows.max() + 2
    grid = np.bincount((columns - columns[0]) * height + rows + 1, weights, count * height)
    under = grid.astype(np.int16).reshape(count, height).cumsum(axis=1, dtype=np.int16)
    return under.take(tops, axis=1)[:, None] - under.take(bottoms, axis=1)[..., None]


def _side_by_side(left: Any, right: Any) -> Any:
    start, end = np.maximum(left[1], left[0] + right[1]), np.maximum(right[2], right[0] + left[2])
    best = np.maximum(np.maximum(left[3], right[3]), left[2] + right[1])
    return left[0] + right[0], start, end, best


def _tables(columns: Ints, rows: Ints, weights: Ints, bottoms: Ints, tops: Ints) -> Any:
    """Between each bottom and top: the whole weight, and the best start, end and stretch."""
    if (columns[-1] - columns[0]) * len(bottoms) * len(tops) < AT_ONCE:
        whole = _columns(columns, rows, weights, bottoms, tops)
        found = whole, *[whole * (whole > 0)] * 3
        while len(found[0]) > 1:
            found = _side_by_side([each[::2] for each in found], [each[1::2] for each in found])
        return np.concatenate(found)
    half = np.searchsorted(columns, (columns[0] + columns[-1]) / 2)
    halves = []
    for some in (slice(half), slice(half, None)):
        own, ranks = np.unique(rows[some], return_inverse=True)
        (lows, by_low), (highs, by_high) = (
            np.unique(own.searchsorted(cuts), return_inverse=True) for cuts in (bottoms, tops)
        )
        found = _tables(columns[some], ranks, weights[some], lows, highs)
        halves.append(found.take(by_high, axis=2).take(by_low, axis=1))
    return np.array(_side_by_side(*halves))


def heaviest_box(points: Floats, labels: Flags) -> Flags:
    """The samples in it, given at least one positive. Ties go to the lowest, then the leftmost."""
    columns, rows = (_bands(values, labels) for values in points)
    order, weights, bottoms = columns.argsort(), np.where(labels, 1, -1), np.unique(rows[labels])
    best = np.triu(_tables(columns[order], rows[order], weights[order], bottoms, bottoms + 1)[3])
    bottom, top = bottoms.take(np.unravel_index(best.argmax(), best.shape))
    between = (rows >= bottom) & (rows <= top)
    sums = np.append(0, np.bincount(columns, weights * between).cumsum())
    last = (sums - np.minimum.accumulate(sums)).argmax()
    return np.asarray(between & (columns >= sums[: last + 1].argmin()) & (columns < last))
