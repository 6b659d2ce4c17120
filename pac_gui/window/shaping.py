"""The Shape tool: add, remove, drag, stretch, tilt and weight the parts of a density."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pac_model.box import Box, Floats, Point
from pac_model.densities import Cells, Gaussian, Part, Points, Uniform
from pac_model.edits import rounded

from ..figures.games import STAGES
from ..figures.layout import Frame
from ..figures.marks import Dots, Label, Line, Mark, boxes
from ..figures.text import percent
from .grips import Cursor, Grip, handles, reach, tidy
from .tools import Hold, Tool, box_hold

MOST_MOVABLE = 200  # a larger set of points can be weighted or removed, but not dragged
LINE_HEIGHT, THINNEST, MOST_TILT = 0.5, 0.004, 0.995


class ShapeTool(Tool):
    _selected = 0

    @property
    def parts(self) -> tuple[Part, ...]:
        parts: tuple[Part, ...] = getattr(self.document.scene, self.document.editing)
        return parts

    @property
    def selected(self) -> int:
        return self._selected % len(self.parts)

    @property
    def _domain(self) -> Box:
        return self.document.scene.domain

    def _set(self, parts: tuple[Part, ...], gesture: object = None) -> bool:
        return self.document.edit(gesture, **{self.document.editing: parts})

    def _put(self, index: int, part: Part, gesture: object = None) -> None:
        self._selected = index
        self._set((*self.parts[:index], part, *self.parts[index + 1 :]), gesture)

    def select_next(self) -> None:
        self._selected = self.selected + 1

    def add(self, kind: str) -> None:
        # Each new part lands a little further round, so that none hides another.
        count, domain = len(self.parts), self._domain
        x, y = 0.5 + 0.22 * math.cos(2.4 * count), 0.5 + 0.22 * math.sin(2.4 * count)
        x, y = round(x, 2), round(y, 2)
        weight = sum(part.weight for part in self.parts) / count / (4 if kind == "points" else 1)
        part: Part = Uniform(domain.part((x - 0.1, x + 0.1), (y - 0.1, y + 0.1)))
        if kind == "gaussian":
            part = Gaussian(domain.at(x, y), tuple(span / 12.5 for span in domain.size))
        elif kind == "points":
            part = Points.of(np.array(domain.at(x, y))[:, None])
        self._selected = count
        self._set((*self.parts, replace(part, weight=weight)))

    def remove(self) -> None:
        if len(self.parts) == 1:
            self.document.refused.emit("A density needs at least one part. Add another first.")
        else:
            self._set(self.parts[: self.selected] + self.parts[self.selected + 1 :])

    def set_weight(self, weight: float) -> None:
        self._put(self.selected, replace(self.parts[self.selected], weight=weight))

    def scale_weight(self, factor: float) -> None:
        self.set_weight(float(f"{(self.parts[self.selected].weight or 0.1) * factor:.3g}"))

    def tilt(self, step: float) -> None:
        part = self.parts[self.selected]
        if isinstance(part, Gaussian) and self._domain.dims == 2:
            self._put(self.selected, replace(part, correlation=_tilt(part.correlation + step)))

    def _on_plane(self, points: Floats) -> Floats:
        return (
            points if len(points) == 2 else np.vstack([points, np.full(points.shape, LINE_HEIGHT)])
        )

    def _axes(self, part: Gaussian) -> Floats:
        """The half-axes (columns) of the ellipse at one sd, as shares of the domain."""
        sd = np.divide(part.sd, self._domain.size)
        if not part.correlation:
            return np.diag(sd)
        values, vectors = np.linalg.eigh(
            np.outer(sd, sd) * [[1, part.correlation], [part.correlation, 1]]
        )
        axes: Floats = vectors * np.sqrt(np.maximum(values, 0))
        return axes

    def _around(self, part: Gaussian, shares: Floats) -> Floats:
        return np.asarray(
            np.array(part.mean)[:, None] + shares * np.array(self._domain.size)[:, None],
            dtype=float,
        )

    def _grips(self, part: Part) -> Floats:
        """The points that a part is dragged by, its centre first."""
        if isinstance(part, Gaussian):
            axes = self._axes(part)
            return self._on_plane(self._around(part, np.hstack([axes[:, :1] * 0, axes, -axes])))
        if isinstance(part, Points):
            return self._on_plane(part.at if part.at.shape[1] <= MOST_MOVABLE else part.at[:, :0])
        assert isinstance(part, Uniform | Cells)
        return self._on_plane(np.array(part.box.centre)[:, None])

    def marks(self) -> list[Mark]:
        marks: list[Mark] = []
        for index, part in enumerate(self.parts):
            grips, chosen = self._grips(part), index == self.selected
            if isinstance(part, Gaussian) and self._domain.dims == 2:
                turn = np.linspace(0, 2 * np.pi, 49)
                ring = self._around(part, self._axes(part) @ [np.cos(turn), np.sin(turn)])
                marks.append(Line("outline", [ring]))
            elif isinstance(part, Gaussian):
                marks.append(Line("outline", [grips[:, 1:]]))
            elif isinstance(part, Uniform | Cells):
                marks.append(boxes("outline", STAGES[self.document.scene.concept].extent(part.box)))
                marks += [handles(part.box, "grip")] * chosen
            shown = grips if chosen or isinstance(part, Points) else grips[:, :1]
            marks.append(Dots("grip", shown, 1.0 if chosen else 0.7))
        return marks

    def labels(self) -> list[Label]:
        part = self.parts[self.selected]
        share = percent(part.weight / sum(each.weight for each in self.parts))
        spots = [(x, y, 1, 1) for x, y in self._grips(part).T[:1]]
        return [Label("grip", share, spots)]

    def hold(self, point: Point, frame: Frame) -> Hold | None:
        order = sorted(range(len(self.parts)), key=lambda index: index != self.selected)
        for index in order:
            page = frame.to_page(*self._grips(self.parts[index]))
            gaps = np.linalg.norm(page - frame.to_page(*point)[:, None], axis=0)
            if gaps.size and gaps.min() <= reach(frame):
                return self._hold_grip(index, int(gaps.argmin()), point, frame)
        for index in order:
            part = self.parts[index]
            if isinstance(part, Uniform | Cells) and (grip := Grip.at(part.box, point, frame)):
                return box_hold(grip, point, self._room(part.box), frame, self._box_putter(index))
        return None

    def _room(self, box: Box) -> Box:
        """The domain, and as much more as a box from a file already takes."""
        return Box(
            tuple(map(min, box.lo, self._domain.lo)), tuple(map(max, box.hi, self._domain.hi))
        )

    def _box_putter(self, index: int) -> Callable[[Box, object], None]:
        part = self.parts[index]
        assert isinstance(part, Uniform | Cells)

        def put(box: Box, gesture: object) -> None:
            if all(box.size):  # an edge on its way through the other
                self._put(index, replace(part, box=box), gesture)

        return put

    def _hold_grip(self, index: int, grip: int, start: Point, frame: Frame) -> Hold:
        part, domain, gesture = self.parts[index], self._domain, object()
        if isinstance(part, Uniform | Cells):
            body = Grip(part.box, (0,) * domain.dims)
            return box_hold(body, start, self._room(part.box), frame, self._box_putter(index))
        held = self._grips(part)[:, grip]

        def drag(pointer: Point) -> None:
            to = tidy(tuple((held + pointer - start).tolist()), frame)[: domain.dims]
            if pointer == start:
                self._put(index, part, gesture)
            elif isinstance(part, Points):
                at = part.at.copy()
                at[:, grip] = domain.clamp(to)
                self._put(index, part.moved_to(at), gesture)
            elif isinstance(part, Gaussian):
                axis = (grip - 1) % domain.dims
                new = (
                    self._stretched(part, axis, to)
                    if grip
                    else replace(part, mean=domain.clamp(to))
                )
                self._put(index, new, gesture)

        stretches = isinstance(part, Gaussian) and grip
        return Hold(Cursor.CrossCursor if stretches else Cursor.SizeAllCursor, drag)

    def _stretched(self, part: Gaussian, axis: int, to: Point) -> Gaussian:
        """The end of one axis goes to the pointer, and the other axis stays square to it."""
        size = np.array(self._domain.size)
        arm = np.subtract(to, part.mean) / size
        length = float(np.linalg.norm(arm))
        if length < THINNEST:
            return part
        covariance = np.outer(arm, arm)
        if len(arm) == 2:
            other = (
                np.array([-arm[1], arm[0]]) / length * np.linalg.norm(self._axes(part)[:, 1 - axis])
            )
            covariance += np.outer(other, other)
        sd = np.sqrt(np.diag(covariance))
        correlation = _tilt(covariance[0, 1] / sd.prod()) if len(arm) == 2 else 0.0
        tidied = tuple(rounded(s, s, 3) for s in (sd * size).tolist())
        return replace(part, sd=tidied, correlation=correlation)

    def nudge(self, by: Point, frame: Frame, *, resize: bool) -> None:
        index, part, by = self.selected, self.parts[self.selected], by[: self._domain.dims]
        if isinstance(part, Uniform | Cells):
            grip = Grip(part.box, tuple(int(resize and step != 0) for step in by))
            self._box_putter(index)(grip.dragged(by, self._room(part.box), frame), None)
        elif isinstance(part, Gaussian) and resize:
            sd = (s * 1.1 ** float(np.sign(step)) for s, step in zip(part.sd, by, strict=True))
            self._put(index, replace(part, sd=tuple(rounded(s, s, 3) for s in sd)))
        elif isinstance(part, Gaussian):
            mean = self._domain.clamp(tidy(tuple(np.add(part.mean, by).tolist()), frame))
            self._put(index, replace(part, mean=mean))
        elif isinstance(part, Points) and part.at.shape[1] <= MOST_MOVABLE:
            at = np.clip(part.at + np.array(by)[:, None], *self._domain.array)
            self._put(index, part.moved_to(at))


def _tilt(correlation: float) -> float:
    """Snapped to upright when nearly so, where the chance of failure has a formula."""
    return (
        0.0
        if abs(correlation) < 0.03
        else round(min(max(float(correlation), -MOST_TILT), MOST_TILT), 3)
    )
