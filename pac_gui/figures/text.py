"""Numbers and labels as text."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from pac_model.error import fails
from pac_model.guarantee import Guarantee
from pac_model.limits import TIE
from pac_model.run import Run
from pac_model.shapes import Box

_NAMES = {"ε": "varepsilon", "δ": "delta", "η": "eta", "ℓ": "ell", "≥": "geq"}
_TEX = str.maketrans({symbol: f"\\{name} " for symbol, name in _NAMES.items()} | {"−": "-"})
_WORDS = "min|max|ln|log"
_FRACTION = r"\\frac\{(.*?)\}\{(.*?)\}"
SCRIPT = 0.72  # the size of a subscript


class Piece(NamedTuple):
    text: str
    font: str  # "text", "italic" or "upright"
    level: int = 0  # 1 for a superscript, −1 for a subscript


def number(value: float) -> str:
    return f"{value:.6g}"


def coordinate(value: float, span: float, digits: int = 6) -> str:
    """A place on an axis this long, with more figures the further the axis lies from 0."""
    extra = math.floor(math.log10(abs(value) / span)) + 1 if abs(value) > 2 * span else 0
    plain = f"{value:.{min(digits + extra, 17)}g}"
    if not 1e-4 <= abs(value) < 1e15 or ("e" not in plain and digits + extra < 16):
        return plain
    return np.format_float_positional(value, digits + extra, fractional=False, trim="-")


def place(keys: dict[str, Any], domain: Box, digits: int = 6) -> dict[str, Any]:
    """The keys of a target or hypothesis, with each coordinate as text."""

    def shown(value: Any, span: float) -> Any:
        if isinstance(value, list):
            return [shown(each, span) for each in value]
        return coordinate(value, span, digits)

    return {key: shown(value, domain.size[key == "y"]) for key, value in keys.items()}


def as_rows(value: Any) -> list[list[Any]]:
    """The value of a target's key as a row for each piece, though it be one number or one row."""
    row = value if isinstance(value, list) else [value]
    return row if isinstance(row[0], list) else [row]


def share(value: float, digits: int = 3) -> str:
    """A mass to about three figures, never shown as 0 unless it is."""
    if value < TIE:
        return "0"
    return f"{value:#.{digits}g}" if value >= 1e-4 else f"{value:.{digits - 1}e}"


def percent(value: float) -> str:
    return f"{100 * value:.3g}%"


def verdict(error: float, epsilon: float) -> str:
    """An error beside ε, with as many digits as it takes to agree with the comparison."""
    failed = bool(fails(error, epsilon))
    error = error if failed else min(error, epsilon)
    shown = next(t for d in range(3, 19) if (float(t := share(error, d)) > epsilon) == failed)
    return f"{shown} {'>' if failed else '≤'} ε"


def run_verdict(run: Run) -> str:
    return "about " * (not run.exact) + verdict(run.error, run.scene.epsilon)


def chance(value: float) -> str:
    """A probability, with a small one as a power of ten."""
    if not 0 < value < 1e-4:
        return share(value)
    digits, power = f"{value:.1e}".split("e")
    return f"{digits}×{power_of_ten(int(power))}"


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def count(value: int) -> str:
    return f"{value:,}" if value < 10**12 else f"{float(value):.3g}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def bound_formula(promise: Guarantee) -> str:
    """The sample size that covers a scene, as a label's mathematics; empty if none does."""
    if not promise.formula:
        return ""
    factor, log, top, bottom, strict = promise.formula
    epsilon = "ε(1−η)" if promise.kind == "noisy" else "ε"
    sign = ">" if strict else "≥"
    return rf"m {sign} \frac{{{factor}}}{{{epsilon}}} {log} \frac{{{top}}}{{{bottom}}}"


def tex(maths: str) -> str:
    """The mathematics of a label, for matplotlib or LaTeX."""
    return re.sub(_WORDS, lambda word: rf"\{word[0]} ", maths).translate(_TEX)


@lru_cache(maxsize=512)
def pieces(label: str) -> tuple[Piece, ...]:
    """A label cut up by font. Its mathematics has primes, subscripts and superscripts."""
    found = []
    for index, part in enumerate(label.split("$")):
        if index % 2 == 0:
            found.append(Piece(part, "text"))
            continue
        for mark, braced, single in re.findall(rf"([_^]?)(?:\{{(.*?)\}}|({_WORDS}|.))", part):
            for token in re.findall(f"{_WORDS}|.", braced or single):
                font = "italic" if token.isalpha() and len(token) == 1 else "upright"
                found.append(Piece(token.replace("'", "′"), font, {"^": 1, "_": -1, "": 0}[mark]))
    return tuple(piece for piece in found if piece.text)


def stacks(maths: str) -> list[tuple[str, ...]]:
    """A formula as labels from left to right: one alone, or two that make a fraction."""
    parts = [f"${part}$" for part in re.split(_FRACTION, maths)]
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=False)
    return [stack for before, top, bottom in triples for stack in ((before,), (top, bottom))]


def plain_width(text: str) -> float:
    """A slight overestimate of the width in ems, which every renderer lays out by."""
    return sum(map(_advance, text))


@lru_cache(maxsize=1024)
def _advance(character: str) -> float:
    if character in "mwMW%@—" or unicodedata.east_asian_width(character) in "WF":
        return 1.02
    if character in "ijlI.,:;'′|!/ ":
        return 0.33
    if character in "frt()-⁻⁰¹²³⁴⁵⁶⁷⁸⁹":
        return 0.43
    return 0.84 if character in "✓<>=≤≥+−&#~^" else 0.74 if character.isupper() else 0.64


@lru_cache(maxsize=512)
def label_width(label: str) -> float:
    return sum(plain_width(p.text) * (SCRIPT if p.level else 1) for p in pieces(label))


def wrap(text: str, ems: float) -> list[str]:
    """Lines no wider than this, broken at spaces where there are any."""
    lines = [""]
    for token in re.findall("[^ ]+ *", text):
        for part in [token] if plain_width(token) <= ems else token:
            if lines[-1] and plain_width((lines[-1] + part).rstrip()) > ems:
                lines.append("")
            lines[-1] += part
    return [line.rstrip() for line in lines if line.strip()]
