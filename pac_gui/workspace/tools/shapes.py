"""The one tool that drags any shape by its handles: the target, or a student's guess at it."""

from dataclasses import replace

import numpy as np

from pac_model.arrays import Point
from pac_model.limits import InputError
from pac_model.shapes import Shape

from ...figures.marks import Dots, Mark
from ...figures.stages import stage_for, stage_of
from ..state import Hold, Workspace
from .tool import Lens, Tool, hold_shape, nudged


def held_shape(space: Workspace) -> Shape | None:
    if space.guessing:
        return None if space.guessing.revealed else space.guessing.guess
    return space.scene.truth if "target" in space.shown.layers else None


def _put(space: Workspace, shape: Shape, gesture: object = None) -> Workspace:
    if space.guessing:
        return space.replace(mode=replace(space.guessing, guess=shape))
    return space.with_scene(space.scene.with_truth(shape), gesture)


def _put_piece(space: Workspace, old: Shape, new: Shape, piece: int, gesture: object) -> Workspace:
    """The piece that has changed is selected, wherever it now comes in the order."""
    if new.pieces > 1:
        known = {old.handles(each).tobytes() for each in range(old.pieces)}
        changed = [n for n in range(new.pieces) if new.handles(n).tobytes() not in known]
        piece = changed[0] if len(changed) == 1 else piece
    return _put(space if space.selected == piece else space.replace(selected=piece), new, gesture)


class ShapeTool(Tool):
    def hint(self, space: Workspace) -> tuple[str, set[str]]:
        scene, stage = space.scene, stage_of(space.scene.concept)
        buttons = {"add piece", "remove"} if self.can_add(space) else set()
        if space.guessing:
            return "", {"reveal" if space.hiding else "guess", "leave", *buttons}
        if space.learners_view:
            return f"The learner knows neither D nor {stage.target_name}: only this.", buttons
        if not scene.m:
            return f"Press Space to draw samples. Drag {stage.target_name} at any time.", buttons
        strips = stage_for(scene).strip_noun + "s" * (len(scene.rooms) > 1)
        zoom = f"Scroll or double-click to zoom in on the {strips}."
        zoom = zoom if scene.rooms else "Scroll to zoom."
        return f"Drag {stage.target_name}. {zoom}", buttons

    def marks(self, space: Workspace) -> list[Mark]:
        if not (shape := held_shape(space)):
            return []
        stage, role = stage_of(space.scene.concept), "grip" if space.guessing else "handle"
        chosen = space.selected % shape.pieces if shape.pieces > 1 and stage.piece_name else None
        rest = [shape.handles(piece) for piece in range(shape.pieces) if piece != chosen]
        marks: list[Mark] = [Dots(role, stage.on_handles(np.hstack(rest)))]
        if chosen is not None:
            marks.append(Dots(f"chosen {role}", stage.on_handles(shape.handles(chosen))))
        return marks

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold | None:
        shape = held_shape(space)
        if not (shape and (handle := shape.handle_at(point, lens.reach))):
            return None

        def put(space: Workspace, new: Shape, gesture: object) -> Workspace:
            return _put_piece(space, shape, new, handle.piece, gesture)

        return hold_shape(shape, handle, point, space.scene.domain, lens, put)

    def nudge(self, space: Workspace, by: Point, lens: Lens, *, resize: bool) -> Workspace:
        if not (shape := held_shape(space)):
            return space
        piece = space.selected % shape.pieces
        new = nudged(shape, piece, by, space.scene.domain, lens, resize=resize)
        return _put_piece(space, shape, new, piece, None)

    def can_add(self, space: Workspace) -> bool:
        return bool(stage_of(space.scene.concept).piece_name and held_shape(space))

    can_remove = can_add

    def add(self, space: Workspace) -> Workspace:
        shape, noun = held_shape(space), stage_of(space.scene.concept).piece_name
        if not (shape and (more := shape.with_piece(space.scene.view or space.scene.domain))):
            raise InputError(f"there is no room for another {noun}")
        return _put_piece(space, shape, more, 0, None).replace(hold=None)

    def remove(self, space: Workspace) -> Workspace:
        shape, noun = held_shape(space), stage_of(space.scene.concept).piece_name
        if not (shape and (fewer := shape.without_piece(space.selected % shape.pieces))):
            raise InputError(f"the shape cannot lose another {noun}")
        return _put(space, fewer).replace(hold=None)
