"""Small controls that the panels and dialogs are built from."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent, QMouseEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pac_model.limits import InputError, typed_count, typed_number

from ..figures.text import coordinate
from ..live.lettering import font
from .style import TEXT_PIXELS

Widget = TypeVar("Widget", bound=QWidget)
Item = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack


def _fill(box: QBoxLayout, items: tuple[Item, ...], spacing: int, margin: int) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if isinstance(item, QWidget):
            box.addWidget(item)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        elif item is None:
            box.addStretch()
        else:
            box.addSpacing(item)
    return box


def row(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margin)


def holding(layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setLayout(layout)
    return frame


def opaque(widget: Widget, colour: QPalette.ColorRole = QPalette.ColorRole.Window) -> Widget:
    """Then a change to it does not repaint each widget behind it, as under a style sheet."""
    widget.setBackgroundRole(colour)
    widget.setAutoFillBackground(True)
    return widget


def named(widget: Widget, name: str) -> Widget:
    """The widget, with the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def check_box(words: str, *, checked: bool) -> QCheckBox:
    box = QCheckBox(words)
    box.setChecked(checked)
    return box


def text(words: str = "", *, bold: bool = False, muted: bool = False, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    label = QLabel(words, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("muted", muted)
    if bold:
        label.setFont(font(TEXT_PIXELS, bold=True))
    return label


def readout(lines: int = 1, *, bold: bool = False) -> QLabel:
    """A label of fixed height, so that changing it on every frame moves nothing else."""
    label = text(bold=bold, muted=not bold, wrap=lines > 1)
    label.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    label.setFixedHeight(lines * 16)
    return opaque(label)


class Elided(QLabel):
    """One quiet line, cut short where it does not fit."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("muted", True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.words = ""

    def set_words(self, words: str) -> None:
        self.words = words
        self.setToolTip(words)
        metrics = self.fontMetrics()
        self.setText(metrics.elidedText(words, Qt.TextElideMode.ElideRight, self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_words(self.words)


def button(action: QAction, words: str = "") -> QToolButton:
    if words:
        action.setIconText(words)
    made = QToolButton()
    made.setDefaultAction(action)
    made.setAccessibleName(action.text().replace("&", ""))
    return made


def menu_button(words: str, menu: QMenu) -> QToolButton:
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setText(f"{words} ▾")
    made.setAccessibleName(words)
    made.setMenu(menu)
    return made


def wide(made: QToolButton) -> QToolButton:
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made


def held(event: QKeyEvent) -> Qt.KeyboardModifier:
    """The modifiers that are down. On a Mac, Qt reports the arrows as keys of the keypad."""
    return event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier


class OwnKeys(QObject):
    """Lets a focused control keep Space and the arrows from the window's shortcuts.

    It also passes the wheel on to the panel, so that scrolling past a control never changes it.
    """

    KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = self.KEYS[1:] if isinstance(watched, QSlider) else self.KEYS[:1]
            if event.key() in keys and not held(event):
                event.accept()
        elif event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


class NumberField(QLineEdit):
    """Reads 0.05, 0,05 and 5% alike in every locale."""

    refused = Signal(str)

    def __init__(
        self, name: str, accept: Callable[[float], object], *, whole: bool = False
    ) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setAcceptDrops(False)
        self._accept, self._shown, self._whole = accept, "", whole
        self._value: object = None
        self.editingFinished.connect(self.finish)

    def show_value(self, value: float, span: float = math.inf) -> None:
        """`span` is the length of the axis, where the value is a coordinate."""
        if (value, span) != self._value:
            self._value, self._shown = (value, span), coordinate(value, span, 10)
            self.setText(self._shown)
            self.setCursorPosition(0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.installEventFilter(self)  # only now, since it sends every event through Python
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.removeEventFilter(self)
        super().focusOutEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        key = event.key() if isinstance(event, QKeyEvent) else None
        entered = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # here Enter enters the number, and does not turn a slide
            return True
        return False

    def finish(self) -> None:
        if self.text() == self._shown:
            return
        try:
            value = typed_count(self.text()) if self._whole else typed_number(self.text())
            if not math.isfinite(value):
                raise InputError(f"{self.text()!r} is not a finite number")
            self._accept(value)
        except InputError as error:
            self.refused.emit(str(error))
        self.setText(self._shown)


class Slider(QSlider):
    """Jumps to where it is pressed. `moved` carries a token that is the same for a whole drag."""

    moved = Signal(int, object)
    INSET = 11  # the border and half the handle

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setMinimumHeight(24)
        self._gesture: object = None
        self.actionTriggered.connect(lambda _: self.moved.emit(self.sliderPosition(), None))

    def x_of(self, value: float) -> float:
        share = (value - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return self.INSET + share * (self.width() - 2 * self.INSET)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self.INSET) / (self.width() - 2 * self.INSET)
        steps = min(max(share, 0), 1) * (self.maximum() - self.minimum())
        self.moved.emit(self.minimum() + round(steps), self._gesture)


class Fold(QWidget):
    """A heading that opens and closes what is under it, through a checkable action."""

    opened = Signal()

    def __init__(
        self, action: QAction, title: str, body: QWidget, extra: QWidget | None = None
    ) -> None:
        super().__init__()
        self._extra = extra or QWidget()
        self._extra.setProperty("small", True)
        self._action, self._title, self.body = action, title, body
        self.heading = QPushButton(autoDefault=False)
        self.heading.setProperty("flat", True)
        self.heading.setFont(font(TEXT_PIXELS, bold=True))
        self.heading.setAccessibleName(title)
        self.heading.clicked.connect(action.trigger)
        action.toggled.connect(self._update)
        action.triggered.connect(lambda: self.opened.emit() if self.is_open else None)
        rows = column(row(self.heading, None, self._extra), body, spacing=2)
        rows.setStretch(1, 1)
        self.setLayout(rows)
        self._update()

    @property
    def is_open(self) -> bool:
        return self._action.isChecked()

    def set_title(self, title: str) -> None:
        self._title = title
        self.heading.setText(f"{'▾' if self.is_open else '▸'} {title}")

    def _update(self) -> None:
        self.set_title(self._title)
        self.body.setVisible(self.is_open)
        self._extra.setVisible(self.is_open)
        grows = QSizePolicy.Policy.Preferred if self.is_open else QSizePolicy.Policy.Fixed
        self.setSizePolicy(QSizePolicy.Policy.Preferred, grows)


def reveal_folds(area: QScrollArea) -> None:
    """Scroll to a fold as it opens, once the layout has made room for it."""

    def reveal(fold: Fold) -> None:
        area.ensureVisible(0, fold.y() + fold.height() // 2, 0, fold.height() // 2 + 2)

    for fold in area.findChildren(Fold):
        fold.opened.connect(partial(QTimer.singleShot, 30, area, partial(reveal, fold)))


class Banner(QFrame):
    """A message over the window that stops nothing."""

    SECONDS = 8

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.message = text(wrap=True)
        close = named(QToolButton(), "Close the message")
        close.setText("✕")
        close.clicked.connect(self.hide)
        self.setLayout(row(self.message, close, margin=10))
        self._timer = QTimer(self, singleShot=True, interval=1000 * self.SECONDS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, words: str, size: int) -> None:
        self.message.setText(words)
        self.message.setFont(font(size))
        window, needed = self.window(), self.message.fontMetrics().horizontalAdvance(words) + 90
        width = min(needed, window.width() * 9 // 20)  # clear of the side panels
        self.resize(width, self.heightForWidth(width))
        self.move((window.width() - width) // 2, window.height() // 8)
        self.show()
        self.raise_()
        self._timer.start()
