"""The errors of many runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import betaincinv

from . import sample, streams
from .batch import SMALL_BLOCK, Batch, Records, Sieve, lower
from .box import Box, Flags, Floats, Ints, stack
from .error import errors, fails
from .guarantee import probabilities
from .limits import InputError, check_count
from .scene import Scene
from .work import Progress, Steps, blocks, in_threads

#: Takes points, of shape (m, 2) or (m,), and their labels; returns ((x0, x1), (y0, y1)), None or h.
Learner = Callable[[Floats, Flags], Any]


def interval(failures: Any, runs: int) -> tuple[Any, Any]:
    """The 95% Clopper–Pearson interval for a chance."""
    low = betaincinv(np.maximum(failures, 1), runs - failures + 1, 0.025)
    high = betaincinv(failures + 1, np.maximum(runs - failures, 1), 0.975)
    return np.where(failures > 0, low, 0.0), np.where(failures < runs, high, 1.0)


def next_of(runs: Ints, after: int) -> int:
    """The first of these rising runs that comes after another, wrapping round to the first."""
    return int(runs[np.searchsorted(runs, after, side="right") % len(runs)])


@dataclass(frozen=True, eq=False)
class Trials:
    """Runs 0 to n − 1 of a scene. `hypotheses` holds the first hundred, as an array of boxes."""

    scene: Scene
    errors: Floats
    hypotheses: Floats
    own_learner: bool = False

    @staticmethod
    def join(scene: Scene, pieces: Sequence[tuple[Floats, Floats]], own: bool = False) -> Trials:
        boxes = np.concatenate([boxes for _, boxes in pieces[:100]], axis=2)[:, :, :100]
        return Trials(scene, np.concatenate([errors for errors, _ in pieces]), boxes, own)

    @property
    def runs(self) -> int:
        return len(self.errors)

    @property
    def failed(self) -> Flags:
        return fails(self.errors, self.scene.epsilon)

    @property
    def failures(self) -> int:
        return int(self.failed.sum())

    @property
    def interval(self) -> tuple[float, float]:
        low, high = interval(self.failures, self.runs)
        return float(low), float(high)

    def next_failed(self, after: int) -> int | None:
        """The next failed run, wrapping round to the first."""
        failed = np.flatnonzero(self.failed)
        return next_of(failed, after) if len(failed) else None

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab trials --json`."""
        chances = probabilities(self.scene)
        return {
            "runs": self.runs,
            "failures": self.failures,
            "interval": list(self.interval),
            "mean_error": float(self.errors.mean()),
            "probability": dict.fromkeys(chances) if self.own_learner else chances,
        }


def fit_each(
    scene: Scene, runs: range, ms: Sequence[int], learner: Learner | None = None
) -> Steps[Floats]:
    """The hypotheses of runs, one fit at a time: run after run, each at every m in `ms`."""
    game, placed, most = scene.game, scene.placed_points, max(ms)
    source, flips = (streams.Stream(scene.seed, n) for n in (streams.POINTS, streams.FLIPS))
    found: list[Box | None] = []
    for some in blocks(len(runs), max(1, SMALL_BLOCK // 4 // max(most, 16))):
        at = np.empty((game.dims, len(some), len(scene.placed) + most))
        labels = np.empty(at.shape[1:], dtype=bool)
        at[:, :, : len(scene.placed)] = placed[:, None]
        labels[:, : len(scene.placed)] = sample.truth(scene, placed)
        for start, length in streams.chunks(0, most):
            chunk = runs[some.start], len(some), start, length
            points, seen = sample.from_words(
                scene, source.words(*chunk), partial(flips.words, *chunk)
            )
            into = slice(len(scene.placed) + start, len(scene.placed) + start + length)
            at[:, :, into] = points.reshape(game.dims, len(some), -1)[:, :, : most - start]
            labels[:, into] = seen.reshape(len(some), -1)[:, : most - start]
            yield
        for row in range(len(some)):
            for m in ms:
                size = len(scene.placed) + m
                points, seen = at[:, row, :size], labels[row, :size]
                if learner:
                    found.append(_ask(scene, learner, points, seen))
                else:
                    found.append(game.fit(points, seen, scene.learner, scene.domain))
                yield
    return stack(found, game.dims)


def _ask(scene: Scene, learner: Learner, points: Floats, labels: Flags) -> Box | None:
    answer = learner((points[0] if len(points) == 1 else points.T).copy(), labels.copy())
    try:
        box = scene.game.as_hypothesis(answer, scene.domain)
        if np.isnan(box).any():
            raise ValueError
    except (TypeError, ValueError, KeyError):
        raise InputError(f"the learner returned {answer!r}, not a {scene.concept}") from None
    return Box.first(box)


def _scored(scene: Scene, boxes: Floats) -> tuple[Floats, Floats]:
    return errors(scene, boxes), boxes[:, :, :100].copy()


def _block(sieve: Sieve, runs: range, learner: Learner | None) -> Steps[tuple[Floats, Floats]]:
    scene = sieve.scene
    if learner or not scene.game.by_extremes(scene.learner):
        return _scored(scene, (yield from fit_each(scene, runs, [scene.m], learner)))
    batch = Batch(sieve, runs)
    for _ in batch.settle(scene.m):
        yield
    return _scored(scene, batch.hypotheses(batch.extremes))


def trials(
    scene: Scene, runs: int = 1000, learner: Learner | None = None, progress: Progress | None = None
) -> Trials:
    """The exact errors of runs 0 to `runs` − 1, by the scene's learner or by your own."""
    check_count("runs", runs, least=1)
    quick = not learner and scene.game.by_extremes(scene.learner)
    size = min(8192, max(64, 10**8 // (scene.m + 1)), -(-runs // 2)) if quick else 50
    sieve, pieces, work = Sieve(scene), [], blocks(runs, size)
    for piece in in_threads((_block(sieve, some, learner) for some in work), None if quick else 1):
        pieces.append(piece)
        if progress:
            progress(len(pieces) / len(work))
    return Trials.join(scene, pieces, learner is not None)


class Replay:
    """Many runs whose records are kept, so that moving m draws only samples not yet seen."""

    KEPT_RUNS = 10_000  # more runs than this are drawn afresh, to keep memory flat

    def __init__(self, scene: Scene, runs: int) -> None:
        self.scene, self.runs = scene, runs
        self._sieve = Sieve(scene, SMALL_BLOCK)
        self._batches: dict[int, tuple[Batch, list[Records]]] = {}
        #: What the latest `at` has found so far.
        self.latest: Trials | None = None

    def at(self, scene: Scene) -> Steps[None]:
        """Fill in `latest` for this scene, which differs from the first in m or ε at most."""
        quick = scene.game.by_extremes(scene.learner)
        kept = quick and self.runs <= self.KEPT_RUNS
        pieces = []
        self._sieve.scene = scene
        for some in blocks(self.runs, (500 if scene.m < 20_000 or kept else 64) if quick else 25):
            if kept:
                pieces.append(_scored(scene, (yield from self._replayed(some, scene.m))))
            else:
                pieces.append((yield from _block(self._sieve, some, None)))
            if not kept and len(pieces) % max(1, len(pieces) // 16) == 0:
                self.latest = Trials.join(scene, pieces)
            yield
        self.latest = Trials.join(scene, pieces)

    def _replayed(self, runs: range, m: int) -> Steps[Floats]:
        if runs.start not in self._batches:
            self._batches[runs.start] = Batch(self._sieve, runs), []
        batch, found = self._batches[runs.start]
        for records in batch.draw(m, beyond=True):
            found.append(records)
            yield
        extremes = batch.initial.copy()
        if found:
            found[:] = [
                Records(
                    np.concatenate([each.rows for each in found]),
                    np.concatenate([each.indices for each in found]),
                    np.hstack([each.depths for each in found]),
                )
            ]
            seen = found[0].indices < m
            lower(extremes, found[0].rows.compress(seen), found[0].depths.compress(seen, axis=1))
        return batch.hypotheses(extremes)
