"""Densities: weighted mixtures of parts, cut to the domain."""

from .flat import Cells, Uniform
from .gaussian import Gaussian
from .mixture import Mixture, mixture
from .part import Part
from .points import Points
