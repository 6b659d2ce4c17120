"""Small pictures of a density and of a class."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from pac_model import Run
from pac_model.densities import Mixture, Part
from pac_model.files.scene_file import built_in_scene
from pac_model.shapes import Box

from ..figures import build, density
from ..figures.layout import Frame
from ..figures.marks import Heat, Mark
from ..figures.theme import Theme
from .lettering import blank
from .painting import Brushes

THUMBNAIL, CLASS_PICTURE = (60, 44), (104, 104)


def thumbnail(parts: tuple[Part, ...], domain: Box, theme: Theme, ratio: float) -> QPixmap:
    mixture = Mixture(parts, domain)
    if domain.dims == 2:
        view, marks = domain, density.plane(mixture, mixture, domain, cells=64)
    else:
        view, marks = Box.of(domain.ranges[0], (-0.05, 1.2)), density.line(mixture, mixture, domain)
    # At this size, the stage's quiet shades would be too faint.
    stronger = [Heat(mark.shades * 2) if isinstance(mark, Heat) else mark for mark in marks]
    return _picture(stronger, view, THUMBNAIL, 2.8 if domain.dims == 2 else 4.5, theme, ratio)


def class_picture(concept: str, theme: Theme, ratio: float) -> QPixmap:
    scene = built_in_scene(concept).replace(
        m=14, layers={"density", "target", "hypothesis", "error"}
    )
    runs = sorted((Run(scene.replace(run=n)) for n in range(6)), key=lambda run: run.error)
    figure = build.without(build.complete("stage", runs[-2]), "support")  # one with a plain gap
    view = figure.view if figure.boxed else figure.view.with_range(1, -0.15, figure.view.hi[1])
    return _picture([*figure.backdrop, *figure.marks], view, CLASS_PICTURE, 9, theme, ratio)


def _picture(
    marks: list[Mark], view: Box, size: tuple[int, int], em: float, theme: Theme, ratio: float
) -> QPixmap:
    pixmap, frame = (
        blank(*size, ratio, theme["paper"]),
        Frame(view, Box((0, 0), size), em, size, (), (), ()),
    )
    with QPainter(pixmap) as painter:
        for mark in marks:
            Brushes(painter, frame, theme, ratio).draw(mark)
        painter.setClipping(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(theme["rule"]))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(0, 0, size[0] - 1, size[1] - 1)
    return pixmap
