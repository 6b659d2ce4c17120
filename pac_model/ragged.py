"""Lists of different lengths, end to end in one array. `owner` says whose each entry is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from .arrays import Flags, Floats, Ints

LONG = 300  # entries an owner, past which each is quicker to sort alone


@dataclass(frozen=True, eq=False)
class Samples:
    """The samples of several runs: points (dims, n) and labels, and how many each run has."""

    points: Floats
    labels: Flags
    sizes: Ints

    @staticmethod
    def of_one(points: Floats, labels: Flags) -> "Samples":
        return Samples(points, labels, np.array([len(labels)]))

    @staticmethod
    def first(points: Floats, labels: Flags, sizes: Sequence[int]) -> "Samples":
        """For each size in turn, that many of each run's points (dims, runs, m) and labels."""
        if list(sizes) == [labels.shape[1]]:  # which needs no copy
            whole = points.reshape(len(points), -1), labels.ravel()
            return Samples(*whole, np.repeat(sizes, len(labels)))
        some = [points[..., :size].reshape(len(points), -1) for size in sizes]
        seen = [labels[:, :size].ravel() for size in sizes]
        return Samples(
            np.concatenate(some, axis=1), np.concatenate(seen), np.repeat(sizes, len(labels))
        )

    def then(self, others: "Samples") -> "Samples":
        return Samples(
            np.concatenate([self.points, others.points], axis=1),
            np.concatenate([self.labels, others.labels]),
            np.concatenate([self.sizes, others.sizes]),
        )

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def owner(self) -> Ints:
        return np.arange(self.count).repeat(self.sizes)

    def labelled(self, label: bool) -> tuple[Floats, Ints]:
        """The points that have this label, and their owners."""
        at = (self.labels == label).nonzero()[0]
        return self.points.take(at, axis=1), self.owner.take(at)


def firsts(owner: Ints) -> Ints:
    """Where each owner's entries start."""
    starts = np.empty(len(owner), dtype=bool)
    starts[:1], starts[1:] = True, owner[1:] != owner[:-1]
    return starts.nonzero()[0]


def following(owner: Ints) -> Ints:
    """The next entry of the same owner, wrapping round."""
    after, starts = np.arange(1, len(owner) + 1), firsts(owner)
    after[starts[1:] - 1], after[-1:] = starts[:-1], starts[-1:]
    return after


def ramps(counts: Ints) -> tuple[Ints, Ints]:
    """For so many entries each: the owner of each entry, and its place among that owner's."""
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) - (counts.cumsum() - counts).take(owner)


def order(values: Floats, owner: Ints) -> Ints:
    """What sorts each owner's entries by value."""
    if len(owner) and len(owner) > LONG * (owner[-1] - owner[0]):
        cuts = pairwise([*firsts(owner).tolist(), len(owner)])
        return np.concatenate([values[start:end].argsort() + start for start, end in cuts])
    by_value = values.argsort()
    if not len(owner):
        return by_value
    # A stable sort of small integers takes one pass.
    narrow = owner.astype(np.uint16) if owner[-1] < 1 << 16 else owner
    return by_value.take(narrow.take(by_value).argsort(kind="stable"))


def least(values: Floats, starts: Ints, sizes: Ints) -> Ints:
    """Where each owner's least value first is."""
    found = (values == np.minimum.reduceat(values, starts).repeat(sizes)).nonzero()[0]
    return np.asarray(found.take(found.searchsorted(starts)))
