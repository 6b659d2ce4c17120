"""Finding the model's shapes in a picture, whoever drew it."""

import io
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image
from PySide6.QtGui import QImage

from pac_gui.figures.theme import Theme
from pac_model import Box, Run, Uniform
from tests.scenes import rectangle

needs_tex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="needs pdflatex: install TeX, or on Debian run `make tex`"
)
LAYERS = frozenset({"target", "hypothesis", "strips"})
SAMPLES = rectangle(Uniform(Box.of((0.05, 0.9), (0.6, 0.95))), layers=frozenset({"samples"}))


def compile_tikz(source, folder):
    """A PDF whose page is exactly the picture."""
    (folder / "figure.tex").write_bytes(source)
    (folder / "page.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\hoffset=-1in\voffset=-1in\begin{document}"
        r"\setbox0\hbox{\input{figure}\unskip}\pdfpagewidth\wd0\pdfpageheight\dimexpr\ht0+\dp0"
        r"\relax\shipout\box0\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    return (folder / "page.pdf").read_bytes()


def picture(data, suffix, folder=None):
    if suffix in (".pdf", ".tex"):
        with pypdfium2.PdfDocument(compile_tikz(data, folder) if suffix == ".tex" else data) as pdf:
            return pdf[0].render(scale=300 / 72).to_pil().copy()
    if suffix == ".svg":
        data = bytes(resvg_py.svg_to_bytes(data.decode(), dpi=300, background="white"))
    return Image.open(io.BytesIO(data))


def screenshot(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", image.size().toTuple(), bytes(image.constBits()))


def _span(mask):
    """Left, top, right and bottom of the long lines in a mask, which leaves out labels."""
    columns, rows = mask.sum(axis=0), mask.sum(axis=1)
    xs, ys = np.flatnonzero(columns > columns.max() / 3), np.flatnonzero(rows > rows.max() / 3)
    return np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1])


def assert_shapes_in_place(image, scene, frame):
    """R, R′ and each strip's inner edge lie where the model puts them, to half a line's width."""
    pixels, run, theme = np.asarray(image.convert("RGB")).astype(int), Run(scene), Theme("light")
    scale, slack = image.width / frame.page[0], 0.14 * frame.em * image.width / frame.page[0] + 1

    def at(x, y):
        return frame.to_page(x, y) * scale

    for colour, box in (("ink", scene.target), ("learned", run.hypothesis)):
        found = _span(np.abs(pixels - theme.rgb(colour)).max(axis=2) < 25)
        expected = np.append(at(box.lo[0], box.hi[1]), at(box.hi[0], box.lo[1]))
        assert np.abs(found - expected).max() <= slack, colour
    for strip, hits in zip(run.strips, run.hits, strict=True):
        side, point = strip.side, list(scene.target.at(0.42, 0.42))
        point[side.axis] = strip.edge
        inward = np.zeros(2)
        inward[side.axis] = side.sign * (1, -1)[side.axis] * slack
        tint = theme.tint("hit_fill", 0.24) if hits else theme.tint("empty_fill", 0.46)
        for way, expected in ((-1, np.array(tint) * 255), (1, theme.rgb("paper"))):
            x, y = (at(*point) + way * inward).astype(int)
            assert np.abs(pixels[y, x] - expected).max() < 8, side.name


def assert_samples_in_place(image, scene, frame):
    """For SAMPLES: blue where the positives are, grey on the negatives, and paper elsewhere."""
    pixels, run = np.asarray(image.convert("RGB")).astype(int), Run(scene)

    def colours(points):
        x, y = (frame.to_page(*points) * image.width / frame.page[0]).astype(int)
        return pixels[y, x].mean(axis=0)

    positive, negative = colours(run.points[:, run.labels]), colours(run.points[:, ~run.labels])
    assert positive[2] - positive[0] > 30
    assert negative[2] - negative[0] < 25
    assert negative[2] < 215
    assert colours(1 - run.points).min() == 255


def marks_of(figure, role):
    return [m for m in [*figure.backdrop, *figure.marks] if getattr(m, "role", "") == role]
