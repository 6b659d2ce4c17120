"""Telling from the top bits of a sample's random word that it cannot set a new extreme.

Almost no sample can, so almost none has to be placed and labelled.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby, islice, pairwise
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..ragged import Samples
from ..scene import Scene
from ..shapes import Box
from ..theory.sides import Side, reaching
from ..theory.strips import Rooms
from ..work import Steps, blocks
from . import sample, streams

#: Samples drawn at a time: enough to keep threads busy, or few enough to fit between two frames.
BLOCK, SMALL_BLOCK = 1 << 18, 1 << 15
NEAR = 2.5  # samples of a run that are first looked at on each side
SURE = 9  # and later, when that costs little and spares a second look
LEAST_SHARE = 1 / 1024  # of the cells, since looking at fewer saves nothing
SHORT_CHUNKS = 20  # the first so many are read as one, up to sample 1,024
#: The words (runs, samples) of a chunk's points and, under noise, those of its flips.
Chunk = Sequence[streams.Words]


class Sieve:
    """It is finer for more `samples`. Its `rooms` are the scene's, unless they are given."""

    def __init__(
        self, scene: Scene, block_size: int = BLOCK, samples: float = 1e7, rooms: Rooms = ()
    ) -> None:
        self.scene, self.block_size, self.rooms = scene, block_size, rooms or sample.rooms(scene)
        self.own_rooms = bool(rooms)
        self._bits = (9 if scene.domain.dims == 1 else 6) + (samples > 1e6) + (samples > 3e7)
        self._nearest: dict[int, tuple[Flags, Floats]] = {}

    @cached_property
    def _floors(self) -> Floats:
        """For each side and each cell of uniform numbers, the least depth of a sample there."""
        density, domain, cells = self.scene.mixture, self.scene.domain, 1 << self._bits
        ticks, dims = np.arange(cells + 1) / cells, domain.dims
        grid = np.array(np.meshgrid(*[np.clip(ticks, 2**-53, 1 - 2**-53)] * dims, indexing="ij"))
        corners = density.place(grid.reshape(dims, -1)).reshape(grid.shape)
        lo, hi = (end(corners[:, 1:], corners[:, :-1]) for end in (np.minimum, np.maximum))
        if dims == 2:
            lo, hi = np.minimum(lo[..., 1:], lo[..., :-1]), np.maximum(hi[..., 1:], hi[..., :-1])
        start, end = domain.array
        slack = 1e-6 * (end - start)
        lo, hi = lo.reshape(dims, -1) - slack, hi.reshape(dims, -1) + slack

        # Corners bound a cell only if it lies within one monotone part.
        part = density.cdf[1:-1].searchsorted(ticks, "right")
        monotone = np.array([each.monotone for each in density.parts])
        bounded = ((part[:-1] == part[1:]) & monotone[part[:-1]]).repeat(cells ** (dims - 1))
        lo, hi = np.where(bounded, lo, start), np.where(bounded, hi, end)
        return np.array([side.floors(lo, hi, room) for side, room in self.rooms])

    @cached_property
    def _ranked(self) -> Floats:
        return np.sort(self._floors)

    def _in_cells(self, words: streams.Words, live: Flags) -> Ints:
        cells = streams.cells(words, self.scene.domain.dims, self._bits)
        # Unless flags are rare, NumPy finds them twice as fast with a tenth set, so more are added.
        extra = len(cells) // 9 * (np.count_nonzero(live) > len(live) / 25)
        flags = np.empty(len(cells) + extra, dtype=bool)
        live.take(cells, mode="clip", out=flags[: len(cells)])
        flags[len(cells) :] = True
        return flags.nonzero()[0][: -extra or None]

    def passes(self, words: streams.Words, worst: Floats) -> Ints:
        """The samples that might be less deep than `worst` on some side."""
        return self._in_cells(words, np.logical_or.reduce(self._floors < worst[:, None]))

    def _near(self, count: int) -> tuple[Flags, Floats]:
        """About so many cells by each side, and the depths (a column) to which they hold all."""
        if count not in self._nearest:
            reached = np.array([[reaching(floors, count)] for floors in self._ranked])
            self._nearest[count] = np.logical_or.reduce(self._floors < reached), reached
        return self._nearest[count]

    def extremes(self, runs: range) -> Steps[Floats]:
        """Each run's least depth on each side (rows), after the scene's m samples."""
        scene, chunks = self.scene, streams.chunks(0, self.scene.m)
        found = np.full((len(self.rooms), len(runs)), np.inf)
        numbers = (streams.POINTS, streams.FLIPS)[: 1 + scene.noisy]
        sources = [streams.Stream(scene.seed, number) for number in numbers]
        for some in filter(None, chain([list(islice(chunks, SHORT_CHUNKS))], zip(chunks))):
            seen = min(sum(some[-1]), scene.m)
            width, cells = seen - some[0][0], self._floors.shape[1]
            count = int(max(min(NEAR / width, SURE / seen), LEAST_SHARE) * cells) + 1
            placed = int(width * self._near(count)[0].mean())  # of a run; all, on a table
            for rows in blocks(len(runs), self.block_size // max(some[-1][1], placed)):
                own = runs[rows.start : rows.stop]
                drawn = (
                    [each.rows(own, [chunk], min(chunk[1], scene.m - chunk[0])) for each in sources]
                    for chunk in some
                )
                self._lower(found[:, rows.start : rows.stop], drawn, count)
                yield
        return np.minimum(found, sample.placed_extremes(scene)) if scene.placed else found

    def _lower(self, found: Floats, chunks: Iterable[Chunk], count: int) -> None:
        """By a stretch of each run: its samples near a side, then more for runs that had none."""
        looked, reached = self._near(count)
        # Each is sifted as soon as it is drawn, while it is still in the processor's cache.
        drawn, picked = zip(*((each, self._picked(each, looked)) for each in chunks), strict=True)
        self._take_in(found, *map(np.concatenate, zip(*picked, strict=True)))
        rows = np.logical_or.reduce(found > reached).nonzero()[0]
        by_stream = zip(*drawn, strict=True)
        left = [np.hstack([each.take(rows, axis=0) for each in own]) for own in by_stream]
        while len(rows):
            live, reached = self._near(count := 3 * count)
            row, *words = self._picked(left, live & ~looked)
            # Most of these lie by a side that their run has settled.
            row, own = rows.take(row), streams.cells(words[0], self.scene.domain.dims, self._bits)
            lower = self._floors.take(own, axis=1) < found.take(row, axis=1)
            useful = np.logical_or.reduce(lower).nonzero()[0]
            self._take_in(found, *(each.take(useful) for each in (row, *words)))
            still = np.logical_or.reduce(found.take(rows, axis=1) > reached).nonzero()[0]
            looked, rows, left = live, rows.take(still), [each.take(still, axis=0) for each in left]

    def _picked(self, chunk: Chunk, live: Flags) -> list[Any]:
        """The rows of the samples in these cells, and their words in each stream."""
        at = self._in_cells(chunk[0].ravel(), live)
        return [at // chunk[0].shape[1], *(each.take(at) for each in chunk)]

    def _take_in(self, found: Floats, rows: Ints, *words: streams.Words) -> None:
        """From these samples' words, and under noise those of their flips."""
        points, labels = sample.from_words(self.scene, words[0], lambda: words[1])
        pairs = zip(self.rooms, found, strict=True)
        for (label, room), alike in groupby(pairs, lambda pair: (pair[0][0].label, pair[0][1])):
            counted = room.contains(points) if room and self.own_rooms else labels == label
            at = counted.nonzero()[0]
            own_rows, own_points = rows.take(at), points.take(at, axis=1)
            for (side, _), own in alike:
                np.minimum.at(own, own_rows, side.depths(own_points))


def round_ends(scene: Scene) -> Rooms:
    """On the line, a side for the samples just before each end of the target, and just after."""
    start, end = scene.domain.ranges[0]
    cuts = [start, *sample.cuts(scene).tolist(), np.nextafter(end, np.inf)]
    rooms = (Box((a,), (float(np.nextafter(b, -np.inf)),)) for a, b in pairwise(cuts) if a < b)
    return tuple((Side("", 0, sign, True), room) for room in rooms for sign in (1, -1))


def beside_ends(scene: Scene, extremes: Floats) -> Samples:
    """The samples that are the extremes of `round_ends`. A run's last fills any gaps."""
    places = extremes.T * np.resize([1, -1], len(extremes))
    real = np.isfinite(places)
    points = np.where(real, places, places.max(1, initial=-np.inf, where=real, keepdims=True))
    points = points.reshape(1, -1)
    return Samples(points, scene.target.contains(points), np.full(len(places), len(extremes)))
