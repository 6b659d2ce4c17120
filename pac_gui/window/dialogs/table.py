"""Picking one or two columns of a table, with a preview."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDialog, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from pac_model import InputError, Scene, tables
from pac_model.tables import DELIMITERS, Columns, Table
from pac_model.tables.numerals import bare
from pac_model.tables.table import HEAD

from ..widgets import column, named, row, text
from . import small

SHOWN_ROWS, SHOWN_COLUMNS = 30, 200
DECIMALS = {"As the table shows": None, "Point: 1.75": "point", "Comma: 1,75": "comma"}
#: Reads the table, from the sheet and with the delimiter that are given, if any.
Reader = Callable[[str | None, str | None], Table]
Taker = Callable[[Scene, str], None]


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, name: str, read: Reader, like: Scene, take: Taker) -> None:
        table = read(None, None)  # first, so that a refusal leaves no dialog behind
        super().__init__(parent)
        small.transient(self, f"Import {name}")
        self._table, self._read, self._dims, self._take = table, read, like.domain.dims, take
        self._concept, self._on_line = (
            like.concept,
            like.concept if self._dims == 1 else "threshold",
        )
        self._columns: Columns | None = None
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
        source = self.sheet if table.sheets else self.delimiter
        axes = text("x axis", bold=True), self.across, 10, text("y axis", bold=True), self.up
        reading = (source, self.header, self.decimal)
        fields = (item for each in reading for item in (text(each.accessibleName()), each, 10))
        rows = row(*axes, None), row(*fields, None), self.preview, self.report, self.buttons
        self.setLayout(column(*rows, spacing=10, margin=14))
        self.resize(700, 520)
        self._show_table()
        source.activated.connect(self.reread)
        self.header.valueChanged.connect(self._show_columns)
        for combo in (self.across, self.up, self.decimal):
            combo.activated.connect(self.read)

    @property
    def _header(self) -> int | None:
        return self._table.header_in_row(self.header.value())

    def reread(self) -> None:
        try:
            self._table = self._read(self.sheet.currentText(), self.delimiter.currentData())
        except (InputError, OSError) as error:
            self._found(None, str(error))
        else:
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
            columns = tables.read_columns(self._table, self._header, indices, decimal)
        except InputError as error:
            self._found(None, str(error))
        else:
            self._found(columns, columns.report())

    def _found(self, columns: Columns | None, report: str) -> None:
        self._columns = columns
        self.report.setText(report[:1].upper() + report[1:])
        self.buttons.button(small.Buttons.Ok).setEnabled(columns is not None)

    def accept(self) -> None:
        assert self._columns
        try:
            scene = tables.scene_of_rows(self._columns.values, self._columns.names, self._concept)
        except InputError as error:
            self._found(None, str(error))
            return
        super().accept()
        self._take(scene, self._columns.report() + tables.view_note(scene))
