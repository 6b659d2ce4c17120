"""What the stages on the line share: the density over it, and the samples in a lane under it."""

from bisect import bisect
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from pac_model.arrays import Floats
from pac_model.shapes import Box, Ray, Shape
from pac_model.shapes.predictor import Predictor

from .. import density
from ..layout import MARKERS_ACROSS, MARKERS_UP
from ..marks import Axis, Dots, Figure, Label, Line, Mark, Region, Spot, segment
from ..theme import BEAD
from .stage import Stage

BOTTOM, TOP = -0.93, 1.47
C_TOP, H_TOP = 1.2, 1.08
FOOT = -0.68  # the samples lie between the axis and this
LARGEST_BEADS, MOST_BEADS = 0.8, 200
Stretches = Iterable[Iterable[float]]


@lru_cache(maxsize=2)
def _scattered(count: int) -> Floats:
    return FOOT * (0.1 + 0.8 * (np.arange(count) * 0.6180339887 % 1))


def _rows(xs: list[float], apart: float) -> list[int]:
    """Each sample takes the first row with room for it, so that none moves when more arrive."""
    rows: list[list[float]] = []
    found = []
    for x in xs:
        for number, row in enumerate([*rows, []]):
            at = bisect(row, x)
            if all(abs(x - other) >= apart for other in row[max(at - 1, 0) : at + 1]):
                rows += [row] * (not row)
                row.insert(at, x)
                found.append(number)
                break
    return found


@lru_cache(maxsize=2)
def _stacked(places: bytes, span: Box) -> tuple[Floats, float]:
    """The height of each sample, as the largest beads that can be stacked without touching."""
    xs = np.frombuffer(places)
    seen = span.contains(xs[None])
    for scale in LARGEST_BEADS * 0.78 ** np.arange(5):
        width = 1.08 * BEAD * scale
        pitch, rows = width * (TOP - BOTTOM) / MARKERS_UP, np.zeros(len(xs))
        rows[seen] = _rows(xs[seen].tolist(), width * span.size[0] / MARKERS_ACROSS)
        room = -FOOT / (rows.max(initial=0) + 1.1)
        if pitch <= room:
            break
    return -min(pitch, room) * (rows + 0.6), float(scale)  # a tall pile overlaps, like coins


def ends(shape: Shape | None) -> list[list[float]]:
    return [piece[0].tolist() for piece in shape.outline()] if shape else []


def posts(role: str, shape: Shape | None, top: float) -> Line:
    """A post at each end of each piece, joined by a bar. A ray has only the one post."""
    arches = (np.array([[a, a, b, b], [FOOT, top, top, FOOT]]) for a, b in ends(shape))
    return Line(role, [arch[:, :2] if np.isinf(arch).any() else arch for arch in arches])


class LineStage(Stage):
    @staticmethod
    def on_plane(points: Floats) -> tuple[Floats, Floats]:
        count = points.shape[1]
        return points[0], _scattered(1 << max(count, 1024).bit_length())[:count]

    def lay_samples(self) -> tuple[Floats, Floats, float | None]:
        """While they can be counted, samples are beads, which hide the lines that pass them."""
        x, labels = self.run.tally.points[0], self.run.tally.labels
        if len(x) > MOST_BEADS:
            return super().lay_samples()
        y, scale = _stacked(x.tobytes(), self._span)
        for role, own in (("negative bead", ~labels), ("positive bead", labels)):
            self.marks.append(Dots(role, np.array([x[own], y[own]]), scale))
        return x, y, scale

    @staticmethod
    def extent(box: Box) -> Box:
        return Box.of(box.ranges[0], (BOTTOM, TOP))

    def backdrop(self) -> tuple[Mark, ...]:
        return density.line(self.scene.mixture, self.scene.test_mixture, self._span)

    def frame(self) -> tuple[Axis, float]:
        return Axis(hidden=True), 0.68

    def figure(self, *, described: bool = True) -> Figure:
        self.marks.append(segment("note", self.view.lo[0], 0, self.view.hi[0], 0))
        return super().figure(described=described)

    @property
    def _span(self) -> Box:
        return self.scene.view or self.scene.domain

    @cached_property
    def _curves(self) -> list[Floats]:
        pairs = density.profile(self.scene.mixture, self.scene.test_mixture, self._span)
        return [curve for curve, _ in pairs]

    @staticmethod
    def on_handles(points: Floats) -> Floats:
        return np.vstack([points, np.full(points.shape, C_TOP)])

    def rings(self, shape: Shape | None) -> list[Floats]:
        return [self.extent(Box.of(piece)).outline()[0] for piece in ends(shape)]

    def guess(self, shape: Shape, *, revealed: bool) -> tuple[list[Mark], list[Label]]:
        (a, b), top = ends(shape)[0], C_TOP + 0.05 * revealed  # clear of the target's bar
        spots = [(a, top, -1, 0), (a, top, 1, 0)] if b == np.inf else [((a + b) / 2, top, 0, 1)]
        return [posts("guess", shape, top)], [Label("guess", "your guess", spots, 1.1)]

    def post(self, role: str, text: str, x: float, top: float, lean: int) -> None:
        self.marks.append(segment(role, x, FOOT, x, top))
        if x != (edge := self.view.clamp((x, top))[0]):
            pointer, way = (f"← {text}", 1) if x < edge else (f"{text} →", -1)
            self.labels.append(Label(role, pointer, [(edge, top, way, 0)], 1.2, floats=True))
            return
        beside = [(x, top * at, way, 0) for way in (lean, -lean) for at in (1, 0.85, 0.6, 0.35)]
        spots, size = [(x, top, 0, 1), *beside], 1.5 if text.startswith("$") else 1
        self.labels.append(Label(role, text, spots[role != "target" :], size, names_line=True))

    def _arches(self, role: str, name: str, shape: Shape | None, top: float, way: int) -> None:
        """A shape, with its name over or under the bar of its widest interval in view."""
        self.marks.append(posts(role, shape, top))
        start, end = self.view.ranges[0]
        seen = [(max(a, start), min(b, end)) for a, b in ends(shape) if a <= end and b >= start]
        if seen:
            a, b = max(seen, key=lambda piece: piece[1] - piece[0])
            fits = way > 0 or b - a > (end - start) / 12
            spots = [(a + (b - a) * share, top, 0, way) for share in (0.5, 0.25, 0.75)] * fits
            sides = [(x, top * at, lean, -1) for at in (1, 0.6) for x, lean in ((b, 1), (a, -1))]
            spots += [(x, y, way * lean, dy) for x, y, lean, dy in sides] * fits + sides
            self.labels.append(Label(role, name, spots, 1.5, names_line=True))

    @property
    def _lean(self) -> int:
        """The side of the target that a learned threshold is on, unless that is to be a secret."""
        target, learned = self.scene.target, self.learned
        rays = isinstance(target, Ray) and isinstance(learned, Ray) and "target" in self.layers
        return -1 if rays and ends(learned) < ends(target) else 1

    def draw_target(self) -> None:
        if isinstance(target := self.scene.target, Ray):
            self.post("target", "$c$", target.lo[0], C_TOP, -self._lean)
        else:
            self._arches("target", "$R$", target, C_TOP, 1)

    def draw_hypothesis(self) -> None:
        if isinstance(self.learned, Ray):
            self.post(self.learned_role, "$h$", self.learned.lo[0], H_TOP, self._lean)
        else:
            self._arches(self.learned_role, "$R'$", self.learned, H_TOP + 0.04, -1)

    def shade(self, role: str, stretches: Stretches, which: int = 0) -> None:
        """The area under a curve. Point masses have no area, so they get a low band instead."""
        curve = self._curves[which]
        least = 0.0 if curve[1].any() else 0.14
        rings = [density.under(curve, a, b, least) for a, b in map(sorted, stretches)]
        self.marks.append(Region(role, rings))

    def less(self, shape: Shape | None, other: Shape | None) -> list[list[float]]:
        """The stretches of one shape that the other does not hold."""
        own, taken = ([x for piece in ends(each) for x in piece] for each in (shape, other))
        start, end = self.scene.domain.ranges[0]
        cuts = pairwise(sorted({min(max(x, start), end) for x in own + taken}))
        return [[a, b] for a, b in cuts if bisect(own, a) % 2 > bisect(taken, a) % 2]

    def draw_strip(self, index: int, start: float, edge: float, lean: int) -> None:
        """A strip from the target's end to its edge, with its name on the side `lean`."""
        outer = self._span.clamp([max(start, edge) if lean > 0 else min(start, edge)])[0]
        middle = self._span.clamp([(start + edge) / 2])[0]
        beside, over = np.maximum(np.interp([outer, middle], *self._curves[0]), 0.14).tolist()
        spots: list[Spot] = [(outer, beside * share, lean, 0) for share in (0.5, 0.3, 0.7)]
        spots = spots * (beside > 0.3) + [
            (outer, beside, lean, 1),
            (outer, 0.02, lean, 1),
            (middle, over, 0, 1),
        ]
        self.labels.append(label := self.strip_label(index, [*spots, (outer, FOOT / 2, lean, 0)]))
        self.shade(label.role, [(start, edge)])
        self.marks.append(segment("edge", edge, FOOT, edge, 0))

    def draw_error(self) -> None:
        target, learned = self.scene.target, self.learned
        self.shade("false negative", self.less(target, learned), which=-1)
        self.shade("false positive", self.less(learned, target), which=-1)

    def draw_runs(self) -> None:
        shapes = (shape for shape in self.other_runs if not isinstance(shape, Predictor))
        xs = (x for shape in shapes for piece in ends(shape) for x in piece)
        paths = [np.array([[x, x], [0, 1.0]]) for x in xs if np.isfinite(x)]
        self.marks.append(Line("other runs", paths))

    def draw_density(self) -> None:
        if self.scene.shifted:
            names = {"density": "training density", "test density": "test density"}
            for (role, text), curve in zip(names.items(), self._curves, strict=True):
                x, y = curve[:, curve[1].argmax()]
                self.labels.append(Label(role, text, [(x, y, 0, 1)], floats=True))
