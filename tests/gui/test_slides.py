"""Lesson files, their Markdown, and the layout of a slide."""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PySide6.QtGui import QImage, QPainter

from pac_gui.figures.facts import Facts
from pac_gui.figures.formula import formula
from pac_gui.figures.theme import Theme
from pac_gui.lessons import lesson_file, markdown
from pac_gui.lessons.contents import Contents
from pac_gui.lessons.lesson import Action, Click, Lesson, Place, Slide
from pac_gui.lessons.paths import named_file
from pac_gui.live import slide
from pac_gui.sources import built_in, catalogue, open_source, read
from pac_model import InputError, Run, curve, load
from pac_model.limits import one_line
from tests.scenes import any_scenes
from tests.slides import lesson_of, said, writing

CHAIN = r"""
[[step]]
scene = "uniform"
figures = "failure"
text = '$$P &= Q$$ {exact} first reason'
[[step.click]]
text = '$$&\le 4(1 - \varepsilon/4)^m$$ {union} second reason'
"""


def runs_of(tmp_path, text):
    lesson = lesson_of(tmp_path, f"[[step]]\nfigures = []\ntext = '''{text}'''")
    return [run for line in writing(lesson, Place()).lines[:-1] for run in line.runs]


def test_markdown_has_emphasis_lists_and_mathematics(tmp_path):
    text = "- *a* **b** `c` $x^2$\n  - ***d***\n\n3. e\n1. f\n\nthen $$ y $$ and {m}"
    found = {(run.text.strip(), run.font) for run in runs_of(tmp_path, text)}
    assert found >= {("a", "italic"), ("b", "bold"), ("c", "code"), ("d", "bold italic")}
    assert found >= {("x^2", "math"), ("y", "display"), ("and 0", "text")}
    assert {text for text, _ in found} >= {"•", "–", "3.", "4."}


@pytest.mark.parametrize(
    "text", ["$5 and $6", "<b>x</b> <script>y</script>", "{x} and {1, 2}", "a_b_c * d"]
)
def test_what_is_not_markup_stays_text(tmp_path, text):
    assert "".join(run.text for run in runs_of(tmp_path, text)) == text


@given(st.text("ab 1.)-+*_#>$`&;<[]!(){}m~=\\", min_size=1, max_size=20))
def test_format_1_text_stays_plain(text):
    if plain := " ".join(text.split()):
        (block,) = markdown.parse([markdown.escaped(plain)])
        assert {(span.font, span.live) for span in block.spans} == {("text", False)}
        assert ("".join(span.text for span in block.spans), block.depth, block.quote) == (
            plain,
            0,
            0,
        )


def test_format_1_keeps_its_layout(tmp_path):
    """The places are those of release 0.1.0, at 1024 × 768."""
    text = "[[step]]\ntitle = 'Title'\ntext = 'One $1'\nmath = 'a'\nnumbers = '{M}'\n"
    text += "scene = 'tall'\nplay = 20"
    lesson = lesson_of(tmp_path, text, format=1)
    written = writing(lesson, Place())
    assert said(written) == ["Title", "One $1", "a", "12", "1 / 1   ▸ play to m = 20"]
    places = [(line.x, line.y) for line in written.lines if not line.runs[0].is_formula]
    assert places == [
        pytest.approx(each, abs=0.1)
        for each in [(32.9, 50.3), (32.9, 105.1), (32.9, 184.5), (32.9, 742.7)]
    ]
    assert lesson.click(Place()).scene.view is None


def test_a_chain_is_aligned_and_each_line_brings_its_value_and_curve(qapp, tmp_path):
    lesson = lesson_of(tmp_path, CHAIN)
    scene = lesson.click(Place()).scene
    facts = Facts(Run(scene), None, curve(scene))
    charts = [Contents.of(lesson, place).figure("failure", facts) for place in lesson.places]
    assert [[m.role for m in chart.backdrop[1:]] for chart in charts] == [
        ["curve"],
        ["curve", "union"],
    ]
    first, second = (writing(lesson, place) for place in lesson.places)
    assert said(first)[:4] == ["P", "= Q", "0.201", "first reason"]
    assert said(second)[5:7] == ["1.13", "second reason"]
    assert len({line.x for line in second.lines if line.runs[0].text[0] in "=\\"}) == 1
    assert said(second)[-1].split() == ["ε", "=", "0.1", "δ", "=", "0.05", "m", "=", "50"]
    pasted = markdown.parse(
        [r"$$\begin{aligned} a &= b \\ &< \begin{matrix} c & d \end{matrix} \end{aligned}$$"]
    )
    assert [block.tex for block in pasted] == [
        ("a", "= b"),
        ("", r"< \begin{matrix} c & d \end{matrix}"),
    ]


def test_a_changing_number_moves_no_word_to_another_line(tmp_path):
    text = "[[step]]\ntext = '" + "some {m} words " * 12 + "'\n[[step.click]]\nset = { m = 1000 }"
    lesson = lesson_of(tmp_path, text)
    few, many = (said(writing(lesson, place))[:-1] for place in lesson.places)
    assert [line.replace("1,000", "0") for line in many] == few


@pytest.mark.parametrize("name", catalogue("lessons"))
def test_every_slide_is_inked(qapp, name):
    lesson = built_in(name)
    for place in {place.slide: place for place in lesson.places}.values():
        image, written = QImage(1024, 768, QImage.Format.Format_Grayscale8), writing(lesson, place)
        image.fill(255)
        with QPainter(image) as painter:
            slide.paint(painter, lesson.words(place.slide), written, Theme("light"), 1)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(768, 1024)
        for run, box in (pair for line in written.lines for pair in line.spread(slide.measure)):
            (x0, x1), (y0, y1) = (map(round, ends) for ends in box.ranges)
            assert not run.is_formula or pixels[y0:y1, x0:x1].min() < 160, run


def test_symbols_have_their_stage_colours():
    theme = Theme("dark")
    assert theme["learned"] in formula("R'", theme).svg
    assert theme["hit"] in formula("T_1", theme).svg
    assert theme["learned"] not in formula(r"\text{with } \theta", theme).svg


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ("txt = 'a'", "did you mean 'text'"),
        (r"math = '\frak{1}{2} \nonsense'", "unknown command"),
        (r"math = '\frac{1'", "braces"),
        ("numbers = '{eror}'", "did you mean 'error'"),
        ("scene = 'missing.toml'", "no such file"),
        ("set = { epsilon = 2 }", "epsilon"),
        ("play = 5\nresample = 2", "one action"),
        ("figures = ['stage', 'stage']", "two different"),
        ("[[step.click]]\nplay = -1", "(format = 2|click 1: play must be)"),
        (f"text = '{'a' * 5000}'", "length"),
    ],
    ids=range(10),
)
def test_a_bad_lesson_names_the_step(tmp_path, step, complaint, format):
    with pytest.raises(InputError, match=rf"lesson\.toml: step 2 \(Next\): .*{complaint}"):
        lesson_of(tmp_path, f"[[step]]\nscene = 'tall'\n[[step]]\ntitle = 'Next'\n{step}", format)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (r"so $\nonsense$ here", "unknown command"),
        (r"$$\frac{1$$", "braces"),
        (r"$\epsilon = {epsilon}$", "outside the dollar signs"),
        (r"\item one", "is LaTeX"),
        ("![](gone.png)", "no such picture"),
        ("![](https://example.org/a.png)", "nothing is fetched"),
        ("![](lesson.toml)", "not a whole picture"),
    ],
)
def test_what_cannot_be_shown_is_marked_on_the_slide_and_refused_by_an_export(
    cli, tmp_path, text, complaint
):
    assert "broken" in {run.font for run in runs_of(tmp_path, text)}
    refusal = cli("export", tmp_path / "lesson.toml", "-o", tmp_path / "a.pdf", status=2)
    assert "step 1" in refusal and complaint in refusal


def test_a_picture_is_upright_on_screen_and_on_paper(open_window, cli, tmp_path):
    photo, turned = Image.new("RGB", (80, 40), "red"), Image.Exif()
    photo.paste("blue", (40, 0, 80, 40))
    turned[0x0112] = 6  # as a phone saves it: the left is the top
    photo.save(tmp_path / "my photo.jpg", exif=turned)
    lesson_of(tmp_path, "[[step]]\nfigures = []\ntext = '![a](<my photo.jpg>)'")
    window = open_window()
    window.files.open(tmp_path / "lesson.toml")
    window.board.grab().save(str(tmp_path / "screen.png"))
    cli("export", tmp_path / "lesson.toml", "-o", tmp_path / "a.pdf")
    with (
        pypdfium2.PdfDocument(tmp_path / "a.pdf") as pdf,
        Image.open(tmp_path / "screen.png") as screen,
    ):
        for image in (screen, pdf[0].render().to_pil()):
            x, height = image.width // 2, image.height
            top, bottom = (image.getpixel((x, height * n // 4)) for n in (1, 3))
            assert top[0] > 200 > top[2] and bottom[2] > 200 > bottom[0]
    refusal = cli("export", tmp_path / "lesson.toml", "-o", tmp_path / "my photo.jpg", status=2)
    assert "input file" in refusal


TEXTS = st.text(max_size=30) | st.text("'\"\\\n #$\u00a0\x7f\t", max_size=12)
ACTIONS = st.sampled_from([None, Action("play", 7), Action("resample", 2), Action("sweep")])
CLICKS = st.builds(
    Click, any_scenes | st.sampled_from(list(catalogue("scenes"))).map(load), TEXTS, TEXTS, ACTIONS
)


@given(st.lists(st.lists(CLICKS, min_size=1, max_size=3), min_size=1, max_size=2), TEXTS)
def test_a_saved_lesson_opens_as_it_was(tmp_path, slides, title):
    slides = [(replace(first, action=None), *rest) for first, *rest in slides]
    figures = [(), ("runs", "stage")]
    lesson = Lesson(one_line(title), tuple(map(Slide, [one_line(title)] * 2, slides, figures)))
    assert read(lesson_file.dumps(lesson), tmp_path) == lesson


@pytest.mark.parametrize("name", catalogue("lessons"))
def test_a_saved_copy_is_short_and_names_no_other_file(tmp_path, name):
    text = lesson_file.dumps(built_in(name))
    assert read(text, tmp_path) == built_in(name)
    assert "scene =" not in text and "\\\\" not in text
    concepts = [click.scene.concept for slide in built_in(name).slides for click in slide.clicks]
    assert text.count("concept =") == len(list(itertools.groupby(concepts)))


def test_a_handout_has_a_page_a_slide_or_a_click(cli, tmp_path):
    lesson_of(tmp_path, CHAIN + "[[step]]\ntitle = 'Last'\nfigures = []\nnotes = 'secret'")

    def pages(*options):
        cli("export", tmp_path / "lesson.toml", "-o", tmp_path / "a.pdf", *options)
        return [page.extract_text() for page in pypdf.PdfReader(tmp_path / "a.pdf").pages]

    assert ["second reason" in page for page in pages()] == [True, False]
    assert ["second reason" in page for page in pages("--clicks")] == [False, True, False]
    (last,) = pages("--slides", "2")
    assert "Last" in last and "secret" not in last
    source = tmp_path / "lesson.toml"
    assert "only 2" in cli("export", source, "-o", tmp_path / "a.pdf", "--slides", "2-3", status=2)
    assert open_source(source).slides[1].clicks[0].notes == "secret"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("So\n$$\nx = a % why\n- b\n$$", "So\n\n$$x = a  - b$$"),
        ("> So\n> $$\n> x\n> $$", "> So $$x$$"),
        ("    - a\n    - b\n", "- a\n- b"),
        (r"\( a \) and \[ b^2 \]", "$a$ and $$b^2$$"),
        (
            "\\begin{align*}\na &= b \\label{x} \\\\[2pt]\n&< c\n\\end{align*}",
            "$$a &= b$$\n$$&< c$$",
        ),
        ("a $$ $$", "a "),
    ],
)
def test_text_as_people_paste_it(typed, clean):
    def read(text):
        blocks = markdown.parse([text])
        return [
            b._replace(spans="".join(s.font[0] + s.text for s in b.spans if s.text.strip()).strip())
            for b in blocks
        ]

    assert read(typed) == read(clean)


def test_common_tex_is_drawn_as_tex_draws_it():
    for typed, same in (
        (r"\mathbb R", r"\mathbb{R}"),
        (r"a \not= b", r"a \neq b"),
        (r"\big(a\big)", "(a)"),
        ("1 – x", "1 - x"),
    ):
        assert formula(typed, Theme("light")) == formula(same, Theme("light"))


@pytest.mark.parametrize("start", ["//", "\\\\", "/\\", "\\/", "\\??\\UNC\\", "smb://"])
def test_a_lesson_names_no_file_on_another_machine(tmp_path, start):
    with pytest.raises(InputError, match="nothing is fetched"):
        named_file(tmp_path, f"{start}server/share/a.png")
    assert named_file(Path("//server/share/course"), "//Server/share/a.png").name == "a.png"


def test_a_scene_on_another_machine_is_refused_before_it_is_looked_for(tmp_path, monkeypatch):
    monkeypatch.setattr("os.path.isfile", pytest.fail)
    with pytest.raises(InputError, match="nothing is fetched"):
        read('format = 1\n[[step]]\nscene = "//server/share/a.toml"', tmp_path)
