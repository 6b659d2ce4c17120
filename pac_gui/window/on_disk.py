"""What a file held when the window read or wrote it, so that a change by others is noticed."""

import contextlib
import hashlib
from dataclasses import dataclass
from pathlib import Path

from pac_model.files import read_bytes
from pac_model.limits import InputError

Stamp = tuple[int, ...]


def stamp(path: Path) -> Stamp:
    """Cheap enough to ask for often, and different after almost any change."""
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return ()


def digest(path: Path) -> str:
    """Empty if there is no file to read."""
    with contextlib.suppress(OSError, InputError):
        return hashlib.sha256(read_bytes(path)).hexdigest() if path.is_file() else ""
    return ""


@dataclass(frozen=True)
class OnDisk:
    path: Path
    digest: str

    @staticmethod
    def now(path: Path) -> "OnDisk":
        """Take this before reading the file, so that a change in between counts as one."""
        return OnDisk(path.resolve(), digest(path))

    @staticmethod
    def holding(path: Path, data: bytes) -> "OnDisk":
        return OnDisk(path.resolve(), hashlib.sha256(data).hexdigest())

    def changed(self) -> bool:
        """Whether the file now holds something else. One that has gone holds nothing to lose."""
        return digest(self.path) not in ("", self.digest)
