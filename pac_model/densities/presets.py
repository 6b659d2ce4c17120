"""Ready-made densities."""

from functools import lru_cache

import numpy as np

from ..arrays import Floats, Point
from ..limits import MIN_WIDTH
from ..shapes import Box, rounded
from .flat import Uniform
from .gaussian import Gaussian
from .part import Part
from .points import Points


@lru_cache(maxsize=4)
def presets(domain: Box) -> dict[str, tuple[Part, ...]]:
    """Each is scaled to the domain, or is uniform where floats are too coarse there to hold it."""
    fine = all(hi - lo > 30 * MIN_WIDTH * max(abs(lo), abs(hi)) for lo, hi in domain.ranges)
    return {name: parts if fine else (Uniform(domain),) for name, parts in _scaled(domain).items()}


def _scaled(domain: Box) -> dict[str, tuple[Part, ...]]:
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
    ticks, arm = np.linspace(0.125, 0.875, 7), (0.48, 0.52)
    return {
        "Uniform": (Uniform(domain),),
        "Bell": (bell((0.45, 0.52), (0.2, 0.2)),),
        "Tilted": (bell((0.5, 0.5), (0.2, 0.2), 0.8),),
        "Clusters": (bell((0.3, 0.35), (0.1, 0.1)), bell((0.68, 0.7), (0.13, 0.08), weight=0.8)),
        "Cross": (Uniform(domain.part((0, 1), arm)), Uniform(domain.part(arm, (0, 1)))),
        "Points": (dots(np.array([(x, y) for x in ticks for y in ticks])),),
    }
