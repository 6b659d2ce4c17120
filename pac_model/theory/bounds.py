"""Sample sizes and failure bounds that hold for every density."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

#: A chance of failure from ε and m, for a number or an array of m.
Failure = Callable[[float, Any], Any]


def all_miss(mass: float, m: Any) -> Any:
    """(1 − mass)^m, accurate for tiny masses."""
    return math.e ** (m * math.log1p(-mass)) if mass < 1 else 0.0**m


def binomial_head(epsilon: float, m: Any, count: int) -> list[Any]:
    """P(Binomial(m, ε) = j) for each j below `count`."""
    terms = [all_miss(epsilon, m)]
    for j in range(1, count):
        terms.append(terms[-1] * ((m - j + 1) * epsilon) / (j * (1 - epsilon)))
    return terms


def least(enough: Callable[[int], bool], most: int) -> int:
    """The least positive number that is enough, given one that is."""
    too_few = 0
    while most - too_few > 1:
        middle = (too_few + most) // 2
        too_few, most = (too_few, middle) if enough(middle) else (middle, most)
    return most


def sauer(points: int, dimension: int | None) -> int:
    """The most labellings of so many points that a class of this VC dimension can realise."""
    if dimension is None:
        return 1 << points
    total = term = 1
    for size in range(min(dimension, points)):
        term = term * (points - size) // (size + 1)
        total += term
    return total


class Formula(NamedTuple):
    """How a sample size is written: m ≥ (factor / ε) · log(top / bottom)."""

    factor: int
    log: str
    top: int
    bottom: str
    strict: bool = False


@dataclass(frozen=True)
class StripProof:
    """A union bound over `strips` strips, each of mass ε / `split`."""

    strips: int
    split: int
    strict: bool
    worst_case: Failure  # of the default learner, on its hardest density
    covers_any_consistent: bool = False

    def union(self, epsilon: float, m: Any) -> Any:
        return self.strips * all_miss(epsilon / self.split, m)

    def exponential(self, epsilon: float, m: Any) -> Any:
        return self.strips * math.e ** (-epsilon * m / self.split)

    def sample_size(self, epsilon: float, delta: float) -> int:
        real = self.split / epsilon * math.log(self.strips / delta)
        return math.floor(real) + 1 if self.strict else math.ceil(real)

    def formula(self, epsilon: float, delta: float) -> Formula:
        return Formula(self.split, "ln", self.strips, "δ", self.strict)

    def epsilon(self, delta: float, m: int) -> float:
        return self.split * math.log(self.strips / delta) / m if m else math.inf

    def delta(self, epsilon: float, m: int) -> float:
        return float(self.exponential(epsilon, m))

    def worst_size(self, epsilon: float, delta: float) -> int:
        enough = self.sample_size(epsilon, delta)
        return least(lambda m: self.worst_case(epsilon, m) <= delta, enough)


@dataclass(frozen=True)
class VcProof:
    """For any consistent learner, by Blumer, Ehrenfeucht, Haussler and Warmuth."""

    dimension: int

    def _terms(self, epsilon: float, delta: float) -> list[tuple[float, Formula]]:
        by_class = Formula(8 * self.dimension, "log_2", 13, "ε")
        pairs = (Formula(4, "log_2", 2, "δ"), delta), (by_class, epsilon)
        return [(term.factor * math.log2(term.top / bottom), term) for term, bottom in pairs]

    def sample_size(self, epsilon: float, delta: float) -> int:
        return math.ceil(max(self._terms(epsilon, delta))[0] / epsilon)

    def formula(self, epsilon: float, delta: float) -> Formula:
        """The larger of its two terms."""
        return max(self._terms(epsilon, delta))[1]

    def epsilon(self, delta: float, m: int) -> float:
        steps = 10**15
        return least(lambda n: self.sample_size(n / steps, delta) <= m, steps) / steps

    def delta(self, epsilon: float, m: int) -> float:
        return 2 ** (1 - epsilon * m / 4) if self.sample_size(epsilon, 1) <= m else math.inf

    def _surprise(self, delta: float, m: int) -> float:
        return math.log(4 * sauer(2 * m, self.dimension)) - math.log(delta)

    def gap(self, delta: float, m: int) -> float:
        """By Vapnik and Chervonenkis: how far any hypothesis's two risks may be apart."""
        return math.sqrt(8 * self._surprise(delta, m) / m)

    def gap_size(self, delta: float, gap: float) -> int:
        """The least m with so small a gap. No guess passes it, since the surprise only grows."""
        m = 1
        while m < (enough := math.ceil(8 * self._surprise(delta, m) / gap**2)):
            m = enough
        return m
