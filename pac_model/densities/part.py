"""What every part of a density provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..arrays import Floats, Ints, frozen
from ..limits import MAX_COORDINATE, MIN_WIDTH, InputError
from ..shapes import Box
from ..shapes.regions import Arcs
from ..value import Value

Placer = Callable[[Floats], Floats]


@dataclass(frozen=True, kw_only=True)
class Part(Value, ABC):
    """A distribution of mass 1, and its weight in a mixture."""

    kind: ClassVar[str]
    #: Whether each coordinate of a placed point is monotone in each uniform number.
    monotone: ClassVar[bool] = False
    weight: float = 1.0
    #: Marks a user's rows, which exported figures must not carry.
    from_table: bool = False

    @abstractmethod
    def check(self, domain: Box) -> None:
        """Raise InputError unless this part makes sense on the domain."""

    @abstractmethod
    def mass(self, boxes: Floats) -> Floats:
        """The mass of each closed box; none is empty."""

    @abstractmethod
    def placer(self, domain: Box) -> Placer:
        """The inverse CDF within the domain: uniform numbers (dims, n) to points (dims, n)."""

    @abstractmethod
    def knots(self) -> Floats:
        """Values of x between which the CDF is as good as straight."""

    @abstractmethod
    def keys(self) -> dict[str, Any]:
        """This part's own keys in a scene file."""

    def along_lines(self, start: Floats, end: Floats) -> Floats:
        """What each straight piece of a closed border adds to the mass inside. Not for atoms."""
        raise NotImplementedError

    def along_arcs(self, arcs: Arcs) -> Floats:
        raise NotImplementedError

    @property
    def effort(self) -> float:
        """Roughly how many microseconds one more box takes to weigh."""
        return 0.1

    def workings(self) -> object:
        """Large derived data, which is kept only for as long as a mixture holds it."""
        return None

    def spread(self, edges: list[Floats]) -> Floats:
        """The mass in each cell of a grid, for drawing only. Point masses are left out."""
        return np.zeros([len(each) - 1 for each in edges])

    def atoms(self) -> tuple[Floats, Floats] | None:
        """The places and masses of the point masses."""
        return None

    def independent(self) -> bool:
        """Whether x and y are continuous and independent."""
        return False


def plain(values: Any) -> Any:
    """A point as a file holds it: a plain number on the line, a pair on the plane."""
    return values[0] if len(values) == 1 else list(values)


def check_finite(name: str, numbers: Any) -> None:
    if not (np.abs(numbers) <= MAX_COORDINATE).all():
        raise InputError(f"{name} must be finite, and within ±{MAX_COORDINATE:g}")


def check_width(name: str, widths: tuple[float, ...], domain: Box) -> None:
    if len(widths) != domain.dims:
        raise InputError(f"{name} must have {domain.dims} numbers, one for each axis")
    scales = (max(abs(lo), abs(hi)) for lo, hi in domain.ranges)
    if not all(w >= MIN_WIDTH * scale for w, scale in zip(widths, scales, strict=True)):
        raise InputError(f"{name} must be above 0, and at least a billionth of the domain's scale")


class Ladder:
    """The steps of a CDF that runs from 0 to 1."""

    def __init__(self, cumulative: Floats) -> None:
        self._ends = cumulative

    @cached_property
    def _guide(self) -> Ints:
        """The step at the start of each of many equal slots, which few numbers in it have left."""
        slots = 1 << min(len(self._ends).bit_length() + 3, 20)
        return np.searchsorted(self._ends, np.arange(slots) / slots, side="right") - 1

    def step(self, u: Floats) -> Ints:
        """The one that each u falls in."""
        u = np.minimum(u, 1 - 2**-53)
        if 8 * len(u) < len(self._ends) + 2000:
            return np.searchsorted(self._ends, u, side="right") - 1
        index = self._guide.take((u * len(self._guide)).astype(np.int64))
        beyond = np.flatnonzero(self._ends.take(index + 1) <= u)
        index[beyond] = np.searchsorted(self._ends, u.take(beyond), side="right") - 1
        return index

    def pick(self, u: Floats) -> tuple[Ints, Floats]:
        """Each u's step, and u rescaled within that step."""
        start = self._ends.take(index := self.step(u))
        return index, (u - start) / (self._ends.take(index + 1) - start)


def cumulate(weights: Floats) -> Floats:
    """The CDF of these weights, from exactly 0 to exactly 1."""
    total = np.concatenate([[0.0], np.cumsum(weights)])
    return np.asarray(total / total[-1])


def merged(at: Floats, masses: Floats) -> tuple[Floats, Floats]:
    """The distinct places (dims, n) among these, and the whole mass at each."""
    distinct, back = np.unique(at[0] + 1j * at[-1], return_inverse=True)
    summed = np.bincount(back, masses).astype(float)
    return frozen(np.stack([distinct.real, distinct.imag])[: len(at)]), frozen(summed)
