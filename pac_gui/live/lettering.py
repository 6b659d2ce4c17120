"""Fonts, labels and formulas for QPainter."""

from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
)

from ..figures.text import SCRIPT, label_width, pieces, stacks
from ..figures.theme import PROSE_FONTS, font_file

MATH_SIZE = 1.14  # STIX is small for its size beside DejaVu


_FILES = {"text": "DejaVuSans", "upright": "STIXGeneral", "italic": "STIXGeneralItalic"}


@cache
def _family(file: str) -> str:
    """Qt ships no fonts, so the window uses those that exported figures use."""
    number = QFontDatabase.addApplicationFont(str(font_file(file)))
    return QFontDatabase.applicationFontFamilies(number)[0]


def _font(file: str, size: float) -> QFont:
    made = QFont(_family(file))
    made.setPixelSize(max(round(size), 1))
    made.setItalic(file.endswith(("Italic", "Oblique")))
    made.setBold("Bold" in file)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return made


def font(size: float, kind: str = "text", *, bold: bool = False) -> QFont:
    return _font(PROSE_FONTS["bold"] if bold else _FILES[kind], size)


@lru_cache(maxsize=64)
def prose_font(size: float, name: str) -> QFont:
    return _font(PROSE_FONTS[name], size)


def blank(width: float, height: float, ratio: float, fill: str = "transparent") -> QPixmap:
    """A pixmap of this size in points, with a pixel for each of the screen's."""
    pixmap = QPixmap(max(round(width * ratio), 1), max(round(height * ratio), 1))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(fill)
    return pixmap


def _outline(text: str, size: float) -> tuple[QPainterPath, float]:
    """A label's letters along the baseline from 0, and where they end."""
    path, x, last = QPainterPath(), 0.0, ""
    for piece in pieces(text):
        scale = (1 if piece.font == "text" else MATH_SIZE) * (SCRIPT if piece.level else 1)
        own = font(size * scale, piece.font)
        x -= 0.25 * size if last == "′" and piece.level < 0 else 0  # tuck a subscript under a prime
        x += 0.08 * size if piece.text == "′" or (piece.level > 0 and last.isupper()) else 0
        path.addText(x, size * {0: 0, 1: -0.42, -1: 0.2}[piece.level], own, piece.text)
        x, last = x + QFontMetricsF(own).horizontalAdvance(piece.text), piece.text
    return path, x


@lru_cache(maxsize=4)
def fractions_picture(maths: str, size: float, colour: str, ratio: float) -> QPixmap:
    """A line of a label's mathematics with fractions, which spares start-up the typesetter."""
    whole, x = QPainterPath(), 1.0
    for stack in stacks(maths):
        outlines = [_outline(text, size) for text in stack]
        width = max(width for _, width in outlines) + 0.2 * size * (len(stack) - 1)
        baselines = (0.28,) if len(stack) == 1 else (-0.25, 1.0)
        for (path, own), baseline in zip(outlines, baselines, strict=True):
            whole.addPath(path.translated(x + (width - own) / 2, round((1.15 + baseline) * size)))
        if len(stack) == 2:
            whole.addRect(x, round(1.12 * size), width, 1)
        x += width
    pixmap = blank(x + 1, 2.45 * size, ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(whole, QColor(colour))
    return pixmap


@lru_cache(maxsize=128)
def label_picture(text: str, size: float, colour: str, paper: str, ratio: float) -> QPixmap:
    """A label with a halo of paper, in the middle of its pixmap."""
    path, x = _outline(text, size)
    width, height = max(x, label_width(text) * size) + size, 2 * size
    pixmap = blank(width, height, ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(round((width - x) / 2), round(height / 2 + 0.35 * size))
        halo = QColor(paper)
        halo.setAlphaF(0.8)
        painter.strokePath(path, QPen(halo, 0.26 * size, j=Qt.PenJoinStyle.RoundJoin))
        painter.fillPath(path, QColor(colour))
    return pixmap
