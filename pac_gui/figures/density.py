"""Pictures of a density: shades on the plane, a curve over the line."""

from functools import lru_cache

import numpy as np

from pac_model.arrays import Floats
from pac_model.densities import Mixture
from pac_model.densities.blur import Blur
from pac_model.densities.paint import headroom
from pac_model.shapes import Box

from .marks import Dots, Heat, Line, Mark, Region

MOST_DOTS, MOST_STEMS = 4500, 100  # more point masses than this are blurred, as a table's rows are
SMALLEST_DOT = 0.16


@lru_cache(maxsize=4)
def _blur(density: Mixture, *, rows: bool) -> Blur:
    at, masses = density.rows if rows else density.other_atoms
    if len(at) == 2:  # a pile of ties is the darkest place, but must not leave the rest white
        masses = np.minimum(masses, 2 * np.median(masses) * len(masses) ** 0.5)
    return Blur(at, masses, density.domain)


def _in_view(atoms: tuple[Floats, Floats], view: Box) -> tuple[Floats, Floats]:
    seen = view.contains(atoms[0])
    return atoms[0].compress(seen, axis=1), atoms[1].compress(seen)


def _split(density: Mixture, view: Box, most: int, cells: int) -> tuple[Floats, Floats, Floats]:
    """Heights on a grid, and the places and masses of the point masses that are drawn singly."""
    heights, (at, masses) = density.heights(view, cells), _in_view(density.other_atoms, view)
    if density.rows[1].size:
        heights += _blur(density, rows=True).heights(view, cells)
    if len(masses) <= most:
        return heights, at, masses
    return heights + _blur(density, rows=False).heights(view, cells), at[:, :0], masses[:0]


def _dot_scales(masses: Floats) -> Floats:
    """Area in proportion to mass, and smaller when there are many, but never lost to sight."""
    largest = np.clip(4 / (len(masses) + 1) ** 0.45, 0.2, 1)
    if masses.size and masses.max() > 2 * masses.min():
        largest = min(largest * (masses.max() / np.median(masses)) ** 0.5, 1)
    scales = np.sqrt(masses / masses.max(initial=1e-300)) * largest
    return np.asarray(np.maximum(scales, SMALLEST_DOT), dtype=float)


def dots(density: Mixture, view: Box) -> tuple[Floats, Floats]:
    """The places and scales of the point masses that are drawn singly, which no table's are."""
    at, masses = _in_view(density.other_atoms, view)
    return (at, _dot_scales(masses)) if len(masses) <= MOST_DOTS else (at[:, :0], masses[:0])


def shades(heights: Floats, *, ragged: bool) -> Floats:
    """Quiet greys: the more even a density is, the lighter its peak.

    A `ragged` one, such as a table's, is flattened, or its peak would leave its tails white.
    """
    heights, peak = np.maximum(heights, 0), heights.max()
    if peak <= 0:
        return heights
    if ragged:
        usual = np.median(heights[heights > peak / 2000])
        weights = np.minimum(heights, 30 * usual)
        heights = heights / (heights + np.average(weights, weights=weights))
        peak = heights.max()
    return np.asarray((heights / peak) ** 0.7 * (0.44 - 0.34 * heights.mean() / peak), dtype=float)


def contours(values: Floats, view: Box, levels: Floats) -> list[list[Floats]]:
    """For each level, the rings around where a grid over the view is above it."""
    import contourpy

    # A border of zeros, hard against the view's edge, closes every ring.
    padded = np.pad(np.pad(values, 1, mode="edge"), 1)
    steps = (np.arange(len(values)) + 0.5) / len(values)
    shares = np.concatenate([[-1e-6, 0], steps, [1, 1 + 1e-6]])
    lo, size = view.array[0], np.array(view.size)[:, None]
    tracer = contourpy.contour_generator(shares, shares, padded.T, line_type="Separate")
    return [[lo + np.asarray(ring).T * size for ring in tracer.lines(each)] for each in levels]


@lru_cache(maxsize=16)
def plane(density: Mixture, test: Mixture, view: Box, cells: int = 256) -> tuple[Mark, ...]:
    heights, at, masses = _split(density, view, MOST_DOTS, cells)
    marks: list[Mark] = [
        Heat(shades(heights, ragged=bool(density.rows[1].size))),
        Dots("atom" if len(masses) < 500 else "row", at, _dot_scales(masses)),
    ]
    if test is not density:
        heights, at, masses = _split(test, view, MOST_DOTS, cells)
        levels = contours(heights, view, heights.max() * np.array([0.1, 0.4, 0.75]))
        marks.append(Line("test density", [ring for rings in levels for ring in rings]))
        marks.append(Dots("test atom", at, _dot_scales(masses)))
    return tuple(marks)


@lru_cache(maxsize=16)
def profile(density: Mixture, test: Mixture, span: Box) -> list[tuple[Floats, Floats]]:
    """For the density, then any other test density: its curve and its stems, both from 0 to 1."""
    cells = 1024
    both = [_split(each, span, MOST_STEMS, cells) for each in dict.fromkeys([density, test])]
    peak = max(heights.max() for heights, _, _ in both) * headroom(density) or 1.0
    heaviest = max(masses.max(initial=1e-300) for _, _, masses in both)
    lo, hi = span.ranges[0]
    x = np.concatenate([[lo], lo + (hi - lo) * (np.arange(cells) + 0.5) / cells, [hi]])
    curves = (np.array([x, np.pad(heights, 1, mode="edge") / peak]) for heights, _, _ in both)
    stems = (np.vstack([at, 0.8 * masses / heaviest]) for _, at, masses in both)
    return list(zip(curves, stems, strict=True))


def under(curve: Floats, lo: float, hi: float, least: float = 0.0) -> Floats:
    """The ring around the area under a curve, from `lo` to `hi`."""
    x = np.concatenate([[lo], curve[0][(curve[0] > lo) & (curve[0] < hi)], [hi]])
    top = np.maximum(np.interp(x, *curve), least)
    return np.array([[lo, *x, hi], [0, *top, 0]])


@lru_cache(maxsize=16)
def line(density: Mixture, test: Mixture, span: Box) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    for index, (curve, stems) in enumerate(profile(density, test, span)):
        if curve[1].any() and index:
            marks.append(Line("test density", [curve]))
        elif curve[1].any():
            marks.append(Region("density", [under(curve, *span.ranges[0])]))
        paths = [np.array([[x, x], [0, y]]) for x, y in stems.T]
        marks.append(Line("test density" if index else "stem", paths))
        marks.append(Dots("test atom" if index else "atom", stems, 0.7 * _dot_scales(stems[1])))
    return tuple(marks)


@lru_cache(maxsize=4)
def rows(density: Mixture, test: Mixture, view: Box) -> tuple[Mark, ...]:
    """A table's rows, one dot each. Over the line, they lie in a band along its foot."""
    marks = []
    for mixture, role in zip(dict.fromkeys([density, test]), ("row", "test atom"), strict=False):
        at, masses = _in_view(mixture.rows, view)
        scales = _dot_scales(masses)
        if view.dims == 1:
            spread = 0.1 * (np.arange(len(masses)) * 0.6180339887 % 1) * (len(masses) > 30)
            at, scales = np.vstack([at, 0.04 + spread]), scales * 0.7
        marks.append(Dots("atom" if role == "row" and len(masses) < 500 else role, at, scales))
    return tuple(marks)


rows_outside = lru_cache(maxsize=4)(Mixture.rows_outside)


@lru_cache(maxsize=4)
def flank(density: Mixture, view: Box, share: float) -> tuple[float, float]:
    """Over the middle of a density's picture, the place with this share of it below."""
    if not density.rows[1].size:  # a sample of a table would be one of its rows
        x, y = density.place(np.array([[0.5], [share]]))[:, 0]
        return x, y
    heights = _split(density, view, MOST_DOTS, 64)[0]
    column = heights.sum(axis=1).argmax()
    row = np.searchsorted(heights[column].cumsum(), share * heights[column].sum())
    x, y = view.at((column + 0.5) / 64, (row + 0.5) / 64)
    return x, y
