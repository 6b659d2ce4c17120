"""The live numbers that a step's text can name between braces."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pac_model.failure_curve import Curve
from pac_model.guarantee import LINKS, guarantee, probabilities
from pac_model.limits import choose
from pac_model.many_runs import Trials
from pac_model.run import Run

from ..figures.text import chance, count, number, share, verdict

WAITING = "…"
_FIELD = re.compile(r"\{([^{}]*)\}")


class Facts(NamedTuple):
    run: Run
    many: Trials | None = None
    failure: Curve | None = None


def _out_of(some: int, total: int) -> str:
    return f"{some:,}\u00a0of\u00a0{total:,}"  # never split over two lines


def _bound(facts: Facts) -> str:
    size = guarantee(facts.run.scene).sample_size
    return "none" if size is None else count(size)


def _link(name: str) -> Callable[[Facts], str]:
    def value(facts: Facts) -> str:
        found = probabilities(facts.run.scene)[name]
        return chance(found) if found is not None else "unknown" if name == "exact" else "no bound"

    return value


FIELDS: dict[str, Callable[[Facts], str]] = {
    "epsilon": lambda f: number(f.run.scene.epsilon),
    "delta": lambda f: number(f.run.scene.delta),
    "m": lambda f: count(f.run.scene.m),
    "run": lambda f: str(f.run.scene.run),
    "positives": lambda f: count(f.run.positives),
    "mistakes": lambda f: _out_of(f.run.mistakes, f.run.size),
    "error": lambda f: verdict(f.run.error, f.run.scene.epsilon),
    "training_error": lambda f: share(f.run.training_error),
    "target_mass": lambda f: share(f.run.target_mass),
    "hits": lambda f: _out_of(*f.run.strips_hit),
    "bound": _bound,
    "guarantee": lambda f: guarantee(f.run.scene).reason,
    "failed": lambda f: _out_of(f.many.failures, f.many.runs) if f.many else WAITING,
    "needed": lambda f: f.failure.sentence() if f.failure else WAITING,
    **{name: _link(name) for name in LINKS},
}


def names(line: str) -> list[str]:
    return [choose("number", name, FIELDS) for name in _FIELD.findall(line)]


def fill(line: str, facts: Facts) -> str:
    return _FIELD.sub(lambda field: FIELDS[choose("number", field[1], FIELDS)](facts), line)
