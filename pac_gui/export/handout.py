"""A lesson as a PDF of 16:9 pages, and the drawing of a slide's words that its film shares."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.path import Path as Outline
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from pac_model import Box, Run, Scene
from pac_model.files.disk import about
from pac_model.work import Progress

from ..figures import build, layout
from ..figures.facts import Facts, gather
from ..figures.formula import Formula, formula
from ..figures.theme import Theme
from ..lessons import pictures, prose, typeset
from ..lessons.contents import Contents
from ..lessons.lesson import Lesson, Place
from . import canvas
from .crowd import Picture

SIZE = (960.0, 540.0)
_CODES: dict[str, Any] = {"moveTo": Outline.MOVETO, "lineTo": Outline.LINETO}
_CODES |= {"qCurveTo": Outline.CURVE3, "curveTo": Outline.CURVE4}


def write_handout(
    lesson: Lesson, places: Sequence[Place], path: Path, theme: Theme, progress: Progress
) -> None:
    metadata = {"Title": lesson.title, "Creator": "PAC Lab", "CreationDate": None}
    with canvas.settings(), PdfPages(path, metadata=metadata) as pdf:
        for done, place in enumerate(places, 1):
            with about(f"step {place.slide + 1}"):
                pdf.savefig(
                    _page(Contents.of(lesson, place), lesson.click(place).outcome, theme).sheet
                )
            progress(done / len(places))


def facts_of(contents: Contents, scene: Scene) -> Facts:
    return gather(contents.needs(scene), Run(scene))


def _page(contents: Contents, scene: Scene, theme: Theme) -> canvas.Page:
    page, facts = canvas.Page(SIZE, theme, dpi=200, embeds=True), facts_of(contents, scene)
    plan = write_words(page, contents, facts)
    for name, box in zip(contents.figures, plan.panes, strict=False):
        figure = contents.figure(name, facts)
        assert figure
        frame = layout.frame(figure, box.size[0], box.size[1], plan.figure_em)
        page.add(page.figure(build.without(figure, "newest"), frame.shifted(box.lo)))
    return page


def write_words(page: canvas.Page, contents: Contents, facts: Facts) -> typeset.Plan:
    """Puts all of a slide on the page but its figures."""
    assert contents.words
    plan, settings = typeset.plan(contents.words, *SIZE), contents.settings(facts.run.scene)
    writing = plan.write(contents.click, contents.values(facts), contents.footer, settings)
    for box, colour in writing.panels:
        page.add([page.patch(Outline(box.outline()[0].T), page.theme[colour], linewidth=0)])
    for name, pane in writing.pictures:
        image, box = pictures.within(contents.words.folder, name, pane)
        window = TransformedBbox(Bbox([box.lo, box.hi]), page.points)
        page.add([Picture(np.asarray(image), window)])

    def text(run: prose.Run, at: Sequence[float], size: float) -> Text:
        style = {"weight": "bold" if "bold" in run.font else "normal", "ha": "left"}
        style["style"] = "oblique" if "italic" in run.font else "normal"
        made = page.text(run.text, at[0], at[1] - 0.35 * size, size, run.colour, **style)
        if run.font == "code":
            made.set_fontfamily(["DejaVu Sans Mono", *made.get_fontfamily()])
        return made

    def measure(run: prose.Run, size: float) -> float:
        """Between bars, so that the spaces at either end count."""
        font, extent = (
            text(run, (0, 0), size).get_fontproperties(),
            text_to_path.get_text_width_height_descent,
        )
        return float(extent(f"|{run.text}|", font, False)[0] - extent("||", font, False)[0])

    for line in writing.lines:
        for run, box in line.spread(measure):
            if run.is_formula:
                page.add(_formula(page, formula(run.text, page.theme, run.font == "math"), box))
            else:
                page.add([text(run, box.lo, line.size)])
    return plan


@lru_cache(maxsize=256)
def _outlines(made: Formula) -> list[tuple[Outline, str | None]]:
    """Each glyph and bar with its colour, in a box one unit wide."""
    found = []
    for element in ElementTree.fromstring(made.svg).iter():
        tag, given = element.tag.rpartition("}")[2], element.attrib
        if tag == "rect" and float(given["height"]):  # the bar of a fraction or a root
            x, y, width, height = (float(given[key]) for key in ("x", "y", "width", "height"))
            given = given | {"d": f"M {x} {y} h {width} v {height} h {-width} Z"}
        if given.get("d"):
            pen = RecordingPen()
            parse_path(given["d"], pen)
            steps = [(_CODES[verb], point) for verb, points in pen.value for point in points]
            points = (np.array([point for _, point in steps]) - made.box[:2]) / made.box[2]
            found.append((Outline(points, [code for code, _ in steps]), given.get("fill")))
    return found


def _formula(page: canvas.Page, made: Formula, box: Box) -> list[Artist]:
    place = Affine2D().scale(box.size[0]).translate(*box.lo)
    ink = page.theme["ink"]
    return [
        page.patch(each.transformed(place), fill or ink, linewidth=0)
        for each, fill in _outlines(made)
    ]
