"""Saving over a file that a person typed."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pac_model import Box, Gaussian, Points, dumps, load, loads, save
from pac_model.files.scene_file import dumps_like
from tests.model.test_format_1 import FILE
from tests.scenes import any_scenes, rectangle

TYPED = """\
# Week 3
format = 1
Concept = "rectangle"
title = "Problem #1"
epsilon = 0.10      # as in the notes
# m = 500
placed = [
  [0.3, 0.3],  # first
  [0.7, 0.7],  # second
]

# what they must find
[target]
y = [0.25, 0.75]  # tall
x = [0.20, 0.80]  # wide

# women
[[density]]
kind = "gaussian"
mean = [0.4, 0.4]
sd = [0.1, 0.1]  # narrow

# men
[[density]]
kind = "gaussian"
mean = [0.6, 0.6]
sd = [0.2, 0.2]  # broad
# the end
"""
SCENE = loads(TYPED)
OTHER_FORMS = [
    'concept = "threshold" # a\ntarget.c = 0.5 # b\ndensity = [{ kind = "box" }] # c',
    'concept = "threshold"\n# a\ntarget = { c = 0.5 }\n[density] # b\nkind = "box"',
    "concept = 'rectangle'\ntitle = '''a\n# b\n\nc''' # d\n[target]\nx = [1, 0]\ny = [0, 1]\n"
    "[view] # e\nx = [0, 0.5]\n[target.hole] # f\nx = [0, 0.5]\ny = [0, 0.5]\n[noise] # g",
]


def comments(text):
    return sorted(re.findall(r"# .*", re.sub("'''.*'''", "", text, flags=re.DOTALL)))


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ({}, "", ""),
        ({"epsilon": 0.2}, "0.10  ", "0.2  "),
        ({"target": Box.of((0.1, 0.8), (0.25, 0.75))}, "[0.20, 0.80]", "[0.1, 0.80]"),
        ({"placed": ((0.3, 0.3), (0.6, 0.7))}, "[0.7, 0.7]", "[0.6, 0.7]"),
        ({"m": 7}, "\n]\n", "\n]\nm = 7\n"),
        (
            {"density": SCENE.density[1:]},
            '[[density]]\nkind = "gaussian"\nmean = [0.4, 0.4]\nsd = [0.1, 0.1]  # narrow',
            "# narrow",
        ),
    ],
)
def test_only_what_changed_is_rewritten(change, old, new, tmp_path):
    (tmp_path / "a.toml").write_text(TYPED, encoding="utf-8")
    save(SCENE.replace(**change), tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_text(encoding="utf-8") == TYPED.replace(old, new)


@given(any_scenes, st.sampled_from([TYPED, FILE.read_text(encoding="utf-8"), *OTHER_FORMS]))
def test_any_scene_keeps_every_comment_of_any_file(scene, typed):
    text = dumps_like(scene, typed)
    assert loads(text) == scene
    assert comments(text) == comments(typed)


def test_a_windows_file_keeps_its_line_ends(tmp_path):
    (tmp_path / "a.toml").write_bytes(TYPED.replace("\n", "\r\n").encode("utf-16"))
    save(SCENE, tmp_path / "a.toml")
    assert (tmp_path / "a.toml").read_bytes() == TYPED.replace("\n", "\r\n").encode()


def test_a_large_table_keeps_its_comments_too(tmp_path):
    scene = rectangle(Points.of(np.random.default_rng(0).integers(0, 9, (2, 50_000)) / 8))
    typed = "# a survey\n" + dumps(scene).replace("at = [", "# its rows\nat = [")
    (tmp_path / "a.toml").write_text(typed, encoding="utf-8")
    scene = scene.replace(m=3, density=(Gaussian((0.5, 0.5), (1, 1)), *scene.density))
    save(scene, tmp_path / "a.toml")
    text = (tmp_path / "a.toml").read_text(encoding="utf-8")
    assert load(tmp_path / "a.toml") == scene
    assert text.startswith("# a survey\n")
    assert "# its rows\nat = [" in text


def test_a_file_with_a_mistake_keeps_its_comments_and_another_kind_of_file_gives_none(tmp_path):
    for text, kept in ((TYPED.replace("0.10", "0,10"), comments(TYPED)), ("# a,b\n1,2\n", [])):
        (tmp_path / "a.toml").write_text(text, encoding="utf-8")
        save(SCENE, tmp_path / "a.toml")
        assert load(tmp_path / "a.toml") == SCENE
        assert comments((tmp_path / "a.toml").read_text(encoding="utf-8")) == kept
