"""The stage for unions of intervals."""

from typing import ClassVar

from pac_model.shapes import Shape

from ..marks import Label, corners, note
from .line import C_TOP, H_TOP, LineStage, ends, posts
from .stage import LAYER_NAMES


class IntervalsStage(LineStage):
    piece_name = "interval"
    field_names = ("Left end of the selected interval", "Right end of the selected interval")
    layer_names: ClassVar = {
        name: "ε/2 strips T" if name == "strips" else words
        for name, words in LAYER_NAMES.items()
        if name not in ("extremes", "disagreement")
    }

    def _arches(self, role: str, name: str, shape: Shape | None, top: float, way: int) -> None:
        """A shape, with its name over or under the bar of its widest interval in view."""
        self.marks.append(posts(role, shape, top))
        start, end = self.view.ranges[0]
        seen = [(max(a, start), min(b, end)) for a, b in ends(shape) if a <= end and b >= start]
        if seen:
            a, b = max(seen, key=lambda piece: piece[1] - piece[0])
            fits = way > 0 or b - a > (end - start) / 12
            spots = [(a + (b - a) * share, top, 0, way) for share in (0.5, 0.25, 0.75)] * fits
            sides = [(x, top * at, lean, -1) for at in (1, 0.6) for x, lean in ((b, 1), (a, -1))]
            spots += [(x, y, way * lean, dy) for x, y, lean, dy in sides] * fits + sides
            self.labels.append(Label(role, name, spots, 1.5, names_line=True))

    def draw_target(self) -> None:
        self._arches("target", "$R$", self.scene.target, C_TOP, 1)

    def draw_hypothesis(self) -> None:
        self._arches("hypothesis", "$R'$", self.run.hypothesis, H_TOP + 0.04, -1)

    def draw_strips(self) -> None:
        for index, strip, box in self.strips():
            start, edge = box.ranges[0][:: strip.side.sign]
            self.draw_strip(index, start, edge, -strip.side.sign)
        if self.run.strips and not self.strips():
            self.labels.append(note("no strips: $D(R)$ < $ε/2$", corners(self.view, 0)))

    def draw_gaps(self) -> None:
        if learned := self.run.hypothesis:
            role = "gap in strip" if self.strips() and "strips" in self.scene.layers else "gap"
            self.shade(role, self.less(self.scene.target, learned))


STAGE = IntervalsStage
