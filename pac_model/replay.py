"""Many runs for a window: a few at once, the rest in steps, and nothing drawn twice."""

from dataclasses import replace

import numpy as np

from .arrays import Floats
from .concepts.learner import Hypotheses, Learner
from .error import effort, errors_by_radius
from .limits import MAX_COUNT
from .many_runs import (
    KEPT_HYPOTHESES,
    Scored,
    Trials,
    fit_each,
    needs_only_ends,
    score_block,
    scored,
    sieve_for,
)
from .sampling.batch import Batch, Records, lower
from .sampling.kept import KeptRuns, kept_runs
from .sampling.sieve import SMALL_BLOCK, Sieve
from .scene import Scene
from .shapes.disc import Disc, Discs
from .work import Steps, blocks, finish

FRAME_EFFORT = 4000  # microseconds of weighing that a frame has room for
DRAFT_SAMPLES = 1 << 14


def draft_runs(scene: Scene, samples: int, fits: int = 1) -> int:
    """How many runs a frame has room for, if each has so many samples and is fitted so often."""
    learner = scene.chosen_learner
    fitted = 100 if learner.batched else 10 if learner.most == MAX_COUNT else 3
    weighed = int(FRAME_EFFORT / 3 / effort(scene))
    count = min(fitted * (1 + 3 * (fits > 1)), weighed) // fits
    count = min(count, DRAFT_SAMPLES // max(samples, 1), 100)
    return count if count > 2 else 0  # fewer would say nothing


def drafted_with_run(scene: Scene) -> int:
    """How many runs to fit along with the one on show; none if a frame has room for them all."""
    return 0 if needs_only_ends(scene, scene.chosen_learner) else draft_runs(scene, scene.m)


def _skimmed(scene: Scene, learner: Learner, kept: KeptRuns) -> Steps[Scored]:
    found: Hypotheses
    if learner.from_extremes:
        found = learner.from_extremes(kept.extremes(scene), scene.domain)
    else:
        assert learner.fit_together
        found = learner.fit_together(kept.beside_ends(scene), scene.domain)
    if isinstance(found, Discs) and (errors := errors_by_radius(scene, found)) is not None:
        return errors, found[:KEPT_HYPOTHESES]
    return (yield from scored(scene, found))


def _weighs_at_once(scene: Scene, runs: int) -> bool:
    few = scene.hypothesis_class.shape_type is Disc and all(
        p.kind != "cells" for p in scene.density
    )
    return (24 if few else runs) * effort(scene) <= FRAME_EFFORT


class Replay:
    """Its records are kept, so that moving m draws only samples not yet seen."""

    RECORDED_RUNS = 10_000  # more runs than this are drawn afresh, to keep memory flat

    def __init__(self, scene: Scene, runs: int) -> None:
        self.scene, self.runs = scene, runs
        self._sieve = Sieve(scene, SMALL_BLOCK)
        self._batches: dict[int, tuple[Batch, list[Records]]] = {}
        #: What the latest `at` has found so far.
        self.latest: Trials | None = None

    def report(self, scene: Scene, pieces: list[Scored]) -> None:
        """These first runs become the `latest`, unless more are known."""
        found = Trials.join(scene, scene.chosen_learner, pieces, self.runs)
        if not (self.latest and self.latest.scene is scene and self.latest.runs >= found.runs):
            self.latest = found

    def at(self, scene: Scene, *, drafts: bool = False) -> Steps[None]:
        """Fill in `latest` for this scene, which differs from the first in m or ε at most."""
        learner, known = scene.chosen_learner, self.latest
        if known and not known.goal and known.scene.m == scene.m:  # no error depends on ε
            self.latest = replace(known, scene=scene)
            return
        drafts = drafts and not self._batches  # with records, all the runs are as quick as a few
        skims = learner.from_extremes or needs_only_ends(scene, learner)
        kept = kept_runs(scene, self.runs) if skims else None
        kept = kept if kept and (drafts or kept.runs == self.runs) else None
        ready = kept and kept.has(scene) and _weighs_at_once(scene, kept.runs)
        if drafts and not ready and (count := min(draft_runs(scene, scene.m), self.runs)):
            pieces = yield from fit_each(scene, learner, range(count), [scene.m], SMALL_BLOCK)
            self.report(scene, pieces)
            yield
        if kept:
            yield from kept.draw(scene)
            self.report(scene, [(yield from _skimmed(scene, learner, kept))])
            if kept.runs == self.runs:
                return
            yield
        yield from self._in_blocks(scene, learner)

    def _in_blocks(self, scene: Scene, learner: Learner) -> Steps[None]:
        recorded = learner.from_extremes if self.runs <= self.RECORDED_RUNS else None
        sieve, pieces = sieve_for(scene, learner, SMALL_BLOCK, self.runs), []
        size = 500 if scene.m < 20_000 or recorded else 64
        size = 2 if scene.slow else size if learner.batched else 25
        for done, some in enumerate(blocks(self.runs, size), 1):
            if recorded:
                extremes = yield from self._replayed(some, scene.m)
                pieces.append((yield from scored(scene, recorded(extremes, scene.domain))))
            else:
                pieces += yield from score_block(sieve, learner, some)
            if not recorded and done % max(1, done // 16) == 0:
                self.report(scene, pieces)
            yield
        self.report(scene, pieces)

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
    finish((replay := Replay(scene, runs)).at(scene))
    assert replay.latest
    return replay.latest
