"""The numbers in a table's cells, with either decimal mark, and perhaps a sign such as $ or %."""

import math
import re
from collections.abc import Iterable

from ..limits import MAX_COORDINATE

Cell = str | float
MARKS = {"point": ".", "comma": ","}
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "null", "none"}
MISSING = _NO_VALUE | {"", "-", "–", "—", ".", "..", "...", "?", ":"}
_SIGN = "[%‰$€£¥₹₪₩₽]"
_SIGNED = re.compile(
    rf"(?P<minus>[-−(]?)\s*(?P<before>{_SIGN}?)\s*(?P<number>.*?)\s*(?P<after>{_SIGN}?)(?P<close>\)?)"
)
_ANY_SIGN = re.compile(_SIGN)


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}'’ \u00a0\u202f]\d{{3}})+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_SIMPLE = {m: re.compile(rf"-?[0-9]{{1,20}}(?:[{m}][0-9]+)?").fullmatch for m in ".,"}
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}").fullmatch
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(group + "'’ \u00a0\u202f"), mark: ".", "−": "-"})
    for mark, group in (".,", ",.")
}


def bare(cell: Cell) -> str:
    """A cell's text, without padding or quotes."""
    if isinstance(cell, str):
        return cell.strip().strip("\"'").strip()
    return str(int(cell)) if cell.is_integer() else repr(cell)


def signs(cells: Iterable[Cell]) -> list[str]:
    """The currency and percent signs that these cells carry."""
    text = "".join(cell for cell in cells if isinstance(cell, str))
    return list(dict.fromkeys(_ANY_SIGN.findall(text)))


def _unsigned(text: str) -> str:
    """12 for $12 or 12%, and -12 for -$12 or an accountant's ($12)."""
    found = _SIGNED.fullmatch(text) if len(text) < 60 and _ANY_SIGN.search(text) else None
    if not found or (found["minus"] == "(") != bool(found["close"]):
        return text
    return "-" * bool(found["minus"] and found["number"]) + found["number"]


def read(cell: Cell, mark: str) -> float | None:
    """The cell's number, NaN if it is missing, or None if it is text."""
    if isinstance(cell, str) and _SIMPLE[mark](cell):  # as nearly all are
        return float(cell.replace(",", "."))
    if isinstance(cell, str):
        text = bare(cell)
        if not _PATTERNS[mark].fullmatch(text):
            if text.casefold() in MISSING:
                return math.nan
            if not _PATTERNS[mark].fullmatch(text := _unsigned(text)):
                return None
        cell = float(text.translate(_PLAIN[mark]))
    return cell if abs(cell) <= MAX_COORDINATE else None


def is_number(cell: Cell) -> bool:
    return any((n := read(cell, mark)) is not None and not math.isnan(n) for mark in ".,")


def is_word(cell: Cell) -> bool:
    """Whether the cell holds neither a number nor a mark for a missing one."""
    return read(cell, ".") is None and read(cell, ",") is None


def whole(cell: Cell) -> int | None:
    """The cell's number, if it is written in digits alone."""
    return int(text) if re.fullmatch(r"\d{1,18}", text := bare(cell)) else None


def evident_mark(cells: Iterable[Cell]) -> str | None:
    """The decimal mark of the first cell that can be read with only one of the two."""
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell) and not _EITHER(cell):
            readable = [mark for mark in ".," if read(cell, mark) is not None]
            if len(readable) == 1:
                return readable[0]
    return None
