"""The window, timed from an event until everything it changed has been painted."""

import gc
import itertools
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pac_gui.figures.shattering import on_stage
from pac_gui.window.app import application
from pac_gui.workspace import teaching
from pac_model import Box, load
from pac_model.concepts import CLASSES
from pac_model.densities.presets import presets
from pac_model.files.scene_file import built_in
from pac_model.scene import LAYERS
from tests.driving import Pointer, Window, settle

from . import alternatives
from .timing import assorted, mark, median, ms, rows


@contextmanager
def opened(scene, size=(1920, 1080)):
    application()
    with tempfile.TemporaryDirectory() as home:
        window = Window(scene, None, Path(home))
        window.trigger("failure panel")
        window.resize(*size)
        window.show()
        QTest.qWait(150)
        gc.collect()
        gc.freeze()  # as the real start does
        yield window
        gc.unfreeze()
        window.files.release_all = lambda: True
        window.close()
        window.deleteLater()
        QTest.qWait(10)


def drag_time(window, start=None, frames=40):
    """The median frame while the pointer, from the target by default, moves a pixel at a time."""
    scene, pointer, steps = window.scene, Pointer(window.stage), itertools.count(1)
    x, y = start or (*scene.target.outline()[0].mean(axis=1).tolist(), 0.5)[:2]
    x = x if np.isfinite(x) else scene.target.lo[0]
    width = window.stage.frame.view.size[0]
    pointer.press(x, y)

    def frame():
        pointer.move(x + 0.002 * width * next(steps), y)
        QApplication.processEvents()

    seconds = median(frame, frames)
    pointer.release()
    assert window.scene != scene
    return seconds


def play_time(window, samples=1):
    def frame():
        window.look(m=window.scene.m + samples)
        QApplication.processEvents()

    return median(frame, 30)


def _alternative_time(make, window, frames):
    heat = window.scene.mixture.heights(window.scene.domain, 256)
    widget, frame = make(window.run.points, heat, window.stage.size().toTuple())
    widget.show()
    QTest.qWait(100)
    steps = itertools.count()
    seconds = median(lambda: frame(next(steps)), frames)
    widget.close()
    return seconds


def drag_against_alternatives():
    "Dragging R at 1920×1080"
    yield "samples", "PAC Lab", "pyqtgraph scatter", "matplotlib, blitted", "ratio", "target", "met"
    for m, target in ((10_000, 2), (100_000, 10), (1_000_000, 30)):
        with opened(load("rectangle").replace(m=m)) as window:
            ours = drag_time(window)
            window.session.background.stop()
            makers = alternatives.with_pyqtgraph, alternatives.with_matplotlib
            theirs = [_alternative_time(make, window, 3 if m > 10**5 else 15) for make in makers]
        ratio = min(theirs) / ours
        yield (
            f"{m:,}",
            ms(ours),
            *map(ms, theirs),
            f"{ratio:.1f}×",
            f"{target}×",
            mark(ratio >= target),
        )


def _within(name, seconds, limit):
    return name, ms(seconds), ms(limit), mark(seconds <= limit)


def targets():
    "Other targets in the window, at 1920×1080"
    yield "what", "time", "target", "met"
    default, frame, times = load("rectangle").replace(m=2000), 1 / 60, {}
    for concept in ("rectangle", "threshold"):
        for name, parts in presets(load(concept).domain).items():
            with opened(load(concept).replace(m=2000, density=parts)) as window:
                times[f"{concept}, {name}"] = drag_time(window)
    for name in ("typical-person", "tall", "distorted", "point-masses", "thin-cross", "two-spikes"):
        with opened(load(name).replace(m=2000)) as window:
            times[name] = drag_time(window)
    slowest = max(times, key=times.get)
    yield _within(f"drag, 2,000 samples, slowest density ({slowest})", times[slowest], frame)
    for tool, start in (("shape", (0.45, 0.52)), ("paint", (0.3, 0.3))):
        with opened(
            default.replace(
                density=presets(default.domain)["Tilted"] if tool == "paint" else default.density
            )
        ) as window:
            window.trigger(tool)
            yield _within(f"{tool}, 2,000 samples", drag_time(window, start), frame)
    for count, limit in ((100_000, 1 / 30), (1_000_000, 0.1)):
        with opened(default.replace(density=(rows(count),))) as window:
            yield _within(f"drag on a table of {count:,} rows", drag_time(window), limit)
    for m in (5000, 900_000):
        with opened(default.replace(m=m)) as window:
            window.session.set(playing=True)
            window.clock._player.start(10**6)  # the frames are driven from here
            yield _within(
                f"playback, 1,600 new samples after {m:,}", play_time(window, 1600), frame
            )
    with opened(default.replace(m=88)) as window:

        def change():
            window.session.edit(seed=window.scene.seed + 1)
            settle(window)

        yield _within("both panels after a change", median(change), 0.2)


def each_class():
    "Dragging each class at 1920×1080, on the slowest of its ready-made densities"
    yield "class", "2,000 samples", "target", "met", "100,000 samples", "target", "met"
    for name in CLASSES:
        cells = [name]
        for m, limit in ((2000, 1 / 60), (100_000, 1 / 30)):
            with opened(load(name).replace(m=m)) as window:
                times = []
                for parts in window.scene.presets.values():
                    window.session.edit(density=parts, target=load(name).target)
                    times.append(drag_time(window, frames=20))
            cells += _within("", max(times), limit)[1:]
        yield cells


def noise_and_shattering():
    "Dragging with fewest mistakes, at 10% flips, and dragging a point to shatter, at 1920×1080"
    yield "what", "time", "target", "met"
    sizes = [(name, 2000) for name in ("threshold", "three-intervals", "disc")]
    sizes += [(name, m) for m in (200, 5000) for name in ("rectangle", "halfplane")]
    for name, m in sizes:
        scene = load(name).replace(learner="erm", m=m, noise_positive=0.1, noise_negative=0.1)
        with opened(scene) as window:
            yield _within(
                f"{name}, m = {m:,}" + ", catching up" * scene.slow, drag_time(window), 1 / 60
            )
    for count, limit in ((6, 1 / 60), (12, 1 / 15)):
        times = {}
        for name in CLASSES:
            scene = load(name).replace(k=3 if name == "intervals" else None)
            turns = np.arange(count) * 2 * np.pi / count + 0.2
            placed = (0.5 + 0.35 * np.array([np.cos(turns), np.sin(turns)]))[: scene.domain.dims]
            with opened(scene.replace(placed=placed.T, labelling="+-" * (count // 2))) as window:
                times[name] = drag_time(window, on_stage(placed)[:, 2].tolist())
        slowest = max(times, key=times.get)
        yield _within(f"{count} points, slowest class ({slowest})", times[slowest], limit)


def _painted(act):
    start = time.perf_counter()
    act()
    QApplication.processEvents()
    return time.perf_counter() - start


def _walk(window, name):
    """The time to the first frame of each click, and for each click that moves, to each frame."""
    window.files.open_built_in(name)
    window.trigger("first")
    settle(window)
    clicks, moving = [], []
    for _ in window.space.book.lesson.places[1:]:
        clicks.append(_painted(partial(window.trigger, "forward")))
        for timer in window.clock.findChildren(QTimer):
            timer.blockSignals(True)  # the frames are driven from here
        frames = []
        while window.space.teaching.motion:
            frames.append(_painted(partial(window.session.taking(teaching.move), 1 / 60)))
        while window.space.teaching.frames:
            frames.append(_painted(partial(window.session.apply, teaching.next_frame)))
        moving += [frames] * (len(frames) > 5)
        QTest.qWait(120)
        settle(window)
    return clicks, moving


def lessons():
    "Every click of every lesson, presented at 1920×1080"
    yield "what", "time", "target", "met"
    with opened(load("rectangle")) as window:
        window.present("")
        QTest.qWait(300)
        window.setGeometry(0, 0, 1920, 1080)
        walks = [_walk(window, name) for name in built_in("lessons")]
        assert window.board.size().toTuple() == (1920, 1080)
    clicks, moving = ([each for walk in walks for each in walk[n]] for n in range(2))
    yield _within(f"a click's first frame, median of {len(clicks)}", np.median(clicks), 0.05)
    yield _within("a click's first frame, slowest", max(clicks), 0.05)
    usual = [np.median(frames) for frames in moving]
    yield _within(f"a frame of motion, median of {len(usual)} clicks", np.median(usual), 1 / 60)
    yield _within("a frame of motion, in the slowest click", max(usual), 1 / 60)
    frames = np.concatenate(moving)
    yield _within(
        f"a frame of motion, 99th percentile of {len(frames):,}", np.quantile(frames, 0.99), 1 / 60
    )


def sweep():
    "The window on other inputs, with all panels open"
    yield "scene", "drag, m = 500", "drag, m = 200,000", "step, m = 500", "panels, m = 500"
    default = load("rectangle")
    scenes = assorted() | {
        "every layer": default.replace(layers=frozenset(LAYERS)),
        "zoomed in": default.replace(view=Box((0.45, 0.45), (0.55, 0.55))),
        "3840×2160": default,
    }
    for name, scene in scenes.items():
        with opened(scene.replace(m=500), (3840, 2160) if "×" in name else (1920, 1080)) as window:
            small = drag_time(window, frames=10)
            start = time.perf_counter()
            settle(window)
            panels, step = time.perf_counter() - start, play_time(window)
            window.look(m=200_000)
            yield name, ms(small), ms(drag_time(window, frames=10)), ms(step), ms(panels)
