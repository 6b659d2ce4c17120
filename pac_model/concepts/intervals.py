"""Unions of at most k intervals on the line."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from .. import ragged
from ..arrays import Flags, Floats, Point, frozen
from ..limits import TIE, InputError, check_count
from ..ragged import Samples
from ..shapes import Box, Handle, Measure, Shape, stack, tidy
from ..shapes.shape import Room
from ..theory.bounds import StripProof, binomial_head
from ..theory.powers import Chances
from ..theory.sides import Side
from ..theory.strips import Rooms
from ..toml_table import TomlTable
from .concept import ConceptClass, answered, box_in
from .fewest.line import ranked
from .learner import SORTING, Cover, Learner, Problem, together

MOST = 100
SIDES = Side("left", 0, 1, True), Side("right", 0, -1, True)
PROOF = StripProof(2, 2, True, lambda epsilon, m: sum(binomial_head(epsilon, m, 2)))


@dataclass(frozen=True)
class Intervals(Shape):
    """Closed intervals, from left to right, of which no two meet."""

    ranges: tuple[tuple[float, float], ...]

    @staticmethod
    def of(ranges: Iterable[Iterable[float]]) -> Intervals:
        """From any ranges, either end first. Those that overlap are joined."""
        joined: list[tuple[float, float]] = []
        for lo, hi in sorted(sorted(map(float, ends)) for ends in ranges):
            if joined and lo <= joined[-1][1]:
                lo, hi = joined[-1][0], max(joined.pop()[1], hi)
            joined.append((lo, hi))
        return Intervals(tuple(joined))

    @cached_property
    def boxes(self) -> Floats:
        return frozen(np.array(self.ranges).T[:, None])

    @property
    def hull(self) -> Box:
        return Box.of((self.ranges[0][0], self.ranges[-1][1]))

    def contains(self, points: Floats) -> Flags:
        if self.pieces > 20:  # with fewer, comparing is quicker than searching
            return self.surrounds(np.array([points, points]))
        inside = np.zeros(points.shape[1], dtype=bool)
        for lo, hi in self.ranges:
            inside |= (points[0] >= lo) & (points[0] <= hi)
        return inside

    def _piece_at(self, x: Floats) -> Any:
        """The last interval that starts at or before each x, or else the first."""
        return np.maximum(self.boxes[0, 0].searchsorted(x, "right") - 1, 0)

    def masses(self, density: Measure, boxes: Floats) -> Floats:
        # The mass up to a box's end, less that before its start: as quick for 100 pieces as for 1.
        real, count = boxes[0, 0] <= boxes[1, 0], self.pieces
        x = boxes[:, 0].compress(real, axis=1)
        np.nextafter(x[0], -np.inf, out=x[0])
        piece = self._piece_at(x.ravel())
        partly = self.boxes.take(piece, axis=2)
        np.minimum(partly[1], x.ravel(), out=partly[1])
        masses, earlier = density.masses(np.concatenate([self.boxes, partly], 2)), np.zeros(count)
        masses[: count - 1].cumsum(out=earlier[1:])
        before, through = (earlier.take(piece) + masses[count:]).reshape(2, -1)
        found = np.zeros(len(real))
        found[real] = through - before
        return found

    def surrounds(self, boxes: Floats) -> Flags:
        lo, hi = self.boxes[:, 0].take(self._piece_at(boxes[0, 0]), axis=1)
        return np.asarray((lo <= boxes[0, 0]) & (boxes[1, 0] <= hi))

    def outline(self) -> list[Floats]:
        return [np.array([ends]) for ends in self.ranges]

    @property
    def pieces(self) -> int:
        return len(self.ranges)

    def handles(self, piece: int) -> Floats:
        return np.array([self.ranges[piece]])

    def handle_at(self, point: Point, reach: Point) -> Handle | None:
        lo, hi = self.boxes[:, 0]
        nearest = int(np.maximum(lo - point[0], point[0] - hi).argmin())
        handle = Box.of(self.ranges[nearest]).handle_at(point, reach)
        return Handle(nearest, handle.ends) if handle else None

    def dragged(self, handle: Handle, by: Point, room: Room, spans: Point) -> Intervals:
        ranges = list(self.ranges)
        moved = Box.of(ranges.pop(handle.piece)).dragged(handle, by, room, spans)
        return Intervals.of(ranges + moved.ranges)

    def with_piece(self, room: Room) -> Intervals | None:
        """The new one takes the middle of the widest gap."""
        ((start, end),) = room.ranges
        gaps = np.clip([start, *np.ravel(self.ranges), end], start, end).reshape(-1, 2)
        lo, hi = gaps[np.diff(gaps).argmax()]
        if self.pieces == MOST or hi - lo < (end - start) / 500:
            return None
        new = tidy(lo + (hi - lo) * np.array([0.3, 0.7]), (end - start,) * 2)
        return Intervals.of([*self.ranges, new])

    def without_piece(self, piece: int) -> Intervals | None:
        rest = self.ranges[:piece] + self.ranges[piece + 1 :]
        return Intervals(rest) if rest else None


def _from_boxes(boxes: Floats) -> Intervals | None:
    ranges = [(lo, hi) for lo, hi in boxes[:, 0].T.tolist() if lo <= hi]
    return Intervals.of(ranges) if ranges else None


def _tightest(k: int, samples: Samples, domain: Box) -> Floats:
    """For each run: its unbroken stretches of positives, joined across the shortest gaps."""
    found, sizes = np.tile(stack([None], 1)[..., None], (samples.count, k)), samples.sizes
    if not samples.labels.any():
        return found
    starts = sizes.cumsum() - sizes
    if (sizes == sizes[0]).all():  # sorting rows is quicker
        order = (samples.points.reshape(len(sizes), -1).argsort(axis=1) + starts[:, None]).ravel()
    else:
        order = ragged.order(samples.points[0], samples.owner)
    x, positive = samples.points.take(order), samples.labels.take(order)
    first = np.zeros(len(x) + 1, dtype=bool)  # of its run
    first[starts] = first[-1] = True
    distinct = first[:-1] | np.append(True, x[1:] != x[:-1])
    if not distinct.all():  # a value with any positive counts as positive
        any_positive = np.logical_or.reduceat(positive, np.flatnonzero(distinct))
        positive = any_positive[distinct.cumsum() - 1]
    opens = np.flatnonzero(positive & (first[:-1] | ~np.roll(positive, 1)))
    closes = np.flatnonzero(positive & (first[1:] | ~np.roll(positive, -1)))
    run, lo, hi = np.searchsorted(starts, opens, "right") - 1, x[opens], x[closes]

    # The gap before a run's first stretch counts as endless, so each run keeps its k widest.
    gaps = ((lo - np.roll(hi, 1)) / domain.size[0]).round(12)
    gaps[np.diff(run, prepend=-1) > 0] = np.inf
    by_width = np.lexsort((gaps, run))
    wider = np.searchsorted(run, run, side="right") - 1 - np.arange(len(run))
    kept = np.sort(by_width[wider < k])
    piece = np.arange(len(kept)) - np.searchsorted(run[kept], run[kept])
    found[:, 0, run[kept], piece] = lo[kept], hi[np.append(kept[1:], len(hi)) - 1]
    return found


def _fewest(ks: Sequence[int], samples: Samples, domain: Box) -> list[Floats]:
    blocks = ranked(samples.points[0], samples.labels, samples.sizes)
    found = [each.stretches(ks, *domain.ranges[0]) for each in blocks]
    return [np.concatenate(pieces, axis=2) for pieces in zip(*found, strict=True)]


def _exact_failure(problem: Problem) -> list[Chances] | None:
    density, target = problem.density, problem.target.hull
    if density.mass(target) <= problem.epsilon + TIE:
        return []
    if target.contains(density.atoms[0]).any():
        return None
    # Without point masses, every density is the worst one.
    return [lambda first, last: PROOF.worst_case(problem.visible, np.arange(first, last + 1.0))]


class IntervalUnions(ConceptClass):
    name, dims, shape_type, keys = "intervals", 1, Intervals, ("intervals",)
    k: int

    def __init__(self, k: int) -> None:
        self.k, self.vc_dimension = k, 2 * k
        self.noun = "union of intervals" if k > 1 else "single interval"
        tightest = together("tightest", partial(_tightest, k), _from_boxes, skips_stretches=True)
        if k == 1:
            self.strip_proof, self.sides = PROOF, SIDES
            cover = Cover(PROOF.worst_case, _exact_failure, with_hidden_positives=True)
            tightest = Learner("tightest", tightest.fit, _between_extremes, cover=cover, grows=True)
        traits = SORTING | {"fit_each_k": _fewest, "quick_up_to": (100_000 // (k + 4),) * 2}
        erm = together("erm", lambda *given: _fewest([k], *given)[0], _from_boxes, **traits)
        self.learners = tightest, erm

    def fitted(self, k: int | None, target: Shape | None, domain: Box | None) -> IntervalUnions:
        k = (target.pieces if target else 1) if k is None else k
        check_count("k", k, least=1, most=MOST)
        return _unions(k)

    def member(self, target: Shape, domain: Box) -> Intervals | None:
        assert target.boxes is not None
        return _from_boxes(target.boxes) if target.pieces <= self.k else None

    def misfit(self, target: Shape) -> str:
        return f"the target has {target.pieces} intervals, and a hypothesis at most {self.k}."

    def rooms(self, target: Intervals, domain: Box) -> Rooms:
        return tuple((side, target.hull) for side in self.sides)

    def as_target(self, target: Any, domain: Box) -> Intervals:
        """Also takes one box, or a list of pairs."""
        try:
            found = Intervals.of(target.ranges if isinstance(target, Intervals) else _pairs(target))
        except (TypeError, ValueError):
            raise InputError("target must be a list of intervals, each a pair of numbers") from None
        check_count("the number of intervals", found.pieces, least=1, most=MOST)
        for ends in found.ranges:
            box_in(Box((ends[0],), (ends[1],)), domain, self.noun)
        return found

    def read(self, table: TomlTable, domain: Box) -> Intervals:
        table.allow("intervals")
        wanted = "a list of pairs, such as [[0, 0.2], [0.4, 0.6]]"
        numbers = table.array("intervals", wanted)
        if numbers.shape[-1:] != (2,):
            raise table.refuse("intervals", wanted)
        check_count("the number of intervals", numbers.size // 2, least=1, most=MOST)
        return Intervals.of(numbers.reshape(-1, 2))

    def write(self, shape: Intervals) -> dict[str, Any]:
        return {"intervals": [list(ends) for ends in shape.ranges]}

    def read_answer(self, answer: Any, domain: Box) -> Intervals | None:
        pairs = _pairs(answer["intervals"] if isinstance(answer, dict) else answer)
        return _from_boxes(answered(pairs.T[:, None]))

    def from_boxes(self, boxes: Floats) -> Intervals | None:
        return _from_boxes(boxes)

    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> Intervals:
        shares = rng.uniform(1, 3, 2 * like.pieces + 1).cumsum()
        ends = np.quantile(points[0], shares[:-1] / shares[-1])
        ends += rng.uniform(-1, 1, len(ends)) * domain.size[0] / (30 * like.pieces)
        return Intervals.of(np.clip(ends, *domain.ranges[0]).reshape(-1, 2))

    def first_guess(self, like: Shape, domain: Box) -> Intervals:
        return Intervals.of(
            np.linspace(*domain.ranges[0], 2 * like.pieces + 2)[1:-1].reshape(-1, 2)
        )


def _between_extremes(extremes: Floats, domain: Box) -> Floats:
    return np.array([extremes[:1], -extremes[1:]])


def _pairs(given: Any) -> Floats:
    """The rows (n, 2) of a shape on the line, of one pair, or of a list of pairs."""
    if isinstance(given, Box | Intervals):
        given = given.ranges if given.boxes.shape[1] == 1 else None
    numbers = np.array(given, dtype=float)
    if numbers.shape != (0,) and (numbers.shape[-1:] != (2,) or numbers.ndim > 2):
        raise ValueError
    return numbers.reshape(-1, 2)


_unions = cache(IntervalUnions)
CLASS = _unions(1)
