"""Sums of the form Σ factor · (1 − mass)^m, which most exact chances here are."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats

#: A chance of failure for each m from `first` to `last`.
Chances = Callable[[int, int], Floats]


def power_sum(factors: Floats, masses: Floats) -> Chances:
    kept = factors != 0
    factors = factors[kept]
    with np.errstate(divide="ignore"):
        rates = np.maximum(np.log1p(-np.minimum(masses[kept], 1)), -1e3)

    def chances(first: int, last: int) -> Floats:
        # Writing m = coarse + fine turns count × terms powers into one matrix product.
        count = last - first + 1
        fine = np.arange(math.isqrt(count))[:, None]
        coarse = np.arange(first, last + 1, len(fine))[:, None]
        total = np.zeros((len(coarse), len(fine)))
        for start in range(0, len(rates), 2048):
            some = slice(start, start + 2048)
            total += (factors[some] * _exp(coarse * rates[some])) @ _exp(fine * rates[some]).T
        return np.clip(total.ravel()[:count], 0, 1)

    return chances


def _exp(exponents: Floats) -> Floats:
    # Cut off before subnormal numbers, which are a hundred times slower to multiply.
    return np.asarray(np.exp(np.maximum(exponents, -340)) * (exponents > -340))
