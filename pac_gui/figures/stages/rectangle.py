"""The stage for learners of rectangles."""

from functools import cached_property
from typing import ClassVar, cast

from pac_model.concepts.staircase import Staircase
from pac_model.shapes import Box

from ..marks import Label, Region, boxes, note
from .plane import OUTWARD, PlaneStage
from .stage import LAYER_NAMES


class RectangleStage(PlaneStage):
    field_names = tuple(f"Target's {name} edge" for name in ("left", "right", "bottom", "top"))
    layer_names: ClassVar = LAYER_NAMES | {"strips": "ε/4 strips T"}

    @cached_property
    def _consistent(self) -> tuple[Staircase | None, Box | None]:
        """All the rectangles that fit the sample, and the tightest."""
        inner, tally = cast("Box | None", self.run.fit("tightest")), self.run.tally
        negatives = tally.points.compress(~tally.labels, axis=1)
        return Staircase.around(inner, negatives, self.scene.domain) if inner else None, inner

    def draw_strips(self) -> None:
        target = self.scene.member
        for index, _, box in self.strips():
            assert isinstance(box, Box) and isinstance(target, Box)
            axis = abs(OUTWARD[index][1])
            thin = box.size[axis] < target.size[axis] / 4
            spots = self.side_spots(index, box, 1, 1)
            if self.roomy(target):
                spots += self.side_spots(index, box, 0 if thin else 1, -1)
            self.labels.append(label := self.strip_label(index, spots))
            self.marks.append(boxes(label.role, box))
        if self.run.strips and not self.strips():
            self.labels.append(note("no strips: $D(R)$ < $ε/4$", [(*self.view.at(0.5, 0), 0, 1)]))

    def draw_gaps(self) -> None:
        target, learned = self.scene.member, self.learned
        if not (
            isinstance(target, Box) and isinstance(learned, Box) and (inner := learned.meet(target))
        ):
            return
        for index, side in enumerate(self.scene.hypothesis_class.sides):
            ends = (box.ranges[side.axis][side.sign < 0] for box in (target, inner))
            gap = target.with_range(side.axis, *ends)
            role, way = ("gap in strip", -1) if "strips" in self.scene.layers else ("gap", 1)
            self.marks.append(boxes(role, gap))
            spots = self.side_spots(index, gap, 0.5, way) + self.side_spots(index, gap, 0.5, -way)
            self.labels.append(Label("gap", f"$T'_{index + 1}$", spots, 1.1, within=gap))

    def draw_extremes(self) -> None:
        stairs, tightest = self._consistent
        if tightest:
            self.outline("hypothesis", "$R_{min}$", tightest, 3, inside=self.roomy(tightest))
        if stairs:
            self.outline("loosest", "$R_{max}$", stairs.largest(), 2, inside=False)

    def draw_disagreement(self) -> None:
        stairs, tightest = self._consistent
        if stairs and tightest:
            self.marks.append(Region("disagreement", [stairs.outline(), *tightest.outline()]))


STAGE = RectangleStage
