"""Counts of labellings, the shapes that realise them, and the points that are to blame."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pac_model import InputError, dumps, load, loads, shatter
from pac_model.concepts import CLASSES
from pac_model.shattering import shattered_set
from tests.scenes import seeds

DIAMOND = [(0.5, 0.8), (0.8, 0.5), (0.5, 0.2), (0.2, 0.5)]
SQUARE = [(0.2, 0.2), (0.2, 0.8), (0.8, 0.8), (0.8, 0.2)]
SIX = [(x,) for x in (0, 0.1, 0.3, 0.5, 0.9, 1)]


@pytest.mark.parametrize(
    ("name", "placed", "count"),
    [
        ("threshold", SIX, 7),
        ("intervals", SIX, 57),
        ("disc", [(0.5, 0.5), (0.6, 0.5), (0.1, 0.3), (1, 1)], 5),
        ("disc", DIAMOND, 2),
        ("halfplane", SQUARE, 14),
        ("halfplane", [(0.1, 0.1), (0.2, 0.2), (0.3, 0.3)], 6),
        ("halfplane", np.random.default_rng(0).random((12, 2)), 134),
        ("rectangle", DIAMOND, 16),
        ("rectangle", SQUARE, 10),
        ("rectangle", [*DIAMOND, (0.5, 0.5)], 21),
        ("convex", [*DIAMOND, (0.5, 0.5)], 25),
        ("convex", [(0.3, 0.3)] * 2, 2),
        ("convex", [], 1),
    ],
)
def test_reference_counts(name, placed, count):
    found = shatter(load(name).replace(placed=placed, k=2 if name == "intervals" else None))
    fields = found.summary()
    assert fields["labellings"] == count == found.growth[-1] <= fields["sauer"]
    assert len(fields["missing"]) == 2 ** len(placed) - count


def test_missing_labellings_are_in_the_order_of_the_points():
    scene = load("threshold").replace(placed=[(0.7,), (0.2,)], labelling="+ −")
    assert shatter(scene).summary()["missing"] == ["-+"]
    assert loads(dumps(scene)).labelling == "+-"
    with pytest.raises(InputError, match="for each point"):
        scene.replace(labelling="+")
    with pytest.raises(InputError, match="to 12, not 13"):
        shatter(load("threshold").replace(placed=[(0.5,)] * 13))


@pytest.mark.parametrize(
    ("name", "k", "size"),
    [*zip(CLASSES, [None] * 6, (4, 1, 2, 1, 3, 12), strict=True), ("intervals", 9, 12)],
)
def test_a_shattered_set(name, k, size):
    scene = load(name).replace(k=k)
    found = shatter(scene.replace(placed=shattered_set(scene)))
    assert found.shattered and found.growth == [2**n for n in range(size + 1)]


@given(st.sampled_from(CLASSES), seeds)
def test_each_labelling_has_a_shape_or_a_smallest_set_to_blame(name, seed):
    rng, scene = np.random.default_rng(seed), load(name)
    points = rng.integers(0, 11, (5, scene.domain.dims)) / 10
    found = shatter(scene.replace(placed=points))
    shapes = found.shapes(np.arange(32))
    assert sorted(shapes) == np.flatnonzero(found.realised).tolist()
    for labelling, shape in shapes.items():
        assert not labelling or (shape.contains(points.T) == found.labels(labelling)).all()

    def possible(labels, some):
        fit = scene.chosen_learner.fit(points[some].T, labels[some], scene.domain)
        return not labels[some].any() or (
            fit and (fit.contains(points[some].T) == labels[some]).all()
        )

    for labelling in np.flatnonzero(~found.realised)[::3]:
        labels, guilty = found.labels(labelling), np.flatnonzero(found.to_blame(labelling))
        assert not possible(labels, guilty)
        fewer = itertools.combinations(range(5), len(guilty) - 1)
        assert all(possible(labels, list(some)) for some in fewer)
