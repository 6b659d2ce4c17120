"""A Gaussian part, with correlation on the plane."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy

from ..arrays import Floats, Point
from ..limits import InputError
from ..shapes import Box
from ..shapes.regions import Arcs
from .bell_borders import REACH, arc_wedges, wedges
from .bell_boxes import in_boxes, owens_cdf, quickest_cdf
from .part import Ladder, Part, Placer, check_finite, check_width, cumulate, plain


def _truncated(a: Any, b: Any, u: Floats) -> Floats:
    """The inverse CDF of a standard normal cut to [a, b], taken from the accurate tail."""
    sign = np.where(a + b > 0, -1.0, 1.0)
    start, end = scipy.special.ndtr(sign * a), scipy.special.ndtr(sign * b)
    return np.asarray(
        np.clip(sign * scipy.special.ndtri(np.clip(start + u * (end - start), 0, 1)), a, b)
    )


@dataclass(frozen=True)
class Gaussian(Part):
    kind = "gaussian"
    monotone = True
    mean: Point
    sd: Point
    correlation: float = 0.0

    def __post_init__(self) -> None:
        for name in ("mean", "sd"):
            object.__setattr__(self, name, tuple(map(float, getattr(self, name))))

    def check(self, domain: Box) -> None:
        check_width("sd", self.sd, domain)
        check_finite("mean and sd", self.mean + self.sd)
        if len(self.mean) != domain.dims:
            raise InputError(f"mean must have {domain.dims} numbers, one for each axis")
        if self.correlation and domain.dims == 1:
            raise InputError("a bell on the line has no correlation")
        if not -1 < self.correlation < 1:
            raise InputError(f"correlation must be between -1 and 1, not {self.correlation:g}")

    @cached_property
    def _scale(self) -> Floats:
        return np.array([self.mean, self.sd])[:, :, None]

    def _standard(self, boxes: Floats) -> Floats:
        return np.asarray((boxes - self._scale[0]) / self._scale[1], dtype=float)

    def mass(self, boxes: Floats) -> Floats:
        if self.correlation:  # a mixture's samples depend on every digit of this
            return in_boxes(partial(owens_cdf, self.correlation), self._standard(boxes))
        cdf = scipy.special.ndtr(self._standard(boxes))
        return np.asarray(np.multiply.reduce(cdf[1] - cdf[0]), dtype=float)

    @property
    def effort(self) -> float:
        return 1.0 if self.correlation else 0.1

    def _whiten(self, offsets: Floats) -> Floats:
        x, y, rho = offsets[0] / self.sd[0], offsets[1] / self.sd[1], self.correlation
        return np.array([x, (y - rho * x) / math.sqrt((1 - rho) * (1 + rho))])

    def along_lines(self, start: Floats, end: Floats) -> Floats:
        return wedges(*(self._whiten(points - self._scale[0]) for points in (start, end)))

    def along_arcs(self, arcs: Arcs) -> Floats:
        stretch = 1 / (min(self.sd) * math.sqrt(1 - abs(self.correlation)))
        offsets = Arcs(arcs.centres - self._scale[0], arcs.spokes, arcs.sweeps)
        return arc_wedges(offsets, self._whiten, stretch)

    def placer(self, domain: Box) -> Placer:
        lo, hi = self._standard(domain.array)
        mean, sd = self._scale
        if not self.correlation:
            return lambda u: mean + sd * _truncated(lo, hi, u)
        rho = self.correlation
        root = math.sqrt((1 - rho) * (1 + rho))
        place_x = _marginal(lo[:, 0], hi[:, 0], rho, root)

        def place(u: Floats) -> Floats:
            x = place_x(u[0])
            centre = rho * x
            y = centre + root * _truncated((lo[1] - centre) / root, (hi[1] - centre) / root, u[1])
            return np.asarray(mean + sd * np.stack([x, y]), dtype=float)

        return place

    def spread(self, edges: list[Floats]) -> Floats:
        # Blurred by a cell's own variance, so that a narrow ridge cannot slip between cells.
        steps = np.array([each[1] - each[0] for each in edges])
        sd = np.hypot(self.sd, steps / math.sqrt(12))
        if not self.correlation:
            axes = zip(edges, self.mean, sd, strict=True)
            sides: list[Floats] = [
                np.diff(scipy.special.ndtr((each - at) / wide)) for each, at, wide in axes
            ]
            return sides[0] if len(sides) == 1 else np.outer(*sides)
        rho = self.correlation * self.sd[0] * self.sd[1] / (sd[0] * sd[1])
        x, y = ((edges[i][1:] - steps[i] / 2 - self.mean[i]) / sd[i] for i in range(2))
        squares = x[:, None] ** 2 + (y - rho * x[:, None]) ** 2 / (1 - rho**2)
        scale = np.prod(steps / sd) / (2 * math.pi * math.sqrt(1 - rho**2))
        return np.asarray(np.exp(-np.minimum(squares, 200) / 2) * scale)

    def knots(self) -> Floats:
        return self.mean[0] + self.sd[0] * np.linspace(-7, 7, 8001)

    def keys(self) -> dict[str, Any]:
        tilt = {"correlation": float(self.correlation)} if self.correlation else {}
        return {"mean": plain(self.mean), "sd": plain(self.sd), **tilt}

    def independent(self) -> bool:
        return not self.correlation


class TiltedBells:
    """Weighed together, since a call costs far more than a box."""

    def __init__(self, bells: Sequence[Gaussian]) -> None:
        scales = np.array([(bell.mean, bell.sd) for bell in bells])
        self._mean, self._sd = scales.transpose(1, 2, 0)[..., None]
        self._cdf = quickest_cdf(np.array([[bell.correlation] for bell in bells]))

    def masses(self, boxes: Floats) -> Floats:
        """A row for each bell."""
        return in_boxes(self._cdf, (boxes[:, :, None] - self._mean) / self._sd)


def _marginal(lo: Floats, hi: Floats, rho: float, root: float) -> Placer:
    """The inverse CDF of x once y is cut to its range, which has no closed form.

    The CDF is tabulated by Simpson's rule, and the density is taken as linear between knots.
    """
    start, end = max(lo[0], min(-REACH, hi[0] - 1)), min(hi[0], max(REACH, lo[0] + 1))
    # Under a strong correlation the density drops steeply where the ridge leaves the range of y.
    steep = root < 0.2
    cliffs = [(cut + root * np.linspace(-8, 8, 1025)) / rho for cut in (lo[1], hi[1]) if steep]
    knots = np.unique(np.clip(np.concatenate([np.linspace(start, end, 4097), *cliffs]), start, end))

    def height(x: Floats) -> Floats:
        a, b = (lo[1] - rho * x) / root, (hi[1] - rho * x) / root
        sign = np.where(a + b > 0, -1.0, 1.0)
        return np.asarray(
            np.exp(-x * x / 2) * np.abs(scipy.special.ndtr(sign * b) - scipy.special.ndtr(sign * a))
            + 1e-150
        )

    widths, heights = np.diff(knots), height(knots)
    left, right = heights[:-1], heights[1:]
    ladder = Ladder(cumulate(widths * (left + 4 * height(knots[:-1] + widths / 2) + right)))
    slope = (right - left) / (right + left)

    def place(u: Floats) -> Floats:
        index, share = ladder.pick(u)
        tilt = slope.take(index)
        below = 1 - tilt + np.sqrt(np.maximum((1 - tilt) ** 2 + 4 * tilt * share, 0))
        return np.asarray(
            knots.take(index) + widths.take(index) * 2 * share / np.maximum(below, 1e-300)
        )

    return place
