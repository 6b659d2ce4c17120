"""Writing a new scene into a file that a person typed, keeping its comments and its layout."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from ..limits import fold
from ..toml_table import parse_toml, tidy_text

T = TypeVar("T")
_TEXT = r""""{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
# A table's rows, as they are written, count as one line, so that comparing lines stays quick.
_ROW = r"\n(?=  \[[^#\n]*\n  \[[^#\n]*\n  \[[^#\n]*\n)(?<=\],\n)"
_LINE = re.compile(rf"""((?:[^#"'\n]++|{_TEXT}|{_ROW}|["'])*+)(#[^\n]*)?\n""", re.DOTALL)


class _Line(NamedTuple):
    code: str
    above: list[str]  # comments and empty lines
    beside: str  # a comment, with the space before it

    @property
    def key(self) -> str:
        return fold(self.code[:99].partition("=")[0]) if "=" in self.code[:99] else ""


def _lines(text: str) -> list[_Line]:
    """The lines that hold TOML, and an empty one for whatever comes under the last."""
    lines: list[_Line] = []
    above: list[str] = []
    for code, comment in _LINE.findall(text.removesuffix("\n") + "\n"):
        if code.strip():
            bare = code.rstrip()
            lines.append(_Line(bare, above, (code[len(bare) :] + comment) * bool(comment)))
            above = []
        else:
            above.append((code + comment).rstrip())
    return [*lines, _Line("", above, "")]


def edited(typed: str, old: str, new: str) -> str:
    """`typed` without comments, changed where `new` differs from `old`, which means the same."""
    import tomlkit

    document = tomlkit.parse("\n".join(line.code for line in _lines(tidy_text(typed))))
    # Every saved file states its format.
    _update(document, parse_toml(old) | {"format": None}, parse_toml(new), tomlkit.parse(new))
    return tomlkit.dumps(document)


def with_comments(typed: str, new: str) -> str:
    """The new text with every comment of the typed one, each by the line that it was by."""
    before, after = _tables(tidy_text(typed)), _tables(new)
    # Whole tables are matched first, since all the parts of a density begin alike.
    lines = [
        line
        for old, fresh in _matched(before, after, lambda table: tuple(each.code for each in table))
        for pair in _matched([*chain(*old)], [*chain(*fresh)], lambda line: line.code)
        for line in _carried_over(*pair)
    ]
    text = "\n".join(lines).strip("\n") + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in typed else text


def _tables(text: str) -> list[list[_Line]]:
    tables: list[list[_Line]] = [[]]
    for line in _lines(text):
        if re.match(r"\s*\[+\s*[\"'A-Za-z]|$", line.code):
            tables.append([])
        tables[-1].append(line)
    return tables


def _matched(old: list[T], new: list[T], key: Callable[[T], Any]) -> list[tuple[list[T], list[T]]]:
    """Both lists cut into the stretches that stand for each other."""
    matcher = SequenceMatcher(None, list(map(key, old)), list(map(key, new)), autojunk=False)
    return [(old[a:a_end], new[b:b_end]) for _, a, a_end, b, b_end in matcher.get_opcodes()]


def _carried_over(old: list[_Line], new: list[_Line]) -> Iterator[str]:
    """Lines pair up by key. The comments of a line that has gone stay where it was."""
    for index, line in enumerate(new):
        twin = next((at for at, each in enumerate(old) if each.key == line.key), None)
        if twin is None or (not line.key and len(old) != len(new) - index):
            yield from (*line.above, line.code)
            continue
        yield from _comments(old[:twin])
        yield from (*old[twin].above, line.code + old[twin].beside)
        old = old[twin + 1 :]
    yield from _comments(old)


def _comments(lines: list[_Line]) -> list[str]:
    found = []
    for line in lines:
        found += [*line.above, line.beside.strip()] if line.beside else line.above
    return found if any(found) else []


def _update(table: Any, old: dict[str, Any], new: dict[str, Any], written: Any) -> None:
    """Touch only the keys whose meaning has changed; `written` has the new values as text."""
    spelling = {fold(key): key for key in table}
    for key in [*new, *(key for key in spelling if key not in new)]:
        _update_key(table, spelling.get(key, key), old.get(key), new.get(key), written.get(key))


def _update_key(table: Any, key: str, old: Any, new: Any, written: Any) -> None:
    from tomlkit.items import AoT

    typed = table.get(key)
    if old == new:
        return
    if isinstance(typed, dict) and isinstance(old, dict) and isinstance(new, dict):
        _update(typed, old, new, written)
    elif isinstance(typed, AoT) and new:
        _update_parts(typed, old, new, written)
    elif isinstance(typed, list) and _same_rows(typed, old, new):
        for index in (index for index in range(len(new)) if old[index] != new[index]):
            typed[index] = written[index]
    elif typed is not None and isinstance(written, dict | AoT | None):
        del table[key]
        _update_key(table, key, None, new, written)
    else:
        table[key] = written


def _same_rows(typed: list[Any], old: Any, new: Any) -> bool:
    """Whether a list can be changed item by item, which keeps each on its own line."""
    return typed == old and isinstance(new, list) and len(old) == len(new)


def _update_parts(parts: Any, old: list[Any], new: list[Any], written: Any) -> None:
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    for _, a, a_end, b, b_end in reversed(matcher.get_opcodes()):
        both = min(a_end - a, b_end - b)
        for step in range(both):
            _update(parts[a + step], old[a + step], new[b + step], written[b + step])
        for _ in range(a + both, a_end):
            del parts[a + both]
        for step in range(both, b_end - b):
            parts.insert(a + step, written[b + step])
