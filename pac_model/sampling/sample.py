"""The points and labels of one run."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from ..arrays import Flags, Floats, frozen
from ..densities import Mixture
from ..densities.part import Placer
from ..scene import Scene
from ..theory.sides import depths
from ..theory.strips import Rooms
from ..work import Steps
from . import streams

Chunks = Sequence[tuple[int, int]]
KEPT_SAMPLES = 1 << 15


class _Drawn:
    """A run's draws from one stream, extended when asked and never redrawn."""

    def __init__(self, stream: streams.Stream, run: int, dims: int, place: Placer) -> None:
        self._stream, self._run, self._place = stream, run, place
        self._values = np.empty((dims, 0))
        self._count = 0

    def first(self, m: int) -> Floats:
        dims, room = len(self._values), m + streams.LONGEST_CHUNK
        if self._count < m and self._values.shape[1] < room:
            grown = np.empty((dims, max(room, 2 * self._count)))
            grown[:, : self._count] = self._values[:, : self._count]
            self._values = grown
        while self._count < m:
            some = list(islice(streams.chunks(self._count, m), 32))
            end = sum(some[-1])
            (words,) = self._stream.rows(range(self._run, self._run + 1), some, end - self._count)
            self._values[:, self._count : end] = self._place(streams.uniform(words, dims))
            self._count = end
        return frozen(self._values[:, :m])


@lru_cache(maxsize=4)
def _points(density: Mixture, seed: int, run: int, number: int) -> _Drawn:
    return _Drawn(streams.Stream(seed, number), run, density.domain.dims, density.place)


@lru_cache(maxsize=1)
def _coins(seed: int, run: int) -> _Drawn:
    return _Drawn(streams.Stream(seed, streams.FLIPS), run, 1, lambda u: u)


def points(scene: Scene) -> Floats:
    """The run's samples, with those placed by hand first."""
    drawn = _points(scene.mixture, scene.seed, scene.run, streams.POINTS).first(scene.m)
    return np.hstack([scene.placed_points, drawn]) if scene.placed else drawn


def fresh_points(scene: Scene, count: int) -> Floats:
    """Points from the test density that no learner has seen."""
    return _points(scene.test_mixture, scene.seed, scene.run, streams.TEST_POINTS).first(count)


def judging_points(density: Mixture, seed: int, count: int) -> Floats:
    """Other such points, on which the predictors of all runs are judged."""
    return _points(density, seed, 0, streams.JUDGING_POINTS).first(count)


def flipped(scene: Scene, labels: Flags, coins: Floats) -> Flags:
    return labels & (coins >= scene.noise_positive) | ~labels & (coins < scene.noise_negative)


def placed_extremes(scene: Scene) -> Floats:
    """The least depth on each side (a column) of the samples placed by hand."""
    placed = scene.placed_points
    given = depths(scene.hypothesis_class.sides, placed, scene.truth.contains(placed))
    return np.asarray(given.min(axis=1, initial=np.inf, keepdims=True))


def rooms(scene: Scene) -> Rooms:
    """Each side, with a shape that holds every sample that has its label."""
    own, flips = dict(scene.rooms), {True: scene.noise_negative, False: scene.noise_positive}
    sides = scene.hypothesis_class.sides
    return tuple((s, (None if flips[s.label] else own.get(s)) or scene.domain) for s in sides)


def cuts(scene: Scene) -> Floats:
    """On the line, each place from which the target's label is the other one, rising."""
    assert scene.target.boxes is not None
    starts, ends = scene.target.boxes[:, 0]
    return np.sort(np.append(starts, np.nextafter(ends, np.inf)))


def labelled(scene: Scene, at: Floats, coins: Callable[[], Floats]) -> Flags:
    """The observed labels of these points. Their coins are asked for only under noise."""
    labels = scene.truth.contains(at)
    return flipped(scene, labels, coins()) if scene.noisy else labels


def from_words(
    scene: Scene, words: streams.Words, flip_words: Callable[[], streams.Words]
) -> tuple[Floats, Flags]:
    """Points and their observed labels."""
    at = scene.mixture.place(streams.uniform(words, scene.domain.dims))
    return at, labelled(scene, at, lambda: streams.uniform(flip_words())[0])


def observed(scene: Scene, at: Floats, start: int, end: int) -> Flags:
    """The labels that the learner is given for this stretch of the run's samples `at`."""
    labels = scene.truth.contains(at[:, start:end])
    if scene.noisy:
        placed = len(scene.placed)
        skip = max(placed - start, 0)
        coins = _coins(scene.seed, scene.run).first(max(end - placed, 0))[0]
        labels[skip:] = flipped(scene, labels[skip:], coins[max(start - placed, 0) :])
    return labels


def _placed(density: Mixture, seed: int, runs: range, chunks: Chunks, width: int) -> Floats:
    words = streams.Stream(seed, streams.POINTS).rows(runs, chunks, width).ravel()
    return frozen(density.place(streams.uniform(words, density.domain.dims)))


def _coins_of(seed: int, runs: range, chunks: Chunks, width: int) -> Floats:
    words = streams.Stream(seed, streams.FLIPS).rows(runs, chunks, width).ravel()
    return frozen(streams.uniform(words).ravel())


#: A drag asks for the same few runs on every frame.
_placed_again, _coins_again = lru_cache(maxsize=4)(_placed), lru_cache(maxsize=4)(_coins_of)


def whole_runs(scene: Scene, runs: range, m: int) -> Steps[tuple[Floats, Flags]]:
    """The points (dims, runs, size) and labels (runs, size) of consecutive runs."""
    placed, dims = scene.placed_points, scene.domain.dims
    at, labels = [np.empty((dims, len(runs), 0))], [np.empty((len(runs), 0), dtype=bool)]
    if scene.placed:
        at.append(placed[:, None].repeat(len(runs), axis=1))
        labels.append(scene.truth.contains(placed)[None].repeat(len(runs), axis=0))
    once = runs.start or len(runs) * m > KEPT_SAMPLES
    place, toss = (_placed, _coins_of) if once else (_placed_again, _coins_again)
    chunks = streams.chunks(0, m)
    while some := tuple(islice(chunks, 32)):
        width = min(sum(some[-1]), m) - some[0][0]
        points = place(scene.mixture, scene.seed, runs, some, width)
        seen = labelled(scene, points, partial(toss, scene.seed, runs, some, width))
        at.append(points.reshape(dims, len(runs), -1))
        labels.append(seen.reshape(len(runs), -1))
        yield
    return np.concatenate(at, axis=2), np.concatenate(labels, axis=1)
