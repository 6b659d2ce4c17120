"""All that goes with presenting, besides the hall's own picture."""

from contextlib import ExitStack

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ..session import Session
from .full_screen import FullScreen, fill
from .presenter import Presenter, Stopwatch


class Podium(QObject):
    """Keeps the screen awake, and opens the presenter's view if there is a display for it."""

    def __init__(
        self, window: QWidget, hall: FullScreen, session: Session, actions: dict[str, QAction]
    ) -> None:
        super().__init__(window)
        self._window, self._hall, self._session, self._actions = window, hall, session, actions
        self.presenter: Presenter | None = None
        self._screens: tuple[QScreen, QScreen] | None = None
        self._awake: ExitStack | None = None
        self._watch, self._timed = Stopwatch(), object()
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._screens_changed)
        application.screenRemoved.connect(self._screens_changed)

    def _screens_changed(self) -> None:
        self._session.show()

    def follow(self) -> None:
        space, hall = self._session.workspace, self._hall.screen
        self._keep_awake(bool(hall))
        if hall and space.book and self._timed != (lesson := space.book.path or space.book.name):
            self._timed = lesson
            self._watch.restart()
        others = [each for each in QGuiApplication.screens() if each is not hall]
        screens = (hall, others[0]) if hall and others and space.teaching else None
        if screens != self._screens:
            self._close_presenter()
            self._screens = screens
        if screens and not self.presenter:
            aspect = screens[0].size().width() / screens[0].size().height()
            self.presenter = Presenter(self._session, self._actions, self._watch, aspect)
            fill(self.presenter, screens[1])
            self.presenter.activateWindow()
            self.presenter.board.take_keys()
        if self.presenter:
            if self.presenter.styleSheet() != self._window.styleSheet():
                self.presenter.setStyleSheet(self._window.styleSheet())
            self.presenter.follow(space)

    def _keep_awake(self, wanted: bool) -> None:
        if wanted and not self._awake:
            from wakepy import keep

            self._awake = ExitStack()
            self._awake.enter_context(keep.presenting(on_fail="pass"))
        elif self._awake and not wanted:
            self._awake.close()
            self._awake = None

    def _close_presenter(self) -> None:
        if self.presenter:
            self.presenter.hide()
            self.presenter.deleteLater()
            self.presenter = self._screens = None
            self._window.activateWindow()

    def close(self) -> None:
        self._close_presenter()
        self._keep_awake(False)
