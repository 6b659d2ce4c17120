"""Putting a user's learner on the stage, and taking it off. Nothing here runs it."""

from dataclasses import replace
from pathlib import Path

from pac_model import InputError, Scene
from pac_model.files.learner_file import LearnerFile

from . import modes
from .on_disk import stamp
from .state import Workspace

_TEMPLATE = '''"""A learner for PAC Lab. Save this file, and the window runs it again."""


def learn(points, labels):
    """`points` has the shape {shape}, and `labels` holds m values, True for +.

    Return a shape, None for the empty set, or any function that labels an array of points.
    """
    if not labels.any():
        return None
    low, high = points[labels].min(axis=0), points[labels].max(axis=0)
    pad = (high - low) / labels.sum()  # try other amounts, and watch the pile of errors
    return {answer}
'''
_ON_THE_LINE = {"shape": "(m,)", "answer": '{"intervals": [[low - pad, high + pad]]}'}
_ON_THE_PLANE = {"shape": "(m, 2)"}
_ON_THE_PLANE["answer"] = """{
        "x": [low[0] - pad[0], high[0] + pad[0]],
        "y": [low[1] - pad[1], high[1] + pad[1]],
    }"""


def template(scene: Scene) -> str:
    """A short learner that works on this scene."""
    return _TEMPLATE.format(**(_ON_THE_LINE if scene.domain.dims == 1 else _ON_THE_PLANE))


def put_on(space: Workspace, file: LearnerFile | None = None) -> Workspace:
    """On the user's own scene; by default, the file that they last named."""
    space = space if space.mode.name == "exploring" else modes.explore(space, space.concept)
    space = space.replace(own=file, own_stamp=()) if file else space
    return space.with_sheet(replace(space.sheet, uses_own=True))


def open_file(space: Workspace, path: Path) -> Workspace:
    return put_on(space, LearnerFile.read(path))


def follow(space: Workspace) -> Workspace:
    """Saving the file reloads it. While it is gone, as in mid-save, the old code stays."""
    if not space.own or (now := stamp(space.own.path)) in ((), space.own_stamp):
        return space
    try:
        return space.replace(own=LearnerFile.read(space.own.path), own_stamp=now)
    except InputError as error:
        return space.replace(own_stamp=now, notice=str(error))
