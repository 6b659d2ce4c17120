"""Exports as jobs for another process, which reports progress and can be told to stop."""

import multiprocessing
import os
import signal
import threading
import traceback
from functools import partial
from typing import Any


class CancelledError(Exception):
    pass


def follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A window that is killed cannot shut its worker down.
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def serve(window: Any, shared: Any) -> None:
    """`shared` holds the share done, and the number of the last job that is cancelled."""

    def progress(number: int, done: float) -> None:
        shared[0] = done
        if shared[1] >= number:
            raise CancelledError

    follow_parent()
    while True:
        try:
            window.send("ready")
            number, job, arguments = window.recv()
        except (EOFError, OSError):
            return
        try:
            progress(number, 0)
            window.send((job(*arguments, partial(progress, number)), None))
        except Exception as error:
            error.add_note(traceback.format_exc())  # for the log: a traceback cannot be sent
            window.send((None, error))
