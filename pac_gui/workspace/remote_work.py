"""The process in which a slow learner or a user's runs, and the run made of its reports."""

import time
from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from pac_model import InputError, Run, Scene
from pac_model.concepts.learner import Learner
from pac_model.files.learner_file import LearnerFile
from pac_model.shapes.predictor import Predictor, Sketch

from ..export.jobs import follow_parent
from .jobs import Jobs, Needs, Results

REPORT_SECONDS = 0.1
#: Attributes of a Run, by name.
Report = dict[str, Any]
_JUDGED = ("mistakes", "false_negative", "false_positive", "error", "failed", "exact")


def _no_fit(*_: object) -> None:
    return None


_ELSEWHERE = Learner("your own", _no_fit)


class ReportedRun(Run):
    """Its hypothesis is the one last reported, and is judged here against the scene as it is."""

    def __init__(self, scene: Scene, earlier: Run | None, report: Report, *, stale: bool) -> None:
        shape = report.get("hypothesis")
        sketched = isinstance(shape, Sketch)  # only the predictor itself could be judged
        super().__init__(
            scene, earlier, Learner("reported", lambda *_: None if sketched else shape)
        )
        self.known, self.stale = "hypothesis" in report, stale
        self.history = report.get("history", (np.array([scene.m]), np.array([self.error])))
        if sketched or not self.known:
            self.test = np.empty((scene.domain.dims, 0)), np.empty(0, dtype=bool)
            vars(self).update(report)
        if sketched and stale:
            self.mistakes = int((self.predict(self.tally.points) != self.tally.labels).sum())


def fitted(run: Run) -> Report:
    shape, scene = run.hypothesis, run.scene
    if not isinstance(shape, Predictor):
        return {"hypothesis": shape}
    names = [*_JUDGED, "training_error", *scene.layers & {"test"}]
    drawn = shape.sketch(scene.view or scene.domain)
    return {name: getattr(run, name) for name in names} | {"hypothesis": drawn}


def _portable(results: Results) -> Results:
    """Without the user's objects, which the window must not unpickle."""
    many = results.many
    first = many.first if many and many.drawn else ()
    return results._replace(many=many and replace(many, learner=_ELSEWHERE, first=first))


def _work(jobs: Jobs, scene: Scene, needs: Needs) -> Iterator[tuple[str, Any] | None]:
    """The stage first, then its chart, then the many runs. Each is dropped if the scene changes."""
    if isinstance(scene.own, LearnerFile):
        scene.own.load()
    yield "loaded", None
    if not (scene.m or scene.placed):
        return
    run = Run(scene)
    yield "run", fitted(run)
    try:
        yield "more", {"history": run.history}
    except InputError as error:
        yield "problem", str(error)
    jobs.follow(scene, needs)
    reported = 0.0
    while True:
        ended = jobs.work() or not jobs.busy
        if ended or time.perf_counter() - reported > REPORT_SECONDS:
            reported = time.perf_counter()
            yield "results", _portable(jobs.results)
        if not jobs.busy:
            return
        yield None


def serve(window: Connection, wanted: Any) -> None:
    """The window sends only when told "ready", so it never waits on a stuck learner."""
    follow_parent()
    jobs = Jobs()
    while True:
        window.send(("ready", None))
        try:
            number, scene, needs = window.recv()
            for message in _work(jobs, scene, needs):
                if message:
                    window.send(message)
                # While the scene keeps changing, the stage still gets each fit that was begun.
                if wanted.value != number and message != ("loaded", None):
                    break
        except EOFError:
            return
        except InputError as error:
            window.send(("problem", str(error)))
