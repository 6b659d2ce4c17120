"""The pen's strokes and the spotlight, over a slide."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from pac_model.arrays import Point

from ...figures.theme import Theme
from ...workspace import teaching
from ...workspace.state import Stroke, Workspace
from ..session import Session

NIB, SPOTLIGHT = 0.006, 0.16  # shares of the slide's height


class Ink(QWidget):
    """Places are shares of the slide, so that both displays show the same."""

    def __init__(self, session: Session, board: QWidget) -> None:
        super().__init__(board, visible=False, mouseTracking=True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._session, self._colour = session, ""
        self.strokes: tuple[Stroke, ...] = ()
        self.spot: Point | None = None

    def follow(self, space: Workspace) -> None:
        strokes, spot = space.strokes, space.spot if space.marker == "spotlight" else None
        self.setVisible(bool(space.marker or strokes))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not space.marker)
        self._colour = Theme(space.theme)["other_fill"]
        if spot and self.spot and strokes is self.strokes:
            self.update(
                self._around([spot, self.spot], SPOTLIGHT) if spot != self.spot else QRect()
            )
        elif strokes and self.strokes and strokes[-1][:-1] == self.strokes[-1]:
            self.update(self._around(strokes[-1][-2:], NIB))
        elif (strokes, spot) != (self.strokes, self.spot):
            self.update()
        self.strokes, self.spot = strokes, spot

    def _at(self, point: Point) -> QPointF:
        return QPointF(point[0] * self.width(), point[1] * self.height())

    def _around(self, points: Stroke | list[Point], share: float) -> QRect:
        box, reach = (
            QPolygonF(list(map(self._at, points))).boundingRect(),
            share * self.height() + 2,
        )
        return box.adjusted(-reach, -reach, reach, reach).toAlignedRect()

    def _point(self, event: QMouseEvent, *, fresh: bool) -> None:
        at = event.position().x() / self.width(), event.position().y() / self.height()
        if self._session.workspace.marker == "spotlight":
            self._session.set(spot=at)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self._session.apply(lambda space: teaching.draw(space, at, fresh=fresh))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point(event, fresh=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(event, fresh=False)

    def leaveEvent(self, event: QEvent) -> None:
        if self.spot:
            self._session.set(spot=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            nib = QPen(QColor(self._colour), NIB * self.height(), c=Qt.PenCapStyle.RoundCap)
            nib.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(nib)
            for stroke in self.strokes:
                painter.drawPoint(self._at(stroke[0]))
                painter.drawPolyline(list(map(self._at, stroke)))
            if self.spot:
                dark, radius = QPainterPath(), SPOTLIGHT * self.height()
                dark.addRect(QRectF(self.rect()))
                dark.addEllipse(self._at(self.spot), radius, radius)
                painter.fillPath(dark, QColor(0, 0, 0, 140))
