"""Marks as pyqtgraph items, which hold their geometry in the scene's own units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsPixmapItem, QGraphicsRectItem

from pac_model.arrays import Floats, Point
from pac_model.shapes import Box

from ..figures.layout import Frame
from ..figures.marks import Dots, Figure, Heat, Line, Mark, Region, Samples
from ..figures.theme import Theme
from .crowd import Crowd
from .lettering import blank
from .painting import Brushes, rectangle

#: Ems that ink may reach past its points.
MARKER_REACH, LINE_REACH = 1.3, 0.3


def _arrays(mark: Mark) -> Sequence[Any]:
    if isinstance(mark, Line | Region):
        return mark.paths if isinstance(mark, Line) else mark.rings
    if isinstance(mark, Dots):
        return mark.points, np.asarray(mark.scale)
    return [mark.shades] if isinstance(mark, Heat) else mark.positive_in or ()


def _looks(mark: Mark) -> list[object]:
    """Equal for marks that are drawn alike."""
    own = (mark.key, len(mark.x)) if isinstance(mark, Samples) else getattr(mark, "role", "")
    return [own, *(array.tobytes() for array in _arrays(mark))]


def _reach(mark: Mark) -> float:
    if not isinstance(mark, Dots):
        return LINE_REACH
    largest = mark.scale.max() if isinstance(mark.scale, np.ndarray) else mark.scale
    return MARKER_REACH * max(float(largest), 1)


def _around(points: Floats, frame: Frame, ems: float) -> QRectF:
    (across, up), reach = frame.scale, ems * frame.em + 2
    (left, bottom), (right, top) = frame.surround.lo, frame.surround.hi
    # A few corners are much quicker as lists.
    xs, ys = (points if points.size < 100 else np.array([points.min(1), points.max(1)]).T).tolist()
    x0, x1 = max(min(xs), left) - reach / across, min(max(xs), right) + reach / across
    y0, y1 = max(min(ys), bottom) - reach / up, min(max(ys), top) + reach / up
    return QRectF(x0, y0, x1 - x0, y1 - y0) if x0 < x1 and y0 < y1 else QRectF()


class _Item(pg.GraphicsItem, QGraphicsRectItem):  # type: ignore[misc]
    """The view box places it, and it draws in pixels, so that pens and markers keep their size."""

    def __init__(self) -> None:
        QGraphicsRectItem.__init__(self)  # its rectangle gives Qt the bounds with no call to Python
        pg.GraphicsItem.__init__(self)
        self.setPen(Qt.PenStyle.NoPen)
        self._look: tuple[Frame, Theme] | None = None

    def _change(self, bounds: QRectF, frame: Frame, theme: Theme) -> None:
        self._look = frame, theme
        self.setRect(bounds)
        self.update()


class MarkItem(_Item):
    """A region, a line or a set of dots."""

    mark: Mark
    _drawn: list[object] | None = None

    def __init__(self, ground: "GroundItem") -> None:
        super().__init__()
        self._ground = ground

    def show_mark(self, mark: Mark, frame: Frame, theme: Theme) -> None:
        """Repaints only if something differs."""
        drawn, self.mark = _looks(mark), mark
        if (drawn, (frame, theme)) != (self._drawn, self._look):
            self._drawn, points = drawn, self.points()
            bounds = _around(points, frame, _reach(mark)) if points.size else QRectF()
            self._change(bounds, frame, theme)

    def points(self) -> Floats:
        """All that the mark is drawn through, in the scene's units."""
        if isinstance(self.mark, Dots):
            return self.mark.points
        return np.concatenate(_arrays(self.mark) or [np.empty((2, 0))], axis=1)

    def paint(self, painter: QPainter, *options: Any) -> None:
        painter.resetTransform()
        self._ground.brushes.painter = painter
        self.draw(self._ground.brushes)

    def draw(self, brushes: Brushes) -> None:
        brushes.draw(self.mark)


class SamplesItem(MarkItem):
    mark: Samples

    def __init__(self, ground: "GroundItem") -> None:
        super().__init__(ground)
        self.crowd = Crowd()

    def show_mark(self, mark: Mark, frame: Frame, theme: Theme) -> None:
        assert isinstance(mark, Samples)
        drawn = _looks(mark)
        if not self._drawn or (drawn[0], (frame, theme)) != (self._drawn[0], self._look):
            self._change(_around(frame.view.outline()[0], frame, MARKER_REACH), frame, theme)
        elif mark.positive_in is None:
            if len(at := (mark.labels != self.mark.labels).nonzero()[0]):
                self.update(_around(np.array([mark.x[at], mark.y[at]]), frame, MARKER_REACH))
        elif drawn != self._drawn:  # only samples in the old target or the new are relabelled
            self.update(_around(np.hstack([self.points(), *_arrays(mark)]), frame, MARKER_REACH))
        self._drawn, self.mark = drawn, mark

    def draw(self, brushes: Brushes) -> None:
        self.crowd.draw(self.mark, brushes)


class GroundItem(_Item):
    """The paper, axes, backdrop and any crowd, as one opaque picture that is kept between frames.

    It lies under every mark, and so is painted first and makes the `brushes` ready for them.
    """

    backdrop: Sequence[Mark] = ()
    samples: SamplesItem | None = None
    brushes: Brushes
    _picture: QPixmap | None = None
    _placed: object = None

    def __init__(self, axes: Sequence[pg.AxisItem]) -> None:
        super().__init__()
        self._axes = axes
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def show_figure(self, figure: Figure, frame: Frame, theme: Theme) -> None:
        if figure.backdrop is not self.backdrop or (frame, theme) != self._look:
            self.backdrop, self._border, self._picture = figure.backdrop, figure.border(), None
            corners = zip(frame.to_data(-2, -2), frame.to_data(*np.add(frame.page, 2)), strict=True)
            self._change(rectangle(Box.of(*corners)), frame, theme)

    def _place(self, painter: QPainter, ratio: float) -> None:
        assert self._look
        frame, theme = self._look
        place = painter.transform().mapRect(rectangle(frame.view))
        x0, y0, x1, y1 = (round(v, 4) for v in place.getCoords())  # type: ignore[attr-defined]
        self.brushes = Brushes(painter, replace(frame, box=Box((x0, y0), (x1, y1))), theme, ratio)
        self._picture = None

    def _new_picture(self, frame: Frame, theme: Theme, ratio: float) -> QPixmap:
        picture = blank(frame.page[0] + 1, frame.page[1] + 1, ratio, theme["paper"])
        for axis in filter(pg.AxisItem.isVisible, self._axes):
            with QPainter(picture) as painter:
                painter.translate(axis.pos())
                axis.paint(painter, None, None)
        with QPainter(picture) as painter:
            for mark in (*self.backdrop, self._border):
                Brushes(painter, frame, theme, ratio).draw(mark)
        return picture

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        transform, ratio = painter.transform(), widget.devicePixelRatioF()
        if self._placed != (placed := (self._look, transform, ratio)):
            self._placed = placed
            self._place(painter, ratio)
        brushes = self.brushes
        brushes.painter, brushes.exposed = painter, transform.mapRect(option.exposedRect)
        if not self._picture:
            self._picture = self._new_picture(brushes.frame, brushes.theme, ratio)
        picture = self._picture
        if self.samples:
            picture = self.samples.crowd.ground(self.samples.mark, brushes, picture)
        painter.resetTransform()
        painter.drawPixmap(0, 0, picture)


class LabelItem:
    """One line of a label, over all the marks. Qt is told only what has changed."""

    def __init__(self) -> None:
        self.item, self._at = QGraphicsPixmapItem(), (0.0, 0.0)
        self._picture = self._nothing = QPixmap()
        self._half = QSizeF()
        self.item.setZValue(1)

    def show(self, shown: tuple[QPixmap, Point] | None) -> None:
        """A picture with its centre, or nothing."""
        picture, (x, y) = shown or (self._nothing, self._at)
        if picture is not self._picture:
            self.item.setPixmap(picture)
            self._half = picture.deviceIndependentSize() / 2
        if picture is not self._picture or (x, y) != self._at:
            self.item.setPos(round(x - self._half.width()), round(y - self._half.height()))
        self._picture, self._at = picture, (x, y)
