"""Many runs drawn side by side, with each sample that sets a new extreme."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..theory.sides import depths
from . import sample, streams
from .sieve import Sieve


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

    def _block(self, rows: Ints, start: int, length: int, wanted: int) -> Records:
        scene, runs = self.scene, rows + self.runs.start
        words = self._points.scattered(runs, start, length)
        held = self.extremes.take(rows, axis=1)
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
