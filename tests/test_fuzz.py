"""Every reader gives a valid result or a clear error. PAC_EXAMPLES=5000 runs a longer search."""

import contextlib
import json
import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pac_gui.export import embed
from pac_gui.figures import FIGURES, build, layout
from pac_gui.figures.facts import Facts
from pac_gui.figures.labels import place_labels
from pac_gui.lessons import typeset
from pac_gui.lessons.words import Words
from pac_gui.sources import open_source
from pac_model import InputError, Run, Scene, dumps, load, loads
from pac_model.files.scene_file import built_in
from pac_model.tables import read_table, scene_of_rows
from tests.model.test_format_1 import FILE
from tests.model.test_tables import FORMS, SAVED, SUMMARIES, named

VALUES = [
    *(
        "nan",
        "inf",
        "-1",
        "0",
        "1",
        "1e-320",
        "1e-30",
        "1e29",
        "1e308",
        "0.999999999999999",
        "9" * 30,
    ),
    *(
        "true",
        "[]",
        "[[]]",
        "[1]",
        "[[1], 2]",
        "{}",
        '""',
        '"{x}"',
        "'\\frac{'",
        "'x^^_'",
        "'\\,'",
        "1979-05-27",
    ),
    "[" * 300 + "]" * 300,
]
TOKEN = re.compile(r""""[^"\n]*"|'[^'\n]*'|\[[^\[\]\n]*\]|[\w.-]+|\n""")


@st.composite
def damaged(draw, texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 2))):
        spots = list(TOKEN.finditer(text))
        values = [spot for spot in spots if text[: spot.start()].endswith(("= ", ", "))]
        spot = draw(st.sampled_from(values or spots) | st.sampled_from(spots))
        new = draw(
            st.sampled_from(VALUES) | st.sampled_from([s[0] for s in spots]) | st.text(max_size=4)
        )
        text = text[: spot.start()] + new + text[spot.end() :]
    return text


@contextlib.contextmanager
def clear_error_or_none():
    try:
        yield
    except InputError as error:
        assert 10 < len(str(error)) < 4000


def assert_usable(scene):
    run = Run(scene.replace(m=min(scene.m, 200)))
    json.dumps(run.summary(), allow_nan=False)
    assert np.isfinite(run.points).all()
    assert loads(dumps(scene)) == scene
    for name in FIGURES:
        if figure := build.figure(name, Facts(run)):
            frame = layout.frame(figure, 400, 300, 10)
            assert all(frame.box.covers(each.box) for each in place_labels(figure, frame))


def texts(folder):
    return [file.read_text(encoding="utf-8") for file in built_in(folder).values()]


MISFITS = [
    dumps(load(concept).replace(hypotheses=other, learner=learner, m=12, noise_positive=0.1))
    for concept, other, learner in (
        ("disc", "rectangle", "erm"),
        ("convex", "halfplane", "erm"),
        ("rectangle", "disc", ""),
        ("threshold", "intervals", "erm"),
    )
]


@given(damaged([FILE.read_text(encoding="utf-8")] * 10 + texts("scenes") + MISFITS * 2))
def test_scenes(text):
    scene = None
    with clear_error_or_none():
        scene = loads(text)
    if scene:
        assert_usable(scene)


@given(text=damaged(texts("lessons")))
def test_lessons(tmp_path, text):
    (tmp_path / "lesson.toml").write_text(text, encoding="utf-8")
    with clear_error_or_none():
        lesson = open_source(tmp_path / "lesson.toml")
        for place in lesson.places:
            assert isinstance(lesson.click(place).outcome, Scene)
        for index in range(len(lesson.slides)):
            assert typeset.plan(lesson.words(index), 1024, 768).figure_em > 0


MARKUP = [
    *"$&*_>#`![]()\n\\{}a ",
    "$$",
    "\n\n",
    "- ",
    "1. ",
    "```",
    "{m}",
    "{needed}",
    r"\frac",
    "<b>",
    "é字",
    *(
        "<img src='a'>",
        "![](//a/b)",
        "\\(",
        "\\[",
        "\\begin{align}",
        "\\\\",
        "^",
        "|",
        "\0",
        "\u202e",
    ),
]


@given(
    st.lists(st.lists(st.sampled_from(MARKUP), max_size=30).map("".join), min_size=1, max_size=3),
    st.integers(0, 2),
)
def test_markdown(texts, figures):
    plan = typeset.plan(Words("a", tuple(texts), figures), 1024, 768)
    for line in plan.write(len(texts), {"m": "1"}, "", "").lines:
        assert 0 <= line.x <= 1024 and line.size > 0


@given(
    data=st.sampled_from([*SAVED.values(), *map(str.encode, [*FORMS.values(), *SUMMARIES])]),
    at=st.integers(0, 80),
    length=st.integers(0, 9),
    junk=st.binary(max_size=3) | st.text('",;\t\n\r.-e019 #', max_size=6).map(str.encode),
    suffix=st.sampled_from([".csv"] * 9 + [".xlsx"]),
)
def test_tables(tmp_path, data, at, length, junk, suffix):
    path = tmp_path / f"table{suffix}"
    path.write_bytes(data[:at] + junk + data[at + length :])
    with clear_error_or_none():
        table = read_table(path)
        columns = named(table, table.names(table.likely_header)[:2] or ["none"])
        assert_usable(scene_of_rows(columns.values, columns.names))


@given(st.integers(14, 150), st.sampled_from("aZ_=-"))
def test_figures(at, character):
    token = embed.token(loads(texts("scenes")[0]))
    with clear_error_or_none():
        assert loads(embed.extract((token[:at] + character + token[at + 1 :]).encode())).title
