"""Controls, playback and the background panels."""

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
)

from pac_gui.figures.marks import Dots
from pac_gui.workspace.commands import COMMANDS
from pac_gui.workspace.state import MODES
from pac_model import trials
from tests.driving import Pointer, press, settle, type_into
from tests.pictures import screenshot
from tests.scenes import AWKWARD, TIMESTAMPS


def roles(window):
    return {getattr(mark, "role", "samples") for mark in window.stage.figure.marks}


@pytest.mark.parametrize("mode", sorted(MODES))
def test_no_two_commands_share_a_key_in_one_mode(qapp, mode):
    own = [command for command in COMMANDS if mode in command.modes]
    typed = [c.on_slides if mode == "teaching" and c.on_slides is not None else c.keys for c in own]
    keys = [QKeySequence(each).toString() for each in " ".join(typed).split()]
    assert all(command.keys or command.on_slides for command in COMMANDS)
    assert all(keys)
    assert len(set(keys)) == len(keys)


def test_space_plays_to_the_bound_and_adds_nothing_to_undo_or_save(open_window, qtbot):
    window = open_window()
    assert "Press Space" in window.tool_bar.hint.words
    press(window, *["Up"] * 9, "Space")
    assert window.space.speed == 100_000
    qtbot.waitUntil(lambda: not window.space.playing)
    assert window.scene.m == 88
    press(window, "Right", "PgDown", "Left", "R")
    assert (window.scene.m, window.scene.run) == (89, 1)
    press(window, "Home", "Left")
    assert window.scene.m == 0
    assert not (window.space.sheet.undos or window.space.sheet.unsaved)


def test_undo_leaves_playback_where_it_is(window):
    press(window, "E", "End", "Ctrl+Z")
    assert (window.scene.epsilon, window.scene.m) == (0.2, 117)


def test_the_timeline_scrubs_and_marks_the_bound(window):
    timeline = window.transport.timeline
    spot = timeline.rect().center()
    spot.setX(round(timeline.x_of(70)))
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=spot)
    assert (window.scene.m, timeline.caption) == (70, "bound 88")


def test_a_bound_past_the_limit_is_shown_but_not_played_to(window):
    type_into(window.sidebar.epsilon.field, "0.00001")
    press(window, "End", "Ctrl+5")
    settle(window)
    assert window.scene.m == 24
    assert "1,752,811" in window.sidebar.bound.text()
    assert "past the limit" in window.results.needed.text()


@pytest.mark.parametrize("locale", ["de_DE", "en_US"])
@pytest.mark.parametrize("typed", ["0.05", "0,05", "5%"])
def test_typing_in_any_locale(window, typed, locale):
    window.setLocale(QLocale(locale))
    type_into(window.sidebar.epsilon.field, typed)
    assert window.scene.epsilon == 0.05
    assert "351" in window.sidebar.bound.text()


def test_a_slider_drag_is_one_undo_step(window):
    slider = window.sidebar.delta.slider
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=slider.rect().center())
    QTest.mouseMove(slider, QPoint(1, 5))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert (window.scene.delta, len(window.space.sheet.undos)) == (0.001, 1)


@pytest.mark.parametrize("concept", ["rectangle", "threshold"])
def test_six_densities_by_thumbnail(open_window, concept):
    window, seen = open_window(concept), set()
    for thumb in window.sidebar.thumbnails:
        thumb.click()
        seen.add(window.scene.density)
        assert [each.isChecked() for each in window.sidebar.thumbnails].count(True) == 1
    assert len(seen) == 6


def test_each_game_keeps_its_own_scene(window):
    press(window, "E", "Ctrl+2")
    assert window.scene.concept == "threshold"
    press(window, "Ctrl+1")
    assert (window.scene.epsilon, window.scene.m) == (0.15, 24)


def test_what_the_learner_sees(window):
    press(window, "L")
    assert roles(window) == {"samples", "hypothesis", "newest", "placed"}
    assert not window.stage.figure.backdrop
    press(window, "L")
    assert "target" in roles(window)


def test_test_it_marks_the_wrong_points_beside_the_exact_error(window):
    press(window, "T")
    counts = {m.role: m.points.shape[1] for m in window.stage.figure.marks if isinstance(m, Dots)}
    assert counts["test wrong"] + counts["test right"] == 1000
    assert counts["test wrong"] / 1000 == pytest.approx(window.run.error, abs=0.05)
    assert any("exact error" in label.text for label in window.stage.figure.labels)


def test_panels_follow_the_scene_and_never_pass_off_a_stale_result(window):
    press(window, "Ctrl+5")
    settle(window)
    assert window.results.needed.text() == "Samples needed: 35 here, 37 at worst, 88 by the proof."
    Pointer(window.stage).drag((0.8, 0.5), (0.5, 0.5))
    for name in ("runs", "failure"):
        assert not window.results.charts[name].faded
    assert window.background.failure.scene.target == window.scene.target
    many = window.background.many
    assert many.errors.tolist() == trials(window.scene, many.runs).errors.tolist()
    window.look(m=100_000)
    assert window.results.charts["runs"].faded and not window.background.many
    assert window.results.share.text() == "Updating…"
    window.look(m=24)
    settle(window)
    assert not window.results.charts["runs"].faded
    assert window.background.many.errors.tolist() == trials(window.scene).errors.tolist()


def test_playback_and_new_runs_restart_nothing(window):
    press(window, "Ctrl+5")
    settle(window)
    jobs = window.session.background._jobs
    replay, failure = jobs._replay, window.background.failure
    press(window, "Right", "R", "End")
    settle(window)
    assert jobs._replay is replay
    assert window.background.failure is failure
    assert window.background.many.scene.m == 88


def test_failed_and_worst_runs_from_the_keyboard_even_with_the_panel_folded(window):
    press(window, "Ctrl+4", "W")
    settle(window)
    assert window.run.error == trials(window.scene).errors.max()
    before = window.scene.run
    press(window, "F")
    settle(window)
    assert window.run.failed
    assert window.scene.run != before
    press(window, "End", "F")
    settle(window)
    assert "None of these 1,000 runs" in window.banner.message.text()


def test_an_inconsistent_sample_is_reported_under_a_test_density_too(open_window):
    window = open_window("hole", size=(1024, 700))
    press(window, "Ctrl+T")
    details = window.results.details
    assert details.text().startswith("No rectangle fits: ")
    assert "Error under the training density: 0." in details.text()
    assert details.heightForWidth(details.width()) <= details.height()


def test_the_layer_of_a_hundred_runs(window):
    press(window, "0")
    settle(window)
    (faint,) = (m for m in window.stage.figure.marks if getattr(m, "role", "") == "other runs")
    assert len(faint.rings) == 100


def test_closing_in_the_middle_of_a_million_runs(window, qtbot):
    window.look(m=5000)
    press(window, *["Ctrl+R"] * 3)
    qtbot.waitUntil(lambda: window.background.many is not None)
    assert window.background.many.runs < window.space.runs == 1_000_000
    assert window.close()
    assert not window.session.busy


def test_users_text_stays_text(window):
    press(window, "F2")
    dialog = window.findChild(QDialog)
    for field in dialog.findChildren(QLineEdit):
        field.setText(AWKWARD)
    dialog.accept()
    assert [caption.text for caption in window.stage.frame.captions] == [AWKWARD] * 3
    assert AWKWARD in window.windowTitle()
    window.tell(AWKWARD)
    assert window.banner.message.textFormat() == Qt.TextFormat.PlainText


@pytest.mark.parametrize("concept", ["rectangle", "threshold"])
def test_nothing_is_cut_off_in_the_smallest_window(open_window, concept):
    window = open_window(concept, size=(1024, 700), m=24)
    press(window, "Ctrl+5", "Ctrl+B", "Ctrl+6", "S")
    settle(window)
    assert window.size().toTuple() == (1024, 700)
    assert window.sidebar.widget().width() <= window.sidebar.viewport().width()
    for label in (window.results.details, window.results.share, window.results.needed):
        assert label.heightForWidth(label.width()) <= label.height()
    for part in (window.top_bar, window.transport, window.tool_bar, window.results):
        assert part.minimumSizeHint().boundedTo(part.size()) == part.minimumSizeHint()


def test_controls_are_named_and_reached_by_tab(window):
    press(window, "Ctrl+5", "Ctrl+B", "Ctrl+6")
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
    controls = {
        c for kind in kinds for c in window.findChildren(kind) if c.isVisible() and c.isEnabled()
    }
    reached = set()
    for _ in range(120):
        press(window, "Tab")
        reached.add(QApplication.focusWidget())
    assert controls <= reached
    assert all(c.accessibleName() or c.text() for c in controls)
    assert "24 samples" in window.stage.accessibleDescription()


def test_the_stage_is_ringed_only_while_tab_has_brought_the_keys_there(window):
    def corner():
        return screenshot(window.stage).getpixel((window.stage.width() - 1, 30))

    plain = corner()
    for leave in (window.sidebar.epsilon.field.setFocus, lambda: window.resize(1300, 700)):
        window.stage.clearFocus()
        window.stage.setFocus(Qt.FocusReason.TabFocusReason)
        assert corner() != plain
        leave()
        QApplication.processEvents()
        assert corner() == plain


def test_the_axes_are_numbered_anew_after_a_zoom(window):
    def under_frame():
        left, bottom = window.stage.frame.box.lo[0], window.stage.frame.box.hi[1]
        return screenshot(window.stage).crop((left + 40, bottom + 12, left + 300, bottom + 30))

    before = under_frame()
    press(window, "Z")
    assert under_frame() != before and len(before.getcolors(10_000)) > 10


def test_letters_stay_commands_when_the_stage_gives_way_to_a_chart(window):
    press(window, "G", "E")
    assert window.scene.epsilon == 0.15


def test_a_number_typed_but_not_entered_counts_before_the_next_command(window):
    field = window.sidebar.epsilon.field
    field.setFocus()
    field.setText("0.3")
    press(window, "Ctrl+2", "Ctrl+1")
    assert (window.scene.epsilon, window.space.sheets["threshold"].scene.epsilon) == (0.3, 0.1)


def test_a_focused_control_keeps_its_own_keys(window):
    window.sidebar.thumbnails[0].setFocus()
    press(window, "Space")
    window.sidebar.epsilon.slider.setFocus()
    press(window, "Right")
    assert not window.space.playing
    assert (window.scene.m, window.scene.epsilon, window.scene.density[0].kind) == (24, 0.22, "box")


def test_coordinates_suit_a_domain_far_from_zero(open_window):
    window = open_window(TIMESTAMPS)
    assert [field.text() for field in window.sidebar.target[:2]] == ["1700000500.25", "1700002400"]
    assert "R at 1700000500 to 1700002400 by 0.25 to" in window.stage.accessibleDescription()
    assert window.stage.frame.x_ticks[1][1] == "1,700,001,000"
    press(window, "Z", "Z", "Z")
    assert window.scene.view.size == pytest.approx((375, 0.125))


def test_the_chosen_row_of_a_drop_down_can_be_read(window):
    combo = window.sidebar.learners.choice
    combo.showPopup()
    row = combo.view().visualRect(combo.view().currentIndex())
    behind = (
        combo.view().viewport().grab(row).toImage().pixelColor(row.width() - 9, row.height() // 2)
    )
    combo.hidePopup()
    assert behind == window.palette().highlight().color()
