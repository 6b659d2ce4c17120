"""The cells of a text file or a workbook."""

import contextlib
import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

from ..files.disk import decode, read_bytes
from ..limits import MAX_COUNT, InputError, check_count, choose, one_line
from .numerals import Cell, bare, is_number
from .table import HEAD, TOO_LONG, Table

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", *WORKBOOKS)
#: In order of preference, since a cell's own text is likelier to hold the later ones.
DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
MOST_COLUMNS = 16_384  # as in a spreadsheet


def read_table(path: Path, sheet: str | None = None, delimiter: str | None = None) -> Table:
    data = read_bytes(path)
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(data, sheet)
    return parse_table(decode(data), delimiter)


def parse_table(text: str, delimiter: str | None = None) -> Table:
    """`delimiter` is a character, and is found from the text if it is not given."""
    if "\0" in text:
        raise InputError("this is not text; allowed: CSV, TSV, ARFF, or a workbook such as .xlsx")
    line_ends = max(text.count("\n"), text.count("\r"))
    most = MAX_COUNT + HEAD
    # Some programs leave an empty line after every row.
    if line_ends > 2 * most or (line_ends > most and _has_lines(text, most)):
        raise InputError(TOO_LONG)
    text, names = _without_arff_head(text)
    delimiter = delimiter or _sniff(text)
    rows = _split(text, delimiter)
    if names:
        rows[next((at for at, row in enumerate(rows) if row), len(rows)) - 1] = [*names]
    check_count("the number of columns", max(map(len, rows), default=0), most=MOST_COLUMNS)
    if not any(any(map(bare, row)) for row in rows):
        raise InputError("the table is empty")
    return Table(rows, delimiter, quoted=not re.search(r'(?m)^[^"#\s]', text[:2000]))


def _has_lines(text: str, count: int) -> bool:
    """Whether more than `count` lines hold anything; checked before the rows take up memory."""
    return next(islice(re.finditer(r"[^\r\n]+", text), count, None), None) is not None


def _without_arff_head(text: str) -> tuple[str, list[str]]:
    """Weka's rows, each on the line that it was on, and the names of its attributes."""
    if not re.match(r"(?:\s++|%[^\r\n]*+)*+@relation\b", text, re.IGNORECASE):
        return text, []
    text = re.sub("\r\n?", "\n", text)
    names = re.findall(r"""(?im)^[ \t]*@attribute\s+('.*?'|".*?"|\S+)""", text)
    return re.sub(r"(?m)^[ \t]*[%@].*", "", text).replace("'", '"'), names


def _sniff(text: str) -> str:
    """Sniffer wants rows that are all alike, so it is shown a typical one, without its text."""
    head = islice(io.StringIO(text[:2_000_000], newline=None), HEAD)
    lines = [line for line in head if line.strip() and not line.startswith(("#", "sep="))]
    lines = [re.sub(" +", " ", re.sub('"[^"]*"', "x", line)).strip(" \n") for line in lines]
    rows = [line for line in lines if re.search(r"\d", line)] or lines or [""]
    rows.sort(key=lambda row: (len(re.findall("[\t;|,]", row)), row.count(" ")))
    typical, sniffer = rows[len(rows) // 2], csv.Sniffer()

    def doubt(mark: str) -> tuple[bool, int, int, int]:
        """Of several marks in the row, the right one is in most lines, and parts numbers."""
        cells = typical.split(mark)[:HEAD]
        numbers = sum(map(is_number, cells))
        prose = mark == " " and 2 * numbers <= len(cells)
        return prose or not numbers, sum(mark not in line for line in lines), -numbers, len(cells)

    sniffer.preferred = sorted(DELIMITERS.values(), key=doubt)
    with contextlib.suppress(csv.Error):
        shape = re.sub(r"[^\t;|, ]+", "x", typical)
        return sniffer.sniff(shape, "".join(sniffer.preferred)).delimiter
    return ","  # there is one column


def _split(text: str, delimiter: str) -> list[list[Cell]]:
    lines: Any = io.StringIO(text, newline="")
    if delimiter == " ":  # columns may be padded, and a comment's mark is not a column
        lines = (re.sub(r'^# ([^ "]*)', r'"# \1"', " ".join(line.split())) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[Any] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        problem = f"row {len(rows) + 1} cannot be read ({error}); is a quote open?"
        raise InputError(problem) from None
    if reader.line_num > len(rows) and text.count('"') % 2:
        number = next(n for n, row in enumerate(rows, 1) if re.search("[\r\n]", "".join(row)))
        raise InputError(f"row {number} opens a quote that is never closed")
    return rows


def _has_numbers(sheet: Any) -> bool:
    """Whether a sheet is more than a cover."""
    return sum(is_number(str(cell)) for row in sheet.to_python(nrows=HEAD) for cell in row) > 1


def _read_workbook(data: bytes, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = [choose("sheet", sheet, book.sheet_names)] if sheet else shown
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        found = next((each for each in sheets if sheet or _has_numbers(each)), None)
        if found is None or not found.height:
            raise InputError("this sheet is empty" if sheet else "no visible sheet holds numbers")
        if found.height > MAX_COUNT + HEAD:
            raise InputError(TOO_LONG)
        cells = found.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"this workbook cannot be read: {one_line(str(error))}") from None
    rows = [[c if type(c) is float else str(c) for c in row] for row in cells]
    return Table(rows, sheet=found.name, sheets=book.sheet_names)
