"""Moving through a scene: samples arriving, and which of its runs is on the stage."""

import numpy as np

from pac_model.guarantee import charted_bound, guarantee, horizon
from pac_model.many_runs import Trials, next_of
from pac_model.shattering import number, signs

from ..figures.charts import histogram
from .state import Workspace

SPEEDS = (1, 2, 4, 8, 20, 50, 200, 1000, 10_000, 100_000)
RUN_COUNTS = (1000, 10_000, 100_000, 1_000_000)


def toggle(space: Workspace) -> Workspace:
    if space.playing:
        return space.replace(playing=False)
    return (space.looking(m=0) if space.scene.m == space.scene.most_m else space).replace(
        playing=True
    )


def go_to(space: Workspace, m: float) -> Workspace:
    return space.replace(playing=False).looking(m=m)


def step(space: Workspace, samples: int) -> Workspace:
    """Where points are shattered, to another labelling."""
    if old := space.scene.labelling:
        return space.edited(labelling=signs((number(old) + samples) % 2 ** len(old), len(old)))
    return go_to(space, min(max(space.scene.m + samples, 0), space.scene.most_m))


def bound(space: Workspace) -> int:
    """The scene's bound, or 0 if there is none that can be played to."""
    size = guarantee(space.shown).sample_size
    return size if size and size <= space.scene.most_m else 0


def to_bound(space: Workspace) -> Workspace:
    return go_to(space, bound(space))


def arrive(space: Workspace, samples: int) -> Workspace:
    """Playback rests once at the bound, which is the moment to look; Space then goes on."""
    m, most = space.scene.m, space.scene.most_m
    rest = min(charted_bound(space.shown) or horizon(space.shown), most)
    stop = rest if m < rest else most
    return go_to(space, stop) if m + samples >= stop else space.looking(m=m + samples)


def pick(space: Workspace, many: Trials) -> Workspace:
    """The run that was asked for, now that all have been computed."""
    worst, space = space.picking == "worst", space.replace(picking="")
    run = int(many.errors.argmax()) if worst else many.next_failed(space.scene.run)
    if run is None:
        return space.replace(notice=f"None of these {many.runs:,} runs fails. Try fewer samples.")
    return space.looking(run=run)


def open_bar(space: Workspace, many: Trials, error: float) -> Workspace:
    """A run from the bar nearest this error; each further click brings the bar's next run."""
    edges, bars = histogram(many)
    filled = np.unique(bars)
    gaps = np.maximum(edges[filled] - error, error - edges[filled + 1])
    if gaps.min() > edges[-1] / 40:
        return space.replace(playing=False)
    runs = np.flatnonzero(bars == filled[gaps.argmin()])
    return space.replace(playing=False).looking(run=next_of(runs, space.scene.run), m=many.scene.m)
