"""Point masses as a smooth density for drawing, from which no point can be read.

Blurring alone would leave a lone point at the centre of its blob. So each point first moves to the
middle of its bin, on a grid of round numbers that no zoom changes, and only the bins are blurred.
"""

import math

import numpy as np
import scipy

from ..arrays import Floats
from ..shapes import Box
from .part import merged

REACH = 4  # bin widths that a bin's blur can be seen over


def _bin_width(values: Floats, span: float, dims: int) -> float:
    """A round number near Scott's rule, by a spread that outliers and ties do not sway."""
    low, high = np.quantile(values, [0.16, 0.84])
    spread = (high - low) / 2 or values.std() or span / 10
    rough = min(max(0.7 * spread * len(values) ** (-1 / (4 + dims)), span * 1e-9), span / 8)
    power = 10.0 ** math.floor(math.log10(rough))
    return min((power * f for f in (1, 1.5, 2, 3, 5, 7, 10)), key=lambda w: abs(w - rough))


class Blur:
    def __init__(self, at: Floats, masses: Floats, domain: Box) -> None:
        self._domain = domain
        axes = zip(at, domain.size, strict=True)
        self.widths = np.array([[_bin_width(values, span, len(at))] for values, span in axes])
        centres = np.clip((np.floor(at / self.widths + 1e-9) + 0.5) * self.widths, *domain.array)
        self.centres, self._masses = merged(centres, masses)

    def heights(self, view: Box, cells: int) -> Floats:
        """The mean density in each cell of a grid over the view."""
        lo, hi = view.array
        near = Box.of(*np.hstack([lo - REACH * self.widths, hi + REACH * self.widths]))
        seen, steps = near.contains(self.centres), (hi - lo) / cells
        shares, indices = [], []
        for axis, (start, end) in enumerate(self._domain.ranges):
            width, step, centres = self.widths[axis], steps[axis], self.centres[axis, seen]
            if width < step:  # bins finer than the grid are pooled, or there could be a million
                centres = lo[axis] + (np.floor((centres - lo[axis]) / step) + 0.5) * step
            distinct, index = np.unique(centres, return_inverse=True)
            edges = lo[axis] + step * np.arange(cells + 1)
            # What would spill out of the domain is folded back in.
            mirrors = np.stack([distinct, 2 * start - distinct, 2 * end - distinct])
            shares.append(
                np.diff(scipy.special.ndtr((edges - mirrors[:, :, None]) / width).sum(axis=0))
            )
            indices.append(index)
        binned = np.zeros([len(each) for each in shares])
        np.add.at(binned, tuple(indices), self._masses[seen])
        spread = shares[0].T @ binned
        return np.asarray((spread @ shares[1] if view.dims == 2 else spread) / steps.prod())
