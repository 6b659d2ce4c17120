"""The learners of discs, half-planes and polygons, their bounds, and when a target lies in H."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from pytest import approx
from scipy import stats
from sklearn.svm import SVC

from pac_model import Box, InputError, Points, Run, Scene, bound, curve, load, loads, trials
from pac_model.concepts.halfplane import margin
from pac_model.guarantee import guarantee
from tests.model.test_shapes import DISC, HALF, TRIANGLE
from tests.scenes import LINE, SQUARE, rectangle, seeds, threshold


def test_sample_sizes():
    sizes = (bound(name, 0.1, 0.05) for name in ("disc", "halfplane", "convex"))
    found = [(each.sample_size, each.worst_case, each.any_consistent) for each in sizes]
    assert found == [(30, 29, 562), (1686, None, 1686), (None, None, None)]


def test_a_discs_ring_and_its_chance_of_failure():
    scene = Scene("disc", SQUARE, DISC, m=20)
    (ring,) = Run(scene).summary()["strips"]
    assert (ring["side"], ring["mass"]) == ("rim", approx(0.1))
    assert ring["edge"] == approx(np.sqrt(0.09 - 0.1 / np.pi))
    for flips in (0, 0.3):
        found = curve(scene.replace(noise_positive=flips))
        assert found.exact and found.failure == approx((1 - 0.1 * (1 - flips)) ** found.m)
    assert guarantee(scene.replace(noise_positive=0.5)).sample_size == 60
    assert guarantee(scene.replace(noise_negative=0.01)).sample_size is None


def test_a_hull_on_a_circle_holds_only_what_was_drawn():
    scene = load("circle-of-masses").replace(m=90)
    run, count = Run(scene), len(scene.mixture.atoms[1])
    assert run.error == approx(1 - len(set(map(tuple, run.points.T))) / count)
    assert trials(scene, 400).errors.mean() == approx((1 - 1 / count) ** 90, abs=0.005)
    assert guarantee(scene).sample_size is None and curve(scene, 20).m[-1] == 200


def test_a_hulls_mean_error_in_a_triangle():
    positives = np.arange(121)
    harmonic = np.append(0, np.cumsum(1 / positives[1:]))
    missed = np.where(positives, 2 * harmonic / (positives + 1), 1)
    expected = 0.245 * missed @ stats.binom.pmf(positives, 120, 0.245)
    many = trials(Scene("convex", SQUARE, TRIANGLE, m=120), 20_000)
    assert many.errors.mean() == approx(expected, abs=4 * stats.sem(many.errors))


@given(seeds)
def test_hulls_agree_with_shapely(seed):
    rng = np.random.default_rng(seed)
    atoms = Points.of(rng.integers(0, 9, (2, rng.integers(1, 30))) / 8)
    whole = {"vertices": SQUARE.outline()[0].T.tolist()}
    run = Run(Scene("convex", SQUARE, whole, density=(atoms,), m=int(rng.integers(1, 40))))
    theirs = shapely.get_coordinates(shapely.multipoints(run.points.T).convex_hull)
    assert sorted(run.hypothesis.vertices) == sorted(set(map(tuple, theirs.tolist())))


@pytest.mark.parametrize("seed", range(12))
def test_the_widest_margin_is_a_support_vector_machines(seed):
    domain, scale = Box.of((0, 250_000), (0, 0.001)), np.array([250_000, 0.001])
    target = {"normal": (np.array([1, 2]) / scale).tolist(), "offset": 1.4}
    run = Run(Scene("halfplane", domain, target, m=25, seed=seed))
    machine = SVC(kernel="linear", C=1e9, tol=1e-8).fit(run.points.T / scale, run.labels)
    ours = np.append(run.hypothesis.normal * scale, -run.hypothesis.offset)
    theirs = np.append(machine.coef_, machine.intercept_)
    assert ours / np.hypot(*ours[:2]) == approx(theirs / np.hypot(*theirs[:2]), abs=1e-4)
    assert sorted(margin(run.hypothesis, run.points, run.labels)[1]) == sorted(machine.support_)


def test_the_widest_margin_where_no_line_parts_the_sample():
    def fit(points, labels):
        learner = Scene("halfplane", SQUARE, HALF).chosen_learner
        return learner.fit(np.array(points, float).T, np.array(labels, bool), SQUARE)

    line = fit([(0.1, 0.5), (0.9, 0.5), (0.3, 0.5)], [1, 1, 0])
    assert (*line.normal, line.offset) == approx((1, 0, 0.4))
    assert fit([(0.1, 0.5), (0.9, 0.5), (0.5, 0.5)], [1, 1, 0]) is None
    assert fit([(0.1, 0.5)], [0]) is None
    assert fit([(0.1, 0.5)], [1]).contains(SQUARE.outline()[0]).all()


def plane(concept, **target):
    return Scene(concept, SQUARE, target)


@pytest.mark.parametrize(
    ("scene", "holders"),
    [
        (rectangle(), "rectangle convex"),
        (rectangle(hole=Box.of((0.4, 0.5), (0.4, 0.5))), ""),
        (rectangle(target=Box.of((0.3, 1), (0, 1))), "rectangle halfplane convex"),
        (rectangle(target=SQUARE), "rectangle disc halfplane convex"),
        (plane("disc", **DISC), "disc"),
        (plane("disc", centre=[0.2, 0.2], radius=5), "rectangle disc halfplane convex"),
        (plane("halfplane", **HALF), "halfplane convex"),
        (plane("halfplane", normal=[0, -3], offset=-1), "rectangle halfplane convex"),
        (plane("convex", **TRIANGLE), "convex"),
        (plane("convex", vertices=[[0, 0], [0.7, 0], [0, 0.3]]), "halfplane convex"),
        (threshold(0.3), "threshold intervals"),
        (Scene("intervals", LINE, [[0.3, 1]]), "threshold intervals"),
        (Scene("intervals", LINE, [[0.3, 0.9]]), "intervals"),
    ],
)
def test_a_bound_is_shown_only_if_the_target_lies_in_h(scene, holders):
    names = "threshold intervals" if scene.domain.dims == 1 else "rectangle disc halfplane convex"
    for name in names.split():
        paired = scene.replace(hypotheses=name)
        assert (not paired.misfit) == (name in holders), name
        assert bool(guarantee(paired).sample_size) == (name in holders and name != "convex")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('concept = "disc"\n[target]\ncentre = [2, 0]\nradius = 1', "centre must lie in"),
        ('concept = "disc"\n[target]\ncenter = [0, 0]\nradius = -1', "radius must be 0 or more"),
        ('concept = "halfplane"\n[target]\nnormal = [0, 0]\noffset = 0', "normal must not be"),
        ('concept = "halfplane"\n[target]\nnormal = [1, 0]\noffset = 2', "holds no point"),
        ('concept = "convex"\n[target]\nvertices = [[0, 0], [1, 1], [0.5, 0.5]]', "one line"),
        ('concept = "convex"\n[target]\nvertices = [[0, 0], [1, 1]]', "from 3 to 100"),
        ('concept = "threshold"\nhypotheses = "disc"\n[target]\nc = 0.5', "hypotheses must be"),
    ],
)
def test_a_bad_target_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        loads(f"format = 2\n{text}")


@pytest.mark.parametrize("name", ["disc", "halfplane", "convex"])
def test_errors_are_the_same_when_worked_out_in_steps(name, monkeypatch):
    whole = trials(scene := load(name).replace(m=12), 60).errors
    monkeypatch.setattr("pac_model.error.effort", lambda _: 3000)
    assert trials(scene, 60).errors.tolist() == whole.tolist()
