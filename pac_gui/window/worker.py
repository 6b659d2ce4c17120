"""A second process, so that the window never waits for matplotlib or for a large file."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import Scene
from pac_model.limits import InputError

from ..export import jobs

#: Takes a job's result, or None and the reason that there is none.
Done = Callable[[Any, str], object]


class Worker(QObject):
    """Runs one job at a time. A new job cancels the one before."""

    progressed = Signal(float)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._pool: ProcessPoolExecutor | None = None
        self._shared: Any = None
        self._job: tuple[Future[Any], Done] | None = None
        self._number, self._risky = 0, False
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def submit(self, done: Done, job: Callable[..., Any], *arguments: Any) -> None:
        self.cancel()
        self._risky = any(isinstance(each, Scene) and each.own for each in arguments)
        if not self._pool:
            context = multiprocessing.get_context("spawn")  # a fork would copy Qt's state
            self._shared = context.RawArray("d", 3)
            self._pool = ProcessPoolExecutor(1, context, jobs.start, (self._shared,))
        self._number += 1
        try:
            self._job = self._pool.submit(jobs.run, self._number, job, *arguments), done
        except BrokenExecutor:
            self._pool = None
            self.submit(done, job, *arguments)
        self._timer.start()

    def cancel(self) -> None:
        if self._job:
            self._shared[1] = self._number
            if not self._job[0].cancel() and self._risky:
                self._kill()
        self._job = None
        self._timer.stop()

    def stop(self) -> None:
        """At once, whatever it is doing."""
        self.cancel()
        self._kill()

    def _kill(self) -> None:
        """A parser, or a user's learner, never looks to see that it has been cancelled."""
        if self._pool:
            if pid := int(self._shared[2]):  # one that has yet to start will see it
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGTERM)
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None

    def _poll(self) -> None:
        assert self._job
        future, done = self._job
        self.progressed.emit(self._shared[0])
        if future.done():
            self._job = None
            self._timer.stop()
            error = future.exception()
            problem = (
                "The process that was doing it has ended."
                if isinstance(error, BrokenExecutor)
                else error
            )
            done(None if error else future.result(), str(problem or ""))
            if error and not isinstance(error, InputError | BrokenExecutor):
                raise error

    def close(self) -> None:
        self.cancel()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
