"""A lesson is a list of slides, and a slide a list of clicks, each with its words and its scene."""

import time
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pac_model.limits import InputError, check_count
from pac_model.replay import trials_here
from pac_model.scene import Scene

from .words import Words

MOST_SLIDES, MOST_CLICKS, MOST_TEXT, MOST_NOTES, MOST_RESAMPLES = 200, 40, 4000, 10_000, 100
ACTIONS = ("play", "resample", "failed_run", "sweep")


@dataclass(frozen=True)
class Action:
    kind: str
    amount: int = 1

    def __post_init__(self) -> None:
        if self.kind == "resample":
            check_count("resample", self.amount, least=1, most=MOST_RESAMPLES)
        check_count(self.kind, self.amount)

    @property
    def name(self) -> str:
        names = {"play": f"play to m = {self.amount:,}", "failed_run": "open a failed run"}
        return names.get(self.kind, self.kind)

    def frames(self, scene: Scene) -> tuple[list[Scene], float]:
        """The scenes that the action shows in turn, and the seconds between them."""
        if self.kind == "play":
            ms = np.linspace(scene.m, self.amount, min(abs(self.amount - scene.m), 120) + 1)
            shown = [scene.replace(m=round(m)) for m in ms[1:].tolist()] or [scene]
            return shown, min(0.4, 5 / len(shown))
        if self.kind == "resample":
            return [scene.replace(run=scene.next_run(k)) for k in range(1, self.amount + 1)], 0.9
        return [self.outcome(scene)], 0.0

    def outcome(self, scene: Scene) -> Scene:
        if self.kind == "play":
            return scene.replace(m=self.amount)
        if self.kind == "resample":
            return scene.replace(run=scene.next_run(self.amount))
        return scene.showing(["strips"]) if self.kind == "sweep" else _failed_run(scene)


@lru_cache(maxsize=16)  # each key typed in the editor asks again
def _failed_run(scene: Scene) -> Scene:
    failed = trials_here(scene, 1000 if scene.m <= 2000 else 20).next_failed(scene.run)
    return scene if failed is None else scene.replace(run=failed)


@dataclass(frozen=True)
class Click:
    """It adds its text to the slide, shows its scene, and at once starts its action on that."""

    scene: Scene
    text: str = ""
    notes: str = ""
    action: Action | None = None

    @cached_property
    def outcome(self) -> Scene:
        return self.action.outcome(self.scene) if self.action else self.scene

    @property
    def sweeps(self) -> bool:
        return bool(self.action and self.action.kind == "sweep")


@dataclass(frozen=True)
class Slide:
    """The first click is the one that brings the slide, and has no action."""

    title: str
    clicks: tuple[Click, ...]
    figures: tuple[str, ...] = ("stage",)

    def __post_init__(self) -> None:
        check_count("the number of clicks", len(self.clicks), least=1, most=MOST_CLICKS)
        for name, most in (("text", MOST_TEXT), ("notes", MOST_NOTES)):
            length = sum(len(getattr(click, name)) for click in self.clicks)
            check_count(f"the length of a slide's {name}", length, most=most)


class Place(NamedTuple):
    slide: int = 0
    click: int = 0


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]
    #: Laid out as format 1 is: small, from the top left corner.
    compact: bool = False
    #: Where the paths of its pictures start.
    folder: Path = field(default=Path(), compare=False)
    #: The scene files that its slides name.
    scene_files: tuple[Path, ...] = field(default=(), compare=False)
    #: When its files were last looked at, so that nothing made from an older picture is shown.
    read_at: int = field(default_factory=time.monotonic_ns, compare=False)

    def __post_init__(self) -> None:
        check_count("the number of steps", len(self.slides), least=1, most=MOST_SLIDES)

    @cached_property
    def places(self) -> list[Place]:
        counts = enumerate(len(slide.clicks) for slide in self.slides)
        return [Place(slide, click) for slide, count in counts for click in range(count)]

    def after(self, place: Place, clicks: int) -> Place:
        """Stops at either end."""
        return self.places[min(max(self.places.index(place) + clicks, 0), len(self.places) - 1)]

    def nearest(self, place: Place) -> Place:
        """A place that the lesson has, for one that it may once have had."""
        return max((each for each in self.places if each <= place), default=Place())

    def click(self, place: Place) -> Click:
        return self.slides[place.slide].clicks[place.click]

    def words(self, slide: int) -> Words:
        own = self.slides[slide]
        texts = tuple(click.text for click in own.clicks)
        return Words(own.title, texts, len(own.figures), self.compact, self.folder, self.read_at)

    def footer(self, place: Place) -> str:
        following = self.slides[place.slide].clicks[place.click + 1 :]
        action = following[0].action if following and self.compact else None
        return f"{place.slide + 1} / {len(self.slides)}" + (f"   ▸ {action.name}" if action else "")

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """The other files that it reads."""
        blocks = (block for n in range(len(self.slides)) for block in self.words(n).blocks)
        return (*self.scene_files, *(self.folder / b.picture for b in blocks if b.picture))

    def problem(self, slides: range | None = None) -> str:
        """The first formula or picture that cannot be shown, which an export refuses."""
        for index in slides or range(len(self.slides)):
            for problem in self.words(index).problems:
                return f"{step_name(index, self.slides[index].title)}: {problem.message}"
        return ""


def step_name(index: int, title: str) -> str:
    return f"step {index + 1}" + f" ({title[:60]})" * bool(title)


def carried(scene: Scene, was: Scene, now: Scene) -> Scene:
    """The scene, changed just where `now` differs from `was`; or `now`, if the two do not mix."""
    if scene == was or (scene.concept, scene.domain) != (now.concept, now.domain):
        return now
    names = (each.name for each in fields(Scene))
    changes = {n: getattr(now, n) for n in names if getattr(now, n) != getattr(was, n)}
    changes["layers"] = (scene.layers | (now.layers - was.layers)) - (was.layers - now.layers)
    try:
        return scene.replace(**changes)
    except InputError:
        return now
