"""Reading and writing users' files: within the size limit, and all or nothing."""

import locale
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..limits import MAX_FILE_BYTES, InputError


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

    # A spreadsheet saves in its user's own code page.
    encodings = ["utf-8", locale.getencoding(), "windows-1252"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def same_file(a: str | Path | None, b: str | Path | None) -> bool:
    return bool(a and b and os.path.exists(a) and os.path.exists(b) and os.path.samefile(a, b))


def keep_apart(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse to write over a file that the work came from."""
    if any(same_file(output, each) for each in inputs):
        raise InputError(f"{output}: this is an input file; choose another name for the output")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block ends well."""
    real = Path(os.path.realpath(path))
    scratch = real.parent / f".{os.getpid()}-{real.name[-50:]}"
    with about(path):
        in_place = path.exists() and not path.is_file() and not path.is_dir()  # a device or a pipe
        if not in_place:
            _start(scratch, real, private=private)
    try:
        yield path if in_place else scratch
        if not in_place:
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(real)
    except OSError as error:
        # The block may fail on some other file that it reads, such as a font.
        with about(path if error.filename in (None, str(scratch)) else error.filename):
            raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    finally:
        if not in_place:
            scratch.unlink(missing_ok=True)


def _start(scratch: Path, real: Path, *, private: bool) -> None:
    """Make the scratch file, which is at no time more open to others than the real one."""
    if not real.parent.is_dir():
        raise InputError(f"the folder {real.parent} does not exist")
    if real.is_dir() or (real.exists() and not os.access(real, os.W_OK)):
        raise InputError("it is a folder" if real.is_dir() else "the file is read-only")
    scratch.touch(0o600 if private or real.exists() else 0o666)
    if real.exists() and not private:
        shutil.copymode(real, scratch)


def private_folder(folder: Path) -> None:
    """Make sure of a folder that the user alone can read."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)


def write_bytes(path: Path, data: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as scratch:
        scratch.write_bytes(data)


def write_csv(path: Path, header: Sequence[str], columns: Iterable[Sequence[float]]) -> None:
    """Columns of numbers, at full precision."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(header) + "\n")
        file.writelines(",".join(map(repr, row)) + "\n" for row in zip(*columns, strict=True))
