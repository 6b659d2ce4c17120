"""The current scene, its run, and its undo history. Controls propose scenes and show this one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from pac_model.limits import InputError
from pac_model.run import Run
from pac_model.scene import Scene

from ..figures.switchboard import Switchboard
from ..sources import built_in
from .on_disk import OnDisk

#: Where the user is looking. Changing these is neither an edit to undo nor one to save.
POSITION = ("m", "run", "view")
MOST_UNDOS = 1000
LEARNERS_LAYERS = frozenset({"samples", "hypothesis"})


def content(scene: Scene) -> Scene:
    return scene.replace(m=0, run=0, view=None, layers=scene.layers - {"test"})


@dataclass
class Sheet:
    """One open scene. Each game has a sheet; a lesson or a guessing round borrows another."""

    scene: Scene
    saved: Scene | None
    #: Where Save writes.
    file: OnDisk | None = None
    #: The figure or table that the scene came out of, which nothing may write over.
    origin: Path | None = None
    undos: list[tuple[Scene, Scene]] = field(default_factory=list)
    redos: list[tuple[Scene, Scene]] = field(default_factory=list)
    switchboard: Switchboard = field(default_factory=Switchboard)

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.scene.title or f"Untitled {self.scene.concept}"

    @property
    def unsaved(self) -> bool:
        return self.saved is None or (
            self.scene is not self.saved and content(self.scene) != content(self.saved)
        )


class Document(QObject):
    changed = Signal()
    edited = Signal()
    refused = Signal(str)

    def __init__(self, sheet: Sheet, parent: QObject | None = None) -> None:
        super().__init__(parent)
        scene = sheet.scene
        self.sheets = {scene.concept: sheet}
        self.game = scene.concept
        self.borrowed: Sheet | None = None
        #: If set, the only layers on show, whatever the scene says.
        self.mask: frozenset[str] | None = None
        #: Which density the thumbnails and tools change: "density" or "test_density".
        self.editing = "density"
        self.run = Run(scene)
        self._gesture: object = None

    @property
    def sheet(self) -> Sheet:
        return self.borrowed or self.sheets[self.game]

    @property
    def scene(self) -> Scene:
        return self.sheet.scene

    def _show(self, scene: Scene) -> None:
        shown = scene if self.mask is None else scene.replace(layers=self.mask)
        self.run = Run(shown, self.run)
        self.sheet.scene = scene
        if not scene.test_density:
            self.editing = "density"
        self.changed.emit()

    def look(self, **changes: Any) -> None:
        """Play, scrub, resample or zoom."""
        self._show(self.scene.replace(**changes))

    def edit(self, gesture: object = None, **changes: Any) -> bool:
        """Change fields of the scene, or say why not."""
        try:
            scene = self.scene.replace(**changes)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self.propose(scene, gesture)
        return True

    def propose(self, scene: Scene, gesture: object = None) -> None:
        """Consecutive edits with the same `gesture` are one step to undo."""
        sheet, before = self.sheet, self.scene
        if scene == before:
            return
        if gesture is not None and gesture is self._gesture and sheet.undos:
            first = sheet.undos.pop()[0]
            # Playback may have gone on under the gesture, and is no part of it.
            before = first.replace(**{name: getattr(before, name) for name in POSITION})
        self._gesture = gesture if scene != before else None
        if scene != before:
            sheet.undos = [*sheet.undos[1 - MOST_UNDOS :], (before, scene)]
        sheet.redos.clear()
        self._show(scene)
        self.edited.emit()

    def reload(self, sheet: Sheet, scene: Scene, file: OnDisk) -> None:
        """Take what the sheet's file holds now, as a step to undo."""
        before, saved = sheet.scene, sheet.saved or scene
        untouched = [name for name in POSITION if getattr(saved, name) == getattr(scene, name)]
        same_domain = scene.domain == before.domain
        kept = {name: getattr(before, name) for name in untouched if same_domain or name != "view"}
        sheet.scene, sheet.saved, sheet.file = scene.replace(**kept), scene, file
        if content(before) != content(scene):
            sheet.undos, sheet.redos = [*sheet.undos[1 - MOST_UNDOS :], (before, sheet.scene)], []
        self._gesture = None
        self._show(self.scene)
        self.edited.emit()

    def undo(self) -> None:
        self._travel(self.sheet.undos, self.sheet.redos)

    def redo(self) -> None:
        self._travel(self.sheet.redos, self.sheet.undos)

    def _travel(self, source: list[tuple[Scene, Scene]], sink: list[tuple[Scene, Scene]]) -> None:
        if not source:
            return
        there, here = source.pop()
        sink.append((here, there))
        self._gesture = None
        untouched = [name for name in POSITION if getattr(there, name) == getattr(here, name)]
        if there.domain != here.domain:
            untouched = [name for name in untouched if name != "view"]
        self._show(there.replace(**{name: getattr(self.scene, name) for name in untouched}))
        self.edited.emit()

    def switch(self, game: str) -> None:
        if game not in self.sheets:
            scene = built_in(game)
            assert isinstance(scene, Scene)
            self.sheets[game] = Sheet(scene, scene)
        self.game = game
        self.borrow(None)

    def open(self, sheet: Sheet) -> None:
        """Put a sheet in place of its game's."""
        self.sheets[sheet.scene.concept], self.mask = sheet, None
        self.switch(sheet.scene.concept)
        self.edited.emit()

    def borrow(self, scene: Scene | None) -> None:
        """Show a scene without touching the user's own, or with None go back to theirs."""
        self.borrowed, self._gesture = Sheet(scene, scene) if scene else None, None
        self._show(self.scene)

    def set_mask(self, layers: frozenset[str] | None) -> None:
        self.mask = layers
        self._show(self.scene)
