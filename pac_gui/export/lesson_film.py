"""A film of a lesson: each click with its motion and its action, and then time to read it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pac_model import Scene
from pac_model.work import Progress

from ..figures.facts import Facts
from ..figures.theme import Theme
from ..lessons.contents import Contents
from ..lessons.lesson import Lesson, Place
from ..lessons.motion import Motion
from ..lessons.typeset import Plan
from . import canvas, handout
from .encode import Pixels, Shot
from .film import Camera
from .options import Options

FRAME_MS, DPI = 40, 96  # which makes 1280 × 720
LEAST_HOLD_MS, MS_A_WORD = 1600, 240
MOST_PLAYED = 40  # frames of an action


def _moments(
    lesson: Lesson, place: Place, before: Place | None
) -> Iterator[tuple[Scene, Motion | None, int]]:
    """The scene, the motion and the milliseconds of each frame of a click."""
    click, staged = lesson.click(place), "stage" in lesson.slides[place.slide].figures
    scenes, seconds = click.action.frames(click.scene) if click.action else ([click.scene], 0.0)
    seen = before and "stage" in lesson.slides[before.slide].figures
    start = lesson.click(before).outcome if before and seen else None
    if motion := Motion.of(start, scenes[0], sweep=click.sweeps) if staged else None:
        yield from ((scenes[0], each, FRAME_MS) for each in motion.moments(FRAME_MS / 1000))
    skip = len(scenes) // MOST_PLAYED + 1
    for scene in scenes[:-1:skip]:
        yield scene, None, FRAME_MS * max(round(1000 * seconds * skip / FRAME_MS), 1)
    yield scenes[-1], None, LEAST_HOLD_MS + MS_A_WORD * len(click.text.split())


class _Studio:
    """Keeps the words while only a figure moves."""

    def __init__(self, theme: str) -> None:
        self._theme, self._written = theme, object()
        self._facts = lru_cache(maxsize=1)(handout.facts_of)
        self._camera = lru_cache(maxsize=4)(self._new_camera)

    def _new_camera(self, width: float, height: float, em: float, name: str) -> Camera:
        return Camera(Options(name, width, height, DPI, self._theme), em)

    def _words(self, contents: Contents, facts: Facts) -> tuple[Pixels, Plan]:
        key = contents, contents.values(facts), contents.settings(facts.run.scene)
        if key != self._written:
            page = canvas.Page(handout.SIZE, Theme(self._theme), DPI)
            self._written, self._plan = key, handout.write_words(page, contents, facts)
            drawn: Any = FigureCanvasAgg(page.sheet)
            drawn.draw()
            self._pixels: Pixels = np.array(drawn.buffer_rgba())
        return self._pixels, self._plan

    def shoot(self, contents: Contents, scene: Scene, motion: Motion | None) -> Pixels:
        facts = self._facts(contents, scene)
        pixels, plan = self._words(contents, facts)
        for name, pane in zip(contents.figures, plan.panes, strict=False):
            figure = contents.figure(name, facts, motion)
            assert figure
            picture = self._camera(*pane.size, plan.figure_em, name).shoot(figure)
            left, top = (int(at * DPI / 72) for at in pane.lo)
            pixels[top : top + len(picture), left : left + picture.shape[1]] = picture
        return pixels


def shots(
    lesson: Lesson, places: Sequence[Place], theme: str, progress: Progress
) -> Iterator[Shot]:
    studio = _Studio(theme)
    for done, (before, place) in enumerate(zip([None, *places], places, strict=False)):
        for scene, motion, duration in _moments(lesson, place, before):
            yield studio.shoot(Contents.of(lesson, place), scene, motion), duration
            progress(done / len(places))
    progress(1)
