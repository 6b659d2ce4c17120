"""Figures on the screen."""

import PySide6.QtWidgets  # noqa: F401  # pyqtgraph binds to whichever Qt is imported first
