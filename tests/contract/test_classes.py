"""Runs, files, bounds and dragging, for every class."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from pac_gui.figures import FIGURES, build
from pac_gui.figures.stages import stage_for
from pac_model import Run, curve, dumps, load, loads, trials
from pac_model.concepts import CLASSES, write
from pac_model.concepts.learner import Learner
from pac_model.guarantee import guarantee, probabilities
from pac_model.replay import trials_here
from tests.contract.cases import PAIRS, cases
from tests.driving import Pointer, press, settle, type_into

each_class = pytest.mark.parametrize("name", CLASSES)
each_pair_too = pytest.mark.parametrize("name", [*CLASSES, *PAIRS])


def broken(name):
    for index, scene in enumerate(cases(name)):
        yield scene
        yield scene.replace(
            noise_positive=0.2, noise_negative=0.1 * (index % 2), placed=[scene.domain.centre]
        )


@each_pair_too
def test_scenes_survive_saving_and_give_json(name):
    for scene in broken(name):
        assert loads(dumps(scene)) == scene
        assert json.loads(json.dumps(Run(scene).summary(), allow_nan=False))["m"] == scene.m


@each_pair_too
def test_quick_ways_through_many_runs_change_no_result(name):
    for scene in broken(name):
        plain = Learner("plain", scene.chosen_learner.fit)
        errors = [Run(scene.replace(run=k)).error for k in range(12)]
        for many in (trials(scene, 12), trials(scene, 12, plain)):
            assert many.errors.tolist() == errors
            assert many.hypotheses[5] == Run(scene.replace(run=5)).hypothesis
        for m in (scene.m, 150):
            kept, drawn = (way(scene.replace(m=m), 40) for way in (trials_here, trials))
            assert kept.hypotheses == drawn.hypotheses
            assert kept.errors == approx(drawn.errors, abs=1e-13)


@each_pair_too
def test_a_run_that_finds_its_history_at_once_is_the_same_run(name):
    for scene in broken(name):
        apart, together = Run(scene), Run(scene, charted=True)
        assert together.summary() == apart.summary()
        assert np.array_equal(together.history, apart.history)
        ms, errors = together.history
        assert errors[-2] == Run(scene.replace(m=int(ms[-2]))).error


@pytest.mark.parametrize("name", ["rectangle", "threshold", "intervals", "disc"])
@pytest.mark.parametrize("m", [300, 1500])
def test_long_runs_are_sifted_and_kept_without_loss(name, m):
    for scene in broken(name):
        scene = scene.replace(m=m, learner="")
        every = trials(scene, 64, Learner("plain", scene.chosen_learner.fit)).hypotheses
        assert trials(scene, 64).hypotheses == every == trials_here(scene, 64).hypotheses


@each_pair_too
def test_a_hypothesis_that_is_written_down_can_be_a_learners_answer(name):
    for scene in cases(name):
        run = Run(scene)
        own = Run(scene, learner=lambda *_, run=run: run.summary()["hypothesis"])
        assert (own.hypothesis, own.error) == (run.hypothesis, run.error)
        assert own.summary()["sample_size"] is None


@each_pair_too
def test_learners_fit_true_labels_and_the_bound_holds(name):
    for scene in cases(name, 6):
        run, size = Run(scene), guarantee(scene).sample_size
        assert scene.misfit or np.array_equal(run.predict(run.points), run.labels)
        assert run.mistakes == (run.predict(run.points) != run.labels).sum()
        assert (size is None) == bool(scene.misfit or not scene.hypothesis_class.vc_dimension)
        assert size is None or trials(scene.replace(m=size), 60).failures <= 8


@each_pair_too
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


@each_pair_too
@pytest.mark.parametrize("figure", FIGURES)
def test_every_chart_can_be_drawn(name, figure):
    for scene in list(broken(name))[4 : 5 if " " in name else 8]:
        scene = scene.replace(epsilon=0.5)
        assert build.complete(figure, Run(scene), 50).description


@each_class
def test_the_target_follows_a_handle_the_keys_and_its_fields(name, open_window):
    window = open_window(name, m=20)
    start, stage = window.scene, window.stage
    x, y = next(m for m in stage.figure.marks if "handle" in getattr(m, "role", "")).points[:, 0]

    def handles():
        target = window.scene.target
        return np.hstack([target.handles(piece) for piece in range(target.pieces)])

    Pointer(stage).drag((x, y), (x - 0.05, y))
    if name == "halfplane":  # its handles slide along it
        assert window.scene.target.heights(np.array([x - 0.05, y])) == approx(0, abs=1e-3)
    else:
        assert np.abs(handles()[0] - (x - 0.05)).min() < 1e-3
    moved, probes = window.scene.target, np.random.default_rng(0).uniform(0.1, 0.9, (2, 2000))
    probes = probes[: start.domain.dims]
    press(window, "Ctrl+Right")
    shifted = probes + np.array([[0.01], [0]])[: len(probes)]
    assert (window.scene.target.contains(shifted) == moved.contains(probes)).mean() > 0.98
    assert (window.scene.target.contains(probes) != moved.contains(probes)).any()
    type_into(window.sidebar.target[0], "0.125")
    assert "0.125" in str(write(window.scene.target))
    settle(window)
    assert window.run.error == Run(window.scene).error
    assert window.background.many.errors[0] == approx(window.run.error, abs=1e-13)
    press(window, *["Ctrl+Z"] * 3)
    assert window.scene == start


@each_class
def test_pyqtgraph_holds_the_marks_in_the_scenes_units(name, open_window):
    window = open_window(load(name).replace(m=30))
    view, run = window.stage, window.run
    drawn = stage_for(run.scene)(run)
    items = {getattr(item.mark, "role", ""): item for item in view.marks.values()}
    assert set(view.marks.values()) < set(view.box.addedItems)
    for role, shape in (("target", run.scene.target), ("hypothesis", run.hypothesis)):
        x, y = items[role].points()[:, 0]
        assert x == shape.outline_in(getattr(drawn, "surround", None))[0][0, 0]
        assert items[role].boundingRect().contains(x, y)
        assert items[role].mapToScene(x, y).toTuple() == approx(view.frame.to_page(x, y))
    press(window, "Ctrl+Right")
    assert items["target"] in view.marks.values()
    assert any(role.startswith("strip") for role in items) == bool(run.strips)
