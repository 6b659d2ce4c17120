"""What a slide says, with whatever cannot be shown marked where it stands."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pac_model.limits import InputError

from ..figures import formula
from ..figures.charts import CURVES
from . import markdown, pictures
from .markdown import Block, Span
from .numbers import FIELDS

MOST_PANES = 2  # figures and pictures together
MARKDOWN = "outside formulas, write Markdown: - for an item, **bold**, *emphasis*"
_BEAMER = re.compile(r"\\(?:item|textbf|textit|emph|begin|pause|frametitle)\b")
_NUMBER_IN_TEX = re.compile(rf"(?<![\w^}}])\{{({'|'.join(FIELDS)})\}}")


class Problem(NamedTuple):
    click: int
    source: str
    message: str


@dataclass(frozen=True)
class Words:
    title: str
    texts: tuple[str, ...]  # in Markdown, one for each click
    figures: int = 1  # how many stand beside the words
    compact: bool = False
    folder: Path = Path()
    read_at: int = 0

    @property
    def blocks(self) -> tuple[Block, ...]:
        return _checked(self)[0]

    @property
    def problems(self) -> tuple[Problem, ...]:
        return _checked(self)[1]

    def names(self, click: int | None = None) -> set[str]:
        """The live numbers that are on show at this click, or in the end."""
        blocks = [block for block in self.blocks if click is None or block.click <= click]
        live = {span.text for block in blocks for span in block.spans if span.live}
        return live | {block.value for block in blocks if block.value}

    def curves(self, click: int) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """The failure chart's curves that a chain has brought by this click, and those to come."""
        links = [block for block in self.blocks if block.value in CURVES]
        order = list(dict.fromkeys(block.value for block in links))
        shown = len({block.value for block in links if block.click <= click})
        return (tuple(order[:shown]), tuple(order[shown:])) if order else None


@lru_cache(maxsize=512)
def _checked(words: Words) -> tuple[tuple[Block, ...], tuple[Problem, ...]]:
    problems: list[Problem] = []
    blocks, panes = [], words.figures

    def marked(span: Span, click: int) -> Span:
        try:
            if not words.compact and (name := _NUMBER_IN_TEX.search(span.text)):
                raise InputError(f"a live number such as {name[0]} goes outside the dollar signs")
            formula.check(span.text, inline=span.font == "math")
        except InputError as error:
            problems.append(Problem(click, span.text, str(error)))
            return Span(f"${' '.join(span.text.split())}$", "broken")
        return span

    for block in markdown.parse(words.texts):
        spans = [marked(s, block.click) if s.font == "math" else s for s in block.spans]
        for index, span in enumerate(spans):
            if not words.compact and span.font == "text" and (found := _BEAMER.search(span.text)):
                problems.append(Problem(block.click, found[0], f"{found[0]} is LaTeX; {MARKDOWN}"))
                spans[index] = span._replace(font="broken")
        sides = [marked(Span(tex, "display"), block.click) for tex in block.tex if tex]
        broken = [span for span in sides if span.font == "broken"]
        if block.picture:
            try:
                if (panes := panes + 1) > MOST_PANES:
                    raise InputError(f"{block.picture}: a slide holds two figures or pictures")
                pictures.load(words.folder, block.picture)
            except InputError as error:
                problems.append(Problem(block.click, block.picture, str(error)))
                broken = [Span(str(error), "broken")]
        if broken:
            block = block._replace(kind="paragraph", tex=(), value="")
        blocks.append(block._replace(spans=(*broken, *[Span(" ")] * bool(broken), *spans)))
    return tuple(blocks), tuple(problems)
