"""The one source of randomness. Saved scenes depend on every number in this file.

Each stream is the raw output of PCG64DXSM, which NumPy keeps stable. It is cut into chunks of
samples, and a chunk holds that stretch of every run, one run after the other. So consecutive runs
come in one draw, and any run alone by a jump. A sample takes one 64-bit word.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints

Words = NDArray[np.uint64]
POINTS, FLIPS, TEST_POINTS, JUDGING_POINTS = range(4)
RUN_SLOTS = 1_000_003
FIRST_CHUNK, LONGEST_CHUNK = 16, 1024


def chunks(start: int, end: int) -> Iterator[tuple[int, int]]:
    """The (start, length) of each chunk from a chunk's start until `end` is covered."""
    while start < end:
        # About a quarter of what came before, so that little is drawn past any m.
        length = min(max((1 << start.bit_length()) // 8, FIRST_CHUNK), LONGEST_CHUNK)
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

    def rows(self, runs: range, chunks: Sequence[tuple[int, int]], width: int) -> Words:
        """A row for each of consecutive runs: the first `width` words of these chunks."""
        if chunks[0][1] == width:  # which needs no copy
            return self.words(runs.start, len(runs), *chunks[0]).reshape(-1, width)
        found, used = np.empty((len(runs), width), dtype=np.uint64), 0
        for start, length in chunks:
            words = self.words(runs.start, len(runs), start, length).reshape(-1, length)
            found[:, used : used + length] = words[:, : width - used]
            used += length
        return found

    def scattered(self, runs: Ints, start: int, length: int) -> Words:
        """One chunk of any runs, which are in rising order."""
        first, span = int(runs[0]), int(runs[-1] - runs[0]) + 1
        if span == len(runs):
            return self.words(first, span, start, length)
        if length * span < LONGEST_CHUNK * len(runs):  # a jump costs as much as a long chunk
            return self.words(first, span, start, length).reshape(span, -1)[runs - first].ravel()
        cuts = [0, *(np.flatnonzero(np.diff(runs) > 1) + 1).tolist(), len(runs)]
        pieces = pairwise(cuts)
        return np.concatenate([self.words(int(runs[a]), b - a, start, length) for a, b in pieces])


def uniform(words: Words, dims: int = 1) -> Floats:
    """Numbers strictly between 0 and 1, of shape (dims, n).

    The second reads the word with its halves swapped, so the two are independent to 32 bits each.
    """
    rows = np.empty((dims, len(words)), dtype=np.uint64)
    if dims == 2:
        np.left_shift(words, np.uint64(32), out=rows[1])
        rows[1] |= np.right_shift(words, np.uint64(32), out=rows[0])
    rows[0] = words
    # The top 52 bits become the digits of a float from 1 to 2, and every step is exact.
    rows >>= np.uint64(12)
    rows |= np.float64(1).view(np.uint64)
    numbers = rows.view(np.float64)
    numbers -= 1 - 2.0**-53
    return numbers


def cells(words: Words, dims: int, bits: int) -> Ints:
    """The cell that `uniform` would put each word in, on a grid of 2^bits a side, row by row."""
    if dims == 1:
        return (words >> np.uint64(64 - bits)).view(np.int64)
    top = (1 << 32) - (1 << 32 - bits)
    cell = words & np.uint64(top << 32 | top)
    cell *= np.uint64(1 + (1 << 32 - bits))  # copies the lower half's bits up beside the upper's
    cell >>= np.uint64(64 - 2 * bits)
    return cell.view(np.int64)
