"""Rows that are about the data and not part of it: totals, means and notes."""

import re
from collections.abc import Sequence

import numpy as np

from ..box import Floats
from .numerals import Cell, bare, is_number, is_word
from .table import HEAD, Rows

_AFTER = r"\W*(?:\(.*\)|n ?= ?\d+)?\W*"
_TOTAL = (
    r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|somme|(?:ins)?gesamt|\w+ total|total \w+"
)
_MIDDLE = (
    r"mean|average|avg|median|mittelwert|moyenne|durchschnitt|variance"
    r"|std|stdev|st(?:an)?d(?:ard)?\W*(?:dev|err)\w*"
)
_TOTALS = re.compile(f"(?:{_TOTAL}){_AFTER}", re.IGNORECASE)
_SURE = re.compile(f"(?:{_TOTAL}|{_MIDDLE}|m(?:in|ax)imum){_AFTER}", re.IGNORECASE)
# Max is a name too, and SD a state, so these count only under a gap or beside a sure one.
_UNSURE = re.compile(
    f"(?:s\\.?[de]|sem|var|min|max|n|count|range|mode|all|overall|q[13]|iqr){_AFTER}", re.IGNORECASE
)


def _labels(row: Sequence[Cell], pattern: re.Pattern[str]) -> list[tuple[int, str]]:
    texts = enumerate(bare(cell)[:80] for cell in row)
    return [(column, text) for column, text in texts if pattern.fullmatch(text)]


def _is_note(row: Sequence[Cell], width: int, *, spaced: bool) -> bool:
    filled = [text for text in map(bare, row) if text]
    if spaced and len(filled) != width:  # spaces have cut the note up
        return (
            len(filled) > 1 and sum(map(is_word, filled)) > len(filled) / 2 and is_word(filled[0])
        )
    words = len(" ".join(filled).split())
    return width > 1 and words > 1 and len(filled) < width and not any(map(is_number, filled))


def closing_rows(body: Rows, width: int, *, spaced: bool) -> list[int]:
    """The summaries and notes under the data."""
    block: list[int] = []
    start = len(body)
    for index in range(len(body) - 1, max(len(body) - HEAD, 0), -1):
        row = body[index]
        if not any(map(bare, row)):
            start = (
                index
                if block and any(map(bare, body[index - 1])) and _is_gap(body, index)
                else start
            )
            continue
        sure = _is_note(row, width, spaced=spaced) or any(
            not _is_category(body[:index], column, text) for column, text in _labels(row, _SURE)
        )
        if not (sure or _labels(row, _UNSURE)):
            break
        block.append(index)
        start = index if sure else start
    return [index for index in block if index >= start]


def _is_gap(body: Rows, index: int) -> bool:
    """Whether an empty row sets something off, and is not one that follows every row."""
    return index < 2 or any(map(bare, body[index - 2]))


def _is_category(above: Rows, column: int, text: str) -> bool:
    """Whether a word such as "average" is just one of its column's values."""
    return not _TOTALS.fullmatch(text) and any(
        len(row) > column and bare(row[column]) == text for row in above[-HEAD:]
    )


def sums(body: Rows, values: Floats) -> list[int]:
    """Totals among the data, or with no label. Their numbers must bear them out."""
    known, found, since = np.nan_to_num(values), [], 0

    def adds_up(index: int, others: Floats) -> bool:
        enough = np.count_nonzero(others.any(axis=0)) > 1 and known[:, index].any()
        return bool(enough and np.allclose(known[:, index], others.sum(axis=1), 1e-3, 0))

    words = {c for row in body[:HEAD] for c, cell in enumerate(row) if is_word(cell)}
    labelled = set()
    for column in words:
        cells = [row[column] if len(row) > column else "" for row in body]
        totals = {c for c in set(cells) if isinstance(c, str) and _TOTALS.fullmatch(c.strip()[:80])}
        labelled |= (
            {index for index, cell in enumerate(cells) if cell in totals} if totals else set()
        )
    for index in sorted(labelled)[:10_000]:
        above = adds_up(index, known[:, since:index])
        if above or (not index and adds_up(index, known[:, 1:])):
            found.append(index)
        since = index + 1
    last = int(np.flatnonzero(known.any(axis=0)).max(initial=0))
    if (
        last > 2
        and last not in labelled
        and adds_up(last, np.delete(known, found, axis=1)[:, : last - len(found)])
    ):
        unnamed = any(not bare("".join(map(str, body[last][c : c + 1]))) for c in words)
        found += [last] * (unnamed or len(values) > 1 or not any(map(bare, body[last - 1])))
    return found
