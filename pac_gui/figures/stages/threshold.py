"""The threshold's stage."""

from typing import ClassVar

import numpy as np

from ..marks import Label, Line, segment
from .line import C_TOP, H_TOP, LANE, LineStage, ends
from .stage import LAYER_NAMES


class ThresholdStage(LineStage):
    target_name, hypothesis_name = "c", "h"
    field_names = ("Threshold c",)
    strip_noun, strip_names, strip_words = "region", ("$R^−$", "$R^+$"), ("R⁻", "R⁺")
    layer_names: ClassVar = LAYER_NAMES | {
        "target": "Target c",
        "hypothesis": "Hypothesis h",
        "strips": "Regions R⁻ and R⁺",
        "gaps": "Gaps beside c",
        "runs": "h of 100 runs",
    }

    def _post(self, role: str, text: str, x: float, top: float, lean: int) -> None:
        self.marks.append(segment(role, x, 2 * LANE, x, top))
        spots = [(x, top, 0, 1), (x, top, lean, 0), (x, top, lean, -1), (x, top, -lean, 0)]
        size = 1.5 if text.startswith("$") else 1
        self.labels.append(Label(role, text, spots[role != "target" :], size))

    def _nearest(self) -> tuple[float, float]:
        """The rightmost negative and the leftmost positive, or the domain's ends."""
        negative, positive = self.run.tally.extremes[:, -1]
        return self.scene.domain.clamp([-negative])[0], self.scene.domain.clamp([positive])[0]

    @property
    def _c(self) -> float:
        return ends(self.scene.target)[0][0]

    @property
    def _h(self) -> float:
        return ends(self.run.hypothesis)[0][0]

    def draw_target(self) -> None:
        self._post("target", "$c$", self._c, C_TOP, -1 if self._h >= self._c else 1)

    def draw_hypothesis(self) -> None:
        hidden = "target" not in self.scene.layers  # the label's side must not hint at c
        self._post("hypothesis", "$h$", self._h, H_TOP, 1 if hidden or self._h >= self._c else -1)
        a, b = self._nearest()
        bracket = [[a, a, b, b], [LANE - 0.05, 2 * LANE, 2 * LANE, LANE - 0.05]]
        self.marks.append(Line("bracket", [np.array(bracket)]))
        if "strips" not in self.scene.layers:  # or ℓ and u have this place
            for name, x, lean in (("$L$", a, -1), ("$U$", b, 1)):
                spots = [(x, 2 * LANE, 0, -1), (x, 2 * LANE, lean, -1)]
                self.labels.append(Label("edge", name, spots, 1.2))

    def draw_strips(self) -> None:
        for index, strip in enumerate(self.run.strips):
            lean = 1 if strip.side.label else -1
            if strip.edge is None:
                text = f"no {self.strip_names[index]}: mass under $ε$"
                far = int(self._c < self.view.centre[0])
                self.labels.append(Label("note", text, [(*self.view.at(far, 1), 1 - 2 * far, -1)]))
                continue
            self.draw_strip(index, self._c, strip.edge, lean)
            below = [(strip.edge, 2 * LANE, 0, -1), (strip.edge, 2 * LANE, lean, -1)]
            self.labels.append(Label("edge", "$u$" if lean > 0 else "$ℓ$", below, 1.2))

    def draw_gaps(self) -> None:
        role = "gap in strip" if "strips" in self.scene.layers else "gap"
        for nearest in self._nearest():
            self.shade(role, [(self._c, nearest)])

    def draw_extremes(self) -> None:
        negative, positive = self._nearest()
        self._post("hypothesis", "tightest", positive, 0.9, 1)
        self._post("loosest", "loosest", negative, 0.9, -1)

    def draw_disagreement(self) -> None:
        negative, positive = self._nearest()
        if negative < positive:
            self.shade("disagreement", [(negative, positive)])


STAGE = ThresholdStage
