"""Each layer's marks lie where the model puts them."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx

from pac_gui.figures import build
from pac_gui.figures.marks import Dots, Heat, Line, Region, Samples
from pac_gui.figures.stages import stage_of
from pac_model import Run, Uniform
from pac_model.concepts import CLASSES, write
from pac_model.shapes.disc import Disc
from tests.contract.cases import PAIRS, cases, with_table


class Picture:
    """One layer of a scene's stage, and points of the domain to probe it with."""

    def __init__(self, scene, layer):
        self.scene = scene = scene.replace(layers={layer}, m=scene.m or 1)
        self.run, (lo, hi) = Run(self.scene), scene.domain.array
        figure = build.complete("stage", self.run)
        self.marks = [*figure.backdrop, *figure.marks]
        self.probes = lo + (hi - lo) * np.random.default_rng(0).random((len(lo), 3000))
        if len(lo) == 1:  # under the curve, a stretch with no mass has no area
            self.probes = scene.mixture.place(np.random.default_rng(0).random((1, 3000))) + 1e-9

    @property
    def slanted(self):
        return bool({self.scene.concept, self.scene.hypotheses} & {"disc", "halfplane", "convex"})

    def keep_clear(self, *shapes):
        """Drop the probes that lie between a disc's rim and the polygon that it is drawn as."""
        for disc in (shape for shape in shapes if isinstance(shape, Disc)):
            share = np.hypot(*(self.probes.T - disc.centre).T) / disc.radius
            self.probes = self.probes[:, (share < 0.9995) | (share > 1)]

    def of(self, kind, *roles):
        return [m for m in self.marks if isinstance(m, kind) and m.role.startswith(roles)]

    def covered(self, marks, points=None):
        """Which points lie in any of these regions. Over the line, a region stands on it."""
        points = self.probes if points is None else points
        at = np.vstack([points, np.full(points.shape[1], 1e-300)])[:2].T
        found = np.zeros(len(at), dtype=bool)
        for mark in marks:
            found |= sum(Path(ring.T).contains_points(at) for ring in mark.rings) % 2 == 1
        return found

    def inside(self, shape):
        return shape.contains(self.probes) if shape else np.zeros(self.probes.shape[1], bool)

    def assert_outlines(self, role, shapes):
        if self.scene.domain.dims == 2:
            self.keep_clear(*shapes)
            rings = [ring for mark in self.of(Region, role) for ring in mark.rings]
            depth = sum(self.covered([Region(role, [ring])]).astype(int) for ring in rings)
            assert np.all(depth == sum(self.inside(shape).astype(int) for shape in shapes))
            return
        paths = [path for mark in self.of(Line, role) for path in mark.paths]
        posts = [
            a[0] for p in paths for a, b in itertools.pairwise(p.T) if a[0] == b[0] and a[1] != b[1]
        ]
        described = (write(shape).values() for shape in shapes if shape)
        ends = [end for values in described for value in values for end in np.ravel(value)]
        assert sorted(posts) == approx(sorted(ends), abs=1e-12)

    def mass(self, marks):
        """From the cells between the regions' corners, or of a fine grid where edges slant."""
        corners = np.hstack([np.empty((2, 0)), *(ring for mark in marks for ring in mark.rings)])
        cuts = [np.unique(values) for values in corners[: self.scene.domain.dims]]
        if self.slanted:
            cuts = [np.linspace(*ends, 120) for ends in self.scene.domain.ranges]
        lo, hi = (
            np.array(list(itertools.product(*(c[ends] for c in cuts)))).reshape(-1, len(cuts)).T
            for ends in (slice(-1), slice(1, None))
        )
        cells = np.stack([lo, hi])[:, :, self.covered(marks, (lo + hi) / 2)]
        return self.scene.test_mixture.masses(cells).sum()


def check_error(picture):
    picture.keep_clear(picture.scene.target, picture.run.hypothesis)
    run, truth = picture.run, picture.scene.truth.contains(picture.probes)
    learned = picture.inside(run.hypothesis)
    for role, where, mass in (
        ("false negative", truth & ~learned, run.false_negative),
        ("false positive", learned & ~truth, run.false_positive),
    ):
        assert np.array_equal(picture.covered(picture.of(Region, role)), where)
        if not picture.scene.mixture.atoms[1].size:  # no picture tells an open edge from a closed
            near = 0.012 if picture.slanted else 1e-9
            assert picture.mass(picture.of(Region, role)) == approx(mass, abs=near)
    for mark in picture.of(Dots, "wrong atom"):
        assert (run.predict(mark.points) != picture.scene.truth.contains(mark.points)).all()


def check_target(picture):
    picture.assert_outlines("target", [picture.scene.target])


def check_hypothesis(picture):
    picture.assert_outlines("hypothesis", [picture.run.hypothesis])


def check_runs(picture):
    runs = (Run(picture.scene.replace(run=k)) for k in range(100))
    picture.probes = picture.probes[:, :300]
    picture.assert_outlines("other runs", [run.hypothesis for run in runs])


def check_extremes(picture):
    picture.assert_outlines("hypothesis", [picture.run.fit("tightest")])
    picture.assert_outlines("loosest", [picture.run.fit("loosest")])


def check_strips(picture):
    strips = [
        pair for pair in zip(picture.run.strips, picture.run.hits, strict=True) if pair[0].region
    ]
    for mark, (strip, hits) in zip(picture.of(Region, "strip"), strips, strict=True):
        if disc := getattr(strip.region, "disc", None):
            picture.keep_clear(disc, replace(disc, radius=strip.edge))
        assert np.array_equal(picture.covered([mark]), picture.inside(strip.region))
        assert mark.role in ("strip muted", "strip hit" if hits else "strip empty")


def check_gaps(picture):
    """A gap lies between the target's edge and the nearest sample on that side."""
    picture = Picture(picture.scene.replace(learner="tightest"), "gaps")
    run, truth = picture.run, picture.inside(picture.scene.target)
    expected = truth & ~picture.inside(run.hypothesis) & bool(run.hypothesis)
    if not all(strip.side.label for strip in run.strips):
        expected |= picture.inside(run.fit("loosest")) & ~truth
    assert np.array_equal(picture.covered(picture.of(Region, "gap")), expected)


def check_disagreement(picture):
    """Hypotheses that fit the sample disagree on a point just if it could have either label."""
    run, scene, probes = picture.run, picture.scene, picture.probes[:, :400]

    def fits(point, label):
        points, labels = np.hstack([run.points, point[:, None]]), np.append(run.labels, label)
        shape = scene.concept_class.learner("tightest").fit(points, labels, scene.domain)
        return np.array_equal(shape.contains(points) if shape else labels & False, labels)

    if run.labels.any():
        either = [fits(point, True) and fits(point, False) for point in probes.T]
        assert picture.covered(picture.of(Region, "disagreement"), probes).tolist() == either


def check_samples(picture):
    (mark,), run = [m for m in picture.marks if isinstance(m, Samples)], picture.run
    assert np.array_equal([mark.x, mark.y][: len(run.points)], run.points)
    assert np.array_equal(mark.labels, run.labels)


def check_test(picture):
    points, wrong = picture.run.test
    assert np.array_equal(
        wrong, picture.run.predict(points) != picture.scene.truth.contains(points)
    )
    for role, own in (("test wrong", wrong), ("test right", ~wrong)):
        (mark,) = picture.of(Dots, role)
        assert np.array_equal(mark.points[: len(points)], points[:, own])


def check_rows(picture):
    picture = Picture(with_table(picture.scene), "rows")
    rows, (mark,) = picture.scene.density[-1].at, picture.of(Dots, "atom", "row")
    assert set(zip(*mark.points[: len(rows)], strict=True)) == set(zip(*rows, strict=True))


def check_density(picture):
    mixture = picture.scene.mixture
    drawn = [mark.points[: mixture.domain.dims] for mark in picture.of(Dots, "atom")]
    assert np.array_equal(np.hstack(drawn), mixture.atoms[0])
    heights = mixture.heights(mixture.domain, 256)
    for mark in picture.marks:
        if isinstance(mark, Heat):  # darker wherever the density is higher
            assert (np.diff(mark.shades.ravel()[heights.argsort(None)]) > -1e-9).all()
            assert mark.shades.any() == heights.any()
        elif isinstance(mark, Region):
            x = np.linspace(*mixture.domain.ranges[0], 513)[1::2]
            curve = np.interp(x, *mark.rings[0][:, 1:-1])
            assert np.abs(curve / curve.max() - heights / heights.max()).mean() < 0.005
    assert any(isinstance(mark, Heat | Region) for mark in picture.marks) or not heights.any()


LAYERS = [(name, layer) for name in CLASSES for layer in [*stage_of(name).layer_names, "test"]]
OF_PAIRS = [(pair, layer) for pair in PAIRS for layer in ("target", "hypothesis", "error", "test")]


@pytest.mark.parametrize(("name", "layer"), LAYERS + OF_PAIRS)
def test_marks_lie_where_the_model_puts_them(name, layer):
    for scene in cases(name, 4 if layer == "runs" else 12):
        globals()[f"check_{layer}"](Picture(scene, layer))


@pytest.mark.parametrize("name", CLASSES)
def test_the_error_region_when_the_hypothesis_is_far_off(name):
    for scene in cases(name):
        check_error(Picture(scene.replace(noise_positive=0.3, noise_negative=0.3), "error"))


@pytest.mark.parametrize("name", CLASSES)
def test_two_densities_are_each_named_where_they_lie(name):
    scene = next(cases(name))
    low, high = (Uniform(scene.domain.part(*[ends] * 2)) for ends in ((0, 0.4), (0.6, 1)))
    scene = scene.replace(density=(low,), test_density=(high,), layers={"density"})
    at = {label.text: label.spots[0][0] for label in build.complete("stage", Run(scene)).labels}
    assert at["training density"] <= low.box.hi[0] < high.box.lo[0] <= at["test density"]
