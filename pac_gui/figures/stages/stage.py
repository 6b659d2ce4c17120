"""What the stages of all classes share: samples, test points, and the words for a run."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar

import numpy as np

from pac_model import Run, Scene
from pac_model.arrays import Floats
from pac_model.guarantee import guarantee
from pac_model.shapes import Box, Shape
from pac_model.theory.strips import Strip

from .. import density
from ..marks import Axis, Dots, Figure, Label, Mark, Samples, corners, marker_scale
from ..text import number, percent, place, plural, share, verdict

FEW = 80  # up to this many, names step aside for samples
CROWD = 3000  # above this many, samples go under the regions


@lru_cache(maxsize=4)  # a figure's backdrop is the same object while it looks the same
def _backdrop(shading: tuple[Mark, ...], rows: tuple[Mark, ...]) -> tuple[Mark, ...]:
    return shading + rows


LAYER_NAMES = {
    "density": "Density",
    "samples": "Samples",
    "target": "Target R",
    "hypothesis": "Hypothesis R′",
    "strips": "Strips T",
    "error": "Error region",
    "gaps": "Gaps T′",
    "extremes": "Tightest and loosest",
    "disagreement": "Disagreement",
    "runs": "R′ of 100 runs",
    "rows": "Rows of the table",
}


class Stage(ABC):
    """A class's picture of one run. A `draw_` method for each layer adds its marks and labels."""

    target_name, hypothesis_name = "R", "R′"
    #: What one piece of a target is called, if it can have several.
    piece_name = ""
    #: What a screen reader calls each of the target's numbers.
    field_names: tuple[str, ...]
    strip_noun = "strip"
    strip_names: tuple[str, ...] = ("$T_1$", "$T_2$", "$T_3$", "$T_4$")  # as labels
    strip_words: tuple[str, ...] = ("T₁", "T₂", "T₃", "T₄")  # as plain text
    layer_names: ClassVar[dict[str, str]] = LAYER_NAMES  # the layers that this class draws

    def __init__(self, run: Run, other_runs: Sequence[Shape | None] = ()) -> None:
        self.run, self.scene, self.other_runs = run, run.scene, other_runs
        self.view = self.view_of(self.scene)
        self._proved = guarantee(self.scene).by_strips
        self.marks: list[Mark] = []
        self.labels: list[Label] = []

    @staticmethod
    def extent(box: Box) -> Box:
        """The part of the plane that stands for a box of the domain."""
        return box

    @classmethod
    def view_of(cls, scene: Scene) -> Box:
        return cls.extent(scene.view or scene.domain)

    @staticmethod
    def on_plane(points: Floats) -> tuple[Floats, Floats]:
        """Where the first so many samples are drawn."""
        return points[0], points[1]

    @staticmethod
    def on_handles(points: Floats) -> Floats:
        """Where the handles of a shape are drawn."""
        return points

    @classmethod
    def rings(cls, shape: Shape) -> list[Floats]:
        """Around the part of the plane that stands for a shape."""
        return shape.outline()

    @classmethod
    @abstractmethod
    def guess(cls, shape: Shape, *, revealed: bool) -> tuple[Mark, Label]:
        """A student's guess at the target."""

    @abstractmethod
    def backdrop(self) -> tuple[Mark, ...]: ...

    @abstractmethod
    def frame(self) -> tuple[Axis, float]:
        """The y axis, and the frame's height over its width."""

    def figure(self) -> Figure:
        scene = self.scene
        under = ["disagreement", "strips", "gaps", "error", "runs"]
        over = ["target", "hypothesis", "extremes"]
        order = ["samples", *under, *over] if self.run.size > CROWD else [*under, *over, "samples"]
        shown = scene.layers & {*self.layer_names, "test"}
        for layer in (name for name in [*order, "test", "density"] if name in shown):
            getattr(self, f"draw_{layer}")()
        self._count_rows_outside()
        (y, aspect), span = self.frame(), scene.view or scene.domain
        shading = self.backdrop() if "density" in shown else ()
        rows = density.rows(scene.mixture, scene.test_mixture, span) if "rows" in shown else ()
        few = self.run.tally.points[:, : FEW * (self.run.size <= FEW)]
        return Figure(
            self.view,
            self.marks,
            sorted(self.labels, key=lambda label: label.role != "target"),  # it gets first pick
            _backdrop(shading, rows),
            Axis(scene.x_label),
            y,
            scene.title,
            self.description(),
            aspect,
            boxed=not y.hidden,
            obstacles=np.array(self.on_plane(few)),
        )

    def _count_rows_outside(self) -> None:
        scene = self.scene
        drawn = scene.view and scene.layers & {"density", "rows"}
        if drawn and (count := density.rows_outside(scene.mixture, scene.view)):
            words = f"{plural(count, 'row')} outside this view"
            self.labels.append(Label("note", words, corners(self.view, 1), 0.9))

    def draw_samples(self) -> None:
        run, scene = self.run, self.scene
        x, y = self.on_plane(run.tally.points)
        key = (scene.mixture, scene.seed, scene.run, scene.placed)
        if scene.noisy:
            self.marks.append(Samples(x, y, run.tally.labels, (scene.experiment, scene.run)))
        else:
            self.marks.append(Samples(x, y, run.tally.labels, key, self.rings(scene.truth)))
        rings = {"placed": np.arange(len(scene.placed))}
        if scene.noisy and "target" in scene.layers:  # a flip tells what the true label is
            marked = slice(CROWD)
            truth = scene.truth.contains(run.tally.points[:, marked])
            rings["flipped"] = np.flatnonzero(run.tally.labels[marked] != truth)
        if scene.m:
            rings["newest"] = np.array([run.size - 1])
        for role, at in rings.items():
            self.marks.append(Dots(role, np.array([x[at], y[at]]), marker_scale(run.size)))

    def draw_test(self) -> None:
        points, wrong = self.run.test
        plane = np.array(self.on_plane(points))
        self.marks += [Dots("test right", plane[:, ~wrong]), Dots("test wrong", plane[:, wrong])]
        text = f"{percent(wrong.mean())} wrong; exact error {percent(self.run.error)}"
        self.labels.append(Label("test wrong", text, corners(self.view, 1)))

    def strip_style(self, index: int) -> tuple[str, str]:
        """A strip's role and label: unticked wherever the strip proof does not apply."""
        name = self.strip_names[index]
        if not self._proved:
            return "strip muted", name
        if self.run.hits[index]:
            return "strip hit", f"{name} ✓"
        return "strip empty", f"{name} empty"

    def strips(self) -> list[tuple[int, Strip, Box]]:
        return [(i, strip, strip.box) for i, strip in enumerate(self.run.strips) if strip.box]

    def strip_hint(self, index: int) -> str:
        hits, mass = self.run.hits[index], self.run.strips[index].mass
        return f"{self.strip_words[index]}: mass {share(mass)}, {plural(hits, 'hit')}"

    def description(self) -> str:
        """One sentence that tells only what the visible layers show."""
        run, scene, shown = self.run, self.scene, []

        def where(shape: Shape | None) -> str:
            if shape is None:
                return "empty"
            keys = place(scene.concept_class.write(shape), scene.domain, 4).values()
            pieces = (np.atleast_2d(numbers).tolist() for numbers in keys)
            return "at " + " by ".join(" and ".join(map(" to ".join, each)) for each in pieces)

        for layer, words in (
            ("samples", f"{run.size:,} samples, {run.positives:,} of them positive"),
            ("target", f"the target {self.target_name} {where(scene.target)}"),
            ("hypothesis", f"the learned {self.hypothesis_name} {where(run.hypothesis)}"),
            ("strips", f"{run.strips_hit[0]} of {run.strips_hit[1]} {self.strip_noun}s hit"),
            ("error", f"error {verdict(run.error, scene.epsilon)} = {number(scene.epsilon)}"),
        ):
            if layer in scene.layers and (run.strips or layer != "strips"):
                shown.append(words)
        return f"Learning a {scene.concept_class.noun}{': ' if shown else ''}{'; '.join(shown)}."
