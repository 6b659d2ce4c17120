"""The export dialog, whose preview is drawn by the code that writes the file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QProgressBar,
    QWidget,
)

from pac_model import InputError, Scene
from pac_model.limits import MAX_TEXT

from ...export import write
from ...export.options import FILMS, SUFFIXES, Options, length
from ...figures import FIGURES
from ...figures.stages import stage_for
from ...figures.theme import THEME_NAMES
from ...workspace.following import keep_inputs
from ...workspace.sheet import Sheet
from ..session import Session
from ..settings import Settings
from ..widgets import check_box, column, named, row, text
from ..worker import Worker
from . import small

FORMATS = dict(zip(("PDF", "SVG", "PNG", "TikZ", "GIF", "MP4"), SUFFIXES, strict=True))
SIZES = {"Column": ("8cm", ""), "Page": ("15cm", ""), "16:9 slide": ("16cm", "9cm")}
SIZES |= {"Beamer frame": ("14cm", "7cm")}
PREVIEW = 430  # pixels; the dialog must fit a small laptop at 125%


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        start: Options,
        worker: Worker,
        settings: Settings,
        suggest: Callable[[str, str], Path],
    ) -> None:
        super().__init__(parent)
        small.transient(self, "Export")
        self._session, self._start, self._worker = session, start, worker
        self._settings, self._suggest = settings, suggest
        scene = self._opened = session.run.scene
        #: The scene with the layers that are ticked.
        self._sheet = Sheet(scene, scene)
        self._writing, self._scene_name = False, f"{scene.concept}: {scene.title}"
        self.combos = {
            name: self._combo(name, items)
            for name, items in (
                ("Figure", list(FIGURES.values())),
                ("Format", list(FORMATS)),
                ("Size", [*SIZES, "Custom"]),
                ("Dots per inch", ["300", "100", "150", "600"]),
                ("Theme", [name.title() for name in THEME_NAMES]),
            )
        }
        if start.figure != "stage":
            self.combos["Figure"].setCurrentText(FIGURES[start.figure])
        self.lengths = [
            named(QLineEdit(settings.get(f"export/{name}", default), placeholderText=hint), name)
            for name, default, hint in (("Width", "8cm", ""), ("Height", "", "to suit"))
        ]
        self.title = named(QLineEdit(scene.title, maxLength=MAX_TEXT), "Title")
        self.title.setCursorPosition(0)
        clear = settings.get("export/clear", False)
        self.clear = check_box("Transparent background", checked=clear)
        self.sweep = check_box("Strips sweep in first", checked=False)
        self.layers = self._layer_boxes()
        self.preview = text()
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(PREVIEW, PREVIEW)
        self.preview.setProperty("panel", True)
        self.note = text(muted=True, wrap=True)
        self.progress = named(QProgressBar(maximum=100), "Progress")
        self.progress.hide()
        self.buttons = small.buttons(self, "Export…")
        self._lay_out()

        self._later = QTimer(self, singleShot=True, interval=120)
        self._later.timeout.connect(self._draw_preview)
        self.combos["Size"].textActivated.connect(self._use_size)
        for combo in self.combos.values():
            combo.currentTextChanged.connect(self._changed)
        for field in self.lengths:
            field.textEdited.connect(lambda: self.combos["Size"].setCurrentText("Custom"))
        for field in (*self.lengths, self.title):
            field.textChanged.connect(self._changed)
        for box in (self.clear, *self.layers.values()):
            box.toggled.connect(self._changed)
        worker.progressed.connect(self._show_progress)
        self._draw_preview()

    def _combo(self, name: str, items: list[str]) -> QComboBox:
        combo = named(QComboBox(), name)
        combo.addItems(items)
        combo.setEditable(name == "Dots per inch")
        combo.setCurrentText(self._settings.get(f"export/{name}", items[0]))
        return combo

    def _layer_boxes(self) -> dict[str, QCheckBox]:
        extra = {"test": "Test points", "chain": "Every link"}
        names = stage_for(self._opened).layer_names | extra
        # What the last export changed is changed again, if it was of this scene.
        same = self._settings.get("export/scene", "") == self._scene_name
        chosen: dict[str, Any] = self._settings.get("export/layers", {}) if same else {}
        for name in sorted(names.keys() & chosen.keys(), key=lambda name: name != "target"):
            if chosen[name] is not (name in self._sheet.scene.layers):
                self._sheet = self._sheet.toggled(name)
        boxes = {}
        for name, words in names.items():
            boxes[name] = check_box(words, checked=name in self._sheet.scene.layers)
            boxes[name].toggled.connect(partial(self._toggle, name))
        boxes["rows"].setEnabled(self._opened.from_table)
        return boxes

    def _toggle(self, layer: str, checked: bool) -> None:
        if checked != (layer in self._sheet.scene.layers):
            self._sheet = self._sheet.toggled(layer)
            for name, box in self.layers.items():
                box.setChecked(name in self._sheet.scene.layers)

    def _lay_out(self) -> None:
        form, grid = QFormLayout(), QGridLayout()
        for name in ("Figure", "Format", "Size"):
            form.addRow(name, self.combos[name])
        form.addRow("Width × height", row(self.lengths[0], text("×"), self.lengths[1]))
        dots, theme = self.combos["Dots per inch"], self.combos["Theme"]
        form.addRow("Dots per inch", row(dots, None, text("Theme"), theme))
        form.addRow("Title", self.title)
        for index, box in enumerate(self.layers.values()):
            grid.addWidget(box, index % 7, index // 7)
        grid.setSpacing(1)
        layers = row(self.clear, self.sweep), 4, text("Layers", bold=True), grid
        above = row(self.preview, column(form, *layers, None), spacing=18)
        below = row(self.note, self.progress, self.buttons, spacing=18)
        below.setStretch(0, 1)
        self.note.setMinimumHeight(48)
        self.setLayout(column(above, below, margin=16))

    def _use_size(self, name: str) -> None:
        for field, value in zip(self.lengths, SIZES.get(name, ()), strict=False):
            field.setText(value)

    @property
    def suffix(self) -> str:
        return FORMATS[self.combos["Format"].currentText()]

    def choice(self) -> tuple[Scene, Options]:
        said = {name: combo.currentText().strip() for name, combo in self.combos.items()}
        width, height = (field.text().strip() for field in self.lengths)
        if not said["Dots per inch"].isdecimal():
            raise InputError("dots per inch must be a whole number")
        options = replace(
            self._start,
            figure=(figure := list(FIGURES)[self.combos["Figure"].currentIndex()]),
            runs=self._start.runs if figure == "runs" else None,
            width=length(width),
            height=length(height) if height else None,
            dpi=int(said["Dots per inch"][:9]),
            theme=said["Theme"].lower(),
            transparent=self.clear.isChecked(),
            sweep=self.sweep.isChecked(),
        )
        return self._sheet.scene.replace(title=self.title.text()), options

    def _changed(self) -> None:
        self.preview.setEnabled(False)
        self._later.start()

    def _draw_preview(self) -> None:
        self.sweep.setVisible(self.suffix in FILMS)
        try:
            scene, options = self.choice()
        except InputError as error:
            self._previewed(None, str(error))
            return
        self.note.setText(write.scene_note(scene, self.suffix, options))
        self.buttons.button(small.Buttons.Ok).setEnabled(True)
        longest = max(options.width, options.height or 1.1 * options.width)
        dpi = max(round(72 * PREVIEW * self.devicePixelRatioF() * 1.5 / longest), 10)
        self._worker.submit(self._previewed, write.render, scene, ".png", replace(options, dpi=dpi))

    def _previewed(self, picture: bytes | None, problem: str) -> None:
        if picture is None:
            self.note.setText(problem)
            self.buttons.button(small.Buttons.Ok).setEnabled(False)
            return
        pixmap, ratio = QPixmap(), self.devicePixelRatioF()
        pixmap.loadFromData(picture)
        side = round((PREVIEW - 16) * ratio)
        smooth = Qt.TransformationMode.SmoothTransformation
        pixmap = pixmap.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        pixmap.setDevicePixelRatio(ratio)
        self.preview.setPixmap(pixmap)
        self.preview.setEnabled(True)

    def accept(self) -> None:
        self._later.stop()
        try:
            scene, options = self.choice()
        except InputError as error:
            self._previewed(None, str(error))
            return
        kinds = f"{self.combos['Format'].currentText()} (*{self.suffix})"
        start = self._suggest(scene.title, self.suffix)
        if not (path := small.choose_file(self, "Export", kinds, start, save=True)):
            return
        try:
            # A figure may go over the one that it came from, if it still holds the scene.
            space = self._session.workspace
            whole = write.carries(scene, path.suffix.lower(), options)
            keep_inputs(space, path, resaving=space.sheet.origin if whole else None)
        except InputError as error:
            self.note.setText(str(error))
            return
        self._remember(scene)
        self._set_writing(True)
        self._worker.submit(self._written, write.export, scene, path, options)

    def _remember(self, scene: Scene) -> None:
        put = self._settings.put
        for name, combo in self.combos.items():
            put(f"export/{name}", combo.currentText())
        for field in self.lengths:
            put(f"export/{field.accessibleName()}", field.text())
        put("export/scene", self._scene_name)
        put("export/clear", self.clear.isChecked())
        usual = self._opened.showing(hide={"target"} - scene.layers)
        changed = (scene.layers ^ usual.layers) | (self._opened.layers ^ scene.layers) & {"target"}
        # Rows are private, so each export must ask for them afresh.
        put("export/layers", {name: name in scene.layers for name in changed - {"rows"}})

    def _set_writing(self, writing: bool) -> None:
        """While a file is written nothing may change, since a new preview would cancel it."""
        self._writing = writing
        self.progress.setVisible(writing)
        fields = [*self.combos.values(), *self.lengths, *self.layers.values()]
        for field in [
            *fields,
            self.title,
            self.clear,
            self.sweep,
            self.buttons.button(small.Buttons.Ok),
        ]:
            field.setEnabled(not writing)

    def _show_progress(self, done: float) -> None:
        self.progress.setValue(round(100 * done))

    def _written(self, message: str | None, problem: str) -> None:
        self._set_writing(False)
        self.note.setText(problem)
        if message:
            self._session.told.emit(message)
            super().accept()

    def reject(self) -> None:
        self._later.stop()
        self._worker.cancel()
        if self._writing:
            self._written(None, "Cancelled; nothing was written.")
        else:
            super().reject()
