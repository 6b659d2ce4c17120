"""Driving the real window with the events that a person's pointer and keys would send."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pac_gui.window.main import MainWindow
from pac_gui.workspace import modes

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Window(MainWindow):
    """The main window, with short ways to what tests often read and set."""

    space = property(lambda self: self.session.workspace)
    scene = property(lambda self: self.space.scene)
    run = property(lambda self: self.session.run)
    background = property(lambda self: self.session.results)
    stage = property(lambda self: self.board.stage)

    def look(self, **changes):
        self.session.apply(lambda space: space.looking(**changes))

    def present(self, screen):
        self.session.taking(modes.present)(screen)

    def trigger(self, command):
        self.menus.actions[command].trigger()


class Pointer:
    """Positions are in the units of the view's figure, plus an offset in pixels."""

    def __init__(self, view):
        self.view, self.held, self.position = view, NONE, QPointF()

    def _send(self, kind, button):
        target = self.view.viewport()
        screen = target.mapToGlobal(self.position)
        QApplication.sendEvent(
            target, QMouseEvent(kind, self.position, screen, button, self.held, PLAIN)
        )

    def _go(self, x, y, offset):
        self.position = QPointF(*self.view.frame.to_page(x, y)) + QPointF(*offset)

    def move(self, x, y, offset=(0, 0)):
        self._go(x, y, offset)
        self._send(QEvent.Type.MouseMove, NONE)

    def press(self, x, y, offset=(0, 0), kind=QEvent.Type.MouseButtonPress):
        self._go(x, y, offset)
        self.held = LEFT
        self._send(kind, LEFT)

    def release(self):
        self.held = NONE
        self._send(QEvent.Type.MouseButtonRelease, LEFT)

    def drag(self, start, *stops):
        self.press(*start)
        for stop in stops:
            self.move(*stop)
        self.release()

    def double_click(self, x, y):
        self.drag((x, y))
        self.press(x, y, kind=QEvent.Type.MouseButtonDblClick)
        self.release()

    def scroll(self, x, y, notches, phase=Qt.ScrollPhase.NoScrollPhase):
        self._go(x, y, (0, 0))
        turn = QPoint(0, round(120 * notches))
        event = QWheelEvent(self.position, self.position, QPoint(), turn, NONE, PLAIN, phase, False)
        QApplication.sendEvent(self.view.viewport(), event)


def press(window, *keys):
    for each in keys:
        combination = QKeySequence(each)[0]
        QTest.keyClick(
            window.focusWidget() or window, combination.key(), combination.keyboardModifiers()
        )


def type_into(field, text):
    field.setFocus()
    field.selectAll()
    field.insert(text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def settle(window):
    """Wait until the background work is done and shown."""
    deadline = time.monotonic() + 120
    QApplication.processEvents()
    while window.session.busy:
        assert time.monotonic() < deadline
        QApplication.processEvents()
    QApplication.processEvents()
