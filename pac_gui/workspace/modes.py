"""Into and out of each mode: opening a scene or a lesson, guessing, and presenting."""

from dataclasses import replace
from typing import Any

import numpy as np

from pac_model.edits import random_target
from pac_model.files.scene_file import built_in_scene
from pac_model.scene import Scene

from ..lessons.lesson import Lesson
from ..sources import is_figure
from . import teaching
from .book import Book
from .on_disk import OnDisk
from .sheet import Sheet
from .state import GUESSERS_LAYERS, Exploring, Guessing, Presentation, Workspace

TYPE_RANGE = (0.7, 2.0)


def sheet_of(scene: Scene, file: OnDisk | None) -> Sheet:
    """Save may write to a scene's own file, but never to a figure that the scene came out of."""
    if file and is_figure(file.path):
        return Sheet(scene, scene, origin=file.path)
    return Sheet(scene, scene, file)


def document_of(found: Scene | Lesson, file: OnDisk | None) -> Sheet | Book:
    return sheet_of(found, file) if isinstance(found, Scene) else Book(found, found, file)


def first_workspace(document: Sheet | Book) -> Workspace:
    if isinstance(document, Sheet):
        return Workspace({document.scene.concept: document}, document.scene.concept)
    return teach(first_workspace(sheet_of(built_in_scene(), None)), document)


def open_sheet(space: Workspace, sheet: Sheet) -> Workspace:
    """Put a sheet in place of its class's."""
    return explore(space.with_sheet(sheet, sheet.scene.concept), sheet.scene.concept)


def explore(space: Workspace, concept: str) -> Workspace:
    if concept not in space.sheets:
        space = space.with_sheet(sheet_of(built_in_scene(concept), None), concept)
    return space.entering(Exploring()).replace(concept=concept)


def toggle_tool(space: Workspace, tool: str) -> Workspace:
    space = explore(space, space.concept) if space.guessing else space
    return space.with_tool("target" if tool == space.tool else tool)


def teach(space: Workspace, book: Book) -> Workspace:
    """Put a lesson in place of any other; in the editor if it is unsaved work."""
    space = space.replace(ink={}, notice=book.lesson.problem())
    return teaching.open_book(space, book, editing=book.unsaved and not space.presentation)


def start_guessing(space: Workspace) -> Workspace:
    scene = random_target(space.scene, np.random.default_rng())
    scene = scene.replace(m=5, title="", layers=GUESSERS_LAYERS | {"target", "hypothesis"})
    guess = scene.concept_class.first_guess(scene.target, scene.domain)
    if space.sheet.uses_own:
        space = space.replace(notice="Your rival here is the scene's built-in learner.")
    return space.entering(Guessing(sheet_of(scene, None), guess))


def reveal(space: Workspace) -> Workspace:
    assert space.guessing
    return space.replace(mode=replace(space.guessing, revealed=True), hold=None)


def present(space: Workspace, screen: str = "") -> Workspace:
    from_editor = space.editing or bool(space.presentation and space.presentation.from_editor)
    space = teaching.open_book(space, space.book) if space.editing and space.book else space
    return space.replace(presentation=Presentation(screen, from_editor=from_editor))


def stop_presenting(space: Workspace) -> Workspace:
    """A lesson keeps its place and its ink."""
    back = space.presentation and space.presentation.from_editor and space.teaching
    space = teaching.open_book(space, space.book, editing=True) if back and space.book else space
    return space.replace(presentation=None, marker="", ink={**space.ink, None: ()})


def presenting(space: Workspace, **changes: Any) -> Workspace:
    return space.replace(presentation=space.presentation and replace(space.presentation, **changes))


def toggle_blank(space: Workspace) -> Workspace:
    return presenting(space, blank=not (space.presentation and space.presentation.blank))


def toggle_controls(space: Workspace) -> Workspace:
    pinned = space.presentation and space.presentation.controls_pinned
    return presenting(space, controls_pinned=not pinned)


def scale_type(space: Workspace, factor: float) -> Workspace:
    smallest, largest = TYPE_RANGE
    return space.replace(type_scale=min(max(space.type_scale * factor, smallest), largest))


def leave(space: Workspace) -> Workspace:
    """Esc: out of one thing at a time."""
    if space.presentation and space.presentation.blank:
        return toggle_blank(space)
    if space.teaching and (space.teaching.overview or space.teaching.typed):
        return space.with_teaching(overview=False, typed="")
    if space.marker:
        return space.replace(marker="")
    if space.presentation:
        return stop_presenting(space)
    if space.figure != "stage":
        return space.replace(figure="stage")
    if space.tool != "target":
        return space.with_tool("target")
    if not isinstance(space.mode, Exploring):
        return explore(space, space.concept)
    return space.looking(view=None) if space.scene.view else space.replace(learners_view=False)
