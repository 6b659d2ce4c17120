"""Following the open files as a text editor or another window changes them."""

from dataclasses import replace
from pathlib import Path

from pac_model import InputError, Scene
from pac_model.files.disk import keep_apart, same_file

from ..lessons.lesson import Lesson
from ..sources import open_source
from . import modes
from .on_disk import OnDisk, stamp
from .state import Workspace

KEPT = "{}. The last good version stays on show."


def follow(space: Workspace) -> Workspace:
    """The same workspace, if no file has been touched."""
    if space.hold:
        return space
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
        notice = f"“{sheet.name}” has changed on disk. Saving will ask which to keep."
        return space.replace(notice=notice)
    try:
        found = open_source(file.path)
    except InputError as error:
        return space.replace(notice=KEPT.format(error))
    if isinstance(found, Scene) and found.concept == concept:
        return space.with_sheet(sheet.reloaded(found, now), concept)
    # The file now holds a lesson or another class, so this sheet lets go of it.
    space = space.with_sheet(replace(sheet, file=None), concept)
    other = space.sheets.get(found.concept) if isinstance(found, Scene) else None
    if concept != space.sheet_key or (other and other.unsaved):
        return space.replace(notice=f"“{sheet.name}” has changed on disk. Open it to see it.")
    if isinstance(found, Lesson):
        return modes.teach(space, found, now)
    return modes.open_sheet(space, modes.sheet_of(found, now))


def _follow_lesson(space: Workspace) -> Workspace:
    if not ((mode := space.teaching) and (file := mode.file)):
        return space
    # The folder is watched too, since a step may name a scene that is yet to be written.
    state = [stamp(path) for path in (file.path, file.path.parent, *mode.lesson.files)]
    if state == file.noticed:
        return space
    just_opened = state[0] == file.noticed and not mode.lesson.files
    file = replace(file, noticed=state)
    space = space.replace(mode=replace(mode, file=file))
    try:
        found = open_source(file.path) if state[0] and not just_opened else mode.lesson
    except InputError as error:
        return space.replace(notice=KEPT.format(error))
    if not isinstance(found, Lesson) or found == mode.lesson:
        return space
    return modes.teach(space, found, file, min(mode.index, len(found.steps) - 1), acted=mode.acted)


def keep_inputs(space: Workspace, output: Path, resaving: Path | None = None) -> None:
    """Refuse to write over a file that open work came from, unless that only saves it anew."""
    inputs = [path for sheet in space.sheets.values() for path in (sheet.path, sheet.origin)]
    if (mode := space.teaching) and mode.file:
        inputs += [mode.file.path, *mode.lesson.files]
    if not same_file(output, resaving):
        keep_apart(output, *inputs)
