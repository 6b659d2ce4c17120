"""Where labels go: by their own thing, and clear of samples, lines and each other.

A label tries its spots in full, then on two lines, then short, then at the end of a leader line.
Only if none of those is clear does it cover anything, and then as little as it can.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from pac_model.arrays import Floats, Point
from pac_model.shapes import Box

from .layout import Frame
from .marks import Dots, Figure, Label, Line, Mark, Region, Samples, Spot
from .text import label_width
from .theme import STYLES

MOST_AVOIDED = 500  # among more points than this, no place is clear
MOST_PIECES = 2000  # of one line
LEADERS = (1.3, 2.2, 3.4)  # lengths, in ems
_NO_BOXES = np.empty((4, 0))
_WAYS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


class Placed(NamedTuple):
    label: Label
    box: Box
    #: Where on the page its leader line ends, if it has one.
    anchor: Point | None = None

    @property
    def rows(self) -> list[tuple[str, Point]]:
        """Each line of its text, with its centre."""
        lines = self.label.text.split("\n")
        return [(line, self.box.at(0.5, (n + 0.5) / len(lines))) for n, line in enumerate(lines)]

    @property
    def taken(self) -> list[Box]:
        if not self.anchor:
            return [self.box]
        return [self.box, Box.of(*zip(self.box.clamp(self.anchor), self.anchor, strict=True))]


class Ink:
    """Small boxes on the page that together hold some marks."""

    def __init__(self, boxes: Iterable[Floats]) -> None:
        #: The right, bottom, −left and −top of each.
        self._edges = np.concatenate([_NO_BOXES, *boxes], axis=1)

    def __bool__(self) -> bool:
        return bool(self._edges.size)

    def under(self, box: Box) -> int:
        (left, top), (right, bottom) = box.lo, box.hi
        gaps = np.array((left, top, -right, -bottom))[:, None] - self._edges
        return int(np.count_nonzero(np.maximum.reduce(gaps) < 0))

    def distances(self, boxes: Sequence[Box]) -> Floats:
        """From each box to the nearest ink."""
        sides = np.array([(*box.lo, -box.hi[0], -box.hi[1]) for box in boxes]).reshape(-1, 4, 1)
        gaps = np.maximum(sides - self._edges, 0)
        squares = np.square(gaps[:, :2] + gaps[:, 2:])
        return np.asarray(np.sqrt((squares[:, 0] + squares[:, 1]).min(axis=1, initial=math.inf)))


def _strokes(path: Floats, frame: Frame, *, closed: bool) -> Floats:
    if path.shape[1] <= 4:  # a few upright strokes are much quicker without NumPy
        corners = [frame.point(*frame.surround.clamp(corner)) for corner in path.T.tolist()]
        pairs = [(*a, *b) for a, b in pairwise(corners + corners[:closed])]
        if all(x0 == x1 or y0 == y1 for x0, y0, x1, y1 in pairs):
            boxes = [(max(a, c), max(b, d), -min(a, c), -min(b, d)) for a, b, c, d in pairs]
            return np.array(boxes).reshape(-1, 4).T
    page = frame.trace(np.hstack([path, path[:, :1]]) if closed else path)
    start, end = page[:, :-1], page[:, 1:]
    # A long slanting stroke is cut up, or its box would hold much that it does not cross.
    slant = np.minimum(*np.abs(end - start)).max(initial=0) / (0.04 * frame.em)
    if slant > 1:
        shares = np.linspace(0, 1, min(math.ceil(slant), MOST_PIECES // start.shape[1] + 1) + 1)
        points = start[..., None] + (end - start)[..., None] * shares
        start, end = points[..., :-1].reshape(2, -1), points[..., 1:].reshape(2, -1)
    return np.concatenate([np.maximum(start, end), -np.minimum(start, end)])


def _markers(points: Floats, radius: Floats | float, frame: Frame) -> list[Floats]:
    if not 0 < points.shape[1] <= 10 * MOST_AVOIDED:
        return []
    page, radius = frame.to_page(*points), radius * frame.marker_em
    seen = np.concatenate([page + radius, radius - page]).compress(frame.view.contains(points), 1)
    return [seen] if seen.shape[1] <= MOST_AVOIDED else []


def ink_of(marks: Iterable[Mark], frame: Frame) -> dict[str, list[Floats]]:
    """By role, what a label must not cover."""
    found: dict[str, list[Floats]] = {}
    for mark in marks:
        if isinstance(mark, Samples):
            if len(mark.x) <= 10 * MOST_AVOIDED:
                radius = 0.5 * mark.scale_in(frame.view)
                found["samples"] = _markers(np.array([mark.x, mark.y]), radius, frame)
        elif isinstance(mark, Dots | Line | Region) and STYLES[mark.role].shuns_labels:
            boxes = found.setdefault(mark.role, [])
            if isinstance(mark, Dots):
                boxes += _markers(mark.points, 0.5 * STYLES[mark.role].size * mark.scale, frame)
            elif isinstance(mark, Line):
                boxes += [_strokes(path, frame, closed=False) for path in mark.paths]
            else:
                boxes += [_strokes(ring, frame, closed=True) for ring in mark.rings]
    return found


class _Placer:
    def __init__(self, ink: dict[str, list[Floats]], lines: set[str], frame: Frame) -> None:
        self._ink, self._lines, self._frame = ink, lines & ink.keys(), frame
        self._all, self._nothing = self._of(ink), Ink(())

    def _of(self, roles: Iterable[str]) -> Ink:
        return Ink(boxes for role in roles for boxes in self._ink[role])

    def place(self, labels: Iterable[Label], before: Sequence[Placed]) -> list[Placed]:
        placed, taken = list(before), [box for each in before for box in each.taken]
        for label in labels:
            best, least = None, math.inf
            for option in self._options(label):
                room = self._frame.box.covers(option.box)
                if room and not any(option.box.meet(other) for other in taken):
                    covered = self._all.under(option.box)
                    # A leader line is worth its clutter only if it leads to a clear place.
                    cost = covered + 1000.0 * bool(covered and option.anchor)
                    if option.anchor and "samples" in self._ink:
                        cost += 0.1 * self._of(["samples"]).under(option.taken[1])
                    best, least = (option, cost) if cost < least else (best, least)
                    if not cost:
                        break
            if best:
                placed.append(best)
                taken += best.taken
        return placed

    def _options(self, label: Label) -> Iterator[Placed]:
        frame = self._frame
        (left, bottom), (right, top) = frame.view.lo, frame.view.hi
        spots = [at for at in label.spots if left <= at[0] <= right and bottom <= at[1] <= top]
        own = rivals = self._nothing
        if label.names_line:
            own, rivals = self._of(self._lines & {label.role}), self._of(self._lines - {label.role})
        texts = [label.text]
        texts += ["\n".join(label.text.rsplit(" ", 1))] * label.breaks
        for text in dict.fromkeys([*texts, label.short or label.text]):
            worded = label if text == label.text else replace(label, text=text)
            for some in (spots[:1], spots[1:5], spots[5:]):  # one of the first few is often clear
                ways = [(*spot[:2], 0, 0) for spot in some] if label.within else some
                boxes = [self._box(worded, spot, 0) for spot in ways]
                if label.within:
                    boxes = list(filter(frame.to_box(label.within).covers, boxes))
                if rivals:
                    # Curves that run together are told apart by a leader; R and R′ by their sides.
                    lead = (0.1 if label.still else -0.02) * frame.em
                    boxes = list(
                        compress(boxes, own.distances(boxes) + lead <= rivals.distances(boxes))
                    )
                yield from (Placed(worded, box) for box in boxes)
        yield from self._led(replace(label, text=label.short or label.text), spots, rivals)

    def _led(self, label: Label, spots: list[Spot], rivals: Ink) -> Iterator[Placed]:
        """At the end of a leader, which starts where the label's line is apart from the others."""
        frame = self._frame
        if not (label.names_line or label.within or label.floats):  # it keeps to its first side
            spots = [spot for spot in spots if np.dot(spot[2:], spots[0][2:]) >= 0]
        anchors = [(spot, frame.point(*spot[:2])) for spot in spots]
        if rivals:
            apart = rivals.distances([Box(at, at) for _, at in anchors])
            anchors = [
                anchors[n] for n in np.argsort(-np.minimum(apart, frame.em) // 2, kind="stable")
            ]
        reaches = [(length, (0, 1, -1)) for length in LEADERS] + [(LEADERS[0], (2, -2))]
        for length, turns in reaches:
            for spot, anchor in anchors[:5] + anchors[5::2]:
                for way in _turned(spot[2:], turns):
                    box = self._box(label, (*spot[:2], *way), length)
                    yield Placed(label, box, None if label.floats else anchor)

    def _box(self, label: Label, spot: Spot, further: float) -> Box:
        frame, rows, (x, y, dx, dy) = self._frame, label.text.split("\n"), spot
        width = (max(map(label_width, rows)) * label.size + 0.2) * frame.em
        height = 1.25 * label.size * frame.em * len(rows)
        gap = (0.25 + 0.7 * further if dx and dy else 0.42 + further) * frame.em
        x, y = frame.point(x, y)
        x, y = x + dx * (width / 2 + gap), y - dy * (height / 2 + gap * 1.25)
        if dy and not dx:  # it may slide along the frame's edge, but never across its thing
            x = min(max(x, frame.box.lo[0] + width / 2 + 1), frame.box.hi[0] - width / 2 - 1)
        if dx and not dy:
            y = min(max(y, frame.box.lo[1] + height / 2 + 1), frame.box.hi[1] - height / 2 - 1)
        return Box((x - width / 2, y - height / 2), (x + width / 2, y + height / 2))


def _turned(way: Point, turns: Sequence[int]) -> list[Point]:
    """By eighths of a circle."""
    if way not in _WAYS:
        return list(_WAYS)
    return [_WAYS[(_WAYS.index(way) + turn) % len(_WAYS)] for turn in turns]


@lru_cache(maxsize=8)
def _on_backdrop(
    labels: tuple[Label, ...], marks: tuple[Mark, ...], lines: frozenset[str], frame: Frame
) -> tuple[dict[str, list[Floats]], list[Placed]]:
    ink = ink_of(marks, frame)
    return ink, _Placer(ink, set(lines), frame).place(labels, ())


def place_labels(figure: Figure, frame: Frame) -> list[Placed]:
    """A label for which the frame has no room is left out."""
    if not figure.labels:
        return []
    still = tuple(label for label in figure.labels if label.still)
    lines = {label.role for label in figure.labels if label.names_line}
    lines |= {mark.role for mark in figure.coming}
    ink, placed = _on_backdrop(still, (*figure.backdrop, *figure.coming), frozenset(lines), frame)
    own = ink_of(figure.marks, frame)
    ink = {role: ink.get(role, []) + own.get(role, []) for role in ink | own}
    return _Placer(ink, lines, frame).place((n for n in figure.labels if not n.still), placed)


def leaders(placed: Sequence[Placed], frame: Frame) -> list[Mark]:
    """The leader lines, as marks."""
    ends = [(box.clamp(anchor), anchor) for _, box, anchor in placed if anchor]
    paths = [np.array([frame.to_data(*end) for end in pair]).T for pair in ends]
    tips = np.array([path[:, 1] for path in paths]).T
    return [Line("leader", paths), Dots("leader tip", tips)] if paths else []
