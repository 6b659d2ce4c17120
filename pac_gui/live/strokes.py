"""A ring as separate straight strokes, in rows of x₀, y₀, x₁ and y₁.

Qt is slow to smooth a wide pen along a path, but several times quicker with these.
"""

import numpy as np

from pac_model.arrays import Floats

OVERLAP = 0.4  # pixels by which strokes run into each other, so that no seam shows


def strokes(start: Floats, end: Floats, width: float, dash: tuple[float, ...]) -> Floats:
    """From the sides of a ring. Dashes are in widths."""
    real = np.logical_or(*(start != end))
    start, end = start.compress(real, axis=1), end.compress(real, axis=1)
    if dash and start.shape[1] == 2:  # on the way back, its dashes would fill the gaps
        start, end = start[:, :1], end[:, :1]
    return _dashed(start, end, width * np.array(dash)) if dash else _joined(start, end, width)


def _dashed(start: Floats, end: Floats, dash: Floats) -> Floats:
    """A dash is broken where it turns a corner."""
    along = np.append(0, np.hypot(*(end - start)).cumsum())
    corners, ends = np.hstack([start, end[:, -1:]]), dash.cumsum()
    changes = (np.arange(0, along[-1], ends[-1])[:, None] + ends).ravel()
    at = np.sort(np.append(along, changes[changes < along[-1]]))
    inked = np.searchsorted(changes, at[:-1], "right") % 2 == 0
    points = np.array([np.interp(at, along, values) for values in corners])
    return np.concatenate([points[:, :-1], points[:, 1:]]).compress(inked, axis=1)


def _joined(start: Floats, end: Floats, width: float) -> Floats:
    """Each side is drawn out to fill the corner at either end."""
    steps = (end[0] - start[0]) + 1j * (end[1] - start[1])
    turns = np.abs(np.angle(steps / np.append(steps[-1], steps[:-1])))
    reach = np.minimum(np.tan(turns / 2), 1) * width / 2 + OVERLAP
    ways = (end - start) / np.abs(steps)
    return np.concatenate([start - ways * reach, end + ways * np.append(reach[1:], reach[0])])
