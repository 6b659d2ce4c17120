"""Full-screen presentation, and the walk through a lesson."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QScreen
from PySide6.QtWidgets import QApplication, QWidget

from pac_model.scene import Scene

from ..lessons.lesson import Lesson, Step
from .on_disk import OnDisk

if TYPE_CHECKING:
    from .main import MainWindow

TYPE_RANGE = (0.7, 2.0)


class Presenter(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.presenting = self.controls_pinned = self._pointer_low = False
        self.lesson: Lesson | None = None
        self.file: OnDisk | None = None
        self.index, self.acted = 0, False
        self.windowed = QByteArray()  # the geometry to come back to
        self._screen: QScreen | None = None
        self._frames: list[Scene] = []
        self._animation = QTimer(self)
        self._animation.timeout.connect(self._next_frame)
        self._watch = QTimer(self, interval=150)
        self._watch.timeout.connect(self._watch_pointer)
        self.blank = QWidget(window, visible=False, cursor=QCursor(Qt.CursorShape.BlankCursor))
        self.blank.setStyleSheet("background: black")
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self.screen_removed)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def acting(self) -> bool:
        return bool(self._frames)

    @property
    def shows_controls(self) -> bool:
        return (self.controls_pinned or self._pointer_low) if self.presenting else bool(self.lesson)

    def footer(self) -> str:
        step = self.step
        if not (self.lesson and step):
            return "? shows the keys" if self.presenting else ""
        coming = f"   ▸ {step.action.name}" if step.action and not self.acted else ""
        return f"{self.index + 1} / {len(self.lesson.steps)}{coming}"

    def present(self, screen_name: str | None = None) -> None:
        """On the named display, or the one used last, or else a projector if there is one."""
        window, screens = self._window, QGuiApplication.screens()
        if screen_name is not None:
            window.settings.put("screen", screen_name)
        named = [each for each in screens if each.name() == window.settings.get("screen", "?")]
        others = [each for each in screens if each != QGuiApplication.primaryScreen()]
        self._screen = (named or others or screens)[0]
        if not self.presenting:
            self.windowed = window.saveGeometry()
        self.presenting = True
        window.refresh()
        window.showNormal()
        window.setScreen(self._screen)
        window.setGeometry(self._screen.geometry())
        window.showFullScreen()
        window.board.take_keys()
        window.banner.hide()
        self._watch.start()

    def stop_presenting(self) -> None:
        self.presenting = self.controls_pinned = False
        self._watch.stop()
        self.blank.hide()
        self._window.showNormal()
        self._window.restoreGeometry(self.windowed)  # which keeps to the displays that are left
        self._window.refresh()

    def screen_removed(self, screen: QScreen) -> None:
        if self.presenting and screen is self._screen:
            self.stop_presenting()

    def toggle_blank(self) -> None:
        self.blank.setGeometry(0, 0, 20_000, 20_000)
        self.blank.setVisible(self.blank.isHidden())
        self.blank.raise_()

    def toggle_controls(self) -> None:
        self.controls_pinned = not self.controls_pinned

    def _watch_pointer(self) -> None:
        """The controls come up when the pointer is moved to the foot of the screen."""
        window = self._window
        y = window.mapFromGlobal(QCursor.pos()).y()
        reach = window.quick_bar.height() if self._pointer_low else window.height() // 50
        low = window.height() - reach <= y <= window.height()
        busy = self._pointer_low and QApplication.activePopupWidget()
        if low != self._pointer_low and not busy and not QGuiApplication.mouseButtons():
            self._pointer_low = low
            window.refresh()

    def scale_type(self, factor: float) -> None:
        board = self._window.board
        board.zoom = min(max(board.zoom * factor, TYPE_RANGE[0]), TYPE_RANGE[1])

    def start(self, lesson: Lesson, file: OnDisk | None = None) -> None:
        self.lesson, self.file = lesson, file
        self._go(0, acted=False)

    def reload(self, lesson: Lesson) -> None:
        """Stay at the same step of a lesson whose file has changed."""
        if lesson != self.lesson:
            self.lesson = lesson
            self._go(min(self.index, len(lesson.steps) - 1), acted=self.acted)

    def end_lesson(self) -> None:
        self.lesson = self.file = None
        self.halt()

    def halt(self) -> None:
        self._frames = []
        self._animation.stop()

    def _go(self, index: int, *, acted: bool) -> None:
        assert self.lesson
        step = self.lesson.steps[index]
        self.index, self.acted = index, acted and bool(step.action)
        self.halt()
        self._window.reset_tools()
        self._window.document.borrow(step.outcome if self.acted else step.scene)

    def turn(self, way: int) -> None:
        """The clicker: through a lesson's steps and their actions, or else by one sample."""
        step = self.step
        if not self.blank.isHidden():
            self.blank.hide()
        elif not (self.lesson and step):
            self._window.player.step(way)
        elif way < 0:
            again = self.acted or not self.index
            self._go(self.index - (not again), acted=not again)
        elif self.acting:  # a second click finishes the action at once
            del self._frames[:-1]
            self._next_frame()
        elif step.action and not self.acted:
            self._window.player.pause()
            self.acted = True
            self._frames, seconds = step.action.frames(self._window.scene)
            self._animation.start(round(1000 * seconds))
            self._next_frame()
        elif self.index + 1 < len(self.lesson.steps):
            self._go(self.index + 1, acted=False)

    def _next_frame(self) -> None:
        frame = self._frames.pop(0)
        if not self._frames:
            self._animation.stop()
        # Only m and the run are taken, so that the lecturer may drag while it plays.
        self._window.document.look(m=frame.m, run=frame.run)
