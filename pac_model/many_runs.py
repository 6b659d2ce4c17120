"""The errors of many runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import betaincinv

from .arrays import Flags, Floats, Ints
from .concepts.learner import Learner, OwnLearner
from .error import Hypotheses, errors, fails
from .guarantee import probabilities
from .limits import check_count
from .sampling import sample
from .sampling.batch import BLOCK, SMALL_BLOCK, Batch, Records, Sieve, lower
from .scene import Scene
from .shapes import Shape
from .work import Progress, Steps, blocks, finish, in_threads

KEPT_HYPOTHESES = 100
#: The errors of some runs, and the first of their hypotheses.
Scored = tuple[Floats, Hypotheses]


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
    """Runs 0 to n − 1 of a scene."""

    scene: Scene
    learner: Learner
    errors: Floats
    _first: Sequence[Hypotheses]

    @staticmethod
    def join(scene: Scene, learner: Learner, pieces: Sequence[Scored]) -> Trials:
        first = tuple(hypotheses for _, hypotheses in pieces[:KEPT_HYPOTHESES])
        return Trials(scene, learner, np.concatenate([errors for errors, _ in pieces]), first)

    @cached_property
    def hypotheses(self) -> list[Shape | None]:
        """Those of the first hundred runs."""
        found: list[Shape | None] = []
        for piece in self._first:
            if len(found) < KEPT_HYPOTHESES and isinstance(piece, np.ndarray):
                each = np.moveaxis(piece.reshape(*piece.shape[:3], -1), 2, 0)
                found += map(self.scene.concept_class.from_boxes, each)
            elif len(found) < KEPT_HYPOTHESES:
                found += piece
        return found[:KEPT_HYPOTHESES]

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
        return {
            "runs": self.runs,
            "failures": self.failures,
            "interval": list(self.interval),
            "mean_error": float(self.errors.mean()),
            "probability": probabilities(self.scene, self.learner),
        }


def fit_each(
    scene: Scene, learner: Learner, runs: range, ms: Sequence[int], block: int
) -> Steps[list[Hypotheses]]:
    """For each m, the hypotheses of these runs, from about `block` samples at a time."""
    found: list[list[Any]] = [[] for _ in ms]
    for some in blocks(len(runs), max(1, block // max(*ms, 16))):
        points, labels = yield from sample.whole_runs(scene, runs[some.start : some.stop], max(ms))
        for m, own in zip(ms, found, strict=True):
            size = len(scene.placed) + m
            if learner.fit_together:
                own.append(learner.fit_together(points[..., :size], labels[:, :size], scene.domain))
                yield
                continue
            for row in range(len(some)):
                own.append(learner.fit(points[:, row, :size], labels[row, :size], scene.domain))
                yield
    return [np.concatenate(own, axis=2) if learner.fit_together else own for own in found]


def _scored(scene: Scene, found: Hypotheses) -> Scored:
    if isinstance(found, np.ndarray):
        return errors(scene, found), found[:, :, :KEPT_HYPOTHESES].copy()
    return errors(scene, found), found[:KEPT_HYPOTHESES]


def _block(sieve: Sieve, learner: Learner, runs: range) -> Steps[Scored]:
    scene = sieve.scene
    if not learner.from_extremes:
        (found,) = yield from fit_each(scene, learner, runs, [scene.m], sieve.block_size // 4)
        return _scored(scene, found)
    batch = Batch(sieve, runs)
    for _ in batch.settle(scene.m):
        yield
    return _scored(scene, learner.from_extremes(batch.extremes, scene.domain))


def trials(
    scene: Scene,
    runs: int = 1000,
    learner: OwnLearner | None = None,
    progress: Progress | None = None,
) -> Trials:
    """The exact errors of runs 0 to `runs` − 1, by the scene's learner or by your own."""
    check_count("runs", runs, least=1)
    chosen, sieve, pieces = scene.learner_for(learner), Sieve(scene, BLOCK), []
    size = min(8192, max(64, 10**8 // (scene.m + 1)), -(-runs // 2)) if chosen.batched else 50
    work = blocks(runs, size)
    for piece in in_threads((_block(sieve, chosen, some) for some in work), chosen.batched):
        pieces.append(piece)
        if progress:
            progress(len(pieces) / len(work))
    return Trials.join(scene, chosen, pieces)


class Replay:
    """Many runs whose records are kept, so that moving m draws only samples not yet seen."""

    KEPT_RUNS = 10_000  # more runs than this are drawn afresh, to keep memory flat

    def __init__(self, scene: Scene, runs: int) -> None:
        self.scene, self.runs = scene, runs
        self._sieve = Sieve(scene, SMALL_BLOCK)
        self._batches: dict[int, tuple[Batch, list[Records]]] = {}
        #: What the latest `at` has found so far.
        self.latest: Trials | None = None

    def at(self, scene: Scene) -> Steps[Trials]:
        """Fill in `latest` for this scene, which differs from the first in m or ε at most."""
        learner, pieces = scene.chosen_learner, []
        kept = learner.from_extremes if self.runs <= self.KEPT_RUNS else None
        self._sieve.scene = scene
        size = 500 if scene.m < 20_000 or kept else 64
        for some in blocks(self.runs, size if learner.batched else 25):
            if kept:
                extremes = yield from self._replayed(some, scene.m)
                pieces.append(_scored(scene, kept(extremes, scene.domain)))
            else:
                pieces.append((yield from _block(self._sieve, learner, some)))
            if not kept and len(pieces) % max(1, len(pieces) // 16) == 0:
                self.latest = Trials.join(scene, learner, pieces)
            yield
        self.latest = Trials.join(scene, learner, pieces)
        return self.latest

    def _replayed(self, runs: range, m: int) -> Steps[Floats]:
        if runs.start not in self._batches:
            self._batches[runs.start] = Batch(self._sieve, runs), []
        batch, found = self._batches[runs.start]
        for records in batch.draw(m, beyond=True):
            found.append(records)
            yield
        extremes = batch.initial.copy()
        if found:
            found[:] = [Records(*map(np.hstack, zip(*found, strict=True)))]
            seen = found[0].indices < m
            lower(extremes, found[0].rows.compress(seen), found[0].depths.compress(seen, axis=1))
        return extremes


def trials_here(scene: Scene, runs: int) -> Trials:
    """`trials` on the caller's own thread, for the window, which must have no others."""
    return finish(Replay(scene, runs).at(scene))
