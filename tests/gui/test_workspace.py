"""The workspace is a value: commands need no window, and windows only show it."""

import random
import subprocess
import sys
import threading

import pytest

from pac_gui.sources import built_in, catalogue
from pac_gui.workspace import modes
from pac_gui.workspace.commands import COMMANDS
from pac_model import InputError, load
from pac_model.concepts import CLASSES
from tests.driving import press, settle

CHANGES = {command.name: command for command in COMMANDS if command.change}


def walk(seed, steps):
    """Pairs of workspaces, before and after a random command that is allowed."""
    rng = random.Random(seed)
    start = built_in(rng.choice([*CLASSES, "lesson-4-broken"]))
    space = modes.first_workspace(modes.document_of(start, None))
    for _ in range(steps):
        try:
            after = rng.choice([c for c in CHANGES.values() if c.allowed(space)]).change(space)
        except InputError:
            continue
        yield space, after
        space = after.replace(notice="", picking="", playing=False)


def test_commands_run_with_no_qt():
    code = "import sys, pac_gui.workspace.commands, pac_gui.workspace.guidance; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "pac_gui.workspace.state" in loaded.stdout
    assert "PySide6" not in loaded.stdout


@pytest.mark.parametrize("seed", range(6))
def test_a_command_leaves_the_workspace_before_it_as_it_was(seed):
    kept = [(before, repr(before.replace(canvas=None))) for before, _ in walk(seed, 150)]
    assert all(repr(space.replace(canvas=None)) == text for space, text in kept)


def test_there_is_one_mode_at_a_time_and_the_users_scene_outlasts_them():
    start = modes.first_workspace(modes.sheet_of(load("tall"), None))
    book = modes.document_of(built_in("lesson-2-rectangle"), None)
    teaching = modes.teach(CHANGES["guess"].change(start), book)
    assert (teaching.mode.name, teaching.guessing) == ("teaching", None)
    guessing = CHANGES["guess"].change(CHANGES["lower epsilon"].change(teaching))
    assert (guessing.mode.name, guessing.teaching) == ("guessing", None)
    assert modes.leave(guessing) == start


def test_two_windows_show_any_workspace_alike_and_change_none(open_window):
    windows = open_window(), open_window()
    for _, space in walk(1, 80):
        space = space.replace(presentation=None, notice="", picking="", playing=False)
        for window in windows:
            window.sidebar.epsilon.field.setFocus()
            window.session.apply(lambda _, space=space: space)
            assert window.space is space
        assert (
            len({window.board.accessibleDescription() + window.windowTitle() for window in windows})
            == 1
        )
    for window in windows:
        window.files.release_all = lambda: True


def test_a_field_that_is_hidden_halfway_through_typing_changes_nothing(window):
    window.sidebar.epsilon.field.setFocus()
    window.sidebar.epsilon.field.setText("0.4")
    window.files.open_built_in("lesson-1-threshold")
    assert (window.scene.epsilon, window.space.sheets["rectangle"].scene.epsilon) == (0.1, 0.2)


def test_the_window_starts_no_thread_for_any_lesson(window, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    for name in catalogue("lessons"):
        window.files.open_built_in(name)
        places = window.space.book.lesson.places
        press(window, *["PgDown"] * 2 * len(places))
        settle(window)
        assert window.space.book.place == places[-1]
