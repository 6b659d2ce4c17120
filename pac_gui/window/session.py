"""The current workspace and what is computed from it. Every change to it comes through here."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from pac_model import InputError, Run

from ..lessons.numbers import Facts
from ..workspace import guidance, playback
from ..workspace.state import Change, Workspace
from .background import Background

T = TypeVar("T")


class Session(QObject):
    #: Show everything again; or, on `progressed`, only what needs many runs.
    changed, progressed = Signal(), Signal()
    #: A scene or a lesson has been edited or put in another's place.
    edited = Signal()
    told = Signal(str)

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace, self.run = workspace, Run(workspace.shown)
        self.contents = guidance.contents(workspace, self.run)
        self.background = Background(self)
        self.background.progressed.connect(self._progress)
        self._showing = False

    @property
    def facts(self) -> Facts:
        return Facts(self.run, self.background.many, self.background.failure)

    def apply(self, change: Change) -> None:
        """Go on to the next workspace, or say why not."""
        if self._showing:  # Qt's own doing, as when a field that is hidden loses the focus
            return
        before = self.workspace
        try:
            after = change(before)
            if after is before:
                return
            self.run = self.run if after.shown is self.run.scene else Run(after.shown, self.run)
        except InputError as error:
            self.told.emit(str(error))
            return
        self.workspace = after.replace(notice="") if after.notice else after
        self.show()
        new, old = after.sheet, before.sheet
        rewritten = after.book and before.book and after.book.lesson != before.book.lesson
        rewritten = rewritten or (after.book and after.book.unsaved and not before.book)
        if rewritten or new.undos is not old.undos or new.saved is not old.saved:
            self.edited.emit()
        if after.notice:
            self.told.emit(after.notice)
        self._pick()

    def taking(self, change: Callable[[Workspace, T], Workspace]) -> Callable[[T], None]:
        """A slot for a control that gives a value."""
        return lambda value: self.apply(lambda space: change(space, value))

    def setter(self, field: str) -> Callable[[object], None]:
        """A slot for a control that edits one field of the scene."""
        return lambda value: self.edit(**{field: value})

    def set(self, **fields: object) -> None:
        self.apply(lambda space: space.replace(**fields))

    def edit(self, gesture: object = None, **changes: object) -> None:
        self.apply(lambda space: space.edited(gesture, **changes))

    def show(self) -> None:
        space = self.workspace
        self.contents = guidance.contents(space, self.run)
        many, curve = guidance.needs(space, self.contents)
        moving = space.playing or bool(space.teaching and space.teaching.frames)
        self.background.follow(self.run.scene, runs=space.runs * many, curve=curve, playing=moving)
        self._showing = True
        try:
            self.changed.emit()
        finally:
            self._showing = False

    def _progress(self) -> None:
        self.progressed.emit()
        self._pick()

    def _pick(self) -> None:
        many = self.background.many
        if self.workspace.picking and many and many.runs == self.workspace.runs:
            self.apply(lambda space: playback.pick(space, many))
