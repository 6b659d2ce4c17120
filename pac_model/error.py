"""The exact error of hypotheses: the mass on which they differ from the target."""

import numpy as np

from .box import Flags, Floats, meet
from .densities import Mixture
from .limits import TIE
from .scene import Scene


def split_errors(scene: Scene, hypotheses: Floats, density: Mixture | None = None) -> Floats:
    """Rows of false negatives and false positives, under the test density unless one is given."""
    density = density or scene.test_mixture
    target = scene.target.array
    shared = meet(hypotheses, target)
    masses = density.masses(np.concatenate([target, shared], axis=2))
    positive, right = masses[0], masses[1:]
    claimed = right.copy()
    spills = (shared != hypotheses).any(axis=(0, 1))
    if spills.any():
        claimed[spills] = density.masses(hypotheses[:, :, spills])
    if scene.hole:
        positive -= density.mass(scene.hole)
        right -= density.masses(meet(hypotheses, scene.hole.array))
    return np.maximum([positive - right, claimed - right], 0.0)


def errors(scene: Scene, hypotheses: Floats) -> Floats:
    return np.asarray(split_errors(scene, hypotheses).sum(axis=0), dtype=float)


def fails(error: Floats | float, epsilon: float) -> Flags:
    return np.greater(error, epsilon + TIE)
