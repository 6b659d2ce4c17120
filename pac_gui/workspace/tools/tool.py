"""What every tool provides. A tool has no state: that is all in the workspace."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pac_model.arrays import Floats, Point
from pac_model.shapes import Box, Handle, Shape

from ...figures.marks import Label, Mark
from ...figures.stages import stage_of
from ..state import Hold, Workspace

NUDGE = 0.01  # of the view
#: Sets a shape, as part of a gesture.
Put = Callable[[Workspace, Shape, object], Workspace]


class Lens(NamedTuple):
    """The part of the plane that is on show, and how far the pointer reaches along each axis."""

    view: Box
    reach: Point

    @staticmethod
    def for_keys(space: Workspace) -> "Lens":
        view = stage_of(space.scene.concept).view_of(space.scene)
        return Lens(view, tuple(span / 50 for span in view.size))

    def gaps(self, points: Floats, pointer: Point) -> Floats:
        """How many reaches each point is from the pointer."""
        at, reach = (np.array(each[: len(points)])[:, None] for each in (pointer, self.reach))
        return np.asarray(np.linalg.norm((points - at) / reach, axis=0), dtype=float)


def hold_shape(shape: Shape, handle: Handle, start: Point, room: Box, lens: Lens, put: Put) -> Hold:
    """A drag works from the shape as it was when it was taken hold of."""
    gesture, (x, y) = object(), (*handle.ends, 0)[:2]

    def drag(space: Workspace, to: Point) -> Workspace:
        by = tuple(a - b for a, b in zip(to, start, strict=True))
        moved = shape.dragged(handle, by, room, lens.view.size) if any(by) else shape
        return put(space, moved, gesture)

    corner = "rising" if x == y else "falling"
    return Hold(corner if x and y else "across" if x else "up" if y else "move", drag)


def nudged(shape: Shape, piece: int, by: Point, room: Box, lens: Lens, *, resize: bool) -> Shape:
    """An arrow key moves a piece or, to resize it, its far ends."""
    ends = tuple(int(resize and step != 0) for step in by[: room.dims])
    return shape.dragged(Handle(piece, ends), by, room, lens.view.size)


class Tool:
    def hint(self, space: Workspace) -> tuple[str, set[str]]:
        """A line of help, and the commands whose buttons go beside it."""
        raise NotImplementedError

    def marks(self, space: Workspace) -> list[Mark]:
        """Handles and the like, which are no part of a copied figure."""
        return []

    def labels(self, space: Workspace) -> list[Label]:
        return []

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold | None:
        raise NotImplementedError

    def nudge(self, space: Workspace, by: Point, lens: Lens, *, resize: bool) -> Workspace:
        """An arrow key, as a step in the figure's units."""
        raise NotImplementedError

    def can_remove(self, space: Workspace) -> bool:
        return False

    def remove(self, space: Workspace) -> Workspace:
        """Take away what is selected."""
        raise NotImplementedError

    def can_add(self, space: Workspace) -> bool:
        return False

    def add(self, space: Workspace) -> Workspace:
        raise NotImplementedError

    def can_apply(self, space: Workspace) -> bool:
        return False

    def apply(self, space: Workspace, lens: Lens) -> Workspace:
        """The keyboard's click."""
        raise NotImplementedError
