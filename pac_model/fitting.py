"""Fitting many samples at once, and asking each hypothesis about its own points."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from .arrays import Flags, Floats
from .concepts.learner import Hypotheses, Learner
from .ragged import Samples
from .scene import Scene
from .shapes.convex import Many
from .theory.sides import depths
from .work import Steps


def fit_all(
    scene: Scene, learner: Learner, points: Floats, labels: Flags, sizes: Sequence[int]
) -> Steps[Hypotheses]:
    """For each size in turn, to that many of each run's points (dims, runs, m) and labels."""
    if learner.fit_together:
        return learner.fit_together(Samples.first(points, labels, sizes), scene.domain)
    if learner.from_extremes:
        sides = scene.hypothesis_class.sides
        found = depths(sides, points.reshape(len(points), -1), labels.ravel())
        found = found.reshape(len(sides), *labels.shape)
        extremes = [found[..., :size].min(axis=2, initial=np.inf) for size in sizes]
        return learner.from_extremes(np.hstack(extremes), scene.domain)
    shapes = []
    for size, row in product(sizes, range(len(labels))):
        shapes.append(learner.fit(points[:, row, :size], labels[row, :size], scene.domain))
        yield
    return shapes


def holds(found: Hypotheses, points: Floats) -> Flags:
    """Which of each run's points (dims, runs, m) that run's hypothesis holds."""
    if isinstance(found, Many):
        return found.holds(points)
    held = np.zeros(points.shape[1:], dtype=bool)
    if isinstance(found, np.ndarray):
        for lo, hi in np.moveaxis(found if found.ndim > 3 else found[..., None], 3, 0)[..., None]:
            held |= ((lo <= points) & (points <= hi)).all(axis=0)
        return held
    for row, shape in enumerate(found):
        held[row] = shape.contains(points[:, row]) if shape else False
    return held
