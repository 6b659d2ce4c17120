"""Runs, files, bounds and dragging, for every class."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from pac_gui.figures import FIGURES, build
from pac_model import Run, curve, dumps, load, loads, trials
from pac_model.concepts import CLASSES
from pac_model.concepts.learner import Learner
from pac_model.guarantee import guarantee, probabilities
from pac_model.many_runs import trials_here
from tests.contract.cases import cases
from tests.driving import Pointer, press, settle, type_into

pytestmark = pytest.mark.parametrize("name", CLASSES)


def broken(name):
    for index, scene in enumerate(cases(name)):
        yield scene
        yield scene.replace(
            noise_positive=0.2, noise_negative=0.1 * (index % 2), placed=[scene.domain.centre]
        )


def test_scenes_survive_saving_and_give_json(name):
    for scene in broken(name):
        assert loads(dumps(scene)) == scene
        assert json.loads(json.dumps(Run(scene).summary(), allow_nan=False))["m"] == scene.m


def test_quick_ways_through_many_runs_change_no_result(name):
    for scene in broken(name):
        plain = Learner("plain", scene.chosen_learner.fit)
        errors = [Run(scene.replace(run=k)).error for k in range(12)]
        for many in (trials(scene, 12), trials_here(scene, 12), trials(scene, 12, plain)):
            assert many.errors.tolist() == errors
            assert many.hypotheses[5] == Run(scene.replace(run=5)).hypothesis


def test_a_hypothesis_that_is_written_down_can_be_a_learners_answer(name):
    for scene in cases(name):
        run = Run(scene)
        own = Run(scene, learner=lambda *_, run=run: run.summary()["hypothesis"])
        assert (own.hypothesis, own.error) == (run.hypothesis, run.error)
        assert own.summary()["sample_size"] is None


def test_learners_fit_true_labels_and_the_bound_holds(name):
    for scene in cases(name, 6):
        run, size = Run(scene), guarantee(scene).sample_size
        assert np.array_equal(run.predict(run.points), run.labels)
        assert trials(scene.replace(m=size), 60).failures <= 8


def test_the_curve_agrees_with_runs(name):
    for scene in cases(name, 6):
        found = curve(scene.replace(epsilon=0.3), 50)
        at = int(np.searchsorted(found.m, 6))
        scene = found.scene.replace(m=int(found.m[at]))
        if found.exact:
            chance = min(max(found.failure[at], 1e-12), 1 - 1e-12)
            assert stats.binomtest(trials(scene, 20_000).failures, 20_000, chance).pvalue > 1e-6
            assert found.failure[at] <= probabilities(scene)["worst_case"] + 1e-9
        else:
            assert found.failure[at] == trials(scene, 50).failures / 50


@pytest.mark.parametrize("figure", FIGURES)
def test_every_chart_can_be_drawn(name, figure):
    for scene in list(broken(name))[4:8]:
        assert build.complete(figure, Run(scene), 50).description


def test_the_target_follows_a_handle_the_keys_and_its_fields(name, open_window):
    window = open_window(name, m=20)
    start, stage = window.scene, window.stage
    (dots,) = (mark for mark in stage.figure.marks if getattr(mark, "role", "") == "handle")
    x, y = dots.points[:, 0]
    Pointer(stage).drag((x, y), (x - 0.05, y))
    assert window.scene.target.handles(0)[0, 0] == approx(x - 0.05, abs=1e-3)
    press(window, "Ctrl+Right")
    assert window.scene.target.handles(0)[0, 0] == approx(x - 0.04, abs=1e-3)
    type_into(window.sidebar.target[0], "0.125")
    assert window.scene.target.handles(0)[0, 0] == 0.125
    settle(window)
    assert window.background.many.errors[0] == window.run.error == Run(window.scene).error
    press(window, *["Ctrl+Z"] * 3)
    assert window.scene == start


def test_pyqtgraph_holds_the_marks_in_the_scenes_units(name, open_window):
    window = open_window(load(name).replace(m=30))
    view, run = window.stage, window.run
    items = {getattr(item.mark, "role", ""): item for item in view.marks.values()}
    assert set(view.marks.values()) < set(view.box.addedItems)
    for role, shape in (("target", run.scene.target), ("hypothesis", run.hypothesis)):
        x, y = items[role].points()[:, 0]
        assert x == shape.outline()[0][0, 0]
        assert items[role].boundingRect().contains(x, y)
        assert items[role].mapToScene(x, y).toTuple() == approx(view.frame.to_page(x, y))
    press(window, "Ctrl+Right")
    assert items["target"] in view.marks.values()
    assert any(role.startswith("strip") for role in items)
