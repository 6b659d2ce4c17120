"""A scene for a table's rows, which opens on a picture that can be projected."""

import math

import numpy as np

from ..arrays import Floats
from ..concepts import concept_class
from ..densities import Points
from ..scene import Scene
from ..shapes import Box, rounded

Range = tuple[float, float]
ROOMY = 0.22  # the least share of an axis that the middle of the rows may take up


def _padded(lo: float, hi: float, least: float) -> Range:
    """Round ends a little outside these. Sizes and counts get no negative axis."""
    span = max(hi - lo, 1e-6 * max(abs(lo), abs(hi)), 1e-20) if hi > lo else abs(lo) or 1.0
    step = 10.0 ** math.floor(math.log10(span / 4))
    start, end = math.floor(lo / step - 0.25) * step, math.ceil(hi / step + 0.25) * step
    start = 0 if least >= 0 and start < span / 10 else start
    return rounded(start, span, 4), rounded(end, span, 4)


def _middle(column: Floats) -> tuple[float, ...]:
    """The 15th, 60th and 85th percentiles. A pile of ties that would fill them counts once."""
    low, cut, high = np.quantile(column, [0.15, 0.6, 0.85])
    values, counts = np.unique(column, return_counts=True)
    if counts.max() > len(column) / 2:
        apart = np.quantile(values, [0.15, 0.6, 0.85])
        low, cut, high = min(low, apart[0]), apart[1], max(high, apart[2])
    spread = float(high - low)
    return tuple(rounded(float(q), spread, 2) if spread else float(q) for q in (low, cut, high))


def _view(column: Floats, middle: tuple[float, ...], whole: Range) -> Range:
    """The whole axis or, if a few far rows would squeeze the rest, the bulk of them."""
    low, high = middle[0], middle[-1]
    if not 1e-7 * max(abs(low), abs(high)) < high - low < ROOMY * (whole[1] - whole[0]):
        return whole
    near = column[(column >= low - 1.1 * (high - low)) & (column <= high + 1.1 * (high - low))]
    margin = (high - low) / 4
    ends = min(near.min(initial=low), low - margin), max(near.max(initial=high), high + margin)
    start, end = _padded(float(ends[0]), float(ends[1]), column.min())
    return max(start, whole[0]), min(end, whole[1])


def scene_of_rows(values: Floats, names: list[str], concept: str = "") -> Scene:
    """A scene of a table's rows, with a target around their middle; of `concept`, if it suits."""
    if not (concept and concept_class(concept).dims == len(values)):
        concept = ("threshold", "rectangle")[len(values) - 1]
    domain = Box.of(*(_padded(float(c.min()), float(c.max()), c.min()) for c in values))
    middles = list(map(_middle, values))
    view = Box.of(*map(_view, values, middles, domain.ranges))
    low, cut, high = (domain.clamp(corner) for corner in zip(*middles, strict=True))
    target = concept_class(concept).around(Box(low, high), cut, domain)
    x_label, y_label = (*names, "")[:2]
    rows, zoom = (Points.of(values, from_table=True),), None if view == domain else view
    return Scene(concept, domain, target, density=rows, x_label=x_label, y_label=y_label, view=zoom)


def view_note(scene: Scene) -> str:
    """A sentence on the rows that the opening view leaves out, if it leaves any."""
    count = scene.mixture.rows_outside(scene.view) if scene.view else 0
    lie = "row lies" if count == 1 else "rows lie"
    note = f" The scene opens on the bulk of the rows; {count:,} {lie} outside that view."
    return note if count else ""
