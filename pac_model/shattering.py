"""What a class can do with a few points. A labelling is a number whose bit i says that i is +."""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Ints, Point
from .concepts.learner import Hypotheses
from .fitting import fit_all, holds
from .limits import MAX_SHATTERED, check_count
from .scene import Scene
from .shapes import Shape, tidy
from .theory.bounds import sauer
from .work import finish

PADS = (0.06, 0.025, 0.008, 0.001, 0)  # shares of the domain


def signs(labelling: int, count: int) -> str:
    return "".join("-+"[labelling >> index & 1] for index in range(count))


def number(labelling: str) -> int:
    return sum(1 << index for index, sign in enumerate(labelling) if sign == "+")


def _round(count: int, dims: int) -> Floats:
    """Points evenly spread from −1 to 1, or round a circle from its top."""
    if dims == 1:
        return np.linspace(-1, 1, count)[None] * (count > 1)
    turns = math.pi / 2 - np.arange(count) * math.tau / count
    return np.array([np.cos(turns), np.sin(turns)])


def shattered_set(scene: Scene) -> tuple[Point, ...]:
    """As many points as H can shatter, up to the limit."""
    count = min(scene.hypothesis_class.vc_dimension or MAX_SHATTERED, MAX_SHATTERED)
    domain = scene.domain
    reach = 0.3 if domain.dims == 2 else 0.42 - 0.3 / count
    shares = 0.5 + reach * _round(count, domain.dims)
    return tuple(domain.clamp(tidy(domain.at(*each), domain.size)) for each in shares.T)


class Shattering:
    """Of the scene's placed points, by its class of hypotheses.

    A class's default learner fits a sample whenever any hypothesis does, so it is the one asked.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene, self.points, self.count = scene, scene.placed_points, len(scene.placed)
        check_count("the number of placed points", self.count, most=MAX_SHATTERED)
        #: Whether each labelling is realised. The empty set realises the first.
        self.realised = self._fit(np.arange(1 << self.count), 0)[1]
        self.realised[0] = True
        self._shapes: dict[int, Shape | None] = {0: None}
        self.vc_dimension = scene.hypothesis_class.vc_dimension

    def labels(self, labellings: Any) -> Flags:
        return np.asarray(np.asarray(labellings)[..., None] >> np.arange(self.count) & 1 > 0)

    def _fit(self, labellings: Ints, pad: float) -> tuple[Hypotheses, Flags]:
        """With room of `pad` round each +; and whether each fit has the labels right."""
        scene, labels = self.scene, self.labels(labellings)
        points = self.points[:, None].repeat(len(labels), axis=1)
        given, seen = points, labels
        if pad:
            ways = (
                _round(2 if len(points) == 1 else 12, len(points)) * np.c_[list(scene.domain.size)]
            )
            given = points[..., None] + pad * ways[:, None, None] * labels[..., None]
            given, seen = given.reshape(*points.shape[:2], -1), labels.repeat(ways.shape[1], axis=1)
        learner = scene.hypothesis_class.learner("")
        found = finish(fit_all(scene, learner, given, seen, [seen.shape[1]]))
        return found, (holds(found, points) == labels).all(axis=1)

    def shapes(self, labellings: Ints) -> dict[int, Shape | None]:
        """For each of these that is realised, a shape that shows it clearly."""
        wanted = labellings[self.realised[labellings]].tolist()
        left = np.array([each for each in wanted if each not in self._shapes])
        for pad in PADS:
            if len(left):
                fits, right = self._fit(left, pad)
                pairs = zip(left.tolist(), self.scene.hypothesis_class.shapes(fits), strict=True)
                self._shapes.update(compress(pairs, right.tolist()))
                left = left[~right]
        return {each: self._shapes[each] for each in wanted}

    def to_blame(self, labelling: int) -> Flags:
        """A smallest set of points whose labels no shape has, whatever it does with the rest."""
        every = np.arange(len(self.realised))
        # Whether some shape is wrong only within each set of points.
        excused = self.realised[every ^ labelling]
        for index in range(self.count):
            pairs = excused.reshape(-1, 2, 1 << index)
            pairs[:, 1] |= pairs[:, 0]
        guilty = every[~excused[::-1]]
        return self.labels(guilty[self.labels(guilty).sum(axis=1).argmin()] if len(guilty) else 0)

    @property
    def labellings(self) -> int:
        return int(self.realised.sum())

    @property
    def shattered(self) -> bool:
        return bool(self.realised.all())

    @cached_property
    def growth(self) -> list[int]:
        """How many labellings are realised on the first 0, 1, 2, … points."""
        tables = (self.realised.reshape(-1, 1 << n) for n in range(self.count + 1))
        return [int(table.any(axis=0).sum()) for table in tables]

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab shatter --json`."""
        missing = sorted(signs(n, self.count) for n in np.flatnonzero(~self.realised).tolist())
        return {
            "points": self.count,
            "labellings": self.labellings,
            "shattered": self.shattered,
            "missing": missing,
            "growth": self.growth,
            "vc_dimension": self.vc_dimension,
            "sauer": sauer(self.count, self.vc_dimension),
        }


_kept = lru_cache(maxsize=2)(Shattering)  # the stage and the chart beside it both ask


def shatter(scene: Scene) -> Shattering:
    """What the scene's class of hypotheses can do with its placed points."""
    return _kept(scene.replace(labelling=""))
