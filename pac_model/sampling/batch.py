"""Many runs drawn side by side, for learners that need only the extremes."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..scene import Scene
from ..theory.sides import depths
from ..theory.strips import strips
from . import sample, streams

#: Samples drawn at a time: enough to keep threads busy, or few enough to fit between two frames.
BLOCK, SMALL_BLOCK = 1 << 18, 1 << 15
SIEVE_BITS = 7
LIKELY = 7.0  # a run misses a strip of mass LIKELY / m with chance e^−LIKELY


class Sieve:
    """Tells from the top bits of a sample's random words that it cannot set a new extreme.

    Late in a run almost no sample can, so almost none has to be placed and labelled.
    """

    def __init__(self, scene: Scene, block_size: int = BLOCK) -> None:
        self.scene, self.block_size = scene, block_size

    @cached_property
    def _floors(self) -> Floats:
        """For each side and each cell of uniform numbers, the least depth of a sample there."""
        scene, dims = self.scene, self.scene.domain.dims
        cells = 1 << SIEVE_BITS
        ticks = np.linspace(0, 1, cells + 1)
        grid = np.stack(np.meshgrid(*[np.clip(ticks, 2**-53, 1 - 2**-53)] * dims, indexing="ij"))
        lo = hi = scene.mixture.place(grid.reshape(dims, -1)).reshape(grid.shape)
        for axis in range(1, dims + 1):
            lo = np.minimum(np.delete(lo, 0, axis), np.delete(lo, -1, axis))
            hi = np.maximum(np.delete(hi, 0, axis), np.delete(hi, -1, axis))
        start, end = scene.domain.array
        slack = 1e-6 * (end - start)
        lo, hi = lo.reshape(dims, -1) - slack, hi.reshape(dims, -1) + slack

        # Corners bound a cell only if it lies within one monotone part.
        part = np.searchsorted(scene.mixture.cdf[1:-1], ticks, side="right")
        monotone = np.array([each.monotone for each in scene.mixture.parts])
        bounded = np.repeat((part[:-1] == part[1:]) & monotone[part[:-1]], cells ** (dims - 1))
        lo, hi = np.where(bounded, lo, start), np.where(bounded, hi, end)
        return np.array(sample.floors(scene, lo, hi))

    def passes(self, words: streams.Words, worst: Floats) -> Ints:
        """The samples that might be less deep than `worst` on some side."""
        live = (self._floors < worst[:, None]).any(axis=0)
        cells = streams.cells(words, self.scene.domain.dims, SIEVE_BITS)
        return np.flatnonzero(live.take(cells, mode="wrap"))


class Records(NamedTuple):
    """Samples that beat an extreme held at the start of their chunk, ordered by row, then index."""

    rows: Ints
    indices: Ints
    depths: Floats


class Batch:
    def __init__(self, sieve: Sieve, runs: range) -> None:
        self.scene, self.runs, self._sieve = sieve.scene, runs, sieve
        scene = self.scene
        self._points = streams.Stream(scene.seed, streams.POINTS)
        self._flips = streams.Stream(scene.seed, streams.FLIPS)
        self.initial = np.tile(sample.placed_extremes(scene), len(runs))
        #: Each run's extremes (sides, runs) so far.
        self.extremes = self.initial.copy()
        #: Rows set to False are drawn no further.
        self.active: Flags = np.ones(len(runs), dtype=bool)
        self._drawn, self._block_size = 0, sieve.block_size
        self._ceiling = np.full(len(self.initial), np.inf)

    def draw(self, m: int, *, beyond: bool = False) -> Iterator[Records]:
        """Draw up to sample m, or with `beyond` to the end of its chunk, a block at a time.

        `extremes` takes in a block's records once the caller has looked at them.
        """
        for start, length in streams.chunks(self._drawn, m):
            rows = np.flatnonzero(self.active)
            for first in range(0, len(rows), self._block_size // length):
                some = rows[first : first + self._block_size // length]
                records = self._block(some, start, length, length if beyond else m - start)
                yield records
                lower(self.extremes, records.rows, records.depths)
            self._drawn = start + length

    def settle(self, m: int) -> Iterator[Records]:
        """Find the extremes after m samples, when it does not matter how they came about.

        Almost every run has a sample in each strip of mass LIKELY / m, so at first nothing deeper
        is looked at. The few runs that have none are drawn again.
        """
        likely = strips(self.scene.rooms, self.scene.mixture, LIKELY / max(m, 1))
        edges = [np.inf if s.edge is None else s.side.sign * s.edge for s in likely]
        self._ceiling = np.nextafter(edges, np.inf) if edges else self._ceiling
        yield from self.draw(m)
        self.active[:] = (self.extremes > self._ceiling[:, None]).any(axis=0)
        self._ceiling, self._drawn = np.full(len(self.initial), np.inf), 0
        yield from self.draw(m)

    def _block(self, rows: Ints, start: int, length: int, wanted: int) -> Records:
        scene, runs = self.scene, rows + self.runs.start
        words = self._points.scattered(runs, start, length)
        held = np.minimum(self.extremes.take(rows, axis=1), self._ceiling[:, None])
        kept = self._sieve.passes(words, held.max(axis=1))
        if wanted < length:
            kept = kept.compress(kept & length - 1 < wanted)
        points, labels = sample.from_words(
            scene, words.take(kept), lambda: self._flips.scattered(runs, start, length).take(kept)
        )
        row = kept >> (length.bit_length() - 1)
        beats = np.zeros(len(kept), dtype=bool)
        for side, own in zip(scene.hypothesis_class.sides, held, strict=True):
            beats |= (labels == side.label) & (side.depths(points) < own.take(row))
        best = np.flatnonzero(beats)
        found = depths(scene.hypothesis_class.sides, points.take(best, axis=1), labels.take(best))
        return Records(rows.take(row.take(best)), start + (kept.take(best) & length - 1), found)


def lower(extremes: Floats, rows: Ints, deeper: Floats) -> None:
    for own, new in zip(extremes, deeper, strict=True):
        np.minimum.at(own, rows, new)
