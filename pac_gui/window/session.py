"""The current workspace and what is computed from it. Every change to it comes through here."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from pac_model import InputError, Run
from pac_model.error import effort
from pac_model.replay import drafted_with_run

from ..figures import build
from ..figures.facts import Facts
from ..workspace import guidance, playback
from ..workspace.jobs import Needs, Results
from ..workspace.sheet import MOST_AT_ONCE
from ..workspace.state import Change, Workspace
from .background import Background
from .remote import Remote
from .waiting import in_thread

T = TypeVar("T")
MANY_SAMPLES = 200_000


def _is_heavy(space: Workspace) -> bool:
    """Whether a change may take longer than the window can stand still."""
    return space.sheet.large or space.scene.m > MANY_SAMPLES


class Session(QObject):
    #: Show everything again; or, on `progressed`, only what needs many runs.
    changed, progressed = Signal(), Signal()
    #: A scene or a lesson has been edited or put in another's place.
    edited = Signal()
    told = Signal(str)

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.background, self.remote = Background(self), Remote(self)
        self.workspace, self.run = workspace, self._run_of(workspace, None)
        self.contents = guidance.contents(workspace, self.run)
        self.remote.reported.connect(self._refit)
        self.remote.progressed.connect(self._progress)
        self.remote.failed.connect(self.told)
        self.background.progressed.connect(self._progress)
        self._busy = False

    @property
    def facts(self) -> Facts:
        return Facts(self.run, *self.results[:3])

    @property
    def results(self) -> Results:
        return (self.remote if self.run.scene.slow else self.background).results

    @property
    def busy(self) -> bool:
        return self.background.busy or self.remote.busy

    def _run_of(self, space: Workspace, earlier: Run | None) -> Run:
        """A user's learner never runs in this process, nor any fit that would hold up a frame."""
        if space.shown.slow:
            return self.remote.run(space.shown, earlier)
        charted = guidance.has_results(space) and "run panel" in space.panels
        drafted = (
            drafted_with_run(space.shown) if space.hold and "runs panel" in space.panels else 0
        )
        return Run(space.shown, earlier, charted=charted, drafted=drafted)

    def _worked_out(self, space: Workspace, work: Callable[[], T]) -> T:
        if not _is_heavy(space):
            return work()
        self._busy = True
        try:
            return in_thread("Working…", work)
        finally:
            self._busy = False

    def _prepared(self, space: Workspace) -> Run:
        """With a large density sorted and shaded already, so that showing it is quick."""
        run, scene, old = self._run_of(space, self.run), space.shown, self.run.scene
        same = all(
            getattr(scene, n) is getattr(old, n) for n in ("density", "test_density", "view")
        )
        if scene.point_masses > MOST_AT_ONCE and not (same and scene.layers == old.layers):
            build.figure("stage", Facts(run))
            effort(scene)
        return run

    def _refit(self) -> None:
        if self._busy:
            QTimer.singleShot(20, self, self._refit)
            return
        self.run = self._run_of(self.workspace, self.run)
        self.show()

    def apply(self, change: Change) -> None:
        """Go on to the next workspace, or say why not."""
        if self._busy:  # Qt's own doing, as when a field that is hidden loses the focus
            return
        before = self.workspace
        try:
            after = self._worked_out(before, partial(change, before))
            if after is before:
                return
            if after.shown is not self.run.scene:
                self.run = self._worked_out(after, partial(self._prepared, after))
        except InputError as error:
            self.workspace = before.replace(hold=None) if _is_heavy(before) else before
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
        self.background.follow(scene, Needs() if scene.slow else needs, self.run.draft)
        self._busy = True
        try:
            self.changed.emit()
        finally:
            self._busy = False

    def _progress(self) -> None:
        self.progressed.emit()
        self._pick()

    def _pick(self) -> None:
        many = self.results.many
        if self.workspace.picking and many and many.runs == self.workspace.runs:
            self.apply(lambda space: playback.pick(space, many))
