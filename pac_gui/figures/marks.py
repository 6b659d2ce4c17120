"""A figure is a list of marks. Renderers know marks and themes, and nothing of PAC learning."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pac_model.arrays import Flags, Floats
from pac_model.shapes import Box

#: x and y, then the direction (each of −1, 0, 1) in which a label lies from that point.
Spot = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Region:
    """Closed rings of shape (2, n). A ring inside another is a hole in it."""

    role: str
    rings: Sequence[Floats]


@dataclass(frozen=True, eq=False)
class Line:
    role: str
    paths: Sequence[Floats]


@dataclass(frozen=True, eq=False)
class Dots:
    """Markers of the role's shape, each scaled by `scale`."""

    role: str
    points: Floats
    scale: Floats | float = 1.0


@dataclass(frozen=True, eq=False)
class Samples:
    """Marks with the same `key` share their first points, so a renderer may keep what it drew.

    If `positive_in` is given, a sample is positive just when it is within those rings.
    """

    x: Floats
    y: Floats
    labels: Flags
    key: Hashable
    positive_in: Sequence[Floats] | None = None
    scale: float | None = None  # of their markers, if they are not to shrink as they crowd

    def scale_in(self, view: Box) -> float:
        seen = view.contains(np.array([self.x, self.y]))
        return self.scale or marker_scale(int(np.count_nonzero(seen)))


@dataclass(frozen=True, eq=False)
class Heat:
    """Shades from 0 to 1, indexed [column, row], that fill the view."""

    shades: Floats


@dataclass(frozen=True, eq=False)
class Label:
    """The product's own text, with mathematics between dollar signs, at the first clear spot."""

    role: str
    text: str
    spots: Sequence[Spot]
    size: float = 1.0
    short: str = ""  # what it says where the text has no room
    breaks: bool = False  # may put its last word on a second line
    names_line: bool = False  # must be nearer to its role's line than to any other that is named
    within: Box | None = None  # lies in this, or else points into it
    floats: bool = False  # names nothing, and so takes no leader line
    still: bool = False  # names part of the backdrop, and stays put as marks move over it


Mark = Region | Line | Dots | Samples | Heat


@dataclass(frozen=True)
class Axis:
    """On a log axis, the marks and the view hold powers of ten. `label` is plain text."""

    label: str = ""
    log: bool = False
    whole: bool = False
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    """`backdrop` lies under the marks, and is the same object for as long as it looks the same."""

    view: Box
    marks: Sequence[Mark] = ()
    labels: Sequence[Label] = ()
    backdrop: Sequence[Mark] = ()
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    description: str = ""
    aspect: float = 0.62  # height over width; kept on screen only if 1
    boxed: bool = False
    coming: Sequence[Line] = ()  # not in the backdrop, but its labels keep clear of them

    def border(self) -> Line:
        """The whole frame if it is boxed, or else the lines of the axes."""
        order = [3, 0, 1, 2, 3] if self.boxed else [0, 1] if self.y.hidden else [3, 0, 1]
        return Line("axis", [self.view.outline()[0][:, order]] * (not self.x.hidden))


@lru_cache(maxsize=8)
def backdrop(*marks: Mark) -> tuple[Mark, ...]:
    """The same object, for as long as it has the same marks."""
    return marks


def boxes(role: str, *some: Box | None) -> Region:
    return Region(role, [box.outline()[0] for box in some if box])


def segment(role: str, x0: float, y0: float, x1: float, y1: float) -> Line:
    return Line(role, [np.array([[x0, x1], [y0, y1]], dtype=float)])


def corners(view: Box, side: int) -> list[Spot]:
    """Inside the top, then the bottom, of the left side (0) or the right (1)."""
    return [(*view.at(side, y), 1 - 2 * side, 1 - 2 * y) for y in (1, 0)]


def note(text: str, spots: Sequence[Spot], size: float = 1.0) -> Label:
    return Label("note", text, spots, size, floats=True)


def marker_scale(count: int) -> float:
    """Samples shrink as they crowd."""
    return max(math.pow(60 / max(count, 60), 0.22), 0.42)
