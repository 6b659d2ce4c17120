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


class _Sides:
    """In the unit square, each run's positives, and then each run's negatives turned half round.

    So one pass finds both the hindmost positive along a way and the foremost negative.
    """

    def __init__(self, samples: Samples, runs: Flags, counts: Ints, domain: Box) -> None:
        wanted = runs.repeat(samples.sizes)
        positives, negatives = (
            (wanted & own).nonzero()[0] for own in (samples.labels, ~samples.labels)
        )
        self._points = samples.points.take(np.concatenate([positives, negatives]), axis=1)
        self._points -= domain.array[0]
        self._points /= np.array(domain.size)[:, None]
        self._points[:, len(positives) :] *= -1
        self._sizes = counts.compress(runs, axis=1).ravel()
        self._starts = self._sizes.cumsum() - self._sizes
        sums = np.add.reduceat(self._points, self._starts, axis=1)
        #: Indexed [axis, side, run], as is the result of `hindmost`.
        self.means = (sums / self._sizes).reshape(2, 2, -1)

    def hindmost(self, ways: Floats) -> Floats:
        """Each run's points that are least far along its way."""
        heights = np.concatenate([ways, ways], axis=1).repeat(self._sizes, axis=1)
        heights *= self._points
        least = ragged.least(heights[0] + heights[1], self._starts, self._sizes)
        return self._points.take(least, axis=1).reshape(2, 2, -1)


def _nearest(a: Floats, b: Floats) -> Floats:
    """The point of each segment that is nearest to the origin."""
    step = b - a
    squared = np.maximum(dot(step, step), 1e-300)
    share = -dot(a, step) / squared
    square_on = np.array([step[1], -step[0]]) * (cross(a, step) / squared)  # exact in direction
    return np.where(share <= 0, a, np.where(share >= 1, b, square_on))


def _shortest_ways(sides: _Sides) -> tuple[Floats, Floats]:
    """From the negatives' hull to the positives', with the hindmost points along each.

    By Gilbert, Johnson and Keerthi's search: a segment of differences closes in on the origin,
    until no difference brings it nearer.
    """
    way = np.add.reduce(sides.hindmost(np.add.reduce(sides.means, 1)), 1)
    ends, searching = way[:, None].repeat(2, axis=1), np.ones(way.shape[1], dtype=bool)
    while np.count_nonzero(searching):
        new = np.add.reduce(hindmost := sides.hindmost(way), 1)
        options, a, b = _nearest(ends, new[:, None]), ends[:, 0], ends[:, 1]
        (from_a, from_b), (a_turn, b_turn) = dot(options, options), cross(ends, new[:, None])
        turn = np.sign(cross(a, b))
        overlap = (turn * b_turn > 0) & (turn * a_turn < 0)
        searching &= ~overlap & (np.minimum(from_a, from_b) < dot(way, way))
        np.copyto(a, b, where=searching & (from_a > from_b))
        np.copyto(b, new, where=searching)
        way = np.where(searching, np.where(from_a > from_b, options[:, 1], options[:, 0]), way)
    return way, hindmost


def _widest(samples: Samples, domain: Box) -> HalfPlanes:
    lo, size = domain.array[0], np.array(domain.size)[:, None]
    before = samples.labels.nonzero()[0].searchsorted(np.append(0, samples.sizes.cumsum()))
    counts = np.array([positives := before[1:] - before[:-1], samples.sizes - positives])
    normals = np.array([[1.0], [0.0]]).repeat(samples.count, axis=1)
    offsets, both = np.where(positives, domain.lo[0], np.inf), np.logical_and(*counts)
    if both.any():
        sides = _Sides(samples, both, counts, domain)
        way, hindmost = _shortest_ways(sides)
        low, high = dot(way, hindmost[:, 0]), -dot(way, hindmost[:, 1])
        apart = low - high > 1e-14 * np.hypot(*way)
        positive, negative = sides.means[:, 0], -sides.means[:, 1]
        way = np.where(apart, way, positive - negative)
        level = np.where(apart, low + high, dot(way, positive + negative)) / 2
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
