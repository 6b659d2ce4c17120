"""The samples of many runs, kept while the target moves, since they do not move with it."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..densities import Mixture
from ..ragged import Samples
from ..scene import Scene
from ..theory.sides import Side, depths
from ..work import Steps
from . import sample, streams
from .nearby import Nearest, Queues, Tiles

MOST_SAMPLES, FEWEST_RUNS = 1 << 19, 16
NEAR = 5  # samples of a run that are looked at on each side; it has none with chance e^−NEAR
#: How some samples are arranged, and how many of each run.
Plan = tuple[type[Queues | Tiles], int]


class KeptRuns:
    """Arrays are indexed [sample, run], so that the first m of every run lie together."""

    def __init__(self, density: Mixture, seed: int, runs: int) -> None:
        self._density, self.runs, dims = density, runs, density.domain.dims
        self._streams = [streams.Stream(seed, number) for number in (streams.POINTS, streams.FLIPS)]
        room = sum(length for _, length in streams.chunks(0, MOST_SAMPLES // runs))
        self._points, self._coins = np.empty((dims, room, runs)), np.empty((room, runs))
        self._drawn = [0, 0]  # points, and coins
        self._arranged: dict[Plan, Queues | Tiles] = {}
        self._arranging: dict[Plan, Steps[None]] = {}  # which outlasts a job that is dropped
        self._sorted: tuple[int, Floats] | None = None

    def _size(self, m: int) -> int:
        """How many samples of each run serve for this m, and for its neighbours."""
        return min(1 << max(m - 1, 0).bit_length(), self._points.shape[1])

    def _plan(self, scene: Scene) -> Plan:
        upright = all(side.upright for side in scene.hypothesis_class.sides)
        return Queues if upright else Tiles, self._size(scene.m)

    def _unarranged(self, scene: Scene) -> bool:
        wanted = scene.chosen_learner.from_extremes and scene.m > 4 * NEAR
        return bool(wanted) and self._plan(scene) not in self._arranged

    def has(self, scene: Scene) -> bool:
        drawn = min(self._drawn[: 1 + scene.noisy]) >= self._size(scene.m)
        return drawn and not self._unarranged(scene)

    def draw(self, scene: Scene) -> Steps[None]:
        dims, size = len(self._points), self._size(scene.m)
        for which in range(1 + scene.noisy):
            for start, length in streams.chunks(self._drawn[which], size):
                words = self._streams[which].words(0, self.runs, start, length)
                words, some = words.reshape(-1, length).T.ravel(), slice(start, start + length)
                if which:
                    self._coins[some] = streams.uniform(words).reshape(length, -1)
                else:
                    at = self._density.place(streams.uniform(words, dims))
                    self._points[:, some] = at.reshape(dims, length, -1)
                self._drawn[which] = start + length
                yield
        plan = self._plan(scene)
        while self._unarranged(scene):  # `yield from` would close the work along with this job
            work = self._arranging.pop(plan, None) or self._arrange(plan)
            next(work, None)
            self._arranging[plan] = work
            yield

    def _arrange(self, plan: Plan) -> Steps[None]:
        kind, size = plan
        points = self._points[:, :size]
        self._arranged[plan] = yield from kind.of(points.reshape(len(points), -1))

    def _labels(self, scene: Scene, points: Floats, at: Any) -> Flags:
        return sample.labelled(scene, points, lambda: self._coins.take(at))

    def extremes(self, scene: Scene) -> Floats:
        """Each run's least depth on each side. A run with no sample near a side is read whole."""
        sides, m = scene.hypothesis_class.sides, scene.m
        found, doubtful = np.full((len(sides), self.runs), np.inf), np.arange(self.runs)
        if m > 4 * NEAR:
            arranged, count = (
                self._arranged[self._plan(scene)],
                NEAR * self._size(m) * self.runs // m,
            )
            reached = [
                [self._read(scene, side, arranged.near(side, room, count), own)]
                for (side, room), own in zip(sample.rooms(scene), found, strict=True)
            ]
            doubtful = np.logical_or.reduce(found > reached).nonzero()[0]
        if len(doubtful):
            at = (doubtful[:, None] + self.runs * np.arange(m)).ravel()
            points = self._points.reshape(len(self._points), -1).take(at, axis=1)
            whole = depths(sides, points, self._labels(scene, points, at))
            found[:, doubtful] = whole.reshape(len(sides), len(doubtful), m).min(2, initial=np.inf)
        return np.minimum(found, sample.placed_extremes(scene)) if scene.placed else found

    def _read(self, scene: Scene, side: Side, nearest: Nearest, found: Floats) -> float:
        """Lower `found` until few runs are in doubt, and say to what depth all have been read."""
        while True:
            points, at, reached = next(nearest)
            counted = (self._labels(scene, points, at) == side.label) & (at < scene.m * self.runs)
            run = at.take(wanted := counted.nonzero()[0])
            run -= run // self.runs * self.runs  # several times quicker than %
            np.minimum.at(found, run, side.depths(points).take(wanted))
            if np.count_nonzero(found > reached) <= self.runs // 32:
                return reached

    def beside_ends(self, scene: Scene) -> Samples:
        """On the line, each run's samples just before and just after each end of the target."""
        m = scene.m
        if not (self._sorted and self._sorted[0] == m):
            self._sorted = m, np.sort(self._points[0, :m].T.copy()).ravel()
        rows, cuts = self._sorted[1], sample.cuts(scene)
        # A binary search of every run at once, for its last sample before each cut.
        firsts = np.arange(0, len(rows), m)[:, None]
        before, left = firsts.repeat(len(cuts), axis=1), m
        while half := left // 2:
            before += half * (rows.take(before + half) < cuts)
            left -= half
        at = np.concatenate([before, np.minimum(before + 1, firsts + m - 1)], axis=1)
        points = rows.take(at.ravel())[None]
        return Samples(points, scene.target.contains(points), np.full(self.runs, at.shape[1]))


_kept = lru_cache(maxsize=2)(KeptRuns)


def kept_runs(scene: Scene, runs: int) -> KeptRuns | None:
    """As many of these runs as are worth keeping at the scene's m."""
    count = min(runs, MOST_SAMPLES >> max(scene.m - 1, 511).bit_length())
    return _kept(scene.mixture, scene.seed, count) if count >= FEWEST_RUNS else None
