"""Outlines of shapes that are not boxes: differences, sketches, and where to name them."""

import cmath
from typing import Any

import numpy as np

from pac_model.arrays import Floats
from pac_model.shapes import Box, Shape
from pac_model.shapes.predictor import Sketch

from .density import contours
from .marks import Spot

NAMING_PLACES = 24
_SHARES = (np.arange(NAMING_PLACES) + 0.5) / NAMING_PLACES
_ALL_WAYS = 1j * np.exp(1j * np.arange(NAMING_PLACES))  # along a ring that is only a point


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
    (x0, y0), (width, height) = view.lo, view.size
    closed = np.append(shares := (ring[0] - x0) / width + 1j * (ring[1] - y0) / height, shares[0])
    steps, along = closed[1:] - closed[:-1], np.zeros(len(closed))
    np.abs(steps).cumsum(out=along[1:])
    at = _SHARES * along[-1]
    onward = (
        steps.take(along.searchsorted(at, "right") - 1, mode="clip") if along[-1] else _ALL_WAYS
    )
    places, outward = np.interp(at, along, closed), -1j * onward / np.abs(onward)
    # Of two places that face alike, the one further that way is better.
    order = (-((outward + 0.1 * places) * cmath.rect(1, -towards)).real).argsort()
    faces = np.sign(np.rint(100 * outward.take(order).view(float))).tolist()
    found = [
        (x0 + place.real * width, y0 + place.imag * height, dx, dy)
        for place, dx, dy in zip(places.take(order).tolist(), faces[::2], faces[1::2], strict=True)
        if 0.01 < place.real < 0.99 and 0.01 < place.imag < 0.99
    ]
    behind = [(x, y, -dx, -dy) for x, y, dx, dy in found]
    return [*found, *behind] if way > 0 else [*behind, *found]
