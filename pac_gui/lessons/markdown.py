"""A slide's Markdown as blocks of words and mathematics. HTML stays text, and links are words."""

import re
import textwrap
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from pac_model.limits import one_line

from .numbers import FIELDS

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_ALIGNED = re.compile(r"\s*\\begin\{(align(?:ed|\*)?)\}(.*)\\end\{\1\}\s*", re.DOTALL)
_DISPLAY = re.compile(
    r"(?<!\\)(?:\$\$(?P<dollars>.*?)\$\$|\\\[(?P<brackets>.*?[\\^_=].*?)(?<!\\)\\\]"
    r"|(?P<rows>\\begin\{(align\*?)\}.*?\\end\{\4\})"
    r"|\\begin\{(equation\*?)\}(?P<equation>.*?)\\end\{\5\})",
    re.DOTALL,
)
_PICTURE = re.compile(r"(!\[[^\]\n]*\]\()(?:<([^<>\n]+)>|([^\s()<>]+))")


class Span(NamedTuple):
    """`font` is text, bold, italic, bold italic, code, math, display, broken, or break."""

    text: str
    font: str = "text"
    live: bool = False  # the text names a live number


class Block(NamedTuple):
    """`kind` is paragraph, heading, aside, formula, link (of a chain), or picture."""

    kind: str
    click: int
    spans: tuple[Span, ...] = ()  # of a link, its reason
    tex: tuple[str, ...] = ()  # a formula, or the two sides of a link
    value: str = ""  # the live number beside a link
    picture: str = ""
    depth: int = 0
    bullet: str = ""
    quote: int = 0  # which quotation it is in, from 1


def _rule(kind: str, pattern: str) -> Callable[[Any, bool], bool]:
    compiled = re.compile(pattern, re.DOTALL)

    def rule(state: Any, silent: bool) -> bool:
        if found := compiled.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = found[1]
            state.pos = found.end()
        return bool(found)

    return rule


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).disable("code")  # an indent is not code
    # As in Pandoc, so that "$5 and $6" is money.
    strict = {"allow_space": False, "allow_digits": False, "allow_labels": False}
    parser.use(dollarmath_plugin, **strict).disable("math_block")
    parser.inline.ruler.before("math_inline", "display", _rule("math_block", r"\$\$(.*?)\$\$"))
    parser.inline.ruler.push("number", _rule("number", rf"\{{({'|'.join(FIELDS)})\}}"))
    return parser


def _tidied(text: str) -> str:
    """With each displayed formula between $$ on one line, where no - or = can start a list."""

    def display(found: re.Match[str]) -> str:
        tex = next(tex for tex in found.groupdict().values() if tex is not None)
        quoted = text[text.rfind("\n", 0, found.start()) + 1 :].lstrip().startswith(">")
        lines = re.sub(r"(?<!\\)%.*", "", tex).split("\n")
        return f"$${' '.join(line.lstrip().removeprefix('>' * quoted) for line in lines)}$$"

    text = re.sub(r"(?<!\\)\\\(\s*(.+?)\s*\\\)", r"$\1$", textwrap.dedent(text))
    return _DISPLAY.sub(display, text)


def _split(tex: str, mark: str) -> list[str]:
    """At each `&` or `\\\\` that no brace or environment encloses."""
    depth, cuts = 0, [0]
    for token in re.finditer(r"\\(?:begin|end)\b|\\.|[{}&]", tex):
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
        cuts += token.span() * (token[0] == mark and not depth)
    return [tex[a:b].strip() for a, b in zip(cuts[::2], [*cuts[1::2], None], strict=True)]


def _formulas(tex: str, like: Block) -> list[Block]:
    tex = re.sub(r"(?<=\\\\)\[[\d.]+\w\w\]|\\(?:label\{[^{}]*\}|nonumber\b|notag\b)", "", tex)
    aligned = _ALIGNED.fullmatch(tex)
    rows = [_split(row, "&") for row in _split(aligned[2] if aligned else tex, r"\\") if row]
    if all(len(row) == 1 for row in rows) and not aligned:
        return [like._replace(kind="formula", tex=(tex.strip(),))] * bool(tex.strip())
    return [like._replace(kind="link", tex=(row[0], r"\quad ".join(row[1:]))) for row in rows]


def _inline(tokens: Sequence["Token"], like: Block) -> Iterator[Block]:
    """A displayed formula or a picture ends a paragraph. What follows a link is its reason."""
    blocks, bold, italic = [like], 0, 0
    for token in tokens:
        bold += token.nesting * (token.tag == "strong")
        italic += token.nesting * (token.tag == "em")
        font = ("bold " * (bold > 0) + "italic" * (italic > 0)).strip() or "text"
        fonts = {"text": font, "number": font, "code_inline": "code", "math_inline": "math"}
        span = {"softbreak": Span(" "), "hardbreak": Span("", "break")}.get(token.type)
        if token.type in fonts:
            span = Span(_shown(token.content), fonts[token.type], token.type == "number")
        if token.type == "math_block":
            blocks += _formulas(token.content, like)
            blocks += [like] * (blocks[-1].kind == "formula")
        elif token.type == "image":
            blocks += [
                like._replace(kind="picture", picture=unquote(str(token.attrs["src"]))),
                like,
            ]
        elif span and (blocks[-1].spans or span.text.strip()):
            last = blocks[-1]
            if span.live and last.kind == "link" and not (last.spans or last.value):
                blocks[-1] = last._replace(value=span.text)
            else:
                span = span if last.spans else span._replace(text=span.text.lstrip(" "))
                blocks[-1] = last._replace(spans=(*last.spans, span))
    return (block for block in blocks if block.spans or any(block.tex) or block.picture)


def parse(texts: Sequence[str]) -> tuple[Block, ...]:
    """The texts of a slide's clicks, read as one, so that a list may run on through them."""
    texts = list(map(_tidied, texts))
    starts = list(accumulate(text.count("\n") + 2 for text in texts))
    blocks: list[Block] = []
    depth, bullet, quotes, quoted, kind = 0, "", 0, 0, "paragraph"
    counts: list[int | None] = []  # the next number of each open list, if it is numbered
    for token in _parser().parse("\n\n".join(texts)):
        if token.type.endswith("list_open"):
            counts.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.type.endswith("list_close"):
            counts.pop()
        elif token.type == "list_item_open":
            count, depth = counts[-1], len(counts)
            bullet = ("•" if depth == 1 else "–") if count is None else f"{count}."
            counts[-1] = None if count is None else count + 1
        elif token.tag == "blockquote":
            quoted += token.nesting
            quotes += token.nesting > 0 and quoted == 1
        elif token.type.startswith("heading"):
            kind = "paragraph" if token.nesting < 0 else "aside" if token.tag == "h6" else "heading"
        elif token.map and token.type in ("inline", "fence"):
            like = Block(kind, bisect(starts, token.map[0]), depth=min(len(counts), 4))
            like = like._replace(quote=quotes * bool(quoted))
            if token.type == "fence":
                lines = token.content.expandtabs(4).splitlines()
                code = (Span(line.replace(" ", "\u00a0"), "code") for line in map(_shown, lines))
                found = [
                    like._replace(spans=tuple(s for c in code for s in (c, Span("", "break"))))
                ]
            else:
                found = list(_inline(token.children or (), like))
            blocks += [first._replace(bullet=bullet) for first in found[:1]] + found[1:]
            bullet = ""
    return tuple(blocks)


def _shown(text: str) -> str:
    """Without control characters, but with the spaces at its ends."""
    return one_line(f"|{text}|")[1:-1]


def escaped(text: str) -> str:
    """Markdown that shows this line of text as it is."""
    text = re.sub(r"[\\`*_\[<$&{#]", r"\\\g<0>", text)
    return re.sub(r"^(\d+(?=[.)])|(?=[-+>~=]))", r"\1\\", text)


def displayed(tex: str) -> str:
    return f"$${tex.strip()}$$"


def picture(path: str) -> str:
    return f"![]({_address(path)})"


def _address(path: str) -> str:
    path = re.sub(r"[%<>\\&]", lambda found: f"%{ord(found[0]):02X}", path)
    return f"<{path}>" if re.search(r"[\s()]", path) else path


def with_picture_paths(text: str, change: Callable[[str], str]) -> str:
    def changed(found: re.Match[str]) -> str:
        old = unquote(found[2] or found[3])
        return found[0] if "://" in old or change(old) == old else found[1] + _address(change(old))

    return _PICTURE.sub(changed, text)
