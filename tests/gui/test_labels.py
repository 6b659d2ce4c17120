"""The rule for labels, measured here from the marks and not by the code that places them."""

import itertools

import numpy as np
import pytest

from pac_gui.figures import build, layout
from pac_gui.figures.labels import place_labels
from pac_gui.figures.marks import Line, Region, Samples
from pac_gui.figures.outlines import spots_on
from pac_gui.figures.stages.plane import OUTWARD
from pac_gui.sources import catalogue
from pac_model import Box, Points, Run, load, tables
from tests.scenes import rectangle

#: Width, height and type size: a window, a slide on an old projector, and a column in print.
SIZES = [(700, 640, 14), (540, 600, 21.5), (227, None, 9)]
CURVES = {"target", "hypothesis", "loosest", "curve", "worst", "bound", "union", "missed", "limit"}


def tables_as_people_bring_them():
    rng = np.random.default_rng(3)
    height = rng.normal(175, 8, 4000)
    found = {
        "people": [height, height / 2 + rng.gamma(4, 8, 4000) - 30],
        "skewed": rng.lognormal(0, 1, (2, 2000)),
        "outlier": np.append(rng.normal(50, 5, (2, 300)), [[9000], [50]], axis=1),
        "ties": rng.integers(1, 6, (2, 200)),
        "few": rng.random((2, 8)),
    }
    for name, columns in found.items():
        for dims in (1, 2):
            scene = tables.scene_of_rows(np.array(columns, float)[:dims], ["a", "b"][:dims])
            yield pytest.param(scene.replace(m=40), id=f"{name}, {dims}")
    for concept in ("disc", "halfplane", "convex"):
        scene = tables.scene_of_rows(np.array(found["people"]), ["a", "b"], concept)
        yield pytest.param(scene.replace(m=40), id=f"people, {concept}")


SCENES = [pytest.param(load(name), id=name) for name in catalogue("scenes")]
SCENES += tables_as_people_bring_them()


def traced(figure, frame, role):
    """Points half a unit apart along every stroke of a role."""
    found = [np.empty((2, 0))]
    for mark in [*figure.backdrop, *figure.marks]:
        if isinstance(mark, Line | Region) and mark.role == role:
            closed = isinstance(mark, Region)
            for path in mark.rings if closed else mark.paths:
                page = frame.trace(np.hstack([path, path[:, :closed]]))
                along = np.append(0, np.hypot(*np.diff(page)).cumsum())
                steps = np.append(np.arange(0, along[-1], 0.5), along[-1])
                found.append(np.array([np.interp(steps, along, each) for each in page]))
    return np.hstack(found)


def distance(box, points):
    lo, hi = box.array
    return np.hypot(*np.maximum(0, np.maximum(lo - points, points - hi))).min(initial=np.inf)


def assert_rule(figure, size, *, roomy):
    frame = layout.frame(figure, *size)
    placed = place_labels(figure, frame)
    lines = {role: traced(figure, frame, role) for role in CURVES}
    named = {label.role for label in figure.labels if label.names_line}
    samples = [frame.to_page(m.x, m.y) for m in figure.marks if isinstance(m, Samples)]
    for a, b in itertools.combinations(placed, 2):
        assert not a.box.meet(b.box), (a.label.text, b.label.text)
    if roomy:
        assert len(placed) == len(figure.labels)
    for label, box, anchor, _ in placed:
        assert frame.box.covers(box)
        if roomy:
            assert all(distance(box, each) > 0 for each in [*samples, *lines.values()]), label.text
        tip = Box(anchor, anchor) if anchor else box
        if label.names_line and lines[label.role].size:
            own = distance(tip, lines[label.role])
            assert own < (1 if anchor else 1.2 * frame.em), label.text
            assert all(own <= distance(tip, lines[role]) + 0.07 * frame.em for role in named)
        if label.role == "gap":
            gaps = [mark for mark in figure.marks if getattr(mark, "role", "").startswith("gap")]
            gap = Box.of(*frame.to_page(*gaps[int(label.text[-2]) - 1].rings[0][:, ::2]))
            assert all(distance(gap, corner) < 1e-6 for corner in tip.array), label.text
    return frame, placed


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("scene", SCENES)
def test_the_stage_keeps_the_rule(scene, size):
    for m in {scene.m, 24}:
        run = Run(scene.replace(m=m))
        figure = build.complete("stage", run)
        frame, placed = assert_rule(figure, size, roomy=m <= 60 and size[0] > 300)
        for label, box, *_ in placed:
            if label.role.startswith("strip") and scene.concept == "rectangle":
                # A strip's name is on that strip's side of R, or points there.
                side = OUTWARD[int(label.text[3]) - 1]
                middle = frame.to_page(*scene.target.meet(figure.view).centre)
                assert np.dot(np.subtract(box.centre, middle), side * np.array([1, -1])) > 0


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("name", ["uniform", "rectangle", "thin-cross", "threshold", "two-spikes"])
def test_the_charts_keep_the_rule(name, size):
    run = Run(load(name).replace(m=30).showing(["chain"]))
    for which in ("failure", "sample-size", "inequality", "error"):
        assert_rule(build.complete(which, run), size, roomy=size[0] > 300)


def test_this_runs_curve_is_named_with_no_leader_across_the_others():
    figure = build.complete("by-k", Run(load("three-intervals").replace(m=200)))
    placed = place_labels(figure, layout.frame(figure, 283, None, 9))
    assert [each.anchor for each in placed if each.label.role == "own empirical risk"] == [None]


@pytest.mark.parametrize("size", [0.001, 0.05, 0.4, 1])
@pytest.mark.parametrize("corner", [0, 0.5, 1])
def test_labels_keep_clear_of_each_other_at_any_size_of_r(size, corner):
    start = corner * (1 - size)
    target = Box.of((start, start + size), (start, start + size))
    atoms = Points.of(np.array([target.at(0.3, 0.3), target.at(0.6, 0.7)]).T)
    figure = build.complete("stage", Run(rectangle(atoms, target=target, m=1)))
    text = " ".join(each.label.text for each in assert_rule(figure, SIZES[0], roomy=False)[1])
    assert "$R$" in text and "$R'$" in text
    cornered = size < 0.1 and corner != 0.5  # two sides have no room, and may be left out
    assert text.count("T_") >= (2 if cornered else 4)


@pytest.mark.parametrize("way", [1, -1])
def test_a_rings_name_first_tries_the_side_and_the_direction_that_it_is_given(way):
    disc, view = load("disc").target, Box((0, 0), (2, 1))
    x, y, dx, dy = spots_on(disc.outline(), view, np.pi / 4, way)[0]
    assert (dx, dy) == (way, way) and x > 0.5 < y
    assert np.hypot(x - 0.5, y - 0.5) == pytest.approx(disc.radius, abs=1e-3)
