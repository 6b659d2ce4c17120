"""Convex polygons, which no number of samples learns on every density."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from ..arrays import Floats, Point
from ..limits import InputError, check_count
from ..ragged import Samples
from ..shapes import Box, Shape, tidy
from ..shapes.hulls import hulls
from ..shapes.polygon import MOST_VERTICES, Polygon, Polygons
from ..toml_table import TomlTable
from .concept import ConceptClass, flat_corners, random_box
from .learner import together

ON_THE_CIRCLE = 120


def _tightest(samples: Samples, domain: Box) -> Polygons:
    return Polygons(hulls(*samples.labelled(True), samples.count), domain)


def _on_an_ellipse(box: Box, turns: Floats, domain: Box) -> Floats:
    shares = (1 + np.array([np.cos(turns), np.sin(turns)]).T) / 2
    return np.array([domain.clamp(tidy(box.at(*each), domain.size, 7)) for each in shares]).T


class ConvexPolygons(ConceptClass):
    name, noun, dims, vc_dimension = "convex", "convex polygon", 2, None
    shape_type, keys = Polygon, ("vertices",)
    learners = (together("tightest", _tightest, grows=True, quick_up_to=(100_000, 100_000)),)

    def member(self, target: Shape, domain: Box) -> Polygon | None:
        if isinstance(target, Polygon):
            return target
        corners = flat_corners(target, domain)
        return None if corners is None else Polygon.around(corners, domain)

    def as_target(self, target: Any, domain: Box) -> Polygon:
        """Also takes a list of points."""
        if not isinstance(target, Polygon):
            target = self.read(TomlTable({"vertices": np.asarray(target).tolist()}), domain)
        if target.pieces < 3:
            raise InputError("target.vertices must not all lie in one line")
        if not domain.contains(target.corners).all():
            raise InputError(f"target.vertices must lie in the domain, {domain}")
        return target if target.domain == domain else Polygon(target.vertices, domain=domain)

    def read(self, table: TomlTable, domain: Box) -> Polygon:
        table.allow(*self.keys)
        points = table.points("vertices", 2)
        check_count("the number of vertices", points.shape[1], least=3, most=MOST_VERTICES)
        return Polygon.around(points, domain)

    def write(self, shape: Polygon) -> dict[str, Any]:
        return {"vertices": list(map(list, shape.vertices))}

    def read_answer(self, answer: dict[str, Any], domain: Box) -> Polygon | None:
        points = np.array(answer["vertices"], dtype=float)
        if points.size and (points.shape[1:] != (2,) or not np.isfinite(points).all()):
            raise ValueError
        return Polygon.around(points.T, domain) if points.size else None

    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> Polygon:
        sides, middle = min(like.pieces, 8), random_box(points, domain, rng)
        grown = (
            (lo - (hi - lo) / 5 - span / 50, hi + (hi - lo) / 5 + span / 50)
            for (lo, hi), span in zip(middle.ranges, domain.size, strict=True)
        )
        turns = (np.arange(sides) + rng.uniform(0, 0.5, sides) + rng.random()) * math.tau / sides
        return Polygon.around(
            _on_an_ellipse(Box.of(*grown).meet(domain) or domain, turns, domain), domain
        )

    def around(self, middle: Box, cut: Point, domain: Box) -> Polygon:
        box, turns = middle if all(middle.size) else domain, (np.arange(5) + 0.25) * math.tau / 5
        return Polygon.around(_on_an_ellipse(box, turns, domain), domain)

    def first_guess(self, like: Shape, domain: Box) -> Polygon:
        turns = np.arange(like.pieces) * math.tau / like.pieces
        return Polygon.around(
            _on_an_ellipse(domain.part(*[(0.35, 0.65)] * 2), turns, domain), domain
        )

    def densities(self, domain: Box) -> dict[str, Any]:
        from ..densities import Points

        turns = np.arange(ON_THE_CIRCLE) * math.tau / ON_THE_CIRCLE
        return {
            "Circle": (Points.of(_on_an_ellipse(domain.part(*[(0.2, 0.8)] * 2), turns, domain)),)
        }


CLASS = ConvexPolygons()
