"""Which bound covers a scene, and each link of the proof's chain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from .arrays import Floats
from .concepts.learner import Learner, Problem
from .scene import Scene
from .theory.bounds import Failure, Formula, StripProof, VcProof
from .theory.powers import Chances
from .theory.strips import missed
from .work import Steps, finish

LINKS = ("exact", "strip_missed", "worst_case", "union", "exponential")
Links = dict[str, Floats | None]
UNBOUNDED_REACH = 200
_gap_size = lru_cache(maxsize=8)(VcProof.gap_size)


@dataclass(frozen=True)
class Guarantee:
    kind: Literal["lecture", "noisy", "consistent", "fewest", "none"]
    reason: str
    sample_size: int | None = None
    formula: Formula | None = None

    @property
    def by_strips(self) -> bool:
        return self.kind in ("lecture", "noisy")


def _wanted_gap(scene: Scene) -> float:
    """Fewest mistakes cost at most two gaps of risk, and an error of ε costs ε(1 − 2η) or more."""
    return scene.epsilon * (1 - 2 * max(scene.noise_positive, scene.noise_negative)) / 2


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
    if learner.minimises:
        if max(flips.values()) >= 0.5:
            return "a label must flip with a chance under 1/2."
        return "" if _wanted_gap(scene) > 1e-140 else "it is too large to write down."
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
    if learner.minimises and scene.noisy:
        assert concept.vc_proof
        size = _gap_size(concept.vc_proof, scene.delta, _wanted_gap(scene))
        return Guarantee("fewest", "Fewest mistakes survives flips, by the VC dimension.", size)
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


def gap_bound(scene: Scene, learner: Learner | None = None) -> float | None:
    """With chance 1 − δ, no hypothesis of H has its risk and empirical risk further apart."""
    proof, own = scene.hypothesis_class.vc_proof, learner not in (None, scene.chosen_learner)
    if own or scene.own or scene.placed or scene.shifted or not (proof and scene.m):
        return None
    return proof.gap(scene.delta, scene.m)


def charted_bound(scene: Scene) -> int | None:
    """The scene's sample size, if it can be played to and is not far too loose to chart."""
    promise = guarantee(scene)
    near = promise.kind != "fewest" and (promise.sample_size or math.inf) <= scene.most_m
    return promise.sample_size if near else None


def _unbounded_size(scene: Scene) -> int | None:
    """What stands in for a sample size that does not hold, or that cannot be reached."""
    proof = scene.concept_class.strip_proof
    charted = scene.concept_class.charted_to_strips and not scene.hypotheses
    charted = charted and not scene.chosen_learner.minimises
    return proof.sample_size(scene.epsilon, scene.delta) if proof and charted else None


def horizon(scene: Scene, m: int | None = None) -> int:
    """The sample size that charts reach: a little past the bound, or with none, to this m."""
    promise = guarantee(scene)
    size = (
        promise.sample_size if promise.by_strips else _unbounded_size(scene) or charted_bound(scene)
    )
    if not size:
        return max(scene.m if m is None else m, UNBOUNDED_REACH)
    return min(math.ceil(1.13 * size), max(size, scene.most_m))


def film_end(scene: Scene) -> int:
    """The sample size that a film reaches: the scene's m or, if that is 0, the bound."""
    size = None if scene.chosen_learner.minimises else guarantee(scene).sample_size
    size = size or charted_bound(scene) or _unbounded_size(scene) or UNBOUNDED_REACH
    return scene.m or min(size, scene.most_m)


def exact_parts(scene: Scene, learner: Learner | None = None) -> Sequence[Chances] | None:
    """They add up to P(err > ε), where that is known."""
    cover = scene.chosen_learner.cover
    if not (cover and guarantee(scene, learner).by_strips):
        return None
    return cover.exact(Problem(scene.mixture, scene.member, scene.epsilon, scene.visible_epsilon))


def added(parts: Sequence[Chances], first: int, last: int) -> Steps[Floats]:
    total = np.zeros(last - first + 1)
    for part in parts:
        total += part(first, last)
        yield
    return np.minimum(total, 1.0)


def bounds(scene: Scene, first: int, last: int, learner: Learner | None = None) -> Links:
    """The chain without its exact link."""
    cover, proof = scene.chosen_learner.cover, scene.hypothesis_class.strip_proof
    if not (cover and proof and guarantee(scene, learner).by_strips):
        return dict.fromkeys(LINKS)
    general = _for_any_density(proof, cover.worst_case, scene.visible_epsilon, first, last)
    return {
        "exact": None,
        "strip_missed": missed(scene.strips, scene.mixture, 1 - scene.noise_positive)(first, last),
        **{name: chances.copy() for name, chances in general.items()},
    }


@lru_cache(maxsize=1)  # no drag on the stage changes them
def _for_any_density(
    proof: StripProof, worst_case: Failure, epsilon: float, first: int, last: int
) -> dict[str, Floats]:
    ms = np.arange(first, last + 1.0)
    links = {"worst_case": worst_case, "union": proof.union, "exponential": proof.exponential}
    return {name: link(epsilon, ms) for name, link in links.items()}


def chain(scene: Scene, first: int, last: int, learner: Learner | None = None) -> Links:
    """P(err > ε) and its bounds for m from `first` to `last`; None where one does not apply."""
    parts = exact_parts(scene, learner)
    exact = None if parts is None else finish(added(parts, first, last))
    return bounds(scene, first, last, learner) | {"exact": exact}


def probabilities(scene: Scene, learner: Learner | None = None) -> dict[str, float | None]:
    """The chain at the scene's own m."""
    links = chain(scene, scene.m, scene.m, learner)
    return {name: None if link is None else float(link[0]) for name, link in links.items()}
