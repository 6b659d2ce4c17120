"""Files that a text editor, another window or another person can reach too."""

import os
import stat
import sys

import pytest

from pac_gui.window.app import report_exceptions
from pac_gui.window.dialogs.export import ExportDialog
from pac_gui.window.dialogs.table import TableDialog
from pac_model import load
from pac_model.files.disk import replacing
from tests.driving import press

TYPED = '# mine\nconcept = "rectangle"\nepsilon = 0.2\n[target]\nx = [0.2, 0.8]\ny = [0.2, 0.8]\n'
posix = pytest.mark.skipif(
    os.name != "posix", reason="run on Linux or macOS: it reads permission bits"
)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.toml").write_text(TYPED)
    return tmp_path / "a.toml"


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_window_with_no_change_follows_its_file(window, file, qtbot):
    window.files.open(file)
    press(window, "End")
    edit(file, "epsilon = 0.2", "epsilon = 0.3")
    qtbot.waitUntil(lambda: window.scene.epsilon == 0.3)
    assert (window.scene.m, window.space.sheet.unsaved) == (88, False)
    edit(file, "0.3", "0,4")
    qtbot.waitUntil(lambda: "not valid TOML" in window.banner.message.text())
    edit(file, "0,4", "0.4\nm = 7")
    qtbot.waitUntil(lambda: (window.scene.epsilon, window.scene.m) == (0.4, 7))
    press(window, "Ctrl+Z")
    assert window.scene.epsilon == 0.3


def test_following_a_file_to_another_domain_and_another_game(window, file):
    window.files.open(file)
    press(window, "Z")
    file.write_text(TYPED.replace("0.8", "0.21") + "[domain]\nx = [0.2, 0.21]")
    window.files.follow()
    assert (window.scene.domain.hi[0], window.scene.view) == (0.21, None)
    file.write_text('concept = "threshold"\ntarget.c = 0.3')
    window.files.follow()
    assert (window.scene.target.lo, window.space.sheet.path) == ((0.3,), file)


@pytest.mark.parametrize("answer", ["Cancel", "Overwrite", "Save a copy…"])
def test_saving_over_a_newer_file_asks_first(open_window, answers, file, answer):
    first, second = open_window(), open_window()
    for window, command in ((first, "lower epsilon"), (second, "raise epsilon")):
        window.files.open(file)
        window.trigger(command)
    first.trigger("save")
    second.files.follow()
    assert (answers.asked, second.scene.epsilon) == ([], 0.3)
    copy = file.with_name("copy.toml")
    answers.replies[:] = answer, copy
    second.trigger("save")
    assert "changed on disk" in answers.asked[0]
    assert load(file).epsilon == (0.3 if answer == "Overwrite" else 0.15)
    assert second.space.sheet.unsaved == (answer == "Cancel")
    assert copy.exists() == (answer == "Save a copy…")
    assert all(path.read_text().startswith("# mine\n") for path in file.parent.glob("*.toml"))


def test_a_recovered_scene_does_not_overwrite_what_was_typed_since(open_window, answers, file):
    first, second = open_window(), open_window()
    first.files.open(file)
    first.trigger("lower epsilon")
    first.files.recovery.write()
    first.files.recovery._lock.unlock()
    edit(file, "epsilon = 0.2", "epsilon = 0.4")
    answers.replies[:] = "Restore", "Cancel"
    second.files.offer_recovery()
    second.trigger("save")
    assert (second.scene.epsilon, load(file).epsilon, answers.replies) == (0.15, 0.4, [])


def test_a_lesson_follows_its_file_and_its_scenes_at_the_same_step(window, file):
    lesson = file.with_name("lesson.toml")
    lesson.write_text("[[step]]\nscene = 'a.toml'\n[[step]]\ntitle = 'Old'")
    window.files.open(lesson)
    press(window, "PgDown")
    edit(lesson, "Old", "Newer")
    window.files.follow()
    assert window.board.contents.words.title == "Newer"
    edit(file, "epsilon = 0.2", "epsilon = 0.25")
    window.files.follow()
    assert (window.space.book.place.slide, window.scene.epsilon) == (1, 0.25)


@pytest.mark.parametrize("output", ["fig.pdf", "./fig.pdf", "link.pdf"])
def test_no_command_writes_over_its_input(cli, tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    cli("export", "tall", "-o", "fig.pdf")
    os.link("fig.pdf", "link.pdf")
    before = (tmp_path / "fig.pdf").read_bytes()
    for command in ("export --hide strips -o", "run --csv", "trials --csv", "curve --csv"):
        name, *options = command.split()
        assert "an input file" in cli(name, "fig.pdf", *options, output, status=2)
    assert (tmp_path / "fig.pdf").read_bytes() == before


def test_the_window_does_not_write_over_its_input(window, answers, cli, tmp_path):
    figure, table = tmp_path / "fig.pdf", tmp_path / "t.csv"
    cli("export", "uniform", "-o", figure)
    window.files.open(figure)
    window.exports.ask_for_figure()
    dialog = window.findChild(ExportDialog)
    dialog.layers["strips"].setChecked(False)
    answers.replies.append(figure)
    dialog.accept()
    assert "an input file" in dialog.note.text()
    dialog.reject()
    table.write_text("a,b\n1,2\n3,4\n")
    window.files.open(table)
    window.findChild(TableDialog).accept()
    answers.replies.append(table)
    window.trigger("save")
    assert "an input file" in window.banner.message.text()
    assert table.read_text() == "a,b\n1,2\n3,4\n"


@posix
def test_recovery_copies_and_the_log_are_the_users_alone(window, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    press(window, "E")
    window.files.recovery.write()
    report_exceptions(window, tmp_path / "home" / "errors.log")
    sys.excepthook(ValueError, ValueError("a row"), None)
    (copy,), log = tmp_path.glob("home/recovery/*.toml"), tmp_path / "home" / "errors.log"
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (copy, copy.parent, log, log.parent)]
    assert modes == [0o600, 0o700] * 2


@posix
def test_a_private_file_stays_private_while_it_is_written(file):
    file.chmod(0o600)
    with replacing(file) as scratch:
        assert stat.S_IMODE(scratch.stat().st_mode) == 0o600


def test_comments_outlast_the_files_removal(window, file):
    window.files.open(file)
    file.unlink()
    press(window, "E", "Ctrl+S")
    assert file.read_text().startswith("# mine\n")


def test_a_lesson_waits_for_a_scene_file_that_is_yet_to_be_written(window, file):
    lesson = file.with_name("lesson.toml")
    lesson.write_text("[[step]]\nscene = 'a.toml'")
    window.files.open(lesson)
    edit(lesson, "a.toml", "later.toml")
    window.files.follow()
    assert "no such file" in window.banner.message.text()
    file.with_name("later.toml").write_text(TYPED.replace("epsilon = 0.2", "epsilon = 0.4"))
    window.files.follow()
    assert window.scene.epsilon == 0.4
