"""Ready-made densities."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from types import MappingProxyType

import numpy as np

from ..arrays import Floats, Point
from ..limits import MIN_WIDTH
from ..shapes import Box, tidy
from .flat import Uniform
from .gaussian import Gaussian
from .part import Part
from .points import Points

Presets = Mapping[str, tuple[Part, ...]]


def bell(
    domain: Box, mean: Point, sd: Point, correlation: float = 0, weight: float = 1
) -> Gaussian:
    """With its mean and sd as shares of the domain."""
    centre = tidy(domain.at(*mean), domain.size, 6)
    return Gaussian(
        centre, tidy(np.multiply(sd, domain.size), domain.size, 6), correlation, weight=weight
    )


@lru_cache(maxsize=8)
def presets(domain: Box, own: Callable[[Box], Presets] | None = None) -> Presets:
    """Each is scaled to the domain, or is uniform where floats are too coarse there to hold it.

    A class's `own` takes the place of the cross, which is the hardest density for rectangles alone.
    """
    fine = all(hi - lo > 30 * MIN_WIDTH * max(abs(lo), abs(hi)) for lo, hi in domain.ranges)
    found: dict[str, tuple[Part, ...]] = {}
    for name, parts in _scaled(domain).items():
        found.update((own(domain) if own and name == "Cross" else None) or {name: parts})
    return MappingProxyType(found if fine else dict.fromkeys(found, (Uniform(domain),)))


def _scaled(domain: Box) -> Presets:
    hump = partial(bell, domain)

    def dots(shares: Floats, weights: Point | None = None) -> Points:
        return Points.of(np.array([domain.at(*share) for share in shares]).T, weights)

    if domain.dims == 1:
        return {
            "Uniform": (Uniform(domain),),
            "Bell": (hump((0.45,), (0.17,)),),
            "Slope": (hump((0.0,), (0.4,)),),
            "Two humps": (hump((0.27,), (0.09,)), hump((0.75,), (0.07,), weight=0.6)),
            "Gap": (Uniform(domain.part((0, 0.4))), Uniform(domain.part((0.65, 1)))),
            "Points": (dots(np.linspace(0.05, 0.95, 10)[:, None], (1, 2, 3, 4, 4, 3, 3, 2, 2, 1)),),
        }
    ticks, arm = np.linspace(0.125, 0.875, 7), (0.48, 0.52)
    return {
        "Uniform": (Uniform(domain),),
        "Bell": (hump((0.45, 0.52), (0.2, 0.2)),),
        "Tilted": (hump((0.5, 0.5), (0.2, 0.2), 0.8),),
        "Clusters": (hump((0.3, 0.35), (0.1, 0.1)), hump((0.68, 0.7), (0.13, 0.08), weight=0.8)),
        "Cross": (Uniform(domain.part((0, 1), arm)), Uniform(domain.part(arm, (0, 1)))),
        "Points": (dots(np.array([(x, y) for x in ticks for y in ticks])),),
    }
