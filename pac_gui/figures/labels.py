"""Where labels go: by their own thing, and clear of samples, lines and each other.

A label tries its spots in full, then on two lines, then short, then at the end of a leader line.
Only if none of those is clear does it cover anything, and then as little as it can. In a drag it
rides on the spot that it has, rather than hop about to dodge each sample.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from pac_model.arrays import Point
from pac_model.shapes import Box

from .ink import Ink, Inks, Sides, ink_of
from .layout import Frame
from .marks import Dots, Figure, Label, Line, Mark, Spot
from .text import label_width

LEADERS = (1.3, 2.2, 3.4)  # lengths, in ems
_WAYS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
#: A label's text, where it would lie, where its leader line would end, and the spot that it is by.
Option = tuple[str, Sides, Point | None, Spot]


class Placed(NamedTuple):
    label: Label
    box: Box
    #: Where on the page its leader line ends, if it has one.
    anchor: Point | None
    spot: Spot

    @property
    def rows(self) -> list[tuple[str, Point]]:
        """Each line of its text, with its centre."""
        lines, (left, top, right, bottom) = self.label.text.split("\n"), _sides(self.box)
        x, height = (left + right) / 2, (bottom - top) / len(lines)
        return [(line, (x, top + (n + 0.5) * height)) for n, line in enumerate(lines)]


def _sides(box: Box) -> Sides:
    return box.lo[0], box.lo[1], box.hi[0], box.hi[1]


def _lies_in(box: Sides, room: Sides) -> bool:
    return room[0] <= box[0] and room[1] <= box[1] and box[2] <= room[2] and box[3] <= room[3]


def _meets(box: Sides, others: Iterable[Sides]) -> bool:
    left, top, right, bottom = box
    return any(a <= right and b <= bottom and left <= c and top <= d for a, b, c, d in others)


def _taken(box: Sides, anchor: Point | None) -> list[Sides]:
    """The label's own box, and the one round any leader line."""
    if not anchor:
        return [box]
    x, y = anchor
    foot_x, foot_y = min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3])
    return [box, (min(x, foot_x), min(y, foot_y), max(x, foot_x), max(y, foot_y))]


def _wordings(label: Label) -> list[str]:
    broken = ["\n".join(label.text.rsplit(" ", 1))] * label.breaks
    return list(dict.fromkeys([label.text, *broken, label.short or label.text]))


class _Placer:
    """It asks for the `ink` only when a label needs a new place."""

    def __init__(self, ink: Callable[[], Inks], lines: frozenset[str], frame: Frame) -> None:
        self._find_ink, self._named, self._frame, self._room = ink, lines, frame, _sides(frame.box)

    @cached_property
    def _ink(self) -> Inks:
        return self._find_ink()

    @cached_property
    def _all(self) -> Ink:
        return self._of(self._ink)

    @property
    def _lines(self) -> set[str]:
        return self._ink.keys() & self._named

    def _of(self, roles: Iterable[str]) -> Ink:
        return Ink([boxes for role in roles for boxes in self._ink[role]])

    def place(
        self, labels: Iterable[Label], before: Sequence[Placed], earlier: Sequence[Placed]
    ) -> list[Placed]:
        placed, known = list(before), {(n.label.role, n.label.text): n for n in earlier}
        taken = [sides for n in before for sides in _taken(_sides(n.box), n.anchor)]
        for label in labels:
            olds = (known.get((label.role, text)) for text in _wordings(label))
            old = next(filter(None, olds), None)
            best = old and (self._staying if label.still else self._riding)(label, old)
            best = best if best and not _meets(best[1], taken) else self._best(label, taken)
            if best:
                text, box, anchor, spot = best
                worded = label if text == label.text else replace(label, text=text)
                placed.append(Placed(worded, Box(box[:2], box[2:]), anchor, spot))
                taken += _taken(box, anchor)
        return placed

    def _riding(self, label: Label, old: Placed) -> Option | None:
        """Moved as its spot has moved, if that spot still faces the same way."""
        if len(label.spots) != len(old.label.spots) or (label.within and not old.anchor):
            return None
        spot, (across, up) = label.spots[old.label.spots.index(old.spot)], self._frame.scale
        dx, dy = (spot[0] - old.spot[0]) * across, (old.spot[1] - spot[1]) * up
        left, top, right, bottom = _sides(old.box)
        box = left + dx, top + dy, right + dx, bottom + dy
        anchor = old.anchor and (old.anchor[0] + dx, old.anchor[1] + dy)
        fits = spot[2:] == old.spot[2:] and _lies_in(box, self._room) and self._frame.shows(spot)
        return (old.label.text, box, anchor, spot) if fits else None

    def _staying(self, label: Label, old: Placed) -> Option | None:
        """Where a curve's name was, if that is still clear, and still by its curve."""
        box, em = _sides(old.box), self._frame.em
        if not label.names_line or self._all.under(box):
            return None
        tip = [_sides(Box(old.anchor, old.anchor))] if old.anchor else [box]
        own = self._of(self._lines & {label.role}).distances(tip)[0]
        rivals = self._of(self._lines - {label.role}).distances(tip)[0]
        near = own < 0.5 if old.anchor else own < min(em, rivals - 0.1 * em)
        return (old.label.text, box, old.anchor, old.spot) if near else None

    def _best(self, label: Label, taken: list[Sides]) -> Option | None:
        best, least = None, math.inf
        for option in self._options(label):
            _, box, anchor, _ = option
            if _lies_in(box, self._room) and not _meets(box, taken):
                covered = self._all.under(box)
                # A leader line is worth its clutter only if it leads to a clear place.
                cost = covered + 1000.0 * bool(covered and anchor)
                if anchor and cost < least and "samples" in self._ink:
                    cost += 0.1 * self._of(["samples"]).under(_taken(box, anchor)[1])
                best, least = (option, cost) if cost < least else (best, least)
                if not cost:
                    break
        return best

    def _options(self, label: Label) -> Iterator[Option]:
        frame, spots = self._frame, list(filter(self._frame.shows, label.spots))
        others = self._lines - {label.role} if label.names_line else ()
        rivals = self._of(others) if others else None
        own = self._of(self._lines & {label.role}) if rivals else self._all
        for text in _wordings(label):
            for some in (spots[:1], spots[1:5], spots[5:]):  # one of the first few is often clear
                ways = [(*spot[:2], 0, 0) for spot in some] if label.within else some
                pairs = list(zip(self._boxes(text, label.size, ways, 0), some, strict=True))
                if label.within:
                    room = _sides(frame.to_box(label.within))
                    pairs = [pair for pair in pairs if _lies_in(pair[0], room)]
                if rivals and (boxes := [box for box, _ in pairs]):
                    # Curves that run together are told apart by a leader; R and R′ by their sides.
                    lead = (0.1 if label.still else -0.02) * frame.em
                    nearer = own.distances(boxes) + lead <= rivals.distances(boxes)
                    pairs = list(compress(pairs, nearer.tolist()))
                for box, spot in pairs:
                    yield text, box, None, spot
        yield from self._led(label, spots, rivals)

    def _led(self, label: Label, spots: list[Spot], rivals: Ink | None) -> Iterator[Option]:
        """At the end of a leader, which starts where the label's line is apart from the others."""
        frame, text = self._frame, label.short or label.text
        if not (label.names_line or label.within or label.floats):  # it keeps to its first side
            spots = [at for at in spots if at[2] * spots[0][2] + at[3] * spots[0][3] >= 0]
        anchors = [(spot, frame.point(*spot[:2])) for spot in spots]
        if rivals and anchors:
            apart = rivals.distances([at + at for _, at in anchors])
            anchors = [
                anchors[n] for n in np.argsort(-np.minimum(apart, frame.em) // 2, kind="stable")
            ]
        reaches = [(length, (0, 1, -1)) for length in LEADERS] + [(LEADERS[0], (2, -2))]
        for length, turns in reaches:
            for spot, anchor in anchors[:5] + anchors[5::2]:
                ways = [(*spot[:2], *way) for way in _turned(spot[2:], turns)]
                for box in self._boxes(text, label.size, ways, length):
                    yield text, box, None if label.floats else anchor, spot

    def _boxes(self, text: str, size: float, spots: list[Spot], further: float) -> list[Sides]:
        frame, rows, found = self._frame, text.split("\n"), []
        across = (max(map(label_width, rows)) * size + 0.2) * frame.em / 2
        up = 1.25 * size * frame.em * len(rows) / 2
        left, top, right, bottom = self._room
        for x, y, dx, dy in spots:
            gap = (0.25 + 0.7 * further if dx and dy else 0.42 + further) * frame.em
            x, y = frame.point(x, y)
            x, y = x + dx * (across + gap), y - dy * (up + gap * 1.25)
            if dy and not dx:  # it may slide along the frame's edge, but never across its thing
                x = min(max(x, left + across + 1), right - across - 1)
            if dx and not dy:
                y = min(max(y, top + up + 1), bottom - up - 1)
            found.append((x - across, y - up, x + across, y + up))
        return found


def _turned(way: Point, turns: Sequence[int]) -> list[Point]:
    """By eighths of a circle."""
    if way not in _WAYS:
        return list(_WAYS)
    return [_WAYS[(_WAYS.index(way) + turn) % len(_WAYS)] for turn in turns]


@lru_cache(maxsize=8)
def _on_backdrop(
    labels: tuple[Label, ...],
    marks: tuple[Mark, ...],
    lines: frozenset[str],
    frame: Frame,
    earlier: tuple[Placed, ...],
) -> tuple[Inks, list[Placed]]:
    ink = ink_of(marks, frame)
    return ink, _Placer(lambda: ink, lines, frame).place(labels, (), earlier)


def place_labels(figure: Figure, frame: Frame, earlier: Sequence[Placed] = ()) -> list[Placed]:
    """A label for which the frame has no room is left out. In a drag, give the `earlier` places."""
    if not figure.labels:
        return []
    still = tuple(label for label in figure.labels if label.still)
    named = (label.role for label in figure.labels if label.names_line)
    lines = frozenset([*named, *(mark.role for mark in figure.coming)])
    marks, stayers = (*figure.backdrop, *figure.coming), tuple(n for n in earlier if n.label.still)
    under, placed = _on_backdrop(still, marks, lines, frame, stayers)

    def ink() -> Inks:
        own = ink_of(figure.marks, frame)
        return {role: under.get(role, []) + own.get(role, []) for role in under | own}

    moving = (label for label in figure.labels if not label.still)
    return _Placer(ink, lines, frame).place(moving, placed, earlier)


def leaders(placed: Sequence[Placed], frame: Frame) -> list[Mark]:
    """The leader lines, as marks."""
    ends = [(box.clamp(anchor), anchor) for _, box, anchor, _ in placed if anchor]
    paths = [np.array([frame.to_data(*end) for end in pair]).T for pair in ends]
    tips = np.array([path[:, 1] for path in paths]).T
    return [Line("leader", paths), Dots("leader tip", tips)] if paths else []
