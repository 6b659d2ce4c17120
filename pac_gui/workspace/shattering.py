"""Into and out of shattering, which borrows a sheet so as to leave the user's scene alone."""

from pac_model import Scene
from pac_model.arrays import Point
from pac_model.limits import MAX_SHATTERED
from pac_model.shattering import shatter, shattered_set, signs

from ..figures.shattering import Grid
from . import modes
from .sheet import Sheet
from .state import Shattering, Workspace

FIRST_POINTS = 6  # at most, so that every labelling has its picture


def _labelled(scene: Scene, points: tuple[Point, ...], labelling: str = "") -> Scene:
    return scene.replace(placed=points, labelling=labelling or ("+-" * len(points))[: len(points)])


def _enter(space: Workspace, points: tuple[Point, ...] = ()) -> Workspace:
    """With these points; or those last shattered, on the line or the plane; or a shattered set."""
    scene, labelling = space.scene.replace(m=0, view=None, title=""), ""
    if not points and (last := space.shattered.get(scene.domain.dims)):
        moved = (scene.domain.at(*last.domain.shares(point)) for point in last.placed)
        points = last.placed if last.domain == scene.domain else tuple(moved)
        labelling = last.labelling
    scene = _labelled(scene, points or shattered_set(scene)[:FIRST_POINTS], labelling)
    return space.entering(Shattering(Sheet(scene, scene)))


def named_class(space: Workspace) -> str:
    """The class that the picture is about."""
    return space.scene.hypothesis_class.name if space.scene.labelling else space.scene.concept


def toggle(space: Workspace) -> Workspace:
    """It starts from any samples that were placed by hand."""
    if isinstance(space.mode, Shattering):
        return modes.explore(space, space.concept)
    if space.scene.labelling:
        return space.edited(labelling="").with_tool("target")
    points = space.scene.placed[:MAX_SHATTERED]
    if space.editing:
        return space.with_scene(_enter(space, points).scene)
    return _enter(space, points)


def choose_class(space: Workspace, concept: str) -> Workspace:
    new = modes.explore(space, concept)
    return _enter(new).replace(figure=space.figure) if isinstance(space.mode, Shattering) else new


def show_shattered(space: Workspace) -> Workspace:
    return space.with_scene(_labelled(space.scene, shattered_set(space.scene))).replace(hold=None)


def pick(space: Workspace, at: Point) -> Workspace:
    """The labelling whose small picture is here."""
    scene = space.scene
    chosen = Grid.of(shatter(scene)).at(at) if scene.labelling else None
    return space if chosen is None else space.edited(labelling=signs(chosen, len(scene.placed)))
