"""The masses of discs, half-planes and polygons, against published values and against slices."""

import math
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from pytest import approx
from scipy import integrate
from scipy.special import ndtr

from pac_model import Box, Cells, Gaussian, Points, Run, Scene, Uniform, load
from pac_model.shapes.disc import Discs
from pac_model.shapes.polygon import Polygon
from tests.scenes import REFERENCE, SQUARE, seeds

TRIANGLE = {"vertices": [[0.1, 0.2], [0.9, 0.3], [0.4, 0.85]]}
DISC = {"centre": [0.5, 0.5], "radius": 0.3}
HALF = {"normal": [1, 2], "offset": 1.4}
BOX = {"x": [0.2, 0.8], "y": [0.25, 0.75]}
CONCEPTS = {"vertices": "convex", "centre": "disc", "normal": "halfplane", "x": "rectangle"}


def masses(target, other, *parts, domain=SQUARE):
    """Of the target, of the other shape, and of what they share."""
    concept = CONCEPTS[next(iter(target))]
    target = Box.of(*target.values()) if concept == "rectangle" else target
    run = Run(Scene(concept, domain, target, density=parts), learner=lambda *_: other)
    shared = run.target_mass - run.false_negative
    return run.target_mass, shared + run.false_positive, shared


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (Uniform(SQUARE), (0.245, 0.2827433388, 0.55, 0.2602355608, 0.12096875)),
        (
            REFERENCE["B"].density[0],
            (0.6399848467, 0.7634746505, 0.6370419521, 0.7436366628, 0.3796070158),
        ),
        (
            Cells.of(SQUARE, np.array([[0, 1, 2], [3, 1, 0]])[::-1].T),
            (0.2541233489, 0.2624021095, 0.4428571429, 0.2431097283, 0.0791370851),
        ),
    ],
)
def test_reference_masses(part, expected):
    triangle, disc, half, disc_and_box, triangle_and_half = expected
    assert masses(TRIANGLE, HALF, part) == approx((triangle, half, triangle_and_half), abs=1e-9)
    assert masses(HALF, TRIANGLE, part) == approx((half, triangle, triangle_and_half), abs=1e-9)
    assert masses(DISC, BOX, part)[::2] == approx((disc, disc_and_box), abs=1e-9)
    assert masses(BOX, DISC, part)[1:] == approx((disc, disc_and_box), abs=1e-9)


def slice_of(shape, x):
    """The ends of a shape's upright slice."""
    if "x" in shape:
        return shape["y"] if shape["x"][0] <= x <= shape["x"][1] else (math.inf, -math.inf)
    if "normal" in shape:
        (a, b), offset = shape["normal"], shape["offset"]
        return ((offset - a * x) / b, math.inf) if b > 0 else (-math.inf, (offset - a * x) / b)
    if "radius" in shape:
        (a, b), radius = shape["centre"], shape["radius"]
        half = math.sqrt(max((radius - (x - a)) * (radius + (x - a)), 0))
        return b - half, b + half
    ys = [
        y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        for x0, y0 in shape["vertices"]
        for x1, y1 in shape["vertices"]
        if x0 <= x < x1
    ]
    return min(ys, default=math.inf), max(ys, default=-math.inf)


def kinks(shapes, lines, domain):
    """Each x at which a shape starts or turns, or at which two edges cross."""
    (start, end), found = domain.ranges[0], []
    for shape in shapes:
        found += [*shape.get("x", ()), *(x for x, _ in shape.get("vertices", ()))]
        found += [shape["centre"][0] + s * shape["radius"] for s in (-1, 1) if "radius" in shape]

    def order(x):
        ends = [*lines, *(y for shape in shapes for y in slice_of(shape, x))]
        return tuple(np.argsort(ends, kind="stable"))

    def split(a, b, left, right):
        if left != right and b - a < 1e-13 * (end - start):
            found.append(a)
        elif left != right:
            middle = order((a + b) / 2)
            split(a, (a + b) / 2, left, middle)
            split((a + b) / 2, b, middle, right)

    xs = np.union1d(np.linspace(start, end, 60), np.clip(found, start, end))
    for a, b in pairwise(xs):
        a, b = a + 1e-12 * (b - a), b - 1e-12 * (b - a)
        split(a, b, order(a), order(b))
    return np.union1d(xs, np.clip(found, start, end))


def by_slices(shapes, part, domain):
    lines, columns = list(domain.ranges[1]), []
    if isinstance(part, Cells):
        grid = part.levels / part.levels.sum()
        columns, lines = (
            np.linspace(*e, n + 1) for e, n in zip(domain.ranges, grid.shape, strict=True)
        )

    def height(x):
        ends = [domain.ranges[1], *(slice_of(shape, x) for shape in shapes)]
        lo, hi = max(each[0] for each in ends), min(each[1] for each in ends)
        if lo >= hi:
            return 0.0
        if isinstance(part, Cells):
            column = grid[min(np.searchsorted(columns, x, "right") - 1, len(grid) - 1)]
            below = np.interp([lo, hi], lines, np.append(0, column.cumsum()))
            return (below[1] - below[0]) / (columns[1] - columns[0])
        (mx, my), (sx, sy), rho = part.mean, part.sd, part.correlation
        u, spread = (x - mx) / sx, math.sqrt(1 - rho * rho)
        a, b = (((y - my) / sy - rho * u) / spread for y in (lo, hi))
        return math.exp(-u * u / 2) / math.sqrt(math.tau) / sx * (ndtr(b) - ndtr(a))

    cuts = np.union1d(kinks(shapes, lines, domain), columns)
    pieces = pairwise(cuts)
    return sum(integrate.quad(height, a, b, epsabs=1e-13, full_output=1)[0] for a, b in pieces)


def random_shape(rng, kind, domain, *, inside):
    size, thin = np.array(domain.size), rng.choice([1, 1, 1e-4])
    points = domain.lo + size * rng.uniform(*((0, 1) if inside else (-0.3, 1.3)), (6, 2))
    if kind == 0:
        return {"x": sorted(points[:2, 0]), "y": sorted(points[:2, 1])}
    if kind == 1:
        return {"centre": points[0].tolist(), "radius": rng.uniform(0.02, 0.7) * size.max()}
    if kind == 2:
        normal = rng.normal(size=2) / size
        return {"normal": normal.tolist(), "offset": normal @ domain.at(*rng.random(2))}
    along = points[0] + rng.random((6, 1)) * (points[1] - points[0])
    return {"vertices": (along + thin * (points - along)).tolist()}


@settings(max_examples=settings().max_examples * 2)
@given(seeds)
def test_masses_agree_with_slices(seed):
    rng = np.random.default_rng(seed)
    domain = [SQUARE, SQUARE, Box.of((-3, 4), (10, 15)), Box.of((0, 250_000), (0, 0.001))][seed % 4]
    target = random_shape(rng, rng.integers(4), domain, inside=True)
    other = random_shape(rng, rng.integers(4), domain, inside=False)
    part = Cells.of(domain, rng.integers(1, 5, rng.integers(1, 5, 2)))
    if rng.random() < 0.6:
        sd, tilt = rng.uniform(0.05, 0.5, 2) * domain.size, rng.choice([0, 0.6, 0.999, -0.999])
        part = Gaussian(domain.at(*rng.uniform(0.2, 0.8, 2)), tuple(sd.tolist()), float(tilt))
    whole = by_slices([], part, domain)
    expected = [by_slices(s, part, domain) / whole for s in ([target], [other], [target, other])]
    assert masses(target, other, part, domain=domain) == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("other", "shared"),
    [
        ({"centre": [0.9, 0.5], "radius": 0.1}, 0),
        ({"centre": [0.7, 0.5], "radius": 0.1}, math.pi * 0.01),
        ({"centre": [0.4, 0.5], "radius": 0.4}, math.pi * 0.09),
        (DISC, math.pi * 0.09),
        ({"normal": [1, 0], "offset": 0.8}, 0),
        ({"normal": [0, -1], "offset": -0.8}, math.pi * 0.09),
        ({"x": [0.2, 0.8], "y": [0.2, 0.8]}, math.pi * 0.09),
        ({"vertices": [[0.2, 0.5], [0.5, 0.2], [0.8, 0.5], [0.5, 0.8]]}, 0.18),
        ({"vertices": [[0.1, 0.1], [0.9, 0.9]]}, 0),
        ({"vertices": [[0.5, 0.5]]}, 0),
    ],
)
def test_shapes_that_touch_a_disc(other, shared):
    assert masses(DISC, other)[2] == approx(shared, abs=1e-12)


@pytest.mark.parametrize(
    ("target", "on", "off"),
    [
        (DISC, [(0.8, 0.5), (0.5, 0.2), (0.68, 0.74)], (0.8 + 1e-13, 0.5)),
        (HALF, [(0.4, 0.5), (0.2, 0.6), (0.7, 0.35)], (0.4, 0.5 - 1e-13)),
        (TRIANGLE, [(0.1, 0.2), (0.5, 0.25), (0.3, 0.225)], (0.5, 0.25 - 1e-13)),
    ],
)
def test_a_shape_holds_the_point_masses_on_its_boundary(target, on, off):
    atoms = Points.of(np.array([*on, off]).T)
    assert masses(target, target, atoms) == approx([0.75] * 3, abs=1e-15)
    run = Run(Scene(CONCEPTS[next(iter(target))], SQUARE, target, density=(atoms,), m=60))
    assert run.labels.tolist() == [point != list(off) for point in run.points.T.tolist()]
    assert run.predict(run.points[:, run.labels]).all()


@pytest.mark.parametrize("stretch", [(1, 1), (250_000, 0.001)])
def test_a_polygon_holds_the_same_points_whether_asked_of_few_or_of_many(stretch):
    rng, size = np.random.default_rng(0), np.c_[list(stretch)]
    turns = rng.uniform(0, 2 * np.pi, 40)
    rim = (0.5 + 0.4 * np.array([np.cos(turns), np.sin(turns)])).clip(0.13, 1) * size
    shape = Polygon.around(rim, Box((0, 0), stretch))
    shares = np.linspace(0, 1, 9)[:, None, None]
    edges = np.hstack(shares * shape.corners + (1 - shares) * np.roll(shape.corners, 1, axis=1))
    near = [edges + size * rng.normal(0, scale, edges.shape) for scale in (0, 1e-15, 1e-12, 1e-9)]
    points = np.hstack([*near, rng.random((2, 4000)) * size])
    few = [shape.contains(some) for some in np.array_split(points, 50, axis=1)]
    assert np.array_equal(shape.contains(points), np.concatenate(few))


@pytest.mark.parametrize("kind", ["square", "grid", "corner", "line", "point"])
def test_the_hull_of_a_great_many_points_is_shapelys(kind):
    x, y = np.random.default_rng(0).random((2, 30_000))
    grid = np.round([x * 8, y * 8]) / 8
    points = {
        "square": [x, y],
        "grid": grid,
        "corner": [x, x * y],
        "line": [0 * x, y],
        "point": [0 * x] * 2,
    }[kind]
    if kind == "corner":
        points = np.c_[points, [0, 0], [1, 1]]
    theirs = shapely.get_coordinates(shapely.convex_hull(shapely.multipoints(np.transpose(points))))
    ours = Polygon.around(np.array(points), SQUARE).vertices
    assert sorted(ours) == sorted(set(map(tuple, theirs.tolist())))


@pytest.mark.parametrize("centre", [(0.45, 0.55), (0.2, 0.5)])
def test_whole_discs_weigh_the_same_by_three_arcs_as_by_the_domains_edges(centre):
    discs = Discs(centre, np.array([0, 0.01, 0.2, 0.44]), SQUARE)
    scene = load("disc")
    painted = Cells.of(SQUARE, np.random.default_rng(0).integers(0, 100, (9, 7)))
    for parts in (*scene.presets.values(), (painted,), (Gaussian((0.5, 0.4), (0.002, 0.3), 0.9),)):
        weigh = scene.replace(density=parts).mixture.weigh
        assert weigh(discs.circles()) == approx(weigh(discs.regions()), abs=1e-13)
