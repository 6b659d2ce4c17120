"""Following the open files as a text editor or another window changes them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from pac_model import InputError

from ..lessons.lesson import Lesson
from ..sources import open_source
from .document import Sheet
from .on_disk import OnDisk, stamp

if TYPE_CHECKING:
    from .main import MainWindow

POLL_MS = 300  # asking works where watching does not: network drives, and editors that rename


class Follower(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen: dict[object, object] = {}
        self.timer = QTimer(self, interval=POLL_MS)
        self.timer.timeout.connect(self.check)
        self.timer.start()

    def check(self) -> None:
        window = self._window
        if QApplication.activeModalWidget() or window.stage.dragging:
            return
        for game, sheet in list(window.document.sheets.items()):
            if file := sheet.file:
                state = file, stamp(file.path), sheet.unsaved
                self._when_new(game, state, lambda sheet=sheet: self._follow_scene(sheet))  # type: ignore[misc]
        lesson, file = window.presenter.lesson, window.presenter.file
        if lesson and file:
            stamps = [stamp(path) for path in (file.path, file.path.parent, *lesson.files)]
            self._when_new("lesson", stamps, lambda: self._follow_lesson(file.path))

    def _when_new(self, what: str, state: object, follow: Callable[[], None]) -> None:
        if self._seen.get(what) != state:
            self._seen[what] = state
            try:
                follow()
            except InputError as error:
                self._window.tell(f"{error}. The last good version stays on show.")

    def _follow_scene(self, sheet: Sheet) -> None:
        window, file = self._window, sheet.file
        if not (file and file.changed()):
            return
        if sheet.unsaved:
            window.tell(f"“{sheet.name}” has changed on disk. Saving will ask which to keep.")
            return
        now, found = OnDisk.now(file.path), open_source(file.path)
        if isinstance(found, Lesson) or found.concept != sheet.scene.concept:
            window.files.follow_as_other(sheet, found, now)
        else:
            window.document.reload(sheet, found, now)

    def _follow_lesson(self, path: Path) -> None:
        found = open_source(path) if path.exists() else None
        if isinstance(found, Lesson):
            self._window.presenter.reload(found)
