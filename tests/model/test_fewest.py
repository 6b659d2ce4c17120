"""The learners `erm` against enumeration, the two risks, and their bounds."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from pac_model import Box, InputError, Points, Run, arrays, curve, dumps, load, sweep, trials
from pac_model.concepts.fewest import box
from pac_model.error import target_risk
from pac_model.guarantee import gap_bound, guarantee
from pac_model.sweeps import held_out_k
from pac_model.work import finish
from tests.scenes import rectangle, seeds, threshold

TICKS = 10  # tenths are not floats, so points that are in line are only nearly so


def sets_of(name, k, grid):
    """Every set that the class cuts from points with whole coordinates, and perhaps twice."""
    x, y = grid[0], grid[-1]
    spans = [(a, b) for a in range(TICKS + 1) for b in range(a, TICKS + 1)]
    yield x < 0
    if name == "threshold":
        yield from (x >= c for c in range(TICKS + 1))
    elif name == "intervals":
        for cuts in itertools.combinations_with_replacement(range(TICKS + 2), 2 * k):
            yield np.searchsorted(cuts, x, "right") % 2 == 1
    elif name == "disc":
        squares = (x - 5) ** 2 + (y - 5) ** 2
        yield from (squares <= most for most in squares)
    elif name == "rectangle":
        for (a, b), (c, d) in itertools.product(spans, repeat=2):
            yield (a <= x) & (x <= b) & (c <= y) & (y <= d)
    else:  # a little either side of the direction between each two points
        for (dx, dy), turn in itertools.product(np.ndindex(2 * TICKS + 1, 2 * TICKS + 1), (-1, 1)):
            dx, dy = dx - TICKS, dy - TICKS
            levels = 1000 * (dx * y - dy * x) + turn * (dx * x + dy * y)
            yield from levels >= np.unique(levels)[:, None]


@pytest.mark.parametrize("name", ["threshold", "intervals", "disc", "rectangle", "halfplane"])
@given(seeds)
def test_no_hypothesis_makes_fewer_mistakes(name, seed):
    rng, scene = np.random.default_rng(seed), load(name)
    places = rng.integers(0, rng.choice([4, 11]), (scene.domain.dims, rng.integers(1, 40)))
    k, flips = 1 + seed % 2, rng.choice([0.05, 0.5])
    scene = scene.replace(learner="erm", k=k if name == "intervals" else None, m=seed % 45)
    density = [Points.of(places / TICKS)]
    scene = scene.replace(density=density, noise_positive=flips, noise_negative=flips, seed=seed)
    run = Run(scene)
    sets = np.array(list(sets_of(name, k, np.rint(run.points * TICKS).astype(int))))
    assert run.mistakes == (sets != run.labels).sum(axis=1).min()
    assert name != "intervals" or not run.hypothesis or run.hypothesis.pieces <= k


def test_the_heaviest_box_among_many_columns():
    for seed in range(6):
        run = Run(
            rectangle(learner="erm", m=160, seed=seed, noise_positive=0.3, noise_negative=0.3)
        )
        rows, weights = run.points[1].argsort().argsort(), np.where(run.labels, 1, -1)
        order, best = run.points[0].argsort(), 0
        for bottom in range(160):
            within = (rows[order] >= bottom) & (rows[order] <= np.arange(bottom, 160)[:, None])
            sums = np.pad((weights[order] * within).cumsum(axis=1), ((0, 0), (1, 0)))
            best = max(best, (sums - np.minimum.accumulate(sums, axis=1)).max())
        assert run.mistakes == run.positives - best


def test_an_edge_lies_halfway_to_the_next_sample_or_on_the_domains():
    def fit(scene, *placed):
        return Run(scene.replace(learner="erm", m=0, placed=placed)).summary()["hypothesis"]

    assert fit(threshold(0.5), (0.25,), (0.625,)) == {"c": 0.4375}
    assert fit(threshold(0.5), (0.625,)) == {"c": 0}
    assert fit(rectangle(), (0.5, 0.5), (0.125, 0.875)) == {"x": [0.3125, 1], "y": [0, 0.6875]}
    assert fit(load("disc"), (0.5, 0.75), (0.5, 1))["radius"] == 0.375
    assert fit(load("three-intervals"), (0.125,), (0.25,)) == {"intervals": [[0, 0.1875]]}


def test_the_limit_on_m_is_named():
    assert "format = 2" in dumps(rectangle(learner="erm", m=5000))
    with pytest.raises(InputError, match="at most 5,000 with the learner erm"):
        rectangle(learner="erm", m=5001)


def test_risk_is_the_chance_of_disagreeing_with_a_fresh_label():
    scene = rectangle(m=12, noise_positive=0.3, noise_negative=0.1, learner="erm")
    scene = scene.replace(test_density=load("rectangle").density)
    run, fresh = Run(scene), Run(scene.replace(density=scene.test_density, learner="", m=10**6))
    assert run.risk == approx((run.predict(fresh.points) != fresh.labels).mean(), abs=0.002)
    assert run.empirical_risk == float(Fraction(run.mistakes, 12))
    assert Run(scene.replace(m=0)).empirical_risk is None


def test_the_bounds_and_where_they_hold():
    noisy, homework = (
        threshold(0.5, m=1500, learner="erm", noise_positive=0.1),
        load("three-intervals"),
    )
    assert (gap_bound(noisy), gap_bound(homework)) == approx((0.2570471031, 0.4944383073))
    assert guarantee(noisy).sample_size == 81_945
    assert guarantee(noisy.replace(noise_positive=0)).sample_size == 37
    assert guarantee(rectangle(learner="erm")).sample_size == 2248
    assert guarantee(noisy.replace(noise_negative=0.5)).sample_size is None
    assert guarantee(homework.replace(k=2)).sample_size is None and gap_bound(homework.replace(k=2))
    shifted = noisy.replace(test_density=load("threshold").density)
    for scene in (shifted, noisy.replace(m=0), noisy.replace(placed=[(0.2,)]), load("convex")):
        assert Run(scene).summary()["gap_bound"] is None
    found = curve(load("halfplane").replace(learner="erm", noise_positive=0.1))
    assert (found.runs, found.m[-1]) == (100, 200) and 10 <= len(found.m) <= 13


def test_the_homework():
    scene = load("three-intervals")
    found = sweep(scene, "k", range(1, 11), 400)
    assert target_risk(scene) == approx(0.16)
    expected = [0.3896, 0.2695, 0.1584, 0.1533, 0.1438]
    assert found.empirical_risk[[0, 1, 2, 4, 9]] == approx(expected, abs=0.002)
    assert found.risk.argmin() == 2


@pytest.mark.parametrize(
    ("name", "over"),
    [("three-intervals", "k"), ("intervals", "k")]
    + [(name, "m") for name in ("three-intervals", "hole", "disc", "halfplane", "convex")],
)
def test_a_sweep_is_the_runs_one_at_a_time(name, over):
    scene = load(name).replace(m=60, noise_negative=0.2, placed=[load(name).domain.centre])
    found = sweep(scene, over, [7, 1, 30], 5)
    for (row, value), column in itertools.product(enumerate(found.values), range(5)):
        run = Run(scene.replace(**{over: value}, run=column))
        own = [table[row, column] for table in (found.empirical_risks, found.risks, found.errors)]
        assert own == approx([run.empirical_risk, run.risk, run.error], abs=1e-12)
    assert found.error[0] == approx(trials(scene.replace(**{over: 7}), 5).errors.mean())


def test_a_held_out_fifth_chooses_k():
    for number in range(5):
        scene = load("three-intervals").replace(m=100, run=number)
        whole = Run(scene)
        fits = (Run(scene.replace(m=80, k=k)) for k in range(1, 9))
        wrong = [(fit.predict(whole.points) != whole.labels)[80:].sum() for fit in fits]
        assert finish(held_out_k(scene, range(1, 9))) == 1 + np.argmin(wrong)


@pytest.mark.parametrize(
    ("over", "values", "cause"),
    [("k", [1], "k counts intervals"), ("m", [-1], "m must be"), ("m", [], "number of values")],
)
def test_a_bad_sweep_is_refused(over, values, cause):
    with pytest.raises(InputError, match=cause):
        sweep(rectangle(target=Box.of((0, 1), (0, 0.5))), over, values)


@pytest.mark.parametrize("name", ["threshold", "three-intervals", "rectangle", "halfplane"])
def test_what_is_remembered_from_the_last_fit_changes_no_result(name, monkeypatch):
    start = load(name).replace(learner="erm", m=60, noise_negative=0.2)
    changes = [{}, {"noise_positive": 0.4}, {"seed": 7}, {"m": 59}, {}]
    found = [Run(start.replace(**change), charted=True).summary() for change in changes]
    monkeypatch.setattr(arrays, "MOST_REMEMBERED", -1)
    assert found == [Run(start.replace(**change), charted=True).summary() for change in changes]


@given(seeds)
def test_the_heaviest_box_is_the_same_however_often_its_columns_are_halved(seed):
    rng = np.random.default_rng(seed)
    points, labels = rng.integers(0, 25, (2, 60)) / 25, np.append(True, rng.random(59) < 0.5)
    whole = box.heaviest_box(points, labels)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(box, "AT_ONCE", 200)
        assert np.array_equal(box.heaviest_box(points, labels), whole)
