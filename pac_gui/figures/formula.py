"""Typeset mathematics, with each symbol in its colour on the stage."""

import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from pac_model.limits import InputError, check_count

from .theme import Theme

_SCRIPT = r"(?:\{[^{}]*\}|\w)"
_SYMBOLS = {
    "other": rf"T'(?:_{_SCRIPT})?|R_\{{\\max\}}",
    "learned": r"R'|R_\{\\min\}|h(?![a-zA-Z])",
    "hit": rf"T(?:_{_SCRIPT}|(?![a-zA-Z]))|R\^(?:[-+]|\{{[-+]\}})",
    "error": r"\\varepsilon|\\epsilon|\\delta",
}
_TOKENS = re.compile(
    r"(?P<skip>\\(?:text|math(?:rm|bb|cal)|operatorname|begin|end)\{[^{}]*\})|"
    + "|".join(f"(?P<{colour}>{pattern})" for colour, pattern in _SYMBOLS.items())
    + r"|\\[a-zA-Z]+"
)
#: Common TeX that the typesetter would draw wrongly, and what it draws rightly.
_RESPELLINGS = (
    (r"\\(math[a-z]+)\s+(\w)", r"\\\1{\2}"),
    (r"\\mathbb\{1\}", "𝟙"),
    (r"\\not\s*=", r"\\neq "),
    (r"\\not\s*\\in\b", r"\\notin "),
    (r":=", "≔"),
    (r"\\big[lr]?(?![a-zA-Z])", ""),
    (r"([=<>]\s*|\\(?:leq?|geq?)\s*)([-+])", r"\1{\2}"),  # a sign, which it would space as a sum
)
SIZE, LONGEST = 100, 300


@dataclass(frozen=True)
class Formula:
    """`box` is the SVG's view box: left, top, width and height, at `SIZE` units to the em."""

    svg: str
    box: tuple[float, ...]

    @property
    def ems(self) -> tuple[float, ...]:
        """Its top, measured down from the baseline, its width and its height."""
        return tuple(length / SIZE for length in self.box[1:])


@lru_cache(maxsize=4096)
def check(tex: str, *, inline: bool = False) -> None:
    """Refuse TeX that would be drawn wrongly; the typesetter itself accepts almost anything."""
    from latex2mathml.converter import convert

    check_count("the length of a formula", len(tex.strip()), least=1, most=LONGEST)
    braces = re.sub(r"\\[{}\\]", "", tex)
    if braces.count("{") != braces.count("}"):
        raise InputError(f"the braces in “{tex}” do not match")
    try:
        unknown = re.search(r"<mi[^>]*>(\\[^<]*)</mi>", convert(tex))
    except Exception:  # the converter has no common base for its errors
        raise InputError(f"“{tex}” is not a formula that can be typeset") from None
    if unknown:
        raise InputError(f"unknown command {unknown[1]} in “{tex}”")
    _typeset(tex, inline)  # now, so that neither a failure nor the wait comes in front of a class


def _respelled(tex: str) -> str:
    # A word processor turns a minus into a dash.
    tex = re.sub(r"(\\text\w*\{[^{}]*\})|–", lambda found: found[1] or "-", tex)
    for pattern, spelling in _RESPELLINGS:
        tex = re.sub(pattern, spelling, tex)
    return tex


@lru_cache(maxsize=4096)
def _typeset(tex: str, inline: bool) -> Formula:
    import ziamath

    light = Theme("light")

    def colour(token: re.Match[str]) -> str:
        if token.lastgroup not in _SYMBOLS:
            return token[0]
        return rf"{{\textcolor{{{light[token.lastgroup]}}}{{{token[0]}}}}}"

    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2
    try:
        coloured = _TOKENS.sub(colour, _respelled(tex))
        svg = ziamath.Latex(coloured, size=SIZE, color=light["ink"], inline=inline).svg()
    except Exception:  # as above
        raise InputError(f"“{tex}” is not a formula that can be typeset") from None
    return Formula(svg, tuple(map(float, ElementTree.fromstring(svg).attrib["viewBox"].split())))


@lru_cache(maxsize=1024)
def formula(tex: str, theme: Theme, inline: bool = False) -> Formula:
    """Typesetting is slow and recolouring is not, so all themes share one setting."""
    made = _typeset(tex, inline)
    swaps = {Theme("light")[name]: theme[name] for name in ("ink", *_SYMBOLS)}
    return Formula(re.sub("#[0-9a-f]{6}", lambda m: swaps.get(m[0], m[0]), made.svg), made.box)
