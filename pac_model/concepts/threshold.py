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


def _exact_failure(errs: tuple[Side, ...], problem: Problem) -> Chances:
    # A run fails when h ≤ ℓ* or h > u*, the first places with more than ε between them and c.
    rooms = CLASS.rooms(problem.target, problem.density.domain)
    edges = inner_depths(problem.density, rooms, math.nextafter(problem.epsilon + TIE, 1))
    terms = [np.empty((2, 0))]
    for side, depth in zip(SIDES, edges, strict=True):
        if depth is None or side not in errs:
            continue
        line = _Line(problem, side)
        if errs == SIDES:
            terms.append(line.midpoint_terms(depth))
        elif depth < line.end or not side.label:
            terms.append(np.array([[1.0], line.mass(line.c, np.array([depth]))]))
    factors, masses = np.hstack(terms)
    return power_sum(factors, masses)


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


class _Line:
    """The line in one side's depths, so that the side where h overshoots is always the right."""

    def __init__(self, problem: Problem, side: Side) -> None:
        self.density, self.side = problem.density, side
        c, ends = problem.target.lo[0], problem.density.domain.ranges[0]
        self.c = c if side.label else math.nextafter(-c, math.inf)
        self.start, self.end = sorted(side.sign * value for value in ends)

    def mass(self, lo: Any, hi: Any) -> Floats:
        ends = np.stack(np.broadcast_arrays(lo, hi))[:: self.side.sign] * self.side.sign
        return self.density.masses(ends[:, None, :])

    def midpoint_terms(self, depth: float) -> Floats:
        """Factors and masses of the terms of P(the midpoint lands past `depth`).

        The nearest sample on the other side is at a. The run fails if no sample lies in [c, b(a)),
        where b(a) is the least b that puts the midpoint too far. With q the mass between a and c,
        and r that of [c, b(a)), the chance is the integral of m(1 − q − r)^(m−1) dq, which is a
        difference of powers along each straight piece of the path of (q, r).
        """
        # h ≤ ℓ* includes its end point, where h > u* does not.
        edge = depth if self.side.label else math.nextafter(depth, -math.inf)
        blur = 8 * math.ulp(max(abs(self.start), abs(self.end)))
        nearest = max(math.nextafter(self.c, -math.inf), self.start)
        knots = self.side.sign * np.concatenate([part.knots() for part in self.density.parts])
        mirrored = 2 * edge - np.append(knots, self.end)
        jumps = len(self.density.atoms[1])  # then the path is followed on both sides of each knot
        around = (
            [mirrored - blur, mirrored + blur]
            if jumps
            else [mirrored[:-1], mirrored[-1] + blur * np.array([-1, 1])]
        )
        a = np.concatenate([knots, *around, [self.start, nearest]])
        a = np.unique(a[(a >= self.start) & (a <= nearest)])[::-1]

        short, b = 2 * edge - a - blur, 2 * edge - a + blur
        for _ in range(64):
            middle = (short + b) / 2
            if not ((short < middle) & (middle < b)).any():
                break
            too_far = (a + middle) / 2 > edge
            short, b = np.where(too_far, short, middle), np.where(too_far, middle, b)
        possible = (a + self.end) / 2 > edge
        a, b = a[possible], np.minimum(b[possible], self.end)
        if not len(a):
            return np.empty((2, 0))

        last = math.nextafter(self.c, -math.inf)
        q = self.mass(a, last).repeat(2)
        if jumps:
            q[::2] = self.mass(np.nextafter(a, np.inf), last)
        z = q + np.repeat(self.mass(self.c, np.nextafter(b, -np.inf)), 2)
        along, total = np.diff(q), np.diff(z)
        shares = np.clip(np.divide(along, total, out=np.zeros_like(along), where=total > 0), 0, 1)
        # With no sample on the other side, the learner takes the domain's start for one.
        shares = np.concatenate([[0.0], shares, [float(a[-1] == self.start)]])
        masses, back = np.unique(z, return_inverse=True)
        return np.stack([np.bincount(back, np.diff(shares)), masses])
