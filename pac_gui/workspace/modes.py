"""Into and out of each mode: opening a scene, walking through a lesson, and guessing."""

from dataclasses import replace
from typing import Any

import numpy as np

from pac_model.edits import random_target
from pac_model.scene import Scene

from ..lessons.lesson import Lesson
from ..sources import built_in_scene, is_figure
from . import playback
from .on_disk import OnDisk
from .sheet import Sheet
from .state import GUESSERS_LAYERS, Exploring, Guessing, Teaching, Workspace

TYPE_RANGE = (0.7, 2.0)


def sheet_of(scene: Scene, file: OnDisk | None) -> Sheet:
    """Save may write to a scene's own file, but never to a figure that the scene came out of."""
    if file and is_figure(file.path):
        return Sheet(scene, scene, origin=file.path)
    return Sheet(scene, scene, file)


def first_workspace(found: Scene | Lesson, file: OnDisk | None) -> Workspace:
    if isinstance(found, Scene):
        return Workspace({found.concept: sheet_of(found, file)}, found.concept)
    return teach(first_workspace(built_in_scene(), None), found, file)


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


def teach(
    space: Workspace, lesson: Lesson, file: OnDisk | None, index: int = 0, *, acted: bool = False
) -> Workspace:
    step = lesson.steps[index]
    acted = acted and bool(step.action)
    sheet = sheet_of(step.outcome if acted else step.scene, None)
    return space.entering(Teaching(sheet, lesson, file, index, acted))


def turn(space: Workspace, way: int) -> Workspace:
    """The clicker: through a lesson's steps and their actions, or else by one sample."""
    mode = space.teaching
    if space.presentation and space.presentation.blank:
        return toggle_blank(space)
    if not mode:
        return playback.step(space, way)
    if way < 0:
        again = mode.acted or not mode.index
        return teach(space, mode.lesson, mode.file, mode.index - (not again), acted=not again)
    if mode.frames:  # a second click finishes the action at once
        return next_frame(space.replace(mode=replace(mode, frames=mode.frames[-1:])))
    if mode.step.action and not mode.acted:
        frames, seconds = mode.step.action.frames(space.scene)
        mode = replace(mode, acted=True, frames=tuple(frames), seconds=seconds)
        return next_frame(space.replace(mode=mode, playing=False))
    last = mode.index + 1 == len(mode.lesson.steps)
    return space if last else teach(space, mode.lesson, mode.file, mode.index + 1)


def next_frame(space: Workspace) -> Workspace:
    if not ((mode := space.teaching) and mode.frames):
        return space
    # Only m and the run are taken, so that the lecturer may drag while it plays.
    space = space.replace(mode=replace(mode, frames=mode.frames[1:]))
    return space.looking(m=mode.frames[0].m, run=mode.frames[0].run)


def start_guessing(space: Workspace) -> Workspace:
    scene = random_target(space.scene, np.random.default_rng())
    scene = scene.replace(m=5, title="", layers=GUESSERS_LAYERS | {"target", "hypothesis"})
    guess = scene.concept_class.first_guess(space.scene.target, scene.domain)
    return space.entering(Guessing(sheet_of(scene, None), guess))


def reveal(space: Workspace) -> Workspace:
    assert space.guessing
    return space.replace(mode=replace(space.guessing, revealed=True), hold=None)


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
    if space.presentation:
        return toggle_blank(space) if space.presentation.blank else space.replace(presentation=None)
    if space.figure != "stage":
        return space.replace(figure="stage")
    if space.tool != "target":
        return space.with_tool("target")
    if not isinstance(space.mode, Exploring):
        return explore(space, space.concept)
    return space.looking(view=None) if space.scene.view else space.replace(learners_view=False)
