"""The stage as a widget: the pointer goes to the current tool, and the wheel zooms."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip

from pac_model.box import Box, Point
from pac_model.edits import moved
from pac_model.limits import MIN_WIDTH

from ..figures.games import STAGES
from ..figures.marks import Figure
from ..live.view import FigureView
from .document import Document
from .shaping import ShapeTool
from .tools import NUDGE, Hold, PaintTool, TargetTool, Tool

CLOSEST = 1e-6  # the narrowest view, as a share of the domain


class StageView(FigureView):
    #: The tool's own state has changed, though the scene may not have.
    touched = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.tool: Tool = TargetTool(document)
        self._hold: Hold | None = None
        #: On a slide, the target shows its handles only under the pointer.
        self.quiet = self._over_target = self._ringed = False
        self.setAccessibleName("Stage")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 150)

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.let_go()

    @property
    def dragging(self) -> bool:
        return self._hold is not None

    def let_go(self) -> None:
        """End any drag, since what it holds is gone."""
        self._hold = None

    def show_stage(self, figure: Figure) -> Figure:
        """Returns what is shown, without the handles."""
        tool = self.tool
        marks, labels = [*figure.marks, *tool.picture()], [*figure.labels, *tool.labels()]
        figure = replace(figure, marks=marks, labels=labels)
        plain = self.quiet and isinstance(tool, TargetTool) and not self._over_target
        self.show_figure(figure if plain else replace(figure, marks=[*marks, *tool.marks()]))
        return figure

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.frame:
            self._hold = self._hold_at(event)
            QToolTip.hideText()
            self.mouseMoveEvent(event)

    def _hold_at(self, event: QMouseEvent) -> Hold | None:
        frame, position = self.frame, event.position()
        if not frame:
            return None
        edge = frame.box.clamp((position.x(), position.y()))
        outside = max(abs(edge[0] - position.x()), abs(edge[1] - position.y())) > frame.em
        return None if outside else self.tool.hold(self.data_at(position), frame)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.frame:
            return
        point, run = self.data_at(event.position()), self.document.run
        if self._hold:
            self._hold.drag(point)
            if self.document.run is run:
                self.touched.emit()
            return
        hold = self._hold_at(event)
        self.viewport().setCursor(hold.cursor if hold else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), self.tool.tip(point, self.frame), self)
        if isinstance(self.tool, PaintTool):
            self.tool.pen = point
        elif not self.quiet or self._over_target == bool(hold):
            return
        self._over_target = bool(hold)
        self.touched.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._hold = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Zoom in on a strip, or back out."""
        if not (isinstance(self.tool, TargetTool) and self.frame):
            self.mousePressEvent(event)
            return
        point, scene = self.data_at(event.position()), self.document.scene
        strips = self.tool.strips_at(point, self.frame)
        if scene.view or not strips:
            self.document.look(view=None)
            return
        index, box = strips[0]
        axis = scene.game.sides[index].axis
        self.zoom(
            min(max(6 * box.size[axis] / scene.domain.size[axis], 1e-3), 0.5), box.clamp(point)
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        if self._hold or not self.frame or not notches:
            return
        if isinstance(self.tool, ShapeTool):
            self.tool.scale_weight(1.2**notches)
        else:
            self.zoom(0.8**notches, self.data_at(event.position()))

    def zoom(self, factor: float, around: Point | None = None) -> None:
        """Scale the view about a point; by default the target's first corner, if that is shown."""
        scene = self.document.run.scene
        domain, view = scene.domain, scene.view or scene.domain
        around = view.clamp(
            around or (scene.target.lo if "target" in scene.layers else view.centre)
        )
        ranges = []
        for (lo, hi), at, (start, end) in zip(view.ranges, around, domain.ranges, strict=True):
            narrowest = max(CLOSEST * (end - start), 2 * MIN_WIDTH * max(abs(start), abs(end)))
            own = min(max(factor, narrowest / (hi - lo)), (end - start) / (hi - lo))
            ranges.append((at + (lo - at) * own, at + (hi - at) * own))
        new = moved(Box.of(*ranges), (0, 0), domain)
        whole = all(a >= b * 0.999 for a, b in zip(new.size, domain.size, strict=True))
        self.document.look(view=None if whole else new)

    def nudge(self, dx: int, dy: int, *, resize: bool) -> None:
        if self.frame:
            width, height = STAGES[self.document.scene.concept].view_of(self.document.scene).size
            self.tool.nudge((dx * NUDGE * width, dy * NUDGE * height), self.frame, resize=resize)

    def apply(self) -> None:
        if self.frame:
            self.tool.apply(self.frame)

    def leaveEvent(self, event: QEvent) -> None:
        if isinstance(self.tool, PaintTool):
            self.tool.pen = None
            self.touched.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._ringed = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._ringed and self.hasFocus():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(self.marks.theme["other"]), 2))
                painter.drawRect(self.viewport().rect().adjusted(1, 1, -1, -1))
