"""Shattering in the window, in figures and from the command line."""

import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx

from pac_gui.figures import build
from pac_gui.figures.shattering import Grid, on_stage
from pac_gui.sources import open_source
from pac_model import Run, load, save, shatter
from pac_model.concepts import CLASSES
from tests.driving import Pointer, press
from tests.model.test_shattering import DIAMOND, SQUARE
from tests.pictures import marks_of


def test_points_are_added_flipped_and_dragged_and_the_scene_is_left_alone(window):
    own, pointer = window.scene, Pointer(window.stage)
    press(window, "Shift+S")
    assert window.scene.placed == tuple(DIAMOND) and marks_of(window.stage.figure, "witness")
    pointer.drag((0.5, 0.5))
    assert window.scene.labelling == "+-+-+"
    pointer.drag((0.5, 0.5))
    assert window.scene.labelling == "+-+--"
    (rings,) = marks_of(window.stage.figure, "to blame")
    assert approx(np.array([DIAMOND[0], DIAMOND[2], (0.5, 0.5)])) == rings.points.T
    assert "21 of 32" in window.board.charts[1].figure.description
    pointer.drag((0.5, 0.5), (0.6, 0.6), (0.9, 0.9))
    assert window.scene.labelling == "+-+--" and window.scene.placed[4] == approx((0.9, 0.9))
    assert "21 of 32" not in window.board.charts[1].figure.description
    Pointer(window.board.charts[1]).drag((0.05, 0.95))
    press(window, "K", "Alt+5")
    assert (window.scene.concept, window.scene.labelling) == ("halfplane", "----+")
    press(window, "Y")
    assert "shattered" in window.board.charts[1].figure.description
    press(window, *["I"] * 10)
    assert len(window.scene.placed) == 12 and "at most 12" in window.banner.message.text()
    press(window, "Esc", "Alt+1")
    assert window.scene == own and not window.space.sheet.unsaved
    press(window, "Shift+S", "Alt+2", "Alt+1", "PgDown")
    assert (len(window.scene.placed), window.scene.labelling[:3], window.scene.m) == (12, "-++", 0)


@pytest.mark.parametrize("name", CLASSES)
def test_each_small_picture_holds_just_its_positives_or_is_crossed(name):
    scene = load(name)
    scene = scene.replace(placed=np.random.default_rng(1).random((5, scene.domain.dims)))
    figure, found = build.complete("labellings", Run(scene)), shatter(scene)
    (shapes,), (crossed,) = (marks_of(figure, role) for role in ("small witness", "failed cell"))
    signs = [marks_of(figure, role)[0].points for role in ("positive", "negative")]

    def within(region, points):
        return (
            sum((Path(ring.T).contains_points(points.T) for ring in region.rings), 0 * points[0])
            > 0
        )

    assert [each.shape[1] for each in signs] == [80, 80]
    assert len(crossed.rings) == 32 - found.labellings
    assert (within(shapes, signs[0]) != within(crossed, signs[0])).all()
    assert not within(shapes, signs[1]).any()
    grid = Grid.of(found)
    assert [grid.at(cell.centre) for cell in grid.cells] == grid.labellings.tolist()
    for labelling in ("+-+-+", "--+--", "+++++"):
        stage = build.complete("stage", Run(scene.replace(labelling=labelling)))
        assert bool(marks_of(stage, "witness")) != (labelling in found.summary()["missing"])
        for shape in marks_of(stage, "witness"):
            held = within(shape, on_stage(found.points))
            assert "".join(np.where(held, "+", "-")) == labelling


def test_growth_is_set_against_doubling_and_sauer():
    scene = load("halfplane").replace(placed=np.random.default_rng(1).random((6, 2)))
    figure = build.complete("growth", Run(scene))
    ends = [marks_of(figure, role)[0].paths[0][1, 6] for role in ("curve", "union", "bound")]
    assert ends == [32, 42, 64]


def test_the_command_and_the_exports(cli, tmp_path):
    scene = load("halfplane").replace(placed=SQUARE, labelling="+-+-")
    save(scene, path := tmp_path / "four.toml")
    fields = cli("shatter", path, "--json")
    assert (fields["labellings"], fields["missing"], fields["sauer"]) == (14, ["+-+-", "-+-+"], 15)
    assert cli("shatter", path, "--hypotheses", "convex", "--json")["shattered"]
    for name in ("stage", "labellings", "growth"):
        for suffix in ("svg", "tex"):
            cli("export", path, "--figure", name, "-o", tmp_path / f"{name}.{suffix}")
        assert open_source(tmp_path / f"{name}.svg") == scene
    assert "Sauer's bound" in (tmp_path / "growth.svg").read_text(encoding="utf-8")
    assert "placed points" in cli(
        "export", "uniform", "--figure", "growth", "-o", tmp_path / "a.svg", status=2
    )
