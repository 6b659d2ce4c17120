"""The chance of failure against m: exact where a formula is known, else estimated from runs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Ints
from .concepts.learner import Hypotheses, Learner, OwnLearner
from .error import errors_in_steps, fails
from .guarantee import (
    Guarantee,
    Links,
    added,
    bounds,
    charted_bound,
    exact_parts,
    guarantee,
    horizon,
)
from .limits import MAX_COUNT, InputError, check_count
from .many_runs import fit_each, interval
from .replay import draft_runs
from .run import Run
from .sampling.batch import Batch, Records, lower
from .sampling.sieve import BLOCK, SMALL_BLOCK, Sieve
from .scene import Scene
from .shapes import Box
from .shapes.predictor import Predictor
from .work import Progress, Steps, blocks, finish, in_threads

DEFAULT_RUNS, COSTLY_RUNS, SLOW_RUNS = 10_000, 400, 100
PARTS_AT_ONCE = 4  # of an exact curve, within a frame


@dataclass(frozen=True, eq=False)
class Curve:
    """`runs` is 0 for an exact curve. `links` holds the proof's chain for m = 0, 1, 2, …"""

    scene: Scene
    promise: Guarantee
    m: Ints
    failure: Floats
    runs: int
    links: Links
    #: Whether it has only its bounds so far; and if so, whether a draft is only a moment away.
    pending: bool = False
    drafting: bool = False

    @property
    def exact(self) -> bool:
        return not (self.runs or self.pending)

    @property
    def needed(self) -> int | None:
        """The least m from which the chance of failure stays within δ."""
        return self._needed(self.m, self.failure)

    @property
    def needed_at_worst(self) -> int | None:
        worst = self.links["worst_case"]
        return None if worst is None else self._needed(np.arange(len(worst)), worst)

    def _needed(self, ms: Ints, chances: Floats) -> int | None:
        above = np.flatnonzero(chances > self.scene.delta * (1 + 1e-12))
        first = int(above[-1]) + 1 if len(above) else 0
        return int(ms[first]) if first < len(ms) else None

    def interval(self, at: Any = slice(None)) -> tuple[Floats, Floats]:
        """The 95% interval of an estimate, at these positions in `m`."""
        counts, back = np.unique(np.rint(self.failure[at] * self.runs), return_inverse=True)
        low, high = interval(counts, self.runs)
        return low[back], high[back]

    def sentence(self) -> str:
        needed, promise = self.needed, self.promise
        if needed and self.needed_at_worst:  # an estimate's noise can carry it past what is proved
            needed = min(needed, self.needed_at_worst)
        if self.pending:
            found = ["… here"]
        elif needed is None:
            found = [f"more than {self.m[-1]:,} here"]
        else:
            found = [f"{'' if self.exact else 'about '}{needed:,} here"]
        if self.needed_at_worst is not None:
            found.append(f"{self.needed_at_worst:,} at worst")
        if promise.sample_size is None:
            if self.pending:
                return promise.reason
            # With no bound, nothing is known past the end of the curve.
            last = f"{self.m[-1]:,}"
            if needed is None:
                return f"Still above δ at m = {last}. {promise.reason}"
            return f"Within δ from about m = {needed:,} to {last}. {promise.reason}"
        source = "for any consistent learner" if promise.kind == "consistent" else "by the proof"
        return f"Samples needed: {', '.join(found)}, {promise.sample_size:,} {source}."

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab curve --json`."""
        estimate = {} if self.exact else {"interval": np.stack(self.interval(), axis=1).tolist()}
        return {
            "m": self.m.tolist(),
            "failure": self.failure.tolist(),
            "exact": self.exact,
            "needed": self.needed,
            "runs": self.runs or None,
            **estimate,
        }


def _checkpoints(scene: Scene, last: int) -> Ints:
    """The m at which a costly learner is fitted."""
    ms = last * np.linspace(0, 1, 31) ** 1.5
    if guarantee(scene).kind == "consistent" and last >= (charted_bound(scene) or math.inf):
        # A bound by the VC dimension lies far past where the chance of failure falls.
        near = 1.05 ** np.arange(np.log(last / 16) / np.log(1.05))
        ms = np.concatenate([[0], near, last / 2.0 ** np.arange(5)])
    return np.unique(np.rint(ms).astype(np.int64))


def _predicts(scene: Scene, learner: Learner, m: int) -> bool:
    """Whether it is a user's learner that returns predictors, each of which is slow to judge."""
    own = scene.own or learner is not scene.chosen_learner
    return bool(own) and isinstance(Run(scene.replace(m=m), None, learner).hypothesis, Predictor)


class _Plan:
    """How a scene's curve is found: at once, or by jobs that each count failures in some runs."""

    def __init__(self, scene: Scene, learner: Learner, runs: int | None, *, sliced: bool) -> None:
        self.scene, self.learner, last = scene, learner, horizon(scene)
        if last > MAX_COUNT:
            raise InputError(f"the bound is past the limit of {MAX_COUNT:,} samples; raise epsilon")
        quick = learner.from_extremes
        searches = learner.most < MAX_COUNT and bool(scene.noisy or scene.misfit)
        slow = searches or _predicts(scene, learner, last)
        usual = DEFAULT_RUNS if quick else SLOW_RUNS if slow else COSTLY_RUNS
        runs = usual if runs is None else runs
        check_count("runs", runs, least=1)
        self.links, self.parts = bounds(scene, 0, last, learner), exact_parts(scene, learner)
        self.ms = np.arange(last + 1) if quick else _checkpoints(scene, last)
        self.ms = np.union1d(self.ms[::3], [last]) if slow else self.ms
        size = 40 if learner.batched else 2 if slow else 10
        size = min(250 if sliced else 5000, -(-runs // 2)) if quick else size
        self.blocks = blocks(runs, size) if self.parts is None else []
        sieve = Sieve(scene, SMALL_BLOCK if sliced else BLOCK)
        self.jobs = (
            _count_changes(Batch(sieve, some), quick, learner.grows, last)
            if quick
            else self._count_fits(some, self.ms, sieve.block_size)
            for some in self.blocks
        )
        self._failures, self._done = np.zeros(len(self.ms), dtype=np.int64), 0

    def _count_fits(self, runs: range, ms: Ints, block: int) -> Steps[Ints]:
        pieces = yield from fit_each(self.scene, self.learner.charted, runs, ms.tolist(), block)
        found = np.hstack([errors.reshape(len(ms), -1) for errors, _ in pieces])
        return np.asarray(fails(found, self.scene.epsilon).sum(axis=1), dtype=np.int64)

    def drafts(self) -> Iterator[Curve | None]:
        """The bounds alone, and then what a frame's worth of runs says at a few values of m."""
        scene, promise = self.scene, guarantee(self.scene, self.learner)
        ms = np.unique(np.rint(self.ms[-1] * np.linspace(0, 1, 9) ** 2)).astype(np.int64)
        runs = draft_runs(scene, int(ms.sum()), len(ms))
        bare = Curve(scene, promise, self.ms[[0, -1]], np.ones(2), 0, self.links, pending=True)
        yield replace(bare, drafting=bool(runs))
        if runs:
            failures = yield from self._count_fits(range(runs), ms, BLOCK)
            yield Curve(scene, promise, ms, failures / runs, runs, self.links)

    def add(self, failures: Ints) -> float:
        self._failures += failures
        self._done += 1
        return self._done / len(self.blocks)

    def estimate(self) -> Curve:
        promise, runs = guarantee(self.scene, self.learner), self.blocks[self._done - 1].stop
        return Curve(self.scene, promise, self.ms, self._failures / runs, runs, self.links)

    def exact(self) -> Steps[Curve]:
        chances = yield from added(self.parts or (), 0, int(self.ms[-1]))
        promise, links = guarantee(self.scene, self.learner), self.links | {"exact": chances}
        return Curve(self.scene, promise, self.ms, chances, 0, links)


def curve(
    scene: Scene,
    runs: int | None = None,
    progress: Progress | None = None,
    learner: OwnLearner | None = None,
) -> Curve:
    """P(err > ε) for each m up to a little past the bound."""
    plan = _Plan(scene, scene.learner_for(learner), runs, sliced=False)
    if plan.parts is not None:
        return finish(plan.exact())
    for failures in in_threads(plan.jobs, plan.learner.batched):
        done = plan.add(failures)
        if progress:
            progress(done)
    return plan.estimate()


def refine(scene: Scene) -> Iterator[Curve | None]:
    """Ever better curves, with None between small pieces of work."""
    plan = _Plan(scene, scene.chosen_learner, None, sliced=True)
    if plan.parts is not None and len(plan.parts) <= PARTS_AT_ONCE:
        yield finish(plan.exact())
        return
    yield from plan.drafts()
    if plan.parts:
        yield (yield from plan.exact())
    for job in plan.jobs:
        plan.add((yield from job))
        yield plan.estimate()


def _count_changes(
    batch: Batch, learn: Callable[[Floats, Box], Hypotheses], grows: bool, last: int
) -> Steps[Ints]:
    """How many runs fail at each m, from the samples at which a run starts or stops failing."""
    scene = batch.scene

    def failing(extremes: Floats) -> Steps[Flags]:
        found = yield from errors_in_steps(scene, learn(extremes, scene.domain))
        return fails(found, scene.epsilon)

    failed = np.repeat((yield from failing(batch.initial[:, :1])), len(batch.runs))
    changes = np.zeros(last + 1, dtype=np.int64)
    changes[0] = failed.sum()
    # Once a fit that only grows towards the target is within ε, it stays there.
    only_falls = grows and not (scene.noise_negative or scene.misfit)
    if only_falls:
        batch.active = failed
    for records in batch.draw(last):
        if only_falls and len(records.rows):
            rows, back = np.unique(records.rows, return_inverse=True)
            after = batch.extremes.take(rows, axis=1)
            lower(after, back, records.depths)
            crossed = ~(yield from failing(after))[back]
            records = Records._make(each[..., crossed] for each in records)
        if len(records.rows):
            rows, indices, extremes = _running(batch.extremes, records)
            now = yield from failing(extremes)
            starts = np.append(True, rows[1:] != rows[:-1])
            before = np.where(starts, failed[rows], np.roll(now, 1))
            np.add.at(changes, indices + 1, now.astype(np.int64) - before)
            ends = np.roll(starts, -1)
            failed[rows[ends]] = now[ends]
        yield
    return np.cumsum(changes)


def _running(held: Floats, records: Records) -> tuple[Ints, Ints, Floats]:
    """The row, index and extremes of each record that really changes its run's extremes."""
    rows, first, back = np.unique(records.rows, return_index=True, return_inverse=True)
    order = np.arange(len(back)) - first[back] + 1
    table = np.full((order.max() + 1, len(held), len(rows)), np.inf)
    table[0] = held[:, rows]
    table[order, :, back] = records.depths.T
    np.minimum.accumulate(table, axis=0, out=table)
    after = table[order, :, back]
    changed = (after != table[order - 1, :, back]).any(axis=1)
    return records.rows[changed], records.indices[changed], after[changed].T
