"""What differs on a Mac's keyboard. Qt reads Ctrl there as ⌘, and Alt as ⌥."""

import re
import sys

MAC = sys.platform == "darwin"
_MINIMISES = "Ctrl+M"
_NEEDS_FN = re.compile(r"(F\d+|Home|End|PgUp|PgDown|Del)$")


def offered(keys: list[str]) -> list[str]:
    """A menu shows the first, so on a Mac that is one which its laptops have."""
    if not MAC:
        return keys
    free = (each for each in keys if each != _MINIMISES)
    return sorted(free, key=lambda each: bool(_NEEDS_FN.search(each)))


def spelled(keys: str) -> str:
    return keys.replace("Ctrl+", "⌘") if MAC else keys
