"""Sweeps and glides, on screen and on film."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from pytest import approx

from pac_gui.figures import build
from pac_gui.figures.facts import Facts
from pac_gui.lessons.motion import GLIDE, SWEEP
from pac_gui.workspace import teaching
from pac_model import Box, Gaussian, Run, load
from pac_model.concepts import CLASSES
from pac_model.glide import between
from tests.driving import press
from tests.scenes import any_scenes
from tests.slides import lesson_of

MOVING = """
[[step]]
scene = "uniform"
set = { m = 0, layers = ["density", "target"] }
[[step.click]]
sweep = true
[[step.click]]
set = { target = { x = [0.4, 0.8], y = [0.25, 0.75] } }
[[step.click]]
text = "The end"
"""


def test_each_thing_glides():
    start = load("rectangle").replace(epsilon=0.4)
    bell, target = Gaussian((0.65, 0.52), (0.1, 0.2)), Box((0.4, 0.22), (0.8, 0.76))
    end = start.replace(epsilon=0.1, density=(bell,), target=target, view=Box((0.2, 0), (1, 1)))
    half = between(start, end, 0.5)
    assert (half.epsilon, half.target.lo[0], half.view.lo[0]) == approx((0.2, 0.3, 0.1))
    assert (half.density[0].mean[0], half.density[0].sd[0]) == approx((0.55, 0.15))
    assert between(start, end, 1) is end
    assert between(load("threshold"), end, 0.5) is end


@given(any_scenes, any_scenes, st.floats(0, 1))
def test_the_way_between_any_two_scenes_is_a_scene(start, end, share):
    assert 0 <= Run(between(start, end, share)).error <= 1 + 1e-9
    if (start.concept, start.domain) == (end.concept, end.domain):
        box = end.domain.part(*[(0.1, 0.6)] * 2)
        assert between(start, end, 0).mixture.mass(box) == approx(start.mixture.mass(box), abs=1e-9)


@pytest.mark.parametrize("name", CLASSES)
def test_strips_sweep_in_one_after_another_under_a_true_counter(name):
    run, masses = Run(load(name)), []
    for index, strip in enumerate(run.strips):
        for share in (0.0, 0.3, 0.7, 1.0):
            figure = build.figure("stage", Facts(run), swept=(index, share))
            drawn = [m for m in figure.marks if getattr(m, "role", "") == "strip"]
            side, room = run.scene.rooms[index]
            depths = side.depths(np.hstack(drawn[-1].rings))
            whole = side.sign * strip.edge - side.span(room)[0]
            mass = side.weigh(run.scene.mixture, [(side, room, depths.max(keepdims=True))])[0]
            (counter,) = (label.text for label in figure.labels if "$D(" in label.text)
            masses.append(float(counter.split()[2]))
            assert len(drawn) == index + 1
            assert np.ptp(depths) == approx(share * whole, abs=1e-9)
            assert masses[-1] == approx(mass, abs=6e-4)
            assert ("≥" in counter) == (share == 1)
        assert masses[-4] == 0 and masses[-1] == approx(strip.mass, abs=6e-4)


def drawn(window, role):
    return [m.rings[0] for m in window.stage.figure.marks if getattr(m, "role", "") == role]


def test_a_click_never_waits_and_a_setting_turns_motion_off(window, open_window, qtbot, tmp_path):
    lesson_of(tmp_path, MOVING)
    window.files.open(tmp_path / "lesson.toml")
    press(window, "Right")
    window.session.taking(teaching.move)(1.5 * SWEEP)
    assert len(drawn(window, "strip")) == 2
    press(window, "Right")
    assert (len(drawn(window, "strip")), window.scene.target.lo[0]) == (4, 0.4)
    window.session.taking(teaching.move)(GLIDE / 2)
    assert drawn(window, "target")[0][0, 0] == approx(0.3)
    press(window, "Right")  # it goes on from where the eye is
    assert "The end" in window.board.accessibleDescription()
    assert drawn(window, "target")[0][0, 0] == approx(0.3)
    qtbot.waitUntil(lambda: not window.space.teaching.motion)
    assert drawn(window, "target")[0][0, 0] == 0.4
    press(window, "Ctrl+Shift+M", "Home", "Right")
    assert len(drawn(window, "strip")) == 4
    assert not open_window().space.moves


def green(path):
    with Image.open(path) as film:
        frames = [
            np.asarray(frame.convert("RGB"), int)[::2, ::2]
            for frame in ImageSequence.Iterator(film)
        ]
    return [int((frame[..., 1] - frame[..., 0] > 14).sum()) for frame in frames]


def test_a_film_shows_the_sweep_and_the_glide(cli, tmp_path):
    lesson_of(
        tmp_path,
        MOVING.replace('"uniform"', '"near-the-end"').replace(
            "{ x = [0.4, 0.8], y = [0.25, 0.75] }", "{ c = 0.5 }"
        ),
    )
    cli("export", tmp_path / "lesson.toml", "-o", tmp_path / "a.gif")
    areas = green(tmp_path / "a.gif")
    assert areas[0] == 0 and len(set(areas)) > 20
    scene = "near-the-end", "-m", 1, "--dpi", 100, "-o", tmp_path / "b.gif"
    cli("export", *scene)
    plain = len(green(tmp_path / "b.gif"))
    cli("export", *scene, "--sweep")
    areas = green(tmp_path / "b.gif")
    assert len(areas) > plain + 10 and areas[1] < areas[5] < areas[10]
