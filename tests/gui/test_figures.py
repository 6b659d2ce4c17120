import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from pac_gui.figures import build, charts, layout
from pac_gui.figures.facts import Facts
from pac_gui.figures.labels import place_labels
from pac_gui.figures.marks import Line, Samples
from pac_gui.figures.text import verdict
from pac_gui.figures.theme import BEAD, STYLES, Theme
from pac_gui.sources import catalogue
from pac_model import Box, Run, curve, load, trials
from pac_model.concepts import CLASSES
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


def placed(figure):
    return " ".join(
        each.label.text for each in place_labels(figure, layout.frame(figure, 500, 500, 13))
    )


@given(any_scenes)
def test_every_layer_of_any_scene_can_be_laid_out(scene):
    figure = build.figure(
        "stage", Facts(Run(scene.replace(layers=frozenset(LAYERS))), trials(scene, 5))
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
    chart = charts.failure_chart(found, charts.USUAL_CURVES)
    (truth,) = (mark for mark in chart.backdrop if isinstance(mark, Line) and mark.role == "curve")
    assert found.failure[-1] == 0
    assert min(path[1].min() for path in truth.paths) >= np.log10(1 / 200) - 1e-9
    assert found.interval()[1][-1] > 0.01


@given(any_scenes)
def test_the_bars_above_epsilon_hold_just_the_failed_runs(scene):
    many = trials(scene, 50)
    edges, bars = charts.histogram(many)
    assert np.array_equal(edges[bars] >= scene.epsilon, many.failed)


@pytest.mark.parametrize("name", CLASSES)
def test_nothing_is_alarming_before_the_first_sample(name):
    run = Run(load(name))
    for figure in (build.complete(which, run) for which in ("stage", "error", "runs")):
        roles = {mark.role for mark in figure.marks if not isinstance(mark, Samples)}
        assert not roles & {"false negative", "strip empty", "hypothesis", "runs above", "now"}
        assert "> ε" not in figure.description


@pytest.mark.parametrize("name", catalogue("scenes"))
def test_a_built_in_opens_where_its_strips_are_plain(name):
    run = Run(load(name))
    view, strips = (
        run.scene.view or run.scene.domain,
        [s for s in run.strips if isinstance(s.region, Box)],
    )
    for strip in strips:
        axis, seen = strip.side.axis, strip.region.meet(view)
        on_an_atom = strip.edge in run.scene.mixture.jumps[axis] and not seen.size[axis]
        assert on_an_atom or seen.size[axis] > 0.012 * view.size[axis]
    if view.dims == 2:
        assert np.prod(np.ptp(run.scene.target.outline()[0], axis=1) / view.size) > 0.25


@pytest.mark.parametrize("m", [10, 37, 100])
@pytest.mark.parametrize("name", ["threshold", "tall", "two-spikes", "intervals"])
def test_samples_on_the_line_can_be_counted(name, m):
    figure = build.complete("stage", Run(load(name).replace(m=m)))
    (samples,) = (mark for mark in figure.marks if isinstance(mark, Samples))
    for size in ((227, None), (900, 300), (500, 800)):
        frame = layout.frame(figure, *size, 13)
        points = np.array([samples.x, samples.y])
        page = frame.to_page(*points[:, figure.view.contains(points)])
        assert pdist(page.T).min(initial=np.inf) >= BEAD * samples.scale * frame.marker_em
    # Each lies on a disc of paper, which comes after every line.
    order = [getattr(mark, "role", "samples") for mark in figure.marks]
    beads = [mark.points[0] for mark in figure.marks if "bead" in getattr(mark, "role", "")]
    assert sorted(np.concatenate(beads)) == sorted(samples.x)
    assert order.index("target") < order.index("negative bead") < order.index("samples")
