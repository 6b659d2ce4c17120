"""Changes to a scene that take more than setting one field."""

import math
from functools import lru_cache

import numpy as np

from .box import Box, Floats, Point
from .densities import Gaussian, Part, Points, Uniform
from .scene import Scene


def with_target(scene: Scene, target: Box) -> Scene:
    """Move the target; a hole keeps its place within it."""
    hole = scene.hole
    if hole:
        hole = Box(*(target.at(*scene.target.shares(corner)) for corner in (hole.lo, hole.hi)))
    return scene.replace(target=target, hole=hole)


def with_threshold(scene: Scene, c: float) -> Scene:
    return scene.replace(target=Box(scene.domain.clamp([c]), scene.domain.hi))


def moved(box: Box, by: Point, within: Box) -> Box:
    """The box shifted at the same size, as far as `within` allows."""
    ranges = []
    for (lo, hi), step, (start, end) in zip(box.ranges, by, within.ranges, strict=False):
        step = min(max(step, start - lo), end - hi)
        ranges.append((max(lo + step, start), min(hi + step, end)))
    return Box.of(*ranges)


def rounded(value: float, span: float, digits: int = 3) -> float:
    """A value rounded to about this many digits of a span, so that files stay readable."""
    return round(value, digits - math.ceil(math.log10(span)))


def random_target(scene: Scene, rng: np.random.Generator) -> Scene:
    """A new target that holds a fair share of the mass, with nothing left of the old."""
    points = scene.mixture.place(rng.random((scene.game.dims, 400)))
    ends = [
        np.quantile(values, [rng.uniform(0.05, 0.35), rng.uniform(0.65, 0.95)]) for values in points
    ]
    jitter = rng.uniform(0, 0.06, (len(ends), 2)) * [-1, 1] * np.array(scene.domain.size)[:, None]
    box = Box.of(*(np.array(ends) + jitter)).meet(scene.domain) or scene.domain
    plain = scene.replace(hole=None, view=None, placed=(), m=0, seed=int(rng.integers(10**6)))
    if scene.game.dims == 1:
        return with_threshold(plain, box.at(rng.random())[0])
    return plain.replace(target=box)


@lru_cache(maxsize=4)
def presets(domain: Box) -> dict[str, tuple[Part, ...]]:
    """Ready-made densities, scaled to the domain."""

    def bell(mean: Point, sd: Point, correlation: float = 0, weight: float = 1) -> Gaussian:
        size = domain.size
        centre = tuple(rounded(v, span, 6) for v, span in zip(domain.at(*mean), size, strict=True))
        spread = tuple(rounded(s * span, span, 6) for s, span in zip(sd, size, strict=True))
        return Gaussian(centre, spread, correlation, weight=weight)

    def dots(shares: Floats, weights: Point | None = None) -> Points:
        return Points.of(np.array([domain.at(*share) for share in shares]).T, weights)

    if domain.dims == 1:
        return {
            "Uniform": (Uniform(domain),),
            "Bell": (bell((0.45,), (0.17,)),),
            "Slope": (bell((0.0,), (0.4,)),),
            "Two humps": (bell((0.27,), (0.09,)), bell((0.75,), (0.07,), weight=0.6)),
            "Gap": (Uniform(domain.part((0, 0.4))), Uniform(domain.part((0.65, 1)))),
            "Points": (dots(np.linspace(0.05, 0.95, 10)[:, None], (1, 2, 3, 4, 4, 3, 3, 2, 2, 1)),),
        }
    ticks = np.linspace(0.125, 0.875, 7)
    return {
        "Uniform": (Uniform(domain),),
        "Bell": (bell((0.45, 0.52), (0.2, 0.2)),),
        "Tilted": (bell((0.5, 0.5), (0.2, 0.2), 0.8),),
        "Clusters": (bell((0.3, 0.35), (0.1, 0.1)), bell((0.68, 0.7), (0.13, 0.08), weight=0.8)),
        "Cross": (
            Uniform(domain.part((0, 1), (0.48, 0.52))),
            Uniform(domain.part((0.48, 0.52), (0, 1))),
        ),
        "Points": (dots(np.array([(x, y) for x in ticks for y in ticks])),),
    }
