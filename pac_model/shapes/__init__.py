"""Targets and hypotheses: what they hold, what they weigh, and how they are dragged."""

from .box import AXES, Box, Holed, Ray, meet, stack
from .shape import Handle, Measure, Shape, rounded, tidy

__all__ = [
    "AXES",
    "Box",
    "Handle",
    "Holed",
    "Measure",
    "Ray",
    "Shape",
    "meet",
    "rounded",
    "stack",
    "tidy",
]
