"""Picking one or two columns of a table, with a preview."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDialog, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from pac_model import InputError, Scene, tables
from pac_model.tables import DELIMITERS
from pac_model.tables.numerals import bare
from pac_model.tables.table import HEAD

from ...workspace import importing
from ...workspace.importing import Choice, Source
from ..waiting import LARGE_FILE, in_process
from ..widgets import column, named, row, text
from ..worker import Worker
from . import small

SHOWN_ROWS, SHOWN_COLUMNS = 30, 200
DECIMALS = {"As the table shows": None, "Point: 1.75": "point", "Comma: 1,75": "comma"}
Taker = Callable[[Scene, str], None]
T = TypeVar("T")


class TableDialog(QDialog):
    def __init__(
        self, parent: QWidget, name: str, source: Source, like: Scene, take: Taker
    ) -> None:
        self._source, self._worker = source, Worker(None) if source.size > LARGE_FILE else None
        try:  # first, so that a refusal leaves no dialog behind
            table = self._ask(importing.head, source)
        except InputError:
            self._let_go()
            raise
        super().__init__(parent)
        self.finished.connect(self._let_go)
        small.transient(self, f"Import {name}")
        self._table, self._dims, self._take = table, like.domain.dims, take
        self._concept, self._on_line = (
            like.concept,
            like.concept if self._dims == 1 else "threshold",
        )
        self._choice: Choice | None = None
        self.across = named(QComboBox(), "Column for the x axis")
        self.up = named(QComboBox(), "Column for the y axis")
        self.sheet = named(QComboBox(), "Sheet")
        self.delimiter = named(QComboBox(), "Delimiter")
        self.decimal = named(QComboBox(), "Decimal mark")
        self.header = named(QSpinBox(), "Header row")
        self.header.setSpecialValueText("none")
        self.preview = named(QTableWidget(), "The first rows")
        self.preview.setTabKeyNavigation(False)
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.report = text(bold=True, wrap=True)
        self.buttons = small.buttons(self, "Import")
        self.decimal.addItems(list(DECIMALS))
        self.sheet.addItems(list(table.sheets))
        self.sheet.setCurrentText(table.sheet)
        for word, character in DELIMITERS.items():
            self.delimiter.addItem(word.title(), character)
        self.delimiter.setCurrentIndex(self.delimiter.findData(table.delimiter))
        part = self.sheet if table.sheets else self.delimiter
        axes = text("x axis", bold=True), self.across, 10, text("y axis", bold=True), self.up
        reading = (part, self.header, self.decimal)
        fields = (item for each in reading for item in (text(each.accessibleName()), each, 10))
        rows = row(*axes, None), row(*fields, None), self.preview, self.report, self.buttons
        self.setLayout(column(*rows, spacing=10, margin=14))
        self.resize(700, 500)
        self._show_table()
        part.activated.connect(self.reread)
        self.header.valueChanged.connect(self._show_columns)
        for combo in (self.across, self.up, self.decimal):
            combo.activated.connect(self.read)

    def _ask(self, job: Callable[..., T], *arguments: object) -> T:
        if self._worker:
            return in_process("Reading the table…", job, *arguments, worker=self._worker)
        return job(*arguments)

    def _let_go(self) -> None:
        if self._worker:
            self._worker.stop()

    @property
    def _header(self) -> int | None:
        return self._table.header_in_row(self.header.value())

    def reread(self) -> None:
        source = replace(
            self._source, sheet=self.sheet.currentText(), delimiter=self.delimiter.currentData()
        )
        try:
            self._table = self._ask(importing.head, source)
        except InputError as error:
            self._found(None, str(error))
        else:
            self._source = source
            self._show_table()

    def _show_table(self) -> None:
        header = self._table.likely_header
        with QSignalBlocker(self.header):
            self.header.setMaximum(len(self._table.rows))
            self.header.setValue(0 if header is None else header + 1)
        self._show_columns()

    def _show_columns(self) -> None:
        names = self._table.names(self._header)[:SHOWN_COLUMNS]
        first, body = self._table.body(self._header)
        rows = [each for each in enumerate(body[:HEAD], first) if each[1]][:SHOWN_ROWS]
        self.preview.clear()
        self.preview.setColumnCount(len(names))
        self.preview.setRowCount(len(rows))
        self.preview.setHorizontalHeaderLabels(names)
        self.preview.setVerticalHeaderLabels([str(number) for number, _ in rows])
        for r, (_, cells) in enumerate(rows):
            for c, cell in enumerate(cells[: len(names)]):
                self.preview.setItem(r, c, QTableWidgetItem(bare(cell)[:80]))
        self.preview.resizeColumnsToContents()
        likely = tables.likely_columns(self._table, self._header) or [0]
        self.across.clear()
        self.up.clear()
        self.across.addItems(names)
        self.up.addItems([f"none: {self._on_line}", *names])
        self.across.setCurrentIndex(likely[0])
        self.up.setCurrentIndex(likely[1] + 1 if len(likely) > 1 and self._dims == 2 else 0)
        self.read()

    def read(self) -> None:
        indices = [i for i in (self.across.currentIndex(), self.up.currentIndex() - 1) if i >= 0]
        try:
            if not indices:
                raise InputError("this header row is empty")
            decimal = DECIMALS[self.decimal.currentText()]
            choice = Choice(self._source, self._header, tuple(indices), decimal)
            self._found(choice, self._ask(importing.report, choice))
        except InputError as error:
            self._found(None, str(error))

    def _found(self, choice: Choice | None, report: str) -> None:
        self._choice = choice
        self.report.setText(report[:1].upper() + report[1:])
        self.buttons.button(small.Buttons.Ok).setEnabled(choice is not None)

    def accept(self) -> None:
        try:
            scene, report = self._ask(importing.scene, self._choice, self._concept)
        except InputError as error:
            self._found(None, str(error))
            return
        super().accept()
        self._take(scene, report)
