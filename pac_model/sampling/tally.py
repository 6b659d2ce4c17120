"""One pass over a run's samples: their labels, the strips' hits, and each side's extreme."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Flags, Floats, Ints, frozen
from ..scene import Scene
from ..theory.sides import depths
from ..theory.strips import Strip
from . import sample

LONGEST_STRETCH = 1 << 16  # small enough to stay in the processor's cache


class Tally:
    """`earlier` is of the same run at a smaller m. The arrays are shared, and so read-only."""

    def __init__(self, scene: Scene, strips: Sequence[Strip], earlier: Tally | None) -> None:
        self._scene, self._strips, sides = scene, strips, scene.hypothesis_class.sides
        #: Shape (dims, size), in order of arrival.
        self.points = sample.points(scene)
        start, size = len(earlier.labels) if earlier else 0, self.points.shape[1]
        self.positives: int = earlier.positives if earlier else 0
        self.hits: list[int] = list(earlier.hits) if earlier else [0] * len(strips)
        #: The extremes (sides, n) after `counts` samples: first with none, then at each change.
        self.extremes: Floats = earlier.extremes if earlier else np.full((len(sides), 1), np.inf)
        self.counts: Ints = earlier.counts if earlier else np.zeros(1, dtype=np.int64)
        # Longer runs share this buffer, since they write the same labels to it.
        self._buffer: Flags = earlier._buffer if earlier else np.empty(0, dtype=bool)
        if len(self._buffer) < size:
            self._buffer = np.append(self._buffer[:start], np.empty(2 * size, dtype=bool))
        while start < size:
            end = min(size, start + min(max(2048, 64 * start), LONGEST_STRETCH))
            self._read(start, end)
            start = end
        self.labels: Flags = frozen(self._buffer[:size])

    def _read(self, start: int, end: int) -> None:
        points = self.points[:, start:end]
        labels = self._buffer[start:end] = sample.observed(self._scene, self.points, start, end)
        self.positives += int(np.count_nonzero(labels))
        wanted, records = {True: labels, False: ~labels}, np.zeros(end - start, dtype=bool)
        sides, held = self._scene.hypothesis_class.sides, self.extremes[:, -1].tolist()
        for index, (side, least) in enumerate(zip(sides, held, strict=True)):
            own = wanted[side.label]
            records |= own if least == math.inf else own & side.within(points, least, closed=False)
            if self._strips and (strip := self._strips[index]).region and strip.edge is not None:
                if self._scene.noisy:
                    inside = strip.region.contains(points)
                else:  # the label already says that the sample is on this side of the target
                    inside = side.within(points, side.sign * strip.edge, closed=True)
                self.hits[index] += int(np.count_nonzero(own & inside))
        if len(at := records.nonzero()[0]):
            self._note(at + start)

    def _note(self, at: Ints) -> None:
        sides = self._scene.hypothesis_class.sides
        new = depths(sides, self.points[:, at], self._buffer.take(at))
        running = np.minimum.accumulate(np.concatenate([self.extremes[:, -1:], new], 1), axis=1)
        changed = np.logical_or.reduce(running[:, 1:] != running[:, :-1]).nonzero()[0]
        self.extremes = frozen(np.concatenate([self.extremes, running.take(changed + 1, 1)], 1))
        self.counts = frozen(np.concatenate([self.counts, at.take(changed) + 1]))
