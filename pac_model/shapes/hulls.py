"""The convex hulls of many sets of points at once."""

import numpy as np

from .. import ragged
from ..arrays import Flags, Floats, Ints
from .regions import Regions

MANY = 10_000  # points


def _outer(points: Floats, owner: Ints) -> Ints:
    """All but the points that lie well inside the four corners of their set's extremes."""
    starts, (x, y) = ragged.firsts(owner), points
    sizes = np.diff(starts, append=len(x))
    corners = [points.take(ragged.least(v, starts, sizes), axis=1) for v in (x, y, -x, -y)]
    doubt = 1e-6 * (corners[2][0] - corners[0][0]) * (corners[3][1] - corners[1][1])
    inside = (doubt > 0).repeat(sizes)
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        least = np.where((x0 == x1) & (y0 == y1), -1, doubt)  # one point may be two corners
        rows = np.array([x0, y0, x1 - x0, y1 - y0, least])
        x0, y0, dx, dy, least = rows.repeat(sizes, axis=1)
        inside &= dx * (y - y0) - dy * (x - x0) > least
    return np.flatnonzero(~inside)


def hulls(points: Floats, owner: Ints, count: int) -> Regions:
    """Each starts at its leftmost corner, and has none that lies between two others."""
    if len(owner) > max(MANY, ragged.LONG * count):
        kept = _outer(points, owner)
        points, owner = points.take(kept, axis=1), owner.take(kept)
    x, y = points.take(ragged.order(points[0], owner), axis=1)
    same = (x[1:] == x[:-1]) & (owner[1:] == owner[:-1])
    if same.any():  # of points in one column, only the lowest and the highest can count
        columns = np.append(True, ~same).nonzero()[0]
        low, high = np.minimum.reduceat(y, columns), np.maximum.reduceat(y, columns)
        distinct = np.column_stack([np.ones(len(low), dtype=bool), high > low]).ravel()
        at = columns.repeat(2).compress(distinct)
        x, y, owner = x.take(at), np.column_stack([low, high]).compress(distinct), owner.take(at)
    starts = ragged.firsts(owner)
    sizes = np.diff(starts, append=len(x))
    lasts, ends = starts + sizes - 1, np.zeros(len(x), dtype=bool)
    ends[starts] = ends[lasts] = True
    x0, y0 = x.take(starts), y.take(starts)
    side = (x.take(lasts) - x0).repeat(sizes) * (y - y0.repeat(sizes))
    side -= (y.take(lasts) - y0).repeat(sizes) * (x - x0.repeat(sizes))
    lower = _chain(x, y, np.flatnonzero(ends | (side < 0)), ends)
    upper = _chain(x, y, np.flatnonzero(ends | (side > 0))[::-1], ends)
    both = np.append(lower, upper[~ends.take(upper)])
    both = both.take(owner.take(both).argsort(kind="stable"))
    return Regions(np.array([x.take(both), y.take(both)]), owner.take(both), count)


def _chain(x: Floats, y: Floats, path: Ints, ends: Flags) -> Ints:
    """Drops every point at which the path does not turn left, until there is none."""
    while len(path) > 2:
        xs, ys, kept = x.take(path), y.take(path), ends.take(path)
        dx, dy = xs[1:] - xs[:-1], ys[1:] - ys[:-1]
        kept[1:-1] |= dx[:-1] * dy[1:] > dy[:-1] * dx[1:]
        if np.count_nonzero(kept) == len(kept):
            break
        path = path.compress(kept)
    return path
