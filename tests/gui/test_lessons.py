"""The built-in lessons: that they can be projected, and that what they say is so."""

import re
from itertools import pairwise

import pytest

from pac_gui.export.handout import facts_of
from pac_gui.lessons import typeset
from pac_gui.lessons.contents import Contents
from pac_gui.lessons.lesson import Place
from pac_gui.sources import built_in, catalogue
from pac_model import Run, bound, shatter, trials
from pac_model.guarantee import probabilities
from tests.conftest import SCREENS
from tests.driving import press, settle
from tests.slides import assert_fit_to_project, writing

LESSONS = list(catalogue("lessons"))


def runs(lesson, title):
    """The run at each click of a slide."""
    (slide,) = (each for each in built_in(LESSONS[lesson - 1]).slides if each.title == title)
    return [Run(click.outcome) for click in slide.clicks]


@pytest.mark.parametrize("screen", ["laptop", "old projector"])
@pytest.mark.parametrize("name", LESSONS)
def test_the_clicker_walks_every_lesson_forward_and_back(open_window, qtbot, name, screen):
    window = open_window()
    window.files.open_built_in(name)
    window.trigger("motion")
    window.present(screen)
    qtbot.waitUntil(lambda: window.board.size().toTuple() == SCREENS[screen])
    lesson = window.space.book.lesson
    for place in lesson.places:
        settle(window)
        assert (window.space.book.place, window.scene) == (place, lesson.click(place).outcome)
        assert_fit_to_project(window)
        press(window, "Right")
        press(window, *["Right"] * bool(window.space.teaching.frames))
    for place in lesson.places[::-1]:
        assert (window.space.book.place, window.scene) == (place, lesson.click(place).outcome)
        press(window, "Left")


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_a_goal_notes_a_theorem_and_a_recap(name):
    lesson = built_in(name)
    assert not lesson.problem()
    assert "Our goal" in lesson.slides[0].clicks[0].text
    assert all(slide.clicks[0].notes for slide in lesson.slides)
    assert lesson.slides[-2].title.startswith("The theorem")
    assert lesson.slides[-1].title == "Recap"


@pytest.mark.parametrize("name", LESSONS[:2])
def test_no_symbol_is_shown_before_the_words_bring_it_in(name):
    lesson, told = built_in(name), ""
    for place in lesson.places:
        click = lesson.click(place)
        told += click.text
        for symbol in re.findall(r"(\w) =", Contents.of(lesson, place).settings(click.outcome)):
            tex = {"ε": r"$\varepsilon$", "δ": r"$\delta$", "m": "$m$"}[symbol]
            assert tex in told, (place, symbol)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
@pytest.mark.parametrize("name", LESSONS)
def test_words_use_the_slide_and_stay_still(qapp, name, size):
    lesson = built_in(name)
    for index, slide in enumerate(lesson.slides):
        clicks = [writing(lesson, Place(index, n), size).lines for n in range(len(slide.clicks))]
        starts = [
            {(line.x, line.y) for line in lines if line.y < 0.94 * size[1]} for lines in clicks
        ]
        assert all(early <= late for early, late in pairwise(starts))
        plan = typeset.plan(lesson.words(index), *size)
        ys = [y for _, y in starts[-1] if y > plan.column.top]
        assert len(slide.figures) == 2 or min(ys) < 0.55 * size[1] < max(ys) + 0.1 * size[1]


def test_the_proofs_are_shown_on_runs_that_bear_them_out():
    bad, one, both, _ = runs(1, "Step 2: two hits trap the guess")
    assert bad.failed
    assert [[bool(n) for n in run.hits] for run in (bad, one, both)] == [[0, 0], [1, 0], [1, 1]]
    assert 0 < both.error <= both.scene.epsilon
    few, enough, _ = runs(2, "Step 2: a hit makes a gap small")
    assert (few.strips_hit, enough.strips_hit) == ((1, 4), (4, 4))
    for lesson, title in ((1, "Step 1: fix two regions"), (2, "Step 1: fix four strips")):
        before = runs(lesson, title)[0]
        assert (before.size, "strips" in before.scene.layers) == (0, False)
    for lesson, title, goal in (
        (1, "At least ε, and only just", 0.1),
        (2, "At least ε/4, and only just", 0.05),
    ):
        assert max(strip.mass for strip in runs(lesson, title)[0].strips) > 1.5 * goal
    for lesson in (1, 2):
        assert runs(lesson, "A loose end: too little mass")[-1].strips[0].region is None
        last = runs(lesson, "Step 4: solve for m")[-1].scene
        assert last.m == bound(last.concept, epsilon=last.epsilon, delta=last.delta).sample_size
        slides = built_in(LESSONS[lesson - 1]).slides[5:]
        assert len({click.scene.epsilon for slide in slides for click in slide.clicks}) == 1


def test_the_other_lessons_own_claims_hold():
    for lesson, title in (
        (3, "Inside a failed run"),
        (3, "Thresholds leave no slack"),
        (4, "1. One false positive"),
        (4, "2. A different test"),
        (4, "3. A target outside the class"),
    ):
        assert runs(lesson, title)[-1].failed
    cross = runs(3, "The hardest distribution")[-1].scene
    low, high = trials(cross).interval
    assert low < probabilities(cross)["worst_case"] < high
    spikes = probabilities(runs(3, "Thresholds leave no slack")[-1].scene)
    assert spikes["exact"] == pytest.approx(spikes["strip_missed"])
    noisy = runs(4, "1. More samples make it worse")[-1].scene
    assert facts_of(Contents(("failure",)), noisy).failure.failure[-1] > 0.95
    wrong = runs(2, "Looking wrong, being right")[-1]
    assert not wrong.failed and wrong.hypothesis.size[0] < 0.2


def test_the_later_lessons_own_claims_hold():
    missed, hit, _ = runs(5, "One hit is enough")
    assert (missed.hits, missed.failed, bool(hit.hits[0]), hit.failed) == ([0], True, True, False)
    for title in ("The bound for a disc", "An interval: two strips", "A rectangle: four strips"):
        last = runs(5, title)[-1]
        assert last.scene.m == last.summary()["sample_size"]
    trusting, fewest, more = runs(6, "Make the fewest mistakes")
    assert trusting.error > 0.3 and more.error < 0.03 and fewest.mistakes
    _, stiff, right, loose = runs(6, "A more flexible class")
    assert stiff.mistakes > right.mistakes > loose.mistakes
    assert right.risk + 0.03 < min(stiff.risk, loose.risk)
    assert (
        facts_of(Contents(("by-k",)), runs(6, "Choosing k")[0].scene).sweeps["by-k"].held_out == 3
    )
    for title, possible in (
        ("Labellings", True),
        ("No five points will do", False),
        ("But never four", False),
        ("Convex polygons", True),
    ):
        for scene in (run.scene for run in runs(7, title)):
            assert (scene.labelling not in shatter(scene).summary()["missing"]) == possible
    assert shatter(runs(7, "Growth stops doubling")[0].scene).labellings == 12**2 - 12 + 2
