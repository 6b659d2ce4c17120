"""From any two of ε, δ and m, the third."""

from dataclasses import dataclass

from .concepts import concept_class
from .limits import MIN_CHANCE, InputError, check_chance, check_count
from .theory.bounds import VcProof


@dataclass(frozen=True)
class Bound:
    """ε or δ is None when m is too small to promise anything."""

    epsilon: float | None
    delta: float | None
    sample_size: int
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
    sized = concept_class(concept).sized(k)
    proof, strips = sized.proof, sized.strip_proof
    for name, chance in (("epsilon", epsilon), ("delta", delta)):
        if chance is not None:
            check_chance(name, chance)
    if m is not None:
        check_count("m", m)
    if epsilon is not None and delta is not None and m is None:
        m = proof.sample_size(epsilon, delta)
    elif epsilon is None and delta is not None and m is not None:
        epsilon = proof.epsilon(delta, m)
    elif epsilon is not None and delta is None and m is not None:
        delta = max(proof.delta(epsilon, m), MIN_CHANCE)
    else:
        raise InputError("give exactly two of --epsilon, --delta and -m")
    if epsilon >= 1 or delta >= 1:
        return Bound(epsilon if epsilon < 1 else None, delta if delta < 1 else None, m, None, None)
    general = proof if strips and strips.covers_any_consistent else VcProof(sized.vc_dimension)
    worst = strips.worst_size(epsilon, delta) if strips else None
    return Bound(epsilon, delta, m, worst, general.sample_size(epsilon, delta))
