"""The two risks of many runs, against the number of samples or of intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Flags, Floats
from .concepts.learner import Hypotheses, Learner, OwnLearner
from .error import effort, risks, split_errors
from .fitting import fit_all, holds
from .limits import InputError, check_count, choose, whole
from .ragged import Samples
from .sampling import sample
from .sampling.sieve import BLOCK, SMALL_BLOCK
from .scene import Scene
from .work import Progress, Steps, blocks, in_threads

RUNS, MOST_VALUES, MOST_FITS = 100, 1000, 10_000_000
FIELDS = ("empirical_risk", "risk", "error")


@dataclass(frozen=True, eq=False)
class Sweep:
    """Each table has a row for each value, and a column for each run."""

    scene: Scene
    over: str
    values: tuple[int, ...]
    empirical_risks: Floats  # NaN where there is no sample
    risks: Floats
    errors: Floats
    #: For a chart against k: the three of the scene's own run, and the k that it would choose.
    this_run: Floats | None = None
    held_out: int | None = None

    @property
    def runs(self) -> int:
        return len(self.errors.T)

    @property
    def empirical_risk(self) -> Floats:
        return np.asarray(self.empirical_risks.mean(axis=1))

    @property
    def risk(self) -> Floats:
        return np.asarray(self.risks.mean(axis=1))

    @property
    def error(self) -> Floats:
        return np.asarray(self.errors.mean(axis=1))

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab sweep --json`."""
        means = {n: [None if np.isnan(v) else float(v) for v in getattr(self, n)] for n in FIELDS}
        return {"over": self.over, "runs": self.runs, "values": list(self.values), **means}


def lacks_k(scene: Scene) -> str:
    """Why k cannot be varied; empty if it can."""
    if scene.own:
        return "your own learner has no k"
    return (
        ""
        if scene.hypothesis_class.k
        else "k counts intervals, so the hypotheses must be intervals"
    )


def _fit_each_k(
    scene: Scene, ks: Sequence[int], points: Floats, labels: Flags
) -> Steps[Sequence[Hypotheses]]:
    sizes = [labels.shape[1]]
    if fit := scene.chosen_learner.fit_each_k:
        return fit(ks, Samples.first(points, labels, sizes), scene.domain)
    found = []
    for sized in (scene.replace(k=k) for k in ks):
        found.append((yield from fit_all(sized, sized.chosen_learner, points, labels, sizes)))
        yield
    return found


def tables(
    scene: Scene, learner: Learner, over: str, values: Sequence[int], runs: range
) -> Steps[Floats]:
    """The three of a sweep, for these runs."""
    points, labels = yield from sample.whole_runs(
        scene, runs, max(values) if over == "m" else scene.m
    )
    by_k = (yield from _fit_each_k(scene, values, points, labels)) if over == "k" else ()
    rows = []
    for index, value in enumerate(values):
        size = len(scene.placed) + (scene.m if by_k else value)
        found = (
            by_k[index] if by_k else (yield from fit_all(scene, learner, points, labels, [size]))
        )
        wrong = (holds(found, points[..., :size]) != labels[:, :size]).sum(axis=1)
        split = split_errors(scene, found)
        rows.append([wrong / (size or np.nan), risks(scene, split), split.sum(axis=0)])
        yield
    return np.array(rows).swapaxes(0, 1)


def held_out_k(scene: Scene, ks: Sequence[int]) -> Steps[int | None]:
    """The least k whose fit to four fifths of this run makes fewest mistakes on the last fifth."""
    points, labels = yield from sample.whole_runs(scene, range(scene.run, scene.run + 1), scene.m)
    kept = labels.size - labels.size // 5
    if kept == labels.size:
        return None
    fits = yield from _fit_each_k(scene, ks, points[..., :kept], labels[:, :kept])
    wrong = [(holds(found, points[..., kept:]) != labels[:, kept:]).sum() for found in fits]
    return ks[int(np.argmin(wrong))]


def sweep(
    scene: Scene,
    over: str,
    values: Sequence[int],
    runs: int = RUNS,
    learner: OwnLearner | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Runs 0 to `runs` − 1 at each value of "m" or of "k". A run keeps its samples throughout."""
    scene = scene.replace(own=learner) if learner else scene
    over, values = choose("quantity", over, ("m", "k")), tuple(whole(over, each) for each in values)
    check_count("the number of values", len(values), least=1, most=MOST_VALUES)
    check_count("runs", runs, least=1)
    check_count("runs times values", runs * len(values), most=MOST_FITS)
    if over == "k" and (why := lacks_k(scene)):
        raise InputError(why)
    for value in (min(values), max(values)):
        scene.replace(**{over: value})  # refuses one that is out of range
    chosen, most = scene.chosen_learner.charted, max(values) if over == "m" else scene.m
    work = blocks(runs, max(1, BLOCK // 4 // max(most, 64)) if chosen.batched else 5)
    jobs, pieces = (tables(scene, chosen, over, values, some) for some in work), []
    for piece in in_threads(jobs, chosen.batched and len(work) > 1):
        pieces.append(piece)
        if progress:
            progress(len(pieces) / len(work))
    empirical, risk, error = np.concatenate(pieces, axis=2)
    return Sweep(scene, over, values, empirical, risk, error)


def charted(scene: Scene, over: str) -> Scene:
    """The scene at the last value of its chart. That moves in leaps, so the chart holds still."""
    if over == "k":
        return scene.replace(k=-(-(scene.hypothesis_class.k or 1) // 10) * 10)
    doublings = (max(scene.m - 1, 0) // 100).bit_length()
    return scene.replace(m=min(100 << doublings, scene.most_m), run=0)


def refine_sweep(scene: Scene, over: str, runs: int = RUNS) -> Iterator[Sweep | None]:
    """Ever better charts of a `charted` scene, with None between small pieces of work."""
    check_count("runs", runs, least=1, most=MOST_FITS // 100)
    learner, own, chosen = scene.chosen_learner.charted, None, None
    if over == "k":
        values = tuple(range(1, (scene.k or 1) + 1))
        mine = yield from tables(scene, learner, over, values, range(scene.run, scene.run + 1))
        own, chosen = mine[..., 0], (yield from held_out_k(scene, values))
    else:
        power = 1 if scene.m == 100 else 2  # closer together where the curves still bend
        values = tuple(
            np.rint(10 + (scene.m - 10) * np.linspace(0, 1, 19) ** power).astype(int).tolist()
        )
    pieces, size = [], min(SMALL_BLOCK // max(scene.m, 64), int(20_000 / effort(scene)))
    for some in blocks(runs, max(1, size) if learner.batched else 2):
        pieces.append((yield from tables(scene, learner, over, values, some)))
        if some.stop == runs or len(pieces) % max(1, len(pieces) // 8) == 0:
            empirical, risk, error = np.concatenate(pieces, axis=2)
            yield Sweep(scene, over, values, empirical, risk, error, own, chosen)
