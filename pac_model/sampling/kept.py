"""The samples of many runs, kept while the target moves, since they do not move with it."""

from functools import lru_cache

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..densities import Mixture
from ..ragged import Samples
from ..scene import Scene
from ..theory.sides import depths
from ..work import Steps
from . import sample, streams

MOST_SAMPLES, FEWEST_RUNS = 1 << 19, 16
PILOT = 4096
NEAR = 5  # samples of a run that are looked at on each side; it has none with chance e^−NEAR


class KeptRuns:
    """Arrays are indexed [sample, run], so that the first m of every run lie together."""

    def __init__(self, density: Mixture, seed: int, runs: int) -> None:
        self._density, self.runs, dims = density, runs, density.domain.dims
        self._streams = [streams.Stream(seed, number) for number in (streams.POINTS, streams.FLIPS)]
        room = sum(length for _, length in streams.chunks(0, MOST_SAMPLES // runs))
        self._points, self._coins = np.empty((dims, room, runs)), np.empty((room, runs))
        #: The points as shares of the domain's longer side, in floats that are quick to scan.
        self._rough = np.empty((dims, room, runs), dtype=np.float32)
        self._drawn = [0, 0]  # points, and coins
        self._sorted: tuple[int, np.ndarray] | None = None

    def has(self, scene: Scene) -> bool:
        return min(self._drawn[: 1 + scene.noisy]) >= scene.m

    def draw(self, scene: Scene) -> Steps[None]:
        domain = self._density.domain
        for which in range(1 + scene.noisy):
            for start, length in streams.chunks(self._drawn[which], scene.m):
                words, some = (
                    self._streams[which].words(0, self.runs, start, length),
                    slice(start, start + length),
                )
                words = words.reshape(self.runs, length).T.ravel()
                if which:
                    self._coins[some] = streams.uniform(words).reshape(length, -1)
                else:
                    at = self._density.place(streams.uniform(words, domain.dims))
                    self._points[:, some] = at.reshape(len(at), length, -1)
                    rough = (at - domain.array[0]) / max(domain.size)
                    self._rough[:, some] = rough.reshape(len(at), length, -1)
                self._drawn[which] = start + length
                yield

    def _seen(self, scene: Scene, at: Ints | slice) -> tuple[Floats, Flags]:
        every = self._points.reshape(len(self._points), -1)
        points = every[:, at] if isinstance(at, slice) else every.take(at, axis=1)
        labels = scene.truth.contains(points)
        if scene.noisy:
            labels = sample.flipped(scene, labels, self._coins.ravel()[at])
        return points, labels

    def extremes(self, scene: Scene) -> Floats:
        """Each run's least depth on each side. A few samples tell how deep it is worth looking."""
        sides, rooms, m = scene.hypothesis_class.sides, dict(scene.rooms), scene.m
        found, doubtful = np.full((len(sides), self.runs), np.inf), np.arange(self.runs)
        if m > 4 * NEAR:
            count = min(FEWEST_RUNS * m, PILOT)
            pilot, rank = depths(sides, *self._seen(scene, slice(count))), NEAR * count // m + 2
            ceilings = np.partition(pilot, rank)[:, rank]
            for side, most, own in zip(sides, ceilings.tolist(), found, strict=True):
                flips = scene.noise_negative if side.label else scene.noise_positive
                least = side.span(room)[0] if (room := rooms.get(side)) and not flips else -np.inf
                at = np.flatnonzero(
                    side.roughly_between(self._rough[:, :m], least, most, scene.domain)
                )
                points, labels = self._seen(scene, at)
                wanted = labels if side.label else ~labels
                runs = at.astype(np.int32).compress(wanted) % self.runs
                np.minimum.at(own, runs, side.depths(points).compress(wanted))
            doubtful = np.flatnonzero((found > ceilings[:, None]).any(axis=0))
        whole = depths(
            sides, *self._seen(scene, (doubtful[:, None] + self.runs * np.arange(m)).ravel())
        )
        found[:, doubtful] = whole.reshape(len(sides), len(doubtful), m).min(axis=2, initial=np.inf)
        return np.minimum(found, sample.placed_extremes(scene)) if scene.placed else found

    def beside_ends(self, scene: Scene) -> Samples:
        """On the line, each run's samples just before and just after each end of the target."""
        if not (self._sorted and self._sorted[0] == scene.m):
            # Complex numbers sort by their real part first, so one search serves every run.
            rows = np.sort(self._points[0, : scene.m].T, axis=1)
            self._sorted = scene.m, (np.arange(self.runs)[:, None] + 1j * rows).ravel()
        assert scene.target.boxes is not None
        (starts, ends), run = scene.target.boxes[:, 0], np.arange(self.runs)[:, None]
        cuts = np.sort(np.append(starts, np.nextafter(ends, np.inf)))
        after = np.searchsorted(self._sorted[1], run + 1j * cuts)
        at = np.clip(np.hstack([after - 1, after]), run * scene.m, (run + 1) * scene.m - 1)
        points = self._sorted[1].take(at.ravel()).imag[None]
        return Samples(points, scene.target.contains(points), np.full(self.runs, at.shape[1]))


_kept = lru_cache(maxsize=2)(KeptRuns)


def kept_runs(scene: Scene, runs: int) -> KeptRuns | None:
    """As many of these runs as are worth keeping at the scene's m."""
    count = min(runs, MOST_SAMPLES >> max(scene.m - 1, 511).bit_length())
    return _kept(scene.mixture, scene.seed, count) if count >= FEWEST_RUNS else None
