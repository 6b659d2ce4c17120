"""Which part of a view has to be painted again when one figure follows another."""

from collections.abc import Iterator, Sequence

import numpy as np

from pac_model.box import Box, Floats

from ..figures.layout import Frame, Placed
from ..figures.marks import Dots, Figure, Line, Region, Samples, corners

MARGIN = 1.3  # ems: more than half of any marker or line


def _samples(figure: Figure) -> list[object]:
    return [(m.key, len(m.x)) for m in figure.marks if isinstance(m, Samples)]


def _same(a: Dots, b: Dots) -> bool:
    return (
        a.role == b.role and np.array_equal(a.points, b.points) and np.array_equal(a.scale, b.scale)
    )


def _moving(figure: Figure, other: Figure) -> Iterator[Floats]:
    """Points around all in a figure that the other may draw differently."""
    for mark in figure.marks:
        if isinstance(mark, Dots):
            if not any(isinstance(twin, Dots) and _same(mark, twin) for twin in other.marks):
                yield mark.points
        elif isinstance(mark, Line | Region):
            yield from mark.paths if isinstance(mark, Line) else mark.rings
        elif isinstance(mark, Samples) and mark.positive_in:
            yield corners(mark.positive_in)


def changed_area(old: Figure, new: Figure, labels: Sequence[Placed], frame: Frame) -> Box | None:
    """A box on the page, or None if anything may have changed. `labels` are those of both."""
    if old.backdrop is not new.backdrop or _samples(old) != _samples(new):
        return None
    points = np.hstack([np.empty((2, 0)), *_moving(old, new), *_moving(new, old)])
    ends = np.array([corner for _, box in labels for corner in (box.lo, box.hi)]).reshape(-1, 2).T
    page = np.hstack([frame.trace(points), ends])
    if not page.size:
        return None
    margin = MARGIN * frame.em
    return Box(
        tuple((page.min(axis=1) - margin).tolist()), tuple((page.max(axis=1) + margin).tolist())
    )
