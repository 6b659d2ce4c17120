"""The stage for learners of convex polygons."""

from .. import density
from ..marks import Dots
from .plane import PlaneStage


class ConvexStage(PlaneStage):
    piece_name = "vertex"
    field_names = ("x of the selected vertex", "y of the selected vertex")

    def draw_error(self) -> None:
        """A hull passes so close to the point masses that it misses, that each is marked."""
        super().draw_error()
        at, scales = density.dots(self.scene.test_mixture, self.view)
        if self.learned and "density" in self.layers:
            wrong = self.learned.contains(at) != self.scene.truth.contains(at)
            self.marks.append(Dots("wrong atom", at[:, wrong], scales[wrong]))


STAGE = ConvexStage
