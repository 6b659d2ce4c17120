"""Thresholds on the line. The target x ≥ c is the box from c to the domain's end."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .bounds import one_sided_worst
from .box import Box, Floats
from .concept import Chances, Concept, Side
from .limits import TIE, InputError
from .powers import power_sum
from .strips import inner_depths

if TYPE_CHECKING:
    from .keys import Keys
    from .scene import Scene


class Threshold(Concept):
    name = "threshold"
    dims = 1
    learners = ("midpoint", "tightest", "loosest")
    sides = (Side("below", 0, -1, False), Side("above", 0, 1, True))

    def from_extremes(self, extremes: Floats, learner: str, domain: Box) -> Floats:
        start, end = domain.ranges[0]
        negative, positive = -extremes[0], np.minimum(extremes[1], end)
        if learner == "midpoint":
            h = (np.maximum(negative, start) + positive) / 2
        elif learner == "tightest":
            h = positive
        else:
            h = np.maximum(np.nextafter(negative, np.inf), start)
        # A flipped label at the very end puts h one float past it, where the box holds no mass.
        return np.stack([h, np.maximum(h, end)])[:, None, :]

    def strip_room(self, side: Side, target: Box, domain: Box) -> Box | None:
        if side.label:
            return target
        return domain.meet(Box(domain.lo, (math.nextafter(target.lo[0], -math.inf),)))

    def strips_cover(self, scene: Scene) -> bool:
        return not scene.noisy

    def lasting_flips(self, learner: str) -> tuple[bool, ...]:
        return {"midpoint": (False, True), "tightest": (False,), "loosest": (True,)}[learner]

    def worst_case(self, learner: str) -> Callable[[float, Any], Any]:
        return self.proof.worst_case if learner == "midpoint" else one_sided_worst

    def exact_failure(self, scene: Scene) -> Chances:
        # A run fails when h ≤ ℓ* or h > u*, the first places with more than ε between them and c.
        rooms = [self.strip_room(side, scene.target, scene.domain) for side in self.sides]
        goal = math.nextafter(scene.epsilon + TIE, 1)
        terms = [np.empty((2, 0))]
        for side, depth in zip(
            self.sides, inner_depths(scene.mixture, self.sides, rooms, goal), strict=True
        ):
            if depth is None or scene.learner == ("loosest" if side.label else "tightest"):
                continue
            line = _Line(scene, side)
            if scene.learner == "midpoint":
                terms.append(line.midpoint_terms(depth))
            elif depth < line.end or not side.label:
                terms.append(np.array([[1.0], line.mass(line.c, np.array([depth]))]))
        factors, masses = np.hstack(terms)
        return power_sum(factors, masses)

    def describe(self, box: Box) -> dict[str, Any]:
        return {"c": box.lo[0]}

    def read_target(self, keys: Keys, domain: Box) -> Box:
        keys.allow("c")
        return Box((keys.number("c"),), domain.hi)

    def as_hypothesis(self, answer: Any, domain: Box) -> Floats:
        h = float(answer["c"] if isinstance(answer, dict) and len(answer) == 1 else answer)
        return Box((h,), (max(h, domain.hi[0]),)).array

    def check_target(self, target: Box, hole: Box | None, domain: Box) -> None:
        if target.hi != domain.hi:
            raise InputError(
                f"a threshold's target must run from c to the domain's end, {domain.hi[0]!r}"
            )
        if hole:
            raise InputError("a threshold's target cannot have a hole")


class _Line:
    """The line in one side's depths, so that the side where h overshoots is always the right."""

    def __init__(self, scene: Scene, side: Side) -> None:
        self.density, self.side = scene.mixture, side
        c = scene.target.lo[0]
        self.c = c if side.label else math.nextafter(-c, math.inf)
        self.start, self.end = sorted(side.sign * value for value in scene.domain.ranges[0])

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
        a = np.concatenate([knots, mirrored - blur, mirrored + blur, [self.start, nearest]])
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
        q = np.stack([self.mass(np.nextafter(a, np.inf), last), self.mass(a, last)], axis=1).ravel()
        z = q + np.repeat(self.mass(self.c, np.nextafter(b, -np.inf)), 2)
        along, total = np.diff(q), np.diff(z)
        shares = np.clip(np.divide(along, total, out=np.zeros_like(along), where=total > 0), 0, 1)
        # With no sample on the other side, the learner takes the domain's start for one.
        shares = np.concatenate([[0.0], shares, [float(a[-1] == self.start)]])
        masses, back = np.unique(z, return_inverse=True)
        return np.stack([np.bincount(back, np.diff(shares)), masses])
