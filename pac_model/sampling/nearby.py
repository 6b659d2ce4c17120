"""Half a million samples, arranged so that those near one side of a target are quick to find."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..theory.sides import Side, reaching
from ..work import Steps

COLUMNS = 64  # of tiles, and as many rows
Places = NDArray[np.int32]  # where each sample was before
#: Ever more samples, from a side inward: points, places, and the depth to which all have come.
Nearest = Iterator[tuple[Floats, Places, float]]


class Queues(NamedTuple):
    """For upright sides: the samples in order along each axis."""

    axes: list[tuple[Floats, Places]]

    @staticmethod
    def of(points: Floats) -> Steps["Queues"]:
        axes = []
        for values in points:
            at = values.argsort()
            yield
            axes.append((points.take(at, axis=1), at.astype(np.int32)))
            yield
        return Queues(axes)

    def near(self, side: Side, room: Any, count: int) -> Nearest:
        (points, at), (lo, hi) = self.axes[side.axis], room.ranges[side.axis]
        values, count = points[side.axis], 2 * count  # since many lie beside the room
        start, end = int(values.searchsorted(lo)), int(values.searchsorted(hi, "right"))
        while end - start > count:
            if side.sign > 0:
                some, start, unread = slice(start, start + count), start + count, start + count
            else:
                some, end, unread = slice(end - count, end), end - count, end - count - 1
            yield points[:, some], at[some], side.sign * values.item(unread)
            count += count // 2
        yield points[:, start:end], at[start:end], np.inf


class Tiles(NamedTuple):
    """For a curved side: equal groups of neighbours, with a box round each group."""

    points: Floats  # (2, tiles, samples)
    at: Places
    lo: Floats
    hi: Floats

    @staticmethod
    def of(points: Floats) -> Steps["Tiles"]:
        """A few samples come twice, to fill the last tiles."""
        at = points[0].argsort().astype(np.int32)
        at = np.pad(at, (0, -len(at) % COLUMNS**2), "edge").reshape(COLUMNS, -1)
        columns = points[0].take(at[:, [0, -1]]).repeat(COLUMNS, axis=0)
        yield
        at = np.take_along_axis(at, points[1].take(at).argsort(axis=1), axis=1)
        yield
        at = at.reshape(COLUMNS**2, -1)
        grouped = points.take(at, axis=1)
        ends = np.array([columns, grouped[1][:, [0, -1]]])
        return Tiles(grouped, at, ends[..., 0].copy(), ends[..., 1].copy())

    def near(self, side: Side, room: Any, count: int) -> Nearest:
        floors, reached = side.floors(self.lo, self.hi, room), -np.inf
        ranked, tiles = np.sort(floors), count // self.at.shape[1] + 1
        while reached < np.inf:
            before, reached, tiles = reached, reaching(ranked, tiles), 2 * tiles
            near = ((floors >= before) & (floors < reached)).nonzero()[0]
            points = self.points.take(near, axis=1).reshape(2, -1)
            yield points, self.at.take(near, axis=0).ravel(), reached
