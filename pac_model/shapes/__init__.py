"""Targets and hypotheses: what they hold, what they weigh, and how they are dragged."""

from .box import AXES, Box, Holed, Ray, meet, stack
from .shape import Handle, Measure, Shape, rounded, tidy
