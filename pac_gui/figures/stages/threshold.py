"""The stage for learners of thresholds."""

from typing import ClassVar

import numpy as np

from ..marks import Label, Line, corners, note
from .line import FOOT, LineStage, ends
from .stage import LAYER_NAMES


class ThresholdStage(LineStage):
    target_name = "c"
    field_names = ("Threshold c",)
    strip_noun, strip_names, strip_words = "region", ("$R^−$", "$R^+$"), ("R⁻", "R⁺")
    layer_names: ClassVar = LAYER_NAMES | {
        "target": "Target c",
        "hypothesis": "Hypothesis h",
        "strips": "Regions R⁻ and R⁺",
        "gaps": "Gaps beside c",
        "runs": "h of 100 runs",
    }

    def _nearest(self) -> tuple[float, float]:
        """The rightmost negative and the leftmost positive, or the domain's ends."""
        negative, positive = self.run.tally.extremes[:, -1]
        return self.scene.domain.clamp([-negative])[0], self.scene.domain.clamp([positive])[0]

    @property
    def _c(self) -> float:
        return ends(self.scene.member)[0][0]

    def draw_hypothesis(self) -> None:
        super().draw_hypothesis()
        between = not (self.scene.own or self.scene.chosen_learner.minimises or self.run.mistakes)
        if between and not ("strips" in self.layers and self.strips()):  # ℓ and u go here
            a, b = self._nearest()
            self.marks.append(Line("bracket", [np.array([[a, a, b, b], [0, FOOT, FOOT, 0]])]))
            for name, x, lean in (("$L$", a, -1), ("$U$", b, 1)):
                spots = [(x, FOOT, dx, -1) for dx in (0, lean, -lean)]
                self.labels.append(Label("edge", name, spots, 1.2))

    def draw_strips(self) -> None:
        for index, strip, box in self.strips():
            lean = strip.side.sign
            edge = ends(box)[0][lean > 0]
            self.draw_strip(index, self._c, edge, lean)
            below = [(edge, FOOT, 0, -1), (edge, FOOT, lean, -1)]
            self.labels.append(Label("edge", "$u$" if lean > 0 else "$ℓ$", below, 1.2))
        for name, strip in zip(self.strip_names, self.run.strips, strict=False):
            if not strip.region:
                far = int(self._c < self.view.centre[0])
                self.labels.append(note(f"no {name}: mass under $ε$", corners(self.view, far)))

    def draw_gaps(self) -> None:
        role = "gap in strip" if "strips" in self.scene.layers else "gap"
        for nearest in self._nearest() if self.scene.member else ():
            self.shade(role, [(self._c, nearest)])

    def draw_extremes(self) -> None:
        negative, positive = self._nearest()
        self.post("hypothesis", "tightest", positive, 0.9, 1)
        self.post("loosest", "loosest", negative, 0.9, -1)

    def draw_disagreement(self) -> None:
        negative, positive = self._nearest()
        if negative < positive:
            self.shade("disagreement", [(negative, positive)])


STAGE = ThresholdStage
