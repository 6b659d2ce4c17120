"""One run, and its learners."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from pac_model import Box, Points, Run, Uniform, trials
from pac_model.concepts.staircase import Staircase
from pac_model.guarantee import guarantee
from pac_model.sampling import sample
from tests.scenes import SQUARE, any_scenes, learners_of, rectangle, scenes, seeds, threshold


@given(scenes)
def test_a_consistent_fit_with_every_strip_hit_is_within_epsilon(scene):
    run = Run(scene)
    assert run.mistakes == 0
    if scene.concept == "rectangle":
        assert run.hypothesis is None or scene.target.covers(run.hypothesis)
        assert run.false_positive == 0
    hit, strips = run.strips_hit
    assert hit < strips or not run.failed


@given(scenes)
def test_strips_are_the_thinnest_with_enough_mass_and_ignore_the_sample(scene):
    run, goal = Run(scene), scene.epsilon / scene.concept_class.strip_proof.split
    assert run.strips == Run(scene.replace(seed=scene.seed + 1, m=7, run=3)).strips
    for strip in run.strips:
        side, room = (
            strip.side,
            dict(scene.concept_class.rooms(scene.target, scene.domain))[strip.side],
        )
        if strip.region is None:
            assert room is None or scene.mixture.mass(room) < goal
            continue
        thinner = strip.region.array.copy()
        thinner[int(side.sign > 0), side.axis] -= side.sign * 1e-9 * scene.domain.size[0]
        assert scene.mixture.masses(thinner)[0] < goal - 0.9e-12
        assert strip.mass >= goal - 1e-12
        assert scene.mixture.mass(strip.region) == approx(strip.mass, abs=1e-13)


def test_a_strips_edge_is_found_among_gaps_and_spikes_that_cancel():
    teeth = np.arange(36 * 36) / (36 * 36)
    for parts in (
        [Points.of([teeth])],
        [Uniform(Box.of((n / 90, n / 90 + 1e-4))) for n in range(90)],
    ):
        scene = threshold(0.5, *parts, epsilon=0.1234)
        for strip in scene.strips:
            assert scene.mixture.mass(strip.region) == approx(strip.mass, abs=1e-12)
            assert strip.mass >= 0.1234 - 1e-12


@given(any_scenes)
def test_a_longer_run_extends_a_shorter_one(scene):
    short, longer = Run(scene), scene.replace(m=scene.m + 2500)
    points, labels = short.points.copy(), short.labels.copy()
    stepped = Run(longer, short)
    sample._points.cache_clear()
    sample._coins.cache_clear()
    fresh = Run(longer)
    assert np.array_equal(fresh.points[:, : short.size], points)
    assert np.array_equal(fresh.labels[: short.size], labels)
    assert stepped.summary() == fresh.summary()
    assert np.array_equal(stepped.history, fresh.history)


@given(any_scenes)
def test_the_tally_agrees_with_counting_afresh(scene):
    run = Run(scene)
    assert run.hypothesis == run.learner.fit(run.points, run.labels, scene.domain)
    assert run.mistakes == (run.predict(run.points) != run.labels).sum()
    for strip, hits in zip(run.strips, run.hits, strict=True):
        inside = strip.region.contains(run.points) if strip.region else np.zeros(run.size, bool)
        assert hits == (inside & (run.labels == strip.side.label)).sum()
    ms, errors = run.history
    assert errors[len(ms) // 2] == approx(
        Run(scene.replace(m=int(ms[len(ms) // 2]))).error, abs=1e-12
    )


@given(any_scenes)
def test_the_exact_error_is_the_share_of_fresh_points_that_are_wrong(scene):
    run, points = Run(scene), sample.fresh_points(scene, 20_000)
    predicted, truth = run.predict(points), scene.truth.contains(points)
    assert (truth & ~predicted).mean() == approx(run.false_negative, abs=0.017)
    assert (~truth & predicted).mean() == approx(run.false_positive, abs=0.017)


def test_moving_the_target_or_adding_noise_keeps_the_points():
    scene = rectangle(m=5000)
    noisy = Run(scene.replace(target=Box.of((0, 0.5), (0, 1)), noise_positive=0.3))
    assert np.array_equal(noisy.points, Run(scene).points)
    truth = noisy.scene.target.contains(noisy.points)
    assert (~noisy.labels[truth]).mean() == approx(0.3, abs=0.04)
    assert not noisy.labels[~truth].any()


def test_placed_samples_come_first_and_are_never_flipped():
    run = Run(rectangle(placed=((0.5, 0.5), (0.1, 0.1)), noise_positive=1, noise_negative=1, m=3))
    assert run.size == 5
    assert run.labels[:2].tolist() == [True, False]
    assert np.array_equal(run.labels[2:], ~run.scene.target.contains(run.points[:, 2:]))


@pytest.mark.parametrize("learner", learners_of(rectangle()))
def test_with_no_positives_every_learner_returns_nothing(learner):
    run = Run(rectangle(m=0, learner=learner))
    assert (run.hypothesis, run.error) == (None, approx(0.3))


@pytest.mark.parametrize("learner", ["loosest", "midpoint"])
def test_with_no_consistent_rectangle_the_other_fits_return_the_tightest(learner):
    run = Run(rectangle(m=300, learner=learner, hole=Box.of((0.4, 0.6), (0.4, 0.6))))
    assert run.mistakes > 0
    assert run.hypothesis == run.fit("tightest")


def test_a_light_target_has_no_strips_or_cannot_fail():
    assert Run(rectangle(target=Box.of((0, 0.1), (0, 0.2)))).strips_hit == (0, 0)
    light = rectangle(target=Box.of((0, 0.2), (0, 0.5)), m=0)
    assert Run(light).strips_hit == (0, 4)
    assert trials(light).failures == 0


def test_a_strip_reaches_across_a_stretch_of_zero_density_but_not_into_one():
    scene = threshold(0.5, Uniform(Box.of((0.4, 0.5))), Uniform(Box.of((0.7, 0.8)), weight=9))
    assert [strip.edge for strip in Run(scene).strips] == approx([0.4, 0.7 + 0.1 / 9], abs=1e-9)


def test_an_error_of_exactly_epsilon_is_not_a_failure():
    tenths = Points.of([np.arange(10) / 10 + 0.05])
    many = trials(threshold(0.5, tenths, learner="tightest", m=6))
    exactly = np.abs(many.errors - 0.1) < 1e-9
    assert exactly.sum() > 100
    assert not many.failed[exactly].any()


@pytest.mark.parametrize(
    ("placed", "expected"),
    [
        ((), (0.5, 1, 0)),
        (((0.2,), (0.8,)), (0.5, 0.8, np.nextafter(0.2, 1))),
        (((0.8,),), (0.4, 0.8, 0)),
    ],
)
def test_threshold_learners(placed, expected):
    runs = [
        Run(threshold(0.6, m=0, placed=placed, learner=name))
        for name in ("midpoint", "tightest", "loosest")
    ]
    assert tuple(run.hypothesis.lo[0] for run in runs) == expected


def brute_force_loosest(points, labels):
    negatives, tightest = (
        points[:, ~labels],
        rectangle().chosen_learner.fit(points, labels, SQUARE),
    )
    lows = [[0.0, *np.nextafter(values, 2)] for values in negatives]
    highs = [[1.0, *np.nextafter(values, -1)] for values in negatives]
    boxes = [Box((a, b), (c, d)) for a, b, c, d in itertools.product(*map(set, lows + highs))]
    fits = [b for b in boxes if b.covers(tightest) and not b.contains(negatives).any()]
    largest = max(np.prod(box.size) for box in fits)
    tied = [box for box in fits if np.prod(box.size) >= largest * (1 - 1e-12)]
    tied = [box for box in tied if not any(other != box and other.covers(box) for other in tied)]
    return min(tied, key=lambda box: (-box.lo[0], box.hi[0])), fits


@given(seeds)
def test_loosest_against_brute_force_on_a_grid_full_of_ties(seed):
    points = np.random.default_rng(seed).integers(0, 9, (2, 14)) / 8
    points[:, 0] = 0.5
    labels = Box.of((0.375, 0.625), (0.375, 0.5)).contains(points)
    best, fits = brute_force_loosest(points, labels)
    run = Run(
        rectangle(
            target=Box.of((0.375, 0.625), (0.375, 0.5)),
            m=0,
            placed=tuple(map(tuple, points.T.tolist())),
            learner="loosest",
        )
    )
    assert run.hypothesis == best
    assert run.fit("midpoint").array == approx((best.array + run.fit("tightest").array) / 2)
    # The staircase's area is that of the union of all consistent rectangles.
    centres = (np.indices((8, 8)).reshape(2, -1) + 0.5) / 8
    covered = np.any([box.contains(centres) for box in fits], axis=0)
    x, y = Staircase.around(run.fit("tightest"), points[:, ~labels], SQUARE).outline()
    assert abs(np.dot(x, np.roll(y, 1) - np.roll(y, -1))) / 2 == approx(covered.mean())


@pytest.mark.parametrize(
    ("scene", "size"),
    [
        (rectangle(), 176),
        (rectangle(learner="loosest"), 2248),
        (rectangle(noise_positive=0.5), 351),
        (rectangle(test_density=(Uniform(SQUARE),)), 176),
        (rectangle(noise_positive=0.5, learner="midpoint"), None),
        (rectangle(noise_positive=1), None),
        (rectangle(noise_negative=0.01), None),
        (rectangle(test_density=(Uniform(Box.of((0, 0.5), (0, 1))),)), None),
        (rectangle(hole=Box.of((0.4, 0.5), (0.4, 0.5))), None),
        (rectangle(placed=((0.5, 0.5),)), None),
        (threshold(0.5, learner="loosest"), 37),
        (threshold(0.5, noise_positive=0.1), None),
    ],
)
def test_only_a_bound_that_holds_is_given(scene, size):
    promise = guarantee(scene)
    assert promise.sample_size == size
    assert promise.reason.startswith("No bound") == (size is None)


@given(any_scenes)
def test_a_used_scene_can_be_sent_to_another_process(scene):
    error = Run(scene).error
    assert Run(pickle.loads(pickle.dumps(scene))).error == error


@pytest.mark.parametrize("seed", range(5))
def test_the_largest_rectangle_in_a_ring_is_the_best_of_every_pair_of_steps(seed):
    turns = np.random.default_rng(seed).uniform(0, 2 * np.pi, 1500)
    ring = 0.5 + 0.4 * np.array([np.cos(turns), np.sin(turns)])
    stairs = Staircase.around(Box.of((0.49, 0.51), (0.49, 0.51)), ring, SQUARE)
    left, right = stairs.left[:, :, None], stairs.right[:, None]
    heights = np.minimum(left[2], right[2]) - np.maximum(left[1], right[1])
    assert np.prod(stairs.largest().size) == approx(((right[0] - left[0]) * heights).max(), 1e-11)
