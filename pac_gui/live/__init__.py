"""Figures on the screen."""

import PySide6.QtWidgets  # pyqtgraph binds to whichever Qt is imported first
