"""The stage's drag, written the usual way with pyqtgraph's items and with matplotlib.

Both relabel, refit, and draw the samples, R, R′, the strips, the error and six labels. Neither
finds the strips' edges or the error, nor shows any panel.
"""

import numpy as np
import pyqtgraph as pg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath
from PySide6.QtWidgets import QApplication, QGraphicsPathItem, QGraphicsRectItem

NAMES = ("R", "R′", "T₁ ✓", "T₂ ✓", "T₃ ✓", "T₄ ✓")


def _refit(points, step):
    """The two classes, and the left, bottom, width and height of R, R′ and the strips."""
    left = 0.2 + 0.0055 * step  # 5 pixels
    x, y = points
    inside = (x >= left) & (x <= left + 0.6) & (y >= 0.22) & (y <= 0.76)
    positives = points.compress(inside, axis=1)
    lo, hi = positives.min(axis=1), positives.max(axis=1)
    boxes = [(left, 0.22, 0.6, 0.54), (*lo, *(hi - lo)), (left, 0.71, 0.6, 0.05)]
    boxes += [(left + 0.51, 0.22, 0.09, 0.54), (left, 0.22, 0.6, 0.07), (left, 0.22, 0.05, 0.54)]
    return (positives, points.compress(~inside, axis=1)), boxes


def with_pyqtgraph(points, heat, size):
    plot = pg.PlotWidget()
    plot.resize(*size)
    plot.setRange(xRange=(0, 1), yRange=(0, 1))
    groups = [pg.ScatterPlotItem(symbol=s, size=6, pen=None, brush="b") for s in "+_"]
    shapes, labels = [QGraphicsRectItem() for _ in NAMES], list(map(pg.TextItem, NAMES))
    error = QGraphicsPathItem()
    error.setBrush(QBrush(QColor("red"), Qt.BrushStyle.BDiagPattern))
    for index, shape in enumerate([*shapes, error]):
        shape.setPen(pg.mkPen("w", width=2 if index < 2 else 1, dash=[3, 2] if index else None))
    for strip in shapes[2:]:
        strip.setBrush(pg.mkBrush(0, 160, 130, 60))
    for item in (pg.ImageItem(heat, rect=(0, 0, 1, 1)), *groups, error, *shapes, *labels):
        plot.addItem(item)

    def frame(step):
        classes, boxes = _refit(points, step)
        for group, own in zip(groups, classes, strict=True):
            group.setData(*own)
        for shape, label, box in zip(shapes, labels, boxes, strict=True):
            shape.setRect(*box)
            label.setPos(*box[:2])
        between = QPainterPath()
        between.addRect(*boxes[0])
        between.addRect(*boxes[1])
        error.setPath(between)
        QApplication.processEvents()

    return plot, frame


def _errors(step, runs, masses):
    """Of the tightest fits of many runs, whose points are drawn once."""
    (x, y), left = runs, 0.2 + 0.0055 * step
    away = 10.0 * ~((x >= left) & (x <= left + 0.6) & (y >= 0.22) & (y <= 0.76))
    fits = np.array(
        [[(x + away).min(1), (y + away).min(1)], [(x - away).max(1), (y - away).max(1)]]
    )
    return masses(np.array([[left, 0.22], [left + 0.6, 0.76]])[..., None]) - masses(fits)


def with_matplotlib(points, heat, size, many=None):
    """With `many`, the points of many runs and a way to weigh boxes, it draws their histogram."""
    size = (size[0] * 4 // 3, size[1]) if many else size
    canvas = FigureCanvasQTAgg(Figure())
    canvas.resize(*size)
    axes = canvas.figure.add_axes((0.05, 0.05, 0.68 if many else 0.93, 0.93))
    axes.imshow(heat, extent=(0, 1, 0, 1))
    groups = [axes.plot([], [], marker, ms=4)[0] for marker in "+_"]
    styles = [{"fill": False, "lw": 2, "ls": ls} for ls in ("-", "--")]
    styles += [{"fc": (0, 0.6, 0.5, 0.25), "ec": "g", "ls": ":"}] * 4
    shapes = [axes.add_patch(Rectangle((0, 0), 1, 1, **style)) for style in styles]
    error = axes.add_patch(PathPatch(Path([(0, 0)]), fill=False, hatch="//", lw=0))
    labels = [axes.text(0, 0, name, size=14) for name in NAMES]
    moving, background = [*groups, error, *shapes, *labels], []
    edges, shown = np.linspace(0, 0.25, 41), axes
    if many:
        chart, shown = canvas.figure.add_axes((0.77, 0.4, 0.22, 0.3), ylim=(0, 300)), canvas.figure
        moving += [
            bars := chart.stairs(np.zeros(40), edges, fill=True),
            said := chart.text(0, 280, ""),
        ]
    for artist in moving:
        artist.set_animated(True)

    def frame(step):
        if not background:
            canvas.draw()
            background.append(canvas.copy_from_bbox(shown.bbox))
        classes, boxes = _refit(points, step)
        for group, own in zip(groups, classes, strict=True):
            group.set_data(*own)
        for shape, label, box in zip(shapes, labels, boxes, strict=True):
            shape.set_bounds(*box)
            label.set_position(box[:2])
        rings = [shapes[n].get_corners()[[0, 1, 2, 3, 0]][::way] for n, way in ((0, 1), (1, -1))]
        error.set_path(Path.make_compound_path(*(Path(ring, closed=True) for ring in rings)))
        if many:
            errors = _errors(step, *many)
            bars.set_data(np.histogram(errors, edges)[0])
            said.set_text(f"{(errors > 0.1).mean():.1%} above ε")
        canvas.restore_region(background[0])
        for artist in moving:
            axes.draw_artist(artist)
        canvas.blit(shown.bbox)
        QApplication.processEvents()

    return canvas, frame
