"""What the stages on the plane share."""

import numpy as np

from pac_model.shapes import Shape

from .. import density
from ..marks import Axis, Label, Mark, Region
from .stage import Stage


class PlaneStage(Stage):
    def backdrop(self) -> tuple[Mark, ...]:
        return density.plane(self.scene.mixture, self.scene.test_mixture, self.view)

    def frame(self) -> tuple[Axis, float]:
        width, height = self.scene.domain.size
        return Axis(self.scene.y_label), 1.0 if width == height else 0.8

    @classmethod
    def guess(cls, shape: Shape, *, revealed: bool) -> tuple[Mark, Label]:
        x, y = np.hstack(shape.outline()).min(axis=1)
        label = Label("guess", "your guess", [(x, y, 1, -1), (x, y, 1, 1)], 1.1)
        return Region("guess", shape.outline()), label

    def draw_runs(self) -> None:
        rings = [ring for shape in self.other_runs if shape for ring in shape.outline()]
        self.marks.append(Region("other runs", rings))

    def draw_density(self) -> None:
        if self.scene.shifted:
            for role, text, mixture in (
                ("test density", "test density", self.scene.test_mixture),
                ("density", "training density", self.scene.mixture),
            ):
                way = -1 if role == "density" else 1
                x, y = density.flank(mixture, self.view, 0.5 + 0.48 * way)
                self.labels.append(Label(role, text, [(x, y, 0, way)], floats=True))
