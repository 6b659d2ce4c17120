"""Playback: samples arriving at a steady rate."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from pac_model.failure import horizon
from pac_model.guarantee import guarantee
from pac_model.limits import MAX_COUNT

from .document import Document

SPEEDS = (1, 2, 4, 8, 20, 50, 200, 1000, 10_000, 100_000)
FRAME_MS = 16


class Player(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self.speed = document, 8
        self._owed = self._ticked = 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        if self._document.scene.m == MAX_COUNT:
            self._document.look(m=0)
        self._owed, self._ticked = 1.0, time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def halt(self) -> None:
        """Stop without a word, when the window is about to be refreshed or closed."""
        self._timer.stop()

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        self.changed.emit()

    def shift_speed(self, steps: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)])

    def go_to(self, m: int) -> None:
        self.pause()
        self._document.look(m=min(max(m, 0), MAX_COUNT))

    def step(self, samples: int) -> None:
        self.go_to(self._document.scene.m + samples)

    @property
    def bound(self) -> int | None:
        """The scene's bound, if there is one that can be played to."""
        size = guarantee(self._document.scene).sample_size
        return size if size and size <= MAX_COUNT else None

    def to_bound(self) -> None:
        if self.bound:
            self.go_to(self.bound)

    def _tick(self) -> None:
        now, scene = time.perf_counter(), self._document.scene
        self._owed += min(now - self._ticked, 0.25) * self.speed
        self._ticked, arrived = now, int(self._owed)
        if not arrived:
            return
        self._owed -= arrived
        # Playback rests once at the bound, which is the moment to look; Space then goes on.
        rest = min(self.bound or horizon(scene), MAX_COUNT)
        stop = rest if scene.m < rest else MAX_COUNT
        if scene.m + arrived >= stop:
            self.go_to(stop)
        else:
            self._document.look(m=scene.m + arrived)
