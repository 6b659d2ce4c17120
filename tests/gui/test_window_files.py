"""Opening, saving, importing, exporting, and never losing work."""

import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from pac_gui.window.app import report_exceptions
from pac_gui.window.dialogs.export import ExportDialog
from pac_gui.window.dialogs.table import TableDialog
from pac_model import load, save
from tests.driving import LEFT, PLAIN, press


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))


def test_save_and_reopen(window, answers, tmp_path):
    answers.replies.append(tmp_path / "a.toml")
    press(window, "E", "Ctrl+S", "E", "Ctrl+S")
    saved = window.scene
    assert load(tmp_path / "a.toml") == saved
    assert not window.windowTitle().startswith("•")
    window.files.open_built_in("tall")
    window.menus.lists["Recent files"].aboutToShow.emit()
    window.menus.lists["Recent files"].actions()[0].trigger()
    assert window.scene == saved


def test_every_item_of_the_scenes_menu_opens(window):
    menu, titles = window.menus.lists["Scenes"], set()
    menu.aboutToShow.emit()
    for action in filter(lambda action: action.isEnabled(), menu.actions()):
        action.trigger()
        titles.add(window.scene.title)
        assert action.text().strip() == window.scene.title
    assert len(titles) > 20


def test_unsaved_changes_are_offered_for_saving(window, answers, tmp_path):
    save(load("typical-person"), tmp_path / "b.toml")
    press(window, "E")
    edited = window.scene
    # Cancel; then a save whose chooser is cancelled; then a save that fails.
    for replies in (["Cancel"], ["Save", None], ["Save", tmp_path / "nowhere" / "a.toml"]):
        answers.replies[:] = replies
        drop(window, tmp_path / "b.toml")
        assert window.scene == edited
    answers.replies[:] = ["Save", tmp_path / "a.toml"]
    drop(window, tmp_path / "b.toml")
    assert (load(tmp_path / "a.toml"), window.scene.title) == (edited, "The typical person")


def test_closing_asks_about_the_other_game_too_but_not_about_playing(window, answers):
    press(window, "E", "Ctrl+2", "End", "R", "T")
    answers.replies.append("Cancel")
    assert not window.close()
    assert answers.asked == ["Save the changes to “Learning a rectangle”?"]


def test_a_bad_file_is_explained(window, tmp_path):
    (tmp_path / "bad.toml").write_text("concept = 3")
    drop(window, tmp_path / "bad.toml")
    assert "bad.toml: concept must be one of" in window.banner.message.text()


def test_after_a_kill_the_scene_is_offered_back(open_window, answers, qtbot, tmp_path):
    first = open_window()
    answers.replies.append(tmp_path / "mine.toml")
    press(first, "Ctrl+S")
    answers.asked.clear()
    press(first, "E")
    qtbot.waitUntil(lambda: any((tmp_path / "home" / "recovery").glob("[!.]*.toml")))
    second = open_window()
    second.files.offer_recovery()
    assert not answers.asked  # the first is still running
    first.files.recovery._lock.unlock()
    answers.replies.append("Restore")
    second.files.offer_recovery()
    assert (second.scene, second.space.sheet.name) == (first.scene, "mine.toml")
    assert second.space.sheet.unsaved
    answers.replies.append("Discard")
    second.close()
    assert not list((tmp_path / "home" / "recovery").iterdir())


def test_the_window_and_theme_are_remembered(open_window):
    first = open_window(size=(1100, 720))
    press(first, "Ctrl+D", "Ctrl+5")
    first.close()
    second = open_window(size=None)
    assert (second.size().toTuple(), second.space.theme) == ((1100, 720), "dark")
    assert second.results.folds["failure"].is_open


@pytest.mark.parametrize(
    "damage",
    [
        b"\xff\x00[[[=\n",
        b'[General]\ntheme=7\ngeometry="\\"zz\\""\nrecent="[3, null]"\nscreen=a,b\n',
    ],
)
def test_damaged_settings_are_the_defaults(open_window, tmp_path, damage):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.ini").write_bytes(damage)
    window = open_window()
    assert (window.space.theme, window.files.recent()) == ("light", [])


def test_a_window_left_on_a_monitor_that_has_gone_comes_back(open_window):
    first = open_window()
    first.move(30_000, 30_000)
    first.close()
    assert QApplication.screenAt(open_window(size=None).geometry().center())


def test_an_unexpected_exception_is_logged_and_the_show_goes_on(window, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr("pac_gui.workspace.editing.beside", lambda *_: 1 / 0)
    report_exceptions(window, tmp_path / "errors.log")
    press(window, "Up", "Right")
    assert "ZeroDivisionError" in window.banner.message.text()
    assert "Traceback" in (tmp_path / "errors.log").read_text()
    assert window.scene.m == 25


def test_pasting_a_table(window):
    QApplication.clipboard().setText("name\theight (m)\tkg\nA\t1,7\t60\nB\t1,8\t\nC\t1,6\t70\n")
    press(window, "Ctrl+V")
    dialog = window.findChild(TableDialog)
    assert dialog.report.text() == "2 rows read; 1 left out for a missing value."
    dialog.across.setCurrentIndex(0)
    dialog.read()
    assert "Row 2, name: 'A' is not a number" in dialog.report.text()
    dialog.across.setCurrentIndex(1)
    dialog.read()
    dialog.accept()
    assert (window.scene.x_label, window.scene.y_label) == ("height (m)", "kg")
    assert window.scene.density[0].at.tolist() == [[1.7, 1.6], [60, 70]]
    assert window.space.sheet.unsaved


def test_one_pasted_column_stays_in_the_class_on_show(window):
    QApplication.clipboard().setText("kg\n" + "\n".join(map(str, range(101))))
    press(window, "Alt+3", "Ctrl+V")
    window.findChild(TableDialog).accept()
    assert (window.scene.concept, window.scene.target.ranges) == ("intervals", ((15, 85),))


def test_copy(window):
    press(window, "Ctrl+C")
    assert QApplication.clipboard().image().width() == 1800


def test_the_dialog_writes_the_same_bytes_as_the_command_and_remembers(
    window, answers, cli, qtbot, tmp_path
):
    press(window, "Ctrl+E")
    dialog = window.findChild(ExportDialog)
    dialog.combos["Theme"].setCurrentText("Print")
    dialog.layers["gaps"].setChecked(True)
    qtbot.waitUntil(
        lambda: dialog.preview.isEnabled() and not dialog.preview.pixmap().isNull(), timeout=60_000
    )
    answers.replies.append(tmp_path / "dialog.pdf")
    dialog.accept()
    qtbot.waitUntil(lambda: not window.findChild(ExportDialog), timeout=60_000)
    cli(
        "export",
        "rectangle",
        "-m",
        24,
        "--theme",
        "print",
        "--show",
        "gaps",
        "-o",
        tmp_path / "cli.pdf",
    )
    assert (tmp_path / "dialog.pdf").read_bytes() == (tmp_path / "cli.pdf").read_bytes()

    window.exports.ask_for_figure()
    dialog = window.findChild(ExportDialog)
    assert dialog.choice()[1].theme == "print"
    dialog.reject()
    drop(window, tmp_path / "dialog.pdf")
    assert "gaps" in window.scene.layers
    assert window.space.sheet.path is None  # Save must not write over the figure


def test_a_film_can_be_cancelled(open_window, answers, qtbot, tmp_path):
    window = open_window(m=2000)
    (tmp_path / "a.gif").write_text("mine")
    press(window, "Ctrl+E")
    dialog = window.findChild(ExportDialog)
    dialog.combos["Format"].setCurrentText("GIF")
    answers.replies.append(tmp_path / "a.gif")
    dialog.accept()
    qtbot.waitUntil(lambda: dialog.progress.value() > 0, timeout=60_000)
    dialog.reject()
    window.exports.worker.close()
    assert [path.read_text() for path in tmp_path.glob("*.gif")] == ["mine"]
    assert not list(tmp_path.glob(".*"))


def test_the_delimiter_and_the_header_row_can_be_corrected(window, cli, tmp_path):
    (tmp_path / "t.txt").write_text("10 20\n1,5 2,5\n3,5 4,5\n")
    window.files.open(tmp_path / "t.txt")
    dialog = window.findChild(TableDialog)
    dialog.delimiter.setCurrentText("Space")
    dialog.delimiter.activated.emit(4)
    dialog.header.setValue(1)
    dialog.accept()
    assert window.scene.density[0].at.tolist() == [[1.5, 3.5], [2.5, 4.5]]
    options = "--delimiter", "space", "--header-row", 1, "--x", 10, "--y", 20
    cli("import", tmp_path / "t.txt", *options, "-o", tmp_path / "s.toml")
    assert load(tmp_path / "s.toml") == window.scene
