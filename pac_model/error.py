"""The exact error of hypotheses: the mass on which they differ from the target."""

from collections.abc import Sequence

import numpy as np

from .arrays import Flags, Floats
from .densities import Mixture
from .limits import TIE
from .scene import Scene
from .shapes import Shape, stack

#: Shapes, or an array of them as boxes: (2, dims, n), or (2, dims, n, pieces) if each has several.
Hypotheses = Sequence[Shape | None] | Floats


def _as_boxes(shapes: Sequence[Shape | None], dims: int) -> Floats | None:
    """One array, padded with empty boxes, if all these shapes are made of boxes."""
    empty, found = stack([None], dims), []
    for shape in shapes:
        if (boxes := shape.boxes if shape else empty) is None:
            return None
        found.append(boxes)
    if len(found) == 1:
        return found[0][:, :, None]
    padded = np.tile(empty[..., None], (len(found), max((b.shape[2] for b in found), default=1)))
    for index, boxes in enumerate(found):
        padded[:, :, index, : boxes.shape[2]] = boxes
    return padded


def _weigh_boxes(truth: Shape, boxes: Floats, density: Mixture) -> tuple[float, Floats, Floats]:
    flat, pieces = boxes.reshape(2, boxes.shape[1], -1), boxes.shape[3] if boxes.ndim > 3 else 1
    shared = truth.masses(density, np.concatenate([density.domain.array, flat], axis=2))
    right, claimed = shared[1:], shared[1:].copy()
    spills = ~truth.surrounds(flat)
    if spills.any():
        claimed[spills] = density.masses(flat[:, :, spills])
    # Added up in order, so that the padding cannot change a sum's rounding.
    right, claimed = (each.reshape(-1, pieces).cumsum(axis=1)[:, -1] for each in (right, claimed))
    return shared[0], right, claimed


def split_errors(scene: Scene, hypotheses: Hypotheses, density: Mixture | None = None) -> Floats:
    """Rows of false negatives and false positives, under the test density unless one is given."""
    density, truth, domain = density or scene.test_mixture, scene.truth, scene.domain
    boxes = hypotheses if isinstance(hypotheses, np.ndarray) else _as_boxes(hypotheses, domain.dims)
    if boxes is None:
        positive = domain.overlap(density, truth)
        right, claimed = (
            np.array([within.overlap(density, shape) if shape else 0.0 for shape in hypotheses])
            for within in (truth, domain)
        )
    else:
        positive, right, claimed = _weigh_boxes(truth, boxes, density)
    return np.maximum([positive - right, claimed - right], 0.0)


def errors(scene: Scene, hypotheses: Hypotheses) -> Floats:
    return np.asarray(split_errors(scene, hypotheses).sum(axis=0), dtype=float)


def fails(error: Floats | float, epsilon: float) -> Flags:
    return np.greater(error, epsilon + TIE)
