"""Each format, read back by a renderer other than the one that wrote it."""

import io
import subprocess
from xml.etree import ElementTree

import av
import numpy as np
import pypdf
import pypdfium2
import pytest
from PIL import Image, ImageSequence
from pytest import approx

from pac_gui.export.jobs import CancelledError
from pac_gui.export.options import EM, Options, length
from pac_gui.export.write import export, render
from pac_gui.figures import FIGURES, build, layout
from pac_gui.sources import built_in, open_source
from pac_model import Box, InputError, Points, Run, load
from pac_model.scene import LAYERS
from tests import pictures
from tests.benchmarks.batch import peak_megabytes
from tests.pictures import compile_tikz, needs_tex, picture
from tests.scenes import AWKWARD, rectangle

SHAPES = load("four-strips").replace(layers=pictures.LAYERS, m=14, title="")
FORMATS = [".pdf", ".svg", ".png", pytest.param(".tex", marks=needs_tex)]


def frame_of(scene, options):
    return layout.frame(build.complete("stage", Run(scene)), options.width, options.height, EM)


def stretched(scene, x, y):
    domain = Box.of(x, y)
    return rectangle(m=60, epsilon=0.2, seed=5, layers=scene.layers).replace(
        domain=domain, target=domain.part((0.2, 0.8), (0.25, 0.75)), density=()
    )


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "scene", [SHAPES, stretched(SHAPES, (0, 250_000), (1999.9991, 1999.9999))], ids=["unit", "vast"]
)
def test_shapes_land_where_the_model_puts_them(scene, suffix, tmp_path):
    options = Options(width=length("10cm"))
    image = picture(render(scene, suffix, options), suffix, tmp_path)
    assert image.width == approx(10 / 2.54 * 300, abs=1.1)
    pictures.assert_shapes_in_place(image, scene, frame_of(scene, options))


@pytest.mark.parametrize("suffix", [".pdf", ".svg", ".png", ".tex", ".gif", ".mp4"])
def test_the_same_scene_gives_the_same_bytes(suffix, tmp_path):
    for name in "ab":
        export(load("tall"), tmp_path / f"{name}{suffix}", Options(dpi=100))
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes()


@pytest.mark.parametrize("width", ["8cm", "3.25in", "170mm", "246pt"])
def test_a_pdf_has_the_width_asked_for_and_real_type_of_8_to_10_points(width):
    data = render(load("typical-person"), ".pdf", Options(width=length(width)))
    page, sizes = pypdf.PdfReader(io.BytesIO(data)).pages[0], set()
    text = page.extract_text(
        visitor_text=lambda t, _m, _t, _f, size: t.strip().isalpha() and sizes.add(size)
    )
    assert float(page.mediabox.width) == approx(length(width), abs=1e-3)
    assert "height (m)" in text
    assert "R′" in text.replace(" ", "")
    assert sizes
    assert all(8 <= size <= 10 for size in sizes)
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]
    assert not page.images


@pytest.mark.parametrize("suffix", [".pdf", ".svg"])
def test_a_million_samples_stay_small(suffix):
    data = render(load("rectangle").replace(m=1_000_000), suffix, Options(width=length("17cm")))
    assert len(data) < 5_000_000


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("m", [30, 4000, 100_000])
def test_samples_of_both_kinds_land_in_place(suffix, m, tmp_path):
    scene = pictures.SAMPLES.replace(m=m if suffix != ".tex" else min(m, 600))
    image = picture(render(scene, suffix, Options()), suffix, tmp_path)
    pictures.assert_samples_in_place(image, scene, frame_of(scene, Options()))


@pytest.mark.parametrize("suffix", [".pdf", pytest.param(".tex", marks=needs_tex)])
def test_users_text_stays_text(suffix, tmp_path):
    data = render(rectangle(title=AWKWARD, x_label=AWKWARD), suffix, Options())
    with pypdfium2.PdfDocument(compile_tikz(data, tmp_path) if suffix == ".tex" else data) as pdf:
        text = pdf[0].get_textpage().get_text_range()
    # TeX's default fonts draw the underscore as a rule.
    assert (
        text.replace(" ", "").replace("_", "").count(AWKWARD.replace(" ", "").replace("_", "")) == 2
    )


def test_an_svg_stays_well_formed_whatever_the_text():
    data = render(
        rectangle(title=AWKWARD + " --> ]]> --", y_label="<!-- a --->"), ".svg", Options()
    )
    title = ElementTree.fromstring(data).find("{http://www.w3.org/2000/svg}title").text
    assert title.startswith("Learning a rectangle: 50 samples")


@needs_tex
def test_every_figure_and_layer_compiles(tmp_path):
    everything = [
        load(name).replace(layers=frozenset(LAYERS))
        for name in ("noisy-positives", "shifted-test", "two-spikes", "hole")
    ]
    table = rectangle(Points.of(np.random.default_rng(0).random((2, 4000))), m=500)
    sources = [render(scene, ".tex", Options(theme="dark")) for scene in [*everything, table]]
    sources += [render(everything[0], ".tex", Options(figure=name)) for name in FIGURES]
    sources.append(
        render(load("uniform").replace(epsilon=0.001), ".tex", Options(figure="failure"))
    )
    for source in sources:
        assert compile_tikz(source, tmp_path).startswith(b"%PDF")


def test_tikz_is_short_and_in_the_scenes_own_units():
    source = render(
        load("typical-person").replace(layers=pictures.LAYERS), ".tex", Options()
    ).decode()
    assert r"\path[pac target] (1.6,60) rectangle (1.9,90);" in source
    assert len(source.splitlines()) < 80


def test_hiding_layers_leaves_the_frame_in_place():
    scene = load("typical-person")
    full, bare = (
        np.asarray(picture(render(s, ".png", Options()), ".png"))
        for s in (scene, scene.replace(layers=frozenset()))
    )
    left, bottom = (int(frame_of(scene, Options()).box.at(0, 1)[n] * 300 / 72) for n in (0, 1))
    assert full.shape == bare.shape
    assert np.array_equal(full[:, : left - 15], bare[:, : left - 15])
    assert np.array_equal(full[bottom + 15 :], bare[bottom + 15 :])


def test_the_print_theme_is_grey_and_a_background_can_be_clear():
    pixels = np.asarray(
        picture(render(load("hole"), ".png", Options(theme="print", transparent=True)), ".png")
    )
    assert np.ptp(pixels[:, :, :3], axis=2).max() == 0
    assert pixels[0, 0, 3] == 0


@pytest.mark.parametrize("suffix", [".pdf", ".svg", ".png"])
def test_a_figure_remembers_its_scene_unless_that_would_leak(suffix, tmp_path):
    scene, path = load("typical-person").replace(title=AWKWARD), tmp_path / f"a{suffix}"
    assert "carries the scene" in export(scene, path, Options())
    assert open_source(path) == scene
    table = rectangle(Points.of([[0.5], [0.5]], from_table=True))
    for secret, why in ((scene.replace(layers=frozenset({"samples"})), "hidden"), (table, "table")):
        assert why in export(secret, path, Options())
        with pytest.raises(InputError, match="carries no scene"):
            open_source(path)


def test_alternative_text_tells_only_what_is_shown():
    scene = load("typical-person")
    told = [
        picture(render(s, ".png", Options()), ".png").text["Description"]
        for s in (scene, scene.replace(layers=frozenset({"samples"})))
    ]
    assert "R at 1.6 to 1.9 by 60 to 90" in told[0]
    assert told[1] == f"Learning a rectangle: 50 samples, {Run(scene).positives} of them positive."


def test_a_gif_shows_the_samples_arriving_and_holds_its_end(tmp_path):
    scene, done = SHAPES.replace(m=14), []
    export(scene, tmp_path / "a.gif", Options(), done.append)
    with Image.open(tmp_path / "a.gif") as film:
        frames = [
            (each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(film)
        ]
    assert (len(frames), done[-1]) == (15, 1)
    assert frames[-1][1] > 20 * frames[0][1]
    pictures.assert_shapes_in_place(frames[-1][0], scene, frame_of(scene, Options()))


def test_an_mp4_plays_in_slide_software(tmp_path):
    export(SHAPES, tmp_path / "a.mp4", Options())
    with av.open(str(tmp_path / "a.mp4")) as film:
        frames = list(film.decode(video=0))
    assert (frames[0].format.name, frames[0].width % 2, frames[0].height % 2) == ("yuv420p", 0, 0)
    assert len(frames) == 15 + 29
    still = np.asarray(picture(render(SHAPES, ".png", Options()), ".png").convert("RGB"))
    last = frames[-1].to_ndarray(format="rgb24").astype(int)
    assert np.abs(last - still[: len(last), : last.shape[1]]).mean() < 3


@pytest.mark.parametrize("figure", ["error", "runs", "failure"])
def test_charts_can_be_filmed(figure, tmp_path):
    export(load("uniform"), tmp_path / "a.gif", Options(figure=figure, frames=5, dpi=72))
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames == 5


def test_a_still_that_is_cancelled_leaves_the_earlier_file(tmp_path):
    def cancel(_):
        raise CancelledError

    (tmp_path / "a.pdf").write_text("mine")
    with pytest.raises(CancelledError):
        export(SHAPES, tmp_path / "a.pdf", Options(), cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_without_the_extra_mp4_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr("pac_gui.export.encode.find_spec", lambda _: None)
    with pytest.raises(InputError, match="pip install av"):
        export(SHAPES, tmp_path / "a.mp4", Options())
    assert not list(tmp_path.iterdir())


def test_a_lesson_is_one_page_a_step(cli, tmp_path):
    cli("export", "lesson-4-broken", "-o", tmp_path / "a.pdf")
    steps, pages = built_in("lesson-4-broken").slides, pypdf.PdfReader(tmp_path / "a.pdf").pages
    for step, page in zip(steps, pages, strict=True):
        assert page.mediabox.width / page.mediabox.height == approx(16 / 9)
        assert step.title.split()[-1] in page.extract_text()


@pytest.mark.parametrize("suffix", [".pdf", ".svg"])
def test_a_crowd_takes_no_more_memory_on_a_poster(suffix):
    scene, options = load("rectangle").replace(m=5001), Options(width=length("200cm"))
    assert peak_megabytes(lambda: render(scene, suffix, options)) < 200


@needs_tex
def test_tikz_can_be_pasted_into_a_beamer_frame(tmp_path):
    source = render(load("hole").replace(title="#1"), ".tex", Options()).decode()
    start = r"\documentclass{beamer}\usepackage{tikz}\begin{document}\begin{frame}"
    (tmp_path / "talk.tex").write_text(start + source + r"\end{frame}\end{document}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "talk"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
