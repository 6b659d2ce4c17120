"""The many runs and the failure curve of the scene on show, as work that is done in slices."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from pac_model import InputError, Scene
from pac_model.failure_curve import Curve, refine
from pac_model.guarantee import UNBOUNDED_REACH, horizon
from pac_model.many_runs import Replay, Trials

from ..figures.charts import reach

SLICE_SECONDS = 0.003


class Needs(NamedTuple):
    runs: int = 0
    curve: bool = False
    playing: bool = False


class Results(NamedTuple):
    """Each is None unless it belongs to the current scene."""

    many: Trials | None = None
    failure: Curve | None = None
    no_many: str = ""  # why there can be none
    no_failure: str = ""


def curve_key(scene: Scene) -> tuple[Any, ...]:
    """All that its curve depends on, and last the m that it reaches to, if it has no bound."""
    # It reaches in leaps, or playback would restart it.
    end = reach(scene, UNBOUNDED_REACH // 2) if horizon(scene) == scene.m else 0
    return scene.experiment, scene.epsilon, scene.delta, end


def is_current(many: Trials, scene: Scene, *, playing: bool) -> bool:
    """In playback they may be a few samples behind, which is better than blinking."""
    lag = 5 + scene.m // 10 if playing else 0
    return many.scene.epsilon == scene.epsilon and 0 <= scene.m - many.scene.m <= lag


class Jobs:
    def __init__(self) -> None:
        self._failure: Curve | None = None
        self._refusals: dict[str, str] = {}
        self._scene: Scene | None = None
        self._replay: Replay | None = None
        self._replaying: Scene | None = None
        self._keys: dict[str, Any] = {"runs": None, "curve": None}
        self._jobs: dict[str, Iterator[Any]] = {}
        self._playing = False

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def counting(self) -> bool:
        return "runs" in self._jobs

    @property
    def results(self) -> Results:
        many, scene = self._replay.latest if self._replay else None, self._scene
        many = many if many and scene and is_current(many, scene, playing=self._playing) else None
        return Results(many, self._failure, *(self._refusals.get(name, "") for name in self._keys))

    def follow(self, scene: Scene, needs: Needs) -> bool:
        """Start, keep or drop each job, and say whether one has to start afresh."""
        self._scene, self._playing = scene, needs.playing
        keys: dict[str, Any] = {"runs": (scene.experiment, needs.runs) if needs.runs else None}
        keys["curve"] = curve_key(scene) if needs.curve else None
        changed, self._keys = [name for name in keys if keys[name] != self._keys[name]], keys
        for name in changed:
            self._jobs.pop(name, None)
            self._refusals.pop(name, None)
        if "runs" in changed:
            self._replay, self._replaying = Replay(scene, needs.runs) if needs.runs else None, None
        # In playback a job is left to finish, or at speed none ever would.
        if not (needs.playing and self.counting):
            self._catch_up()
        if "curve" in changed:
            self._failure = None
            if needs.curve:
                self._jobs["curve"] = refine(scene.replace(m=keys["curve"][-1]))
        return bool(changed)

    def _catch_up(self) -> None:
        scene, old = self._scene, self._replaying
        same = scene and old and (old.m, old.epsilon) == (scene.m, scene.epsilon)
        if self._replay and scene and not same:
            self._replaying = scene
            self._jobs["runs"] = self._replay.at(scene)
            self._refusals.pop("runs", None)

    def work(self) -> bool:
        """For a moment, runs first. Says whether a job ended."""
        deadline, ended = time.perf_counter() + SLICE_SECONDS, False
        while self._jobs and time.perf_counter() < deadline:
            name = "runs" if self.counting else "curve"
            try:
                self._failure = next(self._jobs[name]) or self._failure
            except (StopIteration, InputError) as end:
                if isinstance(end, InputError):
                    self._refusals[name] = str(end)
                del self._jobs[name]
                ended = True
                self._catch_up()
        return ended
