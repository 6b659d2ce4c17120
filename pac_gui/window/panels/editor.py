"""The lesson editor: a list of slides and their clicks, and the fields of the one selected."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QKeyCombination, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QShowEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
    QToolButton,
)

from pac_model import Run
from pac_model.limits import MAX_TEXT, one_line

from ...figures import FIGURES
from ...figures.theme import Theme
from ...lessons import markdown, pictures, typeset
from ...lessons.lesson import Lesson, Place
from ...lessons.numbers import FIELDS
from ...lessons.words import Problem
from ...live.lettering import font
from ...workspace import authoring, teaching
from ...workspace.book import Book
from ...workspace.state import Workspace
from ..dialogs import small
from ..session import Session
from ..style import TEXT_PIXELS
from ..widgets import NumberField, button, column, held, menu_button, named, row, text, wide

WIDTH = 340
ACTIONS = {"": "No action", "play": "Play to m =", "resample": "Resample, times:"}
ACTIONS |= {"failed_run": "Open a failed run", "sweep": "Sweep the strips in"}
HINT = (
    "- a bullet, *emphasis*, $x^2$\n$$a displayed formula$$\n> a theorem\n{error} is a live number"
)
#: The commands whose keys work while a field has the focus.
IN_FIELDS: tuple[str, ...] = (
    "open",
    "save",
    "save as",
    "handout",
    "quit",
    "undo",
    "redo",
    "present",
    "forward",
)
IN_FIELDS += ("back", "add slide", "edit", "new lesson", "add click", "duplicate", "delete")
IN_FIELDS += ("slide up", "slide down", "dark")
_ROW = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EMPHASIS = {"Ctrl+I": "*", "Ctrl+B": "**"}


def _warning(book: Book) -> str:
    click, words = book.click, book.lesson.words(book.place.slide)
    if click.action and click.action.kind == "failed_run" and not Run(click.outcome).failed:
        return "No run fails here, so the click changes nothing. Try fewer samples."
    crowded = typeset.plan(words, 1024, 768).crowded
    return "This slide says too much to be read from the back row." * crowded


def _rows(lesson: Lesson) -> list[str]:
    rows = []
    for slide, click in lesson.places:
        own = lesson.slides[slide].clicks[click]
        first = one_line(own.text.strip().partition("\n")[0])[:60]
        if click:
            said = [own.action.name] if own.action else []
            rows.append(f"      ▸ {'; '.join([*said, first] if first else said) or 'a click'}")
        else:
            rows.append(f"{slide + 1}  {lesson.slides[slide].title or first or 'Untitled'}")
        rows[-1] += "  ⚠" * any(each.click == click for each in lesson.words(slide).problems)
    return rows


class SlideList(QListWidget):
    """A slide may be dragged to another place, with its clicks."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Slides")
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(session.taking(self._select))

    @staticmethod
    def _select(space: Workspace, row: int) -> Workspace:
        return teaching.go(space, space.lesson_open[0].lesson.places[row]) if row >= 0 else space

    def follow(self, lesson: Lesson, place: Place) -> None:
        with QSignalBlocker(self):
            while self.count() > len(lesson.places):
                self.takeItem(self.count() - 1)
            while self.count() < len(lesson.places):
                self.addItem(QListWidgetItem())
            for index, (words, at) in enumerate(zip(_rows(lesson), lesson.places, strict=True)):
                if (item := self.item(index)).text() != words:
                    item.setText(words)
                    item.setFont(font(TEXT_PIXELS, bold=not at.click))
                    item.setFlags(_ROW if at.click else _ROW | Qt.ItemFlag.ItemIsDragEnabled)
            self.setCurrentRow(lesson.places.index(place))

    def dropEvent(self, event: QDropEvent) -> None:
        book = self._session.workspace.lesson_open[0]
        under = self.indexAt(event.position().toPoint()).row()  # −1 below the last
        self._session.taking(authoring.move_slide)(book.lesson.places[under].slide)
        event.setDropAction(Qt.DropAction.IgnoreAction)  # the list follows the lesson, not the drop
        self.setState(QListWidget.State.NoState)
        self.viewport().update()


class Editor(QFrame):
    #: Esc, in a field.
    left = Signal()

    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("editor")
        self.setProperty("panel", True)
        self.setFixedWidth(WIDTH)
        self._session, self._actions, self._shown = session, actions, object()
        self.slides = SlideList(session)
        self.name, self.title = (
            self._line("lesson", "Lesson's title"),
            self._line("title", "Slide's title"),
        )
        self.text, self.notes = self._box("text", "Words", HINT), self._box("notes", "Notes", "")
        self.heading, self.problem = text(bold=True), text(wrap=True)
        self.problem.setObjectName("problem")
        self.figures = [self._figure_box(index) for index in range(2)]
        self.action = named(QComboBox(), "Action")
        for kind, words in ACTIONS.items():
            self.action.addItem(words, kind)
        self.action.activated.connect(lambda: self._choose_action(None))
        self.amount = NumberField("Amount", self._choose_action, whole=True)
        self.amount.setFixedWidth(70)
        self.slides.installEventFilter(self)
        self._lay_out()

    def _lay_out(self) -> None:
        actions, numbers = self._actions, QMenu(self)
        for name in FIELDS:
            numbers.addAction(f"{{{name}}}", partial(self._insert, f"{{{name}}}"))
        picture = named(QToolButton(), "Add a picture")
        picture.setText("Picture…")
        picture.clicked.connect(self._ask_for_picture)
        inserts = menu_button("Number", numbers), picture
        names = {"add click": "+ Click", "duplicate": "Duplicate", "delete": "Delete"}
        names |= {"slide up": "↑", "slide down": "↓"}
        tools = [button(actions[name], words) for name, words in names.items()]
        for each in (*tools, *inserts):
            each.setProperty("small", True)
        own = wide(button(actions["own scene"]))
        layout = column(
            *(self.name, self.slides, row(*tools, None, spacing=3), 4),
            *(self.title, row(*self.figures, spacing=3)),
            *(row(self.heading, None, *inserts, spacing=3), self.text, self.problem),
            *(row(self.action, self.amount, spacing=3), text("Notes", bold=True), self.notes, own),
            spacing=4,
            margin=10,
        )
        for widget, share in ((self.slides, 4), (self.text, 4), (self.notes, 2)):
            widget.setMinimumHeight(32)
            layout.setStretchFactor(widget, share)
        self.setLayout(layout)

    def _write(self, field: str, typed: str) -> None:
        self._session.apply(lambda space: authoring.write(space, field, typed))
        self._shown = None  # if that was refused, the field goes back to what the lesson holds
        self.follow(self._session.workspace)

    def _line(self, field: str, name: str) -> QLineEdit:
        line = named(QLineEdit(maxLength=MAX_TEXT, placeholderText=name), name)
        line.textEdited.connect(partial(self._write, field))
        line.installEventFilter(self)
        return line

    def _box(self, field: str, name: str, hint: str) -> QPlainTextEdit:
        box = named(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), name)
        box.setUndoRedoEnabled(False)
        box.setAcceptDrops(False)  # the window takes a dropped picture
        box.textChanged.connect(lambda: self._write(field, box.toPlainText()))
        box.installEventFilter(self)
        return box

    def _figure_box(self, index: int) -> QComboBox:
        box = named(QComboBox(), ("First figure", "Second figure")[index])
        for name, words in {"": ("Words alone", "No second figure")[index], **FIGURES}.items():
            box.addItem(words, name)
        box.activated.connect(
            lambda: self._session.apply(
                lambda s: authoring.choose_figure(s, index, box.currentData())
            )
        )
        return box

    def _choose_action(self, amount: float | None) -> None:
        kind, whole = self.action.currentData(), None if amount is None else int(amount)
        self._session.apply(lambda space: authoring.choose_action(space, kind, whole))

    def _insert(self, words: str) -> None:
        self.text.insertPlainText(words)
        self.text.setFocus()

    def _ask_for_picture(self) -> None:
        folder = self._session.workspace.lesson_open[0].lesson.folder
        kinds = f"Pictures ({' '.join(f'*{suffix}' for suffix in pictures.SUFFIXES)})"
        if path := small.choose_file(self, "Add a picture", kinds, folder, save=False):
            self.add_picture(path)

    def add_picture(self, path: Path) -> None:
        folder = self._session.workspace.lesson_open[0].lesson.folder
        near = path.relative_to(folder) if path.is_relative_to(folder) else path
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self._insert("\n\n" * bool(self.text.toPlainText()) + markdown.picture(near.as_posix()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In a field or the list, no key reaches the scene. Undo is the lesson's."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        plain = held(event)
        keys = QKeySequence(QKeyCombination(plain, Qt.Key(event.key())))
        if event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(not any(keys in self._actions[n].shortcuts() for n in IN_FIELDS))
            return True
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif watched is self.slides and event.key() == Qt.Key.Key_Delete:
            self._actions["delete"].trigger()
        elif watched is self.text and (marks := EMPHASIS.get(keys.toString())):
            self.text.insertPlainText(marks + self.text.textCursor().selectedText() + marks)
        else:
            return False
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self.text.setFocus()

    def follow(self, space: Workspace) -> None:
        book = space.lesson_open[0]
        if self._shown == (key := (book.lesson, book.place, space.theme)):
            return
        self._shown, click = key, book.click
        if self.slides.count() < len(book.lesson.places) and not click.text:
            self.text.setFocus()  # a new slide or click is about to be written
        self.slides.follow(book.lesson, book.place)
        for line, words in ((self.name, book.lesson.title), (self.title, book.slide.title)):
            if one_line(line.text()) != words:
                line.setText(words)
        for box, words in ((self.text, click.text), (self.notes, click.notes)):
            if box.toPlainText() != words:
                at = box.textCursor().position() + len(words) - len(box.toPlainText())
                at = min(max(at, 0), len(words))
                with QSignalBlocker(box):
                    box.setPlainText(words)
                box.setTextCursor(_stretch(box, words, at, at))
        for combo, name in zip(self.figures, [*book.slide.figures, "", ""], strict=False):
            combo.setCurrentIndex(combo.findData(name))
        self.figures[1].setEnabled(bool(book.slide.figures))
        self.heading.setText("This click adds" if book.place.click else "Words")
        kind = click.action.kind if click.action else ""
        self.action.setCurrentIndex(self.action.findData(kind))
        self.amount.setVisible(kind in ("play", "resample"))
        self.amount.show_value(click.action.amount if click.action else 0)
        problems = book.lesson.words(book.place.slide).problems
        self._mark(
            [each for each in problems if each.click == book.place.click],
            _warning(book),
            Theme(space.theme),
        )

    def _mark(self, problems: list[Problem], warning: str, theme: Theme) -> None:
        typed, marks = self.text.toPlainText(), []
        for problem in problems:
            if (start := typed.find(problem.source)) >= 0:
                mark, style = QTextEdit.ExtraSelection(), QTextCharFormat()
                style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
                style.setUnderlineColor(QColor(theme["error_fill"]))
                style.setBackground(QColor.fromRgbF(*theme.tint("error_fill", 0.15)))
                mark.cursor = _stretch(self.text, typed, start, start + len(problem.source))
                mark.format = style
                marks.append(mark)
        self.text.setExtraSelections(marks)
        self.problem.setText(problems[0].message[:200] if problems else warning)
        self.problem.setVisible(bool(self.problem.text()))


def _stretch(box: QPlainTextEdit, typed: str, start: int, end: int) -> QTextCursor:
    cursor = QTextCursor(box.document())
    first, last = (
        len(typed[:at].encode("utf-16-le", "replace")) // 2 for at in (start, end)
    )  # as Qt counts
    cursor.setPosition(min(first, box.document().characterCount() - 1))
    cursor.setPosition(
        min(last, box.document().characterCount() - 1), QTextCursor.MoveMode.KeepAnchor
    )
    return cursor
