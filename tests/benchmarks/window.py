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
from .timing import assorted, comb, in_turns, mark, median, ms, rows

IDLE = 0.012


@contextmanager
def opened(scene, size=(1920, 1080), *, all_panels=True):
    application()
    with tempfile.TemporaryDirectory() as home:
        window = Window(scene, None, Path(home))
        if all_panels:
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


def by_hand(frame, frames):
    """The median time of a frame, when each is followed by the rest that a hand would give it."""
    times = []
    for step in range(frames + 1):
        start = time.perf_counter()
        frame(abs((step + 11) % 20 - 10) + step / 37)  # to and fro, but never to the same place
        times.append(time.perf_counter() - start)
        time.sleep(IDLE)
    return float(np.median(times[1:]))


def drag_time(window, start=None, frames=40):
    """The median frame while the pointer, from the target by default, moves 5 pixels at a time."""
    scene, pointer = window.scene, Pointer(window.stage)
    x, y = start or (*scene.target.outline()[0].mean(axis=1).tolist(), 0.5)[:2]
    x = x if np.isfinite(x) else scene.target.lo[0]
    pointer.press(x, y)

    def frame(step):
        pointer.move(x, y, (5 * step + 5, 0))
        QApplication.processEvents()

    seconds = by_hand(frame, frames)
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
    seconds = by_hand(frame, frames)
    widget.close()
    QTest.qWait(20)
    return seconds


def _own_time(window, scene, panels):
    window.session.edit(target=scene.target)
    window.session.set(panels=panels)
    settle(window) if scene.m < 10**5 else QTest.qWait(300)
    return drag_time(window, frames=20)


def drag_against_alternatives():
    "Dragging R at 1920×1080"
    theirs = "pyqtgraph scatter", "matplotlib, blitted"
    yield "samples", "PAC Lab", "charts folded", *theirs, "ratio", "folded", "target", "met"
    for m, target in ((10_000, 2), (100_000, 10), (1_000_000, 30)):
        with opened(scene := load("rectangle").replace(m=m), all_panels=False) as window:
            timers = [
                partial(_own_time, window, scene, p) for p in (window.space.panels, frozenset())
            ]
            for make in (alternatives.with_pyqtgraph, alternatives.with_matplotlib):
                timers.append(partial(_alternative_time, make, window, 1 if m > 10**5 else 10))
            times = in_turns(timers)
        ratios = [min(times[2:]) / each for each in times[:2]]
        said = (f"{ratio:.1f}×" for ratio in ratios)
        yield f"{m:,}", *map(ms, times), *said, f"{target}×", mark(ratios[0] >= target)


def slide_time(window, frames=40):
    """The median frame while the slider of ε is dragged."""
    slider = window.sidebar.epsilon.slider
    slider.setSliderDown(True)

    def frame(step):
        slider.moved.emit(slider.maximum() - 18 + round(step), slider)
        QApplication.processEvents()

    seconds = by_hand(frame, frames)
    slider.setSliderDown(False)
    return seconds


def live_histogram():
    "A frame with a true histogram of 1,000 runs, on the slowest ready-made density or 30,000 rows"
    yield "scene", "m", "target dragged", "ε dragged", "with the failure curve", "target", "met"
    scenes = {name: load(name) for name in ("rectangle", "threshold", "intervals", "disc")}
    for name, scene in (scenes | {"3 intervals": comb(3)}).items():
        for m in (176, 500):
            times = []
            with opened(scene.replace(m=m), all_panels=False) as window:
                for parts in [*scene.presets.values(), (rows(30_000, scene.domain.dims),)]:
                    times.append([])
                    for timed in (drag_time, slide_time, drag_time):
                        window.session.edit(density=parts, target=scene.target, epsilon=0.1)
                        window.trigger("failure panel") if len(times[-1]) == 2 else settle(window)
                        times[-1].append(timed(window, frames=12))
                        assert window.background.many.runs == 1000, (name, m, parts[0].kind)
                    window.trigger("failure panel")
            slowest = np.max(times, axis=0)
            yield name, m, *map(ms, slowest), ms(0.016), mark(slowest.max() < 0.016)


def histogram_against_matplotlib():
    "The same frame for rectangles, beside a blitted matplotlib window with the same histogram"
    yield "density", "m", "PAC Lab", "matplotlib", "ratio", "target", "met"
    for name, m in itertools.product(("Uniform", "Tilted"), (176, 500)):
        scene = load("rectangle")
        with opened(
            scene := scene.replace(m=m, density=scene.presets[name]), all_panels=False
        ) as window:
            runs = scene.mixture.place(np.random.default_rng(0).random((2, 1000 * m)))
            make = partial(
                alternatives.with_matplotlib, many=(runs.reshape(2, 1000, m), scene.mixture.masses)
            )
            ours, theirs = in_turns(
                [
                    partial(_own_time, window, scene, window.space.panels),
                    partial(_alternative_time, make, window, 20),
                ]
            )
        yield name, m, ms(ours), ms(theirs), f"{theirs / ours:.1f}×", "2×", mark(theirs >= 2 * ours)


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
    for learner in ("loosest", "midpoint"):
        with opened(default.replace(m=500, learner=learner), all_panels=False) as window:
            yield _within(f"the histogram of `{learner}` at m = 500", median(change), 0.3)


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


def _fresh_drag(scene, start=None, *, all_panels=False):
    with opened(scene, all_panels=all_panels) as window:
        return drag_time(window, start, 20)


def noise_and_shattering():
    "Dragging with fewest mistakes, at 10% flips, and dragging a point to shatter, at 1920×1080"
    yield "what", "with the failure curve", "as the window opens", "target", "met"
    sizes = [(name, 2000) for name in ("threshold", "three-intervals", "disc")]
    sizes += [(name, m) for m in (200, 5000) for name in ("rectangle", "halfplane")]
    noisy = {"learner": "erm", "noise_positive": 0.1, "noise_negative": 0.1}
    scenes = [load(name).replace(m=m, **noisy) for name, m in sizes]
    every, usual = (
        in_turns([partial(_fresh_drag, scene, all_panels=shown) for scene in scenes])
        for shown in (True, False)
    )
    for (name, m), scene, longer, own in zip(sizes, scenes, every, usual, strict=True):
        words = f"{name}, m = {m:,}" + ", catching up" * scene.slow
        yield words, *_within(ms(longer), own, 1 / 60)
    for count, limit in ((6, 1 / 60), (12, 1 / 15)):
        timers, turns = [], np.arange(count) * 2 * np.pi / count + 0.2
        for name in CLASSES:
            scene = load(name).replace(k=3 if name == "intervals" else None)
            placed = (0.5 + 0.35 * np.array([np.cos(turns), np.sin(turns)]))[: scene.domain.dims]
            scene = scene.replace(placed=placed.T, labelling="+-" * (count // 2))
            timers.append(partial(_fresh_drag, scene, on_stage(placed)[:, 2].tolist()))
        seconds, slowest = max(zip(in_turns(timers), CLASSES, strict=True))
        yield f"{count} points, slowest class ({slowest})", *_within("", seconds, limit)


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
