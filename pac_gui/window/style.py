"""The look of the controls, from the figures' own theme."""

import re

from PySide6.QtGui import QColor, QPalette

from ..figures.theme import Theme
from ..icons import icon_file

TEXT_PIXELS = 13

_SHEET = """
QWidget[panel="true"] { background: @panel; }
#topbar { border-bottom: 1px solid @rule; }
#transport, #quickbar { border-top: 1px solid @rule; }
#sidebar { border: none; border-right: 1px solid @rule; }
#editor { border-left: 1px solid @rule; }
#framed, #presenter, #overview { background: @panel; border: none; outline: 0; }
#overview::item { border: 3px solid transparent; border-radius: 6px; color: @ink; }
#overview::item:selected { border-color: @learned; background: transparent; }
#problem { color: @error; }
QPlainTextEdit, #editor QListWidget {
    background: @control; border: 1px solid @rule; border-radius: 6px; padding: 3px;
}
QPlainTextEdit:focus, #editor QListWidget:focus { border-color: @other; }
QMenuBar { background: @panel; }
QMenuBar::item:selected, QMenu::item:selected { background: @learned; color: @paper; }
QMenu { background: @control; border: 1px solid @rule; padding: 4px; }
QMenu::item { padding: 4px 22px 4px 8px; }
QMenu::item:disabled { color: @axis; }
QMenu::separator { height: 1px; background: @rule; margin: 4px 6px; }
QToolTip { background: @ink; color: @paper; border: none; padding: 4px 6px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QLabel[muted="true"] { color: @muted; }
QPushButton, QToolButton, QLineEdit, QComboBox {
    background: @control; border: 1px solid @rule; border-radius: 6px; padding: 5px 9px;
}
QLineEdit { padding: 4px 3px; }
QPushButton:hover, QToolButton:hover, QComboBox:hover { border-color: @axis; }
QToolButton:checked, QToolButton:pressed, QPushButton:default, QToolButton[primary="true"] {
    background: @learned; border-color: @learned; color: @paper;
}
QPushButton:disabled, QToolButton:disabled, QLineEdit:disabled, QComboBox:disabled { color: @axis; }
QToolButton[tight="true"] { padding: 3px 3px; }
QToolButton[small="true"] { padding: 1px 6px; }
QToolButton::menu-indicator { image: none; }
QPushButton[flat="true"] {
    background: transparent; border-color: transparent; color: @ink; padding: 2px 0;
}
QToolButton[thumbnail="true"] {
    background: transparent; border: 2px solid transparent; color: @muted; padding: 1px 0 0 0;
}
QToolButton[thumbnail="true"]:checked { border-color: @learned; color: @learned; }
QPushButton:focus, QToolButton:focus, QLineEdit:focus, QComboBox:focus,
QPushButton[flat="true"]:focus, QToolButton[thumbnail="true"]:focus, QSlider:focus,
QCheckBox:focus { border: 2px solid @other; border-radius: 6px; }
QLineEdit:focus { padding: 3px 2px; }
QCheckBox { border: 2px solid transparent; spacing: 6px; }
QCheckBox::indicator {
    width: 12px; height: 12px; border: 1px solid @axis; border-radius: 3px; background: @control;
}
QCheckBox::indicator:checked { image: url("ICONS/tick.svg"); background: @learned_fill; }
QComboBox { combobox-popup: 0; qproperty-maxVisibleItems: 20; }
QComboBox::drop-down { border: none; width: 20px; }
QComboBox::down-arrow { image: url("ICONS/arrow.svg"); width: 10px; height: 10px; }
QComboBox QAbstractItemView {
    background: @control; selection-background-color: @learned; selection-color: @paper;
}
QSlider { border: 2px solid transparent; }
QSlider::groove { height: 4px; background: @rule; border-radius: 2px; }
QSlider::sub-page { background: @learned; border-radius: 2px; }
QSlider::handle {
    background: @paper; border: 2px solid @learned; width: 14px; margin: -7px 0; border-radius: 9px;
}
QSlider::sub-page:disabled { background: @axis; }
QSlider::handle:disabled { border-color: @axis; }
QScrollBar:vertical { background: transparent; width: 8px; }
QScrollBar::handle:vertical { background: @axis; border-radius: 4px; min-height: 30px; }
QScrollBar::add-line, QScrollBar::sub-line { height: 0; width: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
#banner { background: @control; border: 1px solid @axis; border-radius: 8px; }
"""


def style_sheet(theme: Theme) -> str:
    sheet = re.sub(r"@(\w+)", lambda name: theme[name[1]], _SHEET)
    return sheet.replace("ICONS", icon_file("tick.svg").parent.as_posix())


def palette(theme: Theme) -> QPalette:
    """Set in full, since asking Qt for a colour scheme does nothing on bare X11."""
    role = QPalette.ColorRole
    made = QPalette(QColor(theme["control"]), QColor(theme["paper"]))
    for name, roles in {
        "paper": (role.Window, role.HighlightedText),
        "control": (role.Base, role.Button),
        "panel": (role.AlternateBase,),
        "ink": (role.WindowText, role.Text, role.ButtonText),
        "learned": (role.Highlight, role.Link, role.Accent),
        "axis": (role.PlaceholderText,),
    }.items():
        for each in roles:
            made.setColor(each, QColor(theme[name]))
            if name == "ink":
                made.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme["axis"]))
    return made
