"""What is on a slide at one click: the same for the window, a handout and a film."""

from dataclasses import replace
from typing import NamedTuple

from pac_model import Box, Scene

from ..figures import build
from ..figures.facts import COSTLY, Facts
from ..figures.marks import Figure
from ..figures.stages.stage import LEARNED
from ..figures.text import count, number
from . import numbers
from .lesson import Lesson, Place
from .motion import Motion
from .words import Words

#: Which of ε, δ and m each chart depends on.
_CHARTS = {"error": "εδm", "runs": "εm", "failure": "εδm", "sample-size": "εδ", "inequality": "ε"}
_CHARTS |= {"by-k": "m"}
_SAMPLED = LEARNED | {"samples"}


class Contents(NamedTuple):
    figures: tuple[str, ...]
    words: Words | None = None
    click: int = 0
    footer: str = ""

    @staticmethod
    def of(lesson: Lesson, place: Place) -> "Contents":
        figures = lesson.slides[place.slide].figures
        return Contents(figures, lesson.words(place.slide), place.click, lesson.footer(place))

    def needs(self, scene: Scene) -> frozenset[str]:
        """The charts whose many runs must be computed for it."""
        names = self.words.names() if self.words else ()
        wanted = {*self.figures, *(numbers.CHARTS.get(name, "") for name in names)}
        return COSTLY & (wanted | (scene.layers & {"runs"} if "stage" in self.figures else set()))

    def figure(
        self, name: str, facts: Facts, motion: Motion | None = None, held: Box | None = None
    ) -> Figure | None:
        run = motion.run(facts.run) if motion and name == "stage" else facts.run
        curves = self.words.curves(self.click) if self.words else None
        made = build.figure(
            name, facts._replace(run=run), curves, motion.swept if motion else None, held
        )
        if made and self.words and not self.words.compact and "stage" not in self.figures:
            made = build.without(made, "this run")  # the audience cannot see that run
        return replace(made, title="") if made and made.title and self.words else made

    def values(self, facts: Facts) -> dict[str, str]:
        names = self.words.names(self.click) if self.words else ()
        return {name: numbers.FIELDS[name].show(facts) for name in names}

    def settings(self, scene: Scene) -> str:
        """ε, δ and m, wherever a number or a figure on show depends on them."""
        if not self.words or self.words.compact:
            return ""
        used = [numbers.FIELDS[name].depends for name in self.words.names(self.click)]
        used += [_CHARTS.get(name, "") for name in self.figures]
        if "stage" in self.figures and not scene.labelling:
            used += [
                "ε" * ("strips" in scene.layers),
                "m" * bool(scene.m and scene.layers & _SAMPLED),
            ]
        known = {"ε": number(scene.epsilon), "δ": number(scene.delta), "m": count(scene.m)}
        return "     ".join(f"{k} = {v}" for k, v in known.items() if k in "".join(used))
