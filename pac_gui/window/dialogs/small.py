"""The small dialogs."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from pac_model import __version__
from pac_model.limits import MAX_TEXT

from ...live.lettering import font
from ...workspace.state import Workspace
from ..session import Session
from ..style import TEXT_PIXELS
from ..widgets import named, text

Buttons = QDialogButtonBox.StandardButton
#: The commands on the sheet of keys. The menus list the rest.
KEY_SHEET = (
    *("forward", "back", "play", "step", "step back", "to bound", "restart", "new run"),
    *("failed run", "learner's view", "test", "lower epsilon", "lower delta", "next density"),
    *("move right", "resize right", "next figure", "present", "blank", "controls", "larger"),
    *("leave", "guess", "reveal"),
)
SLIDE_KEY_SHEET = (
    *("forward", "back", "first", "last", "overview", "pen", "spotlight", "erase ink", "blank"),
    *("leave", "step", "step back", "play", "new run", "failed run", "lower epsilon"),
    *("next density", "controls", "larger", "edit"),
)


def transient(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


def buttons(dialog: QDialog, accept: str) -> QDialogButtonBox:
    box = QDialogButtonBox(Buttons.Ok | Buttons.Cancel, parent=dialog)
    box.button(Buttons.Ok).setText(accept)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def choose_file(parent: QWidget, title: str, kinds: str, start: Path, *, save: bool) -> Path | None:
    """When saving, `start` is the suggested file, and gives a bare name its suffix."""
    dialog = QFileDialog(parent, title, str(start.parent if save else start), kinds)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save else QFileDialog.FileMode.ExistingFile)
    if save:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        dialog.selectFile(start.name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def ask(parent: QWidget | None, question: str, *answers: str, default: int = 0) -> str:
    """The last answer is what Esc gives."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "PAC Lab", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    role = QMessageBox.ButtonRole
    roles = [role.AcceptRole, *[role.DestructiveRole] * (len(answers) - 2), role.RejectRole]
    made = list(map(box.addButton, answers, roles))
    box.setDefaultButton(made[default])
    box.setEscapeButton(made[-1])
    box.exec()
    answer = box.clickedButton().text() if box.clickedButton() else answers[-1]
    box.deleteLater()
    return answer


def edit_labels(parent: QWidget, session: Session) -> None:
    dialog, scene = QDialog(parent), session.workspace.scene
    transient(dialog, "Title and axis labels")
    names = {"title": "Title", "x_label": "x axis", "y_label": "y axis"}
    form, fields = QFormLayout(dialog), {}
    for key in list(names)[: scene.domain.dims + 1]:
        fields[key] = named(QLineEdit(getattr(scene, key), maxLength=MAX_TEXT), names[key])
        fields[key].setMinimumWidth(340)
        form.addRow(names[key], fields[key])
    form.addRow(buttons(dialog, "OK"))
    dialog.accepted.connect(lambda: session.edit(**{k: f.text() for k, f in fields.items()}))
    dialog.open()


def show_keys(window: QWidget, actions: dict[str, QAction], space: Workspace) -> None:
    dialog, large, slides = QDialog(window), space.presentation, space.mode.name == "teaching"
    sheet = SLIDE_KEY_SHEET if slides else KEY_SHEET
    transient(dialog, "Keys")
    size = min(window.height() * 0.026, window.width() * 0.02) if large else TEXT_PIXELS
    grid, half = QGridLayout(dialog), len(sheet) // 2
    grid.setHorizontalSpacing(round(size))
    grid.setContentsMargins(*[round(1.2 * size)] * 4)
    for index, name in enumerate(sheet):
        keys = actions[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        for offset, words in enumerate((keys, actions[name].text())):
            label = text(words)
            label.setFont(font(size, bold=not offset))
            grid.addWidget(label, index % half, 2 * (index // half) + offset)
    tip = "A number and Enter jumps to a slide." if slides else "Shift+E and Shift+D raise ε and δ."
    note = text(f"{tip} The menus show every other key.", muted=True)
    note.setFont(font(size))
    grid.addWidget(note, half, 0, 1, 4)
    for keys in ("?", "F1", "PgDown", "PgUp", "Right", "Left"):
        QShortcut(QKeySequence(keys), dialog).activated.connect(dialog.reject)
    dialog.open()


def about(parent: QWidget) -> None:
    words = (
        f"PAC Lab {__version__}\n\nA visualizer for PAC learning, in which every mass is computed "
        "exactly.\n\nBuilt on Qt for Python, pyqtgraph, NumPy, SciPy, matplotlib and ziamath."
    )
    box = QMessageBox(QMessageBox.Icon.NoIcon, "", words, parent=parent)
    transient(box, "About PAC Lab")
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.open()
