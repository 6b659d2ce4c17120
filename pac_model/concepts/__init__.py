"""The concept classes. Menus, keys, stages, built-in scenes and tests all follow this list."""

from functools import cache
from importlib import import_module

from ..limits import choose
from .concept import ConceptClass

#: Each has a module of that name here and in `pac_gui.figures.stages`, and a built-in scene.
CLASSES = ("rectangle", "threshold", "intervals")


@cache
def concept_class(name: str) -> ConceptClass:
    found: ConceptClass = import_module(f"{__name__}.{choose('concept', name, CLASSES)}").CLASS
    return found
