"""Where each lesson was left, so that it opens there again."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer

from ...lessons.lesson import Place
from ...workspace.book import Book
from ..settings import Settings

MOST_LESSONS, DELAY_MS = 100, 1000


def _key(book: Book) -> str:
    return str(book.path or book.lesson.title)


class Places(QObject):
    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._unwritten: dict[str, Any] = {}
        self._last: object = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)  # no click waits for a disk
        self._timer.timeout.connect(self.write)

    def _known(self) -> dict[str, Any]:
        older: dict[str, Any] = self._settings.get("places", {})
        return {key: older[key] for key in older if key not in self._unwritten} | self._unwritten

    def resumed(self, book: Book) -> Book:
        match self._known().get(_key(book)):
            case [int(slide), int(click)]:
                return replace(book, place=book.lesson.nearest(Place(slide, click)))
        return book

    def follow(self, book: Book | None, *, editing: bool) -> None:
        # A copy of a built-in lesson must not move the place in the built-in.
        if book and (book.path or not book.authored) and self._last != (_key(book), book.place):
            self._last = _key(book), book.place
            if not editing:  # or a lesson that has just been written would open at its end
                self._unwritten[_key(book)] = list(book.place)
                self._timer.start()

    def write(self) -> None:
        if self._unwritten:
            self._settings.put("places", dict(list(self._known().items())[-MOST_LESSONS:]))
            self._unwritten = {}
