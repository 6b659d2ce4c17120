"""The current workspace and what is computed from it. Every change to it comes through here."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from pac_model import InputError, Run, Scene

from ..figures.facts import Facts
from ..workspace import guidance, playback
from ..workspace.jobs import Needs, Results
from ..workspace.state import Change, Workspace
from .background import Background
from .remote import Remote

T = TypeVar("T")


class Session(QObject):
    #: Show everything again; or, on `progressed`, only what needs many runs.
    changed, progressed = Signal(), Signal()
    #: A scene or a lesson has been edited or put in another's place.
    edited = Signal()
    told = Signal(str)

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.background, self.remote = Background(self), Remote(self)
        self.workspace, self.run = workspace, self._run_of(workspace.shown, None)
        self.contents = guidance.contents(workspace, self.run)
        self.remote.reported.connect(self._refit)
        self.remote.progressed.connect(self._progress)
        self.remote.failed.connect(self.told)
        self.background.progressed.connect(self._progress)
        self._showing = False

    @property
    def facts(self) -> Facts:
        return Facts(self.run, *self.results[:3])

    @property
    def results(self) -> Results:
        return (self.remote if self.run.scene.slow else self.background).results

    @property
    def busy(self) -> bool:
        return self.background.busy or self.remote.busy

    def _run_of(self, scene: Scene, earlier: Run | None) -> Run:
        """A user's learner never runs in this process, nor any fit that would hold up a frame."""
        return self.remote.run(scene, earlier) if scene.slow else Run(scene, earlier)

    def _refit(self) -> None:
        self.run = self._run_of(self.workspace.shown, self.run)
        self.show()

    def apply(self, change: Change) -> None:
        """Go on to the next workspace, or say why not."""
        if self._showing:  # Qt's own doing, as when a field that is hidden loses the focus
            return
        before = self.workspace
        try:
            after = change(before)
            if after is before:
                return
            self.run = (
                self.run if after.shown is self.run.scene else self._run_of(after.shown, self.run)
            )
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
        scene, needs = self.run.scene, guidance.needs(space, self.contents)
        self.remote.follow(scene, needs)
        self.background.follow(scene, Needs() if scene.slow else needs)
        self._showing = True
        try:
            self.changed.emit()
        finally:
            self._showing = False

    def _progress(self) -> None:
        self.progressed.emit()
        self._pick()

    def _pick(self) -> None:
        many = self.results.many
        if self.workspace.picking and many and many.runs == self.workspace.runs:
            self.apply(lambda space: playback.pick(space, many))
