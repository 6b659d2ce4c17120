"""The commands as Qt actions and menus, kept in step with the window."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from ..figures.games import STAGES
from ..sources import catalogue
from .commands import COMMANDS, MENUS, Command
from .widgets import NumberField

if TYPE_CHECKING:
    from .main import MainWindow

#: A menu item's text and what it does; with nothing to do, it is a heading.
Item = tuple[str, Callable[[], object] | None]


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._game = window, ""
        self.actions: dict[str, QAction] = {
            command.name: self._action(command) for command in COMMANDS
        }
        # On the window too, so that shortcuts work while a presentation hides the menu bar.
        window.addActions(list(self.actions.values()))
        fillers = {
            "Scenes": self._scenes,
            "Lessons": self._lessons,
            "Recent files": self._recent,
            "Present on": self._screens,
        }
        self.lists: dict[str, QMenu] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if isinstance(entry, Command):
                    menu.addAction(self.actions[entry.name])
                elif entry:
                    self.lists[entry] = menu.addMenu(entry)
                    self.lists[entry].aboutToShow.connect(
                        partial(self._fill, entry, fillers[entry])
                    )
                else:
                    menu.addSeparator()

    def _action(self, command: Command) -> QAction:
        action = QAction(
            command.text, self._window, checkable=bool(command.checked or not command.run)
        )
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.text.rstrip('…')} ({keys})")
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command) -> None:
        window = self._window
        if isinstance(field := window.focusWidget(), NumberField):
            field.finish()  # what is typed but not entered belongs to the scene as it is now
        run = window.document.run
        if command.run:
            command.run(window)
        # Qt flips a checked action by itself, whether or not anything came of it.
        if window.document.run is run:
            window.refresh()

    def update(self) -> None:
        window, hiding = self._window, self._window.hiding
        for command in COMMANDS:
            action = self.actions[command.name]
            allowed = command.discreet or not hiding
            action.setEnabled(allowed and (not command.enabled or bool(command.enabled(window))))
            if command.checked:
                action.setChecked(bool(command.checked(window)))
        if window.scene.concept != self._game:
            self._game = window.scene.concept
            for layer, text in STAGES[self._game].layer_names.items():
                self.actions[layer].setText(text)

    def _fill(self, name: str, items: Callable[[], Iterable[Item]]) -> None:
        menu = self.lists[name]
        menu.clear()
        for text, run in list(items()) or [("None", None)]:
            action = menu.addAction(text.replace("&", "&&"))
            action.setEnabled(bool(run))
            if run:
                action.triggered.connect(partial(lambda run: run(), run))

    def _scenes(self) -> Iterable[Item]:
        listed = catalogue("scenes")
        for game in STAGES:
            yield f"{game.title()}s", None
            for name in sorted(listed, key=lambda name: name != game):
                if listed[name][1] == game:
                    yield f"  {listed[name][0]}", partial(self._window.files.open_built_in, name)

    def _lessons(self) -> Iterable[Item]:
        for number, (name, (title, _)) in enumerate(catalogue("lessons").items(), 1):
            yield f"{number}. {title}", partial(self._window.files.open_built_in, name)
        yield "Beat the learner", self.actions["guess"].trigger

    def _recent(self) -> Iterable[Item]:
        files = self._window.files
        return [(str(path), partial(files.open, path)) for path in files.recent()]

    def _screens(self) -> Iterable[Item]:
        for screen in QGuiApplication.screens():
            text = (
                f"{screen.name() or 'Display'}, {screen.size().width()} × {screen.size().height()}"
            )
            yield text, partial(self._window.presenter.present, screen.name())
