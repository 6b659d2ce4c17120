"""Blocks of words and mathematics, broken into lines and set in a column."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from pac_model.shapes import Box

from ..figures.charts import CURVES
from ..figures.formula import formula
from ..figures.text import plain_width
from ..figures.theme import STYLES, Theme
from .markdown import Block, Span
from .numbers import FIELDS

LEADING, MATH, SMALL, INDENT = 1.36, 1.12, 0.9, 1.3
#: The size of each kind of block, its colour, and the gap under it.
_KINDS = {
    "title": (1.3, "ink", 0.6),
    "heading": (1.15, "ink", 0.45),
    "paragraph": (1.0, "ink", 0.55),
    "aside": (1.0, "muted", 0.1),
    "formula": (1.0, "ink", 0.5),
    "link": (SMALL, "muted", 0.3),
}
_SYMBOLS = re.compile(
    r"(?P<other>T′[₁-₄ᵢ]?)|(?P<learned>R′|\bh\b)"
    r"|(?P<hit>\d[\d.e-]* ≤ ε|\bT[₁-₄ᵢ]|\bT\b|R[⁻⁺])|(?P<error>\d[\d.e-]* > ε|[εδ])"
)
Values = tuple[tuple[str, str], ...]


class Run(NamedTuple):
    text: str
    colour: str
    font: str = "text"

    @property
    def is_formula(self) -> bool:
        return self.font in ("math", "display")

    def formula_box(self) -> Box:
        """In ems of the words around it, from the left end of their baseline, with y down."""
        top, width, height = formula(self.text, Theme("light"), self.font == "math").ems
        pad = 0.04 * (self.font == "math")
        return Box((pad, MATH * top), (pad + MATH * width, MATH * (top + height)))


class TextLine(NamedTuple):
    """`y` is its middle, and `x` lies the share `align` of the way along it."""

    runs: Sequence[Run]
    x: float
    y: float
    size: float
    align: float = 0.0

    def spread(self, measure: Callable[[Run, float], float]) -> Iterator[tuple[Run, Box]]:
        """Each formula's box, or the stretch of baseline under words, by a renderer's widths."""
        size, baseline = self.size, self.y + 0.35 * self.size
        widths = [_width(r) * size if r.is_formula else measure(r, size) for r in self.runs]
        x = self.x - self.align * sum(widths)
        for run, width in zip(self.runs, widths, strict=True):
            own = run.formula_box() if run.is_formula else Box((0, 0), (width / size, 0))
            lo, hi = ((x + dx * size, baseline + dy * size) for dx, dy in (own.lo, own.hi))
            yield run, Box(lo, hi)
            x += width


class Panel(NamedTuple):
    box: Box
    colour: str


def runs(text: str, colour: str, font: str = "text") -> list[Run]:
    """Words, with each symbol in its colour on the stage."""
    found, done = [], 0
    for symbol in _SYMBOLS.finditer(text):
        found += [(text[done : symbol.start()], colour), (symbol[0], str(symbol.lastgroup))]
        done = symbol.end()
    return [Run(*pair, font) for pair in [*found, (text[done:], colour)] if pair[0]]


def _width(run: Run) -> float:
    if run.is_formula:
        box = run.formula_box()
        return box.lo[0] + box.hi[0]
    if run.font in ("code", "broken"):
        return max(0.61 * len(run.text), plain_width(run.text))
    return plain_width(run.text) * (1.12 if "bold" in run.font else 1)


def _words(spans: Sequence[Span], values: Values, *, still: bool) -> list[list[tuple[Run, float]]]:
    """The runs between which no line may break, each with the room that it needs."""
    words: list[list[tuple[Run, float]]] = [[]]
    for span in spans:
        field = FIELDS[span.text] if span.live else None
        whole = Run(
            dict(values).get(span.text, field.widest) if field else span.text, "", span.font
        )
        if field and still and not field.is_sentence:  # no change in a number moves a word
            words[-1].append((whole, max(_width(whole), _width(whole._replace(text=field.widest)))))
        elif whole.is_formula:
            words[-1].append((whole, _width(whole)))
        elif span.font == "break":
            words += [[(whole, 0)], []]
        else:
            # "m = 40" stays on one line.
            for text in re.findall("(?: ?= |[^ ])+ *| +" if still else "[^ ]+ *| +", whole.text):
                words[-1].append((run := whole._replace(text=text), _width(run)))
                words += [[]] if text.endswith(" ") and not (still and text.endswith("= ")) else []
    return list(filter(None, words))


@lru_cache(maxsize=1024)
def _wrap(spans: tuple[Span, ...], values: Values, ems: float, still: bool) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    used = 0.0
    for word in _words(spans, values, still=still):
        parts = [word]
        if sum(width for _, width in word) > ems:  # a word longer than a line breaks anywhere
            letters = (
                r._replace(text=t) for r, _ in word for t in ([r.text] if r.is_formula else r.text)
            )
            parts = [[(run, _width(run))] for run in letters]
        for part in parts:
            last, width = part[-1][0], sum(width for _, width in part)
            space = _width(last._replace(text=last.text[len(last.text.rstrip(" ")) :], font="text"))
            if last.font == "break" or (lines[-1] and used + width - space > ems):
                lines.append([])
                used = 0
            lines[-1] += [run for run, _ in part if run.text]
            used += width
    return lines[: len(lines) - (not lines[-1])]


def _coloured(line: list[Run], colour: str, *, bold: bool) -> list[Run]:
    found: list[Run] = []
    for font, same in groupby(line, lambda run: run.font):
        if font in ("math", "display"):
            found += same
            continue
        text = "".join(run.text for run in same)
        if font in ("code", "broken"):
            found.append(Run(text, "error" if font == "broken" else colour, font))
        else:
            found += runs(text, colour, "bold" if bold and font == "text" else font)
    if found and not found[-1].is_formula:
        found[-1] = found[-1]._replace(text=found[-1].text.rstrip(" "))
    return found


def _side(tex: str) -> list[Run]:
    return [Run(tex, "ink", "display")] if tex else []


@dataclass(frozen=True)
class Column:
    em: float
    left: float
    right: float
    top: float
    air: float = 0.0  # ems added between blocks
    centred: bool = False
    still: bool = True  # keeps room for the widest value of each number

    def measure(self, blocks: Sequence[Block]) -> tuple[float, bool]:
        """Where the column ends, and whether a formula had to be set smaller than the words."""
        lines, _, end = self.write(blocks, {}, len(blocks) + 99)
        formulas = (line for line in lines if any(run.is_formula for run in line.runs))
        return end, any(MATH * line.size < 0.92 * self.em for line in formulas)

    def write(
        self, blocks: Sequence[Block], values: Mapping[str, str], click: int
    ) -> tuple[list[TextLine], list[Panel], float]:
        """The lines and panels that are there at a click, and where those of all clicks end."""
        em, y, lines, panels = self.em, self.top, [], []
        for quote, group in groupby(blocks, lambda block: block.quote):
            own, start, pad = list(group), y, 0.6 * em * bool(quote)
            y += pad
            for index, block in enumerate(own):
                if index:
                    joined = block.kind == own[index - 1].kind == "link" or block.kind == "formula"
                    y += self.air * em * (0.3 if joined or quote else 1)
                left = self.left + 1.5 * pad + INDENT * em * block.depth
                found, y = self._block(block, blocks, values, Box((left, y), (self.right - pad, y)))
                lines += found * (block.click <= click)
                y += _KINDS[block.kind][2] * em * bool(found)
            if quote:
                box = Box((self.left, start), (self.right, y))
                bar = box.with_range(0, self.left, self.left + 0.2 * em)
                panels += [Panel(box, "panel"), Panel(bar, "learned")] * (own[0].click <= click)
                y += pad
            y += self.air * em * (own[-1] is not blocks[-1])
        return lines, panels, y

    def _block(
        self, block: Block, blocks: Sequence[Block], values: Mapping[str, str], at: Box
    ) -> tuple[list[TextLine], float]:
        (left, y), right, em = at.lo, at.hi[0], self.em
        lines: list[TextLine] = []
        if block.kind == "formula":
            (run,) = _side(block.tex[0])
            size = min(em, (right - left - 0.3 * em) / _width(run))
            x, align = ((left + right) / 2, 0.5) if self.still else (left + 0.3 * em, 0)
            lines, y = _row([TextLine([run], x, 0, size, align)], y + 0.15 * em, 0)
        elif block.kind == "link":
            lines, y, left = self._link(block, blocks, values, at)
        words, y = self._text(block, values, Box((left, y), (right, y)))
        lines += words
        if block.bullet and lines:
            bullet = [Run(block.bullet, "muted")]
            lines.append(TextLine(bullet, at.lo[0] - 0.35 * em, lines[0].y, em, align=1))
        return lines, y

    def _link(
        self, block: Block, blocks: Sequence[Block], values: Mapping[str, str], at: Box
    ) -> tuple[list[TextLine], float, float]:
        """A row of a chain, where it ends, and where its reason starts. All rows are aligned."""
        (left, y), right, em = at.lo, at.hi[0], self.em
        links = [each for each in blocks if each.kind == "link"]
        # A left side that stands alone heads the chain, and pushes no row to the right.
        sides = [[sum(map(_width, _side(tex))) for tex in each.tex] for each in links]
        before = max(own * bool(other) for own, other in sides) + 0.3
        before, size = max(before, INDENT), em
        for each, (own, other) in zip(links, sides, strict=True):
            value = (plain_width(FIELDS[each.value].widest) + 0.5) * em if each.value else 0
            size = min(
                size, max(right - left - value, em) / (before + other if other else own or 1)
            )
        middle, colour = left + before * size, "ink"
        if block.value in CURVES:
            colour = STYLES[CURVES[block.value][0]].stroke
        x, align = (middle - 0.3 * size, 1) if block.tex[1] else (left, 0)
        row = [
            TextLine(_side(block.tex[0]), x, 0, size, align),
            TextLine(_side(block.tex[1]), middle, 0, size),
            TextLine(runs(values.get(block.value, ""), colour), right, 0, em, align=1),
        ]
        lines, y = _row(row, y, LEADING * em)
        return lines, y + 0.1 * em, min(middle + 1.2 * size, left + 0.3 * (right - left))

    def _text(
        self, block: Block, values: Mapping[str, str], at: Box
    ) -> tuple[list[TextLine], float]:
        (left, y), (scale, colour, _) = at.lo, _KINDS[block.kind]
        size, bold = scale * self.em, block.kind == "heading"
        ems = max((at.hi[0] - left) / size / (1.12 if bold else 1), 1)
        own = tuple((s.text, values[s.text]) for s in block.spans if s.live and s.text in values)
        wrapped = _wrap(block.spans, own, ems, self.still)
        if own and self.still:  # a sentence that comes out short leaves its room empty
            wrapped = wrapped + [[]] * (len(_wrap(block.spans, (), ems, True)) - len(wrapped))
        x, align = ((left + at.hi[0]) / 2, 0.5) if self.centred else (left, 0)
        lines = []
        for each in wrapped:
            shown = _coloured(each, colour, bold=bold)
            widest = max((_width(run) for run in shown if run.is_formula), default=1)
            line = TextLine(shown, x, 0, size * min(1, ems / widest), align)
            found, y = _row([line], y, LEADING * size)
            lines += found
        return lines, y


def _row(parts: list[TextLine], top: float, least: float) -> tuple[list[TextLine], float]:
    """Lines on one baseline, with room for their tallest formula, and where that room ends."""
    above = least / 2 + 0.35 * least / LEADING
    below = least - above
    for part in parts:
        for box in (run.formula_box() for run in part.runs if run.is_formula):
            above, below = max(above, -box.lo[1] * part.size), max(below, box.hi[1] * part.size)
    return [part._replace(y=top + above - 0.35 * part.size) for part in parts], top + above + below
