"""The density D: parts cut to the domain, then rescaled as a whole to mass 1."""

from collections.abc import Callable
from functools import cached_property, lru_cache, reduce
from operator import add, mul

import numpy as np

from ..arrays import Floats, frozen
from ..limits import MAX_COORDINATE, MAX_PARTS, MIN_INSIDE, InputError, check_count
from ..shapes import Box, Shape, meet
from ..shapes.regions import Arcs, Regions
from .gaussian import Gaussian, TiltedBells
from .part import Ladder, Part, Placer, cumulate, merged


class Mixture:
    def __init__(self, parts: tuple[Part, ...], domain: Box) -> None:
        check_count("the number of parts", len(parts), least=1, most=MAX_PARTS)
        self._workings = [part.workings() for part in parts]  # held, so that they last
        for number, part in enumerate(parts, 1):
            try:
                if not 0 <= part.weight <= MAX_COORDINATE:
                    raise InputError(f"weight must be 0 or more, and finite, not {part.weight:g}")
                part.check(domain)
            except InputError as error:
                raise InputError(f"part {number}: {error}") from None
        weights = np.array([part.weight for part in parts], dtype=float)
        if not weights.any():
            raise InputError("every weight is 0; at least one must be above 0")
        weights /= weights.sum()
        self.domain = domain
        self._bounds = domain.array
        inside = weights * [part.mass(self._bounds)[0] for part in parts]
        total = inside.sum()
        if total < MIN_INSIDE:
            raise InputError("under a thousandth of its mass lies in the domain; more must")
        kept = inside > 0
        self.parts = tuple(part for part, keep in zip(parts, kept, strict=True) if keep)
        #: What each part's own masses are multiplied by.
        self.scales: tuple[float, ...] = tuple((weights[kept] / total).tolist())
        #: The first uniform number picks a part by this CDF.
        self.cdf = frozen(cumulate(inside[kept]))
        self._ladder = Ladder(self.cdf)

    def masses(self, boxes: Floats) -> Floats:
        """The exact mass of each closed box in an array of shape (2, dims, n)."""
        cut = meet(boxes, self._bounds)
        real, step = np.logical_and.reduce(cut[0] <= cut[1]), 20_000 // len(self.parts)
        if 0 < np.count_nonzero(real) == len(real) <= step:
            return np.minimum(self._summed(cut), 1.0)
        inside, total = cut.compress(real, axis=2), np.zeros(len(real))
        pieces = (self._summed(inside[..., n : n + step]) for n in range(0, inside.shape[2], step))
        total[real] = np.concatenate([[], *pieces])
        return np.minimum(total, 1.0)

    def _summed(self, boxes: Floats) -> Floats:
        """In the parts' own order, which fixes the rounding."""
        indices, bells = self._tilted
        known = dict(zip(indices, bells.masses(boxes), strict=True)) if bells else {}
        rows = [known[n] if n in known else part.mass(boxes) for n, part in enumerate(self.parts)]
        return np.asarray(reduce(add, map(mul, self.scales, rows)))

    @cached_property
    def _tilted(self) -> tuple[list[int], TiltedBells | None]:
        bells = {
            n: p for n, p in enumerate(self.parts) if isinstance(p, Gaussian) and p.correlation
        }
        return list(bells), TiltedBells(list(bells.values())) if bells else None

    @cached_property
    def effort(self) -> float:
        return sum(part.effort for part in self.parts)

    def mass(self, shape: Shape) -> float:
        return _mass(self, shape)

    @cached_property
    def _smooth(self) -> list[tuple[Part, float]]:
        return [
            pair for pair in zip(self.parts, self.scales, strict=True) if pair[0].kind != "points"
        ]

    @property
    def is_smooth_anywhere(self) -> bool:
        return bool(self._smooth)

    def weigh(self, regions: Regions) -> Floats:
        """The mass of each region in the domain, leaving out point masses."""
        return _weighed(self, regions)

    @cached_property
    def _placers(self) -> list[Placer]:
        return [part.placer(self.domain) for part in self.parts]

    def place(self, u: Floats) -> Floats:
        """Turn uniform numbers of shape (dims, n) into points drawn from this density."""
        if len(self.parts) == 1:
            points = self._placers[0](u)
        else:
            index, share = self._ladder.pick(u[0])
            u = np.vstack([share, u[1:]])
            points = np.empty_like(u)
            for number, placer in enumerate(self._placers):
                chosen = np.flatnonzero(index == number)
                points[:, chosen] = placer(u.take(chosen, axis=1))
        np.maximum(points, self._bounds[0], out=points)
        return np.asarray(np.minimum(points, self._bounds[1], out=points))

    def heights(self, view: Box, cells: int) -> Floats:
        """The mean density in each cell of a grid over the view, point masses left out."""
        edges = [np.linspace(lo, hi, cells + 1) for lo, hi in view.ranges]
        pairs = zip(self.parts, self.scales, strict=True)
        total = sum(scale * part.spread(edges) for part, scale in pairs)
        return np.asarray(total / np.prod(np.divide(view.size, cells)), dtype=float)

    @cached_property
    def atoms(self) -> tuple[Floats, Floats]:
        """The distinct places (dims, n) of the point masses, and the mass at each."""
        return self._atoms(lambda part: True)

    @cached_property
    def rows(self) -> tuple[Floats, Floats]:
        """The atoms that are the rows of a table."""
        if all(part.from_table for part in self.parts):
            return self.atoms
        return self._atoms(lambda part: part.from_table)

    @cached_property
    def other_atoms(self) -> tuple[Floats, Floats]:
        return self._atoms(lambda part: not part.from_table)

    def rows_outside(self, view: Box) -> int:
        tables = (part.atoms() for part in self.parts if part.from_table)
        return sum(int(np.count_nonzero(~view.contains(rows[0]))) for rows in tables if rows)

    def _atoms(self, wanted: Callable[[Part], bool]) -> tuple[Floats, Floats]:
        places, masses = [np.empty((self.domain.dims, 0))], [np.empty(0)]
        for part, scale in zip(self.parts, self.scales, strict=True):
            if wanted(part) and (atoms := part.atoms()):
                kept = self.domain.contains(atoms[0]) & (atoms[1] > 0)
                places.append(atoms[0].compress(kept, axis=1))
                masses.append(atoms[1].compress(kept) * scale)
        return merged(np.hstack(places), np.concatenate(masses))

    @cached_property
    def jumps(self) -> tuple[Floats, ...]:
        """For each axis, the sorted coordinates at which mass jumps."""
        return tuple(frozen(np.unique(values)) for values in self.atoms[0])


@lru_cache(maxsize=8)
def _mass(density: Mixture, shape: Shape) -> float:
    return max(float(shape.masses(density, density.domain.array)[0]), 0.0)


@lru_cache(maxsize=2)  # a hypothesis inside its target is asked about twice
def _weighed(density: Mixture, regions: Regions) -> Floats:
    total = np.zeros(regions.count)
    for part, scale in density._smooth:
        (start, end, owner), (arcs, arc_owner) = regions.border
        lines = (part.along_lines(start[:, some], end[:, some]) for some in _slices(len(owner)))
        bends = (
            part.along_arcs(Arcs(*(each[..., some] for each in arcs)))
            for some in _slices(len(arc_owner))
        )
        for own, found in ((owner, lines), (arc_owner, bends)):
            if len(own):
                total += scale * np.bincount(own, np.concatenate(list(found)), regions.count)
    return frozen(np.minimum(np.maximum(total, 0), 1))


def _slices(count: int) -> list[slice]:
    """Few enough pieces of border at a time that a fine grid's cuts fit in memory."""
    return [slice(start, start + 4096) for start in range(0, count, 4096)]


@lru_cache(maxsize=8)
def mixture(parts: tuple[Part, ...], domain: Box) -> Mixture:
    """Kept here and not on the scene, where every step of undo would hold one."""
    return Mixture(parts, domain)
