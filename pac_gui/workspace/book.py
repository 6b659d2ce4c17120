"""The open lesson, with its file, its undo history and the place in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pac_model.files.comments import with_comments
from pac_model.scene import Scene

from ..lessons import lesson_file
from ..lessons.lesson import Action, Click, Lesson, Place, Slide, carried
from .on_disk import OnDisk
from .sheet import MOST_AT_ONCE, MOST_UNDOS

History = tuple[tuple[Lesson, Place], ...]


@dataclass(frozen=True)
class Book:
    lesson: Lesson
    saved: Lesson | None
    #: Where Save writes. A built-in lesson has no file, so editing one makes a copy.
    file: OnDisk | None = None
    place: Place = Place()  # noqa: RUF009  (a tuple)
    #: Once it has been in the editor, it stays open while the user explores.
    authored: bool = False
    undos: History = ()
    redos: History = ()
    #: Edits that follow each other with an equal gesture are one step to undo.
    gesture: object = None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.lesson.title or "Untitled lesson"

    @property
    def title(self) -> str:
        return self.lesson.title or "lesson"

    @property
    def large(self) -> bool:
        clicks = (click for slide in self.lesson.slides for click in slide.clicks)
        return any(click.scene.point_masses > MOST_AT_ONCE for click in clicks)

    @property
    def unsaved(self) -> bool:
        return self.lesson != self.saved

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.place.slide]

    @property
    def click(self) -> Click:
        return self.lesson.click(self.place)

    def written(self, typed: str, folder: Path) -> tuple[Book, str]:
        """The book once it is saved in a folder, and its text, with an earlier text's comments."""
        lesson = lesson_file.moved(self.lesson, folder)
        text = lesson_file.dumps(lesson)
        commented = with_comments(typed, text) if "#" in typed else text
        return replace(self, lesson=lesson, saved=lesson), commented

    def edited(self, lesson: Lesson, place: Place | None = None, gesture: object = None) -> Book:
        if lesson == self.lesson:
            return self
        undos = self.undos
        if gesture is None or gesture != self.gesture:
            undos = (*undos[1 - MOST_UNDOS :], (self.lesson, self.place))
        lesson, place = replace(lesson, compact=False), lesson.nearest(place or self.place)
        return replace(self, lesson=lesson, place=place, undos=undos, redos=(), gesture=gesture)

    def undone(self) -> Book:
        (lesson, place), redos = self.undos[-1], (*self.redos, (self.lesson, self.place))
        book = replace(self, undos=self.undos[:-1], redos=redos, gesture=None)
        return replace(book, lesson=lesson, place=place)

    def redone(self) -> Book:
        (lesson, place), undos = self.redos[-1], (*self.undos, (self.lesson, self.place))
        book = replace(self, undos=undos, redos=self.redos[:-1], gesture=None)
        return replace(book, lesson=lesson, place=place)

    def with_slides(self, slides: Sequence[Slide], place: Place, gesture: object = None) -> Book:
        return self.edited(replace(self.lesson, slides=tuple(slides)), place, gesture)

    def with_slide(self, slide: Slide, click: int, gesture: object = None) -> Book:
        slides, index = list(self.lesson.slides), self.place.slide
        slides[index] = slide
        return self.with_slides(slides, Place(index, click), gesture)

    def with_clicks(self, new: Sequence[Click], gesture: object = None) -> Book:
        """These in place of the current click. Later clicks keep their own changes to the scene."""
        at, old = self.place.click, self.slide.clicks
        clicks = [*old[:at], *new]
        for before, click in zip(old[at:], old[at + 1 :], strict=False):
            scene = carried(clicks[-1].outcome, before.outcome, click.scene)
            clicks.append(click if scene == click.scene else replace(click, scene=scene))
        return self.with_slide(
            replace(self.slide, clicks=tuple(clicks)), at + len(new) - 1, gesture
        )

    def with_outcome(self, scene: Scene, gesture: object) -> Book:
        """The editor shows a click's outcome, so under *play*, m is where the play ends."""
        click = self.click
        if click.action and click.action.kind == "play":
            click = replace(click, action=Action("play", scene.m))
        click = replace(click, scene=carried(click.scene, click.outcome, scene))
        return self.with_clicks([click], gesture)
