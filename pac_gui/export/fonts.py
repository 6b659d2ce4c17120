"""Fonts for the characters of users' text that DejaVu Sans lacks."""

import contextlib
import hashlib
import os
import tempfile
from functools import cache, lru_cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.font_manager import FontPath, FontProperties, fontManager, get_font

from ..figures.theme import font_file


@cache
def _installed() -> list[tuple[str, FontPath]]:
    """Each font's family and file. matplotlib's own list dates from when it was first run."""
    fontManager.ttflist = [entry for entry in fontManager.ttflist if os.path.isfile(entry.fname)]
    for path in set(font_manager.findSystemFonts()) - {e.fname for e in fontManager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):  # not every font file can be read
            fontManager.addfont(path)
    entries = sorted(fontManager.ttflist, key=lambda e: ("Sans" not in e.name, e.fname, e.index))
    usable = (entry for entry in entries if not entry.name.startswith("Last Resort"))
    return [(entry.name, FontPath(entry.fname, entry.index)) for entry in usable]


@lru_cache(maxsize=256)
def families(text: str, weight: str, *, embedded: bool) -> list[str]:
    """DejaVu Sans, then installed fonts that have the characters it lacks."""
    names = ["DejaVu Sans"]
    needed = set(map(ord, text)) - get_font(font_file("DejaVuSans")).get_charmap().keys()
    for name, path in _installed() if needed else ():
        if found := frozenset(needed & get_font(path).get_charmap().keys()):
            names.append(_as_truetype(name, weight, found) if embedded else name)
            if not (needed := needed - found):
                break
    return names


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="pac-lab-", ignore_cleanup_errors=True)


@cache
def _as_truetype(family: str, weight: str, characters: frozenset[int]) -> str:
    """A family that a PDF can embed: matplotlib would label CFF outlines as TrueType."""
    from fontTools import subset
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import TTFont

    path = fontManager.findfont(FontProperties(family=[family], weight=weight))
    with TTFont(path.path, fontNumber=path.face_index, recalcTimestamp=False) as font:
        if "glyf" in font:
            return family
        subsetter = subset.Subsetter()
        subsetter.populate(unicodes=characters)
        subsetter.subset(font)
        glyphs = {}
        for name, outline in font.getGlyphSet().items():
            pen = TTGlyphPen(None)
            outline.draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
            glyphs[name] = pen.glyph()
        for table in {"CFF ", "CFF2", "VORG", "name"} & set(font.keys()):
            del font[table]
        mark = hashlib.sha256(repr((weight, sorted(characters))).encode()).hexdigest()[:8]
        own = f"{family.replace(' ', '')}-{mark}"
        font.sfntVersion = "\0\1\0\0"
        builder = FontBuilder(font=font)
        builder.isTTF = True
        builder.setupGlyf(glyphs)
        builder.setupMaxp()
        builder.setupNameTable({"familyName": own, "styleName": "Regular", "psName": own})
        builder.save(Path(_folder().name, f"{own}.ttf"))
    fontManager.addfont(Path(_folder().name, f"{own}.ttf"))
    return own
