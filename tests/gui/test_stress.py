"""A monkey and a soak. PAC_ACTIONS and PAC_FRAMES make them as long as you like."""

import gc
import os
import random
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from pac_gui.figures.text import share, verdict
from pac_gui.sources import catalogue, open_source
from pac_gui.window.dialogs import small
from pac_gui.window.dialogs.export import ExportDialog
from pac_gui.window.files import scenes
from pac_gui.window.widgets import NumberField
from pac_gui.workspace import modes
from pac_gui.workspace.commands import COMMANDS
from pac_gui.workspace.sheet import content
from pac_model import Gaussian, Points, Run, load, save, trials
from pac_model.concepts import CLASSES
from pac_model.guarantee import guarantee
from tests.driving import Pointer, press, settle, type_into

ACTIONS, ROUND = int(os.environ.get("PAC_ACTIONS", 900)), 300
FRAMES = int(os.environ.get("PAC_FRAMES", 400))
KEYS = [command for command in COMMANDS if command.name != "quit"]
# Each of these may start a process, so they come up less often.
COSTLY = {"export", "handout", "open learner", "new learner"}
TABLES = ["a,b\n1,2\n3,5\n2,9", "x;y\n1,5;2\n2,5;7", "7\n8\n11", "words alone", "", "a,b\n1,1"]
TYPED = ["0.05", "0,3", "1%", "0", "-1", "1e-9", "0.5", "7", "nan", "", "x", "3000", "1.7"]


class Person:
    """Answers questions at random, and picks from the files that the monkey has made."""

    def __init__(self, rng, folder):
        self.rng, self.folder = rng, folder
        folder.mkdir()
        (folder / "table.csv").write_text(TABLES[0])
        (folder / "broken.toml").write_text("epsilon = ")
        save(load("tall"), folder / "tall.toml")

    def ask(self, _parent, _question, *answers, **_):
        return self.rng.choice(answers)

    def choose_file(self, _parent, _title, _kinds, start, *, save):
        if save:
            return self.rng.choice([None, *(self.folder / f"{n}{start.suffix}" for n in range(3))])
        return self.rng.choice([None, *sorted(self.folder.glob("[!.]*"))])


def answer_dialog(dialog, window, rng):
    if isinstance(dialog, ExportDialog):
        for name in ("Figure", "Format", "Theme"):
            dialog.combos[name].setCurrentIndex(rng.randrange(dialog.combos[name].count()))
        rng.choice(list(dialog.layers.values())).click()
    box = dialog.findChild(QDialogButtonBox)
    if box and rng.random() < 0.7:
        box.button(QDialogButtonBox.StandardButton.Ok).click()
    patience = time.monotonic() + rng.choice([0, 3])  # so some are cancelled midway
    while window.exports.worker.busy and time.monotonic() < patience:
        QTest.qWait(20)
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    window.activateWindow()


def act(window, rng, pointer):
    def spot():
        (x0, y0), (x1, y1) = window.stage.frame.view.lo, window.stage.frame.view.hi
        x, y = x0 + rng.uniform(-0.1, 1.1) * (x1 - x0), y0 + rng.uniform(-0.1, 1.1) * (y1 - y0)
        return (
            (rng.choice(window.scene.target.handles(0)[0].tolist() or [x]), y)
            if rng.random() < 0.3
            else (x, y)
        )

    roll, command = rng.random(), rng.choice(KEYS)
    if command.name in COSTLY and rng.random() < 0.7:
        command = rng.choice(KEYS)
    if command.name == "paste":
        QApplication.clipboard().setText(rng.choice(TABLES))
    if roll < 0.3:
        press(window, *command.keys_in(window.space)[-1:])
    elif roll < 0.5:
        window.trigger(command.name)
    elif roll < 0.87:  # keys and menus come in the middle of drags too
        rng.choice([pointer.press, pointer.move, pointer.move, pointer.move])(*spot())
    elif roll < 0.91:
        pointer.release()
    elif roll < 0.93:
        pointer.scroll(*spot(), rng.choice([-9, -1, 1, 9]))
    elif roll < 0.935:
        pointer.double_click(*spot())
    elif roll < 0.945 and window.results.charts["runs"].frame:
        Pointer(window.results.charts["runs"]).drag((rng.uniform(0, 0.3), 1))
    elif roll < 0.96 and window.space.editing:
        window.editor.text.insertPlainText(
            rng.choice(["a ", "$x$", "\n- ", "$\\bad$", "{error}", "$$"])
        )
    elif roll < 0.97:
        if fields := [field for field in window.findChildren(NumberField) if field.isVisible()]:
            type_into(rng.choice(fields), rng.choice(TYPED))
    elif roll < 0.98:
        window.resize(rng.randrange(1024, 1500), rng.randrange(700, 1000))
    elif roll < 0.987:
        window.files.follow()
    elif roll < 0.99:
        window.files.open_built_in(rng.choice(list(catalogue("lessons"))))
    else:
        window.trigger(rng.choice(CLASSES))
    if dialog := QApplication.activeModalWidget():
        answer_dialog(dialog, window, rng)
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def assert_screen_is_true(window, rng):
    scene, results = window.space.shown, window.results
    if scene.slow:  # the window claims nothing of such a learner until it has reported
        if scene.own or rng.random() < 0.9:
            return
        settle(window)
        scene = window.space.shown
    fresh = Run(scene)
    if scene.slow:
        assert not fresh.size or window.run.error == fresh.error
    else:
        assert window.run.summary() == fresh.summary()
    if results.isVisible():
        assert results.verdict.isHidden() == (not fresh.size)
        if fresh.size:
            assert results.verdict.text() == f"error {verdict(fresh.error, scene.epsilon)}"
            counted = f"{fresh.mistakes:,} of {fresh.size:,}"
            told = f"Risk {share(fresh.risk)}:" if scene.noisy else counted
            assert told in results.details.text()
        assert float(window.sidebar.epsilon.field.text()) == pytest.approx(scene.epsilon)
        assert window.transport.timeline.bound == guarantee(scene).sample_size
        assert int(window.transport.m.text()) == scene.m
    if (many := window.background.many) and scene.m < 5000 and rng.random() < 0.1:
        assert (
            many.scene.m == scene.m
            or window.space.playing
            or (window.space.teaching and window.space.teaching.frames)
        )
        first = many.errors[:5]
        again = trials(scene.replace(m=many.scene.m), len(first)).errors
        assert first == pytest.approx(again, abs=1e-12)


@pytest.mark.parametrize("seed", range(-(-ACTIONS // ROUND)))
def test_monkey(open_window, monkeypatch, tmp_path, seed):
    monkeypatch.setattr(scenes, "POLL_MS", 10**8)  # following files is an action of its own here
    rng = random.Random(seed)
    person = Person(rng, tmp_path / "files")
    window = open_window(rng.choice(list(catalogue("scenes"))))
    pointer, starts = Pointer(window.stage), {}
    with monkeypatch.context() as patch:
        patch.setattr(small, "ask", person.ask)
        patch.setattr(small, "choose_file", person.choose_file)
        for _ in range(ROUND):
            starts |= {n: s.scene for n, s in window.space.sheets.items() if not s.undos}
            act(window, rng, pointer)
            assert_screen_is_true(window, rng)
            if window.scene.m > 20_000:  # or most of the time would go to the checks
                window.look(m=100)
    press(window, *["Esc"] * 3)
    for concept, sheet in window.space.sheets.items():
        start = starts[concept] if sheet.undos else sheet.scene
        window.session.taking(modes.explore)(concept)
        while window.space.sheet.undos:
            window.trigger("undo")
        assert content(window.scene) == content(start)
    for path in person.folder.glob("[0-9].toml"):
        assert open_source(path)


def resident_megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


@pytest.mark.skipif(
    not Path("/proc/self/statm").exists(), reason="run on Linux: it reads memory figures there"
)
def test_playing_in_a_loop_leaks_nothing(open_window):
    window, counts = open_window("typical-person"), []
    press(window, "Ctrl+5")
    for frames in (400, FRAMES):
        for frame in range(frames):
            window.look(m=frame % 200, run=frame // 200)
            QApplication.processEvents()
        counts.append(
            (resident_megabytes(), len(QApplication.allWidgets()), threading.active_count())
        )
    print(f"megabytes, widgets and threads, before and after {FRAMES:,} frames: {counts}")
    assert counts[1][0] - counts[0][0] < 15
    assert counts[1][1:] == counts[0][1:]


@pytest.mark.parametrize("keys", [["S", "M"], ["S", "Ctrl+Right"], ["A", "K"], ["X", "K"]], ids=str)
def test_a_step_of_undo_does_not_keep_a_copy_of_a_table(open_window, keys):
    rows = Points.of(np.random.default_rng(0).random((2, 30_000)), from_table=True)
    bell = () if "M" in keys else (Gaussian((0.1, 0.5), (0.1, 0.1)),)
    window, kept = open_window(density=(*bell, rows)), []
    press(window, "Ctrl+4", keys[0])
    tracemalloc.start()
    for _ in range(2):  # the first round fills the caches
        for _ in range(20):
            press(window, *["Ctrl+Up" if kept else "Ctrl+Left"] * ("K" in keys), keys[1])
        gc.collect()
        kept.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert len(window.space.sheet.undos) > 35
    assert (kept[1] - kept[0]) / 20 < 100_000
