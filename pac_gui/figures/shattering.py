"""The pictures of shattering: one labelling, all of them, and how their number grows."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np

from pac_model import Box, Run, Scene
from pac_model.arrays import Flags, Floats, Ints
from pac_model.shapes import Shape
from pac_model.shapes.polygon import Polygon
from pac_model.shattering import Shattering, number, shatter
from pac_model.theory.bounds import sauer

from .charts import along, curve_name, finer, round_up
from .marks import Axis, Dots, Figure, Label, Line, Mark, Region, boxes, corners, segment
from .stages import stage_for
from .text import plural

MOST_IN_FULL, MOST_FAILURES = 6, 9  # with more points than this, only so many failures are drawn
LINE_HEIGHT = 0.25  # of the points on a stage on the line
_WAYS = [(1, 1), (-1, 1), (1, -1), (-1, -1)]


def on_stage(points: Floats) -> Floats:
    return np.vstack([points, np.full(points.shape, LINE_HEIGHT)])[:2]


def _beads(points: Floats, labels: Flags, scale: float) -> list[Mark]:
    signs = (("positive", labels), ("negative", ~labels))
    discs = [Dots(f"{role} bead", points[:, own], scale) for role, own in signs]
    return [*discs, *(Dots(role, points[:, own], scale) for role, own in signs)]


def _kind(scene: Scene) -> str:
    concept = scene.hypothesis_class
    return f"union of {concept.k} intervals" if (concept.k or 0) > 1 else concept.noun


def _reasons(scene: Scene, labels: Flags, guilty: Flags) -> list[Shape | None]:
    """What shows why they cannot be labelled so: the least shape, or two hulls that meet."""
    learner, points = scene.hypothesis_class.learner(""), scene.placed_points
    if scene.domain.dims == 1:
        return []
    if learner.grows:
        return [learner.fit(points, labels, scene.domain)]
    return [Polygon.around(points[:, guilty & own], scene.domain) for own in (labels, ~labels)]


def stage(run: Run) -> Figure:
    """A shape that gives the placed points the scene's labelling, or the points that forbid it."""
    scene, found = run.scene, shatter(run.scene)
    drawn, labelling = stage_for(scene)(run), number(scene.labelling)
    view, labels, at = drawn.view, found.labels(labelling), on_stage(found.points)
    marks: list[Mark] = []
    if realised := found.realised[labelling]:
        # The chart beside it shows them all, and together they cost little more than one.
        wanted = np.arange(len(found.realised)) if found.count <= MOST_IN_FULL else [labelling]
        shape = found.shapes(np.array(wanted))[labelling]
        rings = drawn.rings(shape)
        if scene.domain.dims == 1:
            (start, end), band = view.ranges[0], (LINE_HEIGHT - 0.3, LINE_HEIGHT + 0.3)
            room = Box.of((2 * start - end, 2 * end - start), band)
            rings = [np.clip(ring, *room.array) for ring in rings]
        marks.append(Region("witness", rings))
        words = f"a {_kind(scene)} does this" if shape else "the empty set does this"
    else:
        guilty = found.to_blame(labelling)
        rings = [ring for each in _reasons(scene, labels, guilty) for ring in drawn.rings(each)]
        marks.append(Region("reason", [ring for ring in rings if ring.shape[1] > 2]))
        marks.append(Line("reason", [ring for ring in rings if ring.shape[1] == 2]))
        marks.append(Dots("to blame", at[:, guilty], 1.4))
        words = f"no {_kind(scene)} does this"
    if scene.domain.dims == 1:
        marks.append(segment("note", view.lo[0], LINE_HEIGHT, view.hi[0], LINE_HEIGHT))
    if centre := getattr(scene.hypothesis_class, "centre", None):
        marks.append(Dots("centre", np.array(centre)[:, None]))
    spots = [*corners(view, 0), *corners(view, 1)]
    names = [Label("witness" if realised else "reason", words, spots, 1.1, floats=True)]
    dx, dy = np.multiply(view.size, 0.022 if realised else 0.03)
    for index, (x, y) in enumerate(at.T.tolist(), 1):
        near = [(x + a * dx, y + b * dy, a, b) for a, b in _WAYS]
        names.append(Label("note", str(index), near, 0.9, floats=True))
    y_axis, aspect = drawn.frame()
    said = f"{plural(found.count, 'point')} labelled {scene.labelling}: {words}."
    marks += _beads(at, labels, 1.4)
    axes = Axis(scene.x_label), y_axis
    return Figure(view, marks, names, (), *axes, scene.title, said, aspect, not y_axis.hidden)


class Grid(NamedTuple):
    """Small pictures in the unit square, row by row from the top."""

    labellings: Ints
    columns: int
    rows: int

    @staticmethod
    def of(found: Shattering) -> "Grid":
        every = np.arange(len(found.realised))
        shown = every[found.labels(every).sum(axis=1).argsort(kind="stable")]
        if found.count > MOST_IN_FULL:
            shown = shown[~found.realised[shown]]
            shown = shown[:: max(len(shown) // MOST_FAILURES, 1)][:MOST_FAILURES]
        side = max(math.ceil(math.sqrt(len(shown))), 2)
        if len(found.points) == 2:
            return Grid(shown, side, side)
        columns = 1 if found.count > MOST_IN_FULL else side // 2
        return Grid(shown, columns, max(-(-len(shown) // columns), 8))

    @property
    def cells(self) -> tuple[Box, ...]:
        return _cells(len(self.labellings), self.columns, self.rows)

    def at(self, point: tuple[float, ...]) -> int | None:
        pairs = zip(self.labellings.tolist(), self.cells, strict=True)
        return next((own for own, cell in pairs if cell.covers(Box(point, point))), None)


@lru_cache(maxsize=2)
def _cells(count: int, columns: int, rows: int) -> tuple[Box, ...]:
    gap = 0.04 / max(columns, rows)
    return tuple(
        Box(
            (x / columns + gap, 1 - (y + 1) / rows + gap),
            ((x + 1) / columns - gap, 1 - y / rows - gap),
        )
        for y, x in (divmod(index, columns) for index in range(count))
    )


@lru_cache(maxsize=2)
def _frames(grid: tuple[int, int, int], failed: tuple[bool, ...]) -> tuple[Mark, ...]:
    cells = _cells(*grid)
    crosses = list(compress(cells, failed))
    diagonals = [cell.outline()[0][:, start::2] for cell in crosses for start in (0, 1)]
    return boxes("cell", *cells), boxes("failed cell", *crosses), Line("cross", diagonals)


def _in_cells(
    shapes: list[Shape | None], domain: Box, corner: Floats, size: Floats
) -> list[Floats]:
    """The rings round each shape, in the cell that has this corner and size."""
    owned = [(n, ring) for n, shape in enumerate(shapes) if shape for ring in shape.outline()]
    if not owned:
        return []
    cell, lengths = [n for n, _ in owned], [ring.shape[1] for _, ring in owned]
    shares = np.concatenate([ring for _, ring in owned], axis=1) - domain.array[0]
    shares = np.clip(shares / np.array(domain.size)[:, None], 0, 1)
    if domain.dims == 1:
        heights, lengths = np.tile([0.12, 0.12, 0.88, 0.88], len(cell)), [4] * len(cell)
        shares = np.array([shares.reshape(-1, 2)[:, [0, 1, 1, 0]].ravel(), heights])
    own = np.repeat(cell, lengths)
    corners = corner[own, :, 0].T + size[own, :, 0].T * shares
    return [corners[:, a:b] for a, b in pairwise([0, *accumulate(lengths)])]


def count_sentence(found: Shattering) -> str:
    if found.shattered:
        return f"all {found.labellings:,} labellings: shattered"
    return f"{found.labellings:,} of {len(found.realised):,} labellings"


def labellings_chart(scene: Scene) -> Figure:
    found, domain = shatter(scene), scene.domain
    grid, view = Grid.of(found), Box((0, 0), (1, 1))
    shapes, cells = found.shapes(grid.labellings), grid.cells
    corner, size = (
        np.array([getattr(c, n) for c in cells]).reshape(-1, 2, 1) for n in ("lo", "size")
    )
    shares = (found.points - domain.array[0]) / np.array(domain.size)[:, None]
    places = corner + size * np.vstack([shares, np.full(shares.shape, 0.5)])[:2]
    shown = grid.labellings.tolist()
    rings = _in_cells([shapes.get(labelling) for labelling in shown], domain, corner, size)
    chosen = compress(cells, grid.labellings == number(scene.labelling)) if scene.labelling else ()
    marks: list[Mark] = [Region("small witness", rings), boxes("chosen cell", *chosen)]
    frames = _frames((len(cells), *grid[1:]), tuple(labelling not in shapes for labelling in shown))
    points, labels = places.swapaxes(0, 1).reshape(2, -1), found.labels(grid.labellings).ravel()
    small = min(1.5, 5.6 / max(grid.columns, 0.6 * grid.rows))
    marks += [
        Dots("positive", points[:, labels], small),
        Dots("negative", points[:, ~labels], small),
    ]
    words = count_sentence(found)
    words += "; some that fail" * (found.count > MOST_IN_FULL and not found.shattered)
    names = [Label("witness", "none fails", [(0.5, 0.5, 0, 0)], 1.4, floats=True)] * (not cells)
    said = f"What a {_kind(scene)} can do with {plural(found.count, 'point')}: {words}."
    axes = Axis(words, hidden=True), Axis(hidden=True)
    return Figure(view, marks, names, frames, *axes, description=said, aspect=1.0)


def growth_chart(scene: Scene) -> Figure:
    """On a log axis, once doubling would leave the other curves flat on the floor."""
    found, ns = shatter(scene), np.arange(len(scene.placed) + 2)
    counts = {
        "bound": 2**ns,
        "union": np.array([sauer(n, found.vc_dimension) for n in ns.tolist()]),
    }
    counts["curve"] = np.array(found.growth)
    log = found.count > MOST_IN_FULL
    paths = {
        role: np.array([ns[: len(ys)], np.log10(ys) if log else ys], float)
        for role, ys in counts.items()
    }
    top = paths["bound"][1, -1] * 1.08
    view = Box((0, 0), (found.count + 1, top if log else round_up(top)))
    names = {"curve": "these points", "bound": "$2^n$", "union": "Sauer's bound"}
    if (counts["union"] == counts["bound"]).all():
        del names["union"]
    marks: list[Mark] = [Line(role, [paths[role]]) for role in reversed(names)]
    marks.append(Dots("now", paths["curve"], 1.2))
    labels = []
    for role, text in names.items():
        spots = along(finer(paths[role]), view, 0.85, -1 if role == "curve" else 1)
        labels.append(curve_name(role, text, spots, 1.3 if "$" in text else 1.0))
    said = f"Labellings of the first n points: {', '.join(map(str, found.growth))}."
    axes = Axis("the first n points", whole=True), Axis("labellings", log=log, whole=True)
    return Figure(view, (), labels, marks, *axes, description=said, aspect=0.8)


CHARTS: dict[str, Callable[[Scene], Figure]] = {
    "labellings": labellings_chart,
    "growth": growth_chart,
}
