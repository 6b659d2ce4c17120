"""Filling a display with a window, for as long as the workspace is being presented."""

import time

from PySide6.QtCore import QByteArray, QObject, QRect, Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QScreen
from PySide6.QtWidgets import QApplication, QWidget

from ...workspace import modes
from ...workspace.state import Presentation
from ..session import Session
from ..settings import Settings

LEAVING_SECONDS = 2.0  # macOS reports that full screen is left only after its animation


def fill(window: QWidget, screen: QScreen) -> None:
    # It is moved only if it must be, since Wayland keeps a new size after full screen too.
    if window.screen() is not screen or window.isHidden():
        window.setScreen(screen)
        size = window.size().boundedTo(screen.size())
        window.setGeometry(QRect(screen.geometry().topLeft(), size))
    window.showFullScreen()


class FullScreen(QObject):
    def __init__(
        self, window: QWidget, controls: QWidget, session: Session, settings: Settings
    ) -> None:
        super().__init__(window)
        self._window, self._controls, self._session = window, controls, session
        self._settings, self._asked = settings, ""
        self.screen: QScreen | None = None
        self._windowed = QByteArray()
        #: The display that the window filled before it presented, and its place under that.
        self._was_full: tuple[QScreen, QRect] | None = None
        self._left_at, self._looks_left = -LEAVING_SECONDS, False
        self._watch = QTimer(self, interval=150)
        self._watch.timeout.connect(self._watch_pointer)
        self._watch.timeout.connect(self._watch_state)
        self.blank = QWidget(window, visible=False, cursor=QCursor(Qt.CursorShape.BlankCursor))
        self.blank.setStyleSheet("background: black")
        self.blank.setGeometry(0, 0, 20_000, 20_000)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self._screen_removed)

    @property
    def windowed(self) -> QByteArray:
        """The geometry to come back to."""
        return self._windowed if self.screen else self._window.saveGeometry()

    def follow(self, presentation: Presentation | None) -> bool:
        """Says whether the window has just filled a display."""
        self.blank.setVisible(bool(presentation and presentation.blank))
        if presentation and presentation.blank:
            self.blank.raise_()
        if presentation and (not self.screen or presentation.screen != self._asked):
            self._fill(presentation.screen)
            return True
        if self.screen and not presentation:
            self._restore()
        return False

    def _leave(self) -> None:
        if self._window.isFullScreen():
            self._left_at = time.monotonic()
        self._window.showNormal()

    def _restore(self) -> None:
        screen, self.screen = self.screen, None
        self._watch.stop()
        if not self._was_full:
            self._leave()
            self._window.restoreGeometry(self._windowed)  # keeps to the displays that remain
        elif self._was_full[0] is not screen:
            self._leave()
            place = self._was_full[1]
            self._window.setScreen(
                QGuiApplication.screenAt(place.center()) or self._window.screen()
            )
            self._window.setGeometry(place)

    def _fill(self, name: str) -> None:
        """The named display, or the one used last, or else a projector if there is one."""
        window, screens = self._window, QGuiApplication.screens()
        if name:
            self._settings.put("screen", name)
        named = [each for each in screens if each.name() == self._settings.get("screen", "?")]
        others = [each for each in screens if each != QGuiApplication.primaryScreen()]
        if not self.screen:
            full = window.isFullScreen()
            self._was_full = (window.screen(), window.normalGeometry()) if full else None
        self._windowed, self._asked = self.windowed, name
        self.screen = (named or others or screens)[0]
        if not (window.isFullScreen() and window.screen() is self.screen):
            self._leave()
            fill(window, self.screen)
        self._looks_left = False
        self._watch.start()

    def _watch_state(self) -> None:
        """Something else may leave full screen. One look could catch a desktop in mid-change."""
        left_before, self._looks_left = self._looks_left, not self._window.isFullScreen()
        if self.screen and self._looks_left and time.monotonic() - self._left_at < LEAVING_SECONDS:
            fill(self._window, self.screen)  # that was our own leaving, reported late
        elif left_before and self._looks_left:
            self._session.apply(modes.stop_presenting)

    def _screen_removed(self, screen: QScreen) -> None:
        if screen is self.screen:
            self._session.apply(modes.stop_presenting)
            self._session.told.emit("The display was unplugged. Present goes on from here.")

    def _watch_pointer(self) -> None:
        """The controls come up when the pointer is moved to the foot of the screen."""
        presentation, height = self._session.workspace.presentation, self._window.height()
        was_low = bool(presentation and presentation.pointer_low)
        reach = self._controls.height() if was_low else height // 50
        at = self._window.mapFromGlobal(QCursor.pos())
        low = height - reach <= at.y() <= height and 0 <= at.x() <= self._window.width()
        busy = (was_low and QApplication.activePopupWidget()) or QGuiApplication.mouseButtons()
        if low != was_low and not busy:
            self._session.apply(lambda space: modes.presenting(space, pointer_low=low))
