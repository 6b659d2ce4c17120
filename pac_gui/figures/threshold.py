"""The threshold game's stage: the density over the line, and the samples in a lane under it."""

from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from pac_model.box import Box, Floats
from pac_model.scene import Scene

from . import density
from .marks import Axis, Figure, Label, Line, Mark, Region, segment
from .stage import Stage

BOTTOM, LANE, TOP = -0.44, -0.11, 1.47
C_TOP, H_TOP = 1.2, 1.08
IN_ONE_ROW = 10


@lru_cache(maxsize=2)
def _lane(count: int) -> Floats:
    """The first samples sit in one row, and later ones spread out so that they stay apart."""
    index = np.arange(count)
    return LANE + np.where(index < IN_ONE_ROW, 0, 0.17 * (index * 0.6180339887 % 1 - 0.5))


class ThresholdStage(Stage):
    target_name, hypothesis_name = "c", "h"
    strip_names = ("$R^−$", "$R^+$")
    strip_words = ("R⁻", "R⁺")
    strip_noun = "regions"
    chain_labels = ("region missed", "$2(1 − ε)^m$", "$2e^{−εm}$")
    bound_formula = r"m ≥ \frac{1}{ε} ln \frac{2}{δ}"
    layer_names: ClassVar = {
        "density": "Density",
        "samples": "Samples",
        "target": "Target c",
        "hypothesis": "Hypothesis h",
        "strips": "Regions R⁻ and R⁺",
        "error": "Error region",
        "gaps": "Gaps beside c",
        "extremes": "Tightest and loosest",
        "disagreement": "Disagreement",
        "runs": "h of 100 runs",
        "rows": "Rows of the table",
    }

    @staticmethod
    def view_of(scene: Scene) -> Box:
        return ThresholdStage.extent(scene.view or scene.domain)

    @staticmethod
    def on_plane(points: Floats) -> tuple[Floats, Floats]:
        count = points.shape[1]
        return points[0], _lane(1 << max(count, 1024).bit_length())[:count]

    @staticmethod
    def extent(box: Box) -> Box:
        return Box.of(box.ranges[0], (BOTTOM, TOP))

    def backdrop(self) -> tuple[Mark, ...]:
        return density.line(self.scene.mixture, self.scene.test_mixture, self._span)

    def frame(self) -> tuple[Axis, float]:
        return Axis(hidden=True), 0.62

    def figure(self) -> Figure:
        self.marks.append(segment("note", self.view.lo[0], 0, self.view.hi[0], 0))
        return super().figure()

    @property
    def _span(self) -> Box:
        return self.scene.view or self.scene.domain

    @cached_property
    def _curves(self) -> list[Floats]:
        pairs = density.profile(self.scene.mixture, self.scene.test_mixture, self._span)
        return [curve for curve, _ in pairs]

    def _area(self, role: str, a: float, b: float, which: int = 0) -> Floats:
        """Shade under a curve. Point masses have no area, so they get a low band instead."""
        curve = self._curves[which]
        ring = density.under(curve, min(a, b), max(a, b), 0.0 if curve[1].any() else 0.14)
        self.marks.append(Region(role, [ring]))
        return ring

    def _post(
        self, role: str, text: str, x: float, top: float, lean: int, size: float = 1.5
    ) -> None:
        self.marks.append(segment(role, x, 2 * LANE, x, top))
        spots = [(x, top, 0, 1), (x, top, lean, 0), (x, top, lean, -1), (x, top, -lean, 0)]
        self.labels.append(Label(role, text, spots[role != "target" :], size))

    def _nearest(self) -> tuple[float, float]:
        """The rightmost negative and the leftmost positive, or the domain's ends."""
        negative, positive = self.run.extremes[:, -1]
        return self.scene.domain.clamp([-negative])[0], self.scene.domain.clamp([positive])[0]

    @property
    def _c(self) -> float:
        return self.scene.target.lo[0]

    @property
    def _h(self) -> float:
        assert self.run.hypothesis
        return self.run.hypothesis.lo[0]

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
            role, text = self.strip_style(index)
            ring = self._area(role, self._c, strip.edge)
            self.marks.append(segment("edge", strip.edge, 2 * LANE, strip.edge, 0))
            edge, high = self._span.clamp([strip.edge])[0], float(ring[1].max())
            beside = float(np.interp(edge, *self._curves[0]))
            spots = [
                (edge, max(beside, 0.1) if beside < 0.4 else beside / 2, lean, int(beside < 0.4)),
                (edge, high, lean, 1),
                (edge, high, -lean, 1),
            ]
            self.labels.append(Label(role, text, spots, 1.15, breaks=True))
            below = [(strip.edge, 2 * LANE, 0, -1), (strip.edge, 2 * LANE, lean, -1)]
            self.labels.append(Label("edge", "$u$" if lean > 0 else "$ℓ$", below, 1.2))

    def draw_error(self) -> None:
        role = "false negative" if self._h > self._c else "false positive"
        self._area(role, self._c, self._h, which=-1)

    def draw_gaps(self) -> None:
        for nearest in self._nearest():
            self._area("gap in strip" if "strips" in self.scene.layers else "gap", self._c, nearest)

    def draw_extremes(self) -> None:
        negative, positive = self._nearest()
        self._post("hypothesis", "tightest", positive, 0.9, 1, size=1)
        self._post("loosest", "loosest", negative, 0.9, -1, size=1)

    def draw_disagreement(self) -> None:
        negative, positive = self._nearest()
        if negative < positive:
            self._area("disagreement", negative, positive)

    def draw_runs(self) -> None:
        if self.other_runs is not None:
            paths = [np.array([[h, h], [0, 1.0]]) for h in self.other_runs[0, 0]]
            self.marks.append(Line("other runs", paths))

    def draw_density(self) -> None:
        if self.scene.shifted:
            for role, text, curve in zip(
                ("density", "test density"),
                ("training density", "test density"),
                self._curves,
                strict=True,
            ):
                x, y = curve[:, curve[1].argmax()]
                self.labels.append(Label(role, text, [(x, y, 0, 1)]))
