"""The tool for shattering: it adds points, drags them, and flips their labels."""

import numpy as np

from pac_model.arrays import Point
from pac_model.limits import MAX_SHATTERED, InputError
from pac_model.shapes import tidy

from ...figures.marks import Dots, Mark
from ...figures.shattering import on_stage
from ..state import Hold, Workspace
from .tool import Lens, Tool


def _selected(space: Workspace) -> int:
    return space.selected % len(space.scene.placed)


def _moved(space: Workspace, to: Point, lens: Lens, gesture: object = None) -> Workspace:
    placed = list(space.scene.placed)
    placed[_selected(space)] = space.scene.domain.clamp(tidy(to, lens.view.size))
    return space.edited(gesture, placed=placed)


def _added(space: Workspace, at: Point, gesture: object = None) -> Workspace:
    scene = space.scene
    if len(scene.placed) == MAX_SHATTERED:
        raise InputError(f"there can be at most {MAX_SHATTERED} points")
    at = scene.domain.clamp(tidy(at, scene.domain.size))
    space = space.replace(selected=len(scene.placed))
    return space.edited(gesture, placed=(*scene.placed, at), labelling=f"{scene.labelling}+")


class PointsTool(Tool):
    def hint(self, space: Workspace) -> tuple[str, set[str]]:
        buttons = {"shattered set", "next figure", "remove", "shatter"}
        buttons |= {"lower k", "raise k"} if space.scene.hypothesis_class.k else set()
        return "Click to add a point, or to flip one's label. Drag to move one.", buttons

    def marks(self, space: Workspace) -> list[Mark]:
        at = space.scene.placed_points[:, [_selected(space)]]
        return [Dots("newest", on_stage(at), 1.32)]

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold:
        placed, gesture = space.scene.placed, object()
        gaps = lens.gaps(on_stage(space.scene.placed_points), point)
        index = int(gaps.argmin()) if gaps.min() < 1.6 else len(placed)
        start = placed[index] if index < len(placed) else point

        def drag(space: Workspace, to: Point) -> Workspace:
            if index == len(space.scene.placed):
                return _added(space, point, gesture)
            space = space.replace(selected=index)
            if space.scene.placed == placed and lens.gaps(np.c_[list(point)], to)[0] < 0.3:
                return space  # a click is seldom quite still
            by = np.subtract(to, point)[: len(start)]
            return _moved(space, tuple(start + by), lens, gesture)

        def release(space: Workspace) -> Workspace:
            clicked = index < len(placed) and space.scene.placed == placed
            return self.apply(space, lens) if clicked else space

        return Hold("hand" if index < len(placed) else "cross", drag, release)

    def nudge(self, space: Workspace, by: Point, lens: Lens, *, resize: bool) -> Workspace:
        start = space.scene.placed[_selected(space)]
        return _moved(space, tuple(a + b for a, b in zip(start, by, strict=False)), lens)

    def can_apply(self, space: Workspace) -> bool:
        return True

    def apply(self, space: Workspace, lens: Lens) -> Workspace:
        signs, index = list(space.scene.labelling), _selected(space)
        signs[index] = "-" if signs[index] == "+" else "+"
        return space.edited(labelling="".join(signs))

    def can_add(self, space: Workspace) -> bool:
        return True

    def add(self, space: Workspace) -> Workspace:
        """At whichever of some places round the middle is furthest from the other points."""
        domain = space.scene.domain
        tries = 0.5 + 0.44 * np.sin(np.arange(60)[:, None] * [2.4, 3.9])[:, : domain.dims]
        taken = np.array(list(map(domain.shares, space.scene.placed)))
        room = np.linalg.norm(tries[:, None] - taken, axis=2).min(axis=1)
        return _added(space, domain.at(*tries[room.argmax()]))

    def can_remove(self, space: Workspace) -> bool:
        return len(space.scene.placed) > 1

    def remove(self, space: Workspace) -> Workspace:
        placed, signs, index = space.scene.placed, space.scene.labelling, _selected(space)
        rest = placed[:index] + placed[index + 1 :], signs[:index] + signs[index + 1 :]
        return space.edited(placed=rest[0], labelling=rest[1]).replace(hold=None, selected=-1)
