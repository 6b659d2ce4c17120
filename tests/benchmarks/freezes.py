"""The longest time for which the window takes no event, in the cases that could freeze it."""

import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from pac_gui.window.dialogs.table import TableDialog
from pac_model import Box, Points, Uniform, load
from tests.driving import Pointer, settle

from .timing import assorted, mark, ms
from .timing import rows as table
from .window import opened


@contextmanager
def heartbeat(name, rows):
    beats, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    yield
    QTest.qWait(5)
    timer.stop()
    longest = np.diff(beats).max()
    rows.append((name, ms(longest), ms(beats[-1] - beats[0]), mark(longest <= 0.1)))


def _table(window, folder, rows):
    path = Path(folder, "table.csv")
    values = np.random.default_rng(0).normal(100, 15, (10**6, 3))
    np.savetxt(path, values, "%.5f", ",", header="a,b,c", comments="")
    with heartbeat("open the import dialog on 1,000,000 rows", rows):
        window.files.open(path)
    dialog = window.findChild(TableDialog)
    with heartbeat("choose another column", rows):
        dialog.up.setCurrentIndex(3)
        dialog.read()
    with heartbeat("import them", rows):
        dialog.accept()
        QTest.qWait(100)
        window.look(m=100)
        settle(window)
    window.trigger("erase")
    with heartbeat("a stroke of the eraser", rows):
        (pointer := Pointer(window.stage)).press(90, 100)
        for step in range(10):
            pointer.move(90 + step, 100)
            QTest.qWait(12)
        pointer.release()
        settle(window)
    assert len(window.scene.density[0].weights) < 10**6
    with heartbeat("keep a copy for recovery", rows):
        QTest.qWait(3000)
    with heartbeat("save them", rows):
        window.files._write("rectangle", Path(folder, "scene.toml"))
    with heartbeat("open that file", rows):
        window.files.open(Path(folder, "scene.toml"))
        settle(window)


def longest_blocks():
    "The longest wait for an event, at 1920×1080, against a target of 100 ms"
    yield "what", "longest block", "time in all", "met"
    rows, scenes = [], assorted()
    for name in ("100 tilted bells", "100 intervals", "polygon, 30,000 rows", "disc, painted"):
        scene, words = scenes[name].replace(m=500), f"open Chance of failure, {name}"
        with opened(scene, all_panels=False) as window, heartbeat(words, rows):
            window.trigger("failure panel")
            settle(window)
    for name in ("threshold", "intervals", "disc", "halfplane"):
        scene = load(name).replace(m=500, density=(table(10**6, load(name).domain.dims),))
        with (
            opened(scene) as window,
            heartbeat(f"drag with all charts, {name}, 1,000,000 rows", rows),
        ):
            x, y = (*scene.target.handles(0)[:, 0], 0.5)[:2]
            (pointer := Pointer(window.stage)).press(x, y)
            for step in range(10):
                pointer.move(x, y, (5 * step, 0))
                QTest.qWait(12)
            pointer.release()
            QTest.qWait(2000)
    turns = np.random.default_rng(0).uniform(0, 2 * np.pi, 100_000)
    ring = Points.of(0.5 + 0.4 * np.array([np.cos(turns), np.sin(turns)]))
    middle = Box.of((0.49, 0.51), (0.49, 0.51))
    parts = ring, Uniform(middle, weight=0.01)
    scene = load("rectangle").replace(learner="loosest", target=middle, density=parts, m=100_000)
    words = "10 steps of `loosest`, with 100,000 points on a ring"
    with opened(scene, all_panels=False) as window, heartbeat(words, rows):
        for _ in range(10):
            window.trigger("step")
            QTest.qWait(40)
    scene, words = load("typical-person"), "go to m = 1,000,000"
    with opened(scene, all_panels=False) as window, heartbeat(words, rows):
        window.look(m=10**6)
        QTest.qWait(1000)
    with (
        opened(load("rectangle"), all_panels=False) as window,
        tempfile.TemporaryDirectory() as folder,
    ):
        _table(window, folder, rows)
    yield from rows
