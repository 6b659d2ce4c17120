"""The exact chance that the midpoint learner of thresholds lands too far from c."""

import math
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats
from ..theory.powers import Chances, power_sum
from ..theory.sides import Side
from .learner import Problem

PART_EFFORT = 2000  # microseconds of weighing in each part of the sum


class Line:
    """The line in one side's depths, so that the side where h overshoots is always the right."""

    def __init__(self, problem: Problem, side: Side) -> None:
        self.density, self.side = problem.density, side
        c, ends = problem.target.lo[0], problem.density.domain.ranges[0]
        self.c = c if side.label else math.nextafter(-c, math.inf)
        self.start, self.end = sorted(side.sign * value for value in ends)
        self._blur = 8 * math.ulp(max(abs(self.start), abs(self.end)))
        self._jumps = bool(len(self.density.atoms[1]))

    def _mass(self, lo: Any, hi: Any) -> Floats:
        ends = np.array(np.broadcast_arrays(lo, hi))[:: self.side.sign] * self.side.sign
        return self.density.masses(ends[:, None, :])

    def midpoint_past(self, depth: float) -> list[Chances]:
        """Parts that add up to P(the midpoint lands past `depth`).

        The nearest sample on the other side is at a. The run fails if no sample lies in [c, b(a)),
        where b(a) is the least b that puts the midpoint too far. With q the mass between a and c,
        and r that of [c, b(a)), the chance is the integral of m(1 − q − r)^(m−1) dq, which is a
        difference of powers along each straight piece of the path of (q, r).
        """
        # h ≤ ℓ* includes its end point, where h > u* does not.
        edge = depth if self.side.label else math.nextafter(depth, -math.inf)
        a, step = self._bends(edge), max(int(PART_EFFORT / self.density.effort), 2000)
        starts = range(0, len(a), step)
        return [
            partial(self._chances, edge, a[n : n + step + 1], n + step >= len(a)) for n in starts
        ]

    def _bends(self, edge: float) -> Floats:
        """Each a at which the path may bend, from c outward, for as long as a run can fail."""
        nearest = max(math.nextafter(self.c, -math.inf), self.start)
        if self.density.is_smooth_anywhere:
            knots = self.side.sign * np.concatenate([part.knots() for part in self.density.parts])
            mirrored = 2 * edge - np.append(knots, self.end)
            steep = mirrored if self._jumps else mirrored[-1:]  # followed on both sides
            places = [knots, mirrored[: -len(steep)], steep - self._blur, steep + self._blur]
            a = np.concatenate([*places, [self.start, nearest]])
        else:  # only a step of q adds to the integral
            a = np.append(self.start, self.side.sign * self.density.jumps[0])
        wanted = (a >= self.start) & (a <= nearest) & ((a + self.end) / 2 > edge)
        return np.unique(a.compress(wanted))[::-1]

    def _too_far(self, edge: float, a: Floats) -> Floats:
        """b(a), to the last digit where a point mass may lie there."""
        short, b = 2 * edge - a - self._blur, 2 * edge - a + self._blur
        for _ in range(64 * self._jumps):
            middle = (short + b) / 2
            if not ((short < middle) & (middle < b)).any():
                break
            too_far = (a + middle) / 2 > edge
            short, b = np.where(too_far, short, middle), np.where(too_far, middle, b)
        return np.minimum(b if self._jumps else 2 * edge - a, self.end)

    def _chances(self, edge: float, a: Floats, outermost: bool, first: int, last: int) -> Floats:
        """Along a stretch of the path. Unless it is the outermost, the next takes its last step."""
        before = math.nextafter(self.c, -math.inf)
        q, r = (
            self._mass(a, before),
            self._mass(self.c, np.nextafter(self._too_far(edge, a), -np.inf)),
        )
        if self._jumps:
            q, r = q.repeat(2), r.repeat(2)
            q[::2] = self._mass(np.nextafter(a, np.inf), before)
            q, r = (q, r) if outermost else (q[:-1], r[:-1])
        along, total = np.diff(q), np.diff(z := q + r)
        shares = np.clip(np.divide(along, total, out=np.zeros_like(along), where=total > 0), 0, 1)
        # With no sample on the other side, the learner takes the domain's start for one.
        shares = np.concatenate([[0.0], shares, [float(outermost and a[-1] == self.start)]])
        return power_sum(np.diff(shares), z)(first, last)
