"""Where a slide's words, figures and pictures go, on a screen or a page of any size.

A slide is laid out once, with all its clicks, so that what a click adds moves nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from pac_model.shapes import Box

from . import prose
from .markdown import Block, Span
from .prose import Column, Panel, TextLine
from .words import Words

#: The size of type as a share of the height: the smallest print, at 0.9 of it, stays above 2.5%.
SMALLEST, COMPACT, BESIDE, ALONE = 0.028, 0.033, 0.038, 0.046
TITLE, CARD_TITLE, MARGIN = 0.048, 0.08, 0.045
LONGEST_LINE, MOST_AIR = 32, 0.9  # ems


class Writing(NamedTuple):
    lines: list[TextLine]
    panels: list[Panel]
    pictures: list[tuple[str, Box]]


@dataclass(frozen=True)
class Plan:
    """What stays put while a slide's numbers change and its clicks arrive."""

    words: Words
    column: Column
    heading: tuple[TextLine, ...]
    panes: tuple[Box, ...]  # the figures', then the pictures'
    figure_em: float
    foot: Box

    @property
    def crowded(self) -> bool:
        """Whether some of its words had to be set too small for the back row."""
        squeezed = self.column.measure(_written(self.words))[1]
        return squeezed or self.column.em < 0.9 * self.figure_em

    def write(self, click: int, values: Mapping[str, str], footer: str, settings: str) -> Writing:
        lines, panels, _ = self.column.write(_written(self.words), values, click)
        (left, y), right, size = self.foot.lo, self.foot.hi[0], 0.93 * self.figure_em
        lines = [*self.heading, *lines, TextLine(prose.runs(footer, "muted"), left, y, size)]
        lines.append(TextLine(prose.runs(settings, "ink"), right, y, self.figure_em, align=1))
        shown = (block for block in self.words.blocks if block.kind == "picture")
        pairs = zip(shown, self.panes[self.words.figures :], strict=True)
        pictures = [(block.picture, pane) for block, pane in pairs if block.click <= click]
        return Writing([line for line in lines if line.runs], panels, pictures)


@lru_cache(maxsize=64)
def _written(words: Words) -> tuple[Block, ...]:
    title = [Block("title", 0, (Span(words.title, "bold"),))] * (
        words.compact and bool(words.title)
    )
    return (*title, *(block for block in words.blocks if block.kind != "picture"))


def _fit(words: Words, room: Box, sizes: tuple[float, float], widths: tuple[float, ...]) -> Column:
    """The largest type that holds the words; a wider column is tried before small type."""
    (left, top), bottom, (size, least) = room.lo, room.hi[1], sizes
    smallest = size / 4
    while True:
        for right in widths[:1] if size > least else widths:
            column = Column(size, left, right, top, still=not words.compact)
            if words.compact:  # its margins are in its own ems
                column, bottom = (
                    replace(column, left=1.3 * size, top=1.1 * size),
                    room.hi[1] - 2 * size,
                )
            end, squeezed = column.measure(_written(words))
            last = size <= least and right == widths[-1]
            if (end <= bottom and (last or not squeezed)) or size < smallest:
                return column
        size = max(size * 0.96, least) if size > least else size * 0.95


def _aired(words: Words, column: Column, bottom: float) -> Column:
    """Spare height goes between the blocks, and what is left of it around them."""
    blocks = _written(words)
    spare = max(bottom - column.measure(blocks)[0], 0)
    gaps = replace(column, air=1).measure(blocks)[0] - column.measure(blocks)[0]
    air = min(0.8 * spare / gaps, MOST_AIR) if gaps else 0
    return replace(column, air=air, top=column.top + 0.42 * (spare - air * gaps))


def _beside(count: int, whole: Box, spare: Box, em: float) -> tuple[Box, ...]:
    """A second pane goes under the words if there is room, and else under the first."""
    if count == 1:
        return (whole,)
    if spare.size[1] >= 10 * em:
        return whole, spare
    return whole.part((0, 1), (0, 0.6)), whole.part((0, 1), (0.6, 1))


def _compact(words: Words, width: float, height: float, zoom: float) -> Plan:
    unit, widths = zoom * min(height, width * 0.8), (0.42, 0.46, 0.5, 0.55)
    sizes, page = (COMPACT * unit, SMALLEST * unit), Box((0, 0), (width, height))
    column = _fit(words, page, sizes, tuple(share * width for share in widths))
    em, end = min(column.em, SMALLEST * zoom * height), column.measure(_written(words))[0]
    whole = Box((column.right + 0.6 * em, 0.5 * em), (width - 0.6 * em, height - 0.4 * em))
    spare = Box((0.6 * em, end + 0.2 * em), (column.right, height - 2 * em))
    foot = Box((column.left, height - column.em), (width, height))
    return Plan(words, column, (), _beside(words.figures, whole, spare, em), em, foot)


def _title(text: str, column: Column) -> tuple[list[TextLine], float]:
    """On one line, if a little smaller type will do that."""
    blocks = (Block("paragraph", 0, (Span(text, "bold"),)),)
    for size in (column.em, 0.9 * column.em, 0.8 * column.em):
        lines, _, end = replace(column, em=size).write(blocks, {}, 0)
        if len(lines) <= 1:
            break
    return lines, max(end, column.top + 1.9 * column.em) if text else column.top


@lru_cache(maxsize=64)
def plan(words: Words, width: float, height: float, zoom: float = 1.0) -> Plan:
    if words.compact:
        return _compact(words, width, height, zoom)
    unit, blocks = min(height, width * 0.8), _written(words)
    margin, em = MARGIN * unit, SMALLEST * zoom * unit
    foot = Box((margin, height - 0.75 * margin), (width - margin, height))
    panes = words.figures + sum(block.kind == "picture" for block in words.blocks)
    card = not panes and all(b.kind == "paragraph" and not (b.depth or b.quote) for b in blocks)
    head = Column((CARD_TITLE if card else TITLE) * unit, margin, width - margin, 0.6 * margin)
    heading, top = _title(words.title, replace(head, centred=card))
    body = Box((margin, top), (width - margin, max(foot.lo[1] - 0.9 * em, top + 1)))
    places: tuple[Box, ...] = ()
    if not panes:
        inset = max(body.size[0] - LONGEST_LINE * ALONE * unit, 0) / 2
        room = Box((margin + inset, top), body.hi)
        column = _fit(words, room, (ALONE * zoom * unit, em), (width - margin - inset,))
        if card:  # the title and the words stand together in the middle
            drop = 0.45 * max(body.hi[1] - column.measure(blocks)[0], 0)
            heading = [line._replace(y=line.y + drop) for line in heading]
            column = replace(column, top=top + drop, centred=True)
        else:
            column = _aired(words, column, body.hi[1])
    elif not blocks:
        column = Column(em, margin, margin, top)
        places = tuple(body.part((n / panes, (n + 1) / panes), (0, 1)) for n in range(panes))
    else:
        # The words have what a square figure leaves, within reason.
        share = min(max(1 - (body.size[1] + 2 * margin) / width, 0.47), 0.52)
        widths = tuple((share + more) * width for more in (0, 0.03, 0.06))
        column = _fit(words, body, ((BESIDE if panes == 1 else COMPACT) * zoom * unit, em), widths)
        end = column.measure(blocks)[0]
        whole = Box((column.right + 0.8 * em, top - 0.4 * em), (width - 0.4 * margin, body.hi[1]))
        spare = Box((0.6 * margin, min(end, body.hi[1])), (column.right, body.hi[1]))
        places = _beside(panes, whole, spare, em)
        column = column if spare in places else _aired(words, column, body.hi[1])
    return Plan(words, column, tuple(heading), places, em, foot)
