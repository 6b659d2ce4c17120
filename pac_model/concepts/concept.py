"""What a concept class provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from ..arrays import Flags, Floats
from ..limits import InputError, choose
from ..shapes import Box, Shape
from ..theory.bounds import StripProof, VcProof
from ..theory.sides import Side
from ..theory.strips import Rooms, Strip, strips
from ..toml_table import TomlTable
from .learner import Learner, OwnLearner

if TYPE_CHECKING:
    from ..densities import Mixture


class ConceptClass(ABC):
    name: str
    noun: str  # one of its members, as in "no rectangle fits"
    dims: int
    vc_dimension: int
    learners: tuple[Learner, ...]  # the default comes first
    #: The first format of scene file that has this class.
    format = 2
    #: Whether its target may have a hole.
    holed = False
    #: For a class that comes in sizes, the size of this one.
    k: int | None = None
    #: A class with a strip proof has a side for each strip.
    strip_proof: StripProof | None = None
    sides: tuple[Side, ...] = ()
    #: Whether charts end at the strip proof's sample size even where that does not hold.
    charted_to_strips = False

    @property
    def proof(self) -> StripProof | VcProof:
        """What bounds its default learner."""
        return self.strip_proof or VcProof(self.vc_dimension)

    def learner(self, name: str) -> Learner:
        """The default, if the name is empty."""
        named = {learner.name: learner for learner in self.learners}
        return named.get(name or self.learners[0].name) or named[choose("learner", name, named)]

    def own_learner(self, learn: OwnLearner) -> Learner:
        if isinstance(learn, Learner):
            return learn

        def fit(points: Floats, labels: Flags, domain: Box) -> Shape | None:
            answer = learn((points[0] if len(points) == 1 else points.T).copy(), labels.copy())
            try:
                boxes = self.read_answer(answer, domain)
                if np.isnan(boxes).any():
                    raise ValueError
            except (TypeError, ValueError, KeyError):
                raise InputError(f"the learner returned {answer!r}, not a {self.noun}") from None
            return self.from_boxes(boxes)

        return Learner("your own", fit)

    def sized(self, k: int | None, target: Shape | None = None) -> ConceptClass:
        """This class at a size, or with None at the size that just holds the target."""
        if k is not None:
            raise InputError(f"a {self.noun} has no k")
        return self

    def misfit(self, target: Shape) -> str:
        """Why the target is not one of this class's hypotheses; empty if it is."""
        return ""

    def rooms(self, target: Any, domain: Box) -> Rooms:
        return ()

    def strips(self, density: Mixture, target: Shape, epsilon: float) -> tuple[Strip, ...]:
        if not self.strip_proof:
            return ()
        return strips(self.rooms(target, density.domain), density, epsilon / self.strip_proof.split)

    @abstractmethod
    def as_target(self, target: Any, domain: Box) -> Shape:
        """The class's own shape for what a caller gave, or an InputError."""

    @abstractmethod
    def read(self, table: TomlTable, domain: Box) -> Shape: ...

    @abstractmethod
    def write(self, shape: Any) -> dict[str, Any]:
        """A target or hypothesis as files and JSON hold it."""

    @abstractmethod
    def read_answer(self, answer: Any, domain: Box) -> Floats:
        """What a user's learner returned, as boxes. Crossed edges stay so, and hold nothing."""

    @abstractmethod
    def from_boxes(self, boxes: Floats) -> Shape | None:
        """The one hypothesis that these boxes (2, dims, pieces) make up."""

    @abstractmethod
    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> Shape:
        """A target that holds a fair share of these points."""

    @abstractmethod
    def first_guess(self, like: Shape, domain: Box) -> Shape:
        """A shape to start guessing from, which tells nothing of where the target is."""


def box_in(target: Any, domain: Box, noun: str) -> Box:
    """A caller's box, once it is known to lie in the domain."""
    if not isinstance(target, Box) or target.dims != domain.dims:
        raise InputError(f"target must have {domain.dims} ranges for a {noun}")
    if not domain.covers(target.plain()):
        raise InputError(f"target must lie in the domain, {domain}")
    return target.plain()


def random_box(points: Floats, domain: Box, rng: Generator) -> Box:
    """A box around the middle of these points."""
    ends = [np.quantile(v, [rng.uniform(0.05, 0.35), rng.uniform(0.65, 0.95)]) for v in points]
    jitter = rng.uniform(0, 0.06, (len(ends), 2)) * [-1, 1] * np.array(domain.size)[:, None]
    return Box.of(*(np.array(ends) + jitter)).meet(domain) or domain
