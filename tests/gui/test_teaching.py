"""Presentation, lessons, and beating the learner."""

import itertools

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QLineEdit, QToolTip

from pac_gui.figures import layout
from pac_gui.figures.formula import formula
from pac_gui.figures.labels import place_labels
from pac_gui.figures.theme import Theme
from pac_gui.live.lettering import font
from pac_gui.live.painting import rectangle
from pac_gui.live.view import FigureView
from pac_gui.sources import built_in, catalogue, open_source
from pac_gui.workspace.commands import COMMANDS
from pac_model import InputError, Run
from pac_model.concepts import CLASSES
from pac_model.error import errors
from tests.conftest import SCREENS
from tests.driving import Pointer, press, settle, type_into

LESSONS = list(catalogue("lessons"))


def assert_fit_to_project(window):
    board, least = window.board, 0.025 * window.height()
    taken = [rectangle(box) for _, box in board.formulas]
    for line in board.lines:
        own = font(line.size, bold=line.bold)
        width = sum(QFontMetricsF(own).horizontalAdvance(words) for words, _ in line.runs)
        taken.append(QRectF(line.x, line.y - 0.6 * line.size, width, 1.2 * line.size))
        assert own.pixelSize() >= least
        assert not any("…" in words or "{" in words for words, _ in line.runs)
    for tex, box in board.formulas:
        assert box.size[0] / formula(tex, board.theme).ems[0] >= least
    for view in filter(FigureView.isVisible, board.findChildren(FigureView)):
        taken.append(QRectF(view.geometry()))
        assert view.em * layout.TICK_SIZE >= least
        assert not view.faded
        assert len(place_labels(view.figure, view.frame)) >= len(view.figure.labels)
    assert all(QRectF(board.rect()).contains(each) for each in taken)
    assert not any(a.intersects(b) for a, b in itertools.combinations(taken, 2))


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("name", LESSONS)
def test_the_clicker_walks_every_lesson_forward_and_back(open_window, qtbot, name, screen):
    window = open_window()
    window.files.open_built_in(name)
    window.present(screen)
    qtbot.waitUntil(lambda: window.board.size().toTuple() == SCREENS[screen])
    stops = [
        (step.words, scene)
        for step in window.space.teaching.lesson.steps
        for scene in [step.scene] + [step.outcome] * bool(step.action)
    ]
    for key, way in (("PgDown", 1), ("PgUp", -1)):
        for words, scene in stops[::way]:
            settle(window)
            assert (window.board.words, window.scene) == (words, scene)
            assert_fit_to_project(window)
            press(window, key)
            if window.space.teaching and window.space.teaching.frames:
                press(window, "PgDown")


@pytest.mark.parametrize("name", LESSONS)
def test_every_formula_renders(qapp, name):
    for tex in (tex for step in built_in(name).steps for tex in step.words.math):
        image = QImage(200, 40, QImage.Format.Format_Grayscale8)
        image.fill(255)
        with QPainter(image) as painter:
            QSvgRenderer(formula(tex, Theme("light")).svg.encode()).render(painter)
        assert sum(value < 128 for value in bytes(image.constBits())) > 100, tex


def test_symbols_have_their_stage_colours():
    theme = Theme("dark")
    assert theme["learned"] in formula("R'", theme).svg
    assert theme["hit"] in formula("T_1", theme).svg
    assert theme["learned"] not in formula(r"\text{with } \theta", theme).svg


def test_the_lessons_own_claims_hold():
    ends = {s.words.title: Run(s.outcome) for name in LESSONS for s in built_in(name).steps}
    for title in ("One sample in each is enough", "Four hits are enough"):
        assert ends[title].strips_hit[0] == len(ends[title].strips)
    for title in (
        "Inside a failed run",
        "Thresholds leave no slack",
        "One false positive",
        "A different test",
    ):
        assert ends[title].failed
    assert not ends["Looking wrong, being right"].failed
    assert ends["Looking wrong, being right"].hypothesis.size[0] < 0.2


def test_an_action_plays_by_itself_and_going_back_restores_a_step(window, qtbot):
    own = window.scene
    window.files.open_built_in("lesson-2-rectangle")
    start = window.scene
    Pointer(window.stage).drag((1.75, 75), (1.8, 100))
    press(window, "R", "PgDown")
    qtbot.waitUntil(lambda: window.scene.m > 2)
    assert window.scene.target != start.target
    press(window, "PgUp")
    assert window.scene == start
    assert window.board.height() > 0.8 * window.height()
    press(window, "Esc")
    assert (window.scene, window.space.teaching) == (own, None)


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ("txt = 'a'", "did you mean 'text'"),
        (r"math = '\frak{1}{2} \nonsense'", "unknown command"),
        (r"math = '\frac{1'", "braces"),
        ("numbers = '{eror}'", "did you mean 'error'"),
        ("scene = 'missing.toml'", "no such file"),
        ("set = { epsilon = 2 }", "epsilon"),
        ("play = 5\nresample = 2", "one action"),
        ("figures = ['stage', 'stage']", "two different"),
    ],
)
def test_a_bad_lesson_names_the_step(tmp_path, step, complaint):
    (tmp_path / "l.toml").write_text(f"[[step]]\nscene = 'tall'\n[[step]]\ntitle = 'Next'\n{step}")
    with pytest.raises(InputError, match=rf"l\.toml: step 2 \(Next\): .*{complaint}"):
        open_source(tmp_path / "l.toml")


@pytest.mark.parametrize("screen", SCREENS)
def test_presenting_with_no_lesson(window, qtbot, screen):
    size = window.size()
    window.present(screen)
    qtbot.waitUntil(lambda: window.board.size().toTuple() == SCREENS[screen])
    assert window.isFullScreen()
    assert not (window.sidebar.isVisible() or window.quick_bar.isVisible())
    assert_fit_to_project(window)
    start, em = window.scene, window.stage.em
    Pointer(window.stage).drag((0.5, 0.5), (0.6, 0.5))
    press(window, "PgDown", "N", "D", "C", "Ctrl++")
    type_into(window.quick_bar.epsilon.field, "5%")
    scene = window.scene
    assert (scene.m, scene.delta, scene.epsilon) == (25, 0.02, 0.05)
    assert (scene.target, scene.density) != (start.target, start.density)
    assert window.stage.em > em
    for key in ("B", "."):
        press(window, key)
        assert window.full_screen.blank.isVisible()
        press(window, "PgDown")
        assert (window.full_screen.blank.isVisible(), window.scene.m) == (False, 25)
    press(window, "?")
    keys = window.findChild(QDialog)
    assert keys.size().boundedTo(window.size()) == keys.size()
    keys.reject()
    window.trigger("leave")
    assert (window.isFullScreen(), window.size()) == (False, size)


def test_unplugging_the_projector_brings_the_window_back(window, qapp):
    press(window, "F5")
    assert window.screen().name() == "old projector"
    qapp.screenRemoved.emit(window.screen())
    assert not window.isFullScreen()
    assert window.sidebar.isVisible()


@pytest.mark.parametrize("concept", CLASSES)
def test_nothing_gives_the_target_away_until_it_is_revealed(open_window, concept):
    window = open_window(concept)
    own = window.scene
    press(window, "Ctrl+G")
    target = window.scene.target
    assert target != own.target
    for command in COMMANDS:
        if "guessing" not in command.modes:
            press(window, command.keys.split()[0])
    press(window, "Right", "Ctrl+C")
    corner = target.handles(0)[:, 0]
    Pointer(window.stage).move(corner[0], corner[-1])
    for figure in (window.stage.figure, window.board.main_figure):
        drawn = {getattr(mark, "role", "samples") for mark in [*figure.marks, *figure.labels]}
        assert drawn - {"positive bead", "negative bead"} <= {
            "samples",
            "newest",
            "placed",
            "guess",
            "grip",
            "note",
        }
    shown = [
        w.text() for kind in (QLabel, QLineEdit) for w in window.findChildren(kind) if w.isVisible()
    ]
    said = " ".join(
        [
            *shown,
            window.stage.accessibleDescription(),
            window.board.accessibleDescription(),
            QToolTip.text(),
        ]
    )
    assert "error" not in said
    assert f"{corner[0]:.4f}"[:5] not in said
    assert not QApplication.activeModalWidget()

    start = window.space.guessing.guess.handles(0)[0, 0]
    Pointer(window.stage).drag((0.5, 0.5), (0.55, 0.5))
    assert window.scene.target == target
    assert window.space.guessing.guess.handles(0)[0, 0] == pytest.approx(start + 0.05)
    press(window, "V")
    mine = errors(window.scene, [window.space.guessing.guess])[0]
    assert float(window.board.words.paragraphs[0].split()[-1]) == pytest.approx(
        mine, rel=0.01, abs=1e-9
    )
    assert "target" in window.run.scene.layers
    press(window, "Esc")
    assert window.scene == own
