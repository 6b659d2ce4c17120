"""Exports as jobs for another process, which reports progress and can be told to stop."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

_shared: Any = None  # the share done, the number of the last job that is cancelled, and the pid


class CancelledError(Exception):
    pass


def start(shared: Any) -> None:
    global _shared
    _shared = shared
    shared[2] = os.getpid()
    follow_parent()


def follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A window that is killed cannot shut its worker down.
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def run(number: int, job: Callable[..., Any], *arguments: Any) -> Any:
    def progress(done: float) -> None:
        _shared[0] = done
        if _shared[1] >= number:
            raise CancelledError

    progress(0)
    return job(*arguments, progress)
