"""Trials, the failure curve and the proof's chain."""

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy import stats

from pac_model import Gaussian, InputError, Points, Run, curve, trials
from pac_model.concepts import midpoint
from pac_model.failure_curve import refine
from pac_model.guarantee import chain, probabilities
from pac_model.many_runs import interval
from pac_model.replay import Replay
from pac_model.sampling import sample
from pac_model.sampling.kept import kept_runs
from pac_model.sampling.sieve import Sieve
from pac_model.work import finish
from tests.benchmarks.batch import peak_megabytes
from tests.scenes import (
    REFERENCE,
    any_scenes,
    learners_of,
    random_scene,
    rectangle,
    scenes,
    seeds,
    threshold,
)


def assert_plausible(failures, runs, chance):
    assert stats.binomtest(failures, runs, min(max(chance, 1e-12), 1 - 1e-12)).pvalue > 1e-6


@given(any_scenes)
def test_run_k_is_exactly_row_k(scene):
    many = trials(scene, 40)
    assert many.errors.tolist() == [Run(scene.replace(run=k)).error for k in range(40)]


@pytest.mark.parametrize("name", "ABCEG")
def test_long_runs_skip_no_sample_that_matters(name):
    scene = REFERENCE[name].replace(m=5000)
    errors = trials(scene, 300).errors
    assert errors.tolist() == [Run(scene.replace(run=k)).error for k in range(300)]


@given(any_scenes)
def test_a_replay_gives_the_same_errors_whichever_way_m_moves(scene):
    replay = Replay(scene, 30)
    next(replay.at(scene.replace(m=500)))  # work that is dropped halfway
    for m in (40, 1500, 3, 0, 41):
        finish(replay.at(scene.replace(m=m)))
        assert np.array_equal(replay.latest.errors, trials(scene.replace(m=m), 30).errors)


@given(any_scenes)
def test_an_estimated_curve_counts_the_same_failures_as_trials(scene):
    scene = scene.replace(epsilon=max(scene.epsilon, 0.1))
    found = curve(scene, 30)
    assert found.m[-1] >= scene.concept_class.strip_proof.sample_size(scene.epsilon, scene.delta)
    for at in (0, 1, 5, len(found.m) // 3, -1) * (not found.exact):
        assert found.failure[at] == trials(scene.replace(m=int(found.m[at])), 30).failures / 30


def test_the_window_refines_to_the_same_curve():
    *_, last = filter(None, refine(REFERENCE["B"]))
    assert np.array_equal(last.failure, curve(REFERENCE["B"]).failure)


@pytest.mark.parametrize("smooth", [(), (Gaussian((0.4,), (0.2,)),)])
def test_a_large_tables_exact_curve_comes_in_steps_after_a_draft(smooth, monkeypatch):
    rows = Points.of(np.random.default_rng(0).random((1, 30_000)).round(5))
    scene = threshold(0.55, rows, *smooth)
    steps = list(refine(scene))
    *drafts, last = filter(None, steps)
    assert drafts[-1].runs > 2 and last.exact and steps.count(None) > 4
    monkeypatch.setattr(midpoint, "PART_EFFORT", 1e9)
    (whole,) = refine(scene)
    assert last.failure == approx(whole.failure, abs=1e-12)
    assert_plausible(trials(scene.replace(m=9), 20_000).failures, 20_000, last.failure[9])


@given(seeds)
def test_exact_threshold_failure_agrees_with_runs(seed):
    scene = random_scene(seed, dims=1).replace(m=(0, 1, 2, 4, 9)[seed % 5])
    scene = scene.replace(learner=learners_of(scene)[seed // 5 % 3])
    assert_plausible(trials(scene, 20_000).failures, 20_000, probabilities(scene)["exact"])


@given(seeds)
def test_exact_threshold_failure_by_enumeration_where_midpoints_meet_point_masses(seed):
    rng = np.random.default_rng(seed)
    at = np.sort(rng.choice(11, 5, replace=False)) / 10
    scene = threshold(int(rng.integers(11)) / 10, Points.of([at]), m=2, epsilon=0.2)
    pairs = [Run(scene.replace(m=0, placed=((a,), (b,)))).failed for a in at for b in at]
    assert probabilities(scene)["exact"] == approx(np.mean(pairs), abs=1e-12)


@given(seeds)
def test_exact_rectangle_failure_agrees_with_runs(seed):
    scene = random_scene(seed, dims=2).replace(m=20, noise_positive=0.3 * (seed % 2))
    scene = scene.replace(density=scene.density[:1])
    chances, many = probabilities(scene), trials(scene, 5000)
    if chances["exact"] is not None:
        assert_plausible(many.failures, 5000, chances["exact"])
    assert many.interval[0] <= chances["strip_missed"] + 0.02


@given(scenes)
def test_each_link_of_the_chain_is_in_order(scene):
    links = chain(scene, 0, 400)
    order = [links[name] for name in ("strip_missed", "union", "exponential")]
    if scene.concept == "threshold":
        order.insert(1, links["worst_case"])
    if links["exact"] is not None:
        order.insert(0, links["exact"])
        assert (links["exact"] <= links["worst_case"] + 1e-9).all()
    assert (np.diff(order, axis=0) >= -1e-9).all()


def test_loosest_fails_more_often_than_the_tightest_fits_worst_case():
    many = trials(rectangle(m=76, learner="loosest"), 6000)
    assert many.failures / many.runs > 0.05
    assert set(many.summary()["probability"].values()) == {None}


@pytest.mark.parametrize("failures", [0, 1, 37, 100])
def test_the_interval_is_clopper_pearson(failures):
    assert interval(failures, 100) == approx(tuple(stats.binomtest(failures, 100).proportion_ci()))


def test_memory_does_not_grow_with_runs_times_m():
    assert peak_megabytes(lambda: trials(rectangle(m=20_000), 2000)) < 60


def test_a_students_learner_gets_the_same_samples():
    def tightest(points, labels):
        positives = points[labels]
        return list(zip(positives.min(0), positives.max(0), strict=True)) if labels.any() else None

    scene = rectangle(m=6, noise_negative=0.1, placed=((0.1, 0.1),))
    own = trials(scene, 200, learner=tightest)
    assert np.array_equal(own.errors, trials(scene, 200).errors)
    assert trials(threshold(0.5), 3, learner=lambda x, y: 0.25).errors == approx([0.25] * 3)
    for answer in ("soon", float("nan"), [1, 2]):
        with pytest.raises(InputError, match="not a threshold"):
            trials(threshold(0.5), 3, learner=lambda x, y, answer=answer: answer)


def test_a_curve_past_the_limit_on_m_is_refused():
    with pytest.raises(InputError, match="1,000,000"):
        curve(rectangle(epsilon=1e-6))


def test_kept_runs_get_ready_even_if_each_job_is_dropped_after_a_step():
    scene = rectangle(m=300, seed=987)
    kept = kept_runs(scene, 100)
    for _ in range(30):
        next(kept.draw(scene), None)
    assert kept.has(scene)


def test_a_step_places_no_more_than_a_block_where_no_sample_can_be_ruled_out(monkeypatch):
    rows = Points.of(np.random.default_rng(0).random((2, 500)))
    scene, sizes, plain = rectangle(rows, m=1000), [], sample.from_words
    monkeypatch.setattr(sample, "from_words", lambda *a: sizes.append(len(a[1])) or plain(*a))
    finish(Sieve(scene, 4096).extremes(range(100)))
    assert 0 < max(sizes) <= 4096
