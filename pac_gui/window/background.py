"""The many-runs results, computed in short slices between frames.

A slice ends before the next event, and dropping a generator cancels its work.
"""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import Scene
from pac_model.many_runs import Scored

from ..workspace.jobs import Jobs, Needs, Results

SETTLE_MS = 30  # refining waits for a drag to pause, since each move would throw it away
REPORT_SECONDS = 0.1


class Background(QObject):
    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._reported = Jobs(), 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    @property
    def results(self) -> Results:
        return self._jobs.results

    def follow(self, scene: Scene, needs: Needs, draft: Scored | None) -> None:
        if self._jobs.follow(scene, needs, draft):
            self._jobs.draft()
            self._timer.start(SETTLE_MS)
        elif self._jobs.counting:
            self._jobs.draft()  # most steps of m are done at once, and the histogram never blinks
            if not self._timer.isActive():
                self._timer.start(0)

    def _slice(self) -> bool:
        ended = self._jobs.work()
        if self._jobs.busy:
            self._timer.start(0)
        return ended

    def _work(self) -> None:
        if self._slice() or time.perf_counter() - self._reported > REPORT_SECONDS:
            self._reported = time.perf_counter()
            self.progressed.emit()

    def stop(self) -> None:
        self._jobs = Jobs()
        self._timer.stop()
