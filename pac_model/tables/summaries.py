"""Rows that are about the data and not part of it: totals, means and notes.

A row that says just "Total" or "Mean" under the data is taken at its word. But Max is a name, SD a
state and Total Recall a film, so any other label counts only if the row's numbers bear it out.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from .numerals import Cell, bare, is_number, is_word
from .table import HEAD, Rows, column_of

LAST = 12  # summaries are looked for among this many rows at the end
_TOTAL = r"(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|somme|(?:ins)?gesamt"
_MEAN = r"mean|average|avg|mittelwert|moyenne|durchschnitt"
_PLAIN = re.compile(rf"(?:(?P<total>{_TOTAL})|{_MEAN}|median)\W*(?:\(.*\))?", re.IGNORECASE)
_STATISTICS: dict[str, Callable[..., Any]] = {
    _TOTAL: np.nansum,
    _MEAN: np.nanmean,
    "median": np.nanmedian,
    "min|minimum": np.nanmin,
    "max|maximum": np.nanmax,
    r"s\.?d|std|stdev|deviation": lambda values: np.nanstd(values, ddof=1),
    "n|count": lambda values: np.count_nonzero(~np.isnan(values)),
}


_ANY_STATISTIC = re.compile("|".join(_STATISTICS), re.IGNORECASE)


def _is_note(row: Sequence[Cell], width: int, *, spaced: bool) -> bool:
    filled = [text for text in map(bare, row) if text]
    if re.match(r"(?i)(?:sources?|notes?)\W*:", filled[0]):
        return True
    if spaced and len(filled) != width:  # spaces have cut the note up
        return len(filled) > 1 and 2 * sum(map(is_word, filled)) > len(filled)
    words = len(" ".join(filled).split())
    return width > 1 and words > 1 and len(filled) < width and not any(map(is_number, filled))


def _says_so(body: Rows, index: int) -> bool:
    """Whether a row has a plain label, which is not simply one of its column's values."""
    filled = [(column, text) for column, text in enumerate(map(bare, body[index])) if text]
    for column, text in filled:
        found = _PLAIN.fullmatch(text[:80])
        if found and (found["total"] or column == filled[0][0]):
            above = body[max(index - HEAD, 0) : index]
            return not any(bare(row[column]) == text for row in above if len(row) > column)
    return False


def closing_rows(body: Rows, width: int, *, spaced: bool) -> list[int]:
    """The notes and plainly labelled summaries under the data."""
    found = []
    for index in range(len(body) - 1, max(len(body) - HEAD, 0), -1):
        if any(map(bare, body[index])):
            if not (_is_note(body[index], width, spaced=spaced) or _says_so(body, index)):
                break
            found.append(index)
    return found


def _agrees(shown: Floats, rows: Floats, statistic: Callable[..., Any]) -> list[bool]:
    """For each column with enough to go on, whether it shows this statistic, as rounded."""
    verdicts = []
    for value, column in zip(shown.tolist(), rows, strict=True):
        if not np.isnan(value) and np.count_nonzero(~np.isnan(column)) > 1:
            decimals = len(np.format_float_positional(value).partition(".")[2])
            exact = statistic in (np.nansum, np.nanmin, np.nanmax)
            slack = 1e-9 * abs(value) if exact and not decimals else 0.51 * 10.0**-decimals
            verdicts.append(abs(statistic(column) - value) <= slack)
    return verdicts or [False]


def borne_out(body: Rows, values: Floats) -> list[int]:
    """The rows whose numbers show them to be summaries of the others."""
    words = {c for row in body[:HEAD] for c, cell in enumerate(row) if is_word(cell)}
    found, data = _subtotals(body, values, words), values.copy()
    data[:, found] = np.nan
    filled: list[int] = np.flatnonzero(~np.isnan(data).all(axis=0))[-LAST:].tolist()
    for place, index in enumerate(filled):
        label = " ".join(bare(cell)[:80] for cell in body[index] if is_word(cell))
        set_off = words or not any(map(bare, body[index - 1]))
        unnamed = not label and (set_off or (len(values) > 1 and index > 4))
        for pattern, statistic in _STATISTICS.items():
            named = re.search(rf"\b(?:{pattern})\b", label, re.IGNORECASE)
            asked = named or (unnamed and index > 2 and index == filled[-1] and pattern == _TOTAL)
            if not (asked and all(_agrees(data[:, index], data[:, :index], statistic))):
                continue
            # One statistic opens a block of them, unless it closes one group of several.
            rest = filled[place + 1 :]
            starts = [body[each][0] for each in filled[place:]]
            sure = len(values) > 1 or pattern == _MEAN or not rest
            sure = sure or any(_ANY_STATISTIC.fullmatch(bare(c)[:80]) for c in body[rest[0]])
            if sure and len(set(starts)) == len(starts):
                return found + filled[place:]
    return found


def _subtotals(body: Rows, values: Floats, columns: set[int]) -> list[int]:
    """Rows labelled as totals that add up those since the last one, or all the rest."""
    labelled: set[int] = set()
    for column in columns:
        cells = column_of(body, column)
        plain = (_PLAIN.fullmatch(cell[:80]) for cell in set(cells) if isinstance(cell, str))
        if totals := {found[0] for found in plain if found and found["total"]}:
            labelled |= {index for index, cell in enumerate(cells) if cell in totals}
    ordered = sorted(labelled)[:10_000]
    rest, found = np.delete(values, ordered, axis=1), []
    for before, index in zip([-1, *ordered], ordered, strict=False):
        groups = [values[:, before + 1 : index], *[rest] * (index in (ordered[0], ordered[-1]))]
        if any(any(_agrees(values[:, index], rows, np.nansum)) for rows in groups):
            found.append(index)
    return found
