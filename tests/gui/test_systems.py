"""What Windows, macOS and other keyboards do differently, by the events that Qt sends there."""

import os
import plistlib
import re
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFileOpenEvent, QKeyEvent, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pac_gui import shortcut
from pac_gui.export import encode
from pac_gui.window import app
from pac_gui.window.presenting.clicker import PLACES
from pac_gui.workspace import keyboard
from pac_gui.workspace.commands import COMMANDS
from pac_model import load, save
from tests.driving import PLAIN, Pointer, press

KEYPAD, PHASE = Qt.KeyboardModifier.KeypadModifier, Qt.ScrollPhase


def test_redirected_output_is_utf8_under_any_code_page():
    command = [sys.executable, "-m", "pac_gui", "run", "typical-person"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert "> ε = 0.1" in output.decode()


def test_a_launch_with_no_terminal_shows_its_complaint(qapp, answers, tmp_path, monkeypatch):
    from pac_gui.cli import main

    (tmp_path / "bad.toml").write_text("epsilon = ")
    answers.replies.append("Close")
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main([str(tmp_path / "bad.toml")]) == 2
    sys.stdout.close()
    assert "bad.toml" in answers.asked[0]


@pytest.mark.skipif(sys.platform != "win32", reason="run on Windows: it makes a link there")
def test_the_shortcut_on_windows_opens_no_console(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("APPDATA", str(tmp_path / "with spaces"))
    assert "Start Menu" in cli("shortcut")
    (link,) = tmp_path.rglob("*.lnk")
    assert b"pythonw.exe" in link.read_bytes()
    assert "-m pac_gui".encode("utf-16-le") in link.read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="run on Linux or macOS: it starts a shell script")
def test_the_application_on_a_mac_starts_from_a_path_with_spaces(tmp_path, monkeypatch):
    python = tmp_path / "Ann's own $things" / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$@"')
    python.chmod(0o755)
    with monkeypatch.context() as mac:
        mac.setenv("HOME", str(tmp_path))
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(sys, "executable", str(python))
        assert shortcut.add_to_menu() == shortcut.add_to_menu() == str(tmp_path / "Applications")
    contents = tmp_path / "Applications" / "PAC Lab.app" / "Contents"
    told = plistlib.loads((contents / "Info.plist").read_bytes())
    started = subprocess.check_output([contents / "MacOS" / told["CFBundleExecutable"]])
    assert started == b"-m pac_gui\n"
    with Image.open(contents / "Resources" / told["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS" and icon.width >= 256


def test_a_file_from_the_finder_opens(qapp, open_window, tmp_path, monkeypatch):
    save(scene := load("tall"), path := tmp_path / "from the Finder.toml")
    window = open_window()
    monkeypatch.setattr(app, "MainWindow", lambda *_: window)
    for name in ("gc.freeze", "signal.signal", "pac_gui.window.app.private_folder"):
        monkeypatch.setattr(name, lambda *_: None)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(qapp, "exec", lambda: qapp.sendEvent(qapp, QFileOpenEvent(str(path))))
    app.launch(window.scene, None, theme=None, present=False)
    assert window.scene == scene


@pytest.mark.parametrize(
    "keys", [[], ["Ctrl+B", "Ctrl+5", "Ctrl+6"], ["Ctrl+M"], ["Ctrl+E"], ["?"]]
)
def test_all_fits_1366_by_768_at_125_percent(open_window, keys):
    room = 614 - 48 - 32  # less the task bar and the title bar
    window = open_window("typical-person", size=(1092, room))
    press(window, *keys)
    QApplication.processEvents()
    shown = QApplication.activeModalWidget() or window
    assert shown.height() <= room and shown.width() <= 1092
    assert window.centralWidget().minimumSizeHint().height() <= window.centralWidget().height()


@pytest.mark.parametrize("size", [(64, 48), (2835, 2900), (3840, 2160)])
def test_an_mp4_names_its_colours_and_keeps_to_level_5_1(tmp_path, size):
    blue = np.array([0, 82, 158, 255], np.uint8)
    encode.mp4(iter([(np.tile(blue, (*size[::-1], 1)), 80)]), 80, tmp_path / "a.mp4")
    with av.open(str(tmp_path / "a.mp4")) as film:
        (frame,), codec = film.decode(video=0), film.streams.video[0].codec_context
        assert codec.level <= 51 and frame.height == min(size[1], 2304)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)
    assert frame.width / frame.height == pytest.approx(size[0] / size[1], abs=0.002)
    luma = 16 + 219 * (blue[:3] @ [0.2126, 0.7152, 0.0722]) / 255
    assert bytes(frame.planes[0])[0] == pytest.approx(luma, abs=1)


def test_a_macs_arrows_move_a_focused_slider_or_else_the_samples(window):
    QTest.keyClick(window.stage, Qt.Key.Key_Right, KEYPAD)
    slider = window.sidebar.epsilon.slider
    slider.setFocus()
    QTest.keyClick(slider, Qt.Key.Key_Right, KEYPAD)
    assert window.scene.epsilon > 0.1 and window.scene.m == 25


@pytest.mark.parametrize("opened", ["rectangle", "lesson-1-threshold"])
def test_a_macs_menus_show_keys_that_its_laptops_have(window, monkeypatch, opened):
    monkeypatch.setattr(keyboard, "MAC", True)
    window.files.open_built_in(opened)
    for keys in (command.keys_in(window.space) for command in COMMANDS):
        assert not {*keys} & {"Ctrl+M", "Ctrl+H", "Ctrl+.", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`"}
        assert not re.search(r"F\d|Home|End|Pg|Del|Ins", "".join(keys[:1]))


def test_a_hint_on_a_mac_shows_its_own_key(window, monkeypatch):
    monkeypatch.setattr(keyboard, "MAC", True)
    press(window, "Ctrl+G", "V")
    assert "⌘G plays again." in window.session.contents.words.texts[-1]


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("phase", [PHASE.ScrollUpdate, PHASE.NoScrollPhase])
def test_a_slow_swipe_adds_up_and_is_one_step_to_undo(window, way, phase, monkeypatch):
    monkeypatch.setattr("pac_gui.window.panels.stage_view.SWIPE_PAUSE", 60)
    press(window, "S")
    start, pointer = window.scene, Pointer(window.stage)
    for swipes in (1, 2):
        pointer.scroll(0.5, 0.5, 0, PHASE.ScrollBegin)
        for _ in range(120):
            pointer.scroll(0.5, 0.5, way / 120, phase)
        grown = window.scene.density[0].weight / start.density[0].weight
        assert grown == pytest.approx(1.2 ** (way * swipes), abs=0.005)
        assert len(window.space.sheet.undos) == swipes
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert window.scene == start


def test_a_pinch_zooms_about_the_fingers(window):
    at, kind = QPointF(*window.stage.frame.to_page(0.25, 0.5)), Qt.NativeGestureType
    pad = QPointingDevice.primaryPointingDevice()

    def pinch(by):
        event = QNativeGestureEvent(kind.ZoomNativeGesture, pad, 2, at, at, at, by, QPointF())
        QApplication.sendEvent(window.stage.viewport(), event)

    pinch(0.0005)
    assert window.scene.view
    pinch(1)
    assert window.scene.view.ranges[0] == pytest.approx((0.125, 0.625), abs=0.001)
    pinch(-0.6)
    assert not window.scene.view


def test_a_window_that_is_full_screen_presents_and_stays_so(window, monkeypatch):
    window.showFullScreen()
    monkeypatch.setattr(window, "showNormal", lambda: pytest.fail("a Mac would animate this"))
    window.present("laptop")
    assert window.space.presentation and window.isFullScreen()
    press(window, "Esc")
    assert not window.space.presentation and window.isFullScreen()


def test_a_late_report_of_our_own_leaving_does_not_end_a_presentation(window, qtbot):
    window.showFullScreen()
    window.present("old projector")
    window.setWindowState(Qt.WindowState.WindowNoState)
    qtbot.waitUntil(window.isFullScreen)
    assert window.space.presentation and window.screen().name() == "old projector"
    press(window, "Esc")
    assert not window.isFullScreen() and window.screen().name() == "laptop"


@pytest.mark.parametrize("was_full", [False, True])
def test_presenting_ends_when_something_else_leaves_full_screen(window, qtbot, was_full):
    if was_full:
        window.showFullScreen()
    window.present("laptop")
    window.showNormal()
    qtbot.waitUntil(lambda: not window.space.presentation)
    assert window.sidebar.isVisible() and not window.isFullScreen()


@pytest.mark.parametrize(("place", "typed"), [(0, ":"), (0, "ю"), (0, "ץ"), (1, "и"), (1, "נ")])
@pytest.mark.parametrize("opened", ["rectangle", "lesson-1-threshold"])
def test_a_clicker_blanks_the_screen_under_any_layout(window, opened, place, typed):
    window.files.open_built_in(opened)
    window.present("old projector")
    code, seen = PLACES[sys.platform][place], window.podium.presenter or window
    for blank in (True, False):
        key = QKeyEvent(QEvent.Type.KeyPress, ord(typed.upper()), PLAIN, code, code, 0, typed)
        QApplication.sendEvent(seen.focusWidget(), key)
        assert window.space.presentation.blank == blank


def test_a_panel_that_opens_below_the_foot_comes_into_view(open_window, qtbot):
    window = open_window("typical-person", size=(1092, 534))
    press(window, "Ctrl+5")
    chart = window.results.charts["failure"].viewport()
    qtbot.waitUntil(lambda: chart.visibleRegion().boundingRect().height() == chart.height())
