"""Scenes for any class, made from its built-in scene and its own random targets."""

import numpy as np

from pac_model import Points, load
from pac_model.densities.presets import presets
from pac_model.edits import random_target
from tests.scenes import learners_of


def cases(name, count=12):
    """Every ready-made density and every learner, at small and larger m."""
    start, rng = load(name), np.random.default_rng(7)
    densities, learners = list(presets(start.domain).values()), learners_of(start)
    for index in range(count):
        target = start.target
        for _ in range(index % 5 // 2):
            target = target.with_piece(start.domain) or target
        scene = start.replace(density=densities[index % len(densities)], target=target)
        scene = random_target(scene, rng)
        yield scene.replace(
            learner=learners[index // 2 % len(learners)], m=(6, 15, 40)[index % 3], epsilon=0.2
        )


def with_table(scene):
    rows = scene.mixture.place(np.random.default_rng(1).random((scene.domain.dims, 25)))
    return scene.replace(density=(*scene.density, Points.of(rows, from_table=True)))
