"""Opening, importing and saving from the window, without ever losing unsaved work."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from pac_model import InputError, Scene, tables
from pac_model.files import about, keep_apart, same_file, write_bytes
from pac_model.scene_file import dumps_like, typed_text

from ..lessons.lesson import Lesson
from ..sources import built_in, is_figure, open_source
from . import dialogs
from .document import Sheet
from .on_disk import OnDisk
from .table_dialog import Reader, TableDialog

if TYPE_CHECKING:
    from .main import MainWindow

MOST_RECENT = 10
_TABLES = " ".join(f"*{suffix}" for suffix in tables.SUFFIXES)


def sheet_of(scene: Scene, file: OnDisk | None) -> Sheet:
    """Save may write to a scene's own file, but never to a figure that the scene came out of."""
    if file and is_figure(file.path):
        return Sheet(scene, scene, origin=file.path)
    return Sheet(scene, scene, file)


class Files:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._document = window, window.document

    @contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._window.tell(str(error))

    def recent(self) -> list[Path]:
        names: list[object] = self._window.settings.get("recent", [])
        return [Path(name) for name in names if isinstance(name, str)]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self._window.settings.put("recent", [str(each) for each in paths][:MOST_RECENT])

    def suggestion(self, title: str, suffix: str) -> Path:
        """A file named after a title, in the folder last used."""
        name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "scene"
        return next((path.parent for path in self.recent()), Path.cwd()) / f"{name}{suffix}"

    def _choose(self, title: str, kinds: str) -> Path | None:
        return dialogs.choose_file(
            self._window, title, kinds, self.suggestion("", "").parent, save=False
        )

    def ask_to_open(self) -> None:
        kinds = f"Scenes, lessons, figures and tables (*.toml *.pdf *.svg *.png {_TABLES});;All (*)"
        if path := self._choose("Open", kinds):
            self.open(path)

    def ask_to_import(self) -> None:
        if path := self._choose("Import data", f"Tables ({_TABLES});;All (*)"):
            self.import_table(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() in tables.SUFFIXES:
            self.import_table(path)
            return
        with self._telling():
            file = OnDisk.now(path)
            if self.show(open_source(path), file if file.digest else None):
                self.remember(path)

    def open_built_in(self, name: str) -> None:
        self.show(built_in(name), None)

    def show(self, found: Scene | Lesson, file: OnDisk | None) -> bool:
        if isinstance(found, Lesson):
            self._window.presenter.start(found, file)
            return True
        return self._replace(sheet_of(found, file))

    def follow_as_other(self, sheet: Sheet, found: Scene | Lesson, file: OnDisk) -> None:
        """The sheet's file now holds a lesson or another game, so the sheet lets go of it."""
        sheet.file, other = (
            None,
            isinstance(found, Scene) and self._document.sheets.get(found.concept),
        )
        if sheet is self._document.sheet and not (other and other.unsaved):
            self.show(found, file)
        else:
            self._window.tell(f"“{file.path.name}” has changed on disk. Open it to see it.")

    def keep_inputs(self, output: Path, *, resaving: Path | None = None) -> None:
        """Refuse to write over a file that open work came from, unless that only saves it anew."""
        presenter, sheets = self._window.presenter, self._document.sheets.values()
        inputs = [path for sheet in sheets for path in (sheet.path, sheet.origin)]
        if presenter.lesson and presenter.file:
            inputs += [presenter.file.path, *presenter.lesson.files]
        if not same_file(output, resaving):
            keep_apart(output, *inputs)

    def _replace(self, sheet: Sheet) -> bool:
        old = self._document.sheets.get(sheet.scene.concept)
        if old and not self._release(old):
            return False
        self._window.reset_modes()
        self._document.open(sheet)
        return True

    def import_table(self, path: Path) -> None:
        with self._telling(), about(path.name):
            self._preview(partial(tables.read_table, path), path)

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, data: QMimeData | None) -> None:
        """Something pasted or dropped: a file, or the text of a table."""
        if data and (paths := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]):
            self.open(Path(paths[0]))
            return
        with self._telling(), about("Pasted text"):
            text = data.text() if data else ""
            self._preview(lambda _, delimiter: tables.parse_table(text, delimiter), None)

    def _preview(self, read: Reader, path: Path | None) -> None:
        def take(scene: Scene, report: str) -> None:
            if self._replace(Sheet(scene, saved=None, origin=path)):
                self._window.tell(report)

        name = path.name if path else "the pasted table"
        TableDialog(self._window, name, read, self._document.scene.game.dims, take).open()

    def save(self, sheet: Sheet) -> bool:
        return self._write(sheet, sheet.path) if sheet.path else self.save_as(sheet)

    def save_as(self, sheet: Sheet, *, copy: bool = False) -> bool:
        start = sheet.path or self.suggestion(sheet.scene.title, ".toml")
        start = start.with_stem(f"{start.stem}-copy") if copy else start
        path = dialogs.choose_file(
            self._window, "Save the scene", "Scenes (*.toml)", start, save=True
        )
        return path is not None and self._write(sheet, path)

    def _write(self, sheet: Sheet, path: Path) -> bool:
        if sheet.file and same_file(path, sheet.path) and sheet.file.changed():
            self._window.player.pause()
            question = f"“{sheet.name}” has changed on disk since this window read it."
            answer = dialogs.ask(self._window, question, "Save a copy…", "Overwrite", "Cancel")
            if answer != "Overwrite":
                return answer != "Cancel" and self.save_as(sheet, copy=True)
        with self._telling():
            self.keep_inputs(path, resaving=sheet.path)
            data = dumps_like(sheet.scene, typed_text(sheet.path or path)).encode()
            write_bytes(path, data)
            sheet.saved, sheet.file = sheet.scene, OnDisk.holding(path, data)
            self.remember(path)
            self._window.recovery.write()
            return True
        return False

    def _release(self, sheet: Sheet) -> bool:
        """Whether the sheet may go, once its changes are saved or given up."""
        if not sheet.unsaved:
            return True
        self._window.player.pause()
        answer = dialogs.ask(
            self._window, f"Save the changes to “{sheet.name}”?", "Save", "Discard", "Cancel"
        )
        return answer == "Discard" or (answer == "Save" and self.save(sheet))

    def release_all(self) -> bool:
        return all(self._release(sheet) for sheet in self._document.sheets.values())

    def offer_recovery(self) -> None:
        recovery = self._window.recovery
        for path, sheet in recovery.abandoned().items():
            question = f"PAC Lab stopped with unsaved changes to “{sheet.name}”. Bring them back?"
            answer = dialogs.ask(self._window, question, "Restore", "Discard", "Ask next time")
            if answer == "Discard" or (
                answer == "Restore" and self._replace(sheet) and recovery.write()
            ):
                path.unlink(missing_ok=True)
