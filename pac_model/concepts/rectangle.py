"""Axis-aligned rectangles."""

import math
from decimal import Decimal, localcontext
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Flags, Floats, remembered
from ..limits import TIE
from ..shapes import Box, Shape
from ..theory.bounds import StripProof, binomial_head
from ..theory.powers import Chances
from ..theory.sides import Side
from ..theory.strips import Rooms
from ..toml_table import TomlTable
from .concept import ConceptClass, answered, box_in, flat_corners, random_box
from .fewest.box import heaviest_box
from .learner import SEARCHING, Cover, Learner, Problem
from .staircase import Staircase

PROOF = StripProof(4, 4, True, lambda epsilon, m: sum(binomial_head(epsilon, m, 4)))


def _tightest(points: Floats, labels: Flags, domain: Box) -> Box | None:
    positives = points.compress(labels, axis=1)
    if not positives.size:
        return None
    return Box(*(tuple(end.reduce(positives, 1).tolist()) for end in (np.minimum, np.maximum)))


def _from_extremes(extremes: Floats, domain: Box) -> Floats:
    return np.array([extremes[:1:-1], -extremes[1::-1]])


def _both_fits(points: Floats, labels: Flags, domain: Box) -> tuple[Box, Box] | None:
    """R_min and R_max. Where no rectangle is consistent, both are R_min."""
    if not (inner := _tightest(points, labels, domain)):
        return None
    stairs = Staircase.around(inner, points.compress(~labels, axis=1), domain)
    return inner, stairs.largest() if stairs else inner


def _loosest(points: Floats, labels: Flags, domain: Box) -> Box | None:
    fits = _both_fits(points, labels, domain)
    return fits[1] if fits else None


def _midpoint(points: Floats, labels: Flags, domain: Box) -> Box | None:
    fits = _both_fits(points, labels, domain)
    if not fits:
        return None
    ends = zip(*((*box.lo, *box.hi) for box in fits), strict=True)
    left, bottom, right, top = ((a + b) / 2 for a, b in ends)
    return Box((left, bottom), (right, top))


@remembered
def _fewest(points: Floats, labels: Flags, domain: Box) -> Box | None:
    inner = _tightest(points, labels, domain)
    if inner and (inner.contains(points) != labels).any():
        inner = _tightest(points, labels & heaviest_box(points, labels), domain)
    if not inner:
        return None
    ranges = []
    for values, (lo, hi), (start, end) in zip(points, inner.ranges, domain.ranges, strict=True):
        below, above = values[values < lo], values[values > hi]
        lo = max((lo + below.max()) / 2, np.nextafter(below.max(), lo)) if below.size else start
        hi = min((hi + above.min()) / 2, np.nextafter(above.min(), hi)) if above.size else end
        ranges.append((lo, hi))
    return Box.of(*ranges)


def _exact_failure(problem: Problem) -> list[Chances] | None:
    mass, inside = problem.density.mass(problem.target), problem.target.array
    if mass <= problem.epsilon + TIE:
        return []
    parts = [part for part in problem.density.parts if part.mass(inside)[0] > 0]
    if len(parts) > 1 or not parts[0].independent():
        return None
    weights = _failure_weights(mass, problem.epsilon)

    def chances(first: int, last: int) -> Floats:
        terms = binomial_head(problem.visible, np.arange(first, last + 1.0), 4)
        return np.asarray(np.clip(np.dot(weights, terms), 0, 1), dtype=float)

    return [chances]


def _failure_weights(mass: float, epsilon: float) -> list[float]:
    """The w_j in P(err > ε) = Σ w_j · P(Binomial(m, ε) = j), for j = 0 to 3.

    With K positives, err = p(1 − UV) for independent Beta(K − 1, 2) variables, and
    P(UV < t) = t^(K−1) · cubic(K), where t = 1 − ε/p. Averaging over K ~ Binomial(m, p) leaves the
    cubic's four forward differences, which nearly cancel: hence the extra digits.
    """
    with localcontext(prec=40 - 4 * round(math.log10(epsilon))):
        p, e = Decimal(mass), Decimal(epsilon)
        t = 1 - e / p
        s = -t.ln()
        values = [
            k * k * ((k - 1) * (s - 2) + 1) + (k - 1) ** 2 * t * (k * (s + 2) + 1) for k in range(4)
        ]
        weights = []
        for j in range(4):
            weights.append(float(values[0] / t * ((p - e) / e) ** j))
            values = [b - a for a, b in pairwise(values)]
        return weights


_COVER = Cover(PROOF.worst_case, _exact_failure, with_hidden_positives=True)


class Rectangles(ConceptClass):
    name = noun = "rectangle"
    dims, vc_dimension, format = 2, 4, 1
    shape_type, keys = Box, ("x", "y")
    holed = charted_to_strips = True
    strip_proof = PROOF
    sides = (
        Side("top", 1, -1, True),
        Side("right", 0, -1, True),
        Side("bottom", 1, 1, True),
        Side("left", 0, 1, True),
    )
    learners = (
        Learner("tightest", _tightest, _from_extremes, cover=_COVER, grows=True),
        Learner("loosest", _loosest),
        Learner("midpoint", _midpoint),
        Learner("erm", _fewest, **SEARCHING),
    )

    def rooms(self, target: Box, domain: Box) -> Rooms:
        return tuple((side, target) for side in self.sides)

    def as_target(self, target: Any, domain: Box) -> Box:
        return box_in(target, domain, self.noun)

    def read(self, table: TomlTable, domain: Box) -> Box:
        table.allow("x", "y", "hole")
        return table.box(2)

    def write(self, shape: Box) -> dict[str, Any]:
        return shape.named()

    def member(self, target: Shape, domain: Box) -> Box | None:
        if isinstance(target, Box) or (corners := flat_corners(target, domain)) is None:
            return target if isinstance(target, Box) else None
        box = Box.of(*((values.min(), values.max()) for values in corners))
        return box if target.contains(box.outline()[0]).all() else None

    def read_answer(self, answer: Any, domain: Box) -> Box | None:
        answer = (answer["x"], answer["y"]) if isinstance(answer, dict) else answer
        (left, right), (bottom, top) = answer.ranges if isinstance(answer, Box) else answer
        corners = (float(left), float(bottom)), (float(right), float(top))
        return Box.first(answered(Box(*corners).array))

    def from_boxes(self, boxes: Floats) -> Box | None:
        return Box.first(boxes)

    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> Box:
        return random_box(points, domain, rng)

    def first_guess(self, like: Shape, domain: Box) -> Box:
        return domain.part((0.4, 0.6), (0.4, 0.6))


CLASS = Rectangles()
