"""Scenes for any class or pair of classes, made from a built-in scene and random targets."""

import numpy as np

from pac_model import Points, load
from pac_model.concepts import CLASSES, concept_class
from pac_model.edits import random_target
from tests.scenes import learners_of

#: The target's class, then the learner's.
PAIRS = [
    f"{concept} {hypotheses}"
    for concept in CLASSES
    for hypotheses in CLASSES
    if concept != hypotheses and concept_class(concept).dims == concept_class(hypotheses).dims
]


def cases(name, count=12):
    """Every ready-made density and every learner, at small and larger m."""
    names, rng = name.split(), np.random.default_rng(7)
    start = load(names[0]).replace(hypotheses=names[-1])
    densities, learners = list(start.presets.values()), learners_of(start)
    for index in range(count if len(names) == 1 else min(count, 6)):
        target = start.target
        for _ in range(index % 5 // 2):
            target = target.with_piece(start.domain) or target
        scene = start.replace(density=densities[index % len(densities)], target=target)
        scene = random_target(scene, rng)
        yield scene.replace(
            learner=learners[index // (len(names) % 2 + 1) % len(learners)],
            m=(6, 15, 40)[index % 3],
            epsilon=0.2,
        )


def with_table(scene):
    rows = scene.mixture.place(np.random.default_rng(1).random((scene.domain.dims, 25)))
    return scene.replace(density=(*scene.density, Points.of(rows, from_table=True)))
