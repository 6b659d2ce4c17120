"""The window's end of the process in which a user's learner runs."""

import multiprocessing
import time
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import Run, Scene
from pac_model.files.learner_file import LearnerFile

from ..workspace import own_process
from ..workspace.jobs import Needs, Results, curve_key, is_current
from ..workspace.own_process import Report, ReportedRun

POLL_MS = 4
PATIENCE = 2.0  # seconds for which a fit that is no longer wanted may go on


def _fit_of(scene: Scene) -> object:
    return scene.experiment, scene.run, scene.m, scene.epsilon


class OwnHost(QObject):
    #: The stage's run has news; the many runs have; the learner has gone wrong.
    reported, progressed, failed = Signal(), Signal(), Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.problem, self.stopped = "", False
        self._process: Any = None
        self._file: object = None
        self._wanted: tuple[Scene, Needs] | None = None
        self._sent: tuple[Scene, Needs] | None = None
        self._report: tuple[Scene, Report] | None = None
        self._results = Results()
        self._idle = self._loaded = False
        self._heard = 0.0
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    @property
    def results(self) -> Results:
        if not self._wanted:
            return Results()
        (scene, needs), (many, failure, *_) = self._wanted, self._results
        same = many and many.scene.experiment == scene.experiment
        many = many if many and same and is_current(many, scene, playing=needs.playing) else None
        failure = failure if failure and curve_key(failure.scene) == curve_key(scene) else None
        return Results(many, failure, *[self.problem and "Your learner has stopped."] * 2)

    def run(self, scene: Scene, earlier: Run | None) -> Run:
        fitted, report = self._report or (scene, {})
        usable = (fitted.own, fitted.domain) == (scene.own, scene.domain)
        stale = _fit_of(fitted) != _fit_of(scene)
        return ReportedRun(
            scene, earlier, report if usable and not (stale and self.problem) else {}, stale=stale
        )

    def follow(self, scene: Scene, needs: Needs) -> None:
        if scene.own != self._file:
            self.close()
            self._file, self.stopped, self.problem = scene.own, False, ""
        if scene.own and (scene, needs) != self._wanted:
            self._wanted = scene, needs
            if not self.stopped:
                self._ask()

    def _ask(self) -> None:
        if not self._process:
            context = multiprocessing.get_context("spawn")  # a fork would copy Qt's state
            self._pipe, theirs = context.Pipe()
            self._number = context.RawValue("q")
            arguments = theirs, self._number
            self._process = context.Process(target=own_process.serve, args=arguments, daemon=True)
            self._process.start()
            theirs.close()
            self._idle = self._loaded = False
            self._sent = None
        self._number.value += 1
        self._timer.start()
        self._send()

    def _send(self) -> None:
        if self._idle and self._wanted and self._wanted is not self._sent:
            self._idle, self._sent, self._heard = False, self._wanted, time.monotonic()
            self._pipe.send((self._number.value, *self._wanted))

    def _poll(self) -> None:
        try:
            while self._process and self._pipe.poll():
                self._take(*self._pipe.recv())
            self._send()
        except (EOFError, OSError):
            self._process.join(0.05)
            code = self._process.exitcode
            self._give_up(f"ended its process{'' if code is None else f' (exit code {code})'}.")
        if self._idle:
            self._timer.stop()
            self.progressed.emit()
        elif (
            self._loaded
            and self._wanted is not self._sent
            and time.monotonic() - self._heard > PATIENCE
        ):
            self._kill()
            self._ask()

    def _take(self, kind: str, news: Any) -> None:
        self._heard = time.monotonic()
        if kind == "ready":
            self._idle = True
        elif kind == "loaded":
            self._loaded = True
        elif kind == "problem":
            self._fail(news)
        elif kind == "results":
            self._results = news
            if problem := news.no_many or news.no_failure:
                self._fail(problem)
            self.progressed.emit()
        elif self._sent:
            known = self._report[1] if self._report and kind == "more" else {}
            self._report, self.problem = (self._sent[0], known | news), ""
            self.reported.emit()

    def _fail(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.reported.emit()
            self.failed.emit(problem)

    def _give_up(self, words: str) -> None:
        assert isinstance(self._file, LearnerFile)
        self._kill()
        self.stopped = True
        self._fail(f"{self._file.path.name} {words} Save it, or choose Run again.")

    def toggle(self) -> None:
        """Stop it if it is working, or else start it afresh."""
        if self.busy:
            self._give_up("was stopped.")
        elif self._wanted:
            self._kill()
            self.stopped, self.problem, self._report, self._results = False, "", None, Results()
            self._ask()
            self.reported.emit()

    def _kill(self) -> None:
        self._timer.stop()
        if self._process:
            self._process.kill()
            self._process.join(1)
            self._pipe.close()
        self._process, self._loaded, self._idle = None, False, False

    def close(self) -> None:
        self._kill()
        self._wanted = self._report = None
        self._results = Results()
