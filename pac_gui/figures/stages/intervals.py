"""The stage for learners of unions of intervals."""

from typing import ClassVar

from ..marks import corners, note
from .line import LineStage, ends
from .stage import LAYER_NAMES


class IntervalsStage(LineStage):
    piece_name = "interval"
    field_names = ("Left end of the selected interval", "Right end of the selected interval")
    layer_names: ClassVar = {
        name: "ε/2 strips T" if name == "strips" else words
        for name, words in LAYER_NAMES.items()
        if name not in ("extremes", "disagreement")
    }

    def draw_strips(self) -> None:
        for index, strip, box in self.strips():
            start, edge = ends(box)[0][:: strip.side.sign]
            self.draw_strip(index, start, edge, -strip.side.sign)
        if self.run.strips and not self.strips():
            self.labels.append(note("no strips: $D(R)$ < $ε/2$", corners(self.view, 0)))

    def draw_gaps(self) -> None:
        if learned := self.learned:
            role = "gap in strip" if self.strips() and "strips" in self.scene.layers else "gap"
            self.shade(role, self.less(self.scene.target, learned))


STAGE = IntervalsStage
