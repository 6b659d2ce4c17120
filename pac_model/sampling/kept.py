"""The samples of many runs, kept while the target moves, since they do not move with it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats
from ..densities import Mixture
from ..ragged import Samples
from ..scene import Scene
from ..shapes import Shape
from ..theory.sides import Side, depths, reaching
from ..work import Steps
from . import sample, streams

MOST_SAMPLES, FEWEST_RUNS = 1 << 19, 16
COLUMNS = 64  # of tiles, and as many rows
NEAR = 5  # samples of a run that are looked at on each side; it has none with chance e^−NEAR


class Tiles(NamedTuple):
    """Samples in equal groups of neighbours, with a box round each group."""

    points: Floats  # (dims, tiles, samples)
    at: NDArray[np.int32]  # where each sample was before
    lo: Floats
    hi: Floats


def tiled(points: Floats) -> Steps[Tiles]:
    """A few samples come twice, to fill the last tiles."""
    dims, count = points.shape
    at = points[0].argsort().astype(np.int32)
    at = np.pad(at, (0, -count % COLUMNS**2), "edge").reshape(COLUMNS, -1)
    columns = points[0].take(at[:, [0, -1]]).repeat(COLUMNS, axis=0)
    yield
    if dims == 2:
        at = np.take_along_axis(at, points[1].take(at).argsort(axis=1), axis=1)
        yield
    at = at.reshape(COLUMNS**2, -1)
    grouped = points.take(at, axis=1)
    ends = np.array([columns, grouped[-1][:, [0, -1]]][-dims:])
    return Tiles(grouped, at, ends[..., 0].copy(), ends[..., 1].copy())


class KeptRuns:
    """Arrays are indexed [sample, run], so that the first m of every run lie together."""

    def __init__(self, density: Mixture, seed: int, runs: int) -> None:
        self._density, self.runs, dims = density, runs, density.domain.dims
        self._streams = [streams.Stream(seed, number) for number in (streams.POINTS, streams.FLIPS)]
        room = sum(length for _, length in streams.chunks(0, MOST_SAMPLES // runs))
        self._points, self._coins = np.empty((dims, room, runs)), np.empty((room, runs))
        self._drawn = [0, 0]  # points, and coins
        #: By the samples of each run that they hold. Tiling outlasts a job that is dropped.
        self._tiles: dict[int, Tiles] = {}
        self._tiling: dict[int, Steps[None]] = {}
        self._sorted: tuple[int, Floats] | None = None

    def _size(self, m: int) -> int:
        """How many samples of each run serve for this m, and for its neighbours."""
        return min(1 << max(m - 1, 0).bit_length(), self._points.shape[1])

    def _lacks_tiles(self, scene: Scene) -> bool:
        wanted = scene.chosen_learner.from_extremes and scene.m > 4 * NEAR
        return bool(wanted) and self._size(scene.m) not in self._tiles

    def has(self, scene: Scene) -> bool:
        drawn = min(self._drawn[: 1 + scene.noisy]) >= self._size(scene.m)
        return drawn and not self._lacks_tiles(scene)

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
        while self._lacks_tiles(scene):  # `yield from` would close the tiling along with this job
            tiling = self._tiling.pop(size, None) or self._tile(size)
            next(tiling, None)
            self._tiling[size] = tiling
            yield

    def _tile(self, size: int) -> Steps[None]:
        points = self._points[:, :size]
        self._tiles[size] = yield from tiled(points.reshape(len(points), -1))

    def _labels(self, scene: Scene, points: Floats, at: Any) -> Flags:
        return sample.labelled(scene, points, lambda: self._coins.take(at))

    def extremes(self, scene: Scene) -> Floats:
        """Each run's least depth on each side. A run with no sample near a side is read whole."""
        sides, m = scene.hypothesis_class.sides, scene.m
        found, doubtful = np.full((len(sides), self.runs), np.inf), np.arange(self.runs)
        if m > 4 * NEAR:
            rows = zip(sample.rooms(scene), found, strict=True)
            reached = np.array([[self._read_near(scene, *pair, own)] for pair, own in rows])
            doubtful = np.logical_or.reduce(found > reached).nonzero()[0]
        if len(doubtful):
            at = (doubtful[:, None] + self.runs * np.arange(m)).ravel()
            points = self._points.reshape(len(self._points), -1).take(at, axis=1)
            whole = depths(sides, points, self._labels(scene, points, at))
            found[:, doubtful] = whole.reshape(len(sides), len(doubtful), m).min(2, initial=np.inf)
        return np.minimum(found, sample.placed_extremes(scene)) if scene.placed else found

    def _read_near(self, scene: Scene, side: Side, room: Shape | None, found: Floats) -> float:
        """Lower `found` by the tiles nearest the side, and say to what depth they hold all."""
        tiles, reached = self._tiles[self._size(scene.m)], -np.inf
        count = NEAR * COLUMNS**2 // scene.m + 1
        floors = side.floors(tiles.lo, tiles.hi, room)
        ranked = np.sort(floors)
        while np.count_nonzero(found > reached) > self.runs // 32:
            before, reached = reached, reaching(ranked, count)
            near = ((floors >= before) & (floors < reached)).nonzero()[0]
            points = tiles.points.take(near, axis=1).reshape(len(tiles.points), -1)
            at, count = tiles.at.take(near, axis=0).ravel(), 2 * count
            counted = (self._labels(scene, points, at) == side.label) & (at < scene.m * self.runs)
            wanted = counted.nonzero()[0]
            run = at.take(wanted)
            run -= run // self.runs * self.runs  # several times quicker than %
            np.minimum.at(found, run, side.depths(points.take(wanted, axis=1)))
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
