"""Copies of unsaved scenes and lessons, kept so that a crash or a kill loses nothing."""

import contextlib
import json
import uuid
from collections.abc import Mapping
from functools import partial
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
from ..waiting import LARGE_FILE, in_process, in_thread
from ..worker import Worker

DELAY_MS = 400
UNSAFE = "no copy can be kept in case of a crash"


def _write_copies(copies: Mapping[Path, Sheet | Book], _progress: object = None) -> None:
    for path, document in copies.items():
        file = document.file or OnDisk(Path())
        head = f"# {json.dumps(str(document.path or ''))}\n# {file.digest}\n"
        with about(UNSAFE):
            write_bytes(path, (head + document.written("", path.parent)[1]).encode(), private=True)


class Recovery(QObject):
    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session, self._folder, self._name = session, folder, uuid.uuid4().hex
        self._worker = Worker(self)
        self._lock = self._lock_of(self._name)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.write)
        session.edited.connect(self._timer.start)

    def _lock_of(self, name: str) -> QLockFile:
        lock = QLockFile(str(self._folder / f"{name}.lock"))
        lock.setStaleLockTime(0)  # stale only once its process has gone
        return lock

    def _path(self, key: str) -> Path:
        return self._folder / f"{self._name}.{key}.toml"

    def write(self, *, wait: bool = False) -> bool:
        """A large scene is written by another process, unless the caller must `wait` to be sure."""
        copies, documents = {}, self._session.workspace.documents
        for key, document in documents.items():
            if isinstance(document, Sheet):  # without its history
                document = Sheet(document.scene, None, document.file)
            if documents[key].unsaved:
                copies[self._path(key)] = document
        later = {p: d for p, d in copies.items() if d.large and isinstance(d, Sheet) and not wait}
        now = partial(_write_copies, {p: d for p, d in copies.items() if p not in later})
        try:
            with about(UNSAFE):
                if copies:
                    private_folder(self._folder)
                    self._lock.tryLock(0)
                self._tidy()
            in_thread("Keeping a copy…", now) if wait else now()
        except InputError as error:
            self._session.told.emit(str(error))
            return False
        if later:
            self._worker.submit(self._written, _write_copies, later)
        return True

    def _tidy(self) -> None:
        documents = self._session.workspace.documents
        for key in {*documents, LESSON}:
            if not (key in documents and documents[key].unsaved):
                self._path(key).unlink(missing_ok=True)

    def _written(self, _: None, problem: str) -> None:
        self._tidy()  # it may have been saved meanwhile
        if problem:
            self._session.told.emit(problem)

    def abandoned(self) -> dict[Path, Sheet | Book]:
        """The newest copy of each class's scene, and of a lesson, that a stopped PAC Lab left."""
        found: dict[str, tuple[Path, Sheet | Book]] = {}
        for path in sorted(self._folder.glob("[!.]*.toml"), key=lambda path: path.stat().st_mtime):
            lock = self._lock_of(path.name.partition(".")[0])
            if lock.tryLock(0):
                lock.unlock()
                with contextlib.suppress(ValueError, OSError):
                    comment, _, text = path.read_text(encoding="utf-8").partition("\n")
                    job, origin = partial(read, text, self._folder), json.loads(comment[1:])
                    work = in_process("Reading…", job) if len(text) > LARGE_FILE else job()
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
        self._worker.stop()
        for path in self._folder.glob(f"*{self._name}.*.toml*"):  # and any that is half written
            path.unlink()
        self._lock.unlock()
