"""The points and labels of one run."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from . import streams
from .box import Flags, Floats
from .densities import Mixture

if TYPE_CHECKING:
    from .scene import Scene


class _Drawn:
    """A run's draws from some streams, extended when asked and never redrawn."""

    def __init__(
        self, seed: int, run: int, numbers: tuple[int, ...], place: Callable[[Floats], Floats]
    ) -> None:
        self._streams = [streams.Stream(seed, number) for number in numbers]
        self._run, self._place = run, place
        self._values = np.empty((len(numbers), 0))
        self._count = 0

    def first(self, m: int) -> Floats:
        room = m + streams.LONGEST_CHUNK
        if self._count < m and self._values.shape[1] < room:
            grown = np.empty((len(self._streams), max(room, 2 * self._count)))
            grown[:, : self._count] = self._values[:, : self._count]
            self._values = grown
        while self._count < m:
            some = list(islice(streams.chunks(self._count, m), 32))
            words = [
                np.concatenate([stream.words(self._run, 1, *chunk) for chunk in some])
                for stream in self._streams
            ]
            end = self._count + len(words[0])
            self._values[:, self._count : end] = self._place(streams.uniform(np.stack(words)))
            self._count = end
        return self._values[:, :m]


@lru_cache(maxsize=3)
def _points(density: Mixture, seed: int, run: int, numbers: tuple[int, ...]) -> _Drawn:
    return _Drawn(seed, run, numbers[: density.domain.dims], density.place)


@lru_cache(maxsize=1)
def _coins(seed: int, run: int) -> _Drawn:
    return _Drawn(seed, run, streams.FLIPS, lambda u: u)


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


def flipped(scene: Scene, labels: Flags, coins: Floats) -> Flags:
    return labels ^ (coins < np.where(labels, scene.noise_positive, scene.noise_negative))


def observed(scene: Scene, at: Floats, start: int, end: int) -> Flags:
    """The labels that the learner is given for this stretch of the run's samples `at`."""
    labels = truth(scene, at[:, start:end])
    if scene.noisy:
        placed = len(scene.placed)
        skip = max(placed - start, 0)
        coins = _coins(scene.seed, scene.run).first(max(end - placed, 0))[0]
        labels[skip:] = flipped(scene, labels[skip:], coins[max(start - placed, 0) :])
    return labels
