"""The pictures on slides, from files alone."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pac_model.files.disk import about
from pac_model.limits import InputError
from pac_model.shapes import Box

from .paths import named_file

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
MOST_PIXELS, LONGEST_SIDE = 80_000_000, 2400


def is_one(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def load(folder: Path, name: str) -> "Image":
    path = named_file(folder, name)
    with about(name):
        if not path.is_file():
            raise InputError("there is no such picture")
        return _read(path, path.stat().st_mtime_ns)


def within(folder: Path, name: str, pane: Box) -> tuple["Image", Box]:
    """A picture, and the largest box of its shape in the middle of a pane."""
    image, (x, y) = load(folder, name), pane.centre
    scale = min(pane.size[0] / image.width, pane.size[1] / image.height) / 2
    dx, dy = scale * image.width, scale * image.height
    return image, Box((x - dx, y - dy), (x + dx, y + dy))


@lru_cache(maxsize=8)
def _read(path: Path, _changed: int) -> "Image":
    import warnings

    from PIL import Image, ImageOps

    too_large = InputError(f"a picture has at most {MOST_PIXELS // 10**6} million pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            return ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        if error is too_large:
            raise
        raise InputError(f"this is not a whole picture in {', '.join(FORMATS)}") from None
