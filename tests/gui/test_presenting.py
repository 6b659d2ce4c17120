"""Presenting a lesson: its keys, two displays, the pen, and where it was left."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pac_gui.lessons.lesson import Place
from tests.driving import LEFT, NONE, PLAIN, Pointer, press, type_into


@pytest.fixture
def shown(window, qtbot):
    """Lesson 2 on the old projector, with the presenter's view on the laptop."""
    window.files.open_built_in("lesson-2-rectangle")
    window.trigger("motion")
    press(window, "F5")
    qtbot.waitUntil(
        lambda: window.podium.presenter.isActiveWindow() and window.board.width() == 1024
    )
    return window


def place(window):
    return window.space.book.place


@pytest.mark.parametrize(
    ("on", "back"),
    [
        ("Right", "Left"),
        ("Down", "Up"),
        ("Space", "Backspace"),
        ("PgDown", "PgUp"),
        ("Return", "Left"),
    ],
)
def test_keys_mean_what_they_do_in_other_slide_programs(shown, on, back):
    for window in (shown, shown.podium.presenter):
        press(window, on)
        assert (place(shown), shown.scene.m) == ((1, 0), 0)
        press(window, back)
        assert place(shown) == (0, 0)


def test_jumping_and_stepping_samples(shown, qtbot):
    layers, lesson = shown.space.book.lesson.click(Place(11)).scene.layers, shown.space.book.lesson
    press(shown, "1", "2")
    assert "12" in shown.board.contents.footer
    press(shown, "Return")
    assert (place(shown), shown.scene.layers) == ((11, 0), layers)
    m = shown.scene.m
    press(shown, "+", "=", "-", "Alt+1")
    assert (shown.scene.m, shown.scene.layers) == (m + 1, layers - {"density"})
    press(shown, "7", "Esc", "End")
    assert (place(shown), bool(shown.space.presentation)) == (lesson.places[-1], True)
    press(shown, "Home")
    assert place(shown) == (0, 0)
    press(shown, "9", "9", "9", "Enter", "C")
    assert place(shown) == (len(lesson.slides) - 1, 0)
    press(shown, "Home")
    with qtbot.waitActive(shown):
        shown.activateWindow()
    type_into(shown.quick_bar.epsilon.field, "0.3")
    assert (place(shown), shown.scene.epsilon) == ((0, 0), 0.3)
    press(shown, "Esc", "Esc", "Right")
    assert (shown.space.teaching, shown.scene.m) == (None, 25)


def test_an_action_plays_by_itself_and_going_back_restores_the_slide(shown, qtbot):
    press(shown, "Right")
    start = shown.scene
    Pointer(shown.stage).drag((1.75, 75), (1.8, 100))
    dragged = shown.scene.target
    press(shown, "Right")
    qtbot.waitUntil(lambda: shown.scene.m > 2)
    press(shown, "Right", "Right")
    assert (place(shown), shown.scene.m, shown.scene.target) == ((1, 2), 50, dragged)
    assert dragged != start.target
    press(shown, "Left", "Left")
    assert shown.scene == start


def test_the_laptop_has_the_notes_the_next_click_and_a_clock(shown, qtbot):
    presenter, lesson = shown.podium.presenter, shown.space.book.lesson
    assert (shown.screen().name(), presenter.screen().name()) == ("old projector", "laptop")
    press(presenter, "8", "Return")
    notes = lesson.click(Place(7)).notes
    assert presenter.notes.toPlainText() == notes
    assert presenter.board.accessibleDescription() == shown.board.accessibleDescription()
    assert notes not in shown.board.accessibleDescription()
    assert presenter.board.width() / presenter.board.height() == pytest.approx(4 / 3, abs=0.01)
    qtbot.waitUntil(lambda: "These are the" in presenter.preview.accessibleDescription())
    assert "These are the" not in shown.board.accessibleDescription()
    assert presenter.clock.text().startswith("0:0")
    for stage, other in (
        (presenter.board.stage, shown.stage),
        (shown.stage, presenter.board.stage),
    ):
        before = shown.scene.target
        Pointer(stage).drag((0.5, 0.5), (0.55, 0.5))
        assert shown.scene.target.lo[0] == pytest.approx(before.lo[0] + 0.05)
        assert other.figure.description == stage.figure.description
    press(presenter, "B")
    assert shown.full_screen.blank.isVisible() and presenter.board.isVisible()
    shown.tell("a message")
    assert presenter.banner.isVisible() and not shown.banner.isVisible()


def point(ink, kind, x, y, held=LEFT):
    at = QPointF(x * ink.width(), y * ink.height())
    QApplication.sendEvent(ink, QMouseEvent(kind, at, ink.mapToGlobal(at), held, held, PLAIN))


def colour(board, x, y):
    return board.grab().toImage().pixelColor(round(x * board.width()), round(y * board.height()))


def test_the_pen_and_the_spotlight_show_in_the_hall_and_outlast_unplugging(shown, qapp):
    ink = shown.podium.presenter.board.ink
    press(shown, "Right", "Ctrl+P")
    scene = shown.scene
    point(ink, QEvent.Type.MouseButtonPress, 0.2, 0.93)
    point(ink, QEvent.Type.MouseMove, 0.4, 0.93)
    assert colour(shown.board, 0.3, 0.93).green() < 100
    press(shown, "Left")
    assert colour(shown.board, 0.3, 0.93).green() == 255
    press(shown, "Right", "Q")
    point(ink, QEvent.Type.MouseMove, 0.7, 0.05, NONE)
    assert colour(shown.board, 0.7, 0.01).red() == 255 > 150 > colour(shown.board, 0.2, 0.01).red()
    watch = shown.podium._watch
    watch._started -= 600
    qapp.screenRemoved.emit(shown.screen())
    assert not (shown.isFullScreen() or shown.podium.presenter)
    assert (place(shown), shown.scene) == ((1, 0), scene)
    shown.trigger("present")
    assert shown.podium.presenter.clock.text().startswith("10:")
    assert len(shown.space.strokes) == 1
    shown.trigger("erase ink")
    assert shown.board.ink.isHidden()


@pytest.mark.parametrize("displays", [1, 2])
def test_the_overview_shows_every_slide_and_jumps(window, qtbot, monkeypatch, displays):
    screens = QGuiApplication.screens()[:displays]
    monkeypatch.setattr(QGuiApplication, "screens", lambda: screens)
    window.files.open_built_in("lesson-4-broken")
    press(window, "F5")
    near = window.podium.presenter or window
    qtbot.waitUntil(near.isActiveWindow)
    press(near, "O")
    assert near.overview.isVisible() and window.overview.isVisible() == (displays == 1)
    qtbot.waitUntil(lambda: not near.overview.busy, timeout=60_000)
    icons = [
        near.overview.item(n).icon().pixmap(200).toImage() for n in range(near.overview.count())
    ]
    assert len({bytes(icon.constBits()) for icon in icons}) == len(window.space.book.lesson.slides)
    press(near, "Right", "Right", "Return")
    assert (place(window), near.overview.isVisible()) == ((2, 0), False)
    press(near, "O")
    middle = near.overview.visualItemRect(near.overview.item(4)).center()
    QTest.mouseClick(near.overview.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(middle))
    press(near, "O", "Esc")
    assert (place(window), bool(window.space.presentation)) == ((4, 0), True)


def test_a_lesson_reopens_where_it_was_left(shown, open_window):
    press(shown, "8", "Return", "Right")
    shown.files.open_built_in("lesson-1-threshold")
    assert place(shown) == (0, 0)
    shown.files.open_built_in("lesson-2-rectangle")
    assert place(shown) == (7, 1)
    shown.close()
    later = open_window()
    later.files.open_built_in("lesson-2-rectangle")
    assert (place(later), later.scene) == ((7, 1), shown.scene)


def test_the_screen_is_kept_awake_just_while_presenting(window, monkeypatch):
    import wakepy

    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")
    press(window, "F5")
    assert (wakepy.current_mode().name, wakepy.current_mode().active) == ("keep.presenting", True)
    window.trigger("leave")
    assert not wakepy.modecount()
