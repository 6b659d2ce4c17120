"""Point masses, summed in integers so that no order of addition changes a mass."""

from __future__ import annotations

import hashlib
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..arrays import Flags, Floats, Ints, frozen
from ..limits import InputError, check_count
from ..shapes import Box
from .part import Ladder, Part, Placer, check_finite

UNIT = 2**62
GRID = 1024
# A cloud lasts while a mixture uses it. On the part, it would last as long as the undo history.
_clouds: WeakValueDictionary[object, _Cloud] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Points(Part):
    """The arrays are bytes, which parts share, so that an edit costs only what it changes."""

    kind = "points"
    dims: int
    places: bytes
    shares: bytes | None = None
    #: Compressed bits that mark the points which the eraser has taken out of the arrays.
    erased: bytes | None = None

    @staticmethod
    def of(at: Any, weights: Any = None, **common: Any) -> Points:
        """From an array of shape (dims, n), and relative weights that are equal if left out."""
        at = np.asarray(at, dtype=float)
        shares = None if weights is None else np.asarray(weights, dtype=float).tobytes()
        return Points(len(at), at.tobytes(), shares, **common)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        return self.weight, self.from_table, self.shares is None, self._cloud.digest

    @property
    def _cloud(self) -> _Cloud:
        key = self.dims, self.places, self.shares, self.erased
        return _clouds.get(key) or _clouds.setdefault(key, _Cloud(*key))

    def workings(self) -> object:
        return self._cloud

    @property
    def at(self) -> Floats:
        return self._cloud.at

    @property
    def weights(self) -> Floats:
        return self._cloud.weights

    def without(self, gone: Flags) -> Points:
        """The points that are left, each with the mass that it had."""
        erased = ~self._cloud.kept
        erased[~erased] = gone
        weight = self.weight * float(self.weights[~gone].sum() / self.weights.sum())
        return replace(self, erased=zlib.compress(np.packbits(erased).tobytes()), weight=weight)

    def moved_to(self, at: Floats) -> Points:
        weights = None if self.shares is None else self.weights
        return Points.of(at, weights, weight=self.weight, from_table=self.from_table)

    def check(self, domain: Box) -> None:
        if self.dims != domain.dims:
            raise InputError(f"at must have the shape ({domain.dims}, points)")
        check_count("the number of points", self.at.shape[1], least=1)
        weights = self.weights
        if len(weights) != self.at.shape[1]:
            raise InputError(f"weights needs {self.at.shape[1]} numbers, one for each point")
        check_finite("at", self.at)
        check_finite("weights", weights)
        if weights.min() < 0 or not weights.any():
            raise InputError("weights must not be negative, and at least one must be above 0")

    def mass(self, boxes: Floats) -> Floats:
        return self._cloud.index.total(boxes) / UNIT

    @property
    def effort(self) -> float:
        return 0.6 + (self.dims - 1) * len(self.weights) / 100_000

    def placer(self, domain: Box) -> Placer:
        inside = domain.contains(self.at) & (self._cloud.units > 0)
        at, ends = self.at.compress(inside, axis=1), self._cloud.units.compress(inside).cumsum()
        ladder = Ladder(np.append(0, ends / ends[-1]))
        return lambda u: at.take(ladder.step(u[0]), axis=1)

    def atoms(self) -> tuple[Floats, Floats]:
        return self.at, self._cloud.units / UNIT

    def knots(self) -> Floats:
        return np.asarray(self.at[0], dtype=float)

    def keys(self) -> dict[str, Any]:
        weights = {} if self.shares is None else {"weights": self.weights}
        return {"at": self.at[0] if self.dims == 1 else self.at.T, **weights}


class _Cloud:
    """A part's points as arrays, and all that is derived from them."""

    def __init__(
        self, dims: int, places: bytes, shares: bytes | None, erased: bytes | None
    ) -> None:
        at = np.frombuffer(places).reshape(dims, -1)
        weights = np.ones(at.shape[1]) if shares is None else np.frombuffer(shares)
        self.kept: Flags = np.ones(at.shape[1], dtype=bool)
        if erased:
            bits = np.frombuffer(zlib.decompress(erased), dtype=np.uint8)
            self.kept = np.unpackbits(bits, count=at.shape[1]) == 0
            at, weights = at.compress(self.kept, axis=1), weights.compress(self.kept)
        self.at, self.weights = frozen(at), frozen(weights)

    @cached_property
    def digest(self) -> tuple[object, ...]:
        return self.at.shape, *(hashlib.sha256(a.data).digest() for a in (self.at, self.weights))

    @cached_property
    def units(self) -> Ints:
        return np.asarray(np.rint(self.weights / self.weights.sum() * UNIT), dtype=np.int64)

    @cached_property
    def index(self) -> _RankIndex:
        return _RankIndex(self.at, self.units)


class _RankIndex:
    """Sums over boxes: a cumulative table over blocks of ranks, plus the two partial blocks."""

    def __init__(self, at: Floats, units: Ints) -> None:
        orders = np.argsort(at, axis=1)
        self.sorted = np.take_along_axis(at, orders, axis=1)
        if len(at) == 1:
            self.table = np.append(0, np.cumsum(units[orders[0]]))
            return
        count = len(units)
        self.block = -(-count // GRID)
        blocks = count // self.block + 1
        ranks = np.empty((2, count), dtype=np.int32)
        np.put_along_axis(ranks, orders, np.arange(count, dtype=np.int32), axis=1)
        table = np.zeros((blocks + 1, blocks + 1), dtype=np.int64)
        np.add.at(table, tuple(ranks // self.block + 1), units)
        self.table = table.cumsum(axis=0).cumsum(axis=1)

        def in_blocks(values: Any) -> Any:
            return np.pad(values, (0, blocks * self.block - count)).reshape(blocks, self.block)

        self.units = [in_blocks(units[order]) for order in orders]
        self.other_rank = [in_blocks(ranks[1 - axis][orders[axis]]) for axis in range(2)]

    def total(self, boxes: Floats) -> Ints:
        lo = [np.searchsorted(s, v, "left") for s, v in zip(self.sorted, boxes[0], strict=True)]
        hi = [np.searchsorted(s, v, "right") for s, v in zip(self.sorted, boxes[1], strict=True)]
        if len(lo) == 1:
            return np.asarray(self.table[hi[0]] - self.table[lo[0]], dtype=np.int64)
        below = self._below(np.stack([hi[0], lo[0]] * 2), np.stack([hi[1], hi[1], lo[1], lo[1]]))
        return np.asarray((below[0] - below[1]) - (below[2] - below[3]), dtype=np.int64)

    def _below(self, i: Ints, j: Ints) -> Ints:
        """The weight of the points with x rank below i and y rank below j."""
        if self.block == 1:
            return self.table[i, j]
        corners, back = np.unique(i << 32 | j, return_inverse=True)
        i, j = corners >> 32, corners & 0xFFFFFFFF
        total: Ints = self.table[i // self.block, j // self.block]
        step = max(1, 100_000 // self.block)
        for axis, (rank, limit) in enumerate([(i, j), (j, i - i % self.block)]):
            for start in range(0, len(rank), step):
                some = slice(start, start + step)
                block, rest = np.divmod(rank[some], self.block)
                counted = self.other_rank[axis][block] < limit[some, None].astype(np.int32)
                counted &= np.arange(self.block) < rest[:, None]
                total[some] += np.einsum("ij,ij->i", self.units[axis][block], counted)
        return total[back]
