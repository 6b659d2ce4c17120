"""The screen, matplotlib and TikZ each put ink on every mark of every layer, and nowhere else."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.ndimage import binary_erosion, distance_transform_edt

from pac_gui.export.options import EM, Options
from pac_gui.export.write import draw
from pac_gui.figures import build, layout
from pac_gui.figures.marks import Dots, Figure, Heat, Line, Region, Samples
from pac_gui.figures.theme import STYLES, Theme
from pac_gui.live.view import FigureView
from pac_model import Box, Run, load
from tests.contract.cases import with_table
from tests.contract.test_layers import LAYERS
from tests.pictures import needs_tex, picture, screenshot


def on_screen(figure, qtbot, _):
    view = FigureView(em=20)
    qtbot.addWidget(view)
    view.resize(800, 700)
    view.show_figure(figure)
    return screenshot(view), view.frame


def in_a_file(suffix):
    def render(figure, _, folder):
        options = Options()
        frame = layout.frame(figure, options.width, None, EM)
        return picture(draw(figure, suffix, options), suffix, folder), frame

    return render


def expected_ink(mark, frame, size, scale):
    """The pixels that a mark stands for, drawn by none of the three."""

    def mask(paint):
        image = Image.new("L", size)
        paint(ImageDraw.Draw(image))
        return np.asarray(image) > 0

    def page(points):
        return [tuple(point) for point in (frame.trace(points) * scale).T.tolist()]

    if isinstance(mark, Dots | Samples):
        points = mark.points if isinstance(mark, Dots) else np.array([mark.x, mark.y])
        return mask(lambda pen: pen.point(page(points), 1))
    found = np.zeros(size[::-1], dtype=bool)
    for path in mark.paths if isinstance(mark, Line) else mark.rings:
        if isinstance(mark, Line) or not STYLES[mark.role].fill:
            closed = page(path) + page(path)[:1] * (not isinstance(mark, Line))
            found |= mask(lambda pen, closed=closed: pen.line(closed, 1))
        else:
            found ^= mask(lambda pen, path=path: pen.polygon(page(path), 1))
    return found


RENDERERS = {"screen": on_screen, "matplotlib": in_a_file(".pdf"), "TikZ": in_a_file(".tex")}


@pytest.mark.parametrize(
    "renderer", ["screen", "matplotlib", pytest.param("TikZ", marks=needs_tex)]
)
@pytest.mark.parametrize(("name", "layer"), LAYERS)
def test_a_renderer_puts_the_marks_in_place(name, layer, renderer, qtbot, tmp_path):
    scene = load(name).replace(m=12, seed=3, epsilon=0.3, layers={layer}, title="")
    figure = build.complete("stage", Run(with_table(scene) if layer == "rows" else scene))
    figure = replace(figure, labels=())
    image, frame = RENDERERS[renderer](figure, qtbot, tmp_path)
    scale, pixels = image.width / frame.page[0], np.asarray(image.convert("RGB")).astype(int)
    em, marks = frame.em * scale, [*figure.backdrop, *figure.marks]
    (left, right), (top, bottom) = (
        np.rint(np.multiply(r, scale)).astype(int).tolist() for r in frame.box.ranges
    )
    within = np.zeros(pixels.shape[:2], dtype=bool)
    within[top + 4 : bottom - 4, left + 4 : right - 4] = True

    if heat := next((mark for mark in marks if isinstance(mark, Heat)), None):
        shown = image.crop((left, top, right, bottom)).convert("RGB").resize(heat.shades.shape)
        wanted = Theme("light").tint("density", heat.shades.T[::-1])[0] * 255
        assert np.abs(np.asarray(shown)[:, :, 0] - wanted)[4:-4, 4:-4].mean() < 3
        return
    ink = pixels.min(axis=2) < 250
    from_ink = distance_transform_edt(~ink)
    allowed = ~within
    for mark in marks:
        own = expected_ink(mark, frame, image.size, scale)
        dotted = isinstance(mark, Dots | Samples)
        if own.any():
            allowed |= distance_transform_edt(~own) <= (1.1 if dotted else 0.2) * em
            assert from_ink[own & within].max(initial=0) <= (0.1 if dotted else 0.3) * em
        core = binary_erosion(own, iterations=5)
        if core.any() and len(marks) == 1 and STYLES[mark.role].fill:
            style = STYLES[mark.role]
            wash = np.multiply(Theme("light").tint(style.fill, style.opacity), 255)
            assert np.abs(np.median(pixels[core], axis=0) - wash).max() < 6
    assert (ink & within).any() or layer == "strips"
    assert not (ink & ~allowed).any()


def test_a_slanting_outline_on_screen_has_no_seams_and_keeps_its_dashes(qtbot):
    turns = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    rim = 0.5 + 0.4 * np.array([np.cos(turns), np.sin(turns)])
    shares = {}
    for role in ("target", "hypothesis"):
        figure = Figure(Box((0, 0), (1, 1)), [Region(role, [rim[:, ::20]])], aspect=1)
        image, frame = on_screen(figure, qtbot, None)
        x, y = frame.on_page(rim).astype(int)
        red = (
            np.asarray(image.convert("RGB"))[y, x, 0].astype(int)
            - Theme("light").rgb(STYLES[role].stroke)[0]
        )
        shares[role] = np.mean(red < (8 if role == "target" else 128))
    assert shares == pytest.approx({"target": 1, "hypothesis": 2 / 3}, abs=0.03)
