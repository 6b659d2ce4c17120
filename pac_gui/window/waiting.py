"""Waiting for work on a very large input, while the window goes on painting.

Input is held back meanwhile, so the caller can treat the wait as a plain call.
"""

import gc
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog

from pac_model import InputError

from .worker import Worker

T = TypeVar("T")
QUIET_SECONDS, BEAT_SECONDS = 0.7, 0.005
TURN_SECONDS = 0.0005  # for a thread, since painting must wait its turn at every call to Python
USUAL_TURN_SECONDS = sys.getswitchinterval()
LARGE_FILE = 200_000  # bytes that can be read between two frames, or nearly


def _wait(words: str, ended: Callable[[float], bool], *, cancellable: bool = True) -> None:
    """`ended` may take so many seconds to answer."""
    start, dialog = time.monotonic(), None
    try:
        while not ended(BEAT_SECONDS):
            if not dialog and time.monotonic() - start > QUIET_SECONDS:
                dialog = QProgressDialog(words, "Cancel", 0, 0, QApplication.activeWindow())
                if not cancellable:
                    dialog.setCancelButton(None)
                dialog.setWindowTitle("PAC Lab")
                dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
                dialog.show()
            flag = QEventLoop.ProcessEventsFlag
            QApplication.processEvents(flag.AllEvents if dialog else flag.ExcludeUserInputEvents)
            if cancellable and dialog and dialog.wasCanceled():
                raise InputError("cancelled, and nothing has changed")
    finally:
        if dialog:
            dialog.hide()
            dialog.deleteLater()


_threads: list[Thread] = []


def is_waiting() -> bool:
    return bool(_threads)


def _collect_again() -> None:
    """Only once no thread is left, since a collection there could destroy Qt's objects."""
    _threads[:] = [thread for thread in _threads if thread.is_alive()]
    if _threads:
        QTimer.singleShot(100, _collect_again)
    else:
        gc.enable()
        sys.setswitchinterval(USUAL_TURN_SECONDS)


def in_thread(words: str, work: Callable[[], T], *, cancellable: bool = True) -> T:
    """For work that spends its time in NumPy or on a disk. If cancelled it runs on, unheeded."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    def ended(seconds: float) -> bool:
        thread.join(seconds)
        return not thread.is_alive()

    gc.disable()
    sys.setswitchinterval(TURN_SECONDS)
    _threads.append(thread := Thread(target=run, daemon=True))
    thread.start()
    try:
        _wait(words, ended, cancellable=cancellable)
    finally:
        _collect_again()
    return future.result()


def _plainly(job: Callable[..., T], arguments: tuple[Any, ...], _progress: object) -> T:
    gc.disable()  # a million rows would set it off again and again, to no purpose
    return job(*arguments)


def in_process(
    words: str, job: Callable[..., T], *arguments: Any, worker: Worker | None = None
) -> T:
    """For a parser, which no thread could interrupt. A `worker` keeps its process for more."""
    own, answers = worker or Worker(None), list[tuple[T, str]]()
    own.submit(lambda *answer: answers.append(answer), _plainly, job, arguments)

    def ended(seconds: float) -> bool:
        time.sleep(0 if answers else seconds)
        return bool(answers)

    try:
        _wait(words, ended)
    finally:
        if not (worker and answers):
            own.stop()
    found, problem = answers[0]
    if problem:
        raise InputError(problem)
    return found
