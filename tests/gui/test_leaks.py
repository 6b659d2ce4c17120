"""A figure gives away neither a table's rows nor a target that is hidden."""

import re

import numpy as np
import pytest

from pac_gui.export.options import Options
from pac_gui.export.write import export, render
from pac_gui.figures import build
from pac_gui.window.dialogs.export import ExportDialog
from pac_model import Box, Points, Run, dumps, load, loads, save
from pac_model.scene import LAYERS, TARGET_LAYERS
from pac_model.tables import scene_of_rows
from tests.driving import press

ROWS = np.random.default_rng(0).normal([[170], [70]], 8, (2, 60)).round(2)


def table(rows=ROWS):
    return scene_of_rows(rows, ["a", "b"][: len(rows)])


@pytest.mark.parametrize("suffix", [".tex", ".pdf", ".svg", ".png"])
@pytest.mark.parametrize("dims", [1, 2])
@pytest.mark.parametrize("zoomed", [False, True])
def test_the_picture_of_a_table_is_the_same_when_its_rows_move_a_little(suffix, dims, zoomed):
    scene = table(ROWS[:dims]).showing(hide={"strips"})
    scene = scene.replace(
        view=Box.of(*((v - 0.1, v + 0.1) for v in ROWS[:dims, 0])) if zoomed else None
    )
    moved = scene.replace(density=(Points.of(ROWS[:dims] + 0.004, from_table=True),))
    files = [render(each, suffix, Options(dpi=600)) for each in (scene, moved)]
    assert files[0] == files[1]
    shown = [render(each.showing({"rows"}), suffix, Options(dpi=600)) for each in (scene, moved)]
    assert (shown[0] != shown[1]) >= zoomed


def test_rows_are_drawn_only_when_asked_for(cli, tmp_path):
    save(table(), tmp_path / "s.toml")
    for options, count, told in (((), 0, "no row"), (("--show", "rows"), 60, "60 distinct rows")):
        assert told in cli("export", tmp_path / "s.toml", *options, "-o", tmp_path / "p.tex")
        source = (tmp_path / "p.tex").read_text()
        assert sum(f"({x:g},{y:g})" in source for x, y in ROWS.T) == count


def test_a_label_does_not_sit_on_a_row():
    scene = table().replace(test_density=(Points.of(ROWS[:, :9], from_table=True),))
    spots = [
        spot[:2] for label in build.complete("stage", Run(scene)).labels for spot in label.spots
    ]
    assert not set(spots) & set(map(tuple, ROWS.T.tolist()))


@pytest.mark.parametrize("name", ["a.pdf", "a.tex", "a.gif"])
def test_an_export_says_how_many_rows_its_samples_are(name, tmp_path):
    scene = table().replace(m=30)
    distinct = len(np.unique(Run(scene).points.T, axis=0))
    told = export(scene, tmp_path / name, Options(frames=2, dpi=50))
    assert f"30 samples, it shows {distinct} distinct rows" in told
    assert "Samples" not in export(scene, tmp_path / name, Options("error", frames=2, dpi=50))


def test_an_export_counts_rows_that_edges_and_other_runs_give_away(tmp_path):
    assert "2 distinct rows" in export(table(ROWS[:1]), tmp_path / "a.tex", Options())
    assert "distinct rows" in export(
        table().replace(m=1, layers={"runs"}), tmp_path / "a.tex", Options()
    )


def test_only_a_scene_with_the_layer_of_rows_needs_format_2():
    assert dumps(table()).startswith("format = 1\n")
    scene = table().showing({"rows"})
    assert dumps(scene).startswith("format = 2\n")
    assert loads(dumps(scene)) == scene


def test_a_pile_of_ties_leaves_the_other_rows_visible():
    scene = table(np.hstack([np.zeros((2, 2000)), ROWS]))
    figure = build.complete("stage", Run(scene))
    shades = figure.backdrop[0].shades
    column, row = np.multiply(figure.view.shares((170, 70)), len(shades)).astype(int)
    assert shades[column, row] > 0.1


@pytest.mark.parametrize("name", ["typical-person", "tall", "noisy-positives"])
def test_with_the_target_hidden_a_file_is_the_same_for_any_target_that_fits(name):
    scene = load(name).replace(m=20, layers=frozenset(LAYERS))
    other = scene.replace(target=Box(np.add(scene.target.lo, 1e-3), scene.target.hi))
    assert np.array_equal(Run(scene).labels, Run(other).labels)
    for suffix in (".tex", ".svg"):
        hidden = {render(s.showing(hide={"target"}), suffix, Options()) for s in (scene, other)}
        assert len(hidden) == 1


def test_a_layer_that_is_named_stays(cli, tmp_path):
    def drawn(*options):
        cli("export", "rectangle", "-m", 20, *options, "-o", tmp_path / "a.tex")
        return set(re.findall(r"path\[pac (\w+)", (tmp_path / "a.tex").read_text()))

    assert drawn("--hide", "target") == {"positive", "negative", "hypothesis"}
    assert drawn("--hide", "target", "--show", "strips") - drawn("--hide", "target") == {"strip"}


def test_the_targets_box_takes_its_layers_away_and_brings_them_back(window):
    start = window.scene.layers
    press(window, "3")
    assert window.scene.layers == start - TARGET_LAYERS - {"target"}
    press(window, "3", "Ctrl+E")
    assert window.scene.layers == start
    dialog = window.findChild(ExportDialog)
    dialog.layers["target"].setChecked(False)
    assert not dialog.layers["error"].isChecked()
    dialog.layers["strips"].setChecked(True)
    assert dialog.choice()[0].layers == start - {"target", "error"}
    dialog.reject()


def test_a_remembered_choice_to_hide_the_target_hides_its_layers(window):
    window.settings.put("export/scene", "rectangle: Learning a rectangle")
    window.settings.put("export/layers", {"target": False})
    press(window, "Ctrl+E")
    dialog = window.findChild(ExportDialog)
    assert dialog.choice()[0].layers == {"density", "samples", "hypothesis"}
    dialog.reject()
