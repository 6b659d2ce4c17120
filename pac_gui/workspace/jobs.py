"""The many runs behind the charts of the scene on show, as work that is done in slices."""

import time
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from pac_model import InputError, Scene
from pac_model.failure_curve import Curve, refine
from pac_model.guarantee import UNBOUNDED_REACH, horizon
from pac_model.many_runs import Scored, Trials
from pac_model.replay import Replay
from pac_model.sweeps import Sweep, charted, refine_sweep

from ..figures.charts import reach
from ..figures.facts import SWEEPS

SLICE_SECONDS = 0.003
MOST_DRAFTED = 1 << 15  # with more samples, a frame has no room for other runs
NAMES = ("runs", "by-k", "by-m", "failure")  # in the order that they are worked on


class Needs(NamedTuple):
    charts: frozenset[str] = frozenset()
    runs: int = 0  # in the histogram
    playing: bool = False


class Results(NamedTuple):
    """Only what belongs to the current scene."""

    many: Trials | None = None
    failure: Curve | None = None
    sweeps: Mapping[str, Sweep] = MappingProxyType({})
    #: For a chart that cannot be made, why not.
    refusals: Mapping[str, str] = MappingProxyType({})


def key_of(name: str, scene: Scene) -> tuple[Any, ...]:
    """All that a chart's runs depend on, and last the m that they reach to."""
    if name in SWEEPS:
        scene = charted(scene, SWEEPS[name])
        return scene.experiment, scene.run, scene.m
    # With no bound a curve reaches in leaps, or playback would restart it.
    end = reach(scene, UNBOUNDED_REACH // 2) if horizon(scene) == scene.m else 0
    return scene.experiment, scene.epsilon, scene.delta, end


def is_current(many: Trials, scene: Scene, *, playing: bool) -> bool:
    """In playback they may be a few samples behind, which is better than blinking."""
    lag = 5 + scene.m // 10 if playing else 0
    same = (many.scene.experiment, many.scene.epsilon) == (scene.experiment, scene.epsilon)
    return same and 0 <= scene.m - many.scene.m <= lag


class Jobs:
    def __init__(self) -> None:
        self._found: dict[str, Any] = {}
        self._refusals: dict[str, str] = {}
        self._scene: Scene | None = None
        self._replay: Replay | None = None
        self._replaying: Scene | None = None
        self._keys: dict[str, Any] = {}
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
        many = None if "runs" in self._refusals else many
        sweeps = {name: self._found[name] for name in SWEEPS if name in self._found}
        return Results(many, self._found.get("failure"), sweeps, dict(self._refusals))

    def follow(self, scene: Scene, needs: Needs, draft: Scored | None = None) -> bool:
        """Start, keep or drop each job, and say whether one has to start afresh."""
        self._scene, self._playing = scene, needs.playing
        keys = {
            name: (scene.experiment, needs.runs) if name == "runs" else key_of(name, scene)
            for name in needs.charts
        }
        changed, self._keys = [n for n in NAMES if keys.get(n) != self._keys.get(n)], keys
        for name in changed:
            for table in (self._jobs, self._refusals, self._found):
                table.pop(name, None)
            if name == "runs":
                self._replay = Replay(scene, needs.runs) if name in keys else None
                self._replaying = None
                if self._replay and draft and len(draft[0]) <= needs.runs:
                    self._replay.report(scene, [draft])
            elif name in keys:
                self._jobs[name] = (
                    refine_sweep(charted(scene, SWEEPS[name]), SWEEPS[name])
                    if name in SWEEPS
                    else refine(scene.replace(m=keys[name][-1]))
                )
        # In playback a job is left to finish, or at speed none ever would.
        if not (needs.playing and self.counting):
            self._catch_up()
        return bool(changed)

    def _catch_up(self) -> None:
        scene, old = self._scene, self._replaying
        same = scene and old and (old.m, old.epsilon) == (scene.m, scene.epsilon)
        if self._replay and scene and not same:
            self._replaying = scene
            self._jobs["runs"] = self._replay.at(scene, drafts=not self._playing)
            self._refusals.pop("runs", None)

    def _has_result(self, name: str) -> bool:
        if name == "runs":
            latest = self._replay and self._replay.latest
            return bool(latest and latest.scene is self._replaying)
        return name in self._found and not getattr(self._found[name], "pending", False)

    def _can_draft(self, name: str) -> bool:
        return not self._has_result(name) if name == "runs" else self._found[name].drafting

    def _step(self, name: str) -> bool:
        """Says whether the job ended."""
        try:
            if found := next(self._jobs[name]):
                self._found[name] = found
        except (StopIteration, InputError) as end:
            if isinstance(end, InputError):
                self._refusals[name] = str(end)
                self._found.pop(name, None)
            del self._jobs[name]
            self._catch_up()
            return True
        return False

    def draft(self) -> None:
        """Within a frame: the bounds in any case, and a first result where that is quick."""
        scene, deadline = self._scene, time.perf_counter() + SLICE_SECONDS
        if "failure" in self._jobs and "failure" not in self._found:
            self._step("failure")
            deadline = time.perf_counter() + SLICE_SECONDS
        for name in ("runs", "failure") if scene and scene.m <= MOST_DRAFTED else ():
            while name in self._jobs and self._can_draft(name):
                if time.perf_counter() > deadline:
                    return
                self._step(name)

    def work(self) -> bool:
        """For a moment, on charts that have no result before the rest. Says whether a job ended."""
        deadline, ended = time.perf_counter() + SLICE_SECONDS, False
        while self._jobs and time.perf_counter() < deadline:
            ended |= self._step(min((n for n in NAMES if n in self._jobs), key=self._has_result))
        return ended
