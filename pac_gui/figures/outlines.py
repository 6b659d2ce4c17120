"""Outlines of shapes that are not boxes: differences, sketches, and where to name them."""

import math
from typing import Any

import numpy as np

from pac_model.arrays import Floats
from pac_model.shapes import Box, Shape
from pac_model.shapes.predictor import Sketch

from .density import contours
from .marks import Spot

NAMING_PLACES = 24
_SHARES = (np.arange(NAMING_PLACES) + 0.5) / NAMING_PLACES


def rings(shape: Shape | None, box: Box) -> list[Floats]:
    if not isinstance(shape, Sketch):
        return shape.outline_in(box) if shape else []
    from scipy.ndimage import gaussian_filter

    # A slight blur takes the grid's steps out of the edge.
    smooth = gaussian_filter(shape.held.astype(float), 0.8, mode="nearest")
    (found,) = contours(smooth, shape.box, np.array([0.5]))
    return [ring for ring in found if ring.shape[1] > 3]


def differences(first: list[Floats], second: list[Floats], box: Box) -> list[list[Floats]]:
    """The rings round what each set of rings holds and the other does not."""
    import shapely

    lo, size = np.array(box.lo), np.array(box.size)

    def area(some: list[Floats]) -> Any:
        parts = [shapely.polygons((ring.T - lo) / size) for ring in some if ring.shape[1] > 2]
        whole = shapely.make_valid(shapely.multipolygons(parts)) if parts else shapely.Polygon()
        return whole if whole.geom_type != "GeometryCollection" else whole.buffer(0)

    a, b = area(first), area(second)
    found = []
    for rest in (a - b, b - a):
        borders = shapely.get_rings(shapely.get_parts(rest))
        found.append([(shapely.get_coordinates(each)[:-1] * size + lo).T for each in borders])
    return found


def spots_on(some: list[Floats], view: Box, towards: float, way: int) -> list[Spot]:
    """Along the longest of these anticlockwise rings: outside it for 1, and inside for −1.

    Those that face most nearly `towards`, an angle, come first. The other side comes last.
    """
    if not some:
        return []
    ring = max(some, key=lambda each: each.shape[1])
    lo, size = view.array[0], np.array(view.size)[:, None]
    closed = (np.concatenate([ring, ring[:, :1]], axis=1) - lo) / size
    steps, along = closed[:, 1:] - closed[:, :-1], np.zeros(closed.shape[1])
    np.hypot(*steps).cumsum(out=along[1:])
    at = _SHARES * along[-1]
    shares = np.array([np.interp(at, along, values) for values in closed])
    dx, dy = steps.take(along.searchsorted(at, "right") - 1, axis=1, mode="clip")
    outward = np.arctan2(-dx, dy) if along[-1] else np.arange(NAMING_PLACES) * 1.0
    seen = np.logical_and(*((shares > 0.01) & (shares < 0.99))).nonzero()[0]
    # Of two places that face alike, the one further that way is better.
    merit = np.cos(outward - towards) + 0.1 * (
        shares[0] * math.cos(towards) + shares[1] * math.sin(towards)
    )
    seen = seen[(-merit[seen]).argsort()]
    places = (shares * size + lo).take(seen, axis=1).T.tolist()
    faces = (
        np.sign(np.rint(100 * np.array([np.cos(outward), np.sin(outward)])))
        .take(seen, axis=1)
        .T.tolist()
    )
    pairs = list(zip(places, faces, strict=True))
    return [(*place, own * fx, own * fy) for own in (way, -way) for place, (fx, fy) in pairs]
