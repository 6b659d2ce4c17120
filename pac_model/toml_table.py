"""Typed reading of a TOML table, with errors that name the key."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import chain
from typing import Any

import numpy as np
import rtoml

from .arrays import Floats, Point
from .limits import MAX_COORDINATE, MAX_COUNT, MAX_PARTS, InputError, choose, fold, one_line
from .shapes import AXES, Box

FORMATS = (1, 2)
MOST_KEYS = 100_000


def _check_size(text: str) -> None:
    """Refuse what is plainly past the limits before parsing it, which would take gigabytes."""
    if text.count("=") > MOST_KEYS:
        raise InputError(f"too many keys; a density has at most {MAX_PARTS} parts")
    most = MAX_COUNT + 1000
    for value in text.split("="):
        rows = value.count("[")
        if rows > most or value.count(",") > most * (2 if rows > 1000 else 1):
            raise InputError(f"a list is too long; the limit is {MAX_COUNT:,} points")


def tidy_text(text: str) -> str:
    # Text copied from a web page has no-break spaces, which TOML does not count as spaces.
    return re.sub("\r\n?", "\n", text).replace("\u00a0", " ")


def parse_toml(text: str) -> dict[str, Any]:
    _check_size(text)
    try:
        return rtoml.loads(tidy_text(text))
    except (ValueError, OverflowError) as error:
        lines = [line for line in str(error).splitlines() if "|" not in line[:12]]
        raise InputError(f"not valid TOML: {one_line('; '.join(lines))[:200]}") from None


class TomlTable:
    def __init__(self, table: Any, path: str = "") -> None:
        if not isinstance(table, dict):
            raise InputError(f"{path.rstrip('.')} must be a table of keys")
        self.path = path
        self.values: dict[str, Any] = {}
        for key, value in table.items():
            if fold(key) in self.values:
                raise InputError(f"{path}{fold(key)} is given twice")
            self.values[fold(key)] = value

    @staticmethod
    def parse(text: str) -> TomlTable:
        """The top level of a scene or lesson file."""
        keys = TomlTable(parse_toml(text))
        if keys.format not in FORMATS:
            raise InputError(f"format {keys.format} is unknown; this PAC Lab reads formats 1 and 2")
        return keys

    @property
    def format(self) -> int:
        return self.whole("format", 1)

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def allow(self, *known: str) -> None:
        for key in self.values:
            choose(f"key in {self.path.rstrip('.')}:" if self.path else "key", key, known)

    def refuse(self, key: str, wanted: str) -> InputError:
        if key not in self:
            return InputError(f"{self.path}{key} is missing; it must be {wanted}")
        value = self.values[key]
        found = f", not {value!r:.40}" if not isinstance(value, list) or len(value) < 5 else ""
        return InputError(f"{self.path}{key} must be {wanted}{found}")

    def number(self, key: str, default: float | None = None) -> float:
        value: Any = self.values.get(key, default)
        if type(value) not in (int, float) or not abs(value) <= MAX_COORDINATE:
            raise self.refuse(key, "a finite number")
        return float(value)

    def whole(self, key: str, default: int = 0) -> int:
        value = self.values.get(key, default)
        if type(value) is int or (type(value) is float and value.is_integer()):
            return int(value)
        raise self.refuse(key, "a whole number")

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            raise self.refuse(key, "true or false")
        return value

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        if not isinstance(value, str):
            raise self.refuse(key, "text in quotes")
        return value

    def texts(self, key: str) -> list[str]:
        """A list of texts, or one text alone."""
        value = self.values.get(key, [])
        value = [value] if isinstance(value, str) else value
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise self.refuse(key, "a list of texts in quotes")
        return value

    def name(self, key: str, known: Collection[str], default: str | None = None) -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str):
            raise self.refuse(key, f"one of {', '.join(known)}")
        return choose(self.path + key, value, known)

    def array(self, key: str, wanted: str) -> Floats:
        """A number, a list of numbers, or a list of equally long lists of numbers."""
        value = self.values.get(key)
        flat: list[Any] = value if isinstance(value, list) else [value]
        if flat and all(isinstance(row, list) for row in flat):
            if len(set(map(len, flat))) > 1:
                raise self.refuse(key, wanted)
            flat = list(chain.from_iterable(flat))
        if not set(map(type, flat)) <= {int, float}:
            raise self.refuse(key, wanted)
        numbers = np.array(value, dtype=float)
        if not (np.abs(numbers) <= MAX_COORDINATE).all():
            raise self.refuse(key, f"{wanted}, all finite")
        return numbers

    def shaped(self, key: str, wanted: str, ndim: int) -> Floats:
        numbers = self.array(key, wanted)
        if numbers.ndim != ndim or not numbers.size:
            raise self.refuse(key, wanted)
        return numbers

    def point(self, key: str, dims: int) -> Point:
        wanted = "a number" if dims == 1 else "a pair of numbers"
        numbers = self.array(key, wanted)
        if numbers.size != dims or numbers.ndim > 1:
            raise self.refuse(key, wanted)
        return tuple(numbers.ravel().tolist())

    def points(self, key: str, dims: int) -> Floats:
        """An array of shape (dims, n)."""
        wanted = "a list of numbers" if dims == 1 else "a list of [x, y] pairs"
        numbers = self.array(key, wanted)
        flat = numbers.shape == (0,) or dims == numbers.ndim == 1
        if not (flat or numbers.shape[1:] == (dims,)):
            raise self.refuse(key, wanted)
        return numbers.reshape(-1, dims).T

    def box(self, dims: int, default: Box | None = None) -> Box:
        given = {name: self.point(name, 2) for name in AXES[:dims] if name in self or not default}
        return Box.of(*((default.named() if default else {}) | given).values())

    def table(self, key: str) -> TomlTable:
        return TomlTable(self.values.get(key, {}), f"{self.path}{key}.")

    def tables(self, key: str) -> list[TomlTable]:
        value = self.values.get(key, [])
        value = value if isinstance(value, list) else [value]
        return [TomlTable(each, f"{self.path}{key}[{n}].") for n, each in enumerate(value, 1)]
