"""Files that release 0.1.0 wrote, and what it computed from them. Never edit either."""

import json
from pathlib import Path

import pytest
from pytest import approx

from pac_gui.figures.facts import Facts
from pac_gui.lessons.contents import Contents
from pac_gui.sources import open_source
from pac_model import Run, curve, dumps, trials

FOLDER = Path(__file__).parent / "data" / "release-0.1.0"
RESULTS = json.loads((FOLDER / "results.json").read_text(encoding="utf-8"))


def assert_holds(found, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == (
            approx(expected, 1e-10, 1e-12) if isinstance(expected, float) else expected
        )


@pytest.mark.parametrize("name", [name for name in RESULTS if name != "lesson.toml"])
def test_a_scene_opens_whole_and_gives_the_same_numbers(name):
    scene, expected = open_source(FOLDER / name), dict(RESULTS[name])
    assert dumps(scene) == (expected.pop("file") or (FOLDER / name).read_text(encoding="utf-8"))
    scene = scene.replace(m=scene.m or 25)
    found = {
        "points": Run(scene).points[:, -3:].ravel(),
        "run": Run(scene).summary(),
        "errors": trials(scene, 4).errors,
        "needed": curve(scene, 100).needed,
    }
    assert_holds(found, expected)


def test_a_lesson_says_the_same():
    lesson = open_source(FOLDER / "lesson.toml")
    ends = {place.slide: place for place in lesson.places}.values()
    for place, expected in zip(ends, RESULTS["lesson.toml"], strict=True):
        contents = Contents.of(lesson, place)
        values = contents.values(Facts(Run(lesson.click(place).outcome)))
        spans = filter(None, (block.spans for block in contents.words.blocks))
        assert [
            "".join(values[s.text] if s.live else s.text for s in own) for own in spans
        ] == expected
