"""Opening, importing and saving from the window, without ever losing unsaved work."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from pac_model import InputError, Scene, tables
from pac_model.files.disk import about, decode, same_file, write_bytes
from pac_model.files.scene_file import typed_text

from ...lessons.lesson import Lesson
from ...sources import built_in, open_source
from ...workspace import following, modes, own_learner
from ...workspace.book import Book
from ...workspace.importing import Source
from ...workspace.on_disk import OnDisk
from ...workspace.sheet import Sheet
from ...workspace.state import LESSON
from ..dialogs import small
from ..dialogs.table import TableDialog
from ..session import Session
from ..settings import Settings
from ..waiting import LARGE_FILE, in_process, in_thread, is_waiting
from .places import Places
from .recovery import Recovery

MOST_RECENT = 10
POLL_MS = 300  # asking works where watching does not: network drives, and editors that rename
_TABLES = " ".join(f"*{suffix}" for suffix in tables.SUFFIXES)


class Files(QObject):
    def __init__(
        self, parent: QWidget, session: Session, settings: Settings, places: Places, copies: Path
    ) -> None:
        super().__init__(parent)
        self._parent, self._session, self._settings = parent, session, settings
        self._places, self.recovery = places, Recovery(session, copies)
        timer = QTimer(self, interval=POLL_MS)
        timer.timeout.connect(self.follow)
        timer.start()

    def follow(self) -> None:
        if not (QApplication.activeModalWidget() or is_waiting()):
            self._session.apply(following.follow)

    @contextmanager
    def telling(self) -> Iterator[None]:
        """Say why, if the block is refused."""
        try:
            yield
        except InputError as error:
            self._session.told.emit(str(error))

    def recent(self) -> list[Path]:
        names: list[object] = self._settings.get("recent", [])
        return [Path(name) for name in names if isinstance(name, str)]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self._settings.put("recent", [str(each) for each in paths][:MOST_RECENT])

    def suggestion(self, title: str, suffix: str) -> Path:
        """A file named after a title, in the folder last used."""
        name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "scene"
        return next((path.parent for path in self.recent()), Path.cwd()) / f"{name}{suffix}"

    def _choose(self, title: str, kinds: str) -> Path | None:
        folder = self.suggestion("", "").parent
        return small.choose_file(self._parent, title, kinds, folder, save=False)

    def ask_to_open(self) -> None:
        kinds = f"Scenes, lessons, figures and tables (*.toml *.pdf *.svg *.png {_TABLES});;All (*)"
        if path := self._choose("Open", kinds):
            self.open(path)

    def ask_to_import(self) -> None:
        if path := self._choose("Import data", f"Tables ({_TABLES});;All (*)"):
            self.import_table(path)

    def ask_for_learner(self) -> None:
        if path := self._choose("Open a learner, and run it", "Python (*.py)"):
            self._session.taking(own_learner.open_file)(path)

    def new_learner(self) -> None:
        start, space = self.suggestion("my learner", ".py"), self._session.workspace
        if path := small.choose_file(
            self._parent, "New learner", "Python (*.py)", start, save=True
        ):
            with self.telling():
                following.keep_inputs(space, path)
                write_bytes(path, own_learner.template(space.scene).encode())
                self._session.taking(own_learner.open_file)(path)
                self._session.told.emit(f"Edit {path} in any editor. Each save runs it again.")

    def open(self, path: Path) -> None:
        if path.suffix.lower() in tables.SUFFIXES:
            self.import_table(path)
            return
        if path.suffix.lower() == ".py":
            question = f"Run “{path.name}” as a learner? It can do anything that you can."
            if small.ask(self._parent, question, "Run it", "Cancel", default=-1) == "Run it":
                self._session.taking(own_learner.open_file)(path)
            return
        with self.telling():
            file = OnDisk.now(path)
            large = (
                path.suffix.lower() == ".toml"
                and path.is_file()
                and path.stat().st_size > LARGE_FILE
            )
            found = in_process("Reading…", open_source, path) if large else open_source(path)
            if self.show(found, file if file.digest else None):
                self.remember(path)

    def open_built_in(self, name: str) -> None:
        self.show(built_in(name), None)

    def show(self, found: Scene | Lesson, file: OnDisk | None) -> bool:
        document = modes.document_of(found, file)
        return self.replace(
            self._places.resumed(document) if isinstance(document, Book) else document
        )

    def replace(self, document: Sheet | Book) -> bool:
        """Open it in place of the lesson, or of its class's scene, if that may go."""
        key = LESSON if isinstance(document, Book) else document.scene.concept
        if key in self._session.workspace.documents and not self._release(key):
            return False
        if isinstance(document, Book):
            self._session.taking(modes.teach)(document)
        else:
            self._session.taking(modes.open_sheet)(document)
        self.recovery.write()
        return True

    def import_table(self, path: Path) -> None:
        with self.telling(), about(path.name):
            self._preview(path)

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, data: QMimeData | None) -> None:
        """Something pasted or dropped: a file, or the text of a table."""
        if data and (paths := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]):
            self.open(Path(paths[0]))
            return
        with self.telling(), about("Pasted text"):
            self._preview(data.text() if data else "")

    def _preview(self, given: Path | str) -> None:
        path = given if isinstance(given, Path) else None

        def take(scene: Scene, report: str) -> None:
            if self.replace(Sheet(scene, saved=None, origin=path)):
                self._session.told.emit(report)

        name = path.name if path else "the pasted table"
        TableDialog(self._parent, name, Source(given), self._session.workspace.scene, take).open()

    def save(self, key: str) -> bool:
        path = self._session.workspace.document(key).path
        return self._write(key, path) if path else self.save_as(key)

    def save_as(self, key: str, *, copy: bool = False) -> bool:
        document = self._session.workspace.document(key)
        start = document.path or self.suggestion(document.title, ".toml")
        start = start.with_stem(f"{start.stem}-copy") if copy else start
        noun = "lesson" if key == LESSON else "scene"
        kinds = f"{noun.title()}s (*.toml)"
        path = small.choose_file(self._parent, f"Save the {noun}", kinds, start, save=True)
        return path is not None and self._write(key, path)

    def _ask(self, question: str, *answers: str) -> str:
        self._session.set(playing=False)
        return small.ask(self._parent, question, *answers)

    def _write(self, key: str, path: Path) -> bool:
        document = self._session.workspace.document(key)
        if document.file and same_file(path, document.path) and document.file.changed():
            question = f"“{document.name}” has changed on disk since this window read it."
            answer = self._ask(question, "Save a copy…", "Overwrite", "Cancel")
            if answer != "Overwrite":
                return answer != "Cancel" and self.save_as(key, copy=True)
        with self.telling():
            following.keep_inputs(self._session.workspace, path, resaving=document.path)
            kept = document.file.typed if document.file else b""
            typed = typed_text(document.path or path) or (decode(kept) if kept else "")

            def written() -> tuple[Sheet | Book, bytes]:
                saved, text = document.written(typed, path.resolve().parent)
                data = text.encode()
                return replace(saved, file=OnDisk.holding(path, None, data)), data

            if document.large:
                saved, data = in_thread("Saving…", written)
                in_thread("Saving…", lambda: write_bytes(path, data), cancellable=False)
            else:
                saved, data = written()
                write_bytes(path, data)
            self._session.apply(lambda space: space.with_document(saved, key))
            self.remember(path)
            self.recovery.write()
            if isinstance(saved, Sheet) and saved.uses_own:
                self._session.told.emit(
                    f"Saved with the learner “{saved.scene.learner}”. A scene holds no code."
                )
            return True
        return False

    def _release(self, key: str) -> bool:
        """Whether the document may go, once its changes are saved or given up."""
        document = self._session.workspace.documents[key]
        if not document.unsaved:
            return True
        answer = self._ask(f"Save the changes to “{document.name}”?", "Save", "Discard", "Cancel")
        return answer == "Discard" or (answer == "Save" and self.save(key))

    def release_all(self) -> bool:
        return all(map(self._release, self._session.workspace.documents))

    def offer_recovery(self) -> None:
        for path, document in self.recovery.abandoned().items():
            question = (
                f"PAC Lab stopped with unsaved changes to “{document.name}”. Bring them back?"
            )
            answer = self._ask(question, "Restore", "Discard", "Ask next time")
            restored = (
                answer == "Restore" and self.replace(document) and self.recovery.write(wait=True)
            )
            if restored or answer == "Discard":
                path.unlink(missing_ok=True)
