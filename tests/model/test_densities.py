"""One contract for every kind of part."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from pac_model import Box, Cells, Gaussian, InputError, Points, Uniform
from pac_model.densities import Mixture
from pac_model.densities.paint import Canvas
from pac_model.densities.part import Ladder, cumulate
from pac_model.sampling import streams
from tests.scenes import LINE, SQUARE

RNG = np.random.default_rng(0)
CASES = {
    "box": [Uniform(Box.of((-1, 0.5), (0.2, 0.9)))],
    "bell": [Gaussian((0.3, 0.6), (0.2, 0.1))],
    "tilted bell": [Gaussian((0.8, 0.1), (0.3, 0.2), 0.7)],
    "ridge": [Gaussian((0.5, 0.9), (0.3, 0.4), -0.9999)],
    "bell far outside": [Gaussian((1.9, 0.5), (0.3, 0.2), 0.3)],
    "points": [Points.of([[0.2, 0.2, 1, 3], [0.5, 0.7, 0, 0.5]], [1, 2, 3, 4])],
    "many tied points": [Points.of(RNG.integers(0, 41, (2, 5000)) / 40, RNG.random(5000))],
    "cells": [Cells.of(Box.of((-0.2, 0.9), (0.1, 1.3)), RNG.integers(0, 3, (7, 5)))],
    "line box": [Uniform(Box.of((0.5, 4)))],
    "line bell": [Gaussian((-0.5,), (0.2,))],
    "line points": [Points.of([[0, 0.5, 0.5, 1]])],
    "line cells": [Cells.of(LINE, [0, 3, 0, 1])],
}
CASES["mixture"] = [*CASES["box"], *CASES["tilted bell"], *CASES["points"], *CASES["cells"]]


@pytest.fixture(params=CASES)
def density(request):
    return Mixture(tuple(CASES[request.param]), LINE if "line" in request.param else SQUARE)


def random_boxes(dims, count):
    return np.sort(np.random.default_rng(1).integers(0, 41, (2, dims, count)) / 40, axis=0)


def test_the_domain_has_mass_one(density):
    assert density.mass(density.domain) == approx(1, abs=1e-12)
    assert density.masses(density.domain.array[::-1]) == [0]


def test_mass_adds_up_across_a_cut(density):
    boxes = random_boxes(density.domain.dims, 200)
    left, right = boxes.copy(), boxes.copy()
    left[1, 0] = np.minimum(boxes[1, 0], 0.5)
    right[0, 0] = np.maximum(boxes[0, 0], np.nextafter(0.5, 1))
    assert density.masses(left) + density.masses(right) == approx(density.masses(boxes), abs=1e-10)


def test_the_sampler_draws_from_the_same_density(density):
    count, dims = 200_000, density.domain.dims
    points = density.place(streams.uniform(streams.Stream(1, 0).words(0, 1, 0, count), dims))
    assert density.domain.contains(points).all()
    boxes = random_boxes(dims, 60)
    seen = np.array([Box.first(boxes[:, :, [k]]).contains(points).mean() for k in range(60)])
    masses = density.masses(boxes)
    assert (np.abs(seen - masses) <= 4.5 * np.sqrt(masses * (1 - masses) / count) + 1e-5).all()


def test_the_extreme_random_words_give_points_in_the_domain(density):
    words = np.array([0, 2**64 - 1, 2**32 - 1, 2**64 - 2**32], dtype=np.uint64)
    assert density.domain.contains(density.place(streams.uniform(words, density.domain.dims))).all()


def test_the_picture_holds_all_the_mass(density):
    smooth = density.heights(density.domain, 256).mean()
    assert smooth + density.atoms[1].sum() == approx(1, abs=0.01)


@pytest.mark.parametrize("name", ["tilted bell", "ridge", "bell far outside"])
def test_the_tabulated_marginal_inverts_the_exact_one(name):
    density, u = Mixture(tuple(CASES[name]), SQUARE), np.linspace(1e-4, 1 - 1e-4, 501)
    boxes = SQUARE.array.repeat(len(u), axis=2)
    boxes[1, 0] = density.place(np.array([u, u]))[0]
    assert density.masses(boxes) == approx(u, abs=1e-9)


def test_gaussian_mass_against_scipy():
    part, boxes = Gaussian((0.5, 0.25), (0.2, 0.3), -0.8), random_boxes(2, 20)
    normal = stats.multivariate_normal(part.mean, [[0.04, -0.048], [-0.048, 0.09]], seed=0)
    assert part.mass(boxes) == approx(normal.cdf(boxes[1].T, lower_limit=boxes[0].T), abs=1e-5)


def test_point_masses_against_plain_sums():
    (part,), boxes = CASES["many tied points"], random_boxes(2, 100)
    sums = [part.weights[Box.first(boxes[:, :, [k]]).contains(part.at)].sum() for k in range(100)]
    assert part.mass(boxes) == approx(np.array(sums) / part.weights.sum(), abs=1e-14)


def test_points_glide_as_a_gaussian_moves_and_tilts():
    u = np.random.default_rng(2).uniform(0.001, 0.999, (2, 2000))
    before = Mixture((Gaussian((0.5, 0.5), (0.2, 0.2)),), SQUARE).place(u)
    after = Mixture((Gaussian((0.501, 0.5), (0.2, 0.2), 0.002),), SQUARE).place(u)
    assert 0 < np.abs(after - before).max() < 0.003


def test_a_density_almost_wholly_outside_is_refused():
    with pytest.raises(InputError, match="thousandth"):
        Mixture((Gaussian((5, 5), (0.1, 0.1)),), SQUARE)


def test_painted_mass_is_exactly_its_levels():
    canvas = Canvas.of(Mixture((Uniform(SQUARE),), SQUARE)).cleared()
    assert canvas.parts() == ()
    canvas = canvas.brushed([(0.2, 0.2), (0.7, 0.4)], 0.1, erase=False)
    canvas = canvas.brushed([(0.4, 0.3), (0.4, 0.3)], 0.05, erase=True)
    painted = Mixture(canvas.parts(), SQUARE)
    assert painted.mass(Box.of((0, 0.5), (0, 1))) == approx(
        canvas.levels[:32].sum() / canvas.levels.sum()
    )
    assert painted.mass(Box.of((0.39, 0.41), (0.29, 0.31))) == 0


def test_a_ladder_finds_the_step_that_a_search_does():
    rng = np.random.default_rng(0)
    ends = cumulate(rng.random(500) ** 8 * (rng.random(500) < 0.7))
    u = np.concatenate([rng.random(5000), ends[ends < 1], np.nextafter(ends[ends > 0], 0)])
    assert np.array_equal(Ladder(ends).step(u), np.searchsorted(ends, u, side="right") - 1)


@pytest.mark.parametrize("rho", [0.3, -0.31, 0.6, 0.8, -0.925, 0.93])
def test_the_quick_way_to_weigh_a_tilted_bell_agrees_with_owens_formula(rho):
    bell, rng = Gaussian((0.1, -0.2), (1, 2), rho), np.random.default_rng(0)
    boxes = np.sort(rng.normal(0, 1, (2, 2, 3000)) * rng.choice([0.3, 3, 15], (2, 2, 3000)), axis=0)
    density = Mixture((bell,), Box.of((-99, 99), (-99, 99)))
    assert density.masses(boxes) == approx(bell.mass(boxes), abs=2e-15)


@pytest.mark.parametrize(("dims", "bits"), [(1, 9), (1, 11), (2, 6), (2, 7), (2, 8)])
def test_a_words_cell_is_the_one_that_its_numbers_lie_in(dims, bits):
    words = streams.Stream(0, streams.POINTS).words(0, 100, 0, 16)
    places = (streams.uniform(words, dims) * 2**bits).astype(int)
    wanted = np.ravel_multi_index(tuple(places), [2**bits] * dims)
    assert np.array_equal(streams.cells(words, dims, bits), wanted)
