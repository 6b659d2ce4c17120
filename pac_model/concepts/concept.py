"""What a concept class provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Point
from ..limits import InputError, choose
from ..shapes import Box, Shape
from ..shapes.disc import Disc
from ..shapes.polygon import Polygon
from ..theory.bounds import StripProof, VcProof
from ..theory.sides import Side
from ..theory.strips import Rooms
from ..toml_table import TomlTable
from .learner import Hypotheses, Learner


class ConceptClass(ABC):
    name: str
    noun: str  # one of its members, as in "no rectangle fits"
    dims: int
    vc_dimension: int | None  # None if it is infinite
    shape_type: type[Shape]
    keys: tuple[str, ...]  # that a member may have in a file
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
    def title(self) -> str:
        return self.noun.split()[-1].capitalize() if self.k is None else self.name.title()

    @property
    def proof(self) -> StripProof | VcProof | None:
        """What bounds its default learner."""
        return self.strip_proof or self.vc_proof

    @property
    def vc_proof(self) -> VcProof | None:
        """What bounds any consistent learner."""
        return VcProof(self.vc_dimension) if self.vc_dimension else None

    def learner(self, name: str) -> Learner:
        """The default, if the name is empty."""
        named = {learner.name: learner for learner in self.learners}
        return named.get(name or self.learners[0].name) or named[choose("learner", name, named)]

    def fitted(self, k: int | None, target: Shape | None, domain: Box | None) -> ConceptClass:
        """This class at a size, with what its learner is told, such as a disc's centre."""
        if k is not None:
            raise InputError(f"a {self.noun} has no k")
        return self

    @abstractmethod
    def member(self, target: Shape, domain: Box) -> Shape | None:
        """The shape of this class that equals a target of any class within the domain, if any."""

    def misfit(self, target: Shape) -> str:
        """Why a target is not a member."""
        return f"the target is not a {self.noun}."

    def around(self, middle: Box, cut: Point, domain: Box) -> Any:
        """A first target for a table, from the box round its middle rows and a point in it."""
        return middle

    def densities(self, domain: Box) -> dict[str, Any]:
        """A ready-made density of its own, by name."""
        return {}

    def shapes(self, found: Hypotheses) -> list[Shape | None]:
        if not isinstance(found, np.ndarray):
            return list(found)
        pieces = found if found.ndim > 3 else found[..., None]
        return list(map(self.from_boxes, pieces.transpose(2, 0, 1, 3)))

    def rooms(self, target: Any, domain: Box) -> Rooms:
        return ()

    @abstractmethod
    def as_target(self, target: Any, domain: Box, /) -> Shape:
        """The class's own shape for what a caller gave, or an InputError."""

    @abstractmethod
    def read(self, table: TomlTable, domain: Box) -> Shape: ...

    @abstractmethod
    def write(self, shape: Any) -> dict[str, Any]:
        """A target or hypothesis as files and JSON hold it."""

    @abstractmethod
    def read_answer(self, answer: Any, domain: Box) -> Shape | None:
        """What a user's learner returned. It may leave the domain, or be empty."""

    def from_boxes(self, boxes: Floats) -> Shape | None:
        """The one hypothesis that these boxes (2, dims, pieces) make up, if it is made of boxes."""
        raise NotImplementedError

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


def covers_domain(target: Shape, domain: Box) -> bool:
    return bool(target.contains(domain.outline()[0]).all())


def flat_corners(target: Shape, domain: Box) -> Floats | None:
    """The corners of a target on the plane within the domain; None if it has a curve there."""
    if covers_domain(target, domain):
        return domain.outline()[0]
    if isinstance(target, Disc):
        return None if target.radius else np.array(target.centre)[:, None]
    rings = target.outline()
    return Polygon.around(rings[0], domain).corners if rings else None


def answered(boxes: Floats) -> Floats:
    if np.isnan(boxes).any():
        raise ValueError
    return boxes


def random_box(points: Floats, domain: Box, rng: Generator) -> Box:
    """A box around the middle of these points."""
    ends = [np.quantile(v, [rng.uniform(0.05, 0.35), rng.uniform(0.65, 0.95)]) for v in points]
    jitter = rng.uniform(0, 0.06, (len(ends), 2)) * [-1, 1] * np.array(domain.size)[:, None]
    return Box.of(*(np.array(ends) + jitter)).meet(domain) or domain
