"""From any two of ε, δ and m, the third."""

from dataclasses import dataclass

from .concepts import concept_class
from .limits import MIN_CHANCE, InputError, check_chance, check_count


@dataclass(frozen=True)
class Bound:
    """ε or δ is None when m is too small to promise anything."""

    epsilon: float | None
    delta: float | None
    sample_size: int | None
    worst_case: int | None
    any_consistent: int | None


def bound(
    concept: str,
    epsilon: float | None = None,
    delta: float | None = None,
    m: int | None = None,
    k: int | None = None,
) -> Bound:
    """By the class's strip proof or, where it has none, by its VC dimension."""
    sized = concept_class(concept).fitted(k, None, None)
    proof, strips = sized.proof, sized.strip_proof
    for name, chance in (("epsilon", epsilon), ("delta", delta)):
        if chance is not None:
            check_chance(name, chance)
    if m is not None:
        check_count("m", m)
    if [epsilon, delta, m].count(None) != 1:
        raise InputError("give exactly two of --epsilon, --delta and -m")
    if not proof:  # no number of samples serves every density
        return Bound(epsilon, delta, None, None, None)
    if epsilon is not None and delta is not None:
        m = proof.sample_size(epsilon, delta)
    elif delta is not None and m is not None:
        epsilon = proof.epsilon(delta, m)
    else:
        assert epsilon is not None and m is not None
        delta = max(proof.delta(epsilon, m), MIN_CHANCE)
    if epsilon >= 1 or delta >= 1:
        return Bound(epsilon if epsilon < 1 else None, delta if delta < 1 else None, m, None, None)
    general = proof if strips and strips.covers_any_consistent else sized.vc_proof
    assert general
    worst = strips.worst_size(epsilon, delta) if strips else None
    return Bound(epsilon, delta, m, worst, general.sample_size(epsilon, delta))
