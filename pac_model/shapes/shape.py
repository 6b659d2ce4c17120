"""What every shape provides."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..arrays import Flags, Floats, Point
from .regions import Regions


class Measure(Protocol):
    def masses(self, boxes: Floats) -> Floats:
        """The mass of each box in an array of shape (2, dims, n), low corners first."""

    def weigh(self, regions: Regions) -> Floats:
        """The mass of each region in the domain, leaving out point masses."""

    @property
    def atoms(self) -> tuple[Floats, Floats]: ...


class Room(Protocol):
    """A box that a drag stays within."""

    @property
    def ranges(self) -> list[tuple[float, float]]: ...


class Handle(NamedTuple):
    """A piece of a shape and, for each axis, the end that is held: −1, 1, or 0 for neither."""

    piece: int
    ends: tuple[int, ...]
    at: Point = ()  # where the pointer took hold, if the shape needs to know


class Shape(ABC):
    """A closed set, as a frozen value. One that is never a target needs only `contains`."""

    @abstractmethod
    def contains(self, points: Floats) -> Flags: ...

    def masses(self, density: Measure, boxes: Floats) -> Floats:
        """The mass of this shape within each box."""
        raise NotImplementedError

    def cut(self, regions: Regions) -> Regions:
        """The part of each region that is in this shape, if it is convex and on the plane."""
        raise NotImplementedError

    def share(self, density: Measure, regions: Regions) -> Floats:
        """The mass of this shape within each region, leaving out point masses."""
        return density.weigh(self.cut(regions))

    @property
    def boxes(self) -> Floats | None:
        """The shape as disjoint boxes, if it is made of them. Those are weighed many at a time."""
        return None

    def surrounds(self, boxes: Floats) -> Flags:
        """Which boxes are known to lie inside, and so need not be weighed twice."""
        return np.zeros(boxes.shape[2], dtype=bool)

    def outline(self) -> list[Floats]:
        """Rings on the plane, where one inside another is a hole; pairs of ends on the line."""
        raise NotImplementedError

    def outline_in(self, box: Any) -> list[Floats]:
        """The outline of as much of it as a picture of this box needs."""
        return self.outline()

    @property
    def pieces(self) -> int:
        """How many things the keyboard can select and move."""
        return 1

    def handles(self, piece: int) -> Floats:
        """The points at which a piece's handles are drawn."""
        raise NotImplementedError

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        """What a pointer here takes hold of, if it reaches this far along each axis."""
        return None

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Shape:
        """Kept within the room, and rounded to suit a view of these spans."""
        raise NotImplementedError

    def with_piece(self, room: Room) -> Shape | None:
        """With one more piece, if this kind of shape can have one."""
        return None

    def without_piece(self, piece: int) -> Shape | None:
        return None


def rounded(value: float, span: float, digits: int = 3) -> float:
    """A value rounded to about this many digits of a span, so that files stay readable."""
    return round(value, digits - math.ceil(math.log10(span)))


def tidy(point: Iterable[float], spans: Point, digits: int = 4) -> Point:
    """Rounded to well under a pixel of a view."""
    return tuple(rounded(float(v), span, digits) for v, span in zip(point, spans, strict=False))
