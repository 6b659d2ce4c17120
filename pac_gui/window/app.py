"""Starting the application."""

import contextlib
import gc
import logging
import os
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QEvent, QStandardPaths, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from pac_model.files.disk import private_folder
from pac_model.scene import Scene

from ..lessons.lesson import Lesson
from ..workspace.on_disk import OnDisk
from .dialogs import small
from .display import ADVICE
from .main import MainWindow


def _explain_fatal(kind: QtMsgType, _: object, message: str) -> None:
    """Qt's warnings at start-up blame the wrong library, so only its last word is acted on."""
    if kind == QtMsgType.QtFatalMsg:
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        words = f"pac-lab: cannot open a window on display {display}; is it running? {ADVICE}"
        print(words, file=sys.stderr, flush=True)
        os._exit(2)


def report_exceptions(window: MainWindow, log: Path) -> None:
    """Log whatever goes wrong unexpectedly, say so, and carry on."""

    def report(kind: type[BaseException], error: BaseException, trace: object) -> None:
        with contextlib.suppress(OSError):
            private_folder(log.parent)  # a traceback can quote the user's data
            handler = RotatingFileHandler(log, maxBytes=10**6, backupCount=1, encoding="utf-8")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            record = {"msg": "unexpected", "exc_info": (kind, error, trace)}
            handler.handle(logging.makeLogRecord(record))
            handler.close()
            log.chmod(0o600)
        cause = f"{kind.__name__}: {str(error)[:200]}"
        window.tell(f"Something went wrong ({cause}). The details are in {log}.")

    sys.excepthook = report


class Application(QApplication):
    #: macOS hands over a file from the Finder as an event, and not as an argument.
    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def application() -> Application:
    qInstallMessageHandler(_explain_fatal)
    # Unless Qt knows the arguments, macOS offers each as a file to open, our own script first.
    made = QApplication.instance() or Application(["pac-lab", *sys.argv])
    qInstallMessageHandler(None)
    assert isinstance(made, Application)
    made.setApplicationName("pac-lab")
    made.setStyle("Fusion")
    return made


def complain(words: str) -> None:
    """For a launch that has no terminal to say it in."""
    application()
    small.ask(None, words, "Close")


def launch(found: Scene | Lesson, file: OnDisk | None, *, theme: str | None, present: bool) -> int:
    app = application()
    place = QStandardPaths.StandardLocation.AppLocalDataLocation
    home = Path(QStandardPaths.writableLocation(place))
    with contextlib.suppress(OSError):
        private_folder(home)
    window = MainWindow(found, file, home, theme)
    report_exceptions(window, home / "errors.log")
    # Ctrl+C in the terminal ends the process at once; unsaved work is offered back next time.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if file:
        window.files.remember(file.path)
    app.file_opened.connect(window.files.open)
    window.show()
    if present:
        window.menus.actions["present"].trigger()
    QTimer.singleShot(0, window.files.offer_recovery)
    gc.freeze()  # so that no later collection walks through all that was imported
    gc.enable()
    return app.exec()
