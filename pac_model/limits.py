"""What input is allowed, and the error that refuses the rest."""

import difflib
import re
import unicodedata
from collections.abc import Collection

MAX_COUNT = 1_000_000  # samples, runs, rows of a table
MAX_PARTS = 100
MAX_FILE_BYTES = 100_000_000
MAX_TEXT = 200
MAX_CELLS = 256
MAX_PLACED = 1000
MAX_SHATTERED = 12
MAX_SEARCHED = 5000  # samples, where the fewest mistakes take a time that grows as m²
MAX_SEED = 2**63 - 1
MAX_COORDINATE = 1e30
MIN_CHANCE = 1e-300  # below this, a sample size overflows a float
MAX_CHANCE = 0.5
MIN_INSIDE = 1e-3  # share of a density's mass that must lie in the domain
MIN_WIDTH = 1e-9  # relative; anything thinner is a point mass to a float
TIE = 1e-12  # masses this close are equal


class InputError(ValueError):
    """Input that is refused, with a message for the person who gave it."""


def check_chance(name: str, value: float) -> None:
    if not MIN_CHANCE <= value <= MAX_CHANCE:
        raise InputError(f"{name} must be above 0 and at most {MAX_CHANCE}, not {value:g}")


def check_count(name: str, value: int, least: int = 0, most: int = MAX_COUNT) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least} to {most:,}, not {value:,}")


def whole(name: str, value: float) -> int:
    if value % 1:
        raise InputError(f"{name} must be a whole number, not {value}")
    return int(value)


def one_line(text: str) -> str:
    """Text without the control characters that no label can show."""
    if text.isprintable():
        return text.strip()
    hidden = ("Cc", "Cs", "Cn", "Zl", "Zp")
    return "".join(" " if unicodedata.category(c) in hidden else c for c in text).strip()


def label(name: str, text: str) -> str:
    check_count(f"the length of {name}", len(text), most=MAX_TEXT)
    return one_line(text)


def fold(name: str) -> str:
    """A name without the case and spacing that make no difference."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def choose(what: str, name: str, known: Collection[str]) -> str:
    """The known name that `name` means, or an error that suggests the nearest."""
    folded = {fold(each): each for each in known}
    if fold(name) in folded:
        return folded[fold(name)]
    nearest = difflib.get_close_matches(fold(name)[:MAX_TEXT], folded, n=1, cutoff=0.5)
    hint = f"did you mean {folded[nearest[0]]!r}? " if nearest else ""
    raise InputError(f"unknown {what} {name[:60]!r}; {hint}allowed: {', '.join(known)}")


def typed_number(text: str) -> float:
    """A number as a person types it, in any locale: 0.05, 0,05 or 5%."""
    plain = text.strip().replace(",", ".").replace("−", "-")
    try:
        return float(plain[:-1].strip() + "e-2") if plain.endswith("%") else float(plain)
    except ValueError:
        raise InputError(f"{text!r} is not a number such as 0.05, 0,05 or 5%") from None


def typed_count(text: str) -> int:
    """A whole number as a person types it, with any mark between thousands."""
    if not re.fullmatch(r"\s*(\d{1,18}|\d{1,3}([.,' ]\d{3})+)\s*", text):
        raise InputError(f"{text!r} is not a whole number such as 500 or 10,000")
    return int(re.sub(r"\D", "", text))
