"""The stage for learners of discs."""

import math
from typing import ClassVar

import numpy as np

from pac_model.shapes.disc import Disc

from .. import outlines
from ..marks import Dots, Region, note
from .plane import PlaneStage
from .stage import LAYER_NAMES


class DiscStage(PlaneStage):
    field_names = ("x of the target's centre", "y of the target's centre", "Target's radius")
    strip_noun, strip_names, strip_words = "ring", ("$T$",), ("T",)
    layer_names: ClassVar = {
        name: "Ring T of mass ε" if name == "strips" else words
        for name, words in LAYER_NAMES.items()
        if name in ("strips", *PlaneStage.layer_names)
    }

    def draw_hypothesis(self) -> None:
        super().draw_hypothesis()
        if isinstance(self.learned, Disc):
            self.marks.append(Dots("centre", np.array(self.learned.centre)[:, None]))

    def draw_strips(self) -> None:
        for index, _, ring in self.strips():
            spots = outlines.spots_on(self.rings(self.scene.member), self.view, -math.pi / 4, 1)
            label = self.strip_label(index, spots)
            self.labels += [label] * bool(spots)
            self.marks.append(Region(label.role, self.rings(ring)))
        if self.run.strips and not self.strips():
            self.labels.append(note("no ring: $D(R)$ < $ε$", [(*self.view.at(0.5, 0), 0, 1)]))


STAGE = DiscStage
