"""What a label must keep clear of, as small boxes on the page."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from pac_model import ragged
from pac_model.arrays import Floats

from .layout import Frame
from .marks import Dots, Line, Mark, Region, Samples
from .theme import STYLES

MOST_AVOIDED = 500  # among more points than this, no place is clear
MOST_PIECES = 2000  # for each line
_NO_BOXES = np.empty((4, 0))
_FACING = np.array([[1], [1], [-1], [-1]], dtype=np.float32)
#: Left, top, right and bottom.
Sides = tuple[float, float, float, float]
#: For each role, arrays with rows of right, bottom, −left and −top.
Inks = dict[str, list[Floats]]


class Ink:
    def __init__(self, boxes: Iterable[Floats]) -> None:
        self._edges = np.concatenate([_NO_BOXES, *boxes], axis=1, dtype=np.float32)

    def __bool__(self) -> bool:
        return bool(self._edges.size)

    def under(self, box: Sides) -> int:
        left, top, right, bottom = box
        reaches = self._edges > np.array([[left], [top], [-right], [-bottom]], dtype=np.float32)
        return int(np.count_nonzero(np.logical_and.reduce(reaches)))

    def distances(self, boxes: Sequence[Sides]) -> Floats:
        """From each box to the nearest ink."""
        gaps = (np.array(boxes, dtype=np.float32).T * _FACING)[..., None] - self._edges[:, None]
        gaps = np.maximum(gaps[:2], gaps[2:])
        gaps *= gaps * (gaps > 0)
        return np.asarray(np.sqrt(np.minimum.reduce(gaps[0] + gaps[1], 1, initial=math.inf)))


def _strokes(marks: Sequence[Line | Region], frame: Frame) -> list[Floats]:
    """For each mark. They are worked out together, since a call costs far more than a stroke."""
    each = [mark.paths if isinstance(mark, Line) else mark.rings for mark in marks]
    closed = [isinstance(mark, Region) for mark, own in zip(marks, each, strict=True) for _ in own]
    start, end = frame.strokes([path for own in each for path in own], closed)
    cuts = [0, *accumulate(sum(path.shape[1] for path in own) for own in each)]
    # A long slanting stroke is cut up, or its box would hold much that it does not cross.
    step = end - start
    slants = np.minimum(*np.abs(step)) / (0.04 * frame.em)
    if (total := slants.sum()) > 1:
        counts = (slants * min(MOST_PIECES * len(marks) / total, 1)).astype(np.int64) + 1
        step = (step / counts).repeat(counts, axis=1)
        start = start.repeat(counts, axis=1) + step * ragged.ramps(counts)[1]
        end, cuts = start + step, np.append(0, counts.cumsum())[cuts].tolist()
    boxes = np.concatenate([np.maximum(start, end), -np.minimum(start, end)])
    return [boxes[:, cuts[n] : cuts[n + 1]] for n in range(len(marks))]


def _markers(points: Floats, radius: Floats | float, frame: Frame) -> list[Floats]:
    if not points.size or np.count_nonzero(seen := frame.view.contains(points)) > MOST_AVOIDED:
        return []
    page, radius = frame.on_page(points), radius * frame.marker_em
    return [np.concatenate([page + radius, radius - page]).compress(seen, axis=1)]


def ink_of(marks: Iterable[Mark], frame: Frame) -> Inks:
    found: Inks = {}
    lines: list[Line | Region] = []
    for mark in marks:
        if isinstance(mark, Samples):
            if len(mark.x) <= 10 * MOST_AVOIDED:
                radius = 0.5 * mark.scale_in(frame.view)
                found["samples"] = _markers(np.array([mark.x, mark.y]), radius, frame)
        elif isinstance(mark, Dots | Line | Region) and STYLES[mark.role].shuns_labels:
            boxes = found.setdefault(mark.role, [])
            if not isinstance(mark, Dots):
                lines += [mark] * bool(mark.paths if isinstance(mark, Line) else mark.rings)
            elif mark.points.shape[1] <= 10 * MOST_AVOIDED:
                boxes += _markers(mark.points, 0.5 * STYLES[mark.role].size * mark.scale, frame)
    for line, boxes_of_line in zip(lines, _strokes(lines, frame) if lines else (), strict=True):
        found[line.role].append(boxes_of_line)
    return found
