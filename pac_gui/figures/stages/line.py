"""What the stages on the line share: the density over it, and the samples in a lane under it."""

from bisect import bisect
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from pac_model.arrays import Floats
from pac_model.shapes import Box, Shape

from .. import density
from ..marks import Axis, Figure, Label, Line, Mark, Region, segment
from .stage import Stage

BOTTOM, LANE, TOP = -0.44, -0.11, 1.47
C_TOP, H_TOP = 1.2, 1.08
IN_ONE_ROW = 10
Stretches = Iterable[Iterable[float]]


@lru_cache(maxsize=2)
def _lane(count: int) -> Floats:
    """The first samples sit in one row, and later ones spread out so that they stay apart."""
    index = np.arange(count)
    return LANE + np.where(index < IN_ONE_ROW, 0, 0.17 * (index * 0.6180339887 % 1 - 0.5))


def ends(shape: Shape | None) -> list[list[float]]:
    return [piece[0].tolist() for piece in shape.outline()] if shape else []


def posts(role: str, shape: Shape | None, top: float) -> Line:
    """A post at each end of each piece, joined by a bar. A ray has only the one post."""
    arches = (np.array([[a, a, b, b], [2 * LANE, top, top, 2 * LANE]]) for a, b in ends(shape))
    return Line(role, [arch[:, :2] if np.isinf(arch).any() else arch for arch in arches])


class LineStage(Stage):
    @staticmethod
    def on_plane(points: Floats) -> tuple[Floats, Floats]:
        count = points.shape[1]
        return points[0], _lane(1 << max(count, 1024).bit_length())[:count]

    @staticmethod
    def extent(box: Box) -> Box:
        return Box.of(box.ranges[0], (BOTTOM, TOP))

    def backdrop(self) -> tuple[Mark, ...]:
        return density.line(self.scene.mixture, self.scene.test_mixture, self._span)

    def frame(self) -> tuple[Axis, float]:
        return Axis(hidden=True), 0.62

    def figure(self) -> Figure:
        self.marks.append(segment("note", self.view.lo[0], 0, self.view.hi[0], 0))
        return super().figure()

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

    @classmethod
    def rings(cls, shape: Shape) -> list[Floats]:
        return [cls.extent(Box.of(piece)).outline()[0] for piece in ends(shape)]

    @classmethod
    def guess(cls, shape: Shape, *, revealed: bool) -> tuple[Mark, Label]:
        (a, b), top = ends(shape)[0], C_TOP + 0.05 * revealed  # clear of the target's bar
        spots = [(a, top, -1, 0), (a, top, 1, 0)] if b == np.inf else [((a + b) / 2, top, 0, 1)]
        return posts("guess", shape, top), Label("guess", "your guess", spots, 1.1)

    def shade(self, role: str, stretches: Stretches, which: int = 0) -> list[Floats]:
        """The area under a curve. Point masses have no area, so they get a low band instead."""
        curve = self._curves[which]
        least = 0.0 if curve[1].any() else 0.14
        rings = [density.under(curve, a, b, least) for a, b in map(sorted, stretches)]
        self.marks.append(Region(role, rings))
        return rings

    def less(self, shape: Shape | None, other: Shape | None) -> list[list[float]]:
        """The stretches of one shape that the other does not hold."""
        own, taken = ([x for piece in ends(each) for x in piece] for each in (shape, other))
        start, end = self.scene.domain.ranges[0]
        cuts = pairwise(sorted({min(max(x, start), end) for x in own + taken}))
        return [[a, b] for a, b in cuts if bisect(own, a) % 2 > bisect(taken, a) % 2]

    def draw_strip(self, index: int, start: float, edge: float, lean: int) -> None:
        """A strip from the target's end to its edge, with its name on the side `lean`."""
        role, text = self.strip_style(index)
        (ring,) = self.shade(role, [(start, edge)])
        self.marks.append(segment("edge", edge, 2 * LANE, edge, 0))
        outer = self._span.clamp([max(start, edge) if lean > 0 else min(start, edge)])[0]
        high, beside = float(ring[1].max()), float(np.interp(outer, *self._curves[0]))
        low = outer, max(beside, 0.1) if beside < 0.4 else beside / 2, lean, int(beside < 0.4)
        spots = [low, (outer, high, lean, 1), (outer, high, -lean, 1)]
        self.labels.append(Label(role, text, spots, 1.15, breaks=True))

    def draw_error(self) -> None:
        target, learned = self.scene.target, self.run.hypothesis
        self.shade("false negative", self.less(target, learned), which=-1)
        self.shade("false positive", self.less(learned, target), which=-1)

    def draw_runs(self) -> None:
        xs = (x for shape in self.other_runs for piece in ends(shape) for x in piece)
        paths = [np.array([[x, x], [0, 1.0]]) for x in xs if np.isfinite(x)]
        self.marks.append(Line("other runs", paths))

    def draw_density(self) -> None:
        if self.scene.shifted:
            names = {"density": "training density", "test density": "test density"}
            for (role, text), curve in zip(names.items(), self._curves, strict=True):
                x, y = curve[:, curve[1].argmax()]
                self.labels.append(Label(role, text, [(x, y, 0, 1)]))
