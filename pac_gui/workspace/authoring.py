"""Making a lesson in the window."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pac_model.limits import label

from ..lessons.lesson import Action, Click, Lesson, Place, Slide, carried
from . import guidance, teaching
from .book import Book
from .state import Workspace

USUAL_RESAMPLES, USUAL_PLAY = 3, 30
RELAID = "Once edited, a format 1 lesson uses the whole slide, and is saved as format 2."


def _with(space: Workspace, book: Book) -> Workspace:
    if space.book and len(book.lesson.slides) != len(space.book.lesson.slides):
        space = space.replace(ink={})  # it is kept by the slide's number
    if space.book and space.book.lesson.compact and not book.lesson.compact:
        space = space.replace(notice=RELAID)
    if space.editing and book.click.outcome == space.scene:
        return space.replace(book=book)
    return teaching.open_book(space, replace(book, authored=True), editing=True)


def toggle(space: Workspace) -> Workspace:
    """Into the editor, or out of it to the slides."""
    assert space.book
    if space.editing:
        return teaching.open_book(space, space.book)
    return _with(space.replace(presentation=None, marker=""), space.book)


def _slide(space: Workspace) -> Slide:
    if space.teaching and space.book:
        return Slide("", (Click(space.shown),), space.book.slide.figures)
    return Slide(
        space.scene.title, (Click(space.shown.replace(own=None)),), guidance.figures(space)
    )


def new_book(space: Workspace) -> Book:
    """A lesson with one slide, of the scene and figure on show."""
    return Book(Lesson("", (_slide(space),), folder=Path.cwd()), None, authored=True)


def _inserted(book: Book, slide: Slide) -> Book:
    at, slides = book.place.slide + 1, book.lesson.slides
    return book.with_slides([*slides[:at], slide, *slides[at:]], Place(at))


def add_slide(space: Workspace) -> Workspace:
    book = _inserted(space.book, _slide(space)) if space.book else new_book(space)
    notice = "A lesson holds no code, so the slide has the scene's built-in learner."
    return _with(
        space.replace(presentation=None, marker="", notice=notice * space.sheet.uses_own), book
    )


def duplicate(space: Workspace) -> Workspace:
    book = space.lesson_open[0]
    return _with(space, _inserted(book, book.slide))


def add_click(space: Workspace, action: Action | None = None) -> Workspace:
    book = space.lesson_open[0]
    return _with(space, book.with_clicks([book.click, Click(book.click.outcome, action=action)]))


def can_delete(space: Workspace) -> bool:
    return bool(space.book and (space.book.place.click or space.book.lesson.slides[1:]))


def delete(space: Workspace) -> Workspace:
    """The click that is selected or, if that is a slide's first, the slide."""
    book = space.lesson_open[0]
    if book.place.click:
        return _with(space, book.with_clicks([]))
    at, slides = book.place.slide, book.lesson.slides
    return _with(
        space, book.with_slides(slides[:at] + slides[at + 1 :], Place(min(at, len(slides) - 2)))
    )


def move_slide(space: Workspace, to: int) -> Workspace:
    book = space.lesson_open[0]
    slides = list(book.lesson.slides)
    to = min(max(to, 0), len(slides) - 1)
    slides.insert(to, slides.pop(book.place.slide))
    return _with(space.replace(ink={}), book.with_slides(slides, Place(to, book.place.click)))


def shift(space: Workspace, way: int) -> Workspace:
    """Up or down the list: a slide, or a later click within its slide."""
    book = space.lesson_open[0]
    at, old = book.place.click, book.slide.clicks
    if not at:
        return move_slide(space, book.place.slide + way)
    order, to = list(range(1, len(old))), min(max(at + way, 1), len(old) - 1)
    order.insert(to - 1, order.pop(at - 1))
    clicks = [old[0]]
    for index in order:  # each keeps its own change to the scene
        scene = carried(clicks[-1].outcome, old[index - 1].outcome, old[index].scene)
        clicks.append(replace(old[index], scene=scene))
    return _with(space, book.with_slide(replace(book.slide, clicks=tuple(clicks)), to))


def write(space: Workspace, field: str, text: str) -> Workspace:
    """Type in the lesson's name, the slide's title, or the click's text or notes."""
    book = space.lesson_open[0]
    gesture = field, book.place, len(text.split())  # undo takes back a word at a time
    if field == "lesson":
        book = book.edited(replace(book.lesson, title=label("title", text)), None, gesture)
    elif field == "title":
        slide = replace(book.slide, title=label("title", text))
        book = book.with_slide(slide, book.place.click, gesture)
    else:
        change: dict[str, Any] = {field: text}
        book = book.with_clicks([replace(book.click, **change)], gesture)
    return _with(space, book)


def choose_figure(space: Workspace, index: int, name: str) -> Workspace:
    """The slide's first or second figure; an empty name is none."""
    book = space.lesson_open[0]
    names = [*book.slide.figures, "", ""][:2]
    names[index] = name
    slide = replace(book.slide, figures=tuple(dict.fromkeys(filter(None, names))))
    return _with(space, book.with_slide(slide, book.place.click))


def choose_action(space: Workspace, kind: str, amount: int | None = None) -> Workspace:
    """A slide's first click has no action, so one chosen there goes on a new click."""
    book = space.lesson_open[0]
    usual = {"play": book.click.scene.m + USUAL_PLAY, "resample": USUAL_RESAMPLES}.get(kind, 1)
    action = Action(kind, usual if amount is None else amount) if kind else None
    if not book.place.click:
        return add_click(space, action) if action else space
    return _with(space, book.with_clicks([replace(book.click, action=action)]))


def take_own_scene(space: Workspace) -> Workspace:
    """The scene that the user has outside the lesson, in place of this click's."""
    book, scene = space.lesson_open[0], space.sheets[space.concept].scene
    return _with(space, book.with_clicks([replace(book.click, scene=scene)]))


def undo(space: Workspace) -> Workspace:
    return _with(space.replace(hold=None), space.lesson_open[0].undone())


def redo(space: Workspace) -> Workspace:
    return _with(space.replace(hold=None), space.lesson_open[0].redone())
