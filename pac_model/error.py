"""The error of hypotheses: the mass on which they differ from the target.

It is exact, except for a predictor on a density that is not all point masses.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .arrays import Flags, Floats
from .concepts.learner import Hypotheses
from .densities import Mixture
from .limits import TIE
from .sampling import sample
from .scene import Scene
from .shapes import Box, Shape, stack
from .shapes.convex import Convex, Many
from .shapes.polygon import Polygon
from .shapes.predictor import Predictor
from .shapes.regions import Regions

ESTIMATED_FROM = 10_000  # fresh points


@lru_cache(maxsize=8)
def mass(shape: Shape, density: Mixture) -> float:
    return max(float(shape.masses(density, density.domain.array)[0]), 0.0)


def _as_boxes(shapes: Sequence[Shape | None], dims: int) -> Floats:
    """One array, padded with empty boxes."""
    empty = stack([None], dims)
    found = [shape.boxes if shape and shape.boxes is not None else empty for shape in shapes]
    if len(found) == 1:
        return found[0][:, :, None]
    padded = np.tile(empty[..., None], (len(found), max((b.shape[2] for b in found), default=1)))
    for index, boxes in enumerate(found):
        padded[:, :, index, : boxes.shape[2]] = boxes
    return padded


def _of_boxes(truth: Shape, boxes: Floats, density: Mixture) -> Floats:
    flat, pieces = boxes.reshape(2, boxes.shape[1], -1), boxes.shape[3] if boxes.ndim > 3 else 1
    shared = truth.masses(density, np.concatenate([density.domain.array, flat], axis=2))
    right, claimed = shared[1:], shared[1:].copy()
    spills = ~truth.surrounds(flat)
    if spills.any():
        claimed[spills] = density.masses(flat[:, :, spills])
    # Added up in order, so that the padding cannot change a sum's rounding.
    right, claimed = (each.reshape(-1, pieces).cumsum(axis=1)[:, -1] for each in (right, claimed))
    return np.array([shared[0] - right, claimed - right])


def _regions(shape: Convex, domain: Box) -> Regions:
    if isinstance(shape, Polygon):
        return shape.regions(domain)
    return shape.cut(Regions.of_boxes(domain.array))


def _of_convex(truth: Shape, shapes: Many | list[Convex], density: Mixture) -> Floats:
    if isinstance(shapes, Many):
        regions = shapes.regions()
    else:
        regions = Regions.join([_regions(shape, density.domain) for shape in shapes])
    claimed, right = density.weigh(regions).copy(), truth.share(density, regions).copy()
    at, masses = density.atoms
    positives = masses * truth.contains(at)
    for index, shape in enumerate(shapes if len(masses) else ()):
        if shape:
            held = shape.contains(at)
            claimed[index] += masses.compress(held).sum()
            right[index] += positives.compress(held).sum()
    return np.array([mass(truth, density) - right, claimed - right])


def _of_predictor(scene: Scene, shape: Predictor, density: Mixture) -> list[float]:
    at, masses = density.atoms
    if density.is_smooth_anywhere:
        at = sample.judging_points(density, scene.seed, ESTIMATED_FROM)
        masses = np.full(ESTIMATED_FROM, 1 / ESTIMATED_FROM)
    truth, said = scene.truth.contains(at), shape.contains(at)
    return [masses.compress(wrong).sum() for wrong in (truth & ~said, said & ~truth)]


def split_errors(scene: Scene, hypotheses: Hypotheses, density: Mixture | None = None) -> Floats:
    """Rows of false negatives and false positives, under the test density unless one is given."""
    density, truth = density or scene.test_mixture, scene.truth
    if isinstance(hypotheses, np.ndarray):
        return np.maximum(_of_boxes(truth, hypotheses, density), 0.0)
    if isinstance(hypotheses, Many):
        return np.maximum(_of_convex(truth, hypotheses, density), 0.0)
    found = np.empty((2, len(hypotheses)))
    convex = {n: shape for n, shape in enumerate(hypotheses) if isinstance(shape, Convex)}
    if len(convex) < len(hypotheses):
        found = _of_boxes(truth, _as_boxes(hypotheses, scene.domain.dims), density)
    if convex:
        found[:, list(convex)] = _of_convex(truth, list(convex.values()), density)
    for index, shape in enumerate(hypotheses):
        if isinstance(shape, Predictor):
            found[:, index] = _of_predictor(scene, shape, density)
    return np.maximum(found, 0.0)


def errors(scene: Scene, hypotheses: Hypotheses) -> Floats:
    return np.asarray(split_errors(scene, hypotheses).sum(axis=0), dtype=float)


def target_risk(scene: Scene) -> float:
    """The chance that a fresh label is flipped."""
    inside = mass(scene.truth, scene.test_mixture) if scene.noisy else 0
    return scene.noise_positive * inside + scene.noise_negative * (1 - inside)


def risks(scene: Scene, split: Floats) -> Floats:
    """The chance of disagreeing with a fresh label, flips and all, from rows of split errors."""
    missed, claimed = (
        (1 - 2 * scene.noise_positive) * split[0],
        (1 - 2 * scene.noise_negative) * split[1],
    )
    return np.asarray(np.clip(target_risk(scene) + missed + claimed, 0, 1))


def is_estimate(scene: Scene, hypothesis: Shape | None) -> bool:
    return isinstance(hypothesis, Predictor) and scene.test_mixture.is_smooth_anywhere


def fails(error: Floats | float, epsilon: float) -> Flags:
    return np.greater(error, epsilon + TIE)
