"""What the import dialog asks of a table. A large one stays in the process that answers."""

import uuid
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from pac_model import InputError, Scene, tables
from pac_model.tables import Columns, Table
from pac_model.tables.table import HEAD


@dataclass(frozen=True)
class Source:
    """A file or pasted text, with the sheet and the delimiter if the user has chosen them."""

    given: Path | str
    sheet: str | None = None
    delimiter: str | None = None
    opening: uuid.UUID = field(default_factory=uuid.uuid4)  # so that a file is read anew next time

    @property
    def size(self) -> int:
        return self.given.stat().st_size if isinstance(self.given, Path) else len(self.given)


@dataclass(frozen=True)
class Choice:
    source: Source
    header: int | None
    indices: tuple[int, ...]
    decimal: str | None


@lru_cache(maxsize=1)
def _table(source: Source) -> Table:
    if isinstance(source.given, str):
        return tables.parse_table(source.given, source.delimiter)
    try:
        return tables.read_table(source.given, source.sheet, source.delimiter)
    except OSError as error:
        raise InputError(str(error.strerror or error).lower()) from None


@lru_cache(maxsize=1)
def _columns(choice: Choice) -> Columns:
    return tables.read_columns(_table(choice.source), choice.header, choice.indices, choice.decimal)


def head(source: Source) -> Table:
    """Enough rows to find the header by."""
    return replace(table := _table(source), rows=table.rows[: 3 * HEAD])


def report(choice: Choice) -> str:
    return _columns(choice).report()


def scene(choice: Choice, concept: str) -> tuple[Scene, str]:
    columns = _columns(choice)
    made = tables.scene_of_rows(columns.values, columns.names, concept)
    return made, columns.report() + tables.view_note(made)
