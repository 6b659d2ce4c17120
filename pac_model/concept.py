"""What a concept class provides. Targets and hypotheses of every class are closed boxes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .bounds import PROOFS, Proof
from .box import Box, Flags, Floats

if TYPE_CHECKING:
    from .keys import Keys
    from .scene import Scene

#: A chance of failure for each m from `first` to `last`.
Chances = Callable[[int, int], Floats]


@dataclass(frozen=True)
class Side:
    """One edge of the target, approached by the samples that have `label`.

    A sample's depth on this side is `sign` times its coordinate on `axis`: the least depth seen is
    the side's extreme, and the side's strip holds the depths up to some edge.
    """

    name: str
    axis: int
    sign: int
    label: bool

    def within(self, points: Floats, depth: float, *, closed: bool) -> Flags:
        """Which points are no deeper than this."""
        values, limit = points[self.axis], self.sign * depth
        lesser, greater = (values, limit) if self.sign > 0 else (limit, values)
        return np.asarray(lesser <= greater if closed else lesser < greater, dtype=bool)


class Concept(ABC):
    name: str
    dims: int
    learners: tuple[str, ...]  # the default comes first
    sides: tuple[Side, ...]

    @property
    def proof(self) -> Proof:
        return PROOFS[self.name]

    def depths(self, points: Floats, labels: Flags) -> Floats:
        """Each sample's depth on each side (rows); infinite where its label is the other one."""
        return np.stack(
            [np.where(labels == s.label, s.sign * points[s.axis], np.inf) for s in self.sides]
        )

    def by_extremes(self, learner: str) -> bool:
        """Whether this learner needs only the least depth on each side."""
        return True

    def fit(self, points: Floats, labels: Flags, learner: str, domain: Box) -> Box | None:
        """The hypothesis of any of this class's learners."""
        extremes = self.depths(points, labels).min(axis=1, initial=np.inf, keepdims=True)
        return Box.first(self.from_extremes(extremes, learner, domain))

    @abstractmethod
    def from_extremes(self, extremes: Floats, learner: str, domain: Box) -> Floats:
        """Hypotheses (2, dims, n) from least depths (sides, n)."""

    @abstractmethod
    def strip_room(self, side: Side, target: Box, domain: Box) -> Box | None:
        """The box that this side's strip is cut from."""

    @abstractmethod
    def strips_cover(self, scene: Scene) -> bool:
        """Whether the strip proof covers this scene's learner and label noise."""

    @abstractmethod
    def worst_case(self, learner: str) -> Callable[[float, Any], Any]:
        """P(err > ε) on the hardest density, as a function of ε and m."""

    @abstractmethod
    def exact_failure(self, scene: Scene) -> Chances | None:
        """P(err > ε) for a scene that the strip proof covers, if a formula is known."""

    @abstractmethod
    def describe(self, box: Box) -> dict[str, Any]:
        """A target or hypothesis as files and JSON hold it."""

    @abstractmethod
    def read_target(self, keys: Keys, domain: Box) -> Box:
        """The inverse of `describe`."""

    @abstractmethod
    def as_hypothesis(self, answer: Any, domain: Box) -> Floats:
        """What a user's own learner returned, as an array of one box. Crossed edges stay so."""

    @abstractmethod
    def check_target(self, target: Box, hole: Box | None, domain: Box) -> None:
        """Raise InputError unless this is one of the class's targets."""

    @abstractmethod
    def lasting_flips(self, learner: str) -> tuple[bool, ...]:
        """The true labels of which a single flip can mislead this learner for good."""
