"""The stage for learners of half-planes."""

from dataclasses import replace

import numpy as np

from pac_model.concepts.halfplane import margin
from pac_model.shapes import Box
from pac_model.shapes.halfplane import HalfPlane

from ..marks import Dots, Label, Line, Region, marker_scale
from .plane import PlaneStage

MOST_RINGED = 50


class HalfPlaneStage(PlaneStage):
    field_names = ("x of the target's normal", "y of the target's normal", "Target's offset")

    def draw_hypothesis(self) -> None:
        """With its margin, and a ring round each sample that fixes it."""
        shape, tally = self.learned, self.run.tally
        if isinstance(shape, HalfPlane) and (found := margin(shape, tally.points, tally.labels)):
            width, fixing = found
            sides = [replace(shape, offset=shape.offset + way * width) for way in (-1, 1)]
            lines = [ends for side in sides if (ends := side.line_in(self.surround)) is not None]
            band = Region("margin band", [ring for side in sides for ring in self.rings(side)])
            at = tally.points.take(fixing[:MOST_RINGED], axis=1)
            rings = Dots("support", at, marker_scale(self.run.size))
            self.marks += [band, Line("margin", lines), rings]
            self._name_margin(sides[0], width)
        super().draw_hypothesis()

    def _name_margin(self, side: HalfPlane, width: float) -> None:
        """Only where it is wide enough to be seen."""
        ends = side.line_in(self.view)
        if ends is not None and width > 0.004 * (np.abs(side.normal) @ self.view.size):
            places = np.linspace(ends[:, 0], ends[:, 1], 9)[[7, 1, 6, 2, 5, 3, 4]].tolist()
            spots = [(*at, *-np.sign(side.normal)) for at in places]
            nowhere = Box(self.view.lo, self.view.lo)  # so that it always points
            self.labels.append(Label("margin", "margin", spots, within=nowhere))


STAGE = HalfPlaneStage
