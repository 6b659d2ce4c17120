"""A lesson as a PDF, with one 16:9 page for each step."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.path import Path as Outline
from matplotlib.textpath import text_to_path

from pac_model import Box, Run, curve, trials
from pac_model.files.disk import about
from pac_model.work import Progress

from ..figures import build, layout
from ..figures.formula import Formula, formula
from ..figures.theme import Theme
from ..lessons import numbers, slide
from ..lessons.lesson import Lesson, Step
from . import canvas

SIZE = (960.0, 540.0)
_CODES: dict[str, Any] = {"moveTo": Outline.MOVETO, "lineTo": Outline.LINETO}
_CODES |= {"qCurveTo": Outline.CURVE3, "curveTo": Outline.CURVE4}


def write_handout(lesson: Lesson, path: Path, theme: Theme, progress: Progress) -> None:
    metadata = {"Title": lesson.title, "Creator": "PAC Lab", "CreationDate": None}
    with canvas.settings(), PdfPages(path, metadata=metadata) as pdf:
        for number, step in enumerate(lesson.steps, 1):
            with about(f"step {number}"):
                pdf.savefig(_page(step, theme, f"{number} / {len(lesson.steps)}").sheet)
            progress(number / len(lesson.steps))


def _page(step: Step, theme: Theme, footer: str) -> canvas.Page:
    """The step as it stands once its action is done."""
    page = canvas.Page(SIZE, theme, dpi=200, embeds=True)
    run, names = Run(step.outcome), step.words.names()
    many = trials(run.scene) if "failed" in names else None
    facts = numbers.Facts(run, many, curve(run.scene) if "needed" in names else None)
    plan = slide.plan(step.words, len(step.figures), *SIZE)
    written = plan.write(step.words, [numbers.fill(line, facts) for line in step.words.numbers])
    for line in [*written.lines, plan.footer(footer, SIZE[1])]:
        x = line.x
        for words, colour in line.runs:
            weight = "bold" if line.bold else "normal"
            text = page.text(words, x, line.y, line.size, colour, ha="left", weight=weight)
            page.add([text])
            x += _advance(words, text.get_fontproperties())
    for tex, box in written.formulas:
        page.add(_formula(page, formula(tex, theme), box))
    for name, box in zip(step.figures, plan.figures, strict=True):
        figure = replace(build.complete(name, run), title="")
        frame = layout.frame(figure, box.size[0], box.size[1], plan.figure_em)
        page.add(page.figure(figure, frame.shifted(box.lo)))
    return page


def _advance(words: str, font: Any) -> float:
    """A width that counts the spaces at either end."""
    measure = text_to_path.get_text_width_height_descent
    return float(measure(f"|{words}|", font, False)[0] - measure("||", font, False)[0])


def _formula(page: canvas.Page, made: Formula, box: Box) -> list[Artist]:
    scale, artists = box.size[0] / made.box[2], []
    for element in ElementTree.fromstring(made.svg).iter():
        tag, given = element.tag.rpartition("}")[2], element.attrib
        if tag == "rect":  # the bar of a fraction or a root
            x, y, width, height = (float(given[key]) for key in ("x", "y", "width", "height"))
            given = given | {"d": f"M {x} {y} h {width} v {height} h {-width} Z"}
        if not given.get("d"):
            continue
        pen = RecordingPen()
        parse_path(given["d"], pen)
        steps = [(_CODES[verb], point) for verb, points in pen.value for point in points]
        points = (np.array([point for _, point in steps]) - made.box[:2]) * scale + box.lo
        outline = Outline(points, [code for code, _ in steps])
        artists.append(page.patch(outline, given.get("fill", page.theme["ink"]), linewidth=0))
    return artists
