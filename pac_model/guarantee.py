"""Which bound covers a scene, and each link of the proof's chain."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Floats
from .concepts.learner import Learner, Problem
from .limits import MAX_COUNT
from .scene import Scene
from .theory.bounds import Formula
from .theory.strips import missed

LINKS = ("exact", "strip_missed", "worst_case", "union", "exponential")
UNBOUNDED_REACH = 200


@dataclass(frozen=True)
class Guarantee:
    kind: Literal["lecture", "noisy", "consistent", "none"]
    reason: str
    sample_size: int | None = None
    formula: Formula | None = None

    @property
    def by_strips(self) -> bool:
        return self.kind in ("lecture", "noisy")


def _why_none(scene: Scene, learner: Learner) -> str:
    flips = {True: scene.noise_positive, False: scene.noise_negative}
    slowed = learner.cover and learner.cover.with_hidden_positives and not flips[False]
    if scene.own or learner is not scene.chosen_learner:
        return "nothing is proved of this learner."
    if scene.placed:
        return "samples placed by hand are not i.i.d."
    if scene.shifted:
        return "the learner is tested on a density that it did not train on."
    if not (scene.misfit or scene.hypothesis_class.proof):
        return (
            f"no number of samples is enough for a {scene.hypothesis_class.noun} on every density."
        )
    if scene.misfit or not scene.noisy:
        return scene.misfit
    if not scene.hypothesis_class.strip_proof:
        return "the bound for any consistent learner needs true labels."
    if any(flips[label] for label in learner.lasting_flips):
        return "one flipped label can mislead this learner for good."
    if 1 in flips.values():
        return f"the learner never sees a {'positive' if flips[True] else 'negative'} label."
    recovers = "the proof needs true labels, though this learner recovers from these flips."
    return "" if slowed else recovers


def guarantee(scene: Scene, learner: Learner | None = None) -> Guarantee:
    learner, concept = learner or scene.chosen_learner, scene.hypothesis_class
    if why := _why_none(scene, learner):
        return Guarantee("none", f"No bound: {why}")
    proof = concept.proof if learner.cover else concept.vc_proof
    assert proof
    chances = max(scene.visible_epsilon, 1e-305), scene.delta
    found = proof.sample_size(*chances), proof.formula(*chances)
    if not learner.cover:
        why = "cover only the tightest fit" if concept.sides else "do not cover this class"
        reason = f"The strips {why}; this bound covers any consistent learner."
        return Guarantee("consistent", reason, *found)
    if scene.noisy:
        return Guarantee("noisy", "Flipped positives only slow the tightest fit down.", *found)
    return Guarantee("lecture", "The lecture's bound holds for every density.", *found)


def _unbounded_size(scene: Scene) -> int | None:
    """What stands in for a sample size that does not hold, or that cannot be reached."""
    proof = scene.concept_class.strip_proof
    charted = scene.concept_class.charted_to_strips and not scene.hypotheses
    return proof.sample_size(scene.epsilon, scene.delta) if proof and charted else None


def horizon(scene: Scene) -> int:
    """The sample size that charts reach: a little past the bound."""
    promise = guarantee(scene)
    size = promise.sample_size if promise.by_strips else _unbounded_size(scene)
    if not size and (promise.sample_size or math.inf) <= MAX_COUNT:
        size = promise.sample_size
    if not size:
        return max(scene.m, UNBOUNDED_REACH)
    return min(math.ceil(1.13 * size), max(size, MAX_COUNT))


def film_end(scene: Scene) -> int:
    """The sample size that a film reaches: the scene's m or, if that is 0, the bound."""
    size = guarantee(scene).sample_size or _unbounded_size(scene) or UNBOUNDED_REACH
    return scene.m or min(size, MAX_COUNT)


def chain(
    scene: Scene, first: int, last: int, learner: Learner | None = None
) -> dict[str, Floats | None]:
    """P(err > ε) and its bounds for m from `first` to `last`; None where one does not apply."""
    cover, proof = scene.chosen_learner.cover, scene.hypothesis_class.strip_proof
    if not (cover and proof and guarantee(scene, learner).by_strips):
        return dict.fromkeys(LINKS)
    density, epsilon, ms = scene.mixture, scene.visible_epsilon, np.arange(first, last + 1.0)
    exact = cover.exact(Problem(density, scene.member, scene.epsilon, epsilon))
    return {
        "exact": exact(first, last) if exact else None,
        "strip_missed": missed(scene.strips, density, 1 - scene.noise_positive)(first, last),
        "worst_case": cover.worst_case(epsilon, ms),
        "union": proof.union(epsilon, ms),
        "exponential": proof.exponential(epsilon, ms),
    }


def probabilities(scene: Scene, learner: Learner | None = None) -> dict[str, float | None]:
    """The chain at the scene's own m."""
    links = chain(scene, scene.m, scene.m, learner)
    return {name: None if link is None else float(link[0]) for name, link in links.items()}
