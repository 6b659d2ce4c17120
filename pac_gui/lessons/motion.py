"""What moves on the stage after a click. The scene itself is already where the click took it."""

import math
from dataclasses import dataclass, replace

from pac_model import Run, Scene
from pac_model.glide import between

GLIDE, SWEEP = 0.4, 1.1  # seconds; the sweep's are for each strip
REST = 0.25  # the share of a strip's time for which its counter stands at the goal


def _eased(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Motion:
    start: Scene | None  # what it glides from
    sweeps: int = 0  # how many strips it sweeps in
    elapsed: float = 0.0

    @staticmethod
    def of(start: Scene | None, end: Scene, *, sweep: bool) -> "Motion | None":
        """None if nothing would move."""
        glides = start and not end.slow and between(start, end, 0.5) is not end
        count = sum(strip.region is not None for strip in end.strips) if sweep else 0
        return Motion(start if glides else None, count) if glides or count else None

    @property
    def seconds(self) -> float:
        return max(GLIDE, SWEEP * self.sweeps)

    def moments(self, apart: float) -> list["Motion"]:
        """For a film with frames this many seconds apart."""
        return [replace(self, elapsed=n * apart) for n in range(math.ceil(self.seconds / apart))]

    @property
    def gliding(self) -> bool:
        return bool(self.start) and self.elapsed < GLIDE

    def scene(self, end: Scene) -> Scene:
        return between(self.start, end, _eased(self.elapsed / GLIDE)) if self.start else end

    def run(self, end: Run) -> Run:
        scene = self.scene(end.scene)
        return end if scene is end.scene else Run(scene)

    @property
    def swept(self) -> tuple[int, float] | None:
        """Which strip is being swept in, and the share of its width that it has."""
        if not self.sweeps:
            return None
        index = min(int(self.elapsed / SWEEP), self.sweeps - 1)
        return index, _eased((self.elapsed / SWEEP - index) / (1 - REST))
