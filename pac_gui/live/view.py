"""A widget that shows any Figure: pyqtgraph's view box and axes, and one item for all the marks."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsView, QWidget

from ..figures import layout
from ..figures.layout import TICK, TICK_SIZE, Frame
from ..figures.marks import Dots, Figure, Mark, Samples
from ..figures.theme import STYLES, Theme
from .changes import changed_area
from .crowd import SampleLayer
from .lettering import blank, draw_centred, font, label_picture
from .painting import Brushes, rectangle


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a tick label that leaves this, and its margins suit small type only.
        width, height = self.width(), self.height()
        if self.orientation == "left":
            return QRectF(-width, -width, 2 * width + 2, height + 2 * width)
        return QRectF(-4 * height, -2, width + 8 * height, 2 * height)


class _Marks(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.frame: Frame | None = None
        self.theme, self.faded = Theme("light"), False
        self.labels: list[layout.Placed] = []
        self._samples = SampleLayer()
        self._backdrop: tuple[Sequence[Mark], Any, QPixmap] | None = None

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 20_000, 20_000)

    def paint(self, painter: QPainter, *_: Any) -> None:
        figure, frame, theme = self.figure, self.frame, self.theme
        if not (figure and frame):
            painter.fillRect(self.boundingRect(), QColor(theme["paper"]))
            return
        ratio, box = painter.device().devicePixelRatioF(), rectangle(frame.box)
        brushes, ground = Brushes(painter, frame, theme, ratio), self._under(figure, frame, ratio)
        for mark in figure.marks:
            if isinstance(mark, Samples):
                ground = self._samples.ground(mark, brushes, ground)
        painter.drawPixmap(0, 0, ground)
        self._draw(figure.marks, brushes)
        for label, place in self.labels:
            colours = theme[STYLES[label.role].stroke], theme["paper"]
            picture = label_picture(label.text, label.size * frame.em, *colours, ratio)
            draw_centred(painter, picture, *place.centre)
        if self.faded:
            veil = QColor(theme["paper"])
            veil.setAlphaF(0.72)
            painter.fillRect(box.adjusted(1, -frame.em / 2, frame.em / 2, 0), veil)

    def _draw(self, marks: Sequence[Mark], brushes: Brushes) -> None:
        window = rectangle(brushes.frame.box).toRect().adjusted(-1, -1, 1, 1)
        for mark in marks:
            # Markers on the frame's edge stay whole.
            brushes.painter.setClipRect(
                window.adjusted(-99, -99, 99, 99) if isinstance(mark, Dots | Samples) else window
            )
            if isinstance(mark, Samples):
                self._samples.draw(mark, brushes)
            else:
                brushes.draw(mark)
        brushes.painter.setClipping(False)

    def _under(self, figure: Figure, frame: Frame, ratio: float) -> QPixmap:
        """The paper, the backdrop and the captions, which are kept between frames."""
        key, kept = (frame, self.theme, ratio), self._backdrop
        if kept and kept[0] is figure.backdrop and kept[1] == key:
            return kept[2]
        pixmap = blank(frame.page[0] + 1, frame.page[1] + 1, ratio, self.theme["paper"])
        with QPainter(pixmap) as painter:
            self._draw(
                [*figure.backdrop, figure.border()], Brushes(painter, frame, self.theme, ratio)
            )
            for caption in frame.captions:
                painter.save()
                painter.translate(caption.x, caption.y)
                painter.rotate(0 if caption.upright else -90)
                painter.setFont(font(caption.size * frame.em))
                painter.setPen(QColor(self.theme[caption.colour]))
                painter.drawText(
                    QRectF(-5000, -500, 10_000, 1000), Qt.AlignmentFlag.AlignCenter, caption.text
                )
                painter.restore()
        self._backdrop = figure.backdrop, key, pixmap
        return pixmap


class FigureView(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self, parent: QWidget | None = None, em: float = 12.0) -> None:
        self._marks: _Marks | None = None
        super().__init__(parent, background=None)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.em, self._axes_key = em, object()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setInteractive(False)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self._marks = _Marks()
        self._box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self._axes = _Axis("bottom"), _Axis("left")
        for item in (self._marks, self._box, *self._axes):
            self.addItem(item)
        self._marks.setZValue(-200)
        for axis in self._axes:
            axis.linkToView(self._box)

    @property
    def marks(self) -> _Marks:
        assert self._marks
        return self._marks

    @property
    def figure(self) -> Figure | None:
        return self.marks.figure

    @property
    def frame(self) -> Frame | None:
        return self.marks.frame

    def set_theme(self, theme: Theme) -> None:
        self.marks.theme = theme
        self._arrange()

    def set_em(self, em: float) -> None:
        self.em = em
        self._arrange()

    def show_figure(self, figure: Figure | None) -> None:
        old, self.marks.figure = None if self.marks.faded else self.figure, figure
        self.marks.faded = False
        self.setAccessibleDescription(figure.description if figure else "")
        self._arrange(old)

    def fade(self) -> None:
        """Mark what is on show as out of date."""
        if not self.marks.faded:
            self.marks.faded = True
            self.setAccessibleDescription("Updating")
            self.viewport().update()

    def data_at(self, position: QPointF) -> tuple[float, float]:
        assert self.frame
        return self.frame.to_data(position.x(), position.y())

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._marks:
            self._arrange()

    def _arrange(self, old: Figure | None = None) -> None:
        figure, theme = self.figure, self.marks.theme
        frame = (
            layout.frame(figure, self.width(), max(self.height(), 1), self.em) if figure else None
        )
        before, self.marks.frame = self.marks.labels, frame
        self.marks.labels = layout.place_labels(figure, frame) if figure and frame else []
        settled = (frame, theme) == self._axes_key
        area = None
        if settled and old and figure and frame:
            area = changed_area(old, figure, before + self.marks.labels, frame)
        self.viewport().update(rectangle(area).toAlignedRect() if area else self.viewport().rect())
        if settled:
            return
        self._axes_key = frame, theme
        for axis in self._axes:
            axis.setVisible(frame is not None)
        if not (figure and frame):
            return
        box, em = rectangle(frame.box), frame.em
        self._box.setGeometry(box)
        self._box.setRange(xRange=frame.view.ranges[0], yRange=frame.view.ranges[1], padding=0)
        bottom, left = self._axes
        bottom.setHeight(2 * em)
        left.setWidth(6 * em)
        bottom.setGeometry(QRectF(box.left(), box.bottom() - 1, box.width(), 2 * em))
        left.setGeometry(QRectF(box.left() - 6 * em + 1, box.top(), 6 * em, box.height()))
        left.setVisible(not figure.y.hidden)
        for axis, ticks, gap in ((bottom, frame.x_ticks, 0.15), (left, frame.y_ticks, 0.25)):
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
