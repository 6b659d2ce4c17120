"""The tool that adds, removes, drags, stretches, tilts and weights the parts of a density."""

import math
from dataclasses import replace

import numpy as np

from pac_model.arrays import Floats, Point
from pac_model.densities import Cells, Gaussian, Part, Points, Uniform
from pac_model.limits import InputError
from pac_model.shapes import Box, Handle, Shape, rounded, tidy

from ...figures.marks import Dots, Label, Line, Mark, boxes
from ...figures.stages import stage_of
from ...figures.text import percent
from ..state import Hold, Workspace
from .tool import Lens, Put, Tool, hold_shape, nudged

MOST_MOVABLE = 200  # a larger set of points can be weighted or removed, but not dragged
LINE_HEIGHT, THINNEST, MOST_TILT = 0.5, 0.004, 0.995
Boxed = Uniform | Cells


def _parts(space: Workspace) -> tuple[Part, ...]:
    parts: tuple[Part, ...] = getattr(space.scene, space.density_field)
    return parts


def selected(space: Workspace) -> tuple[int, Part]:
    index = space.selected % len(_parts(space))
    return index, _parts(space)[index]


def _put(space: Workspace, index: int, part: Part, gesture: object = None) -> Workspace:
    parts = (*_parts(space)[:index], part, *_parts(space)[index + 1 :])
    return space.edited(gesture, **{space.density_field: parts}).replace(selected=index)


def add(space: Workspace, kind: str) -> Workspace:
    # Each new part lands a little further round, so that none hides another.
    count, domain = len(_parts(space)), space.scene.domain
    x, y = (round(0.5 + 0.22 * along(2.4 * count), 2) for along in (math.cos, math.sin))
    weight = sum(part.weight for part in _parts(space)) / count / (4 if kind == "points" else 1)
    part: Part = Uniform(domain.part((x - 0.1, x + 0.1), (y - 0.1, y + 0.1)))
    if kind == "gaussian":
        part = Gaussian(domain.at(x, y), tuple(span / 12.5 for span in domain.size))
    elif kind == "points":
        part = Points.of(np.array(domain.at(x, y))[:, None])
    return _put(space, count, replace(part, weight=weight))


def set_weight(space: Workspace, weight: float, gesture: object = None) -> Workspace:
    index, part = selected(space)
    return _put(space, index, replace(part, weight=weight), gesture)


def tidy_weight(weight: float) -> float:
    return float(f"{weight:.3g}")


def scale_weight(space: Workspace, factor: float) -> Workspace:
    return set_weight(space, tidy_weight((selected(space)[1].weight or 0.1) * factor))


def tilt(space: Workspace, step: float) -> Workspace:
    index, part = selected(space)
    if not (isinstance(part, Gaussian) and len(part.mean) == 2):
        return space
    return _put(space, index, replace(part, correlation=_snapped(part.correlation + step)))


def _snapped(correlation: float) -> float:
    """Upright when nearly so, where the chance of failure has a formula."""
    upright = abs(correlation) < 0.03
    return 0.0 if upright else round(min(max(float(correlation), -MOST_TILT), MOST_TILT), 3)


def _on_plane(points: Floats) -> Floats:
    return points if len(points) == 2 else np.vstack([points, np.full(points.shape, LINE_HEIGHT)])


def _axes(part: Gaussian, domain: Box) -> Floats:
    """The half-axes (columns) of the ellipse at one sd, as shares of the domain."""
    sd = np.divide(part.sd, domain.size)
    if not part.correlation:
        return np.diag(sd)
    covariance = np.outer(sd, sd) * [[1, part.correlation], [part.correlation, 1]]
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)), dtype=float)


def _around(part: Gaussian, shares: Floats, domain: Box) -> Floats:
    return np.asarray((shares.T * domain.size + part.mean).T, dtype=float)


def _grips(part: Part, domain: Box) -> Floats:
    """The points that a part is dragged by, its centre first."""
    if isinstance(part, Gaussian):
        axes = _axes(part, domain)
        return _on_plane(_around(part, np.hstack([axes[:, :1] * 0, axes, -axes]), domain))
    if isinstance(part, Points):
        return _on_plane(part.at if part.at.shape[1] <= MOST_MOVABLE else part.at[:, :0])
    assert isinstance(part, Boxed)
    return _on_plane(np.array(part.box.centre)[:, None])


def _stretched(part: Gaussian, axis: int, to: Point, domain: Box) -> Gaussian:
    """The end of one axis goes to the pointer, and the other axis stays square to it."""
    arm = np.subtract(to, part.mean) / domain.size
    length = float(np.linalg.norm(arm))
    if length < THINNEST:
        return part
    covariance = np.outer(arm, arm)
    if len(arm) == 2:
        width = np.linalg.norm(_axes(part, domain)[:, 1 - axis])
        other = np.array([-arm[1], arm[0]]) / length * width
        covariance += np.outer(other, other)
    sd = np.sqrt(np.diag(covariance))
    correlation = _snapped(covariance[0, 1] / sd.prod()) if len(arm) == 2 else 0.0
    tidied = tuple(rounded(s, s, 3) for s in (sd * domain.size).tolist())
    return replace(part, sd=tidied, correlation=correlation)


def _room(box: Box, domain: Box) -> Box:
    """The domain, and as much more as a box from a file already takes."""
    return Box(tuple(map(min, box.lo, domain.lo)), tuple(map(max, box.hi, domain.hi)))


def _box_putter(index: int, part: Boxed) -> Put:
    def put(space: Workspace, box: Shape, gesture: object) -> Workspace:
        assert isinstance(box, Box)
        # A box has no size while an edge is on its way through the other.
        return _put(space, index, replace(part, box=box), gesture) if all(box.size) else space

    return put


def _hold_grip(index: int, part: Part, grip: int, start: Point, domain: Box, lens: Lens) -> Hold:
    if isinstance(part, Boxed):
        body, room = Handle(0, (0,) * domain.dims), _room(part.box, domain)
        return hold_shape(part.box, body, start, room, lens, _box_putter(index, part))
    held, gesture = _grips(part, domain)[:, grip], object()

    def drag(space: Workspace, pointer: Point) -> Workspace:
        to, new = tidy(held + pointer - start, lens.view.size)[: domain.dims], part
        if pointer != start and isinstance(part, Points):
            at = part.at.copy()
            at[:, grip] = domain.clamp(to)
            new = part.moved_to(at)
        elif pointer != start and isinstance(part, Gaussian):
            moved = replace(part, mean=domain.clamp(to))
            new = _stretched(part, (grip - 1) % domain.dims, to, domain) if grip else moved
        return _put(space, index, new, gesture)

    return Hold("cross" if isinstance(part, Gaussian) and grip else "move", drag)


class PartsTool(Tool):
    def hint(self, space: Workspace) -> tuple[str, set[str]]:
        buttons = {"add gaussian", "add box", "add points", "remove", "leave"}
        return "Drag a part or its handles; the wheel weights it.", buttons

    def marks(self, space: Workspace) -> list[Mark]:
        marks: list[Mark] = []
        domain = space.scene.domain
        for index, part in enumerate(_parts(space)):
            grips, chosen = _grips(part, domain), index == selected(space)[0]
            if isinstance(part, Gaussian) and domain.dims == 2:
                turn = np.linspace(0, 2 * np.pi, 49)
                ring = _around(part, _axes(part, domain) @ [np.cos(turn), np.sin(turn)], domain)
                marks.append(Line("outline", [ring]))
            elif isinstance(part, Gaussian):
                marks.append(Line("outline", [grips[:, 1:]]))
            elif isinstance(part, Boxed):
                marks.append(boxes("outline", stage_of(space.scene.concept).extent(part.box)))
                marks += [Dots("grip", _on_plane(part.box.handles()))] * chosen
            shown = grips if chosen or isinstance(part, Points) else grips[:, :1]
            marks.append(Dots("grip", shown, 1.0 if chosen else 0.7))
        return marks

    def labels(self, space: Workspace) -> list[Label]:
        part = selected(space)[1]
        share = percent(part.weight / sum(each.weight for each in _parts(space)))
        spots = [(x, y, 1, 1) for x, y in _grips(part, space.scene.domain).T[:1]]
        return [Label("grip", share, spots)]

    def hold(self, space: Workspace, point: Point, lens: Lens) -> Hold | None:
        domain, chosen = space.scene.domain, selected(space)[0]
        parts = sorted(enumerate(_parts(space)), key=lambda pair: pair[0] != chosen)
        for index, part in parts:
            gaps = lens.gaps(_grips(part, domain), point)
            if gaps.size and gaps.min() <= 1:
                return _hold_grip(index, part, int(gaps.argmin()), point, domain, lens)
        for index, part in parts:
            if isinstance(part, Boxed) and (handle := part.box.handle_at(point, lens.reach)):
                room = _room(part.box, domain)
                return hold_shape(part.box, handle, point, room, lens, _box_putter(index, part))
        return None

    def nudge(self, space: Workspace, by: Point, lens: Lens, *, resize: bool) -> Workspace:
        (index, part), domain = selected(space), space.scene.domain
        by = by[: domain.dims]
        if isinstance(part, Boxed):
            box = nudged(part.box, 0, by, _room(part.box, domain), lens, resize=resize)
            return _box_putter(index, part)(space, box, None)
        if isinstance(part, Gaussian) and resize:
            sd = (s * 1.1 ** float(np.sign(step)) for s, step in zip(part.sd, by, strict=True))
            part = replace(part, sd=tuple(rounded(s, s, 3) for s in sd))
        elif isinstance(part, Gaussian):
            part = replace(part, mean=domain.clamp(tidy(np.add(part.mean, by), lens.view.size)))
        elif isinstance(part, Points) and part.at.shape[1] <= MOST_MOVABLE:
            part = part.moved_to(np.clip(part.at + np.array(by)[:, None], *domain.array))
        return _put(space, index, part)

    def can_remove(self, space: Workspace) -> bool:
        return True

    def remove(self, space: Workspace) -> Workspace:
        parts, index = _parts(space), selected(space)[0]
        if len(parts) == 1:
            raise InputError("A density needs at least one part. Add another first.")
        rest = parts[:index] + parts[index + 1 :]
        return space.edited(**{space.density_field: rest}).replace(hold=None)
