"""How much of a user's table a picture gives away."""

from collections.abc import Iterable

import numpy as np

from pac_model import Run, Scene
from pac_model.arrays import Floats

from . import build
from .marks import Dots, Figure, Line, Region, Samples
from .text import plural


def _drawn(figure: Figure) -> Floats:
    """Every point and corner in a figure, but for the smooth curve of its density."""
    found = [np.empty((2, 0)), *(mark.points for mark in figure.backdrop if isinstance(mark, Dots))]
    for mark in figure.marks:
        if isinstance(mark, Samples | Dots):
            found.append(mark.points if isinstance(mark, Dots) else np.array([mark.x, mark.y]))
        elif isinstance(mark, Line | Region) and mark.role not in ("target", "note"):
            found += mark.paths if isinstance(mark, Line) else mark.rings
    points = np.hstack(found)
    return points.compress(figure.view.contains(points), axis=1)


def rows_note(scenes: Iterable[Scene]) -> str:
    """A sentence on the rows that the stages of these scenes show; empty if there is no table."""
    tables = [scene for scene in scenes if scene.from_table]
    samples, rows = 0, set()
    for scene in tables:
        run, view = Run(scene.replace(own=None)), scene.view or scene.domain
        table = np.hstack([scene.mixture.rows[0], scene.test_mixture.rows[0]])
        drawn = _drawn(build.complete("stage", run))[: len(table)]
        places = drawn[0] + 1j * drawn[-1]
        rows.update(places[np.isin(places, table[0] + 1j * table[-1])].tolist())
        samples += int(view.contains(run.tally.points).sum()) * ("samples" in scene.layers)
    more = " Your learner's region may show more." * any(scene.own for scene in tables)
    if not rows:
        return f"It shows no row of the table.{more}" if tables else ""
    shown = f"{plural(len(rows), 'distinct row')} of the table"
    if samples:
        shown = f"with its {plural(samples, 'sample')}, it shows {shown}"
        return f"Samples are rows too: {shown}.{more}"
    return f"It shows {shown}.{more}"
