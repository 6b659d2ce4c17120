"""The same drag, written the usual way with pyqtgraph's scatter items and with matplotlib."""

import numpy as np
import pyqtgraph as pg
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtWidgets import QApplication


def _refit(points, step):
    left = 0.2 + 0.002 * step
    x, y = points
    inside = (x >= left) & (x <= left + 0.6) & (y >= 0.22) & (y <= 0.76)
    positives = points.compress(inside, axis=1)
    (x0, y0), (x1, y1) = positives.min(axis=1), positives.max(axis=1)
    outline = [x0, x1, x1, x0, x0], [y0, y0, y1, y1, y0]
    return positives, points.compress(~inside, axis=1), outline


def with_pyqtgraph(points, heat, size):
    plot = pg.PlotWidget()
    plot.resize(*size)
    plot.setRange(xRange=(0, 1), yRange=(0, 1))
    plot.addItem(pg.ImageItem(heat, rect=(0, 0, 1, 1)))
    groups = [pg.ScatterPlotItem(symbol=s, size=6, pen=None, brush="b") for s in "+_"]
    for group in groups:
        plot.addItem(group)
    line = plot.plot()

    def frame(step):
        *classes, outline = _refit(points, step)
        for group, own in zip(groups, classes, strict=True):
            group.setData(*own)
        line.setData(*map(np.array, outline))
        QApplication.processEvents()

    return plot, frame


def with_matplotlib(points, heat, size):
    canvas = FigureCanvasQTAgg(Figure())
    canvas.resize(*size)
    axes = canvas.figure.add_axes((0.05, 0.05, 0.93, 0.93))
    axes.imshow(heat, extent=(0, 1, 0, 1))
    lines = [axes.plot([], [], style, ms=4, animated=True)[0] for style in ("+", "_", "--")]
    background = []

    def frame(step):
        if not background:
            canvas.draw()
            background.append(canvas.copy_from_bbox(axes.bbox))
        canvas.restore_region(background[0])
        for line, own in zip(lines, _refit(points, step), strict=True):
            line.set_data(*own)
            axes.draw_artist(line)
        canvas.blit(axes.bbox)
        QApplication.processEvents()

    return canvas, frame
