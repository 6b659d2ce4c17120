"""A slide's words, formulas and pictures, drawn with QPainter."""

import contextlib
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from pac_model.limits import InputError
from pac_model.shapes import Box

from ..figures.formula import formula
from ..figures.theme import Theme
from ..lessons import pictures
from ..lessons.prose import Run
from ..lessons.typeset import Writing
from ..lessons.words import Words
from .lettering import blank, prose_font
from .painting import rectangle


def measure(run: Run, size: float) -> float:
    return QFontMetricsF(prose_font(size, run.font)).horizontalAdvance(run.text)


@lru_cache(maxsize=256)
def _formula(run: Run, theme: Theme, width: float, height: float, ratio: float) -> QPixmap:
    pixmap, svg = blank(width, height, ratio), formula(run.text, theme, run.font == "math").svg
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter, QRectF(0, 0, width, height))
    return pixmap


@lru_cache(maxsize=4)
def _picture(words: Words, name: str, pane: Box, ratio: float) -> tuple[QPixmap, Box]:
    image, box = pictures.within(words.folder, name, pane)
    width, height = (max(round(side * ratio), 1) for side in box.size)
    whole = QImage(image.tobytes(), image.width, image.height, QImage.Format.Format_RGBA8888)
    smooth = Qt.TransformationMode.SmoothTransformation
    pixmap = QPixmap.fromImage(whole.scaled(width, height, mode=smooth))
    pixmap.setDevicePixelRatio(ratio)
    return pixmap, box


def paint(painter: QPainter, words: Words, writing: Writing, theme: Theme, ratio: float) -> None:
    for box, colour in writing.panels:
        painter.fillRect(rectangle(box), QColor(theme[colour]))
    for name, pane in writing.pictures:
        with contextlib.suppress(InputError):  # it has just gone; the slide will soon say so
            pixmap, box = _picture(words, name, pane, ratio)
            painter.drawPixmap(round(box.lo[0]), round(box.lo[1]), pixmap)
    for line in writing.lines:
        for run, box in line.spread(measure):
            if run.is_formula:
                width, height = (round(side, 2) for side in box.size)
                pixmap = _formula(run, theme, width, height, ratio)
                painter.drawPixmap(round(box.lo[0]), round(box.lo[1]), pixmap)
                continue
            if run.font == "broken":
                behind = rectangle(box).adjusted(0, -line.size, 0, 0.3 * line.size)
                painter.fillRect(behind, QColor.fromRgbF(*theme.tint("error_fill", 0.15)))
            painter.setFont(prose_font(line.size, run.font))
            painter.setPen(QColor(theme[run.colour]))
            painter.drawText(QPointF(*box.lo), run.text)
