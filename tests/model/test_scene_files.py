import os

import pytest
from hypothesis import given

from pac_model import Box, Gaussian, InputError, Run, dumps, load, loads, save
from pac_model.files.scene_file import built_in
from pac_model.limits import typed_count, typed_number
from pac_model.scene import DEFAULT_LAYERS
from tests.model.test_format_1 import FILE
from tests.scenes import AWKWARD, any_scenes, rectangle

LEAST = 'concept = "rectangle"\n[target]\nx = [0.2, 0.8]\ny = [0.25, 0.75]\n'
PART = LEAST + "[[density]]\n"
BELL = PART + 'kind = "gaussian"\nmean = [0.5, 0.5]\n'


@given(any_scenes)
def test_a_saved_scene_reopens_the_same(scene):
    scene = scene.replace(title=f'{AWKWARD} "ε"\u00a0身長', x_label="é")
    assert loads(dumps(scene)) == scene


@pytest.mark.parametrize("source", [*built_in("scenes"), FILE])
def test_files_survive_saving(source, tmp_path):
    scene = load(source)
    save(scene, tmp_path / "copy.toml")
    assert load(tmp_path / "copy.toml") == scene
    assert scene.title


def test_defaults():
    assert loads(LEAST) == rectangle(
        m=0, epsilon=0.1, delta=0.05, seed=0, run=0, learner="tightest"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_type_them(encoding, tmp_path):
    text = 'Title = "Größe"\n" CONCEPT " = " Rectangle"\nM = 50.0\n'
    text += "[Target]\nX\u00a0= [0.8, 0.2]\ny = [0.25, 0.75]\n"
    (tmp_path / "a.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load(tmp_path / "a.toml") == rectangle(title="Größe")


def test_a_scene_built_in_code_is_checked_too():
    assert (
        rectangle().replace(concept="Rectangle", density=[], layers=list(DEFAULT_LAYERS))
        == rectangle()
    )
    for change in (
        {"concept": "threshold"},
        {"density": [Gaussian((0.5,), (1,))]},
        {"placed": [[0.5]]},
    ):
        with pytest.raises(InputError, match="must have"):
            rectangle().replace(learner="midpoint", **change)


def test_cells_are_listed_from_the_top():
    scene = loads(PART + 'kind = "cells"\nlevels = [[3, 0], [0, 1]]')
    assert scene.mixture.mass(Box.of((0, 0.5), (0.5, 1))) == 0.75


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "concept is missing"),
        ('concept = "threshold"', "target.c is missing"),
        ("epsilonn = 0.1\n" + LEAST, "did you mean 'epsilon'"),
        ("format = 3\nfuture = 1\n" + LEAST, "format 3"),
        ("epsilon = nan\n" + LEAST, "epsilon must be a finite number"),
        ("epsilon = 0,05\n" + LEAST, "line 1"),
        ("epsilon = 0.6\n" + LEAST, "at most 0.5"),
        ("epsilon = 0.1\nEpsilon = 0.2\n" + LEAST, "twice"),
        ("m = 1000001\n" + LEAST, "1,000,000"),
        ("m = true\n" + LEAST, "whole number"),
        ('layers = ["strip"]\n' + LEAST, "did you mean 'strips'"),
        ("placed = [[2, 0]]\n" + LEAST, "placed must lie in the domain"),
        (LEAST.replace("0.8", "1.8"), "target must lie in the domain"),
        (LEAST + "hole = { x = [0, 1], y = [0, 1] }", "hole must lie in the target"),
        (LEAST + "[domain]\nx = [1, 1]", "domain must have a width"),
        (LEAST + "[noise]\npositive = 2", "noise.positive"),
        (BELL + "sd = [0, 1]", "sd must be above 0"),
        (BELL + "sd = 1", r"density\[1\].sd must be a pair"),
        (BELL + "sd = [1, 1]\ncorrelation = -1", "correlation"),
        (BELL + "sd = [1, 1]\nweight = -1", "weight must be 0 or more"),
        (BELL + "sd = [100, 100]", "thousandth"),
        (PART + 'kind = "box"\nx = [0.5, 0.5]', "width of a density box"),
        (PART + 'kind = "points"\nat = [[0.5, 0.5]]\nweights = [1, 2]', "one for each point"),
        (PART + 'kind = "points"\nat = [0.5, 0.5]', "pairs"),
        (PART + 'kind = "cells"\nlevels = [[0]]', "above 0"),
        (LEAST + '[[density]]\nkind = "box"\n' * 101, "100"),
    ],
)
def test_bad_files_are_refused_by_name(text, complaint):
    with pytest.raises(InputError, match=complaint):
        loads(text)


@pytest.mark.parametrize("piece", ["0.5,", "[0.5, 0.5],", "a = 1\n"])
def test_far_too_much_is_refused_before_parsing(piece, monkeypatch):
    monkeypatch.delattr("rtoml.loads")
    with pytest.raises(InputError, match=r"too long|too many"):
        loads("at = [" + piece * 1_100_000)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.toml").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(InputError, match=r"big\.toml.*100 MB"):
        load(tmp_path / "big.toml")


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save(rectangle(), tmp_path / "a.toml")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        save(rectangle(m=1), tmp_path / "a.toml")
    assert [Run(load(path)).size for path in tmp_path.iterdir()] == [50]


def test_typed_numbers():
    assert {typed_number(text) for text in ("0.05", "0,05", "5%", " 5 % ", ".05", "5e-2")} == {0.05}
    assert {typed_count(text) for text in ("10000", "10,000", "10.000", "10 000")} == {10_000}
    for parse, text in ((typed_number, "five"), (typed_number, ""), (typed_count, "1.5")):
        with pytest.raises(InputError, match="such as"):
            parse(text)
