"""The rectangle game's stage."""

from typing import ClassVar

from pac_model.box import Box, Floats
from pac_model.scene import Scene

from . import density
from .marks import Axis, Label, Mark, Region, Spot, boxes, corners
from .stage import Stage

NAME_SIZE = 1.5
_OUTWARD = ((0, 1), (1, 0), (0, -1), (-1, 0))  # top, right, bottom, left


class RectangleStage(Stage):
    target_name, hypothesis_name = "R", "R′"
    strip_names = ("$T_1$", "$T_2$", "$T_3$", "$T_4$")
    strip_words = ("T₁", "T₂", "T₃", "T₄")
    strip_noun = "strips"
    chain_labels = ("strip missed", "$4(1 − ε/4)^m$", "$4e^{−εm/4}$")
    bound_formula = r"m > \frac{4}{ε} ln \frac{4}{δ}"
    layer_names: ClassVar = {
        "density": "Density",
        "samples": "Samples",
        "target": "Target R",
        "hypothesis": "Hypothesis R′",
        "strips": "ε/4 strips T",
        "error": "Error region",
        "gaps": "Gaps T′",
        "extremes": "Tightest and loosest",
        "disagreement": "Disagreement",
        "runs": "R′ of 100 runs",
        "rows": "Rows of the table",
    }

    @staticmethod
    def view_of(scene: Scene) -> Box:
        return scene.view or scene.domain

    @staticmethod
    def on_plane(points: Floats) -> tuple[Floats, Floats]:
        return points[0], points[1]

    @staticmethod
    def extent(box: Box) -> Box:
        return box

    def backdrop(self) -> tuple[Mark, ...]:
        return density.plane(self.scene.mixture, self.scene.test_mixture, self.view)

    def frame(self) -> tuple[Axis, float]:
        width, height = self.scene.domain.size
        return Axis(self.scene.y_label), 1.0 if width == height else 0.8

    def _name(self, role: str, text: str, box: Box, first: int, *, inside: bool) -> None:
        """Label a box at a corner, trying them clockwise from the top left plus `first`."""
        if seen := box.meet(self.view):
            around = [(0, 1), (1, 1), (1, 0), (0, 0)]
            spots = [
                (*seen.at(x, y), way * (2 * x - 1), way * (2 * y - 1))
                for way in ((-1,) if inside else (1, -1))
                for x, y in around[first:] + around[:first]
            ]
            self.labels.append(Label(role, text, spots, NAME_SIZE, shy=inside))

    def _roomy(self, box: Box) -> bool:
        return all(own > 0.13 * whole for own, whole in zip(box.size, self.view.size, strict=True))

    def _side_spots(self, index: int, box: Box, along: tuple[float, ...], way: int) -> list[Spot]:
        """Spots beside a strip: outside the target for `way` 1, inside for −1."""
        (dx, dy), seen = _OUTWARD[index], box.meet(self.view)
        dx, dy = way * dx, way * dy
        return [
            (*seen.at((dx + 1) / 2 if dx else share, (dy + 1) / 2 if dy else share), dx, dy)
            for share in along
            if seen
        ]

    def draw_target(self) -> None:
        self.marks += [boxes("target", self.scene.target), boxes("hole", self.scene.hole)]
        self._name("target", "$R$", self.scene.target, 1, inside=False)
        if hole := self.scene.hole:
            self.labels.append(Label("hole", "hole", [(*hole.at(0.5, 1), 0, -1)]))

    def draw_hypothesis(self) -> None:
        if box := self.run.hypothesis:
            self.marks.append(boxes("hypothesis", box))
            self._name("hypothesis", "$R'$", box, 0, inside=self._roomy(box))

    def draw_strips(self) -> None:
        for index, _, box in self.strips():
            role, text = self.strip_style(index)
            self.marks.append(boxes(role, box))
            spots = [
                s for way in (1, -1) for s in self._side_spots(index, box, (0.5, 0.3, 0.7), way)
            ]
            self.labels.append(Label(role, text, spots, 1.1, breaks=True))
        if not self.strips():
            spots = [(*self.view.at(0.5, 0), 0, 1)]
            self.labels.append(Label("note", "no strips: $D(R)$ < $ε/4$", spots))

    def draw_gaps(self) -> None:
        target, learned = self.scene.target, self.run.hypothesis
        inner = learned.meet(target) if learned else None
        for index, side in enumerate(self.scene.game.sides if inner else ()):
            assert inner
            end = int(side.sign < 0)
            gap = target.with_range(
                side.axis, target.ranges[side.axis][end], inner.ranges[side.axis][end]
            )
            role, way = ("gap in strip", -1) if "strips" in self.scene.layers else ("gap", 1)
            self.marks.append(boxes(role, gap))
            spots = [
                s for w in (way, -way) for s in self._side_spots(index, gap, (0.5, 0.3, 0.7), w)
            ]
            self.labels.append(Label("gap", f"$T'_{index + 1}$", spots, 1.1))

    def draw_error(self) -> None:
        target, hole, learned = self.scene.target, self.scene.hole, self.run.hypothesis
        shared = learned.meet(target) if learned else None
        covered = learned.meet(hole) if learned and hole else None
        self.marks.append(boxes("false negative", target, shared, hole, covered))
        if learned != shared or covered:
            self.marks.append(boxes("false positive", learned, shared, covered))

    def draw_extremes(self) -> None:
        stairs, tightest = self.run.staircase, self.run.tightest
        if tightest:
            self.marks.append(boxes("hypothesis", tightest))
            self._name("hypothesis", "$R_{min}$", tightest, 3, inside=self._roomy(tightest))
        if stairs:
            loosest = stairs.largest()
            self.marks.append(boxes("loosest", loosest))
            self._name("loosest", "$R_{max}$", loosest, 2, inside=False)

    def draw_disagreement(self) -> None:
        stairs, tightest = self.run.staircase, self.run.tightest
        if stairs and tightest:
            self.marks.append(Region("disagreement", [stairs.outline(), corners(tightest)]))

    def draw_runs(self) -> None:
        if self.other_runs is not None:
            each = (Box.first(self.other_runs[:, :, [k]]) for k in range(self.other_runs.shape[2]))
            self.marks.append(boxes("other runs", *each))

    def draw_density(self) -> None:
        if self.scene.shifted:
            for role, text, mixture in (
                ("test density", "test density", self.scene.test_mixture),
                ("density", "training density", self.scene.mixture),
            ):
                x, y = density.flank(mixture, self.view, 0.02 if role == "density" else 0.98)
                self.labels.append(Label(role, text, [(x, y, 0, -1 if role == "density" else 1)]))
