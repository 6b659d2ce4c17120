"""The one source of randomness. Saved scenes depend on every number in this file.

Each stream is the raw output of PCG64DXSM, which NumPy keeps stable. It is cut into chunks of
samples, and a chunk holds that stretch of every run, one run after the other. So consecutive runs
come in one draw, and any run alone by a jump.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .box import Floats, Ints

Words = NDArray[np.uint64]
POINTS, FLIPS, TEST_POINTS = (0, 1), (2,), (3, 4)
RUN_SLOTS = 1_000_003
FIRST_CHUNK, LONGEST_CHUNK = 16, 1024


def chunks(start: int, end: int) -> Iterator[tuple[int, int]]:
    """The (start, length) of each chunk from a chunk's start until `end` is covered."""
    while start < end:
        length = min(max(start, FIRST_CHUNK), LONGEST_CHUNK)
        yield start, length
        start += length


@lru_cache(maxsize=64)
def _seeding(seed: int, number: int) -> np.random.SeedSequence:
    return np.random.SeedSequence(seed, spawn_key=(number,))


class Stream:
    def __init__(self, seed: int, number: int) -> None:
        self._bits = np.random.PCG64DXSM(_seeding(seed, number))
        self._position = 0

    def words(self, first_run: int, runs: int, start: int, length: int) -> Words:
        """One chunk of consecutive runs, run after run."""
        position = start * RUN_SLOTS + first_run * length
        self._bits.advance((position - self._position) % 2**128)
        self._position = position + runs * length
        return self._bits.random_raw(runs * length)

    def scattered(self, runs: Ints, start: int, length: int) -> Words:
        """One chunk of any runs, which are in rising order."""
        first, span = int(runs[0]), int(runs[-1] - runs[0]) + 1
        if span == len(runs):
            return self.words(first, span, start, length)
        if length < LONGEST_CHUNK:
            return self.words(first, span, start, length).reshape(span, -1)[runs - first].ravel()
        cuts = [0, *(np.flatnonzero(np.diff(runs) > 1) + 1).tolist(), len(runs)]
        pieces = pairwise(cuts)
        return np.concatenate([self.words(int(runs[a]), b - a, start, length) for a, b in pieces])


def uniform(words: Words) -> Floats:
    """Numbers strictly between 0 and 1, from the top 52 bits."""
    return ((words >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52
