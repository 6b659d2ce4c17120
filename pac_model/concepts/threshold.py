"""Thresholds on the line. The target x ≥ c is the box from c to the domain's end."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Flags, Floats, Point
from ..limits import TIE, InputError
from ..ragged import Samples
from ..shapes import Box, Ray, Shape
from ..theory.bounds import StripProof, all_miss
from ..theory.powers import Chances, power_sum
from ..theory.sides import Side, depths
from ..theory.strips import Rooms, inner_depths
from ..toml_table import TomlTable
from .concept import ConceptClass, answered, box_in, random_box
from .fewest.line import ranked
from .learner import SORTING, Cover, Learner, Problem, together
from .midpoint import Line

SIDES = BELOW, ABOVE = Side("below", 0, -1, False), Side("above", 0, 1, True)
PROOF = StripProof(2, 1, False, lambda e, m: 2 * all_miss(e, m) - all_miss(2 * e, m), True)


def _learner(name: str, place: Callable[[Floats, Floats, float], Floats], *errs: Side) -> Learner:
    """`place` gives h from L, U and the domain's start. It can overshoot c on the sides `errs`."""

    def from_extremes(extremes: Floats, domain: Box) -> Floats:
        start, end = domain.ranges[0]
        h = place(-extremes[0], np.minimum(extremes[1], end), start)
        # A flipped label at the very end puts h one float past it, where the box holds no mass.
        return np.stack([h, np.maximum(h, end)])[:, None, :]

    def fit(points: Floats, labels: Flags, domain: Box) -> Shape | None:
        extremes = depths(SIDES, points, labels).min(axis=1, initial=np.inf, keepdims=True)
        return Ray.first(from_extremes(extremes, domain))

    cover = Cover(PROOF.worst_case if errs == SIDES else all_miss, partial(_exact_failure, errs))
    grows, flips = errs == (ABOVE,), tuple(not side.label for side in errs)
    return Learner(name, fit, from_extremes, cover=cover, grows=grows, lasting_flips=flips)


def _exact_failure(errs: tuple[Side, ...], problem: Problem) -> list[Chances]:
    # A run fails when h ≤ ℓ* or h > u*, the first places with more than ε between them and c.
    rooms = CLASS.rooms(problem.target, problem.density.domain)
    edges = inner_depths(problem.density, rooms, math.nextafter(problem.epsilon + TIE, 1))
    parts: list[Chances] = []
    for side, edge in zip(SIDES, edges, strict=True):
        if edge is None or side not in errs:
            continue
        (depth, mass), line = edge, Line(problem, side)
        if errs == SIDES:
            parts += line.midpoint_past(depth)
        elif depth < line.end or not side.label:
            parts.append(power_sum(np.ones(1), np.array([mass])))
    return parts


def _fewest(samples: Samples, domain: Box) -> Floats:
    """Ties go to the least h."""
    blocks = ranked(samples.points[0], samples.labels, samples.sizes)
    cuts = (each.edges(each.sums.argmin(axis=1)[:, None], *domain.ranges[0])[0] for each in blocks)
    h = np.concatenate(list(cuts))
    return np.array([h, np.maximum(h, domain.hi[0])])[:, None]


class Thresholds(ConceptClass):
    name = noun = "threshold"
    dims = vc_dimension = format = 1
    shape_type, keys, charted_to_strips = Ray, ("c",), True
    strip_proof, sides = PROOF, SIDES
    learners = (
        _learner("midpoint", lambda low, high, start: (np.maximum(low, start) + high) / 2, *SIDES),
        _learner("tightest", lambda low, high, start: high, ABOVE),
        _learner("loosest", lambda low, _, start: np.nextafter(low, np.inf).clip(start), BELOW),
        together(
            "erm", _fewest, Ray.first, cover=Cover(PROOF.worst_case, lambda _: None), **SORTING
        ),
    )

    def rooms(self, target: Box, domain: Box) -> Rooms:
        below = domain.meet(Box(domain.lo, (math.nextafter(target.lo[0], -math.inf),)))
        return (BELOW, below), (ABOVE, target)

    def as_target(self, target: Any, domain: Box) -> Ray:
        box = box_in(target, domain, self.noun)
        if box.hi != domain.hi:
            end = domain.hi[0]
            raise InputError(f"a threshold's target must run from c to the domain's end, {end!r}")
        return Ray(box.lo, box.hi)

    def read(self, table: TomlTable, domain: Box) -> Ray:
        table.allow("c")
        return Ray((table.number("c"),), domain.hi)

    def write(self, shape: Box) -> dict[str, Any]:
        return {"c": shape.lo[0]}

    def member(self, target: Shape, domain: Box) -> Ray | None:
        assert target.boxes is not None
        starts, ends = target.boxes[:, 0].tolist()
        return Ray((starts[0],), domain.hi) if tuple(ends) == domain.hi else None

    def read_answer(self, answer: Any, domain: Box) -> Box | None:
        h = float(answer["c"] if isinstance(answer, dict) else answer)
        return Ray.first(answered(Box((h,), (max(h, domain.hi[0]),)).array))

    def from_boxes(self, boxes: Floats) -> Box | None:
        return Ray.first(boxes)

    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> Ray:
        return Ray(random_box(points, domain, rng).at(rng.random()), domain.hi)

    def around(self, middle: Box, cut: Point, domain: Box) -> Box:
        return Box(cut, domain.hi)

    def first_guess(self, like: Shape, domain: Box) -> Ray:
        return Ray(domain.centre, domain.hi)


CLASS = Thresholds()
