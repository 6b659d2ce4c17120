"""Values computed independently, by quadrature and enumeration."""

import numpy as np
import pytest
from pytest import approx

from pac_model import Box, InputError, Points, Run, bound, curve, load, trials
from pac_model.error import errors
from pac_model.guarantee import probabilities
from tests.scenes import REFERENCE, threshold


@pytest.mark.parametrize(
    ("epsilon", "sizes"),
    [
        (0.1, (176, 76, 2248, 37, 35)),
        (0.05, (351, 153, 5135, 74, 72)),
        (0.01, (1753, 773, 33102, 369, 366)),
    ],
)
def test_sample_sizes(epsilon, sizes):
    plane, line = bound("rectangle", epsilon, 0.05), bound("threshold", epsilon, 0.05)
    assert (plane.sample_size, plane.worst_case, plane.any_consistent) == sizes[:3]
    assert (line.sample_size, line.worst_case, line.any_consistent) == (*sizes[3:], sizes[3])


def test_the_bound_inverts():
    assert bound("rectangle", delta=0.05, m=176).epsilon == approx(4 / 176 * np.log(80))
    assert bound("threshold", epsilon=0.1, m=37).delta == approx(2 * np.exp(-3.7))
    assert bound("rectangle", delta=0.05, m=10).epsilon is None
    assert bound("rectangle", delta=0.05, m=0).epsilon is None
    assert bound("rectangle", epsilon=0.1, m=10).delta is None
    assert bound("rectangle", 1e-300, 1e-300).worst_case > 10**300
    with pytest.raises(InputError, match="exactly two"):
        bound("rectangle", 0.1, 0.05, 10)


@pytest.mark.parametrize(
    ("name", "mass", "edges", "missed"),
    [
        ("A", 0.3, (0.7083333333, 0.75, 0.2916666667, 0.25), 0.724049796),
        ("B", 0.7858378299, (0.7270600077, 0.7365567445, 0.3210861193, 0.2263924976), 0.729868518),
        ("C", 0.51, (0.75, 0.8, 0.3095238095, 0.22), 0.285889016),
        ("D", 0.5, (0.4, 0.6), 0.589982698),
        ("E", None, (0.5309929338, 0.7091785152), 0.589982698),
        ("F", 0.95, (None, 0.15), 0.348678440),
        ("G", 0.5, (0.6, 0.62), 0.038680281),
        ("H", 0.5, (45, 50), 0.589982698),
    ],
)
def test_strips(name, mass, edges, missed):
    run = Run(REFERENCE[name])
    assert mass is None or run.target_mass == approx(mass, abs=1e-9)
    assert [strip.edge for strip in run.strips] == approx(edges, abs=1e-9)
    assert probabilities(run.scene)["strip_missed"] == approx(missed, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "m", "chance", "within"),
    [
        ("A", 50, 0.200643923, 1e-9),
        ("A", 71, 0.0508738, 1e-7),
        ("A", 72, 0.0474111, 1e-7),
        ("A", 176, 8.928e-6, 1e-9),
        ("D", 10, 0.107374, 1e-6),
        ("E", 10, 0.218157, 1e-6),
        ("F", 10, 0.067811, 1e-6),
        ("G", 37, 0.038680, 1e-6),
        ("H", 10, 0.028242, 1e-6),
    ],
)
def test_exact_chance_of_failure(name, m, chance, within):
    assert probabilities(REFERENCE[name].replace(m=m))["exact"] == approx(chance, abs=within)


@pytest.mark.parametrize(("name", "chance", "within"), [("B", 0.221, 0.005), ("C", 0.0111, 0.001)])
def test_simulated_chance_of_failure(name, chance, within):
    assert probabilities(REFERENCE[name])["exact"] is None
    assert trials(REFERENCE[name], 100_000).failures / 100_000 == approx(chance, abs=within)


def test_errors_of_given_rectangles():
    inner, overlapping = Box.of((0.25, 0.7), (0.3, 0.72)), Box.of((0.1, 0.7), (0.3, 0.9))
    assert errors(REFERENCE["B"], inner.array) == approx([0.1374725261], abs=1e-9)
    assert errors(REFERENCE["B"], overlapping.array) == approx([0.1684551727], abs=1e-9)


def test_the_summary_sentence():
    assert (
        curve(REFERENCE["A"]).sentence()
        == "Samples needed: 72 here, 76 at worst, 176 by the proof."
    )
    assert "about" in curve(REFERENCE["B"]).sentence()


def test_failure_need_not_fall_with_m():
    found = curve(threshold(0.5, Points.of([[0, 0.3, 0.55, 1]], [450, 22, 101, 427])))
    assert np.flatnonzero(found.failure > 0.05).tolist()[-16:] == list(range(3, 19))
    assert found.failure[1:3].max() <= 0.05
    assert found.needed == 19


def test_the_hardest_densities_reach_the_worst_case():
    cross, spikes = load("thin-cross"), probabilities(load("two-spikes"))
    assert trials(cross, 100_000).failures / 100_000 == approx(
        probabilities(cross)["worst_case"], abs=0.005
    )
    assert 0.95 * spikes["worst_case"] < spikes["exact"] <= spikes["worst_case"]
