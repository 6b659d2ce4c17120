"""The stage, driven by pointer events."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolTip
from pytest import approx

from pac_gui.live.view import FigureView
from pac_model import Box, Cells, Gaussian, Run, load
from pac_model.concepts import CLASSES
from tests import pictures
from tests.driving import Pointer, press, settle, type_into
from tests.pictures import screenshot
from tests.scenes import rectangle

Cursor = Qt.CursorShape


def on_screen(window):
    """The stage as the display has it, without painting it afresh."""
    area = window.stage.rect().translated(window.stage.mapTo(window, QPoint()))
    return window.screen().grabWindow(window.winId()).toImage().copy(area)


def ranges(box):
    return approx(np.ravel(box.ranges), abs=2e-4)


def test_shapes_land_where_the_model_puts_them(open_window):
    window = open_window("four-strips", layers=pictures.LAYERS, m=14)
    pictures.assert_shapes_in_place(screenshot(window.stage), window.scene, window.stage.frame)


@pytest.mark.parametrize("noise", [0, 1e-9])
def test_samples_land_in_place_as_they_grow_shrink_and_are_relabelled(open_window, noise):
    window = open_window(pictures.SAMPLES, noise_positive=noise)
    for change in (
        {"m": 30},
        {"m": 4000},
        {"m": 100_000},
        {"target": Box.of((0, 0.4), (0, 1))},
        {"m": 50},
    ):
        window.look(**change)
        pictures.assert_samples_in_place(screenshot(window.stage), window.scene, window.stage.frame)


@pytest.mark.parametrize("name", ["rectangle", "noisy-negatives", "hole", "threshold"])
@pytest.mark.parametrize("m", [30, 900, 5000])
def test_painting_only_what_changed_leaves_no_trails(open_window, qapp, name, m):
    window = open_window(name, m=m)
    pointer = Pointer(window.stage)
    pointer.press(window.scene.target.lo[0], 0.76)
    for step in ((0.1, 0.9), (0.7, 0.3), (0.95, 0.1), "T", (0.5, 0.5), "T", "7", "Ctrl+Z"):
        press(window, step) if isinstance(step, str) else pointer.move(*step)
        qapp.processEvents()
        shown = on_screen(window)
        window.stage.ground.samples.crowd._reset()
        assert shown == window.stage.grab().toImage().convertToFormat(shown.format())


@pytest.mark.parametrize("name", ["threshold", "intervals"])
def test_the_ring_round_a_point_to_blame_leaves_no_trail(open_window, qapp, name):
    window = open_window(name, placed=((0.2,), (0.5,), (0.8,)), labelling="+-+")
    assert pictures.marks_of(window.stage.figure, "to blame")
    (pointer := Pointer(window.stage)).press(0.2, 0.25)
    for x in (0.22, 0.24, 0.26):
        pointer.move(x, 0.25)
        qapp.processEvents()
        shown = on_screen(window)
        assert shown == window.stage.grab().toImage().convertToFormat(shown.format())


def test_under_noise_a_drag_repaints_each_sample_whose_label_changes(open_window, qapp):
    window = open_window(m=900, noise_positive=0.3, layers=frozenset({"samples"}))
    for left in (0.1, 0.4):
        window.session.edit(target=window.scene.target.with_range(0, left, 0.8))
        qapp.processEvents()
        shown = on_screen(window)
        assert shown == window.stage.grab().toImage().convertToFormat(shown.format())


def test_a_drag_relabels_the_same_samples_on_every_frame_and_is_one_undo_step(window):
    start, pointer, points = window.scene, Pointer(window.stage), window.run.points.copy()
    pointer.press(0.5, 0.5)
    for step in (0.05, 0.1):
        pointer.move(0.5 + step, 0.5)
        assert ranges(window.scene.target) == [0.2 + step, 0.8 + step, 0.22, 0.76]
        assert window.run.summary() == Run(window.scene).summary()
        assert f"{window.run.error:.3f}" in window.results.verdict.text()
    pointer.release()
    assert np.array_equal(window.run.points, points)
    moved = window.scene
    press(window, "Ctrl+Z")
    assert window.scene == start
    press(window, "Ctrl+Y")
    assert window.scene == moved


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ((0.8, 0.5), (0.9, 0.1), (0.2, 0.9, 0.22, 0.76)),
        ((0.5, 0.22), (0.1, 0.3), (0.2, 0.8, 0.3, 0.76)),
        ((0.2, 0.76), (0.1, 0.9), (0.1, 0.8, 0.22, 0.9)),
        ((0.8, 0.76), (3, 3), (0.2, 1, 0.22, 1)),
        ((0.5, 0.5), (-2, 0.5), (0, 0.6, 0.22, 0.76)),
        ((0.8, 0.76), (0.1, 0.1), (0.1, 0.2, 0.1, 0.22)),
        ((0.05, 0.05), (0.5, 0.5), (0.2, 0.8, 0.22, 0.76)),
    ],
    ids=["edge", "other edge", "corner", "clamped", "clamped body", "through", "beside"],
)
def test_resizing(window, start, end, expected):
    Pointer(window.stage).drag(start, end)
    assert ranges(window.scene.target) == expected
    assert window.scene.view is None


def test_grab_areas_and_cursors(window):
    pointer = Pointer(window.stage)
    for spot, offset, cursor in (
        ((0.8, 0.4), (11.5, 0), Cursor.SizeHorCursor),
        ((0.8, 0.4), (-11.5, 0), Cursor.SizeHorCursor),
        ((0.4, 0.76), (0, -11.5), Cursor.SizeVerCursor),
        ((0.8, 0.76), (8, -8), Cursor.SizeBDiagCursor),
        ((0.2, 0.76), (0, 0), Cursor.SizeFDiagCursor),
        ((0.5, 0.5), (0, 0), Cursor.SizeAllCursor),
        ((0.8, 0.4), (30, 0), Cursor.ArrowCursor),
    ):
        pointer.move(*spot, offset)
        assert window.stage.viewport().cursor().shape() == cursor


def test_a_click_changes_nothing(open_window):
    window = open_window(target=Box.of((0.123456789, 0.8), (0.2, 0.7)))
    Pointer(window.stage).drag((0.1235, 0.5))
    assert not window.space.sheet.unsaved


def test_hovering_a_strip_tells_its_mass_and_hits(window):
    Pointer(window.stage).move(0.5, 0.74)
    assert QToolTip.text().startswith(f"T₁: mass 0.0500, {window.run.hits[0]} hit")
    QToolTip.hideText()


def test_zoom_in_on_a_strip_and_back(window):
    pointer = Pointer(window.stage)
    pointer.double_click(0.5, 0.74)
    assert window.scene.view.size[1] < 0.5
    assert window.scene.view.contains(np.array([[0.5], [0.74]])).all()
    press(window, "Esc")
    assert window.scene.view is None
    pointer.scroll(0.3, 0.3, 200)
    assert window.scene.view.size[0] == approx(1e-6)
    pointer.scroll(0.3, 0.3, -200)
    assert window.scene.view is None
    assert not window.space.sheet.undos


def test_dragging_the_threshold(open_window):
    window = open_window("threshold", m=10)
    pointer = Pointer(window.stage)
    pointer.drag((0.8, 0.5), (0.3, 0.5))
    assert window.scene.target.lo == (0.6,)
    pointer.drag((0.6, 0.5), (0.3, 0.1))
    assert window.scene.target == Box((0.3,), (1,))
    pointer.drag((0.3, 0.5), (2, 0.5))
    assert window.scene.target == Box((1,), (1,))


def test_the_target_by_keyboard_and_by_typing(window):
    press(window, "Ctrl+Right", "Ctrl+Down", "Shift+Up")
    assert ranges(window.scene.target) == (0.21, 0.81, 0.21, 0.76)
    type_into(window.sidebar.target[0], "0,9")
    assert window.scene.target.ranges[0] == (0.81, 0.9)
    type_into(window.sidebar.target[1], "7")
    assert "domain" in window.banner.message.text()
    assert window.sidebar.target[1].text() == "0.9"


def test_the_hole_is_dragged_within_the_target_and_moves_with_it(open_window):
    window = open_window("hole")
    pointer = Pointer(window.stage)
    pointer.drag((0.5, 0.5), (2, 0.5))
    assert ranges(window.scene.hole) == (0.56, 0.8, 0.38, 0.62)
    pointer.drag((0.3, 0.3), (0.2, 0.3))
    assert ranges(window.scene.hole) == (0.46, 0.7, 0.38, 0.62)


def test_shaping(window):
    pointer, edges = Pointer(window.stage), [strip.edge for strip in window.run.strips]
    press(window, "S")
    pointer.drag((0.45, 0.52), (0.5, 0.5))
    pointer.drag((0.7, 0.5), (0.8, 0.8))
    (bell,) = window.scene.density
    assert (bell.mean, bell.correlation) == ((0.5, 0.5), approx(0.636, abs=0.01))
    assert [strip.edge for strip in window.run.strips] != edges
    press(window, "Shift+B", "Shift+M", "Shift+G")
    pointer.scroll(0.5, 0.5, 1)
    type_into(window.tool_bar.weight, "3")
    assert [(part.kind, part.weight) for part in window.scene.density][::3] == [
        ("gaussian", 1),
        ("gaussian", 3),
    ]
    pointer.drag(tuple(window.scene.density[2].at[:, 0]), (0.1, 0.9))
    assert window.scene.density[2].at.ravel().tolist() == [0.1, 0.9]
    press(window, *["Del"] * 4)
    assert len(window.scene.density) == 1
    assert "at least one part" in window.banner.message.text()


def test_painting_and_erasing_everything(window):
    pointer, start = Pointer(window.stage), window.scene
    press(window, "A", "Shift+A")
    pointer.drag((0.3, 0.3), (0.5, 0.3), (0.7, 0.3))
    assert isinstance(window.scene.density[0], Cells)
    assert window.scene.mixture.mass(Box.of((0.2, 0.8), (0.2, 0.4))) == approx(1)
    press(window, "X", "]", "]")
    pointer.drag((0.2, 0.3), (0.8, 0.3))
    assert "Nothing is left" in window.banner.message.text()
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert window.scene == start


def test_a_drawn_curve_stays_under_the_pen(open_window):
    window = open_window("threshold")
    press(window, "A")
    Pointer(window.stage).drag((0, 0.2), (0.5, 0.2), (0.505, 0.6), (1, 0.6))
    assert window.scene.mixture.mass(Box((0,), (0.5,))) == approx(0.25)
    assert window.stage.figure.backdrop[0].rings[0][1].max() == approx(0.6)


def test_editing_the_test_density_leaves_the_training_one(window):
    start = window.scene.density
    press(window, "Ctrl+T", "Shift+T", "S", "Shift+G")
    assert window.scene.density == start
    assert isinstance(window.scene.test_density[-1], Gaussian)
    assert "training density" in window.results.details.text()
    assert window.transport.timeline.caption == "no bound"


def test_placing_samples_by_pointer_and_by_keyboard(window):
    pointer = Pointer(window.stage)
    press(window, "P")
    pointer.drag((0.3, 0.4))
    press(window, "Ctrl+Up", "K")
    assert window.scene.placed == ((0.3, 0.4), (0.5, 0.52))
    assert "i.i.d." in window.sidebar.reason.text()
    pointer.drag((0.3, 0.4))
    assert window.scene.placed == ((0.5, 0.52),)


def test_a_bar_opens_one_of_its_runs(open_window):
    window = open_window(load("uniform"))
    settle(window)
    errors, opened = window.background.many.errors, set()
    for _ in range(3):
        Pointer(window.results.charts["runs"]).drag((0.122, 1))
        assert window.run.error == errors[window.scene.run]
        assert 0.11875 < window.run.error <= 0.125
        opened.add(window.scene.run)
    assert len(opened) == 3


def test_adding_joining_and_removing_intervals(open_window):
    window = open_window("intervals", m=30)
    pointer = Pointer(window.stage)
    press(window, "I")
    assert window.scene.target.ranges == ((0.25, 0.6), (0.72, 0.88))
    assert (window.sidebar.learners.k.text(), window.sidebar.target[0].text()) == ("2", "0.72")
    pointer.press(0.8, 0.5)
    pointer.move(0.6, 0.5)
    assert window.scene.target.ranges == ((0.25, 0.68),)
    pointer.move(0.1, 0.5)
    pointer.release()
    assert window.scene.target.ranges == ((0.02, 0.18), (0.25, 0.6))
    type_into(window.sidebar.learners.k, "1")
    assert "at most 1" in window.sidebar.reason.text()
    type_into(window.sidebar.learners.k, "2")
    press(window, "I")
    assert (window.scene.k, window.scene.target.pieces) == (2, 3)
    press(window, "Del")
    press(window, "Del", "Del")
    assert window.scene.target.ranges == ((0.25, 0.6),)
    assert "cannot lose another interval" in window.banner.message.text()


@pytest.mark.parametrize("name", CLASSES)
def test_a_view_that_has_shown_other_figures_looks_like_a_new_one(
    open_window, qapp, qtbot, monkeypatch, name
):
    monkeypatch.setattr(np.random, "default_rng", partial(np.random.default_rng, 0))
    window = open_window(name, m=4000)
    for keys in (["Ctrl+G"], ["V", "Z"], ["Esc", "Esc", "Ctrl+D"], ["1", "S"], ["Ctrl+2", "T"]):
        press(window, *keys)
        qapp.processEvents()
        fresh = FigureView(em=window.stage.em)
        qtbot.addWidget(fresh)
        fresh.resize(window.stage.size())
        fresh.set_theme(window.stage.theme)
        fresh.show_figure(window.stage.figure)
        shown = on_screen(window)
        pictures = shown, fresh.grab().toImage().convertToFormat(shown.format())
        old, new = (np.array(each.constBits(), dtype=int) for each in pictures)
        assert np.abs(old - new).max() <= 4, keys  # Qt rounds a stroke by where it is clipped


@pytest.mark.parametrize("ends", [(0, 1e-25), (-1e29, 1e29), (1.7e9, 1.7e9 + 3)])
def test_the_view_box_places_shapes_on_any_domain(open_window, ends):
    domain = Box.of(ends, ends)
    scene = rectangle(layers=pictures.LAYERS, m=60, epsilon=0.2, seed=5)
    window = open_window(
        scene.replace(domain=domain, target=domain.part((0.2, 0.8), (0.25, 0.75)), density=())
    )
    pictures.assert_shapes_in_place(screenshot(window.stage), window.scene, window.stage.frame)
