"""What a notebook may hand to the library, and do with what it gets back."""

import contextlib
import itertools
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pac_model import (
    Box,
    Cells,
    Gaussian,
    InputError,
    Points,
    Run,
    Uniform,
    curve,
    dumps,
    load,
    loads,
    trials,
)
from pac_model.guarantee import guarantee
from tests.scenes import LINE, REFERENCE, learners_of, rectangle, threshold

INF = float("inf")


def test_the_tightest_fit_as_a_student_writes_it():
    def tightest(points, labels):
        low, high = points[labels].min(0, initial=INF), points[labels].max(0, initial=-INF)
        return (low[0], high[0]), (low[1], high[1])

    scene = load("uniform").replace(target=Box.of((0.4, 0.6), (0.4, 0.6)), m=10)
    own = trials(scene, 1000, learner=tightest)
    assert own.failures == 0
    assert np.array_equal(own.errors, trials(scene, 1000).errors)


@pytest.mark.parametrize(
    "answer",
    [
        ((0.8, 0.2), (0.25, 0.75)),
        {"x": [0, 1], "y": [INF, -INF]},
        np.array([[0.8, 0.2], [0.75, 0.25]]),
        Box((0.8, 0.75), (0.2, 0.25)),
    ],
)
def test_crossed_edges_are_the_empty_rectangle(answer):
    assert trials(rectangle(), 2, learner=lambda *_: answer).errors == approx([0.3, 0.3])


@pytest.mark.parametrize(
    ("scene", "answer"),
    [
        *((rectangle(), a) for a in (0.5, (0.2, 0.8), [(0.2, 0.8)], [(0, 1)] * 3, LINE)),
        *((rectangle(), a) for a in ([(0, 1, 2)] * 2, {"x": (0, 1)}, dict.fromkeys("xyz", (0, 1)))),
        *((threshold(0.5), a) for a in ((0.2, 0.8), [(0, 1)] * 2, np.ones(2), rectangle().target)),
    ],
)
def test_an_answer_of_the_wrong_dimension_is_refused(scene, answer):
    with pytest.raises(InputError, match=f"not a {scene.concept}"):
        trials(scene, 2, learner=lambda *_: answer)


def scribble(value, depth=3):
    """Change every array and list that can be reached by public names."""
    if isinstance(value, np.ndarray):
        with contextlib.suppress(ValueError):
            value[...] = 0
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            scribble(each, depth)
        if not isinstance(value, tuple):
            value.clear()
    elif depth and type(value).__module__.startswith("pac_model"):
        for each in [getattr(value, name) for name in dir(value) if not name.startswith("_")]:
            scribble(each, depth - 1)


@pytest.mark.parametrize("scene", [REFERENCE["C"], REFERENCE["G"].replace(noise_negative=0.1)])
def test_nothing_that_is_handed_out_can_alter_later_results(scene):
    def results():
        run = Run(scene)
        made = run, trials(scene, 20), curve(scene, 20)
        seen = run.points.tolist(), run.test[0].tolist(), list(scene.presets)
        return made, ([each.summary() for each in made], seen)

    made, before = results()
    made[0].points *= 100
    scribble(made)
    assert results()[1] == before


@pytest.mark.parametrize(
    ("scene", "change", "complaint"),
    [
        (threshold(0.5), {"target": Box.of((0.3, 0.6))}, "from c to the domain's end"),
        (threshold(0.5), {"domain": Box.of((0, 2))}, "from c to the domain's end"),
        (threshold(0.5), {"hole": Box.of((0.6, 0.7))}, "cannot have a hole"),
        (threshold(0.5), {"density": [Gaussian((0.5,), (1,), 0.5)]}, "no correlation"),
        (threshold(0.5), {"density": [Cells.of(LINE, np.ones((2, 2)))]}, "one list"),
        (rectangle(), {"hole": Box.of((0.6, 0.7))}, "hole must lie"),
        (rectangle(), {"m": 2.5}, "whole number"),
        (rectangle(), {"layers": {"strip"}}, "did you mean 'strips'"),
        (rectangle(), {"density": [Gaussian((0.5,), (1, 1))]}, "mean must have 2"),
        (rectangle(), {"density": [Gaussian((0.5, np.nan), (1, 1))]}, "finite"),
        (rectangle(), {"density": [Points.of([[0.5, np.nan], [0.5, 0.5]])]}, "finite"),
        (rectangle(), {"density": [Uniform(Box.of((0, INF), (0, 1)))]}, "finite"),
    ],
)
def test_a_scene_that_could_not_be_saved_is_refused(scene, change, complaint):
    with pytest.raises(InputError, match=complaint):
        scene.replace(**change)


def test_numpys_numbers_and_lists_survive_saving():
    scene = rectangle(
        Gaussian([0.5, 0.5], np.ones(2, dtype=np.float32), np.float32(0.5)),
        m=np.int64(7),
        seed=3.0,
        epsilon=np.float32(0.25),
        target=Box([0, 0], np.array([1, 1])),
        placed=np.ones((1, 2), dtype=int),
        title=" two\nlines ",
    )
    assert loads(dumps(scene)) == scene


@pytest.mark.parametrize("start", [rectangle(), threshold(0.25)], ids=lambda scene: scene.concept)
def test_what_is_said_about_flips_is_what_runs_do(start):
    for learner, positive, negative in itertools.product(learners_of(start), *[(0, 0.1, 1)] * 2):
        scene = start.replace(learner=learner, noise_positive=positive, noise_negative=negative)
        reason, many = (
            guarantee(scene).reason,
            trials(scene.replace(m=300 if learner == "erm" else 3000), 20),
        )
        doomed = any(words in reason for words in ("for good", "never sees", "under 1/2"))
        assert many.failures == 20 * doomed, (learner, positive, negative, reason)


def test_replacing_a_field_is_making_the_scene_afresh():
    scene = rectangle(m=5)
    for name, value in {"m": np.int64(9), "placed": [[0, 1]], "hypotheses": "Rectangle"}.items():
        quick, afresh = scene.replace(**{name: value}), replace(scene, **{name: value})
        assert quick == afresh and repr(getattr(quick, name)) == repr(getattr(afresh, name))
    with pytest.raises(InputError, match="placed must lie in the domain"):
        scene.replace(placed=[[0.9, 0.9]]).replace(domain=Box.of((0, 0.85), (0, 0.85)))
    with pytest.raises(TypeError, match="samples"):
        scene.replace(samples=3)


def test_a_curves_links_are_the_callers_own():
    scene = load("uniform")
    curve(scene).links["union"][:] = 7
    assert curve(scene).links["union"].max() <= 4
