"""What the stages on the plane share: any shape as a target, a hypothesis or a guess."""

import math
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from pac_model.arrays import Floats, Point
from pac_model.shapes import Box, Shape
from pac_model.shapes.disc import Disc
from pac_model.shapes.halfplane import HalfPlane
from pac_model.shapes.predictor import Predictor, Sketch

from .. import density, outlines
from ..marks import Axis, Label, Line, Mark, Region, Spot, boxes
from .stage import LAYER_NAMES, Stage

NAME_SIZE = 1.5
OUTWARD = ((0, 1), (1, 0), (0, -1), (-1, 0))  # top, right, bottom, left
_CORNERS = [(0, 1), (1, 1), (1, 0), (0, 0)]
_SHARES = (0.5, 0.38, 0.62, 0.27, 0.73)


@cache
def _along(side: int, across: float, way: int, shares: Point = _SHARES) -> tuple[Spot, ...]:
    dx, dy = OUTWARD[side]
    at = across if dx + dy > 0 else 1 - across
    return tuple((*((at, share) if dx else (share, at)), way * dx, way * dy) for share in shares)


@cache
def _around(first: int, way: int) -> tuple[Spot, ...]:
    corners = [(x, y, 2 * x - 1, 2 * y - 1) for x, y in _CORNERS[first:] + _CORNERS[:first]]
    places = [*corners, *(_along(n, 1, 1, (at,))[0] for at in (0.8, 0.2, 0.5) for n in range(4))]
    return tuple((x, y, own * dx, own * dy) for own in (way, -way) for x, y, dx, dy in places)


def _spots(box: Box | None, shares: tuple[Spot, ...]) -> list[Spot]:
    """Spots on a box, from those on the unit square."""
    if not box:
        return []
    (x0, y0), (x1, y1) = box.lo, box.hi
    return [(x0 * (1 - x) + x1 * x, y0 * (1 - y) + y1 * y, dx, dy) for x, y, dx, dy in shares]


class PlaneStage(Stage):
    layer_names: ClassVar = {
        name: words
        for name, words in LAYER_NAMES.items()
        if name not in ("strips", "gaps", "extremes", "disagreement")
    }

    def backdrop(self) -> tuple[Mark, ...]:
        return density.plane(self.scene.mixture, self.scene.test_mixture, self.view)

    def frame(self) -> tuple[Axis, float]:
        width, height = self.scene.domain.size
        return Axis(self.scene.y_label), 1.0 if width == height else 0.8

    @cached_property
    def surround(self) -> Box:
        """A little more than the view, so that where a shape is cut off is not seen as its edge."""
        return Box.of(*((lo - (hi - lo) / 20, hi + (hi - lo) / 20) for lo, hi in self.view.ranges))

    def rings(self, shape: Shape | None) -> list[Floats]:
        if shape not in self._rings:
            self._rings[shape] = outlines.rings(shape, self.surround)
        return self._rings[shape]

    @cached_property
    def _rings(self) -> dict[Shape | None, list[Floats]]:
        return {}

    def roomy(self, shape: Shape) -> bool:
        if not isinstance(shape, Box):
            corners = np.hstack([np.zeros((2, 0)), *self.rings(shape)])
            return bool(
                corners.size and (np.ptp(corners, axis=1) > 0.2 * np.array(self.view.size)).all()
            )
        return all(
            own > 0.13 * whole for own, whole in zip(shape.size, self.view.size, strict=True)
        )

    def side_spots(self, side: int, box: Box, across: float, way: int) -> list[Spot]:
        """Along a strip, this far across it from its inner edge: facing out for 1, in for −1."""
        return _spots(box.meet(self.view), _along(side, across, way))

    def name(self, role: str, text: str, shape: Shape, first: int, *, inside: bool) -> Label | None:
        """At a corner if it can, clockwise from the top left plus `first`."""
        way = -1 if inside or isinstance(shape, HalfPlane) else 1
        if isinstance(shape, Box):
            spots = _spots(shape.meet(self.view), _around(first, way))
        else:
            spots = outlines.spots_on(
                self.rings(shape), self.view, (1.5 - first) * math.pi / 2, way
            )
        return (
            Label(role, text, spots, NAME_SIZE if "$" in text else 1.1, names_line=True)
            if spots
            else None
        )

    def outline(self, role: str, text: str, shape: Shape, first: int, *, inside: bool) -> None:
        self.marks.append(Region(role, self.rings(shape)))
        self.labels += filter(None, [self.name(role, text, shape, first, inside=inside)])

    def _ticks(self, role: str, shape: Shape) -> list[Mark]:
        """Short strokes on a half-plane's positive side."""
        ends = shape.line_in(self.view) if isinstance(shape, HalfPlane) else None
        if ends is None:
            return []
        size, step = np.array(self.view.size), ends[:, 1] - ends[:, 0]
        dx, dy = (step / size).tolist()
        length = math.hypot(dx, dy) or 1
        count = max(round(length / 0.03), 2)
        feet = ends[:, 0] + step * np.arange(count)[:, None] / (count - 1)
        tick = np.array([-dy, dx]) / length * size * 0.018
        return [Line(role, list(np.array([feet, feet + tick]).transpose(1, 2, 0)))]

    def guess(self, shape: Shape, *, revealed: bool) -> tuple[list[Mark], list[Label]]:
        label = self.name("guess", "your guess", shape, 3, inside=False)
        marks = [Region("guess", self.rings(shape)), *self._ticks("guess side", shape)]
        return marks, [label] if label else []

    def draw_target(self) -> None:
        self.outline("target", "$R$", self.scene.target, 1, inside=False)
        self.marks += self._ticks("side", self.scene.target)
        if hole := self.scene.hole:
            self.marks.append(boxes("hole", hole))
            self.labels.append(Label("hole", "hole", self.side_spots(0, hole, 1, -1)))

    def draw_hypothesis(self) -> None:
        if shape := self.learned:
            # A sketch's rings run either way round, so its name keeps to neither side.
            inside = self.roomy(shape) or isinstance(shape, Sketch)
            self.outline(self.learned_role, "$R'$", shape, 0, inside=inside)

    def _differences(self) -> list[list[Floats]]:
        truth, learned = self.scene.truth, self.learned
        between = self.rings(truth) + self.rings(learned)
        if self.run.within_target:
            return [between, []]
        if isinstance(truth, Disc) and isinstance(learned, Disc) and truth.centre == learned.centre:
            return [between, []] if learned.radius <= truth.radius else [[], between]
        if isinstance(truth, HalfPlane) and isinstance(learned, HalfPlane):
            return [a.without(b, self.surround) for a, b in ((truth, learned), (learned, truth))]
        return outlines.differences(self.rings(truth), self.rings(learned), self.view)

    def draw_error(self) -> None:
        target, hole, learned = self.scene.target, self.scene.hole, self.learned
        if not (isinstance(target, Box) and (learned is None or isinstance(learned, Box))):
            self.marks += map(Region, ("false negative", "false positive"), self._differences())
            return
        shared = learned.meet(target) if learned else None
        covered = learned.meet(hole) if learned and hole else None
        self.marks.append(boxes("false negative", target, shared, hole, covered))
        if learned != shared or covered:
            self.marks.append(boxes("false positive", learned, shared, covered))

    def draw_runs(self) -> None:
        shapes = (shape for shape in self.other_runs if not isinstance(shape, Predictor))
        self.marks.append(Region("other runs", [r for shape in shapes for r in self.rings(shape)]))

    def draw_density(self) -> None:
        if self.scene.shifted:
            for role, text, mixture in (
                ("test density", "test density", self.scene.test_mixture),
                ("density", "training density", self.scene.mixture),
            ):
                way = -1 if role == "density" else 1
                x, y = density.flank(mixture, self.view, 0.5 + 0.48 * way)
                self.labels.append(Label(role, text, [(x, y, 0, way)], floats=True))

    def counter_spots(self) -> list[Spot]:
        corners = np.hstack([np.c_[list(self.view.centre)], *self.rings(self.scene.target)])
        x, y = self.view.clamp((corners.min(axis=1) + corners.max(axis=1)) / 2)
        inside = x - 0.22 * self.view.size[0], y, 1, 0  # from the left, so that it holds still
        return [inside, *super().counter_spots()]
