"""The error of hypotheses: the mass on which they differ from the target.

It is exact, except for a predictor on a density that is not all point masses.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from .arrays import Flags, Floats, Ints, Point, frozen
from .concepts.learner import Hypotheses, some_of
from .densities import Mixture
from .densities.points import UNIT
from .limits import TIE
from .sampling import sample
from .scene import Scene
from .shapes import Box, Shape, stack
from .shapes.convex import Convex, Many, slack_in, whole
from .shapes.disc import Disc, Discs, distances
from .shapes.polygon import Polygon
from .shapes.predictor import Predictor
from .shapes.regions import Regions
from .work import Steps

ESTIMATED_FROM = 10_000  # fresh points
_NODES = np.cos(np.linspace(np.pi, 0, 24))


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
    weighed = truth.masses(density, np.concatenate([flat, density.domain.array], axis=2))
    right = claimed = weighed[:-1]
    if len(spills := (~truth.surrounds(flat)).nonzero()[0]):
        claimed = right.copy()
        claimed[spills] = density.masses(flat.take(spills, axis=2))
    if pieces > 1:  # added up in order, so that the padding cannot change a sum's rounding
        right, claimed = (each.reshape(-1, pieces).cumsum(1)[:, -1] for each in (right, claimed))
    return np.array([weighed[-1] - right, claimed - right])


def _regions(shape: Convex, domain: Box) -> Regions:
    if isinstance(shape, Polygon):
        return shape.regions(domain)
    return shape.cut(whole(domain))


def _smooth_parts(truth: Shape, shapes: Many | list[Convex], density: Mixture) -> Floats:
    """Rows of each shape's mass and of the target's within it, point masses left out."""
    if not density.is_smooth_anywhere:
        return np.zeros((2, len(shapes)))
    if isinstance(shapes, Discs) and isinstance(truth, Disc) and truth.centre == shapes.centre:
        masses = density.weigh(
            replace(shapes, radii=np.append(shapes.radii, truth.radius)).regions()
        )
        return np.array(
            [masses[:-1], np.where(shapes.radii > truth.radius, masses[-1], masses[:-1])]
        )
    if isinstance(shapes, Many):
        regions = shapes.regions()
    else:
        regions = Regions.join([_regions(shape, density.domain) for shape in shapes])
    return np.array([density.weigh(regions), truth.share(density, regions)])


@lru_cache(maxsize=2)
def _units(truth: Shape, density: Mixture) -> Ints:
    """Rows of each point mass and of its share in the target. Integers add up in any order."""
    at, masses = density.atoms
    units = np.rint(masses * UNIT).astype(np.int64)
    return frozen(np.array([units, units * truth.contains(at)]))


@lru_cache(maxsize=2)
def _outward(truth: Shape, density: Mixture, centre: Point) -> tuple[Floats, Ints]:
    """The least radius that holds each point mass, rising, and the sums of `_units` before each."""
    apart = distances(density.atoms[0], centre, slack_in(density.domain))
    order, sums = apart.argsort(), np.zeros((2, len(apart) + 1), dtype=np.int64)
    _units(truth, density).take(order, axis=1).cumsum(axis=1, out=sums[:, 1:])
    return apart.take(order), sums


def _atomic_parts(truth: Shape, shapes: Many | list[Convex], density: Mixture) -> Floats:
    """The same for point masses alone."""
    at, found = density.atoms[0], np.zeros((2, len(shapes)), dtype=np.int64)
    if at.size and isinstance(shapes, Discs):
        radii, sums = _outward(truth, density, shapes.centre)
        found = sums.take(radii.searchsorted(shapes.radii, "right"), axis=1)
    elif at.size:
        for index, shape in enumerate(shapes):
            found[:, index] = _units(truth, density) @ shape.contains(at) if shape else 0
    return found / UNIT


def _of_convex(
    truth: Shape, shapes: Many | list[Convex], density: Mixture, smooth: Floats | None = None
) -> Floats:
    smooth = _smooth_parts(truth, shapes, density) if smooth is None else smooth
    claimed, right = smooth + _atomic_parts(truth, shapes, density)
    return np.array([density.mass(truth) - right, claimed - right])


@cache
def _to_series() -> Floats:
    return np.asarray(np.linalg.inv(chebyshev.chebvander(_NODES, 23)), dtype=float)


def errors_by_radius(scene: Scene, discs: Discs) -> Floats | None:
    """To 10⁻¹³ from a few discs of the same centre; None if mass is not smooth in the radius."""
    truth, density, real = scene.truth, scene.test_mixture, discs.radii >= 0
    lo, hi = discs.radii.min(initial=np.inf, where=real), discs.radii.max()
    if not lo < hi:
        return errors(scene, discs)
    few = replace(discs, radii=np.minimum(lo + (hi - lo) * (_NODES + 1) / 2, hi))
    series = _to_series() @ _smooth_parts(truth, few, density).T
    sizes = np.abs(series).max(axis=1)
    if sizes[-6:].max() > 1e-14:
        return None
    series = series[: np.flatnonzero(sizes > 1e-15).max(initial=0) + 1]
    shares = np.maximum(2 * (discs.radii - lo) / (hi - lo) - 1, -1)
    smooth = chebyshev.chebval(shares, series) * real
    return np.asarray(np.maximum(_of_convex(truth, discs, density, smooth), 0).sum(axis=0))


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


def effort(scene: Scene) -> float:
    """Roughly how many microseconds the error of one more hypothesis takes."""
    density, classes = scene.test_mixture, (scene.concept_class, scene.hypothesis_class)
    if not any(issubclass(each.shape_type, Convex) for each in classes):
        return density.effort * (scene.hypothesis_class.k or 1)
    borders = sum({"cells": 60, "points": 0}.get(part.kind, 6) for part in density.parts)
    atoms = len(density.atoms[1]) * (classes[1].shape_type is not Disc)
    return 0.2 + borders + 15 * bool(atoms) + atoms / 40


def errors_in_steps(scene: Scene, found: Hypotheses) -> Steps[Floats]:
    """No step takes more than about 20 ms."""
    step, pieces = max(int(20_000 / effort(scene)), 1), []
    count = found.shape[2] if isinstance(found, np.ndarray) else len(found)
    if count <= step:
        return errors(scene, found)
    for some in (slice(start, start + step) for start in range(0, count, step)):
        pieces.append(errors(scene, some_of(found, some)))
        yield
    return np.concatenate(pieces)


def target_risk(scene: Scene) -> float:
    """The chance that a fresh label is flipped."""
    inside = scene.test_mixture.mass(scene.truth) if scene.noisy else 0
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
