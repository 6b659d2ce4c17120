"""The charts during a drag, and the window during long work."""

import gc
import sys
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from pac_gui.figures import build, layout
from pac_gui.figures.labels import place_labels
from pac_gui.window import waiting
from pac_gui.window.dialogs.table import TableDialog
from pac_gui.workspace import jobs
from pac_model import InputError, Points, Run, load, many_runs, trials
from pac_model.replay import trials_here
from tests.driving import LEFT, Pointer, press, settle
from tests.pictures import marks_of
from tests.scenes import any_scenes


@pytest.fixture
def unhurried(monkeypatch):
    """A frame's share of work is then the same on a slow machine."""
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0.2)


@given(any_scenes)
def test_kept_samples_give_the_errors_that_fresh_ones_do(scene):
    assert trials_here(scene, 30).errors.tolist() == trials(scene, 30).errors.tolist()


@pytest.mark.usefixtures("unhurried")
@pytest.mark.parametrize("name", ["rectangle", "threshold", "intervals", "disc", "three-intervals"])
def test_the_histogram_is_true_on_every_frame_and_its_axes_hold_still(open_window, name):
    scene = load(name).replace(m=176, learner="", noise_positive=0, noise_negative=0)
    rows = Points.of(np.random.default_rng(0).random((scene.domain.dims, 30_000)), from_table=True)
    for density in (scene.density, (rows,)):
        window = open_window(scene, density=density)
        settle(window)
        charts, pointer = window.results.charts, Pointer(window.stage)
        views = [(charts[n].figure.view, charts[n].height()) for n in ("runs", "error")]
        x, y = (*scene.target.handles(0)[:, 0], 0.5)[:2]
        pointer.press(x, y)
        for step in (0.02, 0.07, 0.15):
            pointer.move(x + step, y)
            assert window.background.many.errors == approx(trials(window.scene).errors, abs=1e-13)
            assert window.scene != scene and not charts["runs"].faded
            assert [(charts[n].figure.view, charts[n].height()) for n in ("runs", "error")] == views
        pointer.release()


@pytest.mark.usefixtures("unhurried")
def test_dragging_epsilon_moves_its_line_and_not_the_axis(window):
    settle(window)
    chart, slider = window.results.charts["runs"], window.sidebar.epsilon.slider
    view = chart.figure.view
    QTest.mousePress(slider, LEFT, pos=QPoint(slider.width() * 2 // 3, 10))
    assert window.scene.epsilon < 0.1 and chart.figure.view == view
    assert marks_of(chart.figure, "limit")[0].paths[0][0, 0] == window.scene.epsilon
    assert window.background.many.failures == trials(window.scene).failures
    (bars,) = marks_of(chart.figure, "runs above")
    assert sum(ring[1, 2] for ring in bars.rings) == approx(window.background.many.failures, abs=40)
    QTest.mouseRelease(slider, LEFT)
    assert chart.figure.view != view


@pytest.mark.usefixtures("unhurried")
def test_a_moving_density_shows_fewer_runs_at_once_and_then_all(open_window):
    window = open_window(m=300, density=load("rectangle").presets["Tilted"])
    press(window, "Ctrl+5", "S")
    settle(window)
    (pointer := Pointer(window.stage)).press(0.5, 0.5)
    pointer.move(0.4, 0.45)
    many, failure, charts = *window.background[:2], window.results.charts
    assert (
        2 < many.runs < 1000
        and many.errors.tolist() == trials(window.scene, many.runs).errors.tolist()
    )
    assert marks_of(charts["runs"].figure, "few runs within") and 2 < failure.runs < 1000
    assert marks_of(charts["failure"].figure, "bound") and not charts["failure"].faded
    settle(window)
    assert (window.background.many.runs, window.background.failure.runs) == (1000, 10_000)
    assert marks_of(charts["runs"].figure, "runs within")


def test_a_draft_that_ends_past_the_deadline_is_still_shown(monkeypatch):
    work, fit_all, late = jobs.Jobs(), many_runs.fit_all, []
    monkeypatch.setattr(jobs.time, "perf_counter", lambda: len(late))
    monkeypatch.setattr(many_runs, "fit_all", lambda *given: late.append(1) or fit_all(*given))
    work.follow(load("halfplane").replace(m=2000), jobs.Needs(frozenset({"runs"}), 1000))
    work.draft()
    assert 2 < work.results.many.runs < 1000


@pytest.mark.parametrize("name", ["threshold", "three-intervals", "disc", "halfplane"])
def test_a_costly_learner_fits_its_draft_along_with_the_run_on_show(open_window, monkeypatch, name):
    scene = load(name).replace(m=150, run=2, learner="erm", noise_positive=0.1, noise_negative=0.1)
    settle(window := open_window(scene))
    x, y = (*scene.target.handles(0)[:, 0], 0.5)[:2]
    (pointer := Pointer(window.stage)).press(x, y)
    with monkeypatch.context() as patch:
        patch.setattr(jobs.Jobs, "draft", lambda _: None)
        pointer.move(x + 0.05, y)
    many = window.background.many
    fresh = trials(window.scene, many.runs)
    assert many.goal == 1000 and many.errors.tolist() == fresh.errors.tolist()
    assert many.hypotheses == fresh.hypotheses
    assert window.run.summary() == Run(window.scene).summary()
    assert np.array_equal(window.run.history, Run(window.scene).history)


@pytest.mark.usefixtures("unhurried")
def test_a_curve_too_costly_to_draft_takes_no_time_from_a_frame(monkeypatch):
    work, scene = jobs.Jobs(), load("halfplane").replace(learner="erm", noise_positive=0.1)
    monkeypatch.setattr(many_runs, "fit_all", lambda *_: pytest.fail("it fitted a run"))
    work.follow(scene, jobs.Needs(frozenset({"failure"})))
    work.draft()
    assert work.results.failure.pending and work.busy


def test_in_a_drag_the_curve_of_this_density_moves_over_the_same_bounds(open_window):
    humps = load("threshold").presets["Two humps"]
    window = open_window(load("threshold").replace(m=12, density=humps))
    press(window, "Ctrl+5")
    settle(window)
    chart, c, backdrops = window.results.charts["failure"], window.scene.target.lo[0], []
    (pointer := Pointer(window.stage)).press(c, 0.5)
    for step in (0.1, 0.2, 0.26):
        pointer.move(c + step, 0.5)
        backdrops.append(chart.figure.backdrop)
        at_rest = build.complete("failure", Run(window.scene))
        for role in ("curve", "bound", "worst"):
            (now,), (wanted,) = (marks_of(each, role) for each in (chart.figure, at_rest))
            assert np.array_equal(now.paths, wanted.paths)
        (now,), (wanted,) = (marks_of(each, "reading") for each in (chart.figure, at_rest))
        assert sorted(now.points[1]) == sorted(wanted.points[1])
        now, wanted = (place_labels(each, chart.frame) for each in (chart.figure, at_rest))
        assert [each.box for each in now] == [each.box for each in wanted]
    assert backdrops[0] is backdrops[1]


def test_a_screen_reader_is_told_of_a_drag_when_it_ends(window):
    said, pointer = window.stage.accessibleDescription(), Pointer(window.stage)
    pointer.press(0.5, 0.5)
    pointer.move(0.6, 0.5)
    assert window.stage.accessibleDescription() == said
    pointer.release()
    assert "R at 0.3 to 0.9" in window.stage.accessibleDescription()


def test_a_curves_name_stays_put_in_a_drag_while_that_place_is_good():
    def names(c, earlier=()):
        run = Run(load("threshold").replace(target={"c": c}, density=humps))
        figure = build.complete("failure", run)
        placed = place_labels(figure, layout.frame(figure, 480, 260, 12), earlier)
        return placed, next(
            each.box
            for each in placed
            if each.label.text.endswith("density") and each.label.role == "curve"
        )

    humps = load("threshold").presets["Two humps"]
    before, place = names(0.5)
    assert names(0.502)[1] != place == names(0.502, before)[1]
    assert names(0.97, before)[1] != place


def test_labels_ride_on_their_spots_in_a_drag_and_find_clear_places_after_it(open_window):
    window = open_window(load("rectangle").replace(m=300))
    stage, (x, y) = window.stage, window.scene.target.centre

    def offsets(placed):
        return {
            each.label.text: approx(np.subtract(each.box.lo, stage.frame.point(*each.spot[:2])))
            for each in placed
        }

    def afresh():
        return place_labels(stage.figure, stage.frame)

    before, hopped = offsets(stage.placed), False
    (pointer := Pointer(stage)).press(x, y)
    for step in range(1, 9):
        pointer.move(x + 0.005 * step, y)
        for label, box, _, spot in stage.placed:
            assert spot in label.spots
            assert np.subtract(box.lo, stage.frame.point(*spot[:2])) == before[label.text]
        hopped |= [each.spot for each in afresh()] != [each.spot for each in stage.placed]
    pointer.release()
    assert hopped and [each.box for each in stage.placed] == [each.box for each in afresh()]


def test_a_bound_goes_on_the_frame_that_it_stops_holding(open_window):
    upright = {"normal": [1, 0], "offset": 0.5}
    window = open_window(load("halfplane").replace(target=upright, hypotheses="rectangle", m=20))
    press(window, "Ctrl+5")
    chart, (x, y) = window.results.charts["failure"], window.scene.target.handles()[:, 0]
    assert marks_of(chart.figure, "bound")
    (pointer := Pointer(window.stage)).press(x, y)
    pointer.move(x + 0.1, y)
    assert not chart.faded and not marks_of(chart.figure, "bound")


def test_the_controls_keep_up_with_each_frame_of_a_drag(open_window):
    upright = {"normal": [1, 0], "offset": 0.5}
    window = open_window(load("halfplane").replace(target=upright, hypotheses="rectangle", m=20))
    sidebar, (x, y) = window.sidebar, window.scene.target.handles()[:, 0]
    assert sidebar.bound.isVisible() and "•" not in window.windowTitle()
    (pointer := Pointer(window.stage)).press(x, y)
    for step in (0.1, 0.15, 0.2):
        pointer.move(x + step, y)
        assert not sidebar.bound.isVisible() and "•" in window.windowTitle()
        assert float(sidebar.target[2].text()) == window.scene.target.offset


def test_long_work_lets_the_window_paint_and_can_be_cancelled(window, qtbot, monkeypatch):
    monkeypatch.setattr(waiting, "QUIET_SECONDS", 0)
    beaten = threading.Event()
    QTimer.singleShot(0, beaten.set)
    assert waiting.in_thread("Working…", lambda: (beaten.wait(20), gc.isenabled())) == (True, False)
    assert gc.isenabled()
    timer = QTimer(window, interval=20)
    timer.timeout.connect(
        lambda: QApplication.activeModalWidget() and QApplication.activeModalWidget().cancel()
    )
    timer.start()
    with pytest.raises(InputError, match="cancelled"):
        waiting.in_process("Reading…", time.sleep, 20)


def test_a_large_table_is_read_erased_kept_and_saved_off_the_windows_thread(
    window, answers, qtbot, tmp_path
):
    values = np.random.default_rng(0).uniform(0, 100, (45_000, 2)).round(2)
    np.savetxt(path := tmp_path / "large.csv", values, "%.2f", ",", header="a,b", comments="")
    window.files.open(path)
    dialog = window.findChild(TableDialog)
    assert "45,000 rows read" in dialog.report.text()
    dialog.accept()
    assert np.array_equal(window.scene.density[0].at, values.T)
    assert sys.getswitchinterval() == approx(waiting.USUAL_TURN_SECONDS)
    window.trigger("erase")
    (pointer := Pointer(window.stage)).press(20, 50)
    for stop in ((50, 50), (50, 80)):
        pointer.move(*stop)
    assert marks_of(window.stage.figure, "trail") and len(window.scene.density[0].weights) == 45_000
    pointer.release()
    left = window.scene.density[0].at
    for x, y, gone in ((35, 50, True), (50, 65, True), (30, 75, False)):
        assert (np.hypot(left[0] - x, left[1] - y).min() > 5) == gone
    copies = tmp_path / "home" / "recovery"
    qtbot.waitUntil(
        lambda: [load(n) for n in copies.glob("[!.]*.toml")] == [window.scene], timeout=30_000
    )
    answers.replies.append(tmp_path / "large.toml")
    window.trigger("save")
    saved = window.scene
    window.files.open_built_in("rectangle")
    window.files.open(tmp_path / "large.toml")
    assert window.scene == saved
