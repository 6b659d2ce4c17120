"""Marks as pyqtgraph items, which hold their geometry in the scene's own units."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from pac_model.arrays import Floats
from pac_model.shapes import Box

from ..figures.layout import Frame
from ..figures.marks import Dots, Heat, Line, Mark, Samples
from ..figures.theme import Theme
from .crowd import Crowd
from .painting import Brushes, rectangle

#: Ems that ink may reach past its points.
MARKER_REACH, LINE_REACH = 1.3, 0.3


def _arrays(mark: Mark) -> list[Any]:
    if isinstance(mark, Dots):
        return [mark.points, mark.scale]
    if isinstance(mark, Heat | Samples):
        return [mark.shades] if isinstance(mark, Heat) else list(mark.positive_in or ())
    return list(mark.paths if isinstance(mark, Line) else mark.rings)


def _same(old: Mark, new: Mark) -> bool:
    first, second = _arrays(old), _arrays(new)
    return len(first) == len(second) and all(map(np.array_equal, first, second))


def is_blank(mark: Mark) -> bool:
    return not isinstance(mark, Samples) and not any(map(np.size, _arrays(mark)[:1]))


@lru_cache(maxsize=16)
def _moved(frame: Frame, box: Box) -> Frame:
    return replace(frame, box=box)


class MarkItem(pg.GraphicsObject):  # type: ignore[misc]
    """A region, line, set of dots or heat map. The view box places it; pens stay in pixels."""

    mark: Mark

    def __init__(self) -> None:
        super().__init__()
        self._bounds = QRectF()
        self._look: tuple[Frame, Theme] | None = None

    def show_mark(self, mark: Mark, frame: Frame, theme: Theme) -> None:
        """Repaints only if something differs."""
        settled = self._look == (frame, theme)
        if not (settled and (mark is self.mark or _same(self.mark, mark))):
            self.prepareGeometryChange()
            self.mark, self._look = mark, (frame, theme)
            self._bounds = self._around(self.points(), frame)
            self.update()

    def points(self) -> Floats:
        """All that the mark is drawn through."""
        assert self._look
        if isinstance(self.mark, Heat | Samples):
            return self._look[0].view.outline()[0]
        return self.mark.points if isinstance(self.mark, Dots) else np.hstack(_arrays(self.mark))

    def _around(self, points: Floats, frame: Frame) -> QRectF:
        reach = MARKER_REACH if isinstance(self.mark, Dots | Samples) else LINE_REACH
        dx, dy = ((reach * frame.em + 2) / scale for scale in frame.scale)
        near = frame.near(points)
        (x0, y0), (x1, y1) = near.min(axis=1).tolist(), near.max(axis=1).tolist()
        return QRectF(x0 - dx, y0 - dy, x1 - x0 + 2 * dx, y1 - y0 + 2 * dy)

    def dataBounds(
        self, axis: int, frac: float = 1, orthoRange: object = None
    ) -> tuple[float, float]:
        values = self.points()[axis]
        return float(values.min()), float(values.max())

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        assert self._look
        frame, theme = self._look
        place = painter.transform().mapRect(rectangle(frame.view))
        left, top, right, bottom = (round(each, 4) for each in place.getCoords())  # type: ignore[attr-defined]
        painter.resetTransform()
        if not isinstance(self.mark, Dots | Samples):  # markers on the frame's edge stay whole
            painter.setClipRect(
                place.toRect().adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip
            )
        frame = _moved(frame, Box((left, top), (right, bottom)))
        self.draw(Brushes(painter, frame, theme, painter.device().devicePixelRatioF()))

    def draw(self, brushes: Brushes) -> None:
        assert not isinstance(self.mark, Samples)
        brushes.draw(self.mark)


class SamplesItem(MarkItem):
    mark: Samples

    def __init__(self) -> None:
        super().__init__()
        self.crowd = Crowd()

    def show_mark(self, mark: Mark, frame: Frame, theme: Theme) -> None:
        assert isinstance(mark, Samples)
        old = self.mark if self._look == (frame, theme) else None
        if not (old and (old.key, len(old.x)) == (mark.key, len(mark.x))):
            self._look = None
            super().show_mark(mark, frame, theme)
        elif not _same(old, mark):  # only samples in the old target or the new are relabelled
            self.mark = mark
            self.update(self._around(np.hstack(_arrays(old) + _arrays(mark)), frame))

    def draw(self, brushes: Brushes) -> None:
        self.crowd.draw(self.mark, brushes)
