"""The points and labels of one run."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from . import streams
from .box import Flags, Floats, frozen
from .densities import Mixture
from .densities.part import Placer

if TYPE_CHECKING:
    from .scene import Scene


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
            some = islice(streams.chunks(self._count, m), 32)
            words = np.concatenate([self._stream.words(self._run, 1, *chunk) for chunk in some])
            end = self._count + len(words)
            self._values[:, self._count : end] = self._place(streams.uniform(words, dims))
            self._count = end
        return frozen(self._values[:, :m])


@lru_cache(maxsize=3)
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


def truth(scene: Scene, at: Floats) -> Flags:
    inside = scene.target.contains(at)
    return inside & ~scene.hole.contains(at) if scene.hole else inside


def _flipped(scene: Scene, labels: Flags, coins: Floats) -> Flags:
    return labels ^ (coins < np.where(labels, scene.noise_positive, scene.noise_negative))


def from_words(
    scene: Scene, words: streams.Words, flip_words: Callable[[], streams.Words]
) -> tuple[Floats, Flags]:
    """Points and their observed labels. The flips' words are drawn only under noise."""
    at = scene.mixture.place(streams.uniform(words, scene.game.dims))
    labels = truth(scene, at)
    return at, _flipped(scene, labels, streams.uniform(flip_words())[0]) if scene.noisy else labels


def observed(scene: Scene, at: Floats, start: int, end: int) -> Flags:
    """The labels that the learner is given for this stretch of the run's samples `at`."""
    labels = truth(scene, at[:, start:end])
    if scene.noisy:
        placed = len(scene.placed)
        skip = max(placed - start, 0)
        coins = _coins(scene.seed, scene.run).first(max(end - placed, 0))[0]
        labels[skip:] = _flipped(scene, labels[skip:], coins[max(start - placed, 0) :])
    return labels
