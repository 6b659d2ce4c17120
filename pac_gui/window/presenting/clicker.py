"""A clicker's key for a blank screen, under any keyboard layout."""

import sys

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QWidget

from ..widgets import held

#: A clicker presses where a US keyboard has "." or B. These are each system's codes for the two.
PLACES = {"linux": (60, 56), "win32": (52, 48), "darwin": (47, 11)}


class BlankKey(QObject):
    """Sees only the keys that no shortcut and no control in the window has taken."""

    def __init__(self, window: QWidget, blank: QAction) -> None:
        super().__init__(window)
        self._blank = blank
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent) or held(event):
            return False
        place = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
        pressed = place in PLACES.get(sys.platform, ()) and self._blank.isEnabled()
        if pressed:
            self._blank.trigger()
        return pressed
