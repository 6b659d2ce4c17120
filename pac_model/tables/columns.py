"""One or two columns of a table, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from ..arrays import Floats
from ..limits import MAX_COUNT, MAX_TEXT, InputError
from . import numerals, summaries
from .numerals import Cell, bare, is_number, is_word, whole
from .table import HEAD, TOO_LONG, Rows, Table, column_of

UNCLEAR = "may have a decimal mark or a thousands separator; give --decimal point or comma"
#: The decimal mark that goes with a delimiter.
USUAL_MARK = {";": ",", ",": "."}


@dataclass(frozen=True, eq=False)
class Columns:
    names: list[str]
    values: Floats  # (columns, rows)
    left_out: int
    skipped: int  # rows of totals, means or notes

    def report(self) -> str:
        kept = self.values.shape[1]
        return (
            f"{kept:,} row{'s' * (kept != 1)} read; {self.left_out:,} left out for a missing value."
            + f" {self.skipped:,} skipped as a summary or a note." * bool(self.skipped)
        )


def likely_columns(table: Table, header: int | None) -> list[int]:
    """The columns that hold numbers, with any that only count the rows last."""
    rows = [row for row in table.body(header)[1][:HEAD] if any(map(bare, row))][:30]
    names = table.names(header)[:HEAD]
    columns = {index: column_of(rows, index) for index in range(len(names))}

    def counts_rows(index: int) -> bool:
        numbers = [whole(cell) for cell in columns[index] if is_number(cell)]
        rising = any(numbers == list(range(n, n + len(numbers))) for n in (0, 1))
        unnamed = header is not None and names[index] == "column 1"
        named_so = names[index].casefold() in ("id", "rownames")
        return (rising and len(numbers) > 2) or unnamed or named_so

    numeric = [
        i for i, cells in columns.items() if sum(map(is_number, cells)) > sum(map(is_word, cells))
    ]
    return sorted(numeric, key=counts_rows)


def read_columns(
    table: Table, header: int | None, indices: Sequence[int], decimal: str | None = None
) -> Columns:
    names, (first, body) = table.names(header), table.body(header)
    closing = summaries.closing_rows(body, len(names), spaced=table.delimiter == " ")
    body = body[: min(closing)] if closing else body
    _check_lengths(body, first, len(names), table.delimiter)
    columns = [_Column(body, index, names[index], first) for index in indices]
    given = numerals.MARKS[decimal] if decimal else None
    marks = [given or column.mark(table.delimiter, columns) for column in columns]
    values = np.array([column.numbers(mark) for column, mark in zip(columns, marks, strict=True)])
    sums, missing = summaries.borne_out(body, values), np.isnan(values).any(axis=0)
    left_out = sum(any(map(bare, body[i])) for i in set(np.flatnonzero(missing).tolist()) - {*sums})
    missing[sums] = True
    if missing.all():
        raise InputError(f"no row has a number for {' and '.join(names[i] for i in indices)}")
    if (~missing).sum() > MAX_COUNT:
        raise InputError(TOO_LONG)
    labels = [c.label(table.unit(header, i)) for c, i in zip(columns, indices, strict=True)]
    return Columns(labels, values[:, ~missing], left_out, len(closing) + len(sums))


def _check_lengths(body: Rows, first: int, width: int, delimiter: str) -> None:
    """A row of another length may have its cells under the wrong names."""
    for number, row in enumerate(body, first):
        extra = len(row) > width and any(map(bare, row[width:]))
        if extra or (delimiter == " " and 0 < len(row) < width):
            why = {
                ",": "a number with a decimal comma needs quotes or semicolons",
                " ": "between spaces, an empty cell needs NA, and text with a space needs quotes",
            }.get(delimiter, "name every column, or check the header row and the delimiter")
            raise InputError(f"row {number} has {len(row)} cells under a header of {width}; {why}")


class _Column:
    def __init__(self, body: Rows, index: int, name: str, first: int) -> None:
        self._head, self._name, self._first = body[:HEAD], name, first
        self._cells = column_of(body, index)
        self._signs = numerals.signs(self._cells)
        self.evident = numerals.evident_mark(self._cells)

    def _refuse(self, cell: Cell, why: str) -> InputError:
        row = self._first + self._cells.index(cell)
        return InputError(f"row {row}, {self._name}: {bare(cell)[:40]!r} {why}")

    def mark(self, delimiter: str, chosen: list["_Column"]) -> str:
        """The decimal mark. Where each has three digits after it, the rest of the table must tell.

        A column that is not in use may hold section numbers or lists, so its word alone never
        turns 1,625 into a thousand and more.
        """
        marked = (c for c in self._cells if isinstance(c, str) and ("," in c or "." in c))
        if self.evident or (cell := next(filter(is_number, marked), None)) is None:
            return self.evident or "."
        own, usual = "," if "," in cell else ".", USUAL_MARK.get(delimiter)
        width = min(max(map(len, self._head)), HEAD)
        shown = {numerals.evident_mark(column_of(self._head, i)) for i in range(width)} - {None}
        if shown <= {own} and (shown or own == (usual or ".")):
            return own
        other = "." if own == "," else ","
        vouched = other == usual or (not usual and any(c.evident == other for c in chosen))
        if shown == {other} and vouched:
            return other
        raise self._refuse(cell, UNCLEAR)

    def numbers(self, mark: str) -> list[float | None]:
        numbers = list(map(numerals.read, self._cells, repeat(mark)))
        if None in numbers:
            cell = self._cells[numbers.index(None)]
            mixed = f"does not use {mark!r} as its decimal mark, as the rest do"
            raise self._refuse(cell, mixed if is_number(cell) else "is not a number")
        self._check_signs(numbers)
        return numbers

    def _check_signs(self, numbers: list[float | None]) -> None:
        """12% beside 0.3, or $5 beside €5, are not on one scale."""
        if len(signs := self._signs) > 1 or signs == ["%"]:
            for cell, number in dict(zip(self._cells, numbers, strict=True)).items():
                if number and is_number(cell) and numerals.signs([cell]) != signs[:1]:
                    raise self._refuse(cell, f"is not in {signs[0]}, as other rows are")

    def label(self, unit: str) -> str:
        unit = unit or "".join(s for s in self._signs[:1] if s not in self._name)
        return f"{self._name} ({unit})"[:MAX_TEXT] if unit else self._name
