"""The commands as Qt actions and menus."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from pac_model.concepts import CLASSES

from ..figures.stages import stage_for, stage_of
from ..figures.stages.stage import LAYER_NAMES
from ..sources import catalogue
from ..workspace import modes
from ..workspace.commands import COMMANDS, MENUS, Command
from ..workspace.state import Workspace
from .files.scenes import Files
from .session import Session
from .widgets import NumberField

Handler = Callable[[], object]

#: A menu item's text and what it does; with nothing to do, it is a heading.
Item = tuple[str, Handler | None]


class Menus:
    """`handlers` run the commands that are more than a change to the workspace."""

    def __init__(
        self, bar: QMenuBar, session: Session, files: Files, handlers: Mapping[str, Handler]
    ) -> None:
        self._bar, self._session, self._files, self._classes = bar, session, files, ("", "", "")
        self._states: list[tuple[bool, bool]] = []
        self._keys: dict[str, list[str]] = {}
        self.actions: dict[str, QAction] = {}
        for command in COMMANDS:
            change = command.change
            run = partial(session.apply, change) if change else handlers[command.name]
            self.actions[command.name] = self._action(command, run)
        # On the window too, so that shortcuts work while a presentation hides the menu bar.
        bar.window().addActions(list(self.actions.values()))
        fillers = {"Scenes": self._scenes, "Lessons": self._lessons}
        fillers |= {"Recent files": self._recent, "Present on": self._screens}
        self.lists: dict[str, QMenu] = {}
        for title, entries in MENUS.items():
            menu = bar.addMenu(title)
            for entry in entries:
                if isinstance(entry, Command):
                    menu.addAction(self.actions[entry.name])
                elif entry:
                    self.lists[entry] = menu.addMenu(entry)
                    fill = partial(self._fill, entry, fillers[entry])
                    self.lists[entry].aboutToShow.connect(fill)
                else:
                    menu.addSeparator()

    def _action(self, command: Command, run: Callable[[], object]) -> QAction:
        action = QAction(command.text, self._bar, checkable=bool(command.checked))
        action.triggered.connect(partial(self._run, command, run))
        return action

    def _give_keys(self, space: Workspace) -> None:
        for command, action in zip(COMMANDS, self.actions.values(), strict=True):
            if (keys := command.keys_in(space)) != self._keys.get(command.name):
                self._keys[command.name] = keys
                action.setShortcuts(list(map(QKeySequence, keys)))
                first = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setToolTip(command.text.rstrip("…") + f" ({first})" * bool(first))

    def _run(self, command: Command, run: Callable[[], object]) -> None:
        if isinstance(field := self._bar.window().focusWidget(), NumberField):
            field.finish()  # what is typed but not entered belongs to the scene as it is now
        before, self._states = self._session.workspace, []
        if command.allowed(before):
            run()
        if self._session.workspace is before:  # Qt has flipped a tick, though nothing came of it
            self._session.show()

    def follow(self, space: Workspace) -> None:
        moving = space.teaching and space.teaching.motion and space.teaching.motion.elapsed
        if self._states and (space.hold or space.sliding or moving):
            return  # such a frame changes no command's state
        states = [(c.allowed(space), bool(c.checked and c.checked(space))) for c in COMMANDS]
        if states != self._states:
            self._states = states
            self._give_keys(space)
            built_in = space.book and not (space.book.file or space.book.authored)
            self.actions["edit"].setText("Edit a copy" if built_in else "Edit the lesson")
            for action, (enabled, checked) in zip(self.actions.values(), states, strict=True):
                action.setEnabled(enabled)
                action.setChecked(checked)
        classes = space.scene.concept, space.scene.hypotheses, space.scene.labelling[:1]
        if classes != self._classes:
            self._classes, stage = classes, stage_of(space.scene.concept)
            names = LAYER_NAMES | stage_for(space.scene).layer_names
            for layer, text in (names | {"target": stage.layer_names["target"]}).items():
                self.actions[layer].setText(text)
            piece = "point" if space.scene.labelling else stage.piece_name or "piece"
            self.actions["add piece"].setText(f"Add another {piece}")
            self.actions["add piece"].setIconText(f"+ {piece.title()}")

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
        for concept in CLASSES:
            yield f"{self.actions[concept].text().removesuffix('s')}s", None
            for name in sorted(listed, key=lambda name: name != concept):
                if listed[name][1] == concept:
                    yield f"  {listed[name][0]}", partial(self._files.open_built_in, name)

    def _lessons(self) -> Iterable[Item]:
        for number, (name, (title, _)) in enumerate(catalogue("lessons").items(), 1):
            yield f"{number}. {title}", partial(self._files.open_built_in, name)
        yield "Beat the learner", self.actions["guess"].trigger
        yield "Shatter points", self.actions["shatter"].trigger

    def _recent(self) -> Iterable[Item]:
        return [(str(path), partial(self._files.open, path)) for path in self._files.recent()]

    def _screens(self) -> Iterable[Item]:
        for screen in QGuiApplication.screens():
            width, height = screen.size().width(), screen.size().height()
            present = partial(self._session.taking(modes.present), screen.name())
            yield f"{screen.name() or 'Display'}, {width} × {height}", present
