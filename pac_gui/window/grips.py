"""Taking hold of a box on the stage, by its body, an edge or a corner."""

import itertools
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from pac_model.box import Box, Point
from pac_model.edits import moved, rounded

from ..figures.layout import Frame
from ..figures.marks import Dots
from ..figures.threshold import C_TOP

Cursor = Qt.CursorShape
LEAST_REACH = 12  # pixels


def reach(frame: Frame) -> float:
    return max(LEAST_REACH, 0.8 * frame.em)


def tidy(point: Point, frame: Frame) -> Point:
    """Rounded to well under a pixel, so that files and fields stay readable."""
    return tuple(rounded(v, span, 4) for v, span in zip(point, frame.view.size, strict=False))


@dataclass(frozen=True)
class Grip:
    """For each axis, the end that is held: −1, 1, or 0 for neither. All zeros is the body."""

    box: Box
    ends: tuple[int, ...]

    @staticmethod
    def at(box: Box, point: Point, frame: Frame, *, ray: bool = False) -> "Grip | None":
        """A `ray` runs to the end of the line, and is held by its start alone."""
        ends, outer = [], reach(frame)
        for axis, (lo, hi) in enumerate(box.ranges):
            scale = frame.scale[axis]
            below, above = (point[axis] - lo) * scale, (hi - point[axis]) * scale
            # A small box keeps the middle of its body free to be moved by.
            inner = outer if ray else min(outer, (hi - lo) * scale / 4)
            if min(below, above) < -outer or (ray and below > inner):
                return None
            ends.append(-1 if ray or below <= min(inner, above) else 1 if above <= inner else 0)
        return Grip(box, tuple(ends))

    @property
    def cursor(self) -> Cursor:
        x, y = (*self.ends, 0)[:2]
        if x and y:
            return Cursor.SizeBDiagCursor if x == y else Cursor.SizeFDiagCursor
        return Cursor.SizeHorCursor if x else Cursor.SizeVerCursor if y else Cursor.SizeAllCursor

    def dragged(self, by: Point, within: Box, frame: Frame) -> Box:
        """Clamped to `within`; an edge that passes its opposite simply becomes it."""
        if not any(self.ends):
            box = moved(self.box, tidy(by, frame), within)
            spans = zip(box.ranges, within.size, strict=True)
            neat = Box.of(*([rounded(v, span or 1, 12) for v in ends] for ends, span in spans))
            return neat if within.covers(neat) else box
        held = (
            ends[end > 0] + step
            for ends, end, step in zip(self.box.ranges, self.ends, by, strict=False)
        )
        box, point = self.box, within.clamp(tidy(tuple(held), frame))
        for axis, end in enumerate(self.ends):
            if end:
                box = box.with_range(axis, point[axis], self.box.ranges[axis][end < 0])
        return box


def handles(box: Box, role: str, *, ray: bool = False) -> Dots:
    if box.dims == 1:
        ends = box.lo if ray else box.ranges[0]
        return Dots(role, np.array([ends, [C_TOP if ray else 0.5] * len(ends)]))
    shares = [pair for pair in itertools.product((0, 0.5, 1), repeat=2) if pair != (0.5, 0.5)]
    return Dots(role, np.array([box.at(*pair) for pair in shares]).T)
