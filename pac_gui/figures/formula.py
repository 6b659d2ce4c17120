"""Typeset mathematics, with each symbol in its colour on the stage."""

import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from pac_model.limits import InputError

from .theme import Theme

_SCRIPT = r"(?:\{[^{}]*\}|\w)"
_SYMBOLS = {
    "other": rf"T'(?:_{_SCRIPT})?|R_\{{\\max\}}",
    "learned": r"R'|R_\{\\min\}|h(?![a-zA-Z])",
    "hit": rf"T(?:_{_SCRIPT}|(?![a-zA-Z]))|R\^(?:[-+]|\{{[-+]\}})",
    "error": r"\\varepsilon|\\epsilon|\\delta",
}
_TOKENS = re.compile(
    r"(?P<skip>\\(?:text|mathrm|operatorname|begin|end)\{[^{}]*\})|"
    + "|".join(f"(?P<{colour}>{pattern})" for colour, pattern in _SYMBOLS.items())
    + r"|\\[a-zA-Z]+"
)
SIZE = 100


@dataclass(frozen=True)
class Formula:
    """`box` is the SVG's view box: left, top, width and height, at `SIZE` units to the em."""

    svg: str
    box: tuple[float, ...]

    @property
    def ems(self) -> tuple[float, float]:
        return self.box[2] / SIZE, self.box[3] / SIZE


def check(tex: str) -> None:
    """Refuse TeX that would be drawn wrongly; the typesetter itself accepts almost anything."""
    from latex2mathml.converter import convert

    braces = re.sub(r"\\[{}\\]", "", tex)
    if braces.count("{") != braces.count("}"):
        raise InputError(f"the braces in {tex!r} do not match")
    try:
        unknown = re.search(r"<mi[^>]*>(\\[^<]*)</mi>", convert(tex))
    except Exception:  # the converter has no common base for its errors
        raise InputError(f"{tex!r} is not a formula that can be typeset") from None
    if unknown:
        raise InputError(f"unknown command {unknown[1]} in {tex!r}")
    _typeset(tex)  # now, so that neither a failure nor the wait comes in front of a class


@lru_cache(maxsize=2048)
def _typeset(tex: str) -> Formula:
    import ziamath

    light = Theme("light")

    def colour(token: re.Match[str]) -> str:
        if token.lastgroup not in _SYMBOLS:
            return token[0]
        return rf"{{\textcolor{{{light[token.lastgroup]}}}{{{token[0]}}}}}"

    ziamath.config.svg2 = False  # Qt draws only fragments of SVG 2
    try:
        svg = ziamath.Latex(_TOKENS.sub(colour, tex), size=SIZE, color=light["ink"]).svg()
    except Exception:  # as above
        raise InputError(f"{tex!r} is not a formula that can be typeset") from None
    return Formula(svg, tuple(map(float, ElementTree.fromstring(svg).attrib["viewBox"].split())))


@lru_cache(maxsize=256)
def formula(tex: str, theme: Theme) -> Formula:
    """Typesetting is slow and recolouring is not, so all themes share one setting."""
    made = _typeset(tex)
    swaps = {Theme("light")[name]: theme[name] for name in ("ink", *_SYMBOLS)}
    return Formula(re.sub("#[0-9a-f]{6}", lambda m: swaps.get(m[0], m[0]), made.svg), made.box)
