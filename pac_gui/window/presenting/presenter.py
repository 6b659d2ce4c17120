"""The lecturer's own display: the slide, its notes, the next click and a clock."""

import time

from PySide6.QtCore import Qt, QTime, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QToolButton, QWidget

from ...live.lettering import font
from ...workspace import modes
from ...workspace.state import Workspace
from ..panels.board import Board, Framed
from ..session import Session
from ..widgets import Banner, button, column, named, row, text
from .clicker import blank_by_place
from .overview import Overview
from .preview import Preview

PREVIEW_DELAY_MS = 80  # the hall's first frame comes first
#: The words are the action's, in every window, so those that other bars have set are left empty.
BUTTONS = {"back": "", "forward": "", "overview": "Overview", "pen": "Pen"}
BUTTONS |= {"spotlight": "Spotlight", "erase ink": "Erase", "blank": "Blank", "leave": ""}


class Stopwatch:
    """It outlives the window, so that unplugging a display does not lose the time."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._started = time.monotonic()

    def __str__(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        return f"{minutes}:{seconds:02}"


class Presenter(QWidget):
    def __init__(
        self, session: Session, actions: dict[str, QAction], watch: Stopwatch, aspect: float
    ) -> None:
        """At the hall's `aspect` a slide is laid out alike, so the pen meets the same things."""
        self._aspect = aspect
        super().__init__(windowTitle="PAC Lab: notes")
        self._session, self._watch, self._previewed = session, watch, object()
        self.setObjectName("presenter")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.addActions(list(actions.values()))
        self._blank = actions["blank"]
        self.board, self.preview = Board(session), Preview(session.workspace)
        self.preview.setAccessibleName("Next click")
        self._frames = Framed(self.board, aspect), Framed(self.preview, aspect)
        self.notes = named(QPlainTextEdit(readOnly=True), "Notes")
        self.place, self.coming, self.time = text(bold=True), text(muted=True), text(muted=True)
        self.clock = named(QToolButton(), "Time taken")
        self.clock.setToolTip("Time taken. Click to start again.")
        self.clock.clicked.connect(self._restart)
        self._buttons = [button(actions[name], words) for name, words in BUTTONS.items()]
        for control in (self.notes, self.clock, *self._buttons):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        now = column(self.place, self._frames[0], row(*self._buttons, None))
        now.setStretch(1, 1)
        side = column(row(self.clock, None, self.time), self.coming, self._frames[1], self.notes)
        side.setStretch(3, 1)
        both = row(now, side, spacing=18, margin=16)
        both.setStretch(0, 68)
        both.setStretch(1, 32)
        self.setLayout(both)
        self.overview, self.banner = Overview(session, self), Banner(self)
        self._later = QTimer(self, singleShot=True, interval=PREVIEW_DELAY_MS)
        self._later.timeout.connect(self._show_next)
        self._ticker = QTimer(self, interval=500)
        self._ticker.timeout.connect(self._tick)
        self._ticker.start()
        self._tick()

    def follow(self, space: Workspace) -> None:
        book, mode = space.lesson_open
        self.board.follow(space, self._session.facts)
        had_keys = self.overview.hasFocus()
        self.overview.follow(space)
        if had_keys and self.overview.isHidden():
            self.board.take_keys()
        (slide, click), clicks = book.place, book.slide.clicks
        said = f"Slide {slide + 1} of {len(book.lesson.slides)}"
        said += f", click {click + 1} of {len(clicks)}" * (len(clicks) > 1)
        blank = space.presentation and space.presentation.blank
        self.place.setText(said + ". The hall's screen is blank." * bool(blank))
        key = book.lesson, book.place, space.theme, space.type_scale
        if key != self._previewed:
            self._previewed = key
            notes = (each.notes.strip() for each in clicks[: click + 1])
            self.notes.setPlainText("\n\n".join(filter(None, notes)))
            self.notes.moveCursor(QTextCursor.MoveOperation.End)
            self._later.start()
        elif mode.motion and mode.motion.gliding and self._later.isActive():
            self._later.start()

    def _show_next(self) -> None:
        space = self._session.workspace
        if book := space.book:
            place = book.lesson.after(book.place, 1)
            action = book.lesson.click(place).action
            coming = (
                f"Next: {action.name}" if action else "Next click" if place.click else "Next slide"
            )
            self.coming.setText("This is the last click." if place == book.place else coming)
            self.preview.setVisible(place != book.place)
            self.preview.show_place(space, place)

    def _restart(self) -> None:
        self._watch.restart()
        self._tick()

    def _tick(self) -> None:
        self.clock.setText(str(self._watch))
        self.time.setText(QTime.currentTime().toString("HH:mm"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        blank_by_place(event, self._blank)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = max(min(self.height() / 45, self.width() / 75), 12)
        for widget in (self.coming, *self._buttons):
            widget.setFont(font(0.9 * size))
        self.notes.setFont(font(1.1 * size))
        self.place.setFont(font(size, bold=True))
        self.clock.setFont(font(1.7 * size, bold=True))
        self.time.setFont(font(1.7 * size))
        self._frames[1].setFixedHeight(round(self.width() * 0.32 / self._aspect))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self._session.apply(modes.stop_presenting)
