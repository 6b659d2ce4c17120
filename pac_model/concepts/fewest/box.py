"""The heaviest upright box, by halving the columns, in time that grows as m²."""

from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Ints, frozen, remembered

AT_ONCE = 60_000  # columns times bottoms times tops


def _bands(values: Floats, labels: Flags) -> Ints:
    """Each sample's band. The best box need never part neighbours that all have one label."""
    back = np.unique(values, return_inverse=True)[1]
    shares = np.bincount(back, labels) / np.bincount(back)
    starts = (shares[1:] != shares[:-1]) | (shares[1:] % 1 > 0)
    return np.append(0, starts.cumsum()).take(back)


def _sums(columns: Ints, rows: Ints, weights: Ints) -> Any:
    """The weight before each column and under each row."""
    grid = np.zeros((columns[-1] - columns[0] + 2, rows.max() + 2), dtype=np.int16)
    np.add.at(grid, (columns - columns[0] + 1, rows + 1), weights)
    return grid.cumsum(axis=0, dtype=np.int16).cumsum(axis=1, dtype=np.int16)


def _tables(columns: Ints, rows: Ints, weights: Ints, bottoms: Ints, tops: Ints) -> Any:
    """Between each bottom and top: the whole weight, and the best start, end and stretch."""
    own, rows = np.unique(rows, return_inverse=True)
    (bottoms, by_bottom), (tops, by_top) = (
        np.unique(np.searchsorted(own, cuts), return_inverse=True) for cuts in (bottoms, tops)
    )
    if (columns[-1] - columns[0]) * len(bottoms) * len(tops) < AT_ONCE:
        under = _sums(columns, rows, weights)
        sums = under[:, None, tops] - under[:, bottoms, None]
        gains = sums - np.minimum.accumulate(sums)
        found = [sums[-1], sums.max(axis=0), gains[-1], gains.max(axis=0)]
    else:
        half = np.searchsorted(columns, (columns[0] + columns[-1]) / 2)
        left, right = (
            _tables(columns[some], rows[some], weights[some], bottoms, tops)
            for some in (slice(half), slice(half, None))
        )
        start, end = (
            np.maximum(left[1], left[0] + right[1]),
            np.maximum(right[2], right[0] + left[2]),
        )
        best = np.maximum(np.maximum(left[3], right[3]), left[2] + right[1])
        found = [left[0] + right[0], start, end, best]
    return np.array(found).take(by_top, axis=2).take(by_bottom, axis=1)


@remembered
def heaviest_box(points: Floats, labels: Flags) -> Flags:
    """The samples in it, given at least one positive. Ties go to the lowest, then the leftmost."""
    columns, rows = (_bands(values, labels) for values in points)
    order, weights, bottoms = columns.argsort(), np.where(labels, 1, -1), np.unique(rows[labels])
    best = np.triu(_tables(columns[order], rows[order], weights[order], bottoms, bottoms + 1)[3])
    bottom, top = bottoms.take(np.unravel_index(best.argmax(), best.shape))
    between = (rows >= bottom) & (rows <= top)
    sums = np.append(0, np.bincount(columns, weights * between).cumsum())
    last = (sums - np.minimum.accumulate(sums)).argmax()
    return frozen(np.asarray(between & (columns >= sums[: last + 1].argmin()) & (columns < last)))
