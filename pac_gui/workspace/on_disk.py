"""What a file held when it was read or written, so that a change by others is noticed."""

from __future__ import annotations

import contextlib
import hashlib
from dataclasses import dataclass
from pathlib import Path

from pac_model.files.disk import read_bytes
from pac_model.files.scene_file import LONGEST_TYPED
from pac_model.limits import InputError


def stamp(path: Path) -> tuple[int, ...]:
    """Cheap enough to ask for often, and different after almost any change."""
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return ()


@dataclass(frozen=True)
class OnDisk:
    path: Path
    digest: str = ""  # empty if there was no file to read
    #: The state of affairs when the file was last looked at.
    noticed: object = None
    #: A small file's bytes, so that its comments outlast the file's removal.
    typed: bytes = b""

    @staticmethod
    def now(path: Path) -> OnDisk:
        """Take this before reading the file, so that a change in between counts as one."""
        with contextlib.suppress(OSError, InputError):
            if path.is_file():
                return OnDisk.holding(path, stamp(path), read_bytes(path))
        return OnDisk(path.resolve())

    @staticmethod
    def holding(path: Path, noticed: object, data: bytes) -> OnDisk:
        typed = data if len(data) <= LONGEST_TYPED else b""
        return OnDisk(path.resolve(), hashlib.sha256(data).hexdigest(), noticed, typed)

    def changed(self) -> bool:
        """Whether the file now holds something else. One that has gone holds nothing to lose."""
        return OnDisk.now(self.path).digest not in ("", self.digest)
