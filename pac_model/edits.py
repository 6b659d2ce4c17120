"""Changes to a scene that take more than setting one field."""

import numpy as np

from .scene import Scene
from .shapes import Box, Holed, Shape


def with_target(scene: Scene, target: Shape) -> Scene:
    """Move the target; a hole keeps its place within it."""
    truth = scene.truth
    holed = isinstance(truth, Holed) and isinstance(target, Box) and truth.within(target)
    return scene.with_truth(holed or target)


def random_target(scene: Scene, rng: np.random.Generator) -> Scene:
    """A new target that holds a fair share of the mass, with nothing left of the old."""
    points = scene.mixture.place(rng.random((scene.domain.dims, 400)))
    target = scene.concept_class.random_target(scene.target, points, scene.domain, rng)
    seed = int(rng.integers(10**6))
    return scene.replace(
        target=target, hole=None, view=None, placed=(), labelling="", m=0, seed=seed
    )
