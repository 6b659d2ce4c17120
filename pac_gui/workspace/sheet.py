"""One open scene, with its file and its undo history."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from pathlib import Path

from pac_model.files.scene_file import dumps_like
from pac_model.scene import Scene

from .on_disk import OnDisk

#: Where the user is looking. Changing these is neither an edit to undo nor one to save.
POSITION = ("m", "run", "view")
_CONTENT = [field.name for field in fields(Scene) if field.name not in (*POSITION, "layers")]
MOST_UNDOS = 1000
MOST_AT_ONCE = 40_000  # point masses that can be sorted, or written down, between two frames
#: Scenes before and after, with the latest change last.
History = tuple[tuple[Scene, Scene], ...]


def content(scene: Scene) -> list[object]:
    return [scene.layers - {"test"}, *(getattr(scene, name) for name in _CONTENT)]


def _in_place(scene: Scene, was: Scene, current: Scene) -> Scene:
    """The scene where the user is now looking, unless it differs from `was` in that too."""
    kept = [name for name in POSITION if getattr(scene, name) == getattr(was, name)]
    usable = {"view": scene.domain == current.domain, "m": current.m <= scene.most_m}
    return scene.replace(
        **{name: getattr(current, name) for name in kept if usable.get(name, True)}
    )


@dataclass(frozen=True)
class Sheet:
    scene: Scene
    saved: Scene | None
    #: Where Save writes.
    file: OnDisk | None = None
    #: The figure or table that the scene came out of, which nothing may write over.
    origin: Path | None = None
    undos: History = ()
    redos: History = ()
    #: Edits that follow each other with the same gesture are one step to undo.
    gesture: object = None
    #: The layers that were hidden with the target, and that come back with it.
    taken: frozenset[str] = frozenset()
    #: Whether the user's own learner is on the stage. No scene that is opened starts so.
    uses_own: bool = False

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.scene.title or f"Untitled {self.scene.concept}"

    @property
    def title(self) -> str:
        return self.scene.title

    def written(self, typed: str, folder: Path) -> tuple[Sheet, str]:
        """The sheet once it is saved, and its text, with an earlier text's comments and layout."""
        return replace(self, saved=self.scene), dumps_like(self.scene, typed)

    @property
    def large(self) -> bool:
        return self.scene.point_masses > MOST_AT_ONCE

    @property
    def unsaved(self) -> bool:
        return self.saved is None or content(self.scene) != content(self.saved)

    def edited(self, scene: Scene, gesture: object = None) -> Sheet:
        before, undos = self.scene, self.undos
        if scene == before:
            return self
        if gesture is not None and gesture is self.gesture and undos:
            # Playback may have gone on under the gesture, and is no part of it.
            first, undos = undos[-1][0], undos[:-1]
            moved = [n for n in POSITION if getattr(before, n) != getattr(first, n)]
            before = first.replace(**{n: getattr(before, n) for n in moved}) if moved else first
        if scene == before:
            return replace(self, scene=scene, undos=undos, redos=(), gesture=None)
        undos = (*undos[1 - MOST_UNDOS :], (before, scene))
        return replace(self, scene=scene, undos=undos, redos=(), gesture=gesture)

    def undone(self) -> Sheet:
        there, here = self.undos[-1]
        scene, redos = _in_place(there, here, self.scene), (*self.redos, (there, here))
        return replace(self, scene=scene, undos=self.undos[:-1], redos=redos, gesture=None)

    def redone(self) -> Sheet:
        here, there = self.redos[-1]
        scene, undos = _in_place(there, here, self.scene), (*self.undos, (here, there))
        return replace(self, scene=scene, undos=undos, redos=self.redos[:-1], gesture=None)

    def reloaded(self, scene: Scene, file: OnDisk) -> Sheet:
        """With what its file holds now, as a step to undo."""
        shown = _in_place(scene, self.saved or scene, self.scene)
        sheet = self if content(scene) == content(self.scene) else self.edited(shown)
        return replace(sheet, scene=shown, saved=scene, file=file)

    def toggled(self, layer: str) -> Sheet:
        scene = self.scene
        if layer not in scene.layers:
            return self.edited(scene.showing({layer, *(self.taken if layer == "target" else ())}))
        sheet = self.edited(scene.showing(hide={layer}))
        taken = scene.layers - sheet.scene.layers
        return replace(sheet, taken=taken) if layer == "target" else sheet
