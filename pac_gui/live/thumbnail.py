"""A small picture of a density."""

from PySide6.QtGui import QColor, QPainter, QPixmap

from pac_model.densities import Mixture, Part
from pac_model.shapes import Box

from ..figures import density
from ..figures.layout import Frame
from ..figures.marks import Heat
from ..figures.theme import Theme
from .lettering import blank
from .painting import Brushes

THUMBNAIL = (60, 44)


def thumbnail(parts: tuple[Part, ...], domain: Box, theme: Theme, ratio: float) -> QPixmap:
    mixture, (width, height) = Mixture(parts, domain), THUMBNAIL
    if domain.dims == 2:
        view, marks = domain, density.plane(mixture, mixture, domain, cells=64)
    else:
        view, marks = Box.of(domain.ranges[0], (-0.05, 1.2)), density.line(mixture, mixture, domain)
    pixmap = blank(width, height, ratio, theme["paper"])
    em = 2.8 if domain.dims == 2 else 4.5
    frame = Frame(view, Box((0, 0), THUMBNAIL), em, THUMBNAIL, (), (), ())
    with QPainter(pixmap) as painter:
        for mark in marks:
            # At this size, the stage's quiet shades would be too faint.
            stronger = Heat(mark.shades * 2) if isinstance(mark, Heat) else mark
            Brushes(painter, frame, theme, ratio).draw(stronger)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(theme["rule"]))
        painter.drawRect(0, 0, width - 1, height - 1)
    return pixmap
