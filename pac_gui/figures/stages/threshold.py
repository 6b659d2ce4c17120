"""The threshold's stage."""

from typing import ClassVar

import numpy as np

from ..marks import Label, Line, corners, note, segment
from .line import C_TOP, FOOT, H_TOP, LineStage, ends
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
        self.marks.append(segment(role, x, FOOT, x, top))
        if x != (edge := self.view.clamp((x, top))[0]):
            pointer, way = (f"← {text}", 1) if x < edge else (f"{text} →", -1)
            self.labels.append(Label(role, pointer, [(edge, top, way, 0)], 1.2, floats=True))
            return
        beside = [(x, top * at, way, 0) for way in (lean, -lean) for at in (1, 0.85, 0.6, 0.35)]
        spots = [(x, top, 0, 1), *beside]
        size = 1.5 if text.startswith("$") else 1
        self.labels.append(Label(role, text, spots[role != "target" :], size, names_line=True))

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
        if "strips" not in self.scene.layers:  # or ℓ and u have this place
            a, b = self._nearest()
            self.marks.append(Line("bracket", [np.array([[a, a, b, b], [0, FOOT, FOOT, 0]])]))
            for name, x, lean in (("$L$", a, -1), ("$U$", b, 1)):
                spots = [(x, FOOT, dx, -1) for dx in (0, lean, -lean)]
                self.labels.append(Label("edge", name, spots, 1.2))

    def draw_strips(self) -> None:
        for index, strip, box in self.strips():
            lean = strip.side.sign
            edge = box.ranges[0][lean > 0]
            self.draw_strip(index, self._c, edge, lean)
            below = [(edge, FOOT, 0, -1), (edge, FOOT, lean, -1)]
            self.labels.append(Label("edge", "$u$" if lean > 0 else "$ℓ$", below, 1.2))
        for name, strip in zip(self.strip_names, self.run.strips, strict=True):
            if not strip.box:
                far = int(self._c < self.view.centre[0])
                self.labels.append(note(f"no {name}: mass under $ε$", corners(self.view, far)))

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
