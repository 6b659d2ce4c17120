"""Axis-aligned rectangles."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal, localcontext
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .bounds import binomial_head
from .box import Box, Flags, Floats, stack
from .concept import Chances, Concept, Side
from .limits import TIE, InputError
from .staircase import Staircase

if TYPE_CHECKING:
    from .keys import Keys
    from .scene import Scene


class Rectangle(Concept):
    name = "rectangle"
    dims = 2
    learners = ("tightest", "loosest", "midpoint")
    sides = (
        Side("top", 1, -1, True),
        Side("right", 0, -1, True),
        Side("bottom", 1, 1, True),
        Side("left", 0, 1, True),
    )

    def by_extremes(self, learner: str) -> bool:
        return learner == "tightest"

    def from_extremes(self, extremes: Floats, learner: str, domain: Box) -> Floats:
        return np.stack([extremes[[3, 2]], -extremes[[1, 0]]])

    def fit(self, points: Floats, labels: Flags, learner: str, domain: Box) -> Box | None:
        positives = points.compress(labels, axis=1)
        if not positives.size:
            return None
        tightest = Box.of(*zip(positives.min(axis=1), positives.max(axis=1), strict=True))
        if learner == "tightest":
            return tightest
        stairs = Staircase.around(tightest, points.compress(~labels, axis=1), domain)
        if stairs is None:
            return tightest
        loosest = stairs.largest()
        return loosest if learner == "loosest" else _halfway(tightest, loosest)

    def strip_room(self, side: Side, target: Box, domain: Box) -> Box:
        return target

    def strips_cover(self, scene: Scene) -> bool:
        return scene.learner == "tightest" and not scene.noise_negative and scene.noise_positive < 1

    def lasting_flips(self, learner: str) -> tuple[bool, ...]:
        # A hidden positive soon leaves no consistent rectangle, and every learner then gives R_min.
        return (False,)

    def check_target(self, target: Box, hole: Box | None, domain: Box) -> None:
        if hole and not (hole.dims == 2 and target.covers(hole)):
            raise InputError(f"target.hole must lie in the target, {target.named()}")

    def worst_case(self, learner: str) -> Callable[[float, Any], Any]:
        return self.proof.worst_case

    def exact_failure(self, scene: Scene) -> Chances | None:
        mass, epsilon = scene.mixture.mass(scene.target), scene.epsilon
        if mass <= epsilon + TIE:
            return lambda first, last: np.zeros(last - first + 1)
        inside = scene.target.array
        parts = [part for part in scene.mixture.parts if part.mass(inside)[0] > 0]
        if len(parts) > 1 or not parts[0].independent:
            return None
        weights = _failure_weights(mass, epsilon)

        def chances(first: int, last: int) -> Floats:
            terms = binomial_head(scene.visible_epsilon, np.arange(first, last + 1.0))
            return np.asarray(np.clip(np.dot(weights, terms), 0, 1), dtype=float)

        return chances

    def describe(self, box: Box) -> dict[str, Any]:
        return box.named()

    def read_target(self, keys: Keys, domain: Box) -> Box:
        keys.allow("x", "y", "hole")
        return keys.box(2)

    def as_hypothesis(self, answer: Any, domain: Box) -> Floats:
        if answer is None:
            return stack([None], 2)
        if isinstance(answer, dict) and answer.keys() == {"x", "y"}:
            answer = answer["x"], answer["y"]
        (left, right), (bottom, top) = answer.ranges if isinstance(answer, Box) else answer
        return Box((float(left), float(bottom)), (float(right), float(top))).array


def _halfway(inner: Box, outer: Box) -> Box:
    return Box.of(*((inner.array + outer.array)[:, :, 0].T / 2))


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
