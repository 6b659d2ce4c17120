"""What the pointer and the arrow keys do on the stage."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pac_model import edits
from pac_model.box import Box, Point
from pac_model.paint import Canvas

from ..figures.games import stage
from ..figures.layout import Frame
from ..figures.marks import Dots, Label, Line, Mark
from .document import Document
from .grips import Cursor, Grip, handles, reach, tidy

NUDGE = 0.01  # of the view


class Hold(NamedTuple):
    """What pressing here would do: `drag` is called with the pointer, at first and as it moves."""

    cursor: Cursor
    drag: Callable[[Point], object]


#: Sets a box, as part of a gesture.
Put = Callable[[Box, object], object]


def box_hold(grip: Grip, start: Point, room: Box, frame: Frame, put: Put) -> Hold:
    gesture = object()

    def drag(to: Point) -> None:
        by = tuple(a - b for a, b in zip(to, start, strict=True))
        put(grip.dragged(by, room, frame) if any(by) else grip.box, gesture)

    return Hold(grip.cursor, drag)


class Tool:
    def __init__(self, document: Document) -> None:
        self.document = document

    def picture(self) -> list[Mark]:
        """Marks that belong in a copied figure."""
        return []

    def marks(self) -> list[Mark]:
        """Handles, which do not."""
        return []

    def labels(self) -> list[Label]:
        return []

    def hold(self, point: Point, frame: Frame) -> Hold | None:
        return None

    def tip(self, point: Point, frame: Frame) -> str:
        return ""

    def nudge(self, by: Point, frame: Frame, *, resize: bool) -> None:
        """An arrow key, as a step in the figure's units."""

    def select_next(self) -> None:
        """Make the arrow keys act on the next thing that this tool can move."""

    def apply(self, frame: Frame) -> None:
        """The keyboard's click."""


class BoxTool(Tool):
    """Moves and resizes boxes. On the line, a box is a threshold."""

    role = "handle"
    _selected = 0

    def boxes(self) -> list[tuple[Box, Box, Put]]:
        """Each box, from the top one down, with the room it has and how to set it."""
        raise NotImplementedError

    def marks(self) -> list[Mark]:
        return [handles(box, self.role, ray=box.dims == 1) for box, _, _ in self.boxes()]

    def hold(self, point: Point, frame: Frame) -> Hold | None:
        for box, room, put in self.boxes():
            if grip := Grip.at(box, point, frame, ray=box.dims == 1):
                return box_hold(grip, point, room, frame, put)
        return None

    def select_next(self) -> None:
        self._selected += 1

    def nudge(self, by: Point, frame: Frame, *, resize: bool) -> None:
        if boxes := self.boxes():
            box, room, put = boxes[::-1][self._selected % len(boxes)]
            ends = (-1,) if box.dims == 1 else tuple(int(resize and step != 0) for step in by)
            put(Grip(box, ends).dragged(by, room, frame), None)


class TargetTool(BoxTool):
    def boxes(self) -> list[tuple[Box, Box, Put]]:
        document, scene = self.document, self.document.run.scene
        if "target" not in scene.layers:
            return []

        def put_target(box: Box, gesture: object) -> None:
            document.propose(edits.with_target(document.scene, box), gesture)

        def put_hole(box: Box, gesture: object) -> None:
            document.edit(gesture, hole=box)

        hole = [(scene.hole, scene.target, put_hole)] if scene.hole else []
        return [*hole, (scene.target, scene.domain, put_target)]

    def strips_at(self, point: Point, frame: Frame) -> list[tuple[int, Box]]:
        """The strips under the pointer, counting a thin one as a few pixels wide."""
        picture = stage(self.document.run)
        slack = reach(frame) / 4 / np.array(frame.scale)
        near = Box.of(*zip(point - slack, point + slack, strict=True))
        shown = picture.strips() if "strips" in picture.scene.layers else []
        return [(index, box) for index, _, box in shown if picture.extent(box).meet(near)]

    def tip(self, point: Point, frame: Frame) -> str:
        picture = stage(self.document.run)
        return "\n".join(picture.strip_hint(index) for index, _ in self.strips_at(point, frame))


class PenTool(Tool):
    """A tool that acts at a point: the pointer's, or a pen that the arrow keys move."""

    pen: Point | None = None

    def marks(self) -> list[Mark]:
        return [Dots("grip", np.array(self.pen)[:, None])] if self.pen else []

    def nudge(self, by: Point, frame: Frame, *, resize: bool) -> None:
        start = self.pen or frame.view.centre
        self.pen = frame.view.clamp(a + 2 * b for a, b in zip(start, by, strict=True))
        if resize and (hold := self.hold(start, frame)):  # with Shift, the pen is down
            hold.drag(self.pen)

    def apply(self, frame: Frame) -> None:
        self.pen = self.pen or frame.view.centre
        if hold := self.hold(self.pen, frame):
            hold.drag(self.pen)


class PlaceTool(PenTool):
    def hold(self, point: Point, frame: Frame) -> Hold:
        document, gesture = self.document, object()
        placed, dims = document.scene.placed, document.scene.game.dims
        scale = frame.scale[:dims]
        gaps = [np.linalg.norm(np.subtract(each, point[:dims]) * scale) for each in placed]
        if gaps and min(gaps) < reach(frame) * 0.7:
            nearest = int(np.argmin(gaps))
            rest = placed[:nearest] + placed[nearest + 1 :]
            return Hold(Cursor.PointingHandCursor, lambda _: document.edit(gesture, placed=rest))

        def place(to: Point) -> None:
            document.edit(gesture, placed=(*placed, document.scene.domain.clamp(tidy(to, frame))))

        return Hold(Cursor.CrossCursor, place)


class PaintTool(PenTool):
    erases = False
    RADII = (0.02, 0.04, 0.07, 0.12, 0.2)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.radius = self.RADII[2]
        self._canvas: Canvas | None = None
        self._painted: object = None

    def _current(self) -> Canvas:
        """The canvas outlives a stroke, so that one erased to nothing can be painted again."""
        scene, name = self.document.scene, self.document.editing
        if not self._canvas or self._painted != (name, scene.domain, getattr(scene, name)):
            self._canvas = Canvas(scene.mixture if name == "density" else scene.test_mixture)
            self._painted = name, scene.domain, getattr(scene, name)
        return self._canvas

    def _commit(self, canvas: Canvas, gesture: object) -> None:
        document, parts = self.document, canvas.parts()
        if not parts:
            document.refused.emit(
                "Nothing is left, and a density needs some mass. "
                "The last one stays until you paint a new one."
            )
        elif document.edit(gesture, **{document.editing: parts}):
            self._painted = document.editing, document.scene.domain, parts

    def clear(self) -> None:
        self._current().clear()
        self.document.refused.emit("The next stroke starts a new density.")

    def resize_brush(self, steps: int) -> None:
        index = self.RADII.index(self.radius) + steps
        self.radius = self.RADII[min(max(index, 0), len(self.RADII) - 1)]

    def marks(self) -> list[Mark]:
        domain = self.document.scene.domain
        if not self.pen or domain.dims == 1:
            return super().marks()
        turn = np.exp(1j * np.linspace(0, 2 * np.pi, 49))
        ring = np.array([turn.real, turn.imag]) * self.radius * np.array(domain.size)[:, None]
        return [Line("outline", [ring + np.array(self.pen)[:, None]])]

    def hold(self, point: Point, frame: Frame) -> Hold:
        last, gesture = point, object()

        def stroke(to: Point) -> None:
            nonlocal last
            canvas, self.pen = self._current(), to
            if canvas.domain.dims == 1 and not self.erases:
                canvas.draw_curve(last, to)
            else:
                canvas.brush(last, to, self.radius, erase=self.erases)
            last = to
            self._commit(canvas, gesture)

        return Hold(Cursor.CrossCursor, stroke)
