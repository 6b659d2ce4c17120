import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pac_gui.figures import build, charts, layout
from pac_gui.figures.marks import Line
from pac_gui.figures.text import verdict
from pac_gui.figures.theme import STYLES, Theme
from pac_model import Box, Points, Run, curve, load, trials
from pac_model.scene import LAYERS
from tests.scenes import any_scenes, rectangle, threshold

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "typical": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.303900],
    ],
}


def seen(rgb, vision):
    linear = np.where(
        np.less(rgb, 0.04045), np.divide(rgb, 12.92), (np.add(rgb, 0.055) / 1.055) ** 2.4
    )
    return np.clip(np.dot(VISION[vision], linear), 0, 1)


def contrast(theme, a, b, vision):
    light = [seen(theme.tint(name, 1), vision) @ [0.2126, 0.7152, 0.0722] + 0.05 for name in (a, b)]
    return max(light) / min(light)


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("theme", [Theme("light"), Theme("dark")], ids=str)
def test_type_is_readable_and_strips_differ_under_each_kind_of_vision(theme, vision):
    for name in ("ink", "muted", "learned", "error", "hit", "empty", "other"):
        assert contrast(theme, name, "paper", vision) >= (7 if vision == "typical" else 4.5), name
    hit, empty = (
        seen(theme.tint(STYLES[r].fill, STYLES[r].opacity), vision)
        for r in ("strip hit", "strip empty")
    )
    assert np.linalg.norm(hit ** (1 / 2.2) - empty ** (1 / 2.2)) > 0.15


@given(st.floats(1e-6, 0.5), st.floats(-1e-3, 1e-3) | st.floats(-1e-11, 1e-11))
def test_rounding_never_contradicts_the_verdict(epsilon, gap):
    shown, sign, _ = verdict(max(epsilon + gap, 0), epsilon).split()
    assert (sign == ">") == (epsilon + gap > epsilon + 1e-12) == (float(shown) > epsilon)


def placed(figure, size=(500, 500)):
    frame = layout.frame(figure, *size, 13)
    labels = layout.place_labels(figure, frame)
    assert all(frame.box.covers(box) for _, box in labels)
    for (a, first), (b, second) in itertools.combinations(labels, 2):
        assert not first.meet(second) or min(first.meet(second).size) < 1e-6, (a.text, b.text)
    return " ".join(label.text for label, _ in labels)


@pytest.mark.parametrize("size", [0.001, 0.05, 0.4, 1])
@pytest.mark.parametrize("corner", [0, 0.5, 1])
def test_labels_keep_clear_of_each_other_at_any_size_of_r(size, corner):
    start = corner * (1 - size)
    target = Box.of((start, start + size), (start, start + size))
    scene = rectangle(
        Points.of(np.array([target.at(0.3, 0.3), target.at(0.6, 0.7)]).T), target=target, m=1
    )
    text = placed(build.complete("stage", Run(scene)))
    assert all(name in text for name in ("$R$", "$R'$", "T_1", "T_2", "T_3", "T_4"))


@given(any_scenes)
def test_every_layer_of_any_scene_can_be_laid_out(scene):
    figure = build.figure(
        "stage", Run(scene.replace(layers=frozenset(LAYERS))), trials(scene, 5), None
    )
    assert "exact error" in placed(figure)


def test_strips_are_unticked_where_their_proof_does_not_apply():
    for scene in (rectangle(learner="loosest"), load("hole"), threshold(0.5, noise_negative=0.1)):
        text = placed(build.complete("stage", Run(scene)))
        assert "✓" not in text
        assert "empty" not in text


def test_flips_are_marked_only_beside_the_target():
    def roles(*layers):
        run = Run(load("noisy-positives").replace(layers=frozenset(layers)))
        return {getattr(mark, "role", "") for mark in build.complete("stage", run).marks}

    assert "flipped" in roles("samples", "target") - roles("samples")


def test_charts_show_no_bound_where_there_is_none():
    run = Run(load("hole"))
    assert "bound" not in placed(build.complete("error", run))
    assert placed(build.complete("failure", run)) == "$δ$ estimate $m$ →"
    assert "does not cover" in placed(build.complete("sample-size", run))


def test_no_failures_seen_is_not_drawn_as_zero():
    found = curve(load("typical-person"), 200)
    chart = charts.failure_chart(found, every_link=False)
    (truth,) = (mark for mark in chart.backdrop if isinstance(mark, Line) and mark.role == "curve")
    assert found.failure[-1] == 0
    assert min(path[1].min() for path in truth.paths) >= np.log10(1 / 200) - 1e-9
    assert found.interval()[1][-1] > 0.01


@given(any_scenes)
def test_the_bars_above_epsilon_hold_just_the_failed_runs(scene):
    many = trials(scene, 50)
    edges, bars = charts.histogram(many)
    assert np.array_equal(edges[bars] >= scene.epsilon, many.failed)
