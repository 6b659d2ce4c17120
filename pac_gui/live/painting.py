"""Marks drawn with QPainter."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from pac_model.arrays import Floats
from pac_model.shapes import Box

from ..figures.layout import Frame
from ..figures.marks import Dots, Heat, Line, Mark, Samples
from ..figures.stamps import Pixels
from ..figures.theme import HATCH_GAP, HATCH_WIDTH, MARKERS, STYLES, Style, Theme
from .lettering import blank

SMOOTH = QPainter.RenderHint.Antialiasing
LEAST_MARKER = 9  # pixels, for the small charts
_FRAGMENTS = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)


def rectangle(box: Box) -> QRectF:
    return QRectF(QPointF(box.lo[0], box.lo[1]), QPointF(box.hi[0], box.hi[1]))


def _colour(theme: Theme, name: str, opacity: float = 1.0) -> QColor:
    colour = QColor(theme[name])
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=256)
def _pen(style: Style, theme: Theme, em: float) -> QPen:
    if not style.width:
        return QPen(Qt.PenStyle.NoPen)
    colour = _colour(theme, style.stroke, 1 if style.fill else style.opacity)
    width = max(style.width * em, 1)
    pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.MiterJoin)
    if style.dash:
        pen.setDashPattern(list(style.dash))
    return pen


@lru_cache(maxsize=64)
def _brush(style: Style, theme: Theme, em: float, ratio: float) -> QBrush:
    assert style.fill
    wash = _colour(theme, style.fill, style.opacity)
    if not style.hatch:
        return QBrush(wash)
    gap = max(round(HATCH_GAP * 1.41 * em * ratio), 3)
    tile = QPixmap(16 * gap, gap)  # long rows are quicker to lay
    tile.fill(wash)
    with QPainter(tile) as painter:
        painter.setRenderHint(SMOOTH)
        painter.setPen(QPen(_colour(theme, style.fill), HATCH_WIDTH * em * ratio))
        for x in range(-2 * gap, 19 * gap, gap):
            run = style.hatch * gap
            painter.drawLine(QLineF(x + run, -gap, x - 2 * run, 2 * gap))
    tile.setDevicePixelRatio(ratio)
    return QBrush(tile)


@lru_cache(maxsize=64)
def _dashes(style: Style, theme: Theme, width: int, ratio: float) -> tuple[QBrush, QBrush]:
    """Brushes that dash a level line and an upright one, `width` pixels thick."""
    colour = _pen(style, theme, 1).color()
    if not style.dash:
        return QBrush(colour), QBrush(colour)
    lengths = [max(round(length * width), 1) for length in style.dash]
    inks = np.array([colour.rgba(), 0] * (len(lengths) // 2), dtype=np.uint32)
    line, kind = np.tile(inks.repeat(lengths), 8), QImage.Format.Format_ARGB32_Premultiplied
    tiles = [as_image(pixels, kind).copy() for pixels in (line[None], line[:, None])]
    for tile in tiles:
        tile.setDevicePixelRatio(ratio)
    return QBrush(tiles[0]), QBrush(tiles[1])


def _upright(corners: list[list[float]]) -> bool:
    return all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(corners))


def polygon(points: Floats) -> QPolygonF:
    if points.shape[1] <= 4:
        return QPolygonF([QPointF(x, y) for x, y in points.T.tolist()])
    made: QPolygonF = pg.functions.create_qpolygonf(points.shape[1])
    pg.functions.ndarray_from_qpolygonf(made)[:] = points.T
    return made


@lru_cache(maxsize=256)
def _sprite(style: Style, theme: Theme, em: float, ratio: float) -> QPixmap:
    size = style.size * em
    side = 2 * round((size + style.width * em) * ratio / 2 + 1) / ratio
    pixmap = blank(side, side, ratio)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(SMOOTH)
        painter.translate(side / 2, side / 2)
        painter.setPen(_pen(style, theme, em))
        if style.fill:
            painter.setBrush(_colour(theme, style.fill, style.opacity))
        if style.marker == "o":
            painter.drawEllipse(QPointF(0, 0), size / 2, size / 2)
        for stroke in MARKERS.get(style.marker, ()):
            points = polygon(np.array(stroke).T * [[size], [-size]])
            (painter.drawPolygon if len(stroke) > 2 else painter.drawPolyline)(points)
    return pixmap


class Brushes:
    """Draws marks in one frame and theme."""

    def __init__(self, painter: QPainter, frame: Frame, theme: Theme, ratio: float) -> None:
        self.painter, self.frame, self.theme, self.ratio = painter, frame, theme, ratio
        self._window = rectangle(frame.box).toRect().adjusted(-1, -1, 1, 1)

    def draw(self, mark: Mark) -> None:
        assert not isinstance(mark, Samples)  # those have a cache of their own
        self.painter.setClipping(False)
        if not isinstance(mark, Dots):  # markers on the frame's edge stay whole
            self.painter.setClipRect(self._window)
        if isinstance(mark, Heat):
            self._heat(mark)
        elif isinstance(mark, Dots):
            if mark.points.size:
                self._dots(mark)
        elif isinstance(mark, Line):
            self._stroke(STYLES[mark.role], self._on_page(mark.paths), closed=False)
        elif mark.rings:
            self._region(STYLES[mark.role], self._on_page(mark.rings))

    def _on_page(self, paths: Sequence[Floats]) -> list[Floats]:
        return [self.frame.trace(path) for path in paths]

    def _region(self, style: Style, rings: list[Floats]) -> None:
        if style.fill:
            path = QPainterPath()
            for ring in rings:
                path.addPolygon(polygon(ring))
                path.closeSubpath()
            # Upright edges and slivers need no smoothing, and are much quicker without.
            self.painter.setRenderHint(
                SMOOTH,
                (rings[0].shape[1] != 4 or not _upright(rings[0].T.tolist())) and len(rings) < 20,
            )
            self.painter.fillPath(path, _brush(style, self.theme, self.frame.em, self.ratio))
        if style.width:
            self._stroke(style, rings, closed=True)

    def _stroke(self, style: Style, paths: list[Floats], *, closed: bool) -> None:
        painter = self.painter
        for path in paths:
            corners = path.T.tolist()
            corners += corners[:closed]
            if _upright(corners):
                self._rule(style, corners)
                continue
            painter.setRenderHint(SMOOTH)
            painter.setPen(_pen(style, self.theme, self.frame.em))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            (painter.drawPolygon if closed else painter.drawPolyline)(polygon(path))

    def _rule(self, style: Style, corners: list[list[float]]) -> None:
        """Upright lines as bars of whole pixels: crisp, and far quicker than a dashed pen."""
        ratio = self.ratio
        width = max(round(style.width * self.frame.em * ratio), 1)
        brushes = _dashes(style, self.theme, width, ratio)
        self.painter.setRenderHint(SMOOTH, False)
        thick, half = width / ratio, width / 2
        snapped = [[round(v * ratio - half) / ratio for v in corner] for corner in corners]
        for (x0, y0), (x1, y1) in pairwise(snapped):
            bar = QRectF(min(x0, x1), min(y0, y1), abs(x1 - x0) + thick, abs(y1 - y0) + thick)
            self.painter.fillRect(bar, brushes[x0 == x1])

    def _dots(self, dots: Dots) -> None:
        seen = self.frame.view.contains(dots.points)
        page, scale = self.frame.to_page(*dots.points.compress(seen, axis=1)), dots.scale
        if isinstance(scale, float):
            self.markers(dots.role, page, scale)
            return
        scales = np.maximum(scale.compress(seen).round(2), 0.06)
        for each in np.unique(scales).tolist():
            self.markers(dots.role, page.compress(scales == each, axis=1), each)

    def markers(self, role: str, page: Floats, scale: float) -> None:
        if not page.size:
            return
        em = max(self.frame.marker_em, min(self.frame.em, LEAST_MARKER)) * scale
        sprite = _sprite(STYLES[role], self.theme, round(em * 2) / 2, self.ratio)
        _FRAGMENTS.resize(page.shape[1])
        table, side = _FRAGMENTS.ndarray(), sprite.width()
        table[:, :2] = np.rint(page.T * self.ratio) / self.ratio
        table[:, 2:] = 0, 0, side, side, 1 / self.ratio, 1 / self.ratio, 0, 1
        self.painter.setRenderHint(SMOOTH, False)
        arguments: list[Any] = [*_FRAGMENTS.drawargs(), sprite]
        self.painter.drawPixmapFragments(*arguments)

    def _heat(self, heat: Heat) -> None:
        image = heat_image(heat.shades, self.theme)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(rectangle(self.frame.box), image)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


@lru_cache(maxsize=4)
def _ramp(theme: Theme) -> Pixels:
    tints = np.array([theme.tint("density", k / 255) for k in range(256)])
    red, green, blue = np.rint(255 * tints).astype(np.uint32).T
    return np.asarray(np.uint32(0xFF000000) | red << 16 | green << 8 | blue, dtype=np.uint32)


def heat_image(shades: Floats, theme: Theme) -> QImage:
    pixels = np.ascontiguousarray(_ramp(theme)[(shades.T[::-1] * 255 + 0.5).astype(np.uint8)])
    return as_image(pixels, QImage.Format.Format_RGB32).copy()


def as_image(pixels: Pixels, kind: QImage.Format) -> QImage:
    """An image that shares the array's memory."""
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], kind)
