"""The reference scenes, and random ones."""

import numpy as np
from hypothesis import strategies as st

from pac_model import Box, Cells, Gaussian, Points, Scene, Uniform

LINE, SQUARE = Box((0.0,), (1.0,)), Box((0.0, 0.0), (1.0, 1.0))
AWKWARD = r"50% & $5_a <b> \input{x}"


def rectangle(*parts, **fields):
    fields = {"target": Box.of((0.2, 0.8), (0.25, 0.75)), "m": 50} | fields
    return Scene("rectangle", SQUARE, density=parts, **fields)


def threshold(c, *parts, domain=LINE, **fields):
    return Scene("threshold", domain, Box((c,), domain.hi), density=parts, **{"m": 10} | fields)


REFERENCE = {
    "A": rectangle(),
    "B": rectangle(Gaussian((0.45, 0.55), (0.2, 0.15), 0.6)),
    "C": rectangle(
        Uniform(SQUARE, weight=0.7), Points.of([[0.22, 0.8], [0.5, 0.75]], [2, 1], weight=0.3)
    ),
    "D": threshold(0.5),
    "E": threshold(0.6, Gaussian((0.4,), (0.2,))),
    "F": threshold(0.05),
    "G": threshold(0.61, Points.of([[0, 0.6, 0.62, 1]], [399, 101, 101, 399]), m=37),
    "H": threshold(
        50.0, Points.of([[5, 15, 25, 35, 45, 50, 65, 75, 85, 95]]), domain=Box((0.0,), (100.0,))
    ),
}
TIMESTAMPS = Scene(
    "rectangle",
    Box.of((1_700_000_000, 1_700_003_000), (0, 1)),
    Box.of((1_700_000_500.25, 1_700_002_400), (0.25, 0.75)),
    m=50,
)


def random_scene(seed, dims=None, broken=False):
    """Coordinates lie on a coarse grid, so that point masses land on edges and on each other."""
    rng = np.random.default_rng(seed)
    dims = dims or int(rng.integers(1, 3))
    start, span = [(0, 1), (0, 1), (-3, 7), (1000, 250_000)][rng.integers(4)]
    domain = Box.of(*[(start, start + span)] * dims)

    def grid(*shape):
        return start + span * rng.integers(0, 21, shape) / 20

    def box():
        return Box.of(*(start + span * rng.choice(21, 2, replace=False) / 20 for _ in range(dims)))

    def part():
        kind, weight = rng.integers(4), float(rng.integers(1, 5))
        if kind == 0:
            tilt = float(rng.choice([0, 0.6, -0.99])) * (dims - 1)
            sd = span * rng.choice([0.02, 0.2, 1.0], dims)
            return Gaussian(
                tuple(domain.at(*rng.uniform(0.1, 0.9, dims))),
                tuple(sd.tolist()),
                tilt,
                weight=weight,
            )
        if kind == 1:
            return Uniform(box(), weight=weight)
        if kind == 2:
            count = rng.integers(1, 15)
            return Points.of(grid(dims, count), rng.integers(1, 4, count), weight=weight)
        levels = rng.integers(0, 3, rng.integers(1, 6, dims))
        levels.flat[0] += 1
        return Cells.of(box(), levels, weight=weight)

    scene = Scene(
        ("threshold", "rectangle")[dims - 1],
        domain,
        box() if dims == 2 else Box((float(grid()),), domain.hi),
        density=tuple(part() for _ in range(rng.integers(1, 4))),
        epsilon=float(rng.choice([0.02, 0.1, 0.25, 0.5])),
        m=int(rng.choice([0, 1, 5, 20, 70, 300])),
        seed=int(rng.integers(1000)),
    )
    if not broken:
        return scene
    options = {
        "learner": str(rng.choice(learners_of(scene))),
        "noise_positive": 0.2,
        "noise_negative": 0.05,
        "test_density": (part(),),
        "hole": scene.target.part((0.25, 0.5), (0.5, 1)) if dims == 2 else None,
        "placed": tuple(map(tuple, grid(3, dims).tolist())),
    }
    return scene.replace(**{key: value for key, value in options.items() if rng.random() < 0.4})


seeds = st.integers(0, 10**6)
scenes = seeds.map(random_scene)
any_scenes = seeds.map(lambda seed: random_scene(seed, broken=True))


def learners_of(scene):
    return [learner.name for learner in scene.hypothesis_class.learners]
