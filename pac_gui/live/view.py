"""A widget that shows any Figure: pyqtgraph's view box and axes, with an item for each mark."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, cast

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsScene, QGraphicsView

from ..figures import layout
from ..figures.labels import Placed, leaders, place_labels
from ..figures.layout import TICK, TICK_SIZE, Frame
from ..figures.marks import Figure, Samples
from ..figures.theme import STYLES, Theme
from .items import GroundItem, LabelItem, MarkItem, SamplesItem
from .lettering import font, label_picture
from .painting import rectangle

UPDATING = "Updating"


class _Axis(pg.AxisItem):  # type: ignore[misc]
    bounds = QRectF()

    def boundingRect(self) -> QRectF:
        return self.bounds

    def place(self, box: QRectF, em: float) -> None:
        # pyqtgraph drops a tick label that leaves its bounds, and its own suit small type only.
        self.prepareGeometryChange()
        if self.orientation == "left":
            self.bounds = QRectF(-6 * em, -6 * em, 12 * em + 2, box.height() + 12 * em)
            self.setWidth(6 * em)
            self.setGeometry(QRectF(box.left() - 6 * em + 1, box.top(), 6 * em, box.height()))
        else:
            self.bounds = QRectF(-8 * em, -2, box.width() + 16 * em, 4 * em)
            self.setHeight(2 * em)
            self.setGeometry(QRectF(box.left(), box.bottom() - 1, box.width(), 2 * em))


class FigureView(QGraphicsView):
    """Not pyqtgraph's own view, which calls into Python on every paint."""

    figure: Figure | None = None
    frame: Frame | None = None
    theme = Theme("")

    def __init__(self, em: float = 12.0) -> None:
        super().__init__(interactive=False)
        self.setFrameShape(self.Shape.NoFrame)
        self.setMouseTracking(True)
        self.setScene(QGraphicsScene(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.em, self._axes_key = em, object()
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self._axes, self._veil = (_Axis("bottom"), _Axis("left")), QGraphicsRectItem()
        for item in (self.box, *self._axes, self._veil):
            self.scene().addItem(item)
        for item in (self.box, *self._axes):  # Qt need never call them; the ground draws the axes
            item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        for axis in self._axes:
            axis.linkToView(self.box)
        self._veil.setPen(Qt.PenStyle.NoPen)
        self._veil.setZValue(2)
        self._veil.hide()
        self.ground = GroundItem(self._axes)
        self.box.addItem(self.ground)
        #: By kind of mark, and by how many of that kind come before it.
        self.marks: dict[tuple[type, int], MarkItem] = {}
        self.placed: list[Placed] = []
        self._labels: list[LabelItem] = []
        self._captions: list[QGraphicsItem] = []
        self.set_theme(Theme("light"))

    @property
    def faded(self) -> bool:
        return self._veil.isVisible()

    def set_theme(self, theme: Theme) -> None:
        if theme == self.theme:
            return
        self.theme, veil = theme, QColor(theme["paper"])
        veil.setAlphaF(0.72)
        self._veil.setBrush(veil)
        self._arrange()

    def set_em(self, em: float) -> None:
        self.em = em
        self._arrange()

    def show_figure(self, figure: Figure | None, *, dragging: bool = False) -> None:
        self.figure = figure
        self._veil.hide()
        if not dragging or self.accessibleDescription() == UPDATING:  # a reader cannot keep up
            self.setAccessibleDescription(figure.description if figure else "")
        self._arrange(self.placed if dragging else ())

    def fade(self) -> None:
        """Mark what is on show as out of date."""
        self._veil.show()
        self.setAccessibleDescription(UPDATING)

    def data_at(self, position: QPointF) -> tuple[float, float]:
        assert self.frame
        return self.frame.to_data(position.x(), position.y())

    def resizeEvent(self, event: Any) -> None:
        self.setSceneRect(self.rect())
        super().resizeEvent(event)
        if self.figure:
            self._arrange()

    def _arrange(self, earlier: Sequence[Placed] = ()) -> None:
        figure = self.figure
        size = self.width(), max(self.height(), 1)
        self.frame = frame = layout.frame(figure, *size, self.em) if figure else None
        if (frame, self.theme) != self._axes_key:
            self._axes_key, earlier = (frame, self.theme), ()
            for item in (self.box, *self._axes):
                item.setVisible(frame is not None)
            paper = QBrush() if frame else QColor(self.theme["paper"])  # the ground covers it all
            self.setBackgroundBrush(paper)
            self._show_captions(frame.captions if frame else ())
            if figure and frame:
                self._show_axes(figure, frame)
        self.placed = place_labels(figure, frame, earlier) if figure and frame else []
        if figure and frame:
            self._show_marks(figure, frame)
        self._show_labels()

    def _show_marks(self, figure: Figure, frame: Frame) -> None:
        old, self.marks, seen = self.marks, {}, Counter[type]()
        for depth, mark in enumerate([*figure.marks, *leaders(self.placed, frame)], 1):
            key, seen[type(mark)] = (type(mark), seen[type(mark)]), seen[type(mark)] + 1
            if not (item := old.pop(key, None)):
                kind = SamplesItem if isinstance(mark, Samples) else MarkItem
                self.box.addItem(item := kind(self.ground))
            if item.zValue() != depth:
                item.setZValue(depth)
            item.show_mark(mark, frame, self.theme)
            self.marks[key] = item
        self.ground.samples = cast("SamplesItem | None", self.marks.get((Samples, 0)))
        self.ground.show_figure(figure, frame, self.theme)
        for item in old.values():
            self.box.removeItem(item)

    def _show_labels(self) -> None:
        look, wanted = (self.theme["paper"], self.devicePixelRatioF()), []
        for each in self.placed:
            size, colour = each.label.size * self.em, self.theme[STYLES[each.label.role].stroke]
            wanted += [(label_picture(text, size, colour, *look), at) for text, at in each.rows]
        while len(self._labels) < len(wanted):
            self._labels.append(LabelItem())
            self.scene().addItem(self._labels[-1].item)
        for label, shown in zip_longest(self._labels, wanted):
            label.show(shown)

    def _show_captions(self, captions: tuple[layout.Caption, ...]) -> None:
        while self._captions:
            self.scene().removeItem(self._captions.pop())
        for caption in captions:
            item = self.scene().addSimpleText(caption.text, font(caption.size * self.em))
            item.setBrush(QColor(self.theme[caption.colour]))
            middle = item.boundingRect().center()
            item.setTransformOriginPoint(middle)
            item.setRotation(0 if caption.upright else -90)
            item.setPos(QPointF(caption.x, caption.y) - middle)
            self._captions.append(item)

    def _show_axes(self, figure: Figure, frame: Frame) -> None:
        box, em, theme = rectangle(frame.box), frame.em, self.theme
        self._veil.setRect(box.adjusted(1, -em / 2, em / 2, 0))
        self.box.setGeometry(box)
        self.box.setRange(xRange=frame.view.ranges[0], yRange=frame.view.ranges[1], padding=0)
        self.box.updateMatrix()
        bottom, left = self._axes
        left.setVisible(not figure.y.hidden)
        for axis, ticks, gap in ((bottom, frame.x_ticks, 0.15), (left, frame.y_ticks, 0.25)):
            axis.place(box, em)
            axis.setPen(pg.mkPen(None))  # its line would fall a pixel outside the frame
            axis.setTickPen(theme["axis"])
            axis.setTextPen(theme["muted"])
            axis.setStyle(
                tickFont=font(TICK_SIZE * em + 0.49),
                tickLength=round(TICK * em),
                tickTextOffset=round(gap * em),
                tickAlpha=255,
                textFillLimits=[(0, 10)],
                autoExpandTextSpace=False,
            )
            axis.setTicks([list(ticks), []])
