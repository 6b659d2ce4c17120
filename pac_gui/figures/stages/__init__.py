"""The stage of each class, in a module of the class's name."""

from functools import cache
from importlib import import_module

from pac_model import Scene

from .stage import Stage


@cache
def stage_of(concept: str) -> type[Stage]:
    found: type[Stage] = import_module(f"{__name__}.{concept}").STAGE
    return found


def stage_for(scene: Scene) -> type[Stage]:
    """The learner's class decides the picture, since every stage can draw any target."""
    return stage_of(scene.hypothesis_class.name)
