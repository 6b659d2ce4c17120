"""Sample sizes and failure bounds that hold for every density.

This module leaves NumPy unimported so that `pac-lab bound` answers at once.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .limits import MIN_CHANCE, InputError, check_chance, check_count

if TYPE_CHECKING:
    from .box import Floats


def _all_miss(mass: float, m: Any) -> Any:
    """(1 − mass)^m, for a number or an array of m, accurate for tiny masses."""
    return math.e ** (m * math.log1p(-mass)) if mass < 1 else 0.0**m


def binomial_head(epsilon: float, m: Any) -> list[Any]:
    """P(Binomial(m, ε) = j) for j = 0 to 3."""
    terms = [_all_miss(epsilon, m)]
    for j in range(1, 4):
        terms.append(terms[-1] * ((m - j + 1) * epsilon) / (j * (1 - epsilon)))
    return terms


@dataclass(frozen=True)
class Proof:
    """A union bound over `regions` regions, each of mass ε / `split`."""

    regions: int
    split: int
    strict: bool
    worst_case: Callable[[float, Any], Any]
    vc_dimension: int | None  # None where this proof covers every consistent learner

    def union(self, epsilon: float, m: Floats) -> Any:
        return self.regions * _all_miss(epsilon / self.split, m)

    def exponential(self, epsilon: float, m: Any) -> Any:
        return self.regions * math.e ** (-epsilon * m / self.split)

    def sample_size(self, epsilon: float, delta: float) -> int:
        """The lecture's sample size."""
        real = self.split / epsilon * math.log(self.regions / delta)
        return math.floor(real) + 1 if self.strict else math.ceil(real)

    def worst_size(self, epsilon: float, delta: float) -> int:
        """The least m that is enough for the default learner on its hardest density."""
        too_few, enough = 0, self.sample_size(epsilon, delta)
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            if self.worst_case(epsilon, middle) <= delta:
                enough = middle
            else:
                too_few = middle
        return enough

    def any_consistent_size(self, epsilon: float, delta: float) -> int:
        """The bound of Blumer, Ehrenfeucht, Haussler and Warmuth, where one is needed."""
        if self.vc_dimension is None:
            return self.sample_size(epsilon, delta)
        by_delta = 4 * math.log2(2 / delta)
        by_class = 8 * self.vc_dimension * math.log2(13 / epsilon)
        return math.ceil(max(by_delta, by_class) / epsilon)


def one_sided_worst(epsilon: float, m: Any) -> Any:
    """The worst case of a threshold learner that can err on one side only."""
    return _all_miss(epsilon, m)


PROOFS = {
    "rectangle": Proof(4, 4, True, lambda e, m: sum(binomial_head(e, m)), 4),
    "threshold": Proof(2, 1, False, lambda e, m: 2 * _all_miss(e, m) - _all_miss(2 * e, m), None),
}


@dataclass(frozen=True)
class Bound:
    """ε or δ is None when m is too small to promise anything."""

    epsilon: float | None
    delta: float | None
    sample_size: int
    worst_case: int | None
    any_consistent: int | None


def bound(
    concept: str, epsilon: float | None = None, delta: float | None = None, m: int | None = None
) -> Bound:
    """From any two of ε, δ and m, the third, by the lecture's formula."""
    proof = PROOFS[concept]
    for name, chance in (("epsilon", epsilon), ("delta", delta)):
        if chance is not None:
            check_chance(name, chance)
    if m is not None:
        check_count("m", m)
    if epsilon is not None and delta is not None and m is None:
        m = proof.sample_size(epsilon, delta)
    elif epsilon is None and delta is not None and m is not None:
        epsilon = proof.split * math.log(proof.regions / delta) / m if m else math.inf
    elif epsilon is not None and delta is None and m is not None:
        delta = max(proof.exponential(epsilon, m), MIN_CHANCE)
    else:
        raise InputError("give exactly two of --epsilon, --delta and -m")
    if epsilon >= 1 or delta >= 1:
        return Bound(epsilon if epsilon < 1 else None, delta if delta < 1 else None, m, None, None)
    sizes = proof.worst_size(epsilon, delta), proof.any_consistent_size(epsilon, delta)
    return Bound(epsilon, delta, m, *sizes)
