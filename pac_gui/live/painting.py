"""Marks drawn with QPainter."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from operator import and_, ne
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from pac_model.arrays import Floats
from pac_model.shapes import Box

from ..figures.layout import Corners, Frame
from ..figures.marks import Dots, Heat, Line, Mark, Region, Samples
from ..figures.stamps import Pixels
from ..figures.theme import HATCH_GAP, HATCH_WIDTH, MARKERS, STYLES, Style, Theme
from .lettering import blank
from .strokes import strokes

SMOOTH = QPainter.RenderHint.Antialiasing
LEAST_MARKER = 9  # pixels, for the small charts
FEW_DOTS = 12  # which are quicker one by one
MANY_DOTS = 200  # among which it pays to leave out those that are not exposed
LONG_STROKE = 5  # pixels; a ring of shorter sides is drawn as a path


@cache
def _buffer(kind: type, fields: int, bits: int) -> tuple[Any, Floats, Any]:
    made = pg.Qt.internals.PrimitiveArray(kind, fields)
    made.resize(1 << bits)
    return made, made.ndarray(), made.drawargs()[0]


def _rows(kind: type, fields: int, count: int) -> tuple[Floats, Any]:
    """An array to fill, and a pointer by which Qt reads each row as an object of this kind."""
    _, rows, pointer = _buffer(kind, fields, count.bit_length())
    return rows[:count], pointer


def rectangle(box: Box) -> QRectF:
    return QRectF(QPointF(box.lo[0], box.lo[1]), QPointF(box.hi[0], box.hi[1]))


def _colour(theme: Theme, name: str, opacity: float = 1.0) -> QColor:
    colour = QColor(theme[name])
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=256)
def _pen(style: Style, theme: Theme, width: float, *, solid: bool = False) -> QPen:
    if not style.width:
        return QPen(Qt.PenStyle.NoPen)
    colour = _colour(theme, style.stroke, 1 if style.fill else style.opacity)
    pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.MiterJoin)
    if style.dash and not solid:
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


def polygon(points: Floats) -> QPolygonF:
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
        painter.setPen(_pen(style, theme, max(style.width * em, 1)))
        if style.fill:
            painter.setBrush(_colour(theme, style.fill, style.opacity))
        if style.marker == "o":
            painter.drawEllipse(QPointF(0, 0), size / 2, size / 2)
        for stroke in MARKERS.get(style.marker, ()):
            points = polygon(np.array(stroke).T * [[size], [-size]])
            (painter.drawPolygon if len(stroke) > 2 else painter.drawPolyline)(points)
    return pixmap


def _upright(paths: Sequence[Floats], *, closed: bool) -> list[Corners] | None:
    """The paths as lists, which are much quicker for a few corners; None if any side slants."""
    found = []
    for path in paths:
        xs, ys = path.tolist()
        moves = map(ne, xs, xs[1:] + xs[:closed]), map(ne, ys, ys[1:] + ys[:closed])
        if any(map(and_, *moves)):
            return None
        found.append((xs, ys))
    return found


def _has_long_sides(start: Floats, end: Floats) -> bool:
    return bool(np.hypot(*(end - start)).sum() > LONG_STROKE * start.shape[1])


class Brushes:
    """Draws marks in one frame and theme."""

    def __init__(self, painter: QPainter, frame: Frame, theme: Theme, ratio: float) -> None:
        self.painter, self.frame, self.theme, self.ratio = painter, frame, theme, ratio
        #: The part of the page that is being painted, if not all of it is.
        self.exposed: QRectF | None = None
        self._window = rectangle(frame.box).toRect().adjusted(-1, -1, 1, 1)

    def draw(self, mark: Mark) -> None:
        assert not isinstance(mark, Samples)  # those have a cache of their own
        if isinstance(mark, Dots):  # markers on the frame's edge stay whole
            self.painter.setClipping(False)
        else:
            self.painter.setClipRect(self._window)
        if isinstance(mark, Heat):
            self._heat(mark)
        elif isinstance(mark, Dots):
            if mark.points.size:
                self._dots(mark)
        elif paths := mark.paths if isinstance(mark, Line) else mark.rings:
            style, closed = STYLES[mark.role], isinstance(mark, Region)
            if upright := _upright(paths, closed=closed):
                self._draw_upright(style, list(map(self.frame.corners, upright)), closed=closed)
            else:
                self._draw_slanting(style, paths, closed=closed)

    def _draw_upright(self, style: Style, paths: list[Corners], *, closed: bool) -> None:
        """In whole pixels, with no smoothing: crisp, and far quicker than a pen."""
        self.painter.setRenderHint(SMOOTH, False)
        if closed and style.fill:
            area = QPainterPath()
            for xs, ys in paths:
                if len(xs) == 4:
                    area.addRect(xs[0], ys[0], xs[2] - xs[0], ys[2] - ys[0])
                else:
                    area.addPolygon(polygon(np.array([xs, ys])))
                    area.closeSubpath()
            self.painter.fillPath(area, _brush(style, self.theme, self.frame.em, self.ratio))
        if style.width:
            self._rule(style, paths, closed=closed)

    def _draw_slanting(self, style: Style, paths: Sequence[Floats], *, closed: bool) -> None:
        painter, width = self.painter, style.width * self.frame.em
        start, end = self.frame.strokes(paths, [closed] * len(paths))
        ends = list(accumulate(path.shape[1] for path in paths))
        each = list(map(slice, [0, *ends], ends))
        filled = [polygon(start[:, own]) for own in each] if closed and style.fill else []
        if filled:
            self._fill(style, filled)
        if not width:
            return
        thin = round(width * self.ratio) <= 1  # as for a rule; Qt has a quick way with one pixel
        pen = _pen(style, self.theme, 1 / self.ratio if thin else width)
        painter.setRenderHint(SMOOTH)
        if not closed and all(own.stop - own.start == 2 for own in each):
            # At exactly one pixel, Qt would start the dots where the line enters the window.
            pen = _pen(style, self.theme, 1.01 / self.ratio) if thin else pen
            self._lines(np.concatenate([start, end])[:, ::2], pen)
            return
        in_strokes = closed and not thin and pen.color().alpha() == 255  # they overlap
        draw = painter.drawPolygon if closed else painter.drawPolyline
        painter.setPen(pen)
        for index, own in enumerate(each):
            if in_strokes and _has_long_sides(a := start[:, own], b := end[:, own]):
                self._lines(
                    strokes(a, b, width, style.dash), _pen(style, self.theme, width, solid=True)
                )
                painter.setPen(pen)
            else:
                draw(filled[index] if filled else polygon(start[:, own]))

    def _fill(self, style: Style, rings: list[QPolygonF]) -> None:
        area = QPainterPath()
        for ring in rings:
            area.addPolygon(ring)
            area.closeSubpath()
        # Hatching, slivers and pale outlined areas need no smoothing, and are quicker without.
        rough = style.hatch or len(rings) >= 20 or (style.width and style.opacity < 0.25)
        self.painter.setRenderHint(SMOOTH, not rough)
        self.painter.fillPath(area, _brush(style, self.theme, self.frame.em, self.ratio))

    def _lines(self, ends: Floats, pen: QPen) -> None:
        self.painter.setPen(pen)
        rows, pointer = _rows(QLineF, 4, ends.shape[1])
        rows[:] = ends.T
        self.painter.drawLines(pointer, len(rows))

    def _rule(self, style: Style, paths: list[Corners], *, closed: bool) -> None:
        ratio, fill = self.ratio, self.painter.fillRect
        width = max(round(style.width * self.frame.em * ratio), 1)
        brushes, thick, half = _dashes(style, self.theme, width, ratio), width / ratio, width / 2
        for path in paths:
            xs, ys = ([round(v * ratio - half) / ratio for v in values] for values in path)
            ends = xs[1:] + xs[:closed], ys[1:] + ys[:closed]
            for x0, y0, x1, y1 in zip(xs, ys, *ends, strict=False):
                if x0 != x1:
                    fill(QRectF(min(x0, x1), y0, abs(x1 - x0) + thick, thick), brushes[0])
                elif closed or y0 != y1:
                    fill(QRectF(x0, min(y0, y1), thick, abs(y1 - y0) + thick), brushes[1])

    def _dots(self, dots: Dots) -> None:
        if isinstance(scale := dots.scale, float) and dots.points.shape[1] <= FEW_DOTS:
            self._few_dots(self._sprite(dots.role, scale), *dots.points.tolist())
            return
        seen = self.frame.view.contains(dots.points)
        page = self.frame.on_page(dots.points.compress(seen, axis=1))
        if isinstance(scale, float):
            self.markers(dots.role, page, scale)
            return
        scales = np.maximum(scale.compress(seen).round(2), 0.06)
        for each in np.unique(scales).tolist():
            self.markers(dots.role, page.compress(scales == each, axis=1), each)

    def _sprite(self, role: str, scale: float) -> QPixmap:
        em = max(self.frame.marker_em, min(self.frame.em, LEAST_MARKER)) * scale
        return _sprite(STYLES[role], self.theme, round(em * 2) / 2, self.ratio)

    def _few_dots(self, sprite: QPixmap, xs: list[float], ys: list[float]) -> None:
        ratio, half = self.ratio, sprite.width() / 2
        for point in filter(self.frame.shows, zip(xs, ys, strict=True)):
            x, y = ((round(value * ratio) - half) / ratio for value in self.frame.point(*point))
            self.painter.drawPixmap(QPointF(x, y), sprite)

    def markers(self, role: str, page: Floats, scale: float) -> None:
        if not page.size:
            return
        sprite = self._sprite(role, scale)
        if self.exposed and page.shape[1] > MANY_DOTS:
            near = self.exposed.marginsAdded(QMarginsF(*[sprite.width()] * 4))
            corners = near.topLeft().toTuple(), near.bottomRight().toTuple()
            page = page.compress(Box(*corners).contains(page), axis=1)
        (table, pointer), side = _rows(QPainter.PixmapFragment, 10, page.shape[1]), sprite.width()
        table[:, :2] = np.rint(page.T * self.ratio) / self.ratio
        table[:, 2:] = 0, 0, side, side, 1 / self.ratio, 1 / self.ratio, 0, 1
        self.painter.setRenderHint(SMOOTH, False)
        self.painter.drawPixmapFragments(pointer, len(table), sprite)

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
