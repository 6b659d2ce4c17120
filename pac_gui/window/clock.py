"""The timers behind playback and a lesson's actions and motion."""

import time

from PySide6.QtCore import QObject, Qt, QTimer

from ..workspace import playback, teaching
from ..workspace.state import Workspace
from .session import Session

FRAME_MS = 16


class Clock(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._owed, self._ticked = session, 0.0, 0.0
        self._player = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._player.timeout.connect(self._tick)
        self._action = QTimer(self)
        self._action.timeout.connect(lambda: session.apply(teaching.next_frame))
        self._mover = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._mover.timeout.connect(self._move)
        self._moved = 0.0

    def follow(self, space: Workspace) -> None:
        if not space.playing:
            self._player.stop()
        elif not self._player.isActive():
            self._owed, self._ticked = 1.0, time.perf_counter()
            self._player.start()
        if not (space.teaching and space.teaching.frames):
            self._action.stop()
        elif not self._action.isActive():
            self._action.start(round(1000 * space.teaching.seconds))
        if not (space.teaching and (motion := space.teaching.motion)):
            self._mover.stop()
        elif not motion.elapsed:
            self._moved = time.perf_counter()
            self._mover.start()

    def _move(self) -> None:
        before, self._moved = self._moved, time.perf_counter()
        self._session.taking(teaching.move)(self._moved - before)

    def _tick(self) -> None:
        now = time.perf_counter()
        self._owed += min(now - self._ticked, 0.25) * self._session.workspace.speed
        self._ticked, arrived = now, int(self._owed)
        self._owed -= arrived
        if arrived:
            self._session.apply(lambda space: playback.arrive(space, arrived))
