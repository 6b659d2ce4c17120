"""The bar under the stage: play, step, the timeline, and the speed."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMenu

from pac_model.guarantee import guarantee
from pac_model.scene import Scene

from ...figures.charts import reach
from ...figures.text import count
from ...live.lettering import font
from ...workspace import playback
from ...workspace.state import Workspace
from ..session import Session
from ..widgets import NumberField, Slider, button, menu_button, row, text


class Timeline(Slider):
    def __init__(self) -> None:
        super().__init__("Number of samples")
        self.setFixedHeight(50)
        self.bound: int | None = None

    def follow(self, scene: Scene) -> None:
        size = guarantee(scene).sample_size
        if size != self.bound:
            self.bound = size
            self.update()
        if not self.isSliderDown():  # the scale must not shift under the pointer
            self.setMaximum(reach(scene, size if guarantee(scene).kind != "fewest" else None))
        self.setValue(scene.m)

    @property
    def caption(self) -> str:
        bound = self.bound
        return f"bound {count(bound)}" + " →" * (bound > self.maximum()) if bound else "no bound"

    def paintEvent(self, event: QPaintEvent) -> None:
        x, middle = self.x_of(min(self.bound or self.maximum(), self.maximum())), self.height() / 2
        with QPainter(self) as painter:
            ink = QColor(self.palette().windowText().color())
            if self.bound and self.bound <= self.maximum():
                painter.fillRect(QRectF(round(x) - 1, middle - 9, 2, 18), ink)
            painter.setFont(font(11))
            width = painter.fontMetrics().horizontalAdvance(self.caption) + 4
            left = min(max(x - width / 2, 0), self.width() - width)
            place = QRectF(left, middle + 10, width, 14)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, self.caption)
        super().paintEvent(event)


class Transport(QFrame):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("transport")
        self.setProperty("panel", True)
        self._play = actions["play"]
        symbols = {"restart": "↺", "step back": "−1", "play": "▶", "step": "+1", "to bound": "⇥"}
        keys = [button(actions[name], symbol) for name, symbol in symbols.items()]
        for key in keys:
            key.setFixedSize(42, 34)
        keys[2].setProperty("primary", True)
        self.m = NumberField("Number of samples", session.taking(playback.go_to), whole=True)
        self.m.setFixedWidth(84)
        self.timeline = Timeline()
        self.timeline.moved.connect(lambda m, _: session.taking(playback.go_to)(m))
        speeds = QMenu(self)
        for speed in playback.SPEEDS:
            speeds.addAction(f"{speed:,} a second", partial(session.set, speed=speed))
        self.speed = menu_button("Speed", speeds)
        self.speed.setFixedWidth(124)
        size, again = (text("m =", bold=True), self.m), button(actions["new run"])
        layout = row(*keys, 8, *size, 4, self.timeline, 4, self.speed, again)
        layout.setContentsMargins(12, 2, 12, 2)
        self.setLayout(layout)

    def follow(self, space: Workspace) -> None:
        scene = space.shown
        self.m.show_value(scene.m)
        self.timeline.follow(scene)
        self._play.setIconText("❚❚" if space.playing else "▶")
        self.speed.setText(f"{space.speed:,} / s ▾")
