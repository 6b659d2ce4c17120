"""The rectangle's stage."""

from functools import cache, cached_property
from typing import ClassVar, cast

from pac_model.arrays import Point
from pac_model.concepts.staircase import Staircase
from pac_model.shapes import Box

from ..marks import Label, Region, Spot, boxes, note
from .plane import PlaneStage
from .stage import LAYER_NAMES

NAME_SIZE = 1.5
_OUTWARD = ((0, 1), (1, 0), (0, -1), (-1, 0))  # top, right, bottom, left
_CORNERS = [(0, 1), (1, 1), (1, 0), (0, 0)]
_SHARES = (0.5, 0.38, 0.62, 0.27, 0.73)


@cache
def _along(side: int, across: float, way: int, shares: Point = _SHARES) -> tuple[Spot, ...]:
    dx, dy = _OUTWARD[side]
    at = across if dx + dy > 0 else 1 - across
    return tuple((*((at, share) if dx else (share, at)), way * dx, way * dy) for share in shares)


@cache
def _around(first: int, way: int) -> tuple[Spot, ...]:
    corners = [(x, y, 2 * x - 1, 2 * y - 1) for x, y in _CORNERS[first:] + _CORNERS[:first]]
    places = [*corners, *(_along(n, 1, 1, (at,))[0] for at in (0.8, 0.2, 0.5) for n in range(4))]
    return tuple((x, y, own * dx, own * dy) for own in (way, -way) for x, y, dx, dy in places)


def _spots(box: Box, shares: tuple[Spot, ...]) -> list[Spot]:
    """Spots on a box, from those on the unit square."""
    (x0, y0), (x1, y1) = box.lo, box.hi
    return [(x0 * (1 - x) + x1 * x, y0 * (1 - y) + y1 * y, dx, dy) for x, y, dx, dy in shares]


class RectangleStage(PlaneStage):
    field_names = tuple(f"Target's {name} edge" for name in ("left", "right", "bottom", "top"))
    layer_names: ClassVar = LAYER_NAMES | {"strips": "ε/4 strips T"}

    @property
    def _target(self) -> Box:
        return cast("Box", self.scene.target)

    @property
    def _learned(self) -> Box | None:
        return cast("Box | None", self.run.hypothesis)

    @cached_property
    def _consistent(self) -> tuple[Staircase | None, Box | None]:
        """All the rectangles that fit the sample, and the tightest."""
        inner, tally = cast("Box | None", self.run.fit("tightest")), self.run.tally
        negatives = tally.points.compress(~tally.labels, axis=1)
        return Staircase.around(inner, negatives, self.scene.domain) if inner else None, inner

    def _name(self, role: str, text: str, box: Box, first: int, *, inside: bool) -> None:
        """Label a box at a corner, clockwise from the top left plus `first`, or else by an edge."""
        if seen := box.meet(self.view):
            spots = _spots(seen, _around(first, -1 if inside else 1))
            self.labels.append(Label(role, text, spots, NAME_SIZE, names_line=True))

    def _roomy(self, box: Box) -> bool:
        return all(own > 0.13 * whole for own, whole in zip(box.size, self.view.size, strict=True))

    def _side_spots(self, index: int, box: Box, across: float, way: int) -> list[Spot]:
        """Along a strip, this far across it from its inner edge: facing out for 1, in for −1."""
        seen = box.meet(self.view)
        return _spots(seen, _along(index, across, way)) if seen else []

    def counter_spots(self) -> list[Spot]:
        x, y = self.view.clamp(self._target.centre)
        inside = x - 0.22 * self.view.size[0], y, 1, 0  # from the left, so that it holds still
        return [inside, *super().counter_spots()]

    def draw_target(self) -> None:
        self.marks += [boxes("target", self._target), boxes("hole", self.scene.hole)]
        self._name("target", "$R$", self._target, 1, inside=False)
        if hole := self.scene.hole:
            self.labels.append(Label("hole", "hole", self._side_spots(0, hole, 1, -1)))

    def draw_hypothesis(self) -> None:
        if box := self._learned:
            self.marks.append(boxes("hypothesis", box))
            self._name("hypothesis", "$R'$", box, 0, inside=self._roomy(box))

    def draw_strips(self) -> None:
        for index, _, box in self.strips():
            axis = abs(_OUTWARD[index][1])
            thin = box.size[axis] < self._target.size[axis] / 4
            spots = self._side_spots(index, box, 1, 1)
            if self._roomy(self._target):
                spots += self._side_spots(index, box, 0 if thin else 1, -1)
            self.labels.append(label := self.strip_label(index, spots))
            self.marks.append(boxes(label.role, box))
        if not self.strips():
            spots = [(*self.view.at(0.5, 0), 0, 1)]
            self.labels.append(note("no strips: $D(R)$ < $ε/4$", spots))

    def draw_gaps(self) -> None:
        target, learned = self._target, self._learned
        inner = learned.meet(target) if learned else None
        for index, side in enumerate(self.scene.concept_class.sides if inner else ()):
            assert inner
            ends = (box.ranges[side.axis][side.sign < 0] for box in (target, inner))
            gap = target.with_range(side.axis, *ends)
            role, way = ("gap in strip", -1) if "strips" in self.scene.layers else ("gap", 1)
            self.marks.append(boxes(role, gap))
            spots = self._side_spots(index, gap, 0.5, way) + self._side_spots(index, gap, 0.5, -way)
            self.labels.append(Label("gap", f"$T'_{index + 1}$", spots, 1.1, within=gap))

    def draw_error(self) -> None:
        target, hole, learned = self._target, self.scene.hole, self._learned
        shared = learned.meet(target) if learned else None
        covered = learned.meet(hole) if learned and hole else None
        self.marks.append(boxes("false negative", target, shared, hole, covered))
        if learned != shared or covered:
            self.marks.append(boxes("false positive", learned, shared, covered))

    def draw_extremes(self) -> None:
        stairs, tightest = self._consistent
        if tightest:
            self.marks.append(boxes("hypothesis", tightest))
            self._name("hypothesis", "$R_{min}$", tightest, 3, inside=self._roomy(tightest))
        if stairs:
            loosest = stairs.largest()
            self.marks.append(boxes("loosest", loosest))
            self._name("loosest", "$R_{max}$", loosest, 2, inside=False)

    def draw_disagreement(self) -> None:
        stairs, tightest = self._consistent
        if stairs and tightest:
            self.marks.append(Region("disagreement", [stairs.outline(), *tightest.outline()]))


STAGE = RectangleStage
