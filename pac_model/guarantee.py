"""Which bound covers a scene, and each link of the proof's chain."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .box import Floats
from .scene import Scene
from .strips import missed, strips

LINKS = ("exact", "strip_missed", "worst_case", "union", "exponential")


@dataclass(frozen=True)
class Guarantee:
    kind: Literal["lecture", "noisy", "consistent", "none"]
    sample_size: int | None
    reason: str

    @property
    def by_strips(self) -> bool:
        return self.kind in ("lecture", "noisy")


def _flips_reason(scene: Scene) -> str:
    chances = {True: scene.noise_positive, False: scene.noise_negative}
    if any(chances[label] for label in scene.game.lasting_flips(scene.learner)):
        return "one flipped label can mislead this learner for good."
    if 1 in chances.values():
        return f"the learner never sees a {'positive' if chances[True] else 'negative'} label."
    return "the proof needs true labels, though this learner recovers from these flips."


def guarantee(scene: Scene) -> Guarantee:
    proof, covered = scene.game.proof, scene.game.strips_cover(scene)
    for broken, why in (
        (scene.placed, "samples placed by hand are not i.i.d."),
        (scene.shifted, "the learner is tested on a density that it did not train on."),
        (scene.hole, "R has a hole, and the proof needs a target that is a rectangle."),
        (scene.noisy and not covered, _flips_reason(scene)),
    ):
        if broken:
            return Guarantee("none", None, f"No bound: {why}")
    if not covered:
        size = proof.any_consistent_size(scene.epsilon, scene.delta)
        why = "The strips cover only the tightest fit; this bound covers any consistent learner."
        return Guarantee("consistent", size, why)
    size = proof.sample_size(max(scene.visible_epsilon, 1e-305), scene.delta)
    if scene.noisy:
        return Guarantee("noisy", size, "Flipped positives only slow the tightest fit down.")
    return Guarantee("lecture", size, "The lecture's bound holds for every density.")


def chain(scene: Scene, first: int, last: int) -> dict[str, Floats | None]:
    """P(err > ε) and its bounds for m from `first` to `last`; None where one does not apply."""
    if not guarantee(scene).by_strips:
        return dict.fromkeys(LINKS)
    game, epsilon, ms = scene.game, scene.visible_epsilon, np.arange(first, last + 1.0)
    exact = game.exact_failure(scene)
    own = strips(game, scene.mixture, scene.target, scene.epsilon)
    return {
        "exact": exact(first, last) if exact else None,
        "strip_missed": missed(own, scene.mixture, 1 - scene.noise_positive)(first, last),
        "worst_case": game.worst_case(scene.learner)(epsilon, ms),
        "union": game.proof.union(epsilon, ms),
        "exponential": game.proof.exponential(epsilon, ms),
    }


def probabilities(scene: Scene) -> dict[str, float | None]:
    """The chain at the scene's own m."""
    links = chain(scene, scene.m, scene.m)
    return {name: None if link is None else float(link[0]) for name, link in links.items()}
