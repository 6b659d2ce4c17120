"""The mass of a Gaussian inside a border: a sum of wedges, each from the mean to a piece of it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from .. import ragged
from ..arrays import Floats
from ..shapes.regions import Arcs, cross, dot

REACH = 9.0  # standard deviations beyond which no mass is left in a float
LONGEST = 5.5  # standard deviations of arc that one set of nodes integrates to 1e-13
GENTLE = 2.1  # radians of it
MOST_PIECES = 4  # that an arc is cut into without a look at where it lies
_ROOTS, _WEIGHTS = (each[:, None] for each in np.polynomial.legendre.leggauss(20))
_NODES = (_ROOTS + 1) / 2
#: Takes offsets from the mean to where the Gaussian is the standard one.
Whiten = Callable[[Floats], Floats]


def wedges(start: Floats, end: Floats) -> Floats:
    """The signed standard mass of each triangle with the origin: an angle, less Owen's T."""
    step = end - start
    length = np.maximum(np.hypot(*step), 1e-300)
    height = cross(start, step) / length
    apart = np.maximum(np.abs(height), 1e-100)
    slopes = np.array([dot(start, step), dot(end, step)]) / length / apart
    masses = np.arctan(slopes) / math.tau - scipy.special.owens_t(apart, slopes)
    return np.asarray(np.sign(height) * (masses[1] - masses[0]))


def arc_wedges(arcs: Arcs, whiten: Whiten, stretch: float) -> Floats:
    """For arcs whose centres are offsets from the mean. No length grows by more than `stretch`."""
    turns = np.abs(arcs.sweeps)
    needed = turns * np.maximum(np.hypot(*arcs.spokes) * (stretch / LONGEST), 1 / GENTLE)
    counts = np.where(needed < MOST_PIECES, needed + 1, 0).astype(np.int64)
    owner, place = ragged.ramps(counts)
    own, share = arcs.take(owner), 1 / counts.take(owner)
    found = _integrated(own, whiten, place * share, share)
    total = np.bincount(owner, found, len(counts)).astype(float)
    if len(long := (counts == 0).nonzero()[0]):
        total[long] = _halved(arcs.take(long), whiten)
    return total


def _halved(arcs: Arcs, whiten: Whiten) -> Floats:
    """Until an arc is short enough to integrate, or so far out that its chord will do."""
    total, owner = np.zeros(len(arcs.sweeps)), np.arange(len(arcs.sweeps))
    while len(owner):
        middle = arcs.spokes_at(0.5)
        start, end = whiten(arcs.centres + arcs.spokes), whiten(arcs.at(1.0))
        gentle = np.abs(arcs.sweeps) <= GENTLE
        apex = whiten(arcs.centres + middle / np.cos(np.where(gentle, arcs.sweeps, 0) / 2))
        length = np.hypot(*(apex - start)) + np.hypot(*(end - apex))
        far = gentle & (np.minimum(np.hypot(*start), np.hypot(*end)) - length > REACH)
        short = gentle & ~far & ((length <= LONGEST) | (np.abs(arcs.sweeps) < 1e-15))
        found = np.zeros(len(owner))
        if far.any():
            found[far] = wedges(start[:, far], end[:, far])
        found[short] = _integrated(arcs.take(np.flatnonzero(short)), whiten)
        total += np.bincount(owner, found, len(total))
        rest = np.flatnonzero(~(far | short))
        own, owner = arcs.take(rest), np.tile(owner.take(rest), 2)
        spokes = np.hstack([own.spokes, middle.take(rest, axis=1)])
        arcs = Arcs(np.tile(own.centres, 2), spokes, np.tile(own.sweeps / 2, 2))
    return total


def _integrated(arcs: Arcs, whiten: Whiten, start: Any = 0, share: Any = 1) -> Floats:
    """Of (1 − e^(−ρ²/2)) dθ / 2π, which is smooth even through the mean, over a share of each."""
    turns, (x, y) = arcs.sweeps * (start + share * _NODES), arcs.spokes
    cos, sin = np.cos(turns), np.sin(turns)
    # Whitened, the circle is the ellipse of the points centre + cos · first + sin · second.
    both = whiten(np.array([[arcs.centres[0], x, -y], [arcs.centres[1], y, x]]))
    at = both[:, :1] + cos * both[:, 1:2] + sin * both[:, 2:]
    a, b, c = cross(both.take([2, 0, 2], axis=1), both.take([0, 1, 1], axis=1))
    squares = np.maximum(dot(at, at), 1e-300)
    terms = np.expm1(squares * -0.5) / squares * (a * cos + b * sin + c) * _WEIGHTS
    total = terms.cumsum(axis=0)[-1]  # in a fixed order
    return np.asarray(total * arcs.sweeps * share / (2 * math.tau))
