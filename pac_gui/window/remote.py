"""The window's end of the process in which a slow learner, or a user's, runs."""

import time
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import Run, Scene
from pac_model.files.learner_file import LearnerFile

from ..workspace import remote_work
from ..workspace.jobs import NAMES, Needs, Results, is_current, key_of
from ..workspace.remote_work import Report, ReportedRun
from .spawning import CONTEXT, spawn

POLL_MS = 4
PATIENCE = 2.0  # seconds for which a fit that is no longer wanted may go on


def _fit_of(scene: Scene) -> object:
    return scene.experiment, scene.run, scene.m, scene.epsilon


def _learner_of(scene: Scene) -> object:
    return scene.own, scene.domain, scene.concept, scene.hypotheses, scene.learner


class Remote(QObject):
    #: The stage's run has news; the many runs have; the learner has gone wrong; it is right again.
    reported, progressed, failed, recovered = Signal(), Signal(), Signal(str), Signal()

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
        (scene, needs), (many, failure, sweeps, refusals) = self._wanted, self._results

        def current(name: str, found: Any) -> Any:
            wanted = found and name in needs.charts
            return found if wanted and key_of(name, found.scene) == key_of(name, scene) else None

        many = many if many and is_current(many, scene, playing=needs.playing) else None
        failure = current("failure", failure)
        sweeps = {name: found for name, found in sweeps.items() if current(name, found)}
        if self.problem:
            lacking = {*NAMES} - {*sweeps, "runs" * bool(many), "failure" * bool(failure)}
            refusals = dict.fromkeys(lacking, "Your learner has stopped.")
        return Results(many, failure, sweeps, refusals)

    def run(self, scene: Scene, earlier: Run | None) -> Run:
        if earlier and not isinstance(earlier, ReportedRun):  # the window's own fit is the latest
            self._report = earlier.scene, remote_work.fitted(earlier)
        fitted, report = self._report or (scene, {})
        stale = _fit_of(fitted) != _fit_of(scene)
        usable = _learner_of(fitted) == _learner_of(scene) and not (stale and self.problem)
        return ReportedRun(scene, earlier, report if usable else {}, stale=stale)

    def follow(self, scene: Scene, needs: Needs) -> None:
        if scene.own != self._file:
            self.close()
            self._file, self.stopped = scene.own, False
            self._set_problem("")
        wanted = (scene, needs) if scene.slow else None
        if wanted != self._wanted:
            self._wanted = wanted
            if not self.stopped:
                self._ask()

    def _ask(self) -> None:
        if not self._process and self._wanted:
            self._number = CONTEXT.RawValue("q")
            self._process, self._pipe = spawn(remote_work.serve, self._number)
            self._sent = None
        if self._process:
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
        overdue = self._loaded and time.monotonic() - self._heard > PATIENCE
        if self._idle:
            self._timer.stop()
            self.progressed.emit()
        elif overdue and self._wanted is not self._sent:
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
            if self._file and news.refusals:
                self._fail(next(iter(news.refusals.values())))
            self.progressed.emit()
        elif self._sent and self._wanted:
            fitted, known = self._report or (self._sent[0], {})
            if kind == "run":  # the chart keeps its last curve until the new one comes
                same = _learner_of(fitted) == _learner_of(self._sent[0])
                known = {name: known[name] for name in known.keys() & {"history"} if same}
            self._report = self._sent[0], known | news
            self._set_problem("")
            self.reported.emit()

    def _set_problem(self, problem: str) -> None:
        had, self.problem = self.problem, problem
        if had and not problem:
            self.recovered.emit()

    def _fail(self, problem: str) -> None:
        if problem != self.problem:
            self._set_problem(problem)
            self.reported.emit()
            if not (self._wanted and self._wanted[1].playing):
                self.failed.emit(problem)

    def _give_up(self, words: str) -> None:
        self._kill()
        if isinstance(self._file, LearnerFile):
            self.stopped = True
            self._fail(f"{self._file.path.name} {words} Save it, or choose Run again.")
        else:
            self._fail(f"The learner {words}")

    def toggle(self) -> None:
        """Stop it if it is working, or else start it afresh."""
        if self.busy:
            self._give_up("was stopped.")
        elif self._wanted:
            self._kill()
            self.stopped, self._report, self._results = False, None, Results()
            self._set_problem("")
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
