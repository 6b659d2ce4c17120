"""Fewest mistakes, the two risks and their charts, in the window and from the command line."""

import csv

import numpy as np
import pytest
from PySide6.QtTest import QTest
from pytest import approx

from pac_gui.figures import build
from pac_model import Run, load, sweep
from tests.driving import LEFT, Pointer, press, settle
from tests.pictures import marks_of


def test_a_sample_that_nothing_fits_brings_an_offer(open_window):
    assert open_window(m=50).results.offer.isHidden()
    window = open_window("noisy-negatives", m=6000)
    QTest.mouseClick(window.results.offer, LEFT)
    assert (window.scene.learner, window.scene.m) == ("erm", 5000)
    assert window.results.offer.isHidden()
    press(window, "Right", "Ctrl+Z")
    assert (window.scene.learner, window.scene.m) == ("tightest", 6000)


def test_the_readout_and_the_marks_under_noise(open_window):
    window = open_window("three-intervals", m=300)
    run, said = Run(window.scene), window.results.details.text()
    assert f"Risk {run.risk:.3f}" in said and f"Empirical risk {run.mistakes / 300:.3f}" in said
    assert f"at most {run.summary()['gap_bound']:.3f}" in said
    (rings,) = marks_of(window.stage.figure, "mistake")
    assert np.array_equal(rings.points[0], run.points[0, run.predict(run.points) != run.labels])
    window.session.edit(placed=[(0.5,)])
    assert "No bound covers their gap" in window.results.details.text()


def test_dragging_k_moves_the_hypothesis_and_keeps_the_chart(open_window):
    window = open_window("three-intervals", m=200)
    settle(window)
    chart, before = window.results.charts["by-k"], window.background.sweeps["by-k"]
    Pointer(chart).drag((3, 0.2), (5, 0.2), (7.2, 0.2))
    assert (window.scene.k, window.run.hypothesis.pieces) == (7, 7)
    assert window.background.sweeps["by-k"] is before and not chart.faded
    (dots,) = marks_of(chart.figure, "reading")
    assert dots.points[1] == approx([window.run.empirical_risk, window.run.risk])
    press(window, "Ctrl+Z")
    assert window.scene.k == 3


@pytest.mark.parametrize(
    ("name", "m", "values"), [("by-m", 100, range(10, 101, 5)), ("by-k", 1500, range(1, 11))]
)
def test_the_charts_draw_the_homeworks_sweeps(name, m, values):
    scene = load("three-intervals").replace(m=m)
    figure, found = build.complete(name, Run(scene)), sweep(scene, name[-1], values)
    for role, means in (("risk", found.risk), ("empirical risk", found.empirical_risk)):
        (line,) = marks_of(figure, role)
        assert line.paths[0] == approx(np.array([values, means]))
    assert marks_of(figure, "target's risk")[0].paths[0][1] == approx(0.16)
    assert len(marks_of(figure, "held out")) == (name == "by-k")


def test_a_slow_fit_catches_up_with_the_pointer(open_window, qtbot):
    window = open_window("noisy-negatives", learner="erm", m=100)
    press(window, "Ctrl+4")
    old, centre = window.run.hypothesis, window.scene.target.centre
    window.look(m=1500)
    Pointer(window.stage).drag(centre, np.add(centre, 0.1))
    assert window.scene.target.centre == approx(np.add(centre, 0.1), abs=1e-3)
    assert (
        window.run.stale and window.run.hypothesis == old and marks_of(window.stage.figure, "stale")
    )
    qtbot.waitUntil(lambda: not window.run.stale, timeout=30_000)
    assert (window.run.hypothesis, window.run.error) == (
        Run(window.scene).hypothesis,
        Run(window.scene).error,
    )
    assert not marks_of(window.stage.figure, "stale")


def test_the_sweep_command(cli, tmp_path):
    given = "three-intervals", "--over", "m", "--values", "0,10,15,...,30", "-n", 7
    fields = cli("sweep", *given, "--csv", tmp_path / "a.csv", "--json")
    assert fields["values"] == [0, 10, 15, 20, 25, 30] and fields["empirical_risk"][0] is None
    runs = [cli("run", "three-intervals", "-m", 20, "--run", n, "--json") for n in range(7)]
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    for name in ("empirical_risk", "risk", "error"):
        assert float(rows[3][name]) == fields[name][3] == approx(np.mean([n[name] for n in runs]))
    assert "is not a list" in cli("sweep", "uniform", "--over", "m", "--values", "1-5", status=2)
    assert "k counts" in cli(
        "export", "uniform", "--figure", "by-k", "-o", tmp_path / "a.pdf", status=2
    )
    assert "5,000" in cli("run", "uniform", "--learner", "erm", "-m", 5001, status=2)
