"""Copies of unsaved scenes, kept so that a crash or a kill loses nothing."""

import contextlib
import json
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from pac_model import InputError, dumps, loads
from pac_model.files.disk import about, private_folder, write_bytes

from ...workspace.on_disk import OnDisk
from ...workspace.sheet import Sheet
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
                for concept, sheet in self._session.workspace.sheets.items():
                    path = self._folder / f"{self._name}.{concept}.toml"
                    if sheet.unsaved:
                        private_folder(self._folder)
                        self._lock.tryLock(0)
                        file = sheet.file or OnDisk(Path())
                        head = f"# {json.dumps(str(sheet.path or ''))}\n# {file.digest}\n"
                        write_bytes(path, (head + dumps(sheet.scene)).encode(), private=True)
                    else:
                        path.unlink(missing_ok=True)
        except InputError as error:
            self._session.told.emit(str(error))
            return False
        return True

    def abandoned(self) -> dict[Path, Sheet]:
        """The newest copy for each class that a PAC Lab no longer running has left."""
        found: dict[str, tuple[Path, Sheet]] = {}
        for path in sorted(self._folder.glob("[!.]*.toml"), key=lambda path: path.stat().st_mtime):
            lock = self._lock_of(path.name.partition(".")[0])
            if lock.tryLock(0):
                lock.unlock()
                with contextlib.suppress(ValueError, OSError):
                    comment, _, text = path.read_text(encoding="utf-8").partition("\n")
                    scene, origin = loads(text), json.loads(comment[1:])
                    digest = text.partition("\n")[0].removeprefix("# ")
                    file = OnDisk(Path(origin), digest) if origin else None
                    found[scene.concept] = path, Sheet(scene, None, file)
        return dict(found.values())

    def close(self) -> None:
        self._timer.stop()
        for path in self._folder.glob(f"{self._name}.*.toml"):
            path.unlink()
        self._lock.unlock()
