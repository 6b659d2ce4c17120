"""One button that names the class, and opens a picture of each."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidgetAction

from pac_model.concepts import CLASSES

from ...figures.theme import Theme
from ...live.thumbnail import CLASS_PICTURE, class_picture
from ...workspace.shattering import named_class
from ...workspace.state import Workspace
from ..widgets import holding, named

ACROSS = 3


class ClassPicker(QToolButton):
    def __init__(self, actions: dict[str, QAction]) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setAccessibleName("Concept class")
        self.setMinimumWidth(118)
        self._actions, self._theme = actions, Theme("light")
        self.choices: dict[str, QToolButton] = {}
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def follow(self, space: Workspace) -> None:
        self._theme = Theme(space.theme)
        self.setText(f"{self._actions[named_class(space)].text()} ▾")

    def _fill(self) -> None:
        """The pictures are drawn only now, to spare start-up."""
        if not self.choices:
            grid = QGridLayout()
            for index, name in enumerate(CLASSES):
                self.choices[name] = self._choice(self._actions[name])
                grid.addWidget(self.choices[name], *divmod(index, ACROSS))
            holder = QWidgetAction(self._menu)
            holder.setDefaultWidget(holding(grid))
            self._menu.addAction(holder)
        for name, choice in self.choices.items():
            choice.setIcon(QIcon(class_picture(name, self._theme, self.devicePixelRatioF())))
            choice.setChecked(self._actions[name].isChecked())

    def _choice(self, action: QAction) -> QToolButton:
        made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setText(action.text())
        made.setToolTip(action.toolTip())
        made.setCheckable(True)
        made.setProperty("thumbnail", True)
        made.setIconSize(QSize(*CLASS_PICTURE))
        made.clicked.connect(self._menu.close)
        made.clicked.connect(action.trigger)
        return named(made, action.text())
