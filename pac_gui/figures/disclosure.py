"""How much of a user's table a picture gives away."""

from collections.abc import Iterable

import numpy as np

from pac_model.run import Run
from pac_model.scene import Scene

from .text import plural


def rows_note(scenes: Iterable[Scene]) -> str:
    """A sentence on the rows that the stages of these scenes show; empty if there is no table."""
    tables = [scene for scene in scenes if scene.from_table]
    samples, rows = 0, set()
    for scene in tables:
        run, view = Run(scene), scene.view or scene.domain
        table = np.hstack([scene.mixture.rows[0], scene.test_mixture.rows[0]])
        drawn = {"samples": run.shared_points, "test": run.test[0], "rows": table}
        for layer in scene.layers & drawn.keys():
            points = drawn[layer].compress(view.contains(drawn[layer]), axis=1)
            places = points[0] + 1j * points[-1]
            own = places[np.isin(places, table[0] + 1j * table[-1])]
            samples += len(own) * (layer != "rows")
            rows.update(own.tolist())
    if not rows:
        return "It shows no row of the table." if tables else ""
    if any("rows" in scene.layers for scene in tables):
        return f"It shows {plural(len(rows), 'distinct row')} of the table."
    return (
        f"Samples are rows of the table: it shows {plural(samples, 'sample')}, "
        f"which give away {plural(len(rows), 'distinct row')}."
    )
