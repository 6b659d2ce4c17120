"""What saved scenes must always give. A change here breaks every scene that users have saved."""

from pathlib import Path

from pytest import approx

from pac_model import Box, Gaussian, Run, load
from tests.scenes import threshold

FILE = Path(__file__).parent.parent / "data" / "format-1.toml"


def test_a_scene_with_every_key():
    run = Run(load(FILE))
    assert run.points[0, :6] == approx(
        [1.7, 1.65, 1.95561068017, 1.68372999702, 1.51144463442, 1.92083914235], rel=1e-10
    )
    assert run.points[1, :6] == approx(
        [70.0, 61.0, 48.8961792952, 76.2278848788, 74.5768925513, 88.7161158298], rel=1e-10
    )
    assert run.points.sum(axis=1) == approx([5041.35371666, 229105.954371], rel=1e-10)
    assert run.test[0].sum(axis=1) == approx([1752.44419051, 74889.5041538], rel=1e-10)
    assert (run.positives, run.mistakes, run.hits) == (1097, 1007, [149, 199, 315, 95])
    assert [strip.edge for strip in run.strips] == approx(
        [90.0, 1.82, 61.0, 1.62807764569], rel=1e-9
    )
    assert run.target_mass == approx(0.416855484472, abs=1e-10)
    assert (run.false_negative, run.false_positive) == approx(
        (0.0017505822329, 0.300137516879), abs=1e-10
    )


def test_the_line_at_the_last_run():
    parts = Gaussian((1.601,), (0.071,)), Gaussian((1.738,), (0.077,))
    run = Run(threshold(1.75, *parts, domain=Box((1.3,), (2.1,)), m=2000, seed=3, run=999_999))
    assert run.points[0, [0, 16, 1999]] == approx(
        [1.70961436327, 1.74193756934, 1.70354761393], rel=1e-10
    )
