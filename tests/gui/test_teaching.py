"""Presenting a scene, and beating the learner."""

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QLineEdit, QToolTip

from pac_gui.workspace.commands import COMMANDS
from pac_model.concepts import CLASSES
from pac_model.error import errors
from tests.conftest import SCREENS
from tests.driving import Pointer, press, type_into
from tests.slides import assert_fit_to_project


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
            press(window, *command.keys.split()[:1])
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
            "chosen grip",
            "guess side",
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

    start = window.space.guessing.guess.handles(0)[-1, 0]
    x, y = target.centre if concept == "disc" else (0.5, 0.5)
    Pointer(window.stage).drag((x, y), (x + 0.05, y + 0.05))
    assert window.scene.target == target
    assert window.space.guessing.guess.handles(0)[-1, 0] == pytest.approx(start + 0.05)
    press(window, "V")
    mine = errors(window.scene, [window.space.guessing.guess])[0]
    assert float(window.board.contents.words.texts[0].split()[2]) == pytest.approx(
        mine, rel=0.01, abs=1e-9
    )
    assert "target" in window.run.scene.layers
    press(window, "Esc")
    assert window.scene == own
