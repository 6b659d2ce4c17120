"""The stage as a widget: the pointer goes to the current tool, and the wheel or a pinch zooms."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from pac_model.arrays import Point
from pac_model.shapes import Box

from ...figures.marks import Figure
from ...figures.stages import stage_for
from ...figures.stages.stage import Stage
from ...figures.theme import Theme
from ...live.view import FigureView
from ...workspace import editing
from ...workspace.state import Hold, Workspace
from ...workspace.tools import parts, tool_of
from ...workspace.tools.pens import PaintTool
from ...workspace.tools.shapes import ShapeTool
from ...workspace.tools.tool import Lens, Tool
from ..session import Session

LEAST_REACH = 12  # pixels
SWIPE_PAUSE = 0.5  # seconds of rest that end a swipe, where the system does not mark its start
CURSORS = {
    "": Qt.CursorShape.ArrowCursor,
    "move": Qt.CursorShape.SizeAllCursor,
    "across": Qt.CursorShape.SizeHorCursor,
    "up": Qt.CursorShape.SizeVerCursor,
    "rising": Qt.CursorShape.SizeBDiagCursor,
    "falling": Qt.CursorShape.SizeFDiagCursor,
    "cross": Qt.CursorShape.CrossCursor,
    "hand": Qt.CursorShape.PointingHandCursor,
}


class StageView(FigureView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._ring = self.scene().addRect(0, 0, 0, 0)
        self._ring.setZValue(3)
        self._ring.hide()
        self._session, self._over_target = session, False
        self._swipe, self._turned_at, self._exact_weight = object(), 0.0, 0.0
        self.setAccessibleName("Stage")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_stage(self, space: Workspace, figure: Figure) -> Figure:
        """Returns what is shown, without the handles."""
        tool, marks, labels = tool_of(space), [*figure.marks], [*figure.labels]
        if space.guessing:
            stage = stage_for(space.scene)(self._session.run)
            more, names = stage.guess(space.guessing.guess, revealed=not space.hiding)
            marks, labels = marks + more, labels + names
        figure = replace(figure, marks=marks, labels=labels + tool.labels(space))
        # On a slide, the target shows its handles only under the pointer.
        quiet = self._session.contents.words and space.tool == "target" and not space.guessing
        handles = [] if quiet and not self._over_target else tool.marks(space)
        self.set_theme(Theme(space.theme))
        self.show_figure(replace(figure, marks=marks + handles), dragging=space.dragging)
        return figure

    @property
    def _tool(self) -> Tool:
        return tool_of(self._session.workspace)

    @property
    def _lens(self) -> Lens:
        assert self.frame
        reach = max(LEAST_REACH, 0.8 * self.frame.em)
        return Lens(self.frame.view, tuple(reach / scale for scale in self.frame.scale))

    def _hold_at(self, event: QMouseEvent) -> Hold | None:
        assert self.frame
        space, at = self._session.workspace, (event.position().x(), event.position().y())
        if np.abs(np.subtract(self.frame.box.clamp(at), at)).max() > self.frame.em:
            return None
        return tool_of(space).hold(space, self.data_at(event.position()), self._lens)

    def _strips_at(self, point: Point) -> tuple[Stage, list[int]]:
        """The strips under the pointer, counting a thin one as a few pixels wide."""
        run, slack = self._session.run, np.divide(self._lens.reach, 4)
        stage = stage_for(run.scene)(run)
        near = Box.of(*zip(point - slack, point + slack, strict=True))
        live = "strips" in run.scene.layers and isinstance(self._tool, ShapeTool)
        return stage, stage.strips_in(near) if live else []

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.frame:
            QToolTip.hideText()
            self._session.set(hold=self._hold_at(event), pen=None, trail=())
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.frame:
            return
        session, point = self._session, self.data_at(event.position())
        if hold := session.workspace.hold:
            session.taking(hold.drag)(point)
            return
        hold, (stage, strips) = self._hold_at(event), self._strips_at(point)
        self.viewport().setCursor(CURSORS[hold.cursor if hold else ""])
        tip = "\n".join(map(stage.strip_hint, strips))
        QToolTip.showText(event.globalPosition().toPoint(), tip, self)
        if isinstance(self._tool, PaintTool):
            session.set(pen=point)
        elif session.contents.words and self._over_target != bool(hold):
            self._over_target = bool(hold)
            session.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (hold := self._session.workspace.hold) and hold.release:
            self._session.apply(hold.release)
        self._session.set(hold=None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Zoom in on a strip, or back out."""
        session, scene = self._session, self._session.workspace.scene
        if not isinstance(self._tool, ShapeTool) or session.workspace.guessing or not self.frame:
            self.mousePressEvent(event)
            return
        point = self.data_at(event.position())
        stage, strips = self._strips_at(point)
        if scene.view or not strips:
            session.apply(lambda space: space.looking(view=None))
            return
        factor = min(max(6 * stage.strip_share(strips[0]), 1e-3), 0.5)
        region = stage.run.strips[strips[0]].region
        around = region.clamp(point) if isinstance(region, Box) else point
        session.apply(lambda space: editing.zoom(space, factor, around))

    def wheelEvent(self, event: QWheelEvent) -> None:
        space, notches = self._session.workspace, event.angleDelta().y() / 120
        rested = time.monotonic() - self._turned_at > SWIPE_PAUSE
        phase, phases = event.phase(), Qt.ScrollPhase
        if phase == phases.ScrollBegin or (phase == phases.NoScrollPhase and rested):
            self._swipe = object()
        if notches and space.tool != "shape":
            self._zoom(0.8**notches, event.position())
        elif notches and not space.hold:
            self._weigh(1.2**notches)
        self._turned_at = time.monotonic()

    def _weigh(self, factor: float) -> None:
        """A trackpad's steps are smaller than the rounding, so they add up here."""
        weight = parts.selected(self._session.workspace)[1].weight
        if not weight or weight != parts.tidy_weight(self._exact_weight):
            self._exact_weight = weight or 0.1
        self._exact_weight *= factor
        tidy = parts.tidy_weight(self._exact_weight)
        self._session.apply(lambda space: parts.set_weight(space, tidy, self._swipe))

    def _zoom(self, factor: float, around: QPointF) -> None:
        if self.frame and not self._session.workspace.hold:
            point = self.data_at(around)
            self._session.apply(lambda space: editing.zoom(space, factor, point))

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self._zoom(1 / max(1 + event.value(), 0.1), event.position())
            return True
        return bool(super().event(event))

    def leaveEvent(self, event: QEvent) -> None:
        space = self._session.workspace
        if isinstance(tool_of(space), PaintTool) and not space.hold:
            self._session.set(pen=None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The ring never outlasts a size or a theme, since the board then takes the keys anew."""
        by_keys = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._ring.setPen(QPen(QColor(self.theme["other"]), 2))
        self._ring.setRect(self.viewport().rect().adjusted(1, 1, -1, -1))
        self._ring.setVisible(event.reason() in by_keys)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._ring.hide()
