"""Making a lesson in the window."""

import pytest
from PIL import Image
from PySide6.QtTest import QTest

from pac_gui.lessons.lesson import Action, Place
from pac_gui.sources import built_in, open_source
from tests.driving import Pointer, press, type_into
from tests.slides import lesson_of, said


def write(field, text):
    field.setFocus()
    QTest.keyClicks(field, text)


def choose(combo, data):
    combo.setCurrentIndex(combo.findData(data))
    combo.activated.emit(combo.currentIndex())


def titles(window):
    return [slide.title for slide in window.space.book.lesson.slides]


@pytest.fixture
def editor(window):
    press(window, "Ctrl+M")
    return window.editor


def test_a_lesson_is_made_saved_and_presented_without_leaving_the_window(
    window, editor, answers, tmp_path
):
    own = window.space.sheets["rectangle"].scene
    assert window.space.book.click.scene == own
    write(editor.name, "Mine")
    write(editor.text, "- **r** is $x^2$ at {m}")
    assert "r is x^2 at 24" in said(window.board.writing)
    write(editor.notes, "Say hello")
    choose(editor.action, "play")
    type_into(editor.amount, "40")
    assert (window.space.book.place, window.scene.m) == ((0, 1), 40)
    press(window, "Esc", "Alt+2", "G", "Ctrl+M")
    assert window.board.contents.figures == ("error",)
    assert window.windowTitle().startswith("• Mine")
    answers.replies = [tmp_path / "mine.toml"]
    press(window, "Ctrl+S")
    lesson = open_source(tmp_path / "mine.toml")
    assert lesson == window.space.book.lesson and not window.windowTitle().startswith("•")
    first, second = lesson.slides
    assert (first.clicks[0].notes, first.clicks[1].action) == ("Say hello", Action("play", 40))
    assert second.clicks[0].scene.concept == "threshold"
    assert window.space.sheets["rectangle"].scene == own
    window.trigger("present")
    assert window.space.mode.name == "teaching"
    window.trigger("leave")
    assert window.space.editing


def test_the_scene_is_edited_on_the_slide_and_later_clicks_follow(window, editor):
    start = window.scene
    press(window, "Ctrl+Return", "Esc", "E", "PgUp")
    Pointer(window.stage).drag((0.5, 0.5), (0.55, 0.5), (0.6, 0.5))
    first, second = (click.scene for click in window.space.book.slide.clicks)
    assert first.target == second.target != start.target
    assert (first.epsilon, second.epsilon) == (0.2, 0.15)
    press(window, "Ctrl+Z")
    assert window.scene == start
    press(window, "Ctrl+Y")
    assert window.scene == first


def test_slides_are_reordered_duplicated_and_deleted_and_all_can_be_undone(window, editor):
    start = window.space.book.lesson
    editor.title.clear()
    write(editor.title, "A")
    press(window, "Ctrl+Shift+D")
    write(editor.title, "B")
    press(window, "Ctrl+Shift+D")
    write(editor.title, "C")
    window.trigger("slide up")
    assert titles(window) == ["A", "ABC", "AB"]
    editor.slides.setFocus()
    press(window, "Up", "Del")
    assert titles(window) == ["ABC", "AB"]
    assert [editor.slides.item(n).text() for n in range(2)] == ["1  ABC", "2  AB"]
    choose(editor.figures[0], "")
    assert window.stage.isHidden()
    write(editor.text, "two words")
    press(window, "Ctrl+Z")
    assert editor.text.toPlainText() == "two "
    while window.space.book.undos:
        press(window, "Ctrl+Z")
    assert (window.space.book.lesson, editor.title.text()) == (start, start.slides[0].title)


def test_a_bad_formula_is_marked_in_place_and_can_be_saved(window, editor, answers, tmp_path):
    write(editor.text, r"so $\frak{a} \oops$ here")
    (mark,) = editor.text.extraSelections()
    assert mark.cursor.selectedText() == r"\frak{a} \oops"
    assert "unknown command" in editor.problem.text() and "⚠" in editor.slides.item(0).text()
    assert "broken" in {run.font for line in window.board.writing.lines for run in line.runs}
    answers.replies = [tmp_path / "a.toml"]
    press(window, "Ctrl+S")
    window.files.open(tmp_path / "a.toml")
    assert "step 1" in window.banner.message.text().lower()
    press(window, "F4")
    editor.text.setPlainText("so $a$ here")
    assert not editor.text.extraSelections() and editor.problem.isHidden()
    editor.text.setPlainText("a" * 5000)
    assert "length" in window.banner.message.text() and editor.text.toPlainText() == "so $a$ here"


def test_unsaved_changes_are_asked_about_and_recovered(window, editor, answers, open_window, qtbot):
    write(editor.text, "precious")
    press(window, "Esc", "Esc")
    answers.replies = ["Cancel"] * 3
    window.files.open_built_in("lesson-1-threshold")
    window.trigger("new lesson")
    assert not window.close()
    assert len(answers.asked) == 3 and window.space.book.click.text == "precious"
    folder = window.files.recovery._folder
    qtbot.waitUntil(lambda: any("precious" in each.read_text() for each in folder.glob("*.toml")))
    window.files.recovery._lock.unlock()  # as a crash would
    later = open_window()
    answers.replies = ["Restore"]
    later.files.offer_recovery()
    assert later.space.book.lesson == window.space.book.lesson
    assert later.space.editing and later.space.book.unsaved


def test_a_built_in_is_edited_as_a_copy(window, answers, tmp_path):
    window.files.open_built_in("lesson-3-how-good")
    assert window.menus.actions["edit"].text() == "Edit a copy"
    press(window, "F4")
    write(window.editor.title, "!")
    answers.replies = [tmp_path / "copy.toml"]
    press(window, "Ctrl+S")
    copy, original = open_source(tmp_path / "copy.toml"), built_in("lesson-3-how-good")
    assert copy.slides[1:] == original.slides[1:] and copy.slides[0] != original.slides[0]


def test_saving_keeps_comments_and_pictures_and_asks_about_a_newer_file(window, answers, tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "a b.png")
    lesson_of(
        tmp_path, "# mine\n[[step]]\ntitle = 'Old'  # why\ntext = '![](<a b.png>)'\nscene = 'tall'"
    )
    window.files.open(tmp_path / "lesson.toml")
    press(window, "F4")
    write(window.editor.title, "er")
    with (tmp_path / "lesson.toml").open("a") as file:
        file.write("\nnotes = 'from an editor'")
    window.files.follow()
    assert titles(window) == ["Older"] and "changed on disk" in window.banner.message.text()
    (tmp_path / "elsewhere").mkdir()
    answers.replies = ["Save a copy…", tmp_path / "elsewhere" / "b.toml"]
    press(window, "Ctrl+S")
    text = (tmp_path / "elsewhere" / "b.toml").read_text()
    assert "# mine" in text and "# why" in text and "../a b.png" in text
    assert not open_source(tmp_path / "elsewhere" / "b.toml").problem()
    assert open_source(tmp_path / "lesson.toml").click(Place()).notes == "from an editor"


def test_typing_never_reaches_the_scene(window, editor):
    scene = window.scene
    QTest.keyClicks(window.focusWidget(), "the sample")
    press(window, "Ctrl+Up", "Ctrl+T", "Ctrl+L", "Ctrl+A", "Ctrl+I")
    editor.slides.setFocus()
    press(window, "R", "Space", "Right")
    assert (window.scene, window.space.book.click.text) == (scene, "*the sample*")


def test_a_moved_click_keeps_its_own_change(window, editor):
    choose(editor.action, "play")
    window.trigger("add click")
    choose(editor.action, "resample")
    window.trigger("slide up")
    ends = [(click.outcome.m, click.outcome.run) for click in window.space.book.slide.clicks]
    assert ends == [(24, 0), (24, 3), (54, 3)]


def test_the_editor_warns_of_a_slide_that_will_disappoint(window, editor):
    editor.text.setPlainText("- a line\n" * 30)
    assert "back row" in editor.problem.text()
    editor.text.setPlainText("$$$$")
    window.look(m=400)
    choose(editor.action, "failed_run")
    assert "No run fails" in editor.problem.text()


def test_a_lesson_that_was_only_written_opens_at_its_start(window, answers, tmp_path):
    press(window, "Ctrl+M")
    window.trigger("duplicate")
    answers.replies.append(tmp_path / "new.toml")
    window.trigger("save")
    window.trigger("edit")
    assert window.space.book.place == (1, 0)
    window.files.open(tmp_path / "new.toml")
    assert window.space.book.place == (0, 0)


def test_the_sidebar_is_current_when_a_wider_window_brings_it_back(open_window):
    window = open_window(size=(1000, 700))
    window.trigger("add slide")
    window.session.edit(epsilon=0.3)
    assert window.sidebar.isHidden()
    window.resize(1300, 700)
    assert window.sidebar.isVisible() and window.sidebar.epsilon.field.text() == "0.3"
