"""Discs round a known centre."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from ..arrays import Flags, Floats, Point
from ..limits import MAX_COORDINATE, TIE, InputError
from ..ragged import Samples
from ..shapes import Box, Shape, tidy
from ..shapes.convex import slack_in
from ..shapes.disc import Disc, Discs, Ring, distances
from ..theory.bounds import StripProof, all_miss
from ..theory.powers import Chances, power_sum
from ..theory.sides import Probe, Side
from ..theory.strips import Rooms, strips
from ..toml_table import TomlTable
from .concept import ConceptClass, covers_domain, flat_corners
from .fewest.line import ranked
from .learner import SORTING, Cover, Learner, Problem, together

if TYPE_CHECKING:
    from ..densities import Mixture

PROOF = StripProof(1, 1, False, all_miss)


@lru_cache(maxsize=4)
def _atoms_inward(density: Mixture, disc: Disc) -> tuple[Floats, Floats]:
    """The depths of the point masses in a disc, rising, and the mass up to each."""
    at, masses = density.atoms
    if not len(masses):
        return masses, np.zeros(1)
    held = disc.contains(at)
    depths = -distances(at.compress(held, axis=1), disc.centre)
    order = depths.argsort()
    # A disc holds what is within its slack, so masses that close to one rim count as on it.
    depths, sums = (
        depths.take(order),
        masses.compress(held).take(order).astype(np.longdouble).cumsum(),
    )
    last = np.diff(depths, append=np.inf) > float(disc.slack.min())
    return depths[last], np.append(0, sums[last]).astype(float)


@dataclass(frozen=True)
class Rim(Side):
    """The one side of a disc. The further a sample is from the centre, the less its depth."""

    centre: Point = ()
    upright = False

    def depths(self, points: Floats) -> Floats:
        return -distances(points, self.centre)

    def within(self, points: Floats, depth: float, *, closed: bool) -> Flags:
        return self.depths(points) <= depth if closed else self.depths(points) < depth

    def span(self, room: Disc) -> tuple[float, float]:
        return -room.radius - 2 * math.hypot(*room.slack[:, 0]), 0.0

    def jumps(self, density: Mixture, room: Disc) -> Floats:
        return -_atoms_inward(density, room)[0][::-1]

    def cut(self, room: Disc, depth: float) -> Ring:
        return Ring(room, -depth + 0.0)

    @staticmethod
    def weigh(density: Mixture, probes: list[Probe]) -> Floats:
        ((_, room, depths),) = probes
        radii = np.minimum([room.radius, *(-depth for depth in depths)], room.radius)
        smooth = density.weigh(Discs(room.centre, radii, density.domain).circles())
        at, sums = _atoms_inward(density, room)
        return np.asarray(
            np.maximum(smooth[0] - smooth[1:], 0) + sums[np.searchsorted(at, depths, "right")]
        )

    def floors(self, lo: Floats, hi: Floats, room: Any) -> Floats:
        centre = np.array(self.centre)[:, None]
        farthest = distances(np.maximum(hi - centre, centre - lo), (0, 0))
        if not isinstance(room, Disc):
            return np.asarray(-farthest)
        outer = -self.span(room)[0]
        nearest = distances(np.minimum(np.maximum(centre, lo), hi), self.centre)
        return np.where(nearest <= outer, -np.minimum(farthest, outer), np.inf)


class DiscsAround(ConceptClass):
    name = noun = "disc"
    dims, vc_dimension, strip_proof = 2, 1, PROOF
    shape_type, keys = Disc, ("centre", "center", "radius")

    def __init__(self, centre: Point) -> None:
        self.centre, self.sides = centre, (Rim("rim", 0, -1, True, centre),)
        cover = Cover(all_miss, self._exact_failure, with_hidden_positives=True)
        tightest = Learner("tightest", self._fit, self._out_to, cover=cover, grows=True)
        self.learners = tightest, together("erm", self._fewest, **SORTING)

    def _reach(self, domain: Box) -> float:
        return float(distances(domain.outline()[0], self.centre).max())

    def _fewest(self, samples: Samples, domain: Box) -> Discs:
        """Ties go to the least radius. No disc parts two distances that are within its slack."""
        slack, radii = 4 * math.hypot(*slack_in(domain)[:, 0]), []
        apart, reach = distances(samples.points, self.centre), self._reach(domain)
        for each in ranked(apart, samples.labels, samples.sizes, slack):
            cuts = each.sums.argmax(axis=1)[:, None]
            radii.append(np.where(cuts, each.edges(cuts, 0, reach)[1], -1)[:, 0])
        return Discs(self.centre, np.concatenate(radii), domain)

    def _out_to(self, extremes: Floats, domain: Box) -> Discs:
        return Discs(self.centre, -extremes[0] + 0.0, domain)

    def _fit(self, points: Floats, labels: Flags, domain: Box) -> Disc | None:
        farthest = distances(points.compress(labels, axis=1), self.centre).max(initial=-1)
        return self._out_to(np.array([[-farthest]]), domain).shape(0)

    def _exact_failure(self, problem: Problem) -> list[Chances]:
        """A run fails just if it misses the thinnest ring that holds more than ε."""
        density, rooms = problem.density, self.rooms(problem.target, problem.density.domain)
        if not len(density.atoms[1]):  # then that ring holds just ε, wherever it lies
            can_fail, mass = density.mass(problem.target) > problem.epsilon + TIE, problem.visible
        else:
            (ring,) = strips(rooms, density, problem.epsilon + 2 * TIE)
            can_fail, mass = bool(ring.region), ring.mass * problem.visible / problem.epsilon
        return [power_sum(np.ones(1), np.array([mass]))] * can_fail

    def fitted(self, k: int | None, target: Shape | None, domain: Box | None) -> DiscsAround:
        super().fitted(k, target, domain)
        known = target.centre if isinstance(target, Disc) else domain.centre if domain else None
        return _around(known) if known else self

    def member(self, target: Shape, domain: Box) -> Disc | None:
        if isinstance(target, Disc):
            return target
        if covers_domain(target, domain):
            return Disc(self.centre, self._reach(domain), domain=domain)
        corners = flat_corners(target, domain)
        a_point = corners is not None and corners.T.tolist() == [list(self.centre)]
        return Disc(self.centre, 0.0, domain=domain) if a_point else None

    def rooms(self, target: Disc, domain: Box) -> Rooms:
        return ((self.sides[0], target),)

    def as_target(self, disc: Any, domain: Box) -> Disc:
        if not isinstance(disc, Disc):
            raise InputError("target must be a disc, such as {'centre': [0.5, 0.5], 'radius': 0.3}")
        if not domain.covers(Box(disc.centre, disc.centre)):
            raise InputError(f"target.centre must lie in the domain, {domain}")
        if not 0 <= disc.radius <= MAX_COORDINATE:
            raise InputError(f"target.radius must be 0 or more, not {disc.radius:g}")
        return disc if disc.domain == domain else Disc(disc.centre, disc.radius, domain=domain)

    def read(self, table: TomlTable, domain: Box) -> Disc:
        table.allow(*self.keys)
        if "centre" in table and "center" in table:
            raise InputError(f"{table.path}centre is given twice, once as center")
        centre = table.point("center" if "center" in table else "centre", 2)
        return Disc(centre, table.number("radius"), domain=domain)

    def write(self, shape: Disc) -> dict[str, Any]:
        return {"centre": list(shape.centre), "radius": shape.radius}

    def read_answer(self, answer: dict[str, Any], domain: Box) -> Disc | None:
        x, y = map(float, answer["center"] if "center" in answer else answer["centre"])
        if not math.isfinite(x + y) or math.isnan(radius := float(answer["radius"])):
            raise ValueError
        return Discs((x, y), np.array([min(radius, MAX_COORDINATE)]), domain).shape(0)

    def random_target(self, like: Shape, points: Floats, domain: Box, rng: Generator) -> Disc:
        middle = np.quantile(points, rng.uniform(0.35, 0.65), axis=1)
        centre = domain.clamp(tidy(middle, domain.size))
        radius = np.quantile(distances(points, centre), rng.uniform(0.3, 0.7))
        return Disc(
            centre, float(radius + rng.uniform(0.01, 0.04) * min(domain.size)), domain=domain
        )

    def around(self, middle: Box, cut: Point, domain: Box) -> Disc:
        return Disc(middle.centre, max(middle.size) / 2, domain=domain)

    def first_guess(self, like: Shape, domain: Box) -> Disc:
        """The learner knows the centre, and so does its rival."""
        assert isinstance(like, Disc)
        return Disc(like.centre, min(domain.size) / 10, domain=domain)

    def densities(self, domain: Box) -> dict[str, Any]:
        from ..densities.presets import bell

        return {"Aside": (bell(domain, (0.33, 0.6), (0.15, 0.15)),)}


_around = lru_cache(maxsize=16)(DiscsAround)
CLASS = _around((0.5, 0.5))
