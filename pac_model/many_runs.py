"""The errors of many runs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any

import numpy as np
import scipy

from .arrays import Flags, Floats, Ints
from .concepts.learner import Hypotheses, Learner, OwnLearner, some_of
from .error import errors_in_steps, fails, is_estimate
from .fitting import fit_all
from .guarantee import probabilities
from .limits import MAX_COUNT, check_count
from .sampling import sample
from .sampling.sieve import BLOCK, Sieve, beside_ends, round_ends
from .scene import Scene
from .shapes import Shape
from .shapes.predictor import Predictor
from .work import Progress, Steps, blocks, in_threads

KEPT_HYPOTHESES = 100
SAMPLES_A_PIECE = 60  # with fewer, sorting whole runs is quicker than sifting them
#: The errors of some runs, and the first of their hypotheses.
Scored = tuple[Floats, Hypotheses]


def interval(failures: Any, runs: int) -> tuple[Any, Any]:
    """The 95% Clopper–Pearson interval for a chance."""
    low = scipy.special.betaincinv(np.maximum(failures, 1), runs - failures + 1, 0.025)
    high = scipy.special.betaincinv(failures + 1, np.maximum(runs - failures, 1), 0.975)
    return np.where(failures > 0, low, 0.0), np.where(failures < runs, high, 1.0)


@lru_cache(maxsize=64)
def one_interval(failures: int, runs: int) -> tuple[float, float]:
    low, high = interval(failures, runs)
    return float(low), float(high)


def next_of(runs: Ints, after: int) -> int:
    """The first of these rising runs that comes after another, wrapping round to the first."""
    return int(runs[np.searchsorted(runs, after, side="right") % len(runs)])


def _predictors(pieces: Sequence[Hypotheses]) -> list[Predictor]:
    listed = (shape for piece in pieces if isinstance(piece, list) for shape in piece)
    return [shape for shape in listed if isinstance(shape, Predictor)]


@dataclass(frozen=True, eq=False)
class Trials:
    """Runs 0 to n − 1 of a scene."""

    scene: Scene
    learner: Learner
    errors: Floats
    #: The hypotheses of the first runs, in pieces.
    first: Sequence[Hypotheses]
    #: False if the errors are estimates, as a predictor's may be.
    exact: bool = True
    #: How many runs there will be, while these are only the first.
    goal: int = 0

    @staticmethod
    def join(scene: Scene, learner: Learner, pieces: Sequence[Scored], goal: int = 0) -> Trials:
        first = tuple(hypotheses for _, hypotheses in pieces[:KEPT_HYPOTHESES])
        exact = not any(is_estimate(scene, shape) for shape in _predictors(first))
        found = np.concatenate([errors for errors, _ in pieces])
        return Trials(scene, learner, found, first, exact, goal * (goal > len(found)))

    @cached_property
    def hypotheses(self) -> list[Shape | None]:
        """Those of the first hundred runs."""
        shapes = chain.from_iterable(map(self.scene.hypothesis_class.shapes, self.first))
        return list(islice(shapes, KEPT_HYPOTHESES))

    @property
    def drawn(self) -> bool:
        """Whether its hypotheses are all shapes with outlines."""
        return not _predictors(self.first)

    @property
    def runs(self) -> int:
        return len(self.errors)

    @property
    def failed(self) -> Flags:
        return fails(self.errors, self.scene.epsilon)

    @cached_property
    def failures(self) -> int:
        return int(np.count_nonzero(self.failed))

    @property
    def interval(self) -> tuple[float, float]:
        return one_interval(self.failures, self.runs)

    def next_failed(self, after: int) -> int | None:
        """The next failed run, wrapping round to the first."""
        failed = np.flatnonzero(self.failed)
        return next_of(failed, after) if len(failed) else None

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab trials --json`."""
        return {
            "runs": self.runs,
            "exact": self.exact,
            "failures": self.failures,
            "interval": list(self.interval),
            "mean_error": float(self.errors.mean()),
            "probability": probabilities(self.scene, self.learner),
        }


def fit_each(
    scene: Scene, learner: Learner, runs: range, ms: Sequence[int], block: int
) -> Steps[list[Scored]]:
    """From about `block` samples at a time. Within a piece, the errors are for each m in turn."""
    pieces: list[Scored] = []
    sizes = [len(scene.placed) + m for m in ms]
    block = block if learner.most == MAX_COUNT else 600  # a search costs far more a sample
    for some in blocks(len(runs), max(1, block // max(sum(ms), 16))):
        if pieces:  # never after the last, or a frame's deadline could throw a finished draft away
            yield
        points, labels = yield from sample.whole_runs(scene, runs[some.start : some.stop], max(ms))
        found = yield from fit_all(scene, learner, points, labels, sizes)
        kept = KEPT_HYPOTHESES * (runs[some.start] < KEPT_HYPOTHESES)
        pieces.append((yield from scored(scene, found, kept)))
    return pieces


def scored(scene: Scene, found: Hypotheses, kept: int = KEPT_HYPOTHESES) -> Steps[Scored]:
    return (yield from errors_in_steps(scene, found)), some_of(found, slice(kept))


def needs_only_ends(scene: Scene, learner: Learner) -> bool:
    """Whether the samples on either side of each end of the target decide the hypothesis."""
    plain = scene.m and scene.target.pieces <= 10 and not (scene.noisy or scene.placed)
    return bool(learner.skips_stretches and plain)


def sieve_for(scene: Scene, learner: Learner, block: int, runs: int) -> Sieve:
    worthwhile = needs_only_ends(scene, learner) and scene.m > SAMPLES_A_PIECE * scene.target.pieces
    return Sieve(scene, block, runs * scene.m, round_ends(scene) if worthwhile else ())


def score_block(sieve: Sieve, learner: Learner, runs: range) -> Steps[list[Scored]]:
    scene = sieve.scene
    found: Hypotheses
    if learner.from_extremes:
        found = learner.from_extremes((yield from sieve.extremes(runs)), scene.domain)
    elif learner.fit_together and sieve.own_rooms:
        found = learner.fit_together(
            beside_ends(scene, (yield from sieve.extremes(runs))), scene.domain
        )
    else:
        return (yield from fit_each(scene, learner, runs, [scene.m], sieve.block_size // 4))
    return [(yield from scored(scene, found))]


def trials(
    scene: Scene,
    runs: int = 1000,
    learner: OwnLearner | None = None,
    progress: Progress | None = None,
) -> Trials:
    """The exact errors of runs 0 to `runs` − 1, by the scene's learner or by your own."""
    check_count("runs", runs, least=1)
    chosen, pieces = scene.learner_for(learner), []
    sieve = sieve_for(scene, chosen, BLOCK, runs)
    sifted = chosen.from_extremes or sieve.own_rooms
    shared = chosen.batched and not (sifted and runs * scene.m < 2 * BLOCK)
    most, threads = min(8192, max(64, 10**8 // (scene.m + 1))), 1 + shared
    rounds = math.ceil(runs / most / threads)  # of equal jobs, so that the threads end together
    work = blocks(runs, math.ceil(runs / rounds / threads) if chosen.batched else 50)
    jobs = (score_block(sieve, chosen, some) for some in work)
    for done, found in enumerate(in_threads(jobs, shared), 1):
        pieces += found
        if progress:
            progress(done / len(work))
    return Trials.join(scene, chosen, pieces)
