"""A clicker's key for a blank screen, under any keyboard layout."""

import sys

from PySide6.QtGui import QAction, QKeyEvent

from ..widgets import held

#: A clicker presses where a US keyboard has "." or B. These are each system's codes for the two.
PLACES = {"linux": (60, 56), "win32": (52, 48), "darwin": (47, 11)}


def blank_by_place(event: QKeyEvent, blank: QAction) -> None:
    """For a key that no shortcut and no control in a window has taken."""
    place = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    pressed = not held(event) and place in PLACES.get(sys.platform, ()) and blank.isEnabled()
    event.setAccepted(pressed)
    if pressed:
        blank.trigger()
