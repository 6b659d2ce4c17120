"""The live numbers that a slide's text can name between braces."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from pac_model.error import target_risk
from pac_model.guarantee import LINKS, gap_bound, guarantee, probabilities
from pac_model.limits import MAX_SHATTERED
from pac_model.run import Run
from pac_model.shattering import shatter

from ..figures.facts import Facts
from ..figures.text import chance, count, number, percent, run_verdict, share

WAITING = "…"
#: The chart whose runs a number comes from.
CHARTS = {"failed": "runs", "interval": "runs", "needed": "failure", "held_out": "by-k"}
_SENTENCE = "word " * 17
_probabilities = lru_cache(maxsize=2)(probabilities)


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


def _of_run(show: Callable[[Run], str], depends: str, widest: str = "0.00000") -> Field:
    return Field(lambda facts: show(facts.run) if facts.run.known else WAITING, depends, widest)


def _or_none(value: float | None) -> str:
    return "none" if value is None else share(value)


def _held_out(facts: Facts) -> str:
    return str(facts.sweeps["by-k"].held_out or "none") if "by-k" in facts.sweeps else WAITING


def _labellings(facts: Facts) -> str:
    if len(facts.run.scene.placed) > MAX_SHATTERED:
        return "unknown"
    found = shatter(facts.run.scene)
    return _out_of(found.labellings, len(found.realised))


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
    "mistakes": _of_run(lambda run: _out_of(run.mistakes, run.size), "m", _out_of(10, 100)),
    "error": _of_run(run_verdict, "εm", "0.00000 ≤ ε"),
    "training_error": _of_run(lambda run: share(run.training_error), "m"),
    "risk": _of_run(lambda run: share(run.risk), "m", "0.000"),
    "empirical_risk": _of_run(lambda run: _or_none(run.empirical_risk), "m", "0.0000"),
    "target_risk": Field(lambda f: share(target_risk(f.run.scene)), widest="0.000"),
    "gap": Field(lambda f: _or_none(gap_bound(f.run.scene)), "δm", "0.000"),
    "k": Field(lambda f: str(f.run.scene.hypothesis_class.k or "none"), widest="00"),
    "held_out": Field(_held_out, "m", "00"),
    "labellings": Field(_labellings, widest=_out_of(100, 1000)),
    "target_mass": Field(lambda f: share(f.run.target_mass)),
    "strip_mass": Field(_strip_mass, "ε"),
    "hits": Field(lambda f: _out_of(*f.run.strips_hit), "εm", _out_of(4, 4)),
    "bound": Field(_bound, "εδ", "0,000"),
    "guarantee": Field(lambda f: guarantee(f.run.scene).reason, widest=_SENTENCE),
    "failed": Field(_failed, "εm", _out_of(1000, 1000)),
    "interval": Field(_interval, "εm", "00.0% to 00.0%"),
    "needed": Field(
        lambda f: f.failure.sentence() if f.failure and not f.failure.pending else WAITING,
        "εδ",
        _SENTENCE,
    ),
    **{name: _link(name) for name in LINKS},
}
