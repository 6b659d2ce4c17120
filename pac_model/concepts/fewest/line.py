"""The heaviest ray, start or union of stretches, for many runs of numbers at once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Ints, remembered

FAR = 1e300  # stands for the sample that is not there, at either end of a run


def _padded(values: Floats, sizes: Ints) -> Floats:
    """A row for each run, with −FAR before it and FAR after."""
    rows = np.full((len(sizes), sizes.max() + 2), FAR)
    rows[:, 0], inner = -FAR, rows[:, 1:-1]
    if inner.size > len(values):
        inner[np.arange(inner.shape[1]) < sizes[:, None]] = values
    else:
        inner[:] = values.reshape(inner.shape)
    return rows


def _first_cuts(rows: Floats, tolerance: float) -> Ints | None:
    """If any values are tied, the first of the equal cuts for each, counted through all rows."""
    tied = (rows[:, 1:] - rows[:, :-1] <= tolerance) & (rows[:, 1:] < FAR)
    if not tied.any():
        return None
    return np.maximum.accumulate(np.arange(tied.size).reshape(tied.shape) * ~tied, axis=1)


@remembered
def _in_order(values: Floats, sizes: Ints) -> tuple[Floats, Ints, Ints | None]:
    """The sorted rows, where each value was, and their first cuts. Padding points past the last."""
    rows = _padded(values, sizes)
    at = rows[:, 1:-1].argsort(axis=1) + (sizes.cumsum() - sizes)[:, None]
    if at.size > len(values):
        at[np.arange(at.shape[1]) >= sizes[:, None]] = len(values)
    rows[:, 1:-1] = np.append(values, FAR).take(at)
    return rows, at, _first_cuts(rows, 0)


class Ranked:
    """Runs of sorted values, one a row. Cut c lies after the first c values of its row.

    `sums` holds the weight before each cut. A cut between equal values repeats the sum before it,
    so the first of equally good cuts never parts them.
    """

    def __init__(self, values: Floats, labels: Flags, sizes: Ints, tolerance: float) -> None:
        if tolerance:  # the last bit can then carry the label, and a plain sort is far quicker
            self._values = _padded((values.view(np.int64) & -2 | labels).view(float), sizes)
            self._values.sort(axis=1)
            inner, first_cuts = self._values[:, 1:-1], _first_cuts(self._values, tolerance)
            weights = (2 * (inner.view(np.int64).astype(np.int8) & 1) - 1) * (inner < FAR)
        else:
            self._values, at, first_cuts = _in_order(values, sizes)
            weights = np.append(2 * labels.view(np.int8) - 1, np.int8(0)).take(at)
        self._rows = np.arange(len(sizes))[:, None]
        self.sums = np.zeros((len(sizes), weights.shape[1] + 1), dtype=np.int32)
        weights.cumsum(axis=1, out=self.sums[:, 1:])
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
