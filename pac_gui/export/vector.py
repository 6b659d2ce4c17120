"""What the vector formats share: bands of shade in place of a heat map, and short paths."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pac_model.arrays import Floats, Point
from pac_model.shapes import Box

from ..figures.density import contours
from ..figures.labels import leaders, place_labels
from ..figures.layout import Frame
from ..figures.marks import Dots, Figure, Heat, Label, Mark, Samples
from .options import LARGEST_LABEL, PRINT_WEIGHT

MOST_MARKERS = 5000  # more samples than this become an image


def bands(heat: Heat, view: Box, count: int) -> Iterator[tuple[float, list[Floats]]]:
    """From light to dark: a shade, and the rings around all that is at least about as dark."""
    peak = float(heat.shades.max())
    if peak <= 0:
        return
    shades = peak * np.arange(1, count + 1) / count
    found = contours(heat.shades, view, shades - peak / count / 2)
    # A band with no cell of its own would lie wholly under the next.
    used = np.unique(np.rint(heat.shades / peak * count))
    for index, (shade, rings) in enumerate(zip(shades, found, strict=True), 1):
        if index in used:
            yield float(shade), rings


def split_samples(samples: Samples, view: Box) -> list[Dots]:
    """The samples in view, as negative and positive dots."""
    points = np.array([samples.x, samples.y])
    seen, scale = view.contains(points), samples.scale_in(view)
    kinds = {"negative": ~samples.labels, "positive": samples.labels}
    return [Dots(role, points.compress(seen & own, axis=1), scale) for role, own in kinds.items()]


def marker_size(frame: Frame) -> float:
    return min(frame.em * PRINT_WEIGHT, frame.marker_em)


@lru_cache(maxsize=64)  # so that a film places the labels of a backdrop once
def _printed(label: Label) -> Label:
    return replace(label, size=min(label.size, LARGEST_LABEL))


def printed_labels(figure: Figure, frame: Frame) -> tuple[list[Mark], list[tuple[Label, Point]]]:
    """Leader lines, and each line of a label with its centre. Large names come down in size."""
    placed = place_labels(replace(figure, labels=list(map(_printed, figure.labels))), frame)
    rows = [(replace(each.label, text=text), at) for each in placed for text, at in each.rows]
    return leaders(placed, frame), rows


def simplified(path: Floats, frame: Frame, tolerance: float) -> Floats:
    """The path without points that stray less than `tolerance` on the page (Douglas–Peucker)."""
    path = frame.near(path)
    if path.shape[1] <= 5:
        return path
    x, y = frame.on_page(path)
    page, keep = x + 1j * y, np.zeros(path.shape[1], dtype=bool)
    keep[[0, -1]] = True
    pending = [(0, len(page) - 1)]
    while pending:
        a, b = pending.pop()
        chord, offsets = page[b] - page[a], page[a : b + 1] - page[a]
        along = np.clip((offsets / chord).real, 0, 1) if abs(chord) > 1e-9 else 0
        strays = np.abs(offsets - along * chord)
        if strays.max() > tolerance:
            worst = a + int(strays.argmax())
            keep[worst] = True
            pending += [(a, worst), (worst, b)]
    return path[:, keep]
