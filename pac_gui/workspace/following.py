"""Following the open files as a text editor or another window changes them."""

import time
from dataclasses import replace
from pathlib import Path

from pac_model import InputError, Scene
from pac_model.files.disk import keep_apart, same_file

from ..lessons.lesson import Lesson
from ..sources import open_source
from . import modes, own_learner, teaching
from .book import Book
from .on_disk import OnDisk, stamp
from .state import Workspace

KEPT = "{}. The last good version stays on show."
CHANGED = "“{}” has changed on disk. Saving will ask which to keep."


def follow(space: Workspace) -> Workspace:
    """The same workspace, if no file has been touched."""
    if space.hold:
        return space
    space = own_learner.follow(space)
    for concept in space.sheets:
        space = _follow_scene(space, concept)
    return _follow_lesson(space)


def _follow_scene(space: Workspace, concept: str) -> Workspace:
    sheet = space.sheets[concept]
    if not (file := sheet.file) or file.noticed == (state := (stamp(file.path), sheet.unsaved)):
        return space
    space = space.with_sheet(replace(sheet, file=replace(file, noticed=state)), concept)
    now = OnDisk.now(file.path)
    if now.digest in ("", file.digest):
        return space
    if sheet.unsaved:
        return space.replace(notice=CHANGED.format(sheet.name))
    try:
        found = open_source(file.path)
    except InputError as error:
        return space.replace(notice=KEPT.format(error))
    if isinstance(found, Scene) and found.concept == concept:
        return space.with_sheet(sheet.reloaded(found, now), concept)
    # The file now holds a lesson or another class, so this sheet lets go of it.
    space = space.with_sheet(replace(sheet, file=None), concept)
    other = space.sheets.get(found.concept) if isinstance(found, Scene) else space.book
    if concept != space.sheet_key or (other and other.unsaved):
        return space.replace(notice=f"“{sheet.name}” has changed on disk. Open it to see it.")
    if isinstance(found, Lesson):
        return modes.teach(space, Book(found, found, now))
    return modes.open_sheet(space, modes.sheet_of(found, now))


def _follow_lesson(space: Workspace) -> Workspace:
    if not ((book := space.book) and (file := book.file)):
        return space
    # The folder is watched too, since a step may name a scene that is yet to be written.
    stamps = [stamp(path) for path in (file.path, file.path.parent, *book.lesson.files)]
    if (state := (stamps, book.unsaved)) == file.noticed:
        return space
    just_opened = stamps[0] == file.noticed and not book.lesson.files
    fresh = replace(book.lesson, read_at=time.monotonic_ns())
    book = replace(book, lesson=fresh, file=replace(file, noticed=state))
    if just_opened or not stamps[0]:
        return space.replace(book=book)
    now = replace(OnDisk.now(file.path), noticed=state)
    if book.unsaved:
        return space.replace(book=book, notice=CHANGED.format(book.name) * file.changed())
    try:
        found = open_source(file.path)
    except InputError as error:
        return space.replace(book=book, notice=KEPT.format(error))
    if not isinstance(found, Lesson):
        return space.replace(book=book)
    if found == book.lesson:
        return space.replace(book=replace(book, lesson=found, saved=found, file=now))
    book = replace(book.edited(found), lesson=found, saved=found, file=now)
    if space.teaching:
        space = teaching.open_book(space, book, editing=space.editing)
    return space.replace(book=book, notice=found.problem())


def keep_inputs(space: Workspace, output: Path, resaving: Path | None = None) -> None:
    """Refuse to write over a file that open work came from, unless that only saves it anew."""
    inputs = [path for sheet in space.sheets.values() for path in (sheet.path, sheet.origin)]
    inputs += [space.own.path] if space.own else []
    if book := space.book:
        inputs += [book.path, *book.lesson.files]
    if not same_file(output, resaving):
        keep_apart(output, *inputs)
