"""The many-runs results, computed in short slices between frames.

No threads: a slice ends before the next event, and dropping a generator cancels its work.
"""

import time
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import InputError, Scene
from pac_model.failure_curve import Curve, refine
from pac_model.guarantee import UNBOUNDED_REACH, horizon
from pac_model.many_runs import Replay, Trials

from ..figures.charts import reach

SLICE_SECONDS = 0.003
SETTLE_MS = 30  # work waits for a drag to pause, since each move would throw it away
REPORT_SECONDS = 0.1


class Background(QObject):
    """`many` and `failure` are None unless they belong to the current scene."""

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.failure: Curve | None = None
        self.no_failure = ""  # why there can be no curve
        self._scene: Scene | None = None
        self._replay: Replay | None = None
        self._replay_key: Any = None
        self._replaying: Scene | None = None
        self._curve_key: Any = None
        self._jobs: dict[str, Iterator[Any]] = {}
        self._reported, self._playing = 0.0, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def many(self) -> Trials | None:
        """In playback these may be a few samples behind, which is better than blinking."""
        latest, scene = self._replay and self._replay.latest, self._scene
        if not (latest and scene and latest.scene.epsilon == scene.epsilon):
            return None
        lag = 5 + scene.m // 10 if self._playing else 0
        return latest if 0 <= scene.m - latest.scene.m <= lag else None

    def follow(self, scene: Scene, *, runs: int, curve: bool, playing: bool) -> None:
        """Start, keep or drop each job, as what it depends on has changed or not."""
        self._scene, self._playing, settle = scene, playing, False
        key = (scene.experiment, runs) if runs else None
        if key != self._replay_key:
            self._replay_key, self._replaying, settle = key, None, True
            self._replay = Replay(scene, runs) if runs else None
            self._jobs.pop("runs", None)
        # In playback a job is left to finish, or at speed none ever would.
        if not (playing and "runs" in self._jobs):
            self._catch_up()
        # A curve with no bound reaches to m. It does so in leaps, or playback would restart it.
        end = reach(scene, UNBOUNDED_REACH // 2) if curve and horizon(scene) == scene.m else 0
        curve_key = (scene.experiment, scene.epsilon, scene.delta, end) if curve else None
        if curve_key != self._curve_key:
            self._curve_key, self.failure, self.no_failure, settle = curve_key, None, "", True
            self._jobs.pop("curve", None)
            if curve:
                self._jobs["curve"] = refine(scene.replace(m=end))
        if settle:
            self._timer.start(SETTLE_MS)
        elif "runs" in self._jobs and not self._timer.isActive():
            self._slice()  # most steps of m are done in one, and the histogram never blinks

    def _catch_up(self) -> None:
        scene, old = self._scene, self._replaying
        same = scene and old and (old.m, old.epsilon) == (scene.m, scene.epsilon)
        if self._replay and scene and not same:
            self._replaying = scene
            self._jobs["runs"] = self._replay.at(scene)

    def _slice(self) -> bool:
        """Work for a moment, runs first, and say whether a job ended."""
        deadline, ended = time.perf_counter() + SLICE_SECONDS, False
        while self._jobs and time.perf_counter() < deadline:
            name = "runs" if "runs" in self._jobs else "curve"
            try:
                self.failure = next(self._jobs[name]) or self.failure
            except (StopIteration, InputError) as end:
                self.no_failure = self.no_failure or (str(end) if name == "curve" else "")
                del self._jobs[name]
                ended = True
                self._catch_up()
        if self._jobs:
            self._timer.start(0)
        return ended

    def _work(self) -> None:
        if self._slice() or time.perf_counter() - self._reported > REPORT_SECONDS:
            self._reported = time.perf_counter()
            self.progressed.emit()

    def stop(self) -> None:
        self._jobs.clear()
        self._timer.stop()
