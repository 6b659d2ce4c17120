"""The heaviest ray, start or union of stretches, for many runs of numbers at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints, remembered

FAR = 1e300  # stands for the sample that is not there, at either end of a run


class _Order(NamedTuple):
    values: Floats  # (runs, width + 2), rising from −FAR to FAR
    at: Ints  # where each sample was; a short run's padding points past the last
    #: If any values are tied, the first of the equal cuts for each cut, counted through all runs.
    first_cuts: Ints | None


@remembered
def _in_order(values: Floats, sizes: Ints, tolerance: float) -> _Order:
    runs, width = len(sizes), int(sizes.max())
    rows, padded = np.full((runs, width + 2), FAR), runs * width > len(values)
    if padded:
        real = np.arange(width) < sizes[:, None]
        rows[:, 1:-1][real] = values
    at = (rows[:, 1:-1] if padded else values.reshape(runs, width)).argsort(axis=1)
    at += (sizes.cumsum() - sizes)[:, None]
    if padded:
        at[~real], values = len(values), np.append(values, FAR)
    rows[:, 0], rows[:, 1:-1] = -FAR, values.take(at)
    tied = (rows[:, 1:] - rows[:, :-1] <= tolerance) & (rows[:, 1:] < FAR)
    if not tied.any():
        return _Order(rows, at, None)
    cuts = np.arange(tied.size).reshape(tied.shape)
    return _Order(rows, at, np.maximum.accumulate(cuts * ~tied, axis=1))


class Ranked:
    """Runs of sorted values, one a row. Cut c lies after the first c values of its row.

    `sums` holds the weight before each cut. A cut between equal values repeats the sum before it,
    so the first of equally good cuts never parts them.
    """

    def __init__(self, values: Floats, labels: Flags, sizes: Ints, tolerance: float) -> None:
        self._values, at, first_cuts = _in_order(values, sizes, tolerance)
        self._rows, weights = np.arange(len(at))[:, None], np.zeros(len(labels) + 1, dtype=np.int8)
        weights[:-1] = 2 * labels.view(np.int8) - 1
        self.sums = np.zeros((len(at), at.shape[1] + 1), dtype=np.int32)
        weights.take(at).cumsum(axis=1, out=self.sums[:, 1:])
        if first_cuts is not None:
            self.sums = self.sums.take(first_cuts)

    def edges(self, cuts: Any, start: float, end: float) -> tuple[Floats, Floats]:
        """For cuts (runs, n): where a closed set would begin at each, and where one would end."""
        below, above = self._values[self._rows, cuts], self._values[self._rows, cuts + 1]
        halfway = np.where(above == FAR, end, np.where(below == -FAR, start, (below + above) / 2))
        after, before = np.nextafter(below, np.inf), np.nextafter(above, -np.inf)
        return np.maximum(halfway, after), np.minimum(halfway, before)

    def stretches(self, ks: Sequence[int], start: float, end: float) -> list[Floats]:
        """For each k, the heaviest union of at most k, as boxes (2, 1, runs, k).

        The best union of one more comes from turning over the stretch that gains most, which
        either adds a piece or splits one.
        """
        sums, places = self.sums.copy(), np.arange(self.sums.shape[1])
        weights, none = np.diff(sums), len(places)
        cuts = np.full((len(sums), 2 * max(ks)), none)
        for k in range(max(ks)):
            lowest = np.minimum.accumulate(sums, axis=1)
            last = (sums - lowest).argmax(axis=1)[:, None]
            first = (lowest == lowest[self._rows, last]).argmax(axis=1)[:, None]
            if not last.any():
                break
            cuts[:, 2 * k : 2 * k + 2] = np.where(last > 0, np.hstack([first, last]), none)
            if k + 1 < max(ks):
                turned = (places[:-1] >= first) & (places[:-1] < last)
                weights *= 1 - 2 * turned.view(np.int8)
                weights.cumsum(axis=1, out=sums[:, 1:])
        found = []
        for k in ks:
            own = np.sort(cuts[:, : 2 * k], axis=1)
            lows, highs = self.edges(own % none, start, end)
            real = own[:, ::2] < none
            ends = np.where(real, lows[:, ::2], np.inf), np.where(real, highs[:, 1::2], -np.inf)
            found.append(np.array(ends)[:, None])
        return found


def ranked(values: Floats, labels: Flags, sizes: Ints, tolerance: float = 0) -> Iterator[Ranked]:
    """The runs in order, in blocks whose lengths are alike enough that padding costs little."""
    if len(sizes) * sizes.max() <= 2 * len(values) + 4096:
        yield Ranked(values, labels, sizes, tolerance)
        return
    half = len(sizes) // 2
    cut = sizes[:half].sum()
    yield from ranked(values[:cut], labels[:cut], sizes[:half], tolerance)
    yield from ranked(values[cut:], labels[cut:], sizes[half:], tolerance)
