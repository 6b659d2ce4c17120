"""What the stages of all classes share: samples, test points, and the words for a run."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from pac_model import Run, Scene
from pac_model.arrays import Floats
from pac_model.concepts import class_of
from pac_model.guarantee import guarantee
from pac_model.shapes import Box, Ray, Shape
from pac_model.shapes.convex import Convex
from pac_model.shapes.predictor import Predictor, Sketch
from pac_model.theory.strips import Strip

from .. import density
from ..marks import Axis, Dots, Figure, Label, Mark, Samples, Spot, backdrop, corners, marker_scale
from ..text import as_rows, number, percent, place, plural, run_verdict, share

CROWD = 3000  # above this many, samples go under the regions
#: The layers that have nothing to say before the first sample.
LEARNED = frozenset({"hypothesis", "error", "gaps", "extremes", "disagreement", "runs"})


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

    target_name = "R"
    #: What one piece of a target is called, if it can have several.
    piece_name = ""
    #: What a screen reader calls each of the target's numbers.
    field_names: tuple[str, ...]
    strip_noun = "strip"
    strip_names: tuple[str, ...] = ("$T_1$", "$T_2$", "$T_3$", "$T_4$")  # as labels
    strip_words: tuple[str, ...] = ("T₁", "T₂", "T₃", "T₄")  # as plain text
    layer_names: ClassVar[dict[str, str]] = LAYER_NAMES  # the layers that this class draws

    def __init__(
        self,
        run: Run,
        other_runs: Sequence[Shape | None] = (),
        swept: tuple[int, float] | None = None,
    ) -> None:
        """While the strips are `swept` in, that says which is under way, and how far."""
        self._swept = swept
        self.run, self.scene, self.other_runs = run, run.scene, other_runs
        self.view = self.view_of(self.scene)
        self._proved = guarantee(self.scene).by_strips
        self.layers = self.scene.layers - (frozenset() if run.size and run.known else LEARNED)
        self.learned_role = "stale" if run.stale else "hypothesis"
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

    @cached_property
    def learned(self) -> Shape | None:
        """The hypothesis, as a shape that has an outline."""
        shape, span = self.run.hypothesis, self.scene.view or self.scene.domain
        return shape.sketch(span) if isinstance(shape, Predictor) else shape

    @abstractmethod
    def rings(self, shape: Shape | None) -> list[Floats]:
        """Around the part of the plane that stands for a shape."""

    @abstractmethod
    def guess(self, shape: Shape, *, revealed: bool) -> tuple[list[Mark], list[Label]]:
        """A student's guess at the target."""

    @abstractmethod
    def backdrop(self) -> tuple[Mark, ...]: ...

    @abstractmethod
    def frame(self) -> tuple[Axis, float]:
        """The y axis, and the frame's height over its width."""

    def figure(self, *, described: bool = True) -> Figure:
        scene = self.scene
        under = ["disagreement", "strips", "gaps", "error", "runs"]
        over = ["target", "hypothesis", "extremes"]
        order = ["samples", *under, *over] if self.run.size > CROWD else [*under, *over, "samples"]
        shown = self.layers & {*self.layer_names, "test"}
        for layer in (name for name in [*order, "test", "density"] if name in shown):
            getattr(self, f"draw_{layer}")()
        self._count_rows_outside()
        if self.run.stale and "hypothesis" in shown:
            self.labels.append(
                Label("limit", "catching up…", corners(self.view, 0), 1.15, floats=True)
            )
        if self._swept and "strips" in shown:
            self._count_up()
        (y, aspect), span = self.frame(), scene.view or scene.domain
        shading = self.backdrop() if "density" in shown else ()
        rows = density.rows(scene.mixture, scene.test_mixture, span) if "rows" in shown else ()
        return Figure(
            self.view,
            self.marks,
            sorted(self.labels, key=lambda label: not label.names_line),  # names get first pick
            backdrop(*shading, *rows),
            Axis(scene.x_label),
            y,
            scene.title,
            self.description() if described else "",
            aspect,
            boxed=not y.hidden,
        )

    def _count_rows_outside(self) -> None:
        scene = self.scene
        drawn = scene.view and scene.layers & {"density", "rows"}
        if drawn and (count := density.rows_outside(scene.mixture, scene.view)):
            words, spots = f"{plural(count, 'row')} outside", corners(self.view, 1)
            self.labels.append(Label("note", f"{words} this view", spots, 0.9, words, floats=True))

    def lay_samples(self) -> tuple[Floats, Floats, float | None]:
        """Where the samples are drawn, and the scale of their markers if that is settled here."""
        return *self.on_plane(self.run.tally.points), None

    def draw_samples(self) -> None:
        run, scene = self.run, self.scene
        x, y, scale = self.lay_samples()
        drawn: tuple[object, ...] = scene.mixture, scene.seed, scene.placed
        if scene.noisy:  # the picture of such a crowd has its labels in it
            drawn = scene.experiment if run.size > CROWD else (*drawn, "noisy")
        inside = None if scene.noisy else self.rings(scene.truth)
        self.marks.append(Samples(x, y, run.tally.labels, (drawn, scene.run, scale), inside, scale))
        rings = {"placed": np.arange(len(scene.placed))}
        marked = slice(CROWD)
        if scene.chosen_learner.minimises and "hypothesis" in self.layers:
            said = run.predict(run.tally.points[:, marked])
            rings["mistake"] = np.flatnonzero(run.tally.labels[marked] != said)
        elif scene.noisy and "target" in scene.layers:  # a flip tells what the true label is
            truth = scene.truth.contains(run.tally.points[:, marked])
            rings["flipped"] = np.flatnonzero(run.tally.labels[marked] != truth)
        if scene.m:
            rings["newest"] = np.array([run.size - 1])
        for role, at in rings.items():
            self.marks.append(Dots(role, np.array([x[at], y[at]]), scale or marker_scale(run.size)))

    def draw_test(self) -> None:
        points, wrong = self.run.test
        if not len(wrong):  # they are yet to come from the user's learner
            return
        plane = np.array(self.on_plane(points))
        self.marks += [Dots("test right", plane[:, ~wrong]), Dots("test wrong", plane[:, wrong])]
        kind = "exact" if self.run.exact else "estimated"
        text = f"{percent(wrong.mean())} wrong; {kind} error {percent(self.run.error)}"
        self.labels.append(Label("test wrong", text, corners(self.view, 1), floats=True))

    def strip_label(self, index: int, spots: Sequence[Spot]) -> Label:
        """In the strip's role; unticked before any sample, and where the proof does not apply."""
        name = self.strip_names[index]
        role, state = ("strip hit", " ✓") if self.run.hits[index] else ("strip empty", " empty")
        if self._swept or not (self._proved and self.run.size):
            role, state = "strip" if self._proved else "strip muted", ""
        return Label(role, name + state, spots, 1.1, short=name, breaks=role == "strip empty")

    def strips(self) -> list[tuple[int, Strip, Shape]]:
        found = [(index, strip) for index, strip in enumerate(self.run.strips) if strip.region]
        if found and self._swept:
            *found, (index, last) = found[: self._swept[0] + 1]
            room = self.scene.rooms[index][1]
            found.append((index, last.swept(room, self._swept[1], self.scene.mixture)))
        return [(index, strip, strip.region) for index, strip in found if strip.region]

    def strips_in(self, near: Box) -> list[int]:
        """Those that a small box meets."""
        corners = np.c_[near.outline()[0], near.centre]
        return [
            index
            for index, _, region in self.strips()
            if (
                self.extent(region).meet(near)
                if isinstance(region, Box)
                else region.contains(corners).any()
            )
        ]

    def strip_share(self, index: int) -> float:
        """A strip's thickness, as a share of the domain's."""
        (side, room), edge = self.scene.rooms[index], self.run.strips[index].edge or 0
        return (side.sign * edge - side.span(room)[0]) / self.scene.domain.size[side.axis]

    def counter_spots(self) -> list[Spot]:
        return corners(self.view, 0) + corners(self.view, 1)

    def _count_up(self) -> None:
        proof, strips = self.scene.hypothesis_class.strip_proof, self.strips()
        if proof and strips:
            (index, strip, _), part = strips[-1], f"/{proof.split}" * (proof.split > 1)
            digits = 2 - math.floor(math.log10(self.scene.epsilon / proof.split))
            reached = f" ≥ $ε{part}$" * (strip is self.run.strips[index])
            text = (
                f"$D({self.strip_names[index][1:-1]})$ = {strip.mass:.{min(digits, 9)}f}{reached}"
            )
            self.labels.insert(0, Label("strip", text, self.counter_spots(), 1.15, floats=True))

    def strip_hint(self, index: int) -> str:
        hits, mass = self.run.hits[index], self.run.strips[index].mass
        return f"{self.strip_words[index]}: mass {share(mass)}, {plural(hits, 'hit')}"

    def description(self) -> str:
        """One sentence that tells only what the visible layers show."""
        run, scene, shown = self.run, self.scene, []

        def where(shape: Shape | None) -> str:
            if shape is None or isinstance(shape, Predictor | Sketch):
                return "empty" if shape is None else "as a predictor says"
            keys = place(class_of(shape).write(shape), scene.domain, 4)
            if isinstance(shape, Convex):
                return "with " + " and ".join(f"{k} {v}"[:200] for k, v in keys.items()).replace(
                    "'", ""
                )
            pieces = map(as_rows, keys.values())
            return "at " + " by ".join(" and ".join(map(" to ".join, each)) for each in pieces)

        names = (
            "c" if isinstance(scene.target, Ray) else "R",
            "h" if isinstance(run.hypothesis, Ray) else "R′",
        )
        for layer, words in (
            ("samples", f"{run.size:,} samples, {run.positives:,} of them positive"),
            ("target", f"the target {names[0]} {where(scene.target)}"),
            ("hypothesis", f"the learned {names[1]} {where(run.hypothesis)}"),
            ("strips", f"{run.strips_hit[0]} of {plural(run.strips_hit[1], self.strip_noun)} hit"),
            ("error", f"error {run_verdict(run)} = {number(scene.epsilon)}"),
        ):
            if layer in self.layers and (run.strips or layer != "strips"):
                shown.append(words)
        return f"Learning a {scene.concept_class.noun}{': ' if shown else ''}{'; '.join(shown)}."
