"""Where the header of a table is, and where its rows begin."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..limits import MAX_COUNT, MAX_TEXT, InputError, check_count, choose, fold, one_line
from .numerals import MISSING, Cell, bare, is_number, is_word, whole

Rows = Sequence[Sequence[Cell]]
HEAD = 200  # the header must be among this many rows
TOO_LONG = f"too many rows; the limit is {MAX_COUNT:,}"
YEARS = range(1700, 2151)
_UNIT = re.compile(r"[(\[].+[)\]]|[°%$€£]\w?|[kcmµn]?[mgsl][²³23]?|\w+/\w+|in|ft|lbs?|years|days")
# Orange puts a row of types and a row of roles under the names.
_TYPE = re.compile(r"[cdst]|continuous|discrete|string|time|numeric|<\w+>|\S+( \S+)+|")
_NUMERIC_TYPES = {"c", "continuous", "numeric", "<dbl>", "<int>"}
_ROLE = re.compile(r"class|meta|weight|ignore|[cmwi]|\w+=.*|")


@dataclass(frozen=True, eq=False)
class Table:
    """All the cells of a file. A header is the index of a row, or None where there is none."""

    rows: Rows
    delimiter: str = ""
    sheet: str = ""
    sheets: Sequence[str] = ()
    quoted: bool = False  # every row starts with a quote

    @cached_property
    def likely_header(self) -> int | None:
        """The last of the fullest rows of text above the first row of numbers."""
        head = self.rows[:HEAD]
        numbers = [0 if _is_comment(row) else sum(map(is_number, row)) for row in head]
        usual = np.median([count for count in numbers if count] or [1])
        start = next((i for i, count in enumerate(numbers) if count >= usual), len(head))
        if start < len(head) and _numbers_are_names(head[start], head[start + 1 :]):
            return start
        notes = {i + n + 1 for i in range(start) for n in range(self._rows_of_notes(i))}
        ranked = [
            (not _is_comment(row), not numbers[i], self._fullness(row), i)
            for i, row in enumerate(head[:start])
            if _filled(row) and i not in notes and not _has_gaps(row, head[start:])
        ]
        if not ranked:
            return None
        header = max(ranked)[-1]
        # A lone cell above several columns of numbers is a title, unless they are one column.
        lone = _filled(head[header]) == 1 and usual > 1 and bare(head[header][0])
        title = lone and not (self._is_one_column(header) or self._has_row_names(header))
        return None if title else header

    def _fullness(self, row: Sequence[Cell]) -> int:
        """Spaces cut a title into many cells, so there the last row of text is the header."""
        return 0 if self.delimiter == " " else _filled(row)

    def find_header(self, wanted: Sequence[str]) -> int | None:
        """The likeliest header or, if that does not name these columns, a row that does."""
        for header in [self.likely_header, *range(min(len(self.rows), HEAD)), None]:
            names = self.names(header)
            if all(_matches(name, names) for name in wanted):
                return header
        return self.likely_header

    def header_in_row(self, number: int) -> int | None:
        """The header in a row as people count them, with 0 for none."""
        check_count("the header row", number, most=len(self.rows))
        return number - 1 if number else None

    def find_column(self, header: int | None, name: str) -> int:
        """The column of this name, whatever its case and spacing."""
        names = self.names(header)
        matches = _matches(name, names)
        if len(matches) > 1:
            raise InputError(f"{len(matches)} columns are named {name!r}; rename all but one")
        return matches[0] if matches else names.index(choose("column", name, names[:50]))

    def _texts(self, index: int) -> list[str]:
        return list(map(bare, self.rows[index])) if index < len(self.rows) else []

    def _has_types(self, header: int) -> bool:
        names, types = self._texts(header), self._texts(header + 1)
        typed = bool(_NUMERIC_TYPES.intersection(types)) and all(map(_TYPE.fullmatch, types))
        return typed and len(names) >= len(types) and all(names) and not _is_comment(names)

    def _has_units(self, header: int) -> bool:
        names, units = self._texts(header), self._texts(header + 1)
        given = [text for text in units if text.casefold() not in MISSING]
        named = len(names) == len(units) and not _is_comment(names) and any(names)
        return named and bool(given) and all(map(_UNIT.fullmatch, given))

    def _rows_of_notes(self, header: int) -> int:
        """How many rows under the header give its columns' units, types or roles, or are a rule."""
        if self._has_types(header):
            return 1 + all(map(_ROLE.fullmatch, self._texts(header + 2)))
        ruled = re.fullmatch(r"[-=:]*[-=]{3}[-=:]*", "".join(self._texts(header + 1)))
        return int(bool(ruled) or self._has_units(header))

    def _under(self, header: int) -> Rows:
        return [row for row in self.rows[header + 1 : header + HEAD] if any(map(bare, row))]

    def _is_one_column(self, header: int | None) -> bool:
        """Whether the delimiter has only cut up the numbers of one column, as in 1,75 or 1 200."""
        if header is None or self.delimiter not in (",", " ") or self._has_row_names(header):
            return False
        rows, width = self._under(header), len(self.rows[header])
        cut = [row for row in rows if row[1:]]
        # Spaces cut a name up too. Then 68 150 is two numbers, unless a row is 52 000 or 950.
        uneven = any(len(row) != width or re.match(r"0\d\d", str(row[-1])) for row in rows)
        name = width == 1 or (self.delimiter == " " and uneven)
        joined = (self.delimiter.join(map(str, row)) for row in cut if is_number(row[0]))
        return name and all(map(is_number, joined)) and any(is_number(row[0]) for row in rows)

    def _has_row_names(self, header: int | None) -> bool:
        """Whether each row starts with a name that has no place in the header, as R writes it."""
        rows = [] if header is None else self._under(header)
        if header is None or not rows or any(len(r) != len(self.rows[header]) + 1 for r in rows):
            return False
        first = [bare(row[0]) for row in rows]
        counted = list(map(whole, first)) == list(range(1, len(rows) + 1))
        if self.delimiter == ",":  # where a decimal comma makes a row longer too
            return self.quoted and counted
        plain = len(rows[0]) > 2 and (counted or all(map(is_word, first)))
        named = fold(bare(self.rows[header][0])) in ("id", "name", "no")
        apart = len(set(first)) == len(first) and any(bare(row[-1]) for row in rows)
        return apart and not named and (self.quoted or plain)

    def names(self, header: int | None) -> list[str]:
        cells: Sequence[Cell]
        if header is None:
            widths = (len(row) for row in self.rows[:HEAD] if any(map(is_number, row)))
            cells = [""] * max(widths, default=0)
        elif self._is_one_column(header):
            cells = [" ".join(map(str, self.rows[header]))]
        else:
            cells = [""] * self._has_row_names(header) + list(self.rows[header])
        names = [" ".join(one_line(bare(cell)[:MAX_TEXT]).split()) for cell in cells]
        names[:1] = [name.removeprefix("# ") for name in names[:1]]
        return [name or f"column {number}" for number, name in enumerate(names, 1)]

    def unit(self, header: int | None, index: int) -> str:
        """What a row of units says of a column."""
        if header is None or self._has_types(header) or not self._has_units(header):
            return ""
        unit = one_line("".join(self._texts(header + 1)[index : index + 1])).strip("()[]")
        return "" if unit.casefold() in MISSING else unit

    def body(self, header: int | None) -> tuple[int, Rows]:
        """The number in the file of the first row of data, and the rows from there on."""
        if header is None:  # titles and comments above the numbers
            numeric = (i for i, row in enumerate(self.rows) if any(map(is_number, row)))
            start = next((i for i in numeric if not _is_comment(self.rows[i])), 0)
        else:
            start = header + 1 + self._rows_of_notes(header)
        if self._is_one_column(header):
            return start + 1, [[self.delimiter.join(map(str, row))] for row in self.rows[start:]]
        return start + 1, self.rows[start:]


def column_of(rows: Rows, index: int) -> list[Cell]:
    return [row[index] if len(row) > index else "" for row in rows]


def _filled(row: Sequence[Cell]) -> int:
    return sum(bool(bare(cell)) for cell in row)


def _is_comment(row: Sequence[Cell]) -> bool:
    return bool(row) and (str(row[0]).lstrip().startswith("# ") or list(row) == ["#"])


def _has_gaps(row: Sequence[Cell], under: Rows) -> bool:
    """Whether a row is data with missing values: it has no word where the rows under it count."""
    if not under or len(row) != len(under[0]) or _numbers_are_names(row, under):
        return False
    return not any(is_word(a) and is_number(b) for a, b in zip(row, under[0], strict=True))


def _numbers_are_names(row: Sequence[Cell], under: Rows) -> bool:
    """Whether a row holds years, or pandas' 0, 1, 2, over columns of other kinds of number."""
    columns = [index for index, cell in enumerate(row) if is_number(cell)]
    names = [whole(row[index]) for index in columns]
    cells = [r[i] for r in under for i in columns[:50] if i < len(r) and is_number(r[i])]
    if len(names) > 1 and names == list(range(len(names))):
        return bool(cells) and all(isinstance(cell, str) and "." in cell for cell in cells)
    years = len(set(names)) == len(names) and all(name in YEARS for name in names)
    # A year alone in a file of one column is far likelier to be one of its numbers.
    return years and len(row) > 1 and 4 * sum(whole(c) in YEARS for c in cells) < len(cells)


def _matches(wanted: str, names: list[str]) -> list[int]:
    """The columns of this name or, if there are none, of this name and a unit in brackets."""
    for spellings in (names, [re.sub(r"[(\[].*[)\]]$", "", name) for name in names]):
        if found := [index for index, name in enumerate(spellings) if fold(name) == fold(wanted)]:
            return found
    return []
