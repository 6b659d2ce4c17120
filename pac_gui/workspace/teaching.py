"""Going through a lesson: clicks and jumps, what moves after them, and the lecturer's marks."""

from dataclasses import replace

from pac_model.arrays import Point
from pac_model.scene import Scene

from ..lessons.lesson import Place, carried
from ..lessons.motion import Motion
from . import playback
from .book import Book
from .sheet import Sheet
from .state import Teaching, Workspace

MOST_DIGITS = 3


def open_book(space: Workspace, book: Book, *, editing: bool = False) -> Workspace:
    """The book at its place, at rest."""
    scene = book.click.outcome
    return space.entering(Teaching(Sheet(scene, scene), editing)).replace(book=book)


def _arrive(space: Workspace, place: Place, scene: Scene, *, sweep: bool = False) -> Workspace:
    book, mode = space.lesson_open
    staged = ["stage" in book.lesson.slides[each.slide].figures for each in (book.place, place)]
    seen = mode.motion.scene(space.scene) if mode.motion else space.scene
    moves = space.moves and staged[1] and not mode.editing
    motion = Motion.of(seen if staged[0] else None, scene, sweep=sweep) if moves else None
    mode = Teaching(Sheet(scene, scene), mode.editing, motion=motion)
    # Within a slide the tool stays in hand, so that a click does not end a drag.
    building = place.slide == book.place.slide and place > book.place
    space = space.replace(mode=mode, playing=False) if building else space.entering(mode)
    return space.replace(book=replace(book, place=place, gesture=None))


def go(space: Workspace, place: Place) -> Workspace:
    """To a click as the lesson has it, with its action done."""
    lesson = space.lesson_open[0].lesson
    place = lesson.nearest(place)
    return _arrive(space, place, lesson.click(place).outcome)


def _forward(space: Workspace) -> Workspace:
    book, mode = space.lesson_open
    if mode.frames:  # a second click finishes an action at once
        return next_frame(space.with_teaching(frames=mode.frames[-1:]))
    place = book.lesson.after(book.place, 1)
    if place == book.place:
        return space.with_teaching(motion=None, typed="")
    if mode.editing or not place.click:
        return go(space, place)
    # What the lecturer has dragged on this slide stays so, unless the click changes that too.
    click = book.lesson.click(place)
    scene = carried(space.scene, book.click.outcome, click.scene)
    frames, seconds = click.action.frames(scene) if click.action else ([scene], 0.0)
    space = _arrive(space, place, frames[0], sweep=click.sweeps)
    return space.with_teaching(frames=tuple(frames[1:]), seconds=seconds)


def turn(space: Workspace, way: int) -> Workspace:
    """The clicker: through a lesson's clicks, or else by one sample."""
    if space.presentation and space.presentation.blank:
        return space.replace(presentation=replace(space.presentation, blank=False))
    if not (space.teaching and (book := space.book)):
        return playback.step(space, way)
    if way < 0 and space.teaching.typed:
        return space.with_teaching(typed=space.teaching.typed[:-1])
    return _forward(space) if way > 0 else go(space, book.lesson.after(book.place, -1))


def to_end(space: Workspace, way: int) -> Workspace:
    return go(space, space.lesson_open[0].lesson.places[-(way > 0)])


def type_digit(space: Workspace, digit: int) -> Workspace:
    return space.with_teaching(typed=f"{space.lesson_open[1].typed}{digit}"[-MOST_DIGITS:])


def enter(space: Workspace) -> Workspace:
    """To the slide whose number has been typed, or else on."""
    book, mode = space.lesson_open
    if not mode.typed:
        return turn(space, 1)
    return go(space, Place(min(int(mode.typed), len(book.lesson.slides)) - 1))


def next_frame(space: Workspace) -> Workspace:
    if not ((mode := space.teaching) and mode.frames):
        return space
    # Only m and the run are taken, so that the lecturer may drag while it plays.
    space = space.with_teaching(frames=mode.frames[1:])
    return space.looking(m=mode.frames[0].m, run=mode.frames[0].run)


def move(space: Workspace, seconds: float) -> Workspace:
    if not (space.teaching and (motion := space.teaching.motion)):
        return space
    later = replace(motion, elapsed=motion.elapsed + seconds)
    return space.with_teaching(motion=later if later.elapsed < later.seconds else None)


def toggle_motion(space: Workspace) -> Workspace:
    space = space.with_teaching(motion=None) if space.teaching else space
    return space.replace(moves=not space.moves)


def toggle_overview(space: Workspace) -> Workspace:
    return space.with_teaching(overview=not space.lesson_open[1].overview, typed="")


def toggle_marker(space: Workspace, marker: str) -> Workspace:
    return space.replace(marker="" if marker == space.marker else marker, spot=None, hold=None)


def draw(space: Workspace, to: Point, *, fresh: bool) -> Workspace:
    """The pen, at these shares of the slide's width and height."""
    strokes = space.strokes
    strokes = (*strokes, (to,)) if fresh or not strokes else (*strokes[:-1], (*strokes[-1], to))
    return space.replace(ink={**space.ink, space.inked_slide: strokes})


def erase(space: Workspace) -> Workspace:
    return space.replace(ink={**space.ink, space.inked_slide: ()})
