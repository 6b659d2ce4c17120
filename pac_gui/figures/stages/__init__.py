"""The stage of each concept class, in a module of the class's name."""

from functools import cache
from importlib import import_module

from .stage import Stage


@cache
def stage_of(concept: str) -> type[Stage]:
    found: type[Stage] = import_module(f"{__name__}.{concept}").STAGE
    return found
