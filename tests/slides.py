"""Reading what a slide shows."""

import itertools

from PySide6.QtCore import QRectF

from pac_gui.figures import layout
from pac_gui.figures.facts import Facts
from pac_gui.lessons import typeset
from pac_gui.lessons.contents import Contents
from pac_gui.lessons.prose import MATH
from pac_gui.live import slide
from pac_gui.live.painting import rectangle
from pac_gui.live.view import FigureView
from pac_gui.sources import open_source
from pac_model import Run


def lesson_of(folder, text, format=2):
    (folder / "lesson.toml").write_text(f"format = {format}\n{text}", encoding="utf-8")
    return open_source(folder / "lesson.toml")


def writing(lesson, place, size=(1024, 768)):
    contents, scene = Contents.of(lesson, place), lesson.click(place).outcome
    values = contents.values(Facts(Run(scene)))
    plan = typeset.plan(contents.words, *size)
    return plan.write(place.click, values, contents.footer, contents.settings(scene))


def said(written):
    return [words for line in written.lines if (words := "".join(run.text for run in line.runs))]


def assert_fit_to_project(window):
    """All is on the screen, large enough for the back row, and clear of all else."""
    board, least, taken = window.board, 0.025 * window.height(), []
    for line in board.writing.lines:
        box = QRectF()
        for run, own in line.spread(slide.measure):
            assert line.size * (MATH if run.is_formula else 1) >= least - 0.5, run
            assert run.is_formula or not {"…", "{", "$"} & set(run.text), run
            rise = 0 if run.is_formula else 0.8 * line.size
            box |= rectangle(own).adjusted(0, 1 - rise, 0, 0.2 * rise - 1)
        taken.append(box)
    for view in filter(FigureView.isVisible, board.findChildren(FigureView)):
        taken.append(QRectF(view.geometry()))
        assert view.em * layout.TICK_SIZE >= least
        assert not view.faded
        assert len(view.placed) == len(view.figure.labels), board.contents.footer
    assert all(QRectF(board.rect()).contains(each) for each in taken)
    assert not any(a.intersects(b) for a, b in itertools.combinations(taken, 2)), board.contents
