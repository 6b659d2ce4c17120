"""What the stages on the plane share."""

import numpy as np

from pac_model.arrays import Floats
from pac_model.scene import Scene
from pac_model.shapes import Box, Shape

from .. import density
from ..marks import Axis, Label, Mark, Region
from .stage import Stage


class PlaneStage(Stage):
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

    @staticmethod
    def on_handles(points: Floats) -> Floats:
        return points

    @classmethod
    def rings(cls, shape: Shape) -> list[Floats]:
        return shape.outline()

    @classmethod
    def guess(cls, shape: Shape) -> tuple[Mark, Label]:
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
                x, y = density.flank(mixture, self.view, 0.02 if role == "density" else 0.98)
                self.labels.append(Label(role, text, [(x, y, 0, -1 if role == "density" else 1)]))
