"""Reading and writing users' files: within the size limit, and all or nothing."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .limits import MAX_FILE_BYTES, InputError


@contextmanager
def about(name: object) -> Iterator[None]:
    """Put this name in front of any refusal or file-system error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}") from None


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        # A pipe or a device has no size, so the read is bounded as well.
        data = b"" if path.stat().st_size > MAX_FILE_BYTES else file.read(MAX_FILE_BYTES + 1)
    if max(len(data), path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(f"the file is too large; the limit is {MAX_FILE_BYTES // 10**6} MB")
    return data


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block ends well."""
    with about(path):
        if path.exists() and not path.is_file() and not path.is_dir():
            yield path  # a device or a pipe cannot be replaced
            return
        real = Path(os.path.realpath(path))
        if not real.parent.is_dir():
            raise InputError(f"the folder {path.parent} does not exist")
        if real.is_dir() or (real.exists() and not os.access(real, os.W_OK)):
            raise InputError("it is a folder" if real.is_dir() else "the file is read-only")
        scratch = real.with_name(f".{os.getpid()}-{real.name[-50:]}")
        try:
            scratch.touch()
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, scratch)
            scratch.replace(real)
        finally:
            scratch.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_csv(path: Path, header: Sequence[str], columns: Iterable[Sequence[float]]) -> None:
    """Columns of numbers, at full precision."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(header) + "\n")
        file.writelines(",".join(map(repr, row)) + "\n" for row in zip(*columns, strict=True))
