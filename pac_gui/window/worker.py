"""A second process, so that the window never waits for matplotlib or for a large file."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import wait
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import Scene
from pac_model.limits import InputError

from ..export import jobs
from .spawning import CONTEXT, spawn

#: Takes a job's result, or None and the reason that there is none.
Done = Callable[[Any, str], object]


def _ask(pipe: Any, ended: int, *request: Any) -> Any:
    """On a thread, since a large job or answer takes long to pass."""
    try:
        # On Windows, a process that is killed as it starts leaves the pipe open.
        if pipe not in wait([pipe, ended]):
            raise EOFError
        pipe.recv()
        pipe.send(request)
        answer, error = pipe.recv()
    except (EOFError, OSError):
        raise InputError("The process that was doing it has ended.") from None
    if error:
        raise error
    return answer


class Worker(QObject):
    """Runs one job at a time. A new job cancels the one before."""

    progressed = Signal(float)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._process: Any = None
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
        if not (self._process and self._process.is_alive()):
            self._start()
        self._number += 1
        request = self._number, job, arguments
        self._job = self._asker.submit(_ask, self._pipe, self._process.sentinel, *request), done
        self._timer.start()

    def _start(self) -> None:
        self._kill()
        self._shared = CONTEXT.RawArray("d", 2)
        self._process, self._pipe = spawn(jobs.serve, self._shared)
        self._asker = ThreadPoolExecutor(1)

    def cancel(self) -> None:
        if self._job:
            self._shared[1] = self._number
            if not self._job[0].cancel() and self._risky:
                self._kill()
        self._job = None
        self._timer.stop()

    def stop(self) -> None:
        """At once, whatever it is doing."""
        idle = not self.busy  # then it has no file open, and may take its time to free its memory
        self.cancel()
        self._kill(0 if idle else None)

    def _kill(self, patience: float | None = None) -> None:
        """A parser, or a user's learner, never looks to see that it has been cancelled."""
        if self._process:
            self._process.kill()
            self._process.join(patience)
            self._asker.shutdown(cancel_futures=True)
            self._pipe.close()
            self._process = None

    def _poll(self) -> None:
        assert self._job
        future, done = self._job
        self.progressed.emit(self._shared[0])
        if future.done():
            self._job = None
            self._timer.stop()
            error = future.exception()
            done(None if error else future.result(), str(error or ""))
            if error and not isinstance(error, InputError):
                raise error

    def close(self) -> None:
        """Once a cancelled job has cleared away what it had written."""
        self.cancel()
        if self._process:
            self._asker.shutdown(cancel_futures=True)
        self._kill()
