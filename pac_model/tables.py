"""Tables as people save them: finding the header, and reading columns of numbers."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from . import numerals
from .box import Floats
from .files import decode, read_bytes
from .limits import MAX_COUNT, MAX_TEXT, InputError, check_count, choose, fold, one_line
from .numerals import Cell, bare, is_number

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)
HEAD = 200  # the header must be among this many rows
MOST_COLUMNS = 16_384  # as in a spreadsheet
UNCLEAR = "may have a decimal mark or a thousands separator; give --decimal point or comma"
_UNIT = re.compile(r"[(\[].+[)\]]|[°%$€£]\w?|[kcmµn]?[mgsl][²³23]?|\w+/\w+|in|ft|lbs?|years|days")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|median)\W*", re.IGNORECASE)
TOO_LONG = f"too many rows; the limit is {MAX_COUNT:,}"


@dataclass(frozen=True, eq=False)
class Columns:
    names: list[str]
    values: Floats  # (columns, rows)
    left_out: int
    closing: int  # rows of totals or notes under the data

    def report(self) -> str:
        kept = self.values.shape[1]
        return (
            f"{kept:,} rows read; {self.left_out:,} left out for a missing value."
            + f" {self.closing} under the data skipped as a total or a note." * bool(self.closing)
        )


@dataclass(frozen=True, eq=False)
class Table:
    rows: Sequence[Sequence[Cell]]
    delimiter: str = ""
    sheet: str = ""
    sheets: Sequence[str] = ()

    def guess_header(self) -> int | None:
        """The last of the fullest rows of text above the first row of numbers."""
        head = self.rows[:HEAD]
        numbers = [0 if _is_comment(row) else sum(map(is_number, row)) for row in head]
        usual = np.median([count for count in numbers if count] or [1])
        start = next((i for i, count in enumerate(numbers) if count >= usual), len(head))
        ranked = [
            (not _is_comment(row), not numbers[i], sum(bool(bare(cell)) for cell in row), i)
            for i, row in enumerate(head[:start])
            if any(map(bare, row)) and not (i and self._is_units(i - 1))
        ]
        if not ranked:
            return None
        *_, filled, header = max(ranked)
        # A lone cell above several columns of numbers is a title, unless the commas are decimal.
        lone = filled == 1 and usual > 1 and not self._split_at_decimals(header)
        return None if lone else header

    def find_header(self, wanted: Sequence[str]) -> int | None:
        """The row that names these columns, or else the likeliest header."""
        guess = self.guess_header()
        for index in [guess, *range(min(len(self.rows), HEAD))]:
            names = self.names(index)
            if all(_matches(name, names) for name in wanted):
                return index
        return guess

    def _is_units(self, header: int) -> bool:
        """Whether the row under this one holds its columns' units."""
        names, units = (
            self.rows[header + n] if header + n < len(self.rows) else () for n in (0, 1)
        )
        given = [text for text in map(bare, units) if text.casefold() not in numerals.MISSING]
        named = len(names) == len(units) and not _is_comment(names) and any(map(bare, names))
        return named and bool(given) and all(map(_UNIT.fullmatch, given))

    def label(self, header: int | None, index: int) -> str:
        """A column's name, with its unit if a row gives one."""
        name = self.names(header)[index]
        if header is None or not self._is_units(header):
            return name
        unit = one_line(bare(self.rows[header + 1][index])).strip("()[]")
        return name if unit.casefold() in numerals.MISSING else f"{name} ({unit})"[:MAX_TEXT]

    def _split_at_decimals(self, header: int | None) -> bool:
        """Whether this is one column with decimal commas, which looks like two."""
        if header is None or self.delimiter != "," or len(self.rows[header]) != 1:
            return False
        body = self.rows[header + 1 : header + HEAD]
        return all(
            re.fullmatch(r"\s*[-+−]?\d+,\d+\s*", ",".join(map(str, r))) for r in body if r[1:]
        )

    def body(self, header: int | None) -> Sequence[Sequence[Cell]]:
        rows = self.rows[0 if header is None else header + 1 :]
        if header is not None and self._is_units(header):
            rows = [[], *rows[1:]]
        if self._split_at_decimals(header):
            return [[",".join(map(str, row))] for row in rows]
        if header is None:  # titles and comments above the numbers
            start = next((i for i, row in enumerate(rows) if any(map(is_number, row))), 0)
            return [[]] * start + list(rows[start:])
        return rows

    def names(self, header: int | None) -> list[str]:
        if header is None:
            cells: Sequence[Cell] = [""] * max(map(len, self.rows[:HEAD]), default=0)
        else:
            cells = self.rows[header]
        names = [" ".join(one_line(bare(cell)[:MAX_TEXT]).split()) for cell in cells]
        names[:1] = [name.removeprefix("# ") for name in names[:1]]
        return [name or f"column {number}" for number, name in enumerate(names, 1)]

    def columns(self, wanted: Sequence[str], decimal: str | None = None) -> Columns:
        """The columns of these names, whatever their case and spacing."""
        header = self.find_header(wanted)
        names, indices = self.names(header), []
        for name in wanted:
            matches = _matches(name, names)
            if not matches:
                choose("column", name, names[:50])
            if len(matches) > 1:
                raise InputError(f"{len(matches)} columns are named {name!r}; rename all but one")
            indices += matches
        return self.columns_at(header, indices, decimal)

    def columns_at(
        self, header: int | None, indices: Sequence[int], decimal: str | None = None
    ) -> Columns:
        names, body = self.names(header), self.body(header)
        first = 1 if header is None else header + 2
        closing = _closing_rows(body, len(names))
        body = body[: min(closing)] if closing else body
        for number, row in enumerate(body, first):
            if len(row) > len(names) and any(map(bare, row[len(names) :])):
                raise InputError(
                    f"row {number} has {len(row)} cells under a header of {len(names)}; "
                    "a number with a decimal comma needs quotes or semicolons"
                )
        values = np.array([self._numbers(body, i, names[i], first, decimal) for i in indices])
        missing = np.isnan(values).any(axis=0)
        left_out = sum(any(map(bare, body[i])) for i in np.flatnonzero(missing).tolist())
        if missing.all():
            raise InputError(f"no row has a number for {' and '.join(names[i] for i in indices)}")
        if (~missing).sum() > MAX_COUNT:
            raise InputError(TOO_LONG)
        return Columns(
            [self.label(header, i) for i in indices], values[:, ~missing], left_out, len(closing)
        )

    def _numbers(
        self, body: Sequence[Sequence[Cell]], index: int, name: str, first: int, decimal: str | None
    ) -> list[float | None]:
        cells = [row[index] if len(row) > index else "" for row in body]
        distinct = dict.fromkeys(cells)

        def refuse(cell: Cell, why: str) -> InputError:
            return InputError(f"row {first + cells.index(cell)}, {name}: {bare(cell)[:40]!r} {why}")

        mark = (
            (numerals.MARKS[decimal] if decimal else None)
            or numerals.evident_mark(distinct)
            or numerals.evident_mark(cell for row in body[:HEAD] for cell in row)
        )
        if not mark:
            # Every mark left has three digits after it. Semicolons suggest decimal commas.
            mark, other = ",." if self.delimiter == ";" else ".,"
            for cell in distinct:
                if isinstance(cell, str) and other in cell and is_number(cell):
                    raise refuse(cell, UNCLEAR)
        numbers = {cell: numerals.read(cell, mark) for cell in distinct}
        for cell, number in numbers.items():
            if number is None:
                mixed = f"does not use {mark!r} as its decimal mark, as the rest do"
                raise refuse(cell, mixed if is_number(cell) else "is not a number")
        return [numbers[cell] for cell in cells]


def _matches(wanted: str, names: list[str]) -> list[int]:
    """The columns of this name or, if there are none, of this name and a unit in brackets."""
    for spellings in (names, [re.sub(r"[(\[].*[)\]]$", "", name) for name in names]):
        if found := [index for index, name in enumerate(spellings) if fold(name) == fold(wanted)]:
            return found
    return []


def _closing_rows(body: Sequence[Sequence[Cell]], width: int) -> list[int]:
    """The totals and notes under the data."""
    found = []
    for index in range(len(body) - 1, max(len(body) - HEAD, 0), -1):
        filled = [text for text in map(bare, body[index]) if text]
        words = " ".join(filled)
        note = (
            width > 1
            and len(words.split()) > 1
            and not any(map(is_number, filled))
            and len(filled) < width
        )
        if filled and not (note or _TOTAL.fullmatch(filled[0])):
            break
        found += [index] * bool(filled)
    return found


def _is_comment(row: Sequence[Cell]) -> bool:
    return bool(row) and str(row[0]).lstrip().startswith("# ")


def read_table(path: Path, sheet: str | None = None) -> Table:
    data = read_bytes(path)
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(data, sheet)
    return parse_table(decode(data))


def parse_table(text: str) -> Table:
    import clevercsv

    if "\0" in text:
        raise InputError("this is not text; allowed: CSV, TSV, or a workbook such as .xlsx")
    line_ends = max(text.count("\n"), text.count("\r"))
    most = MAX_COUNT + HEAD
    # Some programs leave an empty line after every row.
    if line_ends > 2 * most or (line_ends > most and _has_lines(text, most)):
        raise InputError(TOO_LONG)
    lines = islice(io.StringIO(text[:200_000], newline=None), HEAD)
    sample = [line for line in lines if line.strip() and not line.startswith(("# ", "sep="))]
    excerpt = "".join(sample[-60:])[:20_000]
    dialect = clevercsv.Detector().detect(excerpt, delimiters=list(",;\t|")) if excerpt else None
    delimiter = (dialect and dialect.delimiter) or ""
    # With no delimiter found there is one column, and no table holds the unit separator.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter or "\x1f")
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise InputError(
            f"row {len(rows) + 1} cannot be read ({error}); is a quote open?"
        ) from None
    if reader.line_num > len(rows) and text.count('"') % 2:
        number = next(n for n, row in enumerate(rows, 1) if re.search("[\r\n]", "".join(row)))
        raise InputError(f"row {number} opens a quote that is never closed")
    check_count("the number of columns", max(map(len, rows), default=0), most=MOST_COLUMNS)
    if not any(any(map(bare, row)) for row in rows):
        raise InputError("the table is empty")
    return Table(rows, delimiter)


def _has_lines(text: str, count: int) -> bool:
    """Whether more than `count` lines hold anything; checked before the rows take up memory."""
    return next(islice(re.finditer(r"[^\r\n]+", text), count, None), None) is not None


def _has_numbers(sheet: Any) -> bool:
    """Whether a sheet is more than a cover."""
    return sum(is_number(str(cell)) for row in sheet.to_python(nrows=HEAD) for cell in row) > 1


def _read_workbook(data: bytes, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [choose("sheet", sheet, book.sheet_names)] if sheet else book.sheet_names
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        found = next((each for each in sheets if sheet or _has_numbers(each)), None)
        if found is None or not found.height:
            raise InputError("the workbook holds no numbers")
        if found.height > MAX_COUNT + HEAD:
            raise InputError(TOO_LONG)
        cells = found.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"this workbook cannot be read: {one_line(str(error))}") from None
    rows = [[c if type(c) is float else str(c) for c in row] for row in cells]
    return Table(rows, sheet=found.name, sheets=book.sheet_names)
