"""Copies of unsaved scenes and lessons, kept so that a crash or a kill loses nothing."""

import contextlib
import json
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from pac_model import InputError, Scene
from pac_model.files.disk import about, private_folder, write_bytes

from ...lessons.lesson_file import moved
from ...sources import read
from ...workspace.book import Book
from ...workspace.on_disk import OnDisk
from ...workspace.sheet import Sheet
from ...workspace.state import LESSON
from ..session import Session

DELAY_MS = 400


class Recovery(QObject):
    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session, self._folder, self._name = session, folder, uuid.uuid4().hex
        self._lock = self._lock_of(self._name)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)
        session.edited.connect(self._timer.start)

    def _lock_of(self, name: str) -> QLockFile:
        lock = QLockFile(str(self._folder / f"{name}.lock"))
        lock.setStaleLockTime(0)  # stale only once its process has gone
        return lock

    def write(self) -> bool:
        try:
            with about("no copy can be kept in case of a crash"):
                documents = self._session.workspace.documents
                for key in {*documents, LESSON}:
                    path, document = self._folder / f"{self._name}.{key}.toml", documents.get(key)
                    if document and document.unsaved:
                        private_folder(self._folder)
                        self._lock.tryLock(0)
                        file = document.file or OnDisk(Path())
                        head = f"# {json.dumps(str(document.path or ''))}\n# {file.digest}\n"
                        text = document.written("", self._folder)[1]
                        write_bytes(path, (head + text).encode(), private=True)
                    else:
                        path.unlink(missing_ok=True)
        except InputError as error:
            self._session.told.emit(str(error))
            return False
        return True

    def abandoned(self) -> dict[Path, Sheet | Book]:
        """The newest copy of each class's scene, and of a lesson, that a stopped PAC Lab left."""
        found: dict[str, tuple[Path, Sheet | Book]] = {}
        for path in sorted(self._folder.glob("[!.]*.toml"), key=lambda path: path.stat().st_mtime):
            lock = self._lock_of(path.name.partition(".")[0])
            if lock.tryLock(0):
                lock.unlock()
                with contextlib.suppress(ValueError, OSError):
                    comment, _, text = path.read_text(encoding="utf-8").partition("\n")
                    work, origin = read(text, self._folder), json.loads(comment[1:])
                    digest = text.partition("\n")[0].removeprefix("# ")
                    file = OnDisk(Path(origin), digest) if origin else None
                    if isinstance(work, Scene):
                        found[work.concept] = path, Sheet(work, None, file)
                    else:
                        lesson = moved(work, file.path.parent if file else Path.cwd())
                        found[LESSON] = path, Book(lesson, None, file, authored=True)
        return dict(found.values())

    def close(self) -> None:
        self._timer.stop()
        for path in self._folder.glob(f"{self._name}.*.toml"):
            path.unlink()
        self._lock.unlock()
