"""The concept classes. Menus, keys, stages, built-in scenes and tests all follow this list."""

from functools import cache
from importlib import import_module
from typing import Any

from ..limits import choose
from ..shapes import Shape
from .concept import ConceptClass

#: Each has a module of that name here and in `pac_gui.figures.stages`, and a built-in scene.
CLASSES = ("rectangle", "threshold", "intervals", "disc", "halfplane", "convex")


@cache
def concept_class(name: str) -> ConceptClass:
    found: ConceptClass = import_module(f"{__name__}.{choose('concept', name, CLASSES)}").CLASS
    return found


def class_of(shape: Shape) -> ConceptClass:
    """The class whose keys describe a shape."""
    return next(each for each in map(concept_class, CLASSES) if type(shape) is each.shape_type)


def write(shape: Shape) -> dict[str, Any]:
    return class_of(shape).write(shape)
