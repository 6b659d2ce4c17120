"""The bars around the stage: the top bar, the current tool's, and a presentation's few controls."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QWidget

from ...live.lettering import font
from ...workspace import editing, guidance
from ...workspace.state import Workspace
from ...workspace.tools import parts
from ..session import Session
from ..widgets import Elided, NumberField, button, holding, menu_button, named, row, text
from .chance import ChanceControl
from .picker import ClassPicker


class TopBar(QFrame):
    def __init__(self, actions: dict[str, QAction], lists: dict[str, QMenu]) -> None:
        super().__init__()
        self.setObjectName("topbar")
        self.setProperty("panel", True)
        self.picker = ClassPicker(actions)
        menus = (menu_button(name, lists[name]) for name in ("Scenes", "Lessons"))
        views = button(actions["learner's view"]), button(actions["test"])
        self._lesson = (
            button(actions["add slide"], "+ Slide"),
            button(actions["edit"], "Edit lesson"),
        )
        both = QMenu(self)
        both.addActions([actions["handout"], actions["export"]])
        self._export, self._exports = (
            button(actions["export"], "Export…"),
            menu_button("Export", both),
        )
        outputs = *self._lesson, self._export, self._exports, button(actions["present"])
        layout = row(self.picker, 10, *menus, 10, *views, None, *outputs, spacing=4)
        layout.setContentsMargins(12, 4, 12, 8)
        self.setLayout(layout)

    def follow(self, space: Workspace) -> None:
        self.picker.follow(space)
        for each in self._lesson:
            each.setVisible(bool(space.book))
        self._export.setVisible(not space.teaching)
        self._exports.setVisible(bool(space.teaching))


class ToolBar(QWidget):
    """One line of help, and the buttons of whatever is going on."""

    BUTTONS = (
        *(("add gaussian", "+ Bell"), ("add box", "+ Box"), ("add points", "+ Point")),
        *(("add piece", ""), ("remove", "Remove"), ("paint", ""), ("erase", "")),
        *(("smaller brush", "−"), ("larger brush", "+"), ("afresh", "Afresh")),
        *(("lower k", "k − 1"), ("raise k", "k + 1"), ("shattered set", "Show a shattered set")),
        *(("next figure", "Growth"), ("shatter", "Done")),
        *(("reveal", "Reveal"), ("guess", "Again"), ("unzoom", "Reset zoom"), ("leave", "Done")),
    )

    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.hint = Elided()
        self._guide: object = None
        self.weight = NumberField("Weight of the selected part", session.taking(parts.set_weight))
        self.weight.setFixedWidth(48)
        self._weighting = holding(row(text("Weight"), self.weight, spacing=4))
        self._buttons = {name: button(actions[name], words) for name, words in self.BUTTONS}
        for each in self._buttons.values():
            each.setProperty("tight", True)
        layout = row(self.hint, self._weighting, *self._buttons.values(), spacing=3)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 4, 8, 0)
        self.setLayout(layout)
        self.setFixedHeight(36)

    def follow(self, space: Workspace) -> None:
        self.weight.show_value(parts.selected(space)[1].weight)
        self._buttons["next figure"].setText("Labellings" if space.figure == "growth" else "Growth")
        if (guide := guidance.hint(space)) != self._guide:
            hint, buttons = self._guide = guide
            self.hint.set_words(hint)
            for name, each in self._buttons.items():
                each.setVisible(name in buttons)
            self._weighting.setVisible("add box" in buttons)


class QuickBar(QFrame):
    """What a lecturer may want to change in the middle of a slide."""

    def __init__(self, session: Session, actions: dict[str, QAction], parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("quickbar")
        self.setProperty("panel", True)
        self._size = 0
        self.epsilon = ChanceControl(session, "epsilon", "Allowed error ε")
        self.delta = ChanceControl(session, "delta", "Failure chance δ")
        self.density = named(QComboBox(placeholderText="Density"), "Density")
        self.density.textActivated.connect(session.taking(editing.choose_density))
        turns = button(actions["back"], "◂ Back"), button(actions["forward"], "Next ▸"), 8
        epsilon = text("ε"), self.epsilon.field, self.epsilon.slider
        delta = text("δ"), self.delta.field, self.delta.slider
        others = self.density, button(actions["new run"]), button(actions["leave"])
        self.setLayout(row(*turns, *epsilon, *delta, *others, margin=8))

    def follow(self, space: Workspace, size: int) -> None:
        scene = space.scene
        self.epsilon.follow(scene)
        self.delta.follow(scene)
        names = list(scene.presets)
        if names != [self.density.itemText(index) for index in range(self.density.count())]:
            self.density.clear()
            self.density.addItems(names)
        self.density.setCurrentIndex(self.density.findText(editing.preset_name(space) or ""))
        self.density.setEnabled(not space.hiding)
        if size != self._size:
            self._size = size
            for child in self.findChildren(QWidget):
                child.setFont(font(size))
            for control in (self.epsilon, self.delta):
                control.field.setFixedWidth(4 * size)
