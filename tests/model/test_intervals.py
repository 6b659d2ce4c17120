"""What is particular to unions of intervals. tests/contract has the rest."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from pac_model import (
    Box,
    InputError,
    Points,
    Run,
    Scene,
    Uniform,
    bound,
    curve,
    dumps,
    loads,
    trials,
)
from pac_model.error import split_errors
from pac_model.guarantee import guarantee, probabilities
from tests.scenes import LINE, SQUARE, random_scene, seeds

THREE = [[0, 0.2], [0.4, 0.6], [0.8, 1]]


def intervals(target, **fields):
    return Scene("intervals", LINE, target, **fields)


def by_the_definition(x, labels, k):
    values = sorted(set(x))
    stretches = itertools.groupby(values, lambda v: labels[x == v].any())
    found = [[(own := list(group))[0], own[-1]] for positive, group in stretches if positive]
    while len(found) > k:
        gaps = [round(b[0] - a[1], 9) for a, b in itertools.pairwise(found)]
        at = gaps.index(min(gaps))
        found[at : at + 2] = [[found[at][0], found[at + 1][1]]]
    return {"intervals": found} if found else None


@given(seeds)
def test_the_tightest_fit_with_ties_and_conflicting_labels(seed):
    grid = Points.of([np.arange(21) / 20])
    scene = intervals(THREE, density=[grid], noise_positive=0.4, noise_negative=0.2, seed=seed)
    scene = scene.replace(k=1 + seed % 5, m=seed % 31)
    for number, hypothesis in enumerate(trials(scene, 6).hypotheses):
        run = Run(scene.replace(run=number))
        assert run.summary()["hypothesis"] == by_the_definition(run.points[0], run.labels, scene.k)
        assert hypothesis == run.hypothesis


@given(seeds)
def test_errors_against_plain_sums_over_pairs_of_intervals(seed):
    base, rng = random_scene(seed, dims=1), np.random.default_rng(seed)
    (start, end), density = base.domain.ranges[0], base.mixture
    ends = start + (end - start) * np.sort(rng.integers(0, 21, (2, 6))).reshape(2, 3, 2) / 20
    scene, other = (Scene("intervals", base.domain, e, density=base.density) for e in ends)
    own, theirs = ([Box.of(r) for r in s.target.ranges] for s in (scene, other))
    both = sum(density.mass(a.meet(b)) for a in own for b in theirs if a.meet(b))
    expected = [sum(map(density.mass, each)) - both for each in (own, theirs)]
    assert split_errors(scene, [other.target])[:, 0] == approx(expected, abs=1e-12)


def test_sample_sizes():
    one, three = bound("intervals", 0.1, 0.05), bound("intervals", 0.1, 0.05, k=3)
    assert (one.sample_size, one.worst_case, one.any_consistent) == (74, 46, 1124)
    assert (three.sample_size, three.worst_case, three.any_consistent) == (3371, None, 3371)
    assert bound("intervals", delta=0.05, m=3371, k=3).epsilon == approx(0.1, abs=1e-4)
    assert bound("intervals", epsilon=0.1, m=3370, k=3).delta is None
    assert bound("intervals", epsilon=0.1, m=3371, k=3).delta == approx(2 * 2 ** (-337.1 / 4))


def test_one_interval_has_two_strips_and_an_exact_chance_of_failure():
    scene = intervals(Box.of((0.2, 0.7)), m=20)
    strips = Run(scene).summary()["strips"]
    assert [(s["side"], s["edge"]) for s in strips] == [
        ("left", approx(0.25)),
        ("right", approx(0.65)),
    ]
    assert probabilities(scene)["exact"] == approx(0.9**20 + 20 * 0.1 * 0.9**19)
    assert curve(scene).sentence() == "Samples needed: 46 here, 46 at worst, 74 by the proof."
    noisy = scene.replace(noise_positive=0.3)
    assert trials(noisy, 50_000).failures / 50_000 == approx(
        probabilities(noisy)["exact"], abs=0.01
    )
    assert Run(scene.replace(k=2)).strips == ()


@pytest.mark.parametrize(
    ("scene", "size", "last"),
    [
        (intervals(THREE), 3371, 3810),
        (intervals(THREE, k=2, m=500), None, 500),
        (intervals(THREE, k=1), None, 200),
        (intervals(THREE[1:2], k=3, noise_positive=0.1), None, 200),
        (intervals(THREE[1:2], noise_positive=0.5), 148, 168),
        (intervals(THREE, epsilon=1e-4), 8_154_314, 200),
    ],
)
def test_only_a_bound_that_holds_is_given_and_curves_end_there(scene, size, last):
    assert (guarantee(scene).sample_size, curve(scene, 4).m[-1]) == (size, last)


def test_files():
    scene = loads(
        'concept = "intervals"\nhypotheses = "intervals"\nk = 3\n'
        "target.intervals = [[0.9, 0.7], [0, 0.2], [0.2, 0.3], [0.75, 0.8]]"
    )
    assert (scene.target.ranges, scene.k) == (((0, 0.3), (0.7, 0.9)), 3)
    assert dumps(scene).startswith('format = 2\nconcept = "intervals"\nk = 3\n')


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"target": []}, "from 1 to 100"),
        ({"target": np.arange(202).reshape(-1, 2) / 202}, "from 1 to 100"),
        ({"target": [[0.5, 2]]}, "lie in the domain"),
        ({"target": [[0.5, np.nan]]}, "lie in the domain"),
        ({"target": SQUARE}, "list of intervals"),
        ({"k": 0}, "k must be from 1 to 100"),
        ({"hole": Box.of((0.1, 0.15))}, "cannot have a hole"),
        ({"concept": "threshold", "target": Box.of((0.5, 1)), "k": 2}, "has no k"),
    ],
)
def test_what_is_refused(change, complaint):
    with pytest.raises(InputError, match=complaint):
        intervals(THREE).replace(**change)


@pytest.mark.parametrize("k", [2, 10, 100])
def test_samples_needed_does_not_depend_on_a_k_that_changes_no_fit(k):
    assert abs(curve(intervals([(0.2, 0.7)], epsilon=0.2, k=k)).needed - 22) <= 3


def test_no_recovery_is_promised_where_flips_beside_an_empty_stretch_keep_misleading():
    density = Uniform(Box.of((0, 0.2))), Uniform(Box.of((0.6, 1)))
    scene = intervals([(0, 0.7), (0.85, 1)], density=density, noise_positive=0.2, m=2000)
    assert trials(scene, 200).failures > 40
    assert "recovers" not in guarantee(scene).reason
