"""Half-planes, learned by the widest margin."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from .. import ragged
from ..arrays import Flags, Floats, Ints, Point
from ..limits import MAX_COORDINATE, TIE, InputError
from ..ragged import Samples
from ..shapes import Box, Shape
from ..shapes.convex import slack_in
from ..shapes.halfplane import HalfPlane, HalfPlanes
from ..shapes.regions import cross, dot
from ..toml_table import TomlTable
from .concept import ConceptClass, flat_corners
from .fewest.side import heaviest_side
from .learner import SEARCHING, together


class _Side:
    """One label's points in the unit square, for the runs that have both labels."""

    def __init__(self, points: Floats, owner: Ints, runs: Flags) -> None:
        kept = runs.take(owner)
        self.points = points.compress(kept, axis=1)
        self.owner = (runs.cumsum() - 1).take(owner.compress(kept))
        self.starts = ragged.firsts(self.owner)
        self.sizes = np.diff(self.starts, append=len(self.owner))
        self.means = np.add.reduceat(self.points, self.starts, axis=1) / self.sizes

    def hindmost(self, ways: Floats) -> Floats:
        """Each run's point that is least far along its way."""
        heights = dot(ways.repeat(self.sizes, axis=1), self.points)
        return self.points.take(ragged.least(heights, self.owner, self.starts), axis=1)


def _nearest(a: Floats, b: Floats) -> Floats:
    """The point of each segment that is nearest to the origin."""
    step = b - a
    squared = np.maximum(dot(step, step), 1e-300)
    share = -dot(a, step) / squared
    square_on = np.array([step[1], -step[0]]) * (cross(a, step) / squared)  # exact in direction
    return np.where(share <= 0, a, np.where(share >= 1, b, square_on))


def _shortest_ways(positive: _Side, negative: _Side) -> Floats:
    """From the negatives' hull to the positives', by Gilbert, Johnson and Keerthi's search.

    A segment of differences closes in on the origin, until no difference brings it nearer.
    """
    start = positive.means - negative.means
    a = b = way = positive.hindmost(start) - negative.hindmost(-start)
    searching = np.ones(way.shape[1], dtype=bool)
    while searching.any():
        new = positive.hindmost(way) - negative.hindmost(-way)
        from_a, from_b = _nearest(a, new), _nearest(b, new)
        keep_a = dot(from_a, from_a) <= dot(from_b, from_b)
        better = np.where(keep_a, from_a, from_b)
        turns = np.array([cross(a, b), cross(b, new), cross(new, a)])
        overlap = (turns > 0).all(axis=0) | (turns < 0).all(axis=0)
        searching &= ~overlap & (dot(better, better) < dot(way, way))
        a, b = np.where(searching & ~keep_a, b, a), np.where(searching, new, b)
        way = np.where(searching, better, way)
    return way


def _widest(samples: Samples, domain: Box) -> HalfPlanes:
    lo, size = domain.array[0], np.array(domain.size)[:, None]
    sides = [samples.labelled(label) for label in (True, False)]
    has_positive, has_negative = (np.bincount(own, minlength=samples.count) > 0 for _, own in sides)
    normals = np.tile([[1.0], [0.0]], samples.count)
    offsets, both = np.where(has_positive, domain.lo[0], np.inf), has_positive & has_negative
    if both.any():
        positive, negative = (_Side((points - lo) / size, owner, both) for points, owner in sides)
        way = _shortest_ways(positive, negative)
        low, high = dot(way, positive.hindmost(way)), dot(way, negative.hindmost(-way))
        apart = low - high > 1e-14 * np.hypot(*way)
        way = np.where(apart, way, positive.means - negative.means)
        level = np.where(apart, low + high, dot(way, positive.means + negative.means)) / 2
        real = apart | (np.hypot(*way) > TIE)
        scale = np.where(real, np.hypot(*(way / size)), 1)
        normals[:, both] = way / size / scale
        offsets[both] = np.where(real, level / scale + dot(normals[:, both], lo), np.inf)
    return HalfPlanes(normals, offsets, domain)


def _fewest(samples: Samples, domain: Box) -> HalfPlanes:
    """The widest margin between the best side's samples and the rest."""
    found, points, owner = _widest(samples, domain), samples.points, samples.owner
    own = HalfPlanes(found.normals.take(owner, axis=1), found.offsets.take(owner), domain)
    unfit = np.unique(owner[own.holds(points[..., None])[:, 0] != samples.labels])
    size, held, ends = np.array(domain.size)[:, None], samples.labels.copy(), samples.sizes.cumsum()
    tolerance = min(1000 * float((slack_in(domain) / size).max()), 1e-7)
    for some in map(slice, (ends - samples.sizes)[unfit], ends[unfit]):
        held[some] = heaviest_side(
            (points[:, some] - domain.array[0]) / size, held[some], tolerance
        )
    return _widest(Samples(points, held, samples.sizes), domain) if len(unfit) else found


def margin(shape: HalfPlane, points: Floats, labels: Flags) -> tuple[float, Ints] | None:
    """How far its offset can move and still part the labels, and the samples that stop it."""
    room = shape.heights(points) * np.where(labels, 1, -1)
    if labels.all() or not labels.any() or (least := float(room.min())) <= 0:
        return None
    span = float(np.abs(shape.normal) @ shape.domain.size)
    return least, np.flatnonzero(room <= least + 1e-9 * span)


class HalfPlanesClass(ConceptClass):
    name, noun, dims, vc_dimension = "halfplane", "half-plane", 2, 3
    shape_type, keys = HalfPlane, ("normal", "offset")
    learners = (
        together("widest", _widest, lasting_flips=(False, True), quick_up_to=(200_000, 200_000)),
        together("erm", _fewest, **SEARCHING),
    )

    def member(self, target: Shape, domain: Box) -> HalfPlane | None:
        if isinstance(target, HalfPlane) or (corners := flat_corners(target, domain)) is None:
            return target if isinstance(target, HalfPlane) else None
        # It is one if a half-plane through one of its edges, or facing the middle, cuts it out.
        steps = np.roll(corners, -1, axis=1) - corners
        outward = np.sign(corners - np.array(domain.centre)[:, None])
        for normal, corner in zip(
            np.hstack([[-steps[1], steps[0]], outward]).T, np.tile(corners, 2).T, strict=True
        ):
            shape = HalfPlane(tuple(normal.tolist()), float(normal @ corner), domain=domain)
            cut = flat_corners(shape, domain) if normal.any() else None
            if cut is None or cut.shape != corners.shape:
                continue
            if (np.abs(cut - corners) <= 2 * shape.slack).all():
                return shape
        return None

    def as_target(self, target: Any, domain: Box) -> HalfPlane:
        if not isinstance(target, HalfPlane):
            raise InputError(
                "target must be a half-plane, such as {'normal': [1, 2], 'offset': 1.4}"
            )
        shape = HalfPlane(target.normal, target.offset, domain=domain)
        if max(map(abs, shape.normal)) < 1 / MAX_COORDINATE:
            raise InputError("target.normal must not be [0, 0]")
        if not shape.contains(domain.outline()[0]).any():
            raise InputError(f"target holds no point of the domain, {domain}")
        return shape

    def read(self, table: TomlTable, domain: Box) -> HalfPlane:
        table.allow(*self.keys)
        return HalfPlane(table.point("normal", 2), table.number("offset"), domain=domain)

    def write(self, shape: HalfPlane) -> dict[str, Any]:
        return {"normal": list(shape.normal), "offset": shape.offset}

    def read_answer(self, answer: dict[str, Any], domain: Box) -> HalfPlane | None:
        x, y = map(float, answer["normal"])
        if not math.isfinite(x + y) or math.isnan(offset := float(answer["offset"])):
            raise ValueError
        return HalfPlanes(np.array([[x], [y]]), np.array([max(offset, -1e300)]), domain).shape(0)

    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> HalfPlane:
        turn = rng.uniform(0, math.tau)
        normal = np.array([math.cos(turn), math.sin(turn)]) / domain.size
        normal /= np.hypot(*normal)
        levels = normal @ points
        offset = np.quantile(levels, rng.uniform(0.3, 0.7)) - rng.uniform(0.005, 0.03) * (
            np.abs(normal) @ domain.size
        )
        return HalfPlane(tuple(normal.tolist()), float(offset), domain=domain)

    def around(self, middle: Box, cut: Point, domain: Box) -> HalfPlane:
        normal = tuple(
            float(f"{1 / (own or whole):.3g}")
            for own, whole in zip(middle.size, domain.size, strict=True)
        )
        return HalfPlane(normal, float(np.dot(normal, cut)), domain=domain)

    def first_guess(self, like: Shape, domain: Box) -> HalfPlane:
        return HalfPlane((0.0, 1.0), domain.centre[1], domain=domain)

    def densities(self, domain: Box) -> dict[str, Any]:
        from ..densities.presets import bell

        return {
            "Clouds": tuple(
                bell(domain, at, (0.13, 0.1), -0.6) for at in ((0.36, 0.33), (0.6, 0.62))
            )
        }


CLASS = HalfPlanesClass()
