"""The live numbers that a slide's text can name between braces."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pac_model.failure_curve import Curve
from pac_model.guarantee import LINKS, guarantee, probabilities
from pac_model.many_runs import Trials
from pac_model.run import Run

from ..figures.text import chance, count, number, percent, run_verdict, share

WAITING = "…"
FROM_RUNS = frozenset({"failed", "interval"})
_SENTENCE = "word " * 17
_probabilities = lru_cache(maxsize=2)(probabilities)


class Facts(NamedTuple):
    run: Run
    many: Trials | None = None
    failure: Curve | None = None


class Field(NamedTuple):
    show: Callable[[Facts], str]
    depends: str = ""  # on which of ε, δ and m
    widest: str = "0.0000"  # stands in for it when room is kept

    @property
    def is_sentence(self) -> bool:
        return self.widest == _SENTENCE


def _out_of(some: int, total: int) -> str:
    return f"{some:,}\u00a0of\u00a0{total:,}"  # never split over two lines


def _bound(facts: Facts) -> str:
    size = guarantee(facts.run.scene).sample_size
    return "none" if size is None else count(size)


def _strip_mass(facts: Facts) -> str:
    scene = facts.run.scene
    proof = scene.hypothesis_class.strip_proof
    return number(scene.epsilon / proof.split) if proof else "none"


def _failed(facts: Facts) -> str:
    return _out_of(facts.many.failures, facts.many.runs) if facts.many else WAITING


def _interval(facts: Facts) -> str:
    return " to ".join(map(percent, facts.many.interval)) if facts.many else WAITING


def _link(name: str) -> Field:
    def value(facts: Facts) -> str:
        found = _probabilities(facts.run.scene)[name]
        return chance(found) if found is not None else "unknown" if name == "exact" else "no bound"

    return Field(value, "εm", "0.00000")


FIELDS = {
    "epsilon": Field(lambda f: number(f.run.scene.epsilon), widest="0.000"),
    "delta": Field(lambda f: number(f.run.scene.delta), widest="0.000"),
    "m": Field(lambda f: count(f.run.scene.m), widest="0,000"),
    "run": Field(lambda f: str(f.run.scene.run), widest="000"),
    "positives": Field(lambda f: count(f.run.positives), "m", "0,000"),
    "mistakes": Field(lambda f: _out_of(f.run.mistakes, f.run.size), "m", _out_of(10, 100)),
    "error": Field(lambda f: run_verdict(f.run) if f.run.known else WAITING, "εm", "0.00000 ≤ ε"),
    "training_error": Field(lambda f: share(f.run.training_error), "m", "0.00000"),
    "target_mass": Field(lambda f: share(f.run.target_mass)),
    "strip_mass": Field(_strip_mass, "ε"),
    "hits": Field(lambda f: _out_of(*f.run.strips_hit), "εm", _out_of(4, 4)),
    "bound": Field(_bound, "εδ", "0,000"),
    "guarantee": Field(lambda f: guarantee(f.run.scene).reason, widest=_SENTENCE),
    "failed": Field(_failed, "εm", _out_of(1000, 1000)),
    "interval": Field(_interval, "εm", "00.0% to 00.0%"),
    "needed": Field(lambda f: f.failure.sentence() if f.failure else WAITING, "εδ", _SENTENCE),
    **{name: _link(name) for name in LINKS},
}
