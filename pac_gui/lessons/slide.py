"""Where a step's words, formulas and figures go, on a screen or a page of any size."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pac_model.shapes import Box

from ..figures.formula import formula
from ..figures.text import wrap
from ..figures.theme import Theme
from .lesson import Words

#: The size of type as a share of the height: tick labels, at 0.9 of it, stay above 2.5%.
SMALLEST, LARGEST = 0.028, 0.033
TITLE, MATH, LEADING = 1.3, 1.12, 1.36
_STAND_INS = {
    "error": "0.0000 ≤ ε",
    "mistakes": "00\u00a0of\u00a0000",
    "failed": "000\u00a0of\u00a01,000",
    "guarantee": "word " * 17,
    "needed": "word " * 17,
}
_SYMBOLS = re.compile(
    r"(?P<other>T′[₁-₄ᵢ]?)|(?P<learned>R′|\bh\b)"
    r"|(?P<hit>\d[\d.e-]* ≤ ε|\bT[₁-₄ᵢ]|\bT\b|R[⁻⁺])|(?P<error>\d[\d.e-]* > ε|[εδ])"
)


class TextLine(NamedTuple):
    """Runs of (text, colour), from the left end of the line's middle."""

    runs: list[tuple[str, str]]
    x: float
    y: float
    size: float
    bold: bool = False


@dataclass
class Slide:
    em: float
    column: float  # the right edge of the words
    bottom: float = 0.0
    lines: list[TextLine] = field(default_factory=list)
    formulas: list[tuple[str, Box]] = field(default_factory=list)
    squeezed: bool = False  # a formula had to be set smaller than the words


def _runs(text: str, colour: str) -> list[tuple[str, str]]:
    runs, done = [], 0
    for found in _SYMBOLS.finditer(text):
        runs += [(text[done : found.start()], colour), (found[0], str(found.lastgroup))]
        done = found.end()
    return [run for run in [*runs, (text[done:], colour)] if run[0]]


def _column(step: Words, numbers: Sequence[str], em: float, right: float) -> Slide:
    left, slide, y = 1.3 * em, Slide(em, right), 1.1 * em
    ems = (right - left) / em

    def write(text: str, size: float, colour: str, after: float, bold: bool = False) -> None:
        nonlocal y
        for line in wrap(text, ems / size / (1.12 if bold else 1)):
            middle = y + LEADING * size * em / 2
            slide.lines.append(TextLine(_runs(line, colour), left, middle, size * em, bold))
            y += LEADING * size * em
        y += after * em if text else 0

    write(step.title, TITLE, "ink", 0.6, bold=True)
    for paragraph in step.paragraphs:
        write(paragraph, 1, "ink", 0.55)
    for tex in step.math:
        width, height = formula(tex, Theme("light")).ems
        size = min(MATH, (ems - 0.3) / width) * em
        slide.squeezed |= size < 0.92 * em
        top, start = y + 0.15 * em, left + 0.3 * em
        slide.formulas.append((tex, Box((start, top), (start + width * size, top + height * size))))
        y += height * size + 0.65 * em
    for line in numbers:
        write(line, 1, "muted", 0.1)
    slide.bottom = y
    return slide


@dataclass(frozen=True)
class Plan:
    """What stays put while a step's numbers change."""

    em: float
    column: float
    figure_em: float
    figures: tuple[Box, ...]

    def write(self, words: Words, numbers: Sequence[str]) -> Slide:
        return _column(words, numbers, self.em, self.column)

    def footer(self, text: str, height: float) -> TextLine:
        return TextLine([(text, "muted")], 1.3 * self.em, height - self.em, 0.93 * self.figure_em)


def _fit(words: Words, width: float, height: float, zoom: float) -> Slide:
    """The largest type that holds the words; a wider column is tried before smaller type."""
    longest = [
        re.sub(r"\{(\w+)\}", lambda name: _STAND_INS.get(name[1], "0.0000"), line)
        for line in words.numbers
    ]
    unit, size, least = min(height, width * 0.8), LARGEST * zoom, SMALLEST * zoom
    while True:
        for share in (0.42,) if size > least else (0.42, 0.46, 0.5, 0.55):
            slide = _column(words, longest, size * unit, share * width)
            fits = slide.bottom <= height - 2 * slide.em
            if (fits and (not slide.squeezed or (size <= SMALLEST and share > 0.5))) or size < 0.01:
                return slide
        size = max(size * 0.96, least) if size > least else size * 0.95


@lru_cache(maxsize=64)
def plan(words: Words, figures: int, width: float, height: float, zoom: float = 1.0) -> Plan:
    """A second figure goes under the words if there is room, and else under the first."""
    slide = _fit(words, width, height, zoom)
    em, column = min(slide.em, SMALLEST * zoom * height), slide.column
    whole = Box((column + 0.6 * em, 0.5 * em), (width - 0.6 * em, height - 0.4 * em))
    spare = Box((0.6 * em, slide.bottom + 0.2 * em), (column, height - 2 * em))
    if figures == 1:
        places: tuple[Box, ...] = (whole,)
    elif spare.size[1] >= 10 * em:
        places = whole, spare
    else:
        places = whole.part((0, 1), (0, 0.6)), whole.part((0, 1), (0.6, 1))
    return Plan(slide.em, column, em, places)
