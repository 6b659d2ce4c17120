"""The mass of a box under a standard Gaussian with correlation ρ, from its joint CDF."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import scipy

from ..arrays import Floats

#: P(X ≤ h, Y ≤ k).
Cdf = Callable[[Floats, Floats], Floats]
#: Up to each |ρ|, how many nodes agree with Owen's formula to 10⁻¹⁵.
NODES = ((0.3, 6), (0.6, 10), (0.8, 13), (0.925, 20))
AT_ONCE = 1 << 15  # terms, so that they stay in the processor's cache
_rule = cache(np.polynomial.legendre.leggauss)  # a dragged density asks on every frame


def in_boxes(cdf: Cdf, boxes: Floats) -> Floats:
    z = np.minimum(np.maximum(boxes, -40), 40)
    (low, left), (right, high) = cdf(z[:, None, 0], z[None, :, 1])
    return np.asarray(np.maximum((high - right) - (left - low), 0.0))


def owens_cdf(rho: Floats | float, h: Floats, k: Floats) -> Floats:
    h, k = (np.where(np.abs(z) < 1e-100, 1e-100, z) for z in (h, k))
    root = np.sqrt((1 - rho) * (1 + rho))
    lost = scipy.special.owens_t(h, (k - rho * h) / (h * root)) + scipy.special.owens_t(
        k, (h - rho * k) / (k * root)
    )
    return np.asarray((scipy.special.ndtr(h) + scipy.special.ndtr(k) - (h * k < 0)) / 2 - lost)


def quickest_cdf(rho: Floats) -> Cdf:
    """For a column of correlations, and arrays whose last two axes are (len(rho), n).

    Unless one is near ±1, Sheppard's integral over the angle asin ρ is several times quicker.
    """
    count = next((count for most, count in NODES if np.abs(rho).max() <= most), 0)
    if not count:
        return partial(owens_cdf, rho)
    nodes, weights = (each.reshape(-1, 1, 1, 1, 1) for each in _rule(count))
    angles = np.arcsin(rho) * (nodes + 1) / 2
    sines, factors = np.sin(angles), np.cos(angles) ** -2
    weights = weights * np.arcsin(rho) / (4 * math.pi)

    def cdf(h: Floats, k: Floats) -> Floats:
        # Past ±9 the integral is 0 to the last digit, and smaller powers are slow.
        a, b = (np.minimum(np.maximum(z, -9), 9) for z in (h, k))
        products, squares = a * b, (a * a + b * b) / 2
        found = scipy.special.ndtr(h) * scipy.special.ndtr(k)
        step = AT_ONCE // (4 * count * len(rho)) + 1
        for start in range(0, h.shape[-1], step):
            some = np.s_[..., start : start + step]
            terms = products[some] * sines
            terms -= squares[some]
            terms *= factors
            np.exp(np.maximum(terms, -300, out=terms), out=terms)
            terms *= weights
            found[some] += np.add.reduce(terms)
        return np.asarray(found)

    return cdf
