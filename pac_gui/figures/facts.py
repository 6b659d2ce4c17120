"""What figures and live numbers are made from: one run, and the results of many."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from pac_model import Run, Scene
from pac_model.failure_curve import Curve, curve
from pac_model.guarantee import horizon
from pac_model.many_runs import Trials, trials
from pac_model.sweeps import RUNS, Sweep, charted, lacks_k, refine_sweep
from pac_model.work import Progress

#: The charts of the two risks, and what each varies.
SWEEPS = {"by-m": "m", "by-k": "k"}
#: The figures that need many runs.
COSTLY = frozenset({"runs", "failure", *SWEEPS})


class Facts(NamedTuple):
    run: Run
    many: Trials | None = None
    failure: Curve | None = None
    sweeps: Mapping[str, Sweep] = MappingProxyType({})


def sweeps_for(names: Collection[str], scene: Scene) -> list[str]:
    return [name for name in SWEEPS if name in names and not (name == "by-k" and lacks_k(scene))]


def _sweep(scene: Scene, over: str, runs: int, progress: Progress | None = None) -> Sweep:
    for found in filter(None, refine_sweep(scene, over, runs)):
        if progress:
            progress(found.runs / runs)
    return found


# The clicks of a slide, and the frames of a film, share these.
_kept_curve, _kept_sweep = lru_cache(maxsize=2)(curve), lru_cache(maxsize=2)(_sweep)


def gather(
    names: Collection[str], run: Run, runs: int | None = None, progress: Progress | None = None
) -> Facts:
    """With all that these figures need computed now, from this many runs or the usual number."""
    scene, many, failure = run.scene, None, None
    if "runs" in names:
        many = trials(scene, 1000 if runs is None else runs, progress=progress)
    if "failure" in names:
        bounded = scene.replace(m=0, run=0)
        failure = _kept_curve(
            bounded if horizon(bounded) == horizon(scene) else scene, None, progress
        )
    count = RUNS if runs is None else runs
    sweeps = {
        name: _kept_sweep(charted(scene, SWEEPS[name]), SWEEPS[name], count, progress)
        for name in sweeps_for(names, scene)
    }
    return Facts(run, many, failure, sweeps)
