"""Tools that act at a point: the pointer's, or that of a pen which the arrow keys move."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from pac_model.arrays import Point
from pac_model.densities.paint import Canvas
from pac_model.shapes import tidy

from ...figures.marks import Dots, Line, Mark
from ..state import Hold, Workspace
from .tool import Lens, Tool

BRUSHES = (0.02, 0.04, 0.07, 0.12, 0.2)
NOTHING_LEFT = (
    "Nothing is left, and a density needs some mass. The last one stays until you paint a new one."
)


class PenTool(Tool):
    def marks(self, space: Workspace) -> list[Mark]:
        return [Dots("grip", np.array(space.pen)[:, None])] if space.pen else []

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold:
        raise NotImplementedError

    def nudge(self, space: Workspace, by: Point, lens: Lens, *, resize: bool) -> Workspace:
        start = space.pen or lens.view.centre
        end = lens.view.clamp(a + 2 * b for a, b in zip(start, by, strict=True))
        if resize:  # with Shift, the pen is down
            hold = self.hold(space, start, lens)
            space = hold.drag(space.replace(trail=()), end)
            space = hold.release(space) if hold.release else space
        return space.replace(pen=end)

    def can_apply(self, space: Workspace) -> bool:
        return True

    def apply(self, space: Workspace, lens: Lens) -> Workspace:
        return self.nudge(space, (0, 0), lens, resize=True)


class PlaceTool(PenTool):
    def hint(self, space: Workspace) -> tuple[str, set[str]]:
        return "Click to place a sample, or to take one away.", {"leave"}

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold:
        placed, gesture = space.scene.placed, object()
        gaps = lens.gaps(space.scene.placed_points, point)
        if placed and gaps.min() < 0.7:
            rest = placed[: gaps.argmin()] + placed[gaps.argmin() + 1 :]
            return Hold("hand", lambda space, _: space.edited(gesture, placed=rest))

        def place(space: Workspace, to: Point) -> Workspace:
            at = space.scene.domain.clamp(tidy(to, lens.view.size))
            return space.edited(gesture, placed=(*placed, at))

        return Hold("cross", place)


def _painted(space: Workspace) -> object:
    return space.density_field, getattr(space.scene, space.density_field)


def _canvas(space: Workspace) -> Canvas:
    """The canvas outlives a stroke, so that one erased to nothing can be painted again."""
    if space.canvas and space.canvas[1] == _painted(space):
        return space.canvas[0]
    scene = space.scene
    return Canvas.of(scene.mixture if space.density_field == "density" else scene.test_mixture)


def afresh(space: Workspace) -> Workspace:
    canvas = _canvas(space).cleared(), _painted(space)
    return space.replace(canvas=canvas, notice="The next stroke starts a new density.")


class PaintTool(PenTool):
    def hint(self, space: Workspace) -> tuple[str, set[str]]:
        words = "Drag to paint." if space.scene.domain.dims == 2 else "Draw the curve."
        buttons = {"paint", "erase", "smaller brush", "larger brush", "afresh", "leave"}
        return "Drag to erase." if space.tool == "erase" else words, buttons

    def marks(self, space: Workspace) -> list[Mark]:
        domain = space.scene.domain
        trail = [Line("trail", [np.array(space.trail).T])] if space.hold and space.trail else []
        if not space.pen or domain.dims == 1:
            return [*trail, *super().marks(space)]
        turn = np.exp(1j * np.linspace(0, 2 * np.pi, 49))
        ring = np.array([turn.real, turn.imag]) * space.brush * np.array(domain.size)[:, None]
        return [*trail, Line("outline", [ring + np.array(space.pen)[:, None]])]

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold:
        gesture = object()

        def stroke(space: Workspace, path: Sequence[Point]) -> Workspace:
            canvas, erase = _canvas(space), space.tool == "erase"
            if canvas.domain.dims == 1 and not erase:
                canvas = reduce(lambda drawn, ends: drawn.with_curve(*ends), pairwise(path), canvas)
            else:
                canvas = canvas.brushed(path, space.brush, erase=erase)
            if parts := canvas.parts():
                space = space.edited(gesture, **{space.density_field: parts})
            else:
                space = space.replace(notice=NOTHING_LEFT)
            return space.replace(pen=path[-1], trail=(), canvas=(canvas, _painted(space)))

        if space.sheet.large:  # its rows are sorted again once, when the stroke ends
            return Hold(
                "cross",
                lambda space, to: space.replace(pen=to, trail=(*space.trail, to)),
                lambda space: stroke(space, (point, *space.trail)),
            )
        return Hold("cross", lambda space, to: stroke(space, (space.pen or point, to)))
