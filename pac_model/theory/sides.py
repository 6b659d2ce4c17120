"""The sides of a target, for the classes whose proof and learners work from its edges inward."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats


@dataclass(frozen=True)
class Side:
    """One edge of the target, approached by the samples that have `label`.

    A sample's depth on this side is `sign` times its coordinate on `axis`: the least depth seen is
    the side's extreme, and the side's strip holds the depths up to some edge.
    """

    name: str
    axis: int
    sign: int
    label: bool

    def within(self, points: Floats, depth: float, *, closed: bool) -> Flags:
        """Which points are no deeper than this."""
        values, limit = points[self.axis], self.sign * depth
        lesser, greater = (values, limit) if self.sign > 0 else (limit, values)
        return np.asarray(lesser <= greater if closed else lesser < greater, dtype=bool)


def depths(sides: Sequence[Side], points: Floats, labels: Flags) -> Floats:
    """Each sample's depth on each side (rows); infinite where its label is the other one."""
    rows = [np.where(labels == s.label, s.sign * points[s.axis], np.inf) for s in sides]
    return np.array(rows).reshape(len(sides), len(labels))
